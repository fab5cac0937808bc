//! A linear tagger over a window of five words. A word's say in each of the five is summed once,
//! so tagging a token costs a few additions of short vectors, and waits for no other token.

use serde::{Deserialize, Serialize};
use wide::i8x16;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Bond, CLASSES, Class, Piece, Word};

pub const WINDOW: usize = 5;
/// Weights are whole numbers of this many to a nat.
pub const SCALE: f32 = 8.0;

pub type Vote = [i8; CLASSES];
/// A word's vote on the class of each word from two before it to two after it.
pub type Votes = [Vote; WINDOW];
/// A class whose score is within this of the best one's cannot be ruled out.
const DOUBTFUL: i8 = 5 * SCALE as i8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tagger {
    /// By the hash of each feature: its range of `weights`.
    #[serde(serialize_with = "super::inflection::in_order")]
    pub features: foldhash::HashMap<u32, [u32; 2]>,
    /// A place in `Votes`, and its weight.
    pub weights: Vec<(u8, i8)>,
    /// For a capital that its place does not explain.
    pub capital: Vote,
}

/// The hashes of what is known about a piece of `word`, each with whether it tells about the neighbours too.
pub fn features(word: &Word, at: usize, mut each: impl FnMut(u32, bool)) {
    let pieces = word.pieces();
    let Piece { form, readings, bond, .. } = &pieces[at];
    let mut add =
        |kind: u64, bytes: &[u8], reaches| each(xxh3_64_with_seed(bytes, kind) as u32, reaches);
    let classes = readings.iter().fold(0u16, |set, reading| set | 1 << reading.class as u16);
    let (usual, is_lemma) = (pieces[at].class() as u8, u8::from(pieces[at].lemma() == form));
    let next = pieces.get(at + 1).map_or(Bond::None, |next| next.bond);
    add(0, form.as_bytes(), true);
    add(1, &classes.to_le_bytes(), true);
    add(2, &[usual, is_lemma], true);
    add(3, pieces[at].lemma().as_bytes(), true);
    add(
        4,
        &[*bond as u8, next as u8, if pieces.len() > 1 { word.whole.class() as u8 } else { 0 }],
        true,
    );
    if pieces.len() > 1 {
        add(5, word.whole.form.as_bytes(), false);
    }
    for (length, (start, _)) in
        form.char_indices().rev().take(4).enumerate().filter(|(_, (start, _))| *start > 0)
    {
        add(6, &form.as_bytes()[start..], length == 1);
    }
}

impl Tagger {
    pub fn votes(&self, word: &Word, at: usize) -> Votes {
        let mut votes = Votes::default();
        features(word, at, |feature, _| {
            let Some(&[start, end]) = self.features.get(&feature) else { return };
            for &(place, weight) in &self.weights[start as usize..end as usize] {
                let vote = &mut votes.as_flattened_mut()[usize::from(place)];
                *vote = vote.saturating_add(weight);
            }
        });
        votes
    }

    /// How well each class fits a word. `window` has its votes and its neighbours', in text order.
    #[inline(always)]
    pub fn scores(&self, [a, b, own, c, d]: [&Votes; WINDOW], capital: bool) -> Vote {
        let add = |sum: i8x16, vote: Vote| sum.saturating_add(i8x16::new(vote));
        let context = add(add(add(i8x16::new(a[4]), b[3]), c[1]), d[0]);
        let word = add(add(context, if capital { self.capital } else { [0; CLASSES] }), own[2]);
        let mut never = [0; CLASSES];
        never[Class::Break as usize] = i8::MIN;
        add(word, never).to_array()
    }
}

/// The best class, and a bit for each class that cannot be ruled out.
#[inline(always)]
pub fn best(scores: Vote) -> (Class, u16) {
    // Every x86-64 processor has a vector maximum of unsigned bytes.
    let top = (scores.map(|score| score as u8 ^ 0x80).into_iter().fold(0, u8::max) ^ 0x80) as i8;
    let from = |least: i8| !i8x16::splat(least).simd_gt(i8x16::new(scores)).to_bitmask() as u16;
    (Class::ALL[from(top).trailing_zeros() as usize % CLASSES], from(top.saturating_sub(DOUBTFUL)))
}
