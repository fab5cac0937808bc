//! What the corpus shows about single stems. Where a word stands and what stands beside it tell
//! nouns, verbs, articles and particles apart well enough, in any language and with no tagger.

use foldhash::HashMap;

use super::families::{Families, Statistics};
use super::features::{log_odds, log2};
use super::{StemId, Stems};
use crate::ngram::pair;
use crate::text::{BREAK, RARE, is_known};

pub const TRAITS: usize = 19;
pub type Traits = [f32; TRAITS];

/// Places in `Traits`.
pub const FREQUENCY: usize = 0;
pub const CAPITALS: usize = 4;
/// The traits that are also averaged over a word's neighbours.
const OWN: usize = 4;

pub fn traits(statistics: &Statistics, families: &Families) -> Vec<Traits> {
    let table = &families.table;
    let own = |stem: StemId| -> [f32; OWN] {
        let evidence = &families.evidence[stem as usize];
        let count = evidence.count.max(1.0);
        [
            log2(count / table.total as f32).max(-20.0) / 2.0 + 5.0,
            log_odds(evidence.ends, count),
            log_odds(evidence.starts, count),
            4.0 * (log2(count) - evidence.log_count / count).max(0.0),
        ]
    };
    let own: Vec<_> = (0..table.starts[1]).map(own).collect();
    // On each side: the count of known pairs, the sum of its squares, and the neighbours' traits.
    let mut sides = vec![[(0.0, 0.0, [0.0; OWN]); 2]; own.len()];
    for node in (table.depth() > 1).then(|| table.level(2)).into_iter().flatten() {
        let ((left, right), count) = (table.halves[node as usize], table.count(node) as f32);
        for (stem, side, neighbour) in [(right, 0, left), (left, 1, right)] {
            let (total, squares, sums) = &mut sides[stem as usize][side];
            *total += count;
            *squares += count * count;
            sums.iter_mut()
                .zip(own[neighbour as usize])
                .for_each(|(sum, value)| *sum += count * value);
        }
    }
    let describe = |stem: StemId| {
        let count = families.evidence[stem as usize].count.max(1.0);
        let [frequency, ends, starts, forms] = own[stem as usize];
        let [before, after] =
            sides[stem as usize].map(|(total, _, sums)| sums.map(|sum| sum / (total + 1.0)));
        let [known_before, known_after] =
            sides[stem as usize].map(|(total, ..)| 4.0 * total / count);
        let [bound_before, bound_after] =
            sides[stem as usize].map(|(_, squares, _)| 4.0 * squares.sqrt() / count);
        let commonest = families.members(stem).first().copied().unwrap_or(RARE);
        let capitals =
            4.0 * statistics.usage.capital_share(commonest, statistics.table.count(commonest));
        [
            frequency,
            ends,
            starts,
            forms,
            capitals,
            before[1],
            before[2],
            after[1],
            before[0],
            before[3],
            after[0],
            after[2],
            after[3],
            known_before,
            known_after,
            bound_before,
            bound_after,
            f32::from(sides[stem as usize][0].0 == 0.0),
            f32::from(sides[stem as usize][1].0 == 0.0),
        ]
    };
    let mut traits: Vec<_> = (0..table.starts[1]).map(describe).collect();
    traits[BREAK as usize] = [0.0; TRAITS];
    traits[RARE as usize] = [0.0; TRAITS];
    traits[RARE as usize][..3].copy_from_slice(&[-6.0, -2.0, -3.0]);
    traits
}

/// For pairs of stems, how often they are written as one word: with a hyphen, and without.
pub fn compounds(statistics: &Statistics, stems: &Stems) -> HashMap<u64, [f32; 2]> {
    let words = statistics.vocabulary;
    let mut compounds = HashMap::<u64, [f32; 2]>::default();
    for id in words.ids() {
        let word = words.word(id);
        let stem = |part| stems.of_word[words.id(part) as usize];
        let mut add = |left, right, kind: usize| {
            if is_known(left) && is_known(right) {
                compounds.entry(pair(left, right)).or_default()[kind] +=
                    statistics.table.count(id) as f32;
            }
        };
        if let (Some((first, _)), Some((_, last))) = (word.split_once('-'), word.rsplit_once('-')) {
            add(stem(first), stem(last), 0);
        } else {
            for (at, _) in
                word.char_indices().skip(2).take(20).filter(|(at, _)| at + 2 <= word.len())
            {
                let (left, right) = word.split_at(at);
                let left = stem(left);
                add(left, if is_known(left) { stem(right) } else { RARE }, 1);
            }
        }
    }
    compounds
}
