//! What the ranker learns from: which candidates are listed, and which ones annotators mark.

use foldhash::{HashMap, HashSet};

use super::descent::{Example, Schedule, descend};
use crate::evaluate::gold::{Annotated, links_kept};
use crate::find::citation::Hints;
use crate::find::cite_all;
use crate::find::network::{Features, Weights};
use crate::language::Language;
use crate::learn::phrases::{Described, Description, Learner, StemId};
use crate::text::{BREAK, Token};

/// The widest gap, and the most words around one, that the n-gram table shows.
const WIDEST_GAP: usize = 3;
const LONGEST: usize = 6;
/// A phrase's many uses count for less than many phrases, so that none is learned by heart.
const DAMPING: f32 = 0.6;
/// What a candidate weighs, relative to one annotated use.
const UNLISTED_WEIGHT: f32 = 0.25;
/// Lists are far from complete, so being in one says more than being in none.
const JUDGED_WEIGHT: f32 = 2.0 * UNLISTED_WEIGHT;
/// The share of the rarest unlisted candidates that stands for them all.
const RARE_SAMPLE: f32 = 0.08;

/// The examples of one corpus. `listed` are phrases that dictionaries have, besides the phrasebook's.
pub fn examples(
    language: &Language,
    learner: &Learner,

    listed: &[String],
    gold: &[Annotated],
) -> Vec<Example> {
    let rows = language.phrasebook().map(|row| (row.phrase, Hints::of(row.category)));
    let rows: Vec<_> =
        rows.chain(listed.iter().map(|phrase| (&**phrase, Hints::default()))).collect();
    let listed = cite_all(language, &rows, |citer, (phrase, hints)| {
        Some(citer.cite(phrase, *hints).ok()?.spelling)
    });
    let listed: HashSet<_> = listed.into_iter().flatten().collect();
    let rejected = cite_all(language, &language.rejected().collect::<Vec<_>>(), |citer, form| {
        citer.spellings(form)
    });
    let rejected: HashSet<_> = rejected.into_iter().flatten().collect();

    let candidates = learner.described();
    let marks = marks(&candidates, gold, |token| learner.stem(token));
    let (least, mut random) = (
        candidates.iter().map(|candidate| candidate.count).fold(f32::MAX, f32::min),
        fastrand::Rng::with_seed(1),
    );
    let example = |(candidate, (merit, uses)): (Described, (f32, f32))| {
        // Common candidates matter most, and lists are most complete for them.
        let commonness = (candidate.count / least).min(1000.0).powf(DAMPING);
        let chance = (RARE_SAMPLE * commonness).min(1.0);
        let listing = match &candidate.spelling {
            None => (0.0, 0.0),
            Some(spelling) if rejected.contains(spelling) => (0.0, commonness * JUDGED_WEIGHT),
            Some(spelling) if listed.contains(spelling) => (1.0, commonness * JUDGED_WEIGHT),
            Some(_) => (
                0.0,
                if random.f32() < chance { commonness * UNLISTED_WEIGHT / chance } else { 0.0 },
            ),
        };
        // Annotators of running text pass over many formulas that learners need, such as "even though".
        let marking = if listing.0 > 0.0 && uses > 0.0 {
            (merit / uses).max(0.7)
        } else {
            merit / uses.max(1.0)
        };
        // Half of the examples lose their word classes, as in a language that has none.
        let classes =
            if random.bool() { candidate.description.classes } else { Default::default() };
        let features = Description { classes, ..candidate.description }.values().into();
        (uses + listing.1 > 0.0)
            .then(|| Example { features, targets: [(marking, uses.powf(DAMPING)), listing] })
    };
    candidates.into_iter().zip(marks).filter_map(example).collect()
}

pub fn fit(examples: &[Example]) -> Weights {
    descend(examples, 2, &Schedule { epochs: 20, decay: 0.02 }).into_weights::<Description>()
}

/// For each candidate, the merit of its uses in `gold`, and their number.
fn marks(
    candidates: &[Described],
    gold: &[Annotated],
    stem: impl Fn(&Token) -> StemId,
) -> Vec<(f32, f32)> {
    let numbers: HashMap<_, _> = candidates
        .iter()
        .map(|candidate| (candidate.stems.clone(), candidate.gap_after))
        .zip(0..)
        .collect();
    let mut marks = vec![(0.0, 0.0); candidates.len()];
    for sentence in gold {
        let stems: Vec<_> = sentence.tokens.iter().map(&stem).collect();
        let shapes = (2..=LONGEST).flat_map(|length| {
            [(length, 0, 0)].into_iter().chain(itertools::iproduct!(
                [length],
                1..length,
                1..=WIDEST_GAP
            ))
        });
        for (start, (length, gap_after, gap)) in itertools::iproduct!(0..stems.len(), shapes) {
            let Some(whole) =
                stems.get(start..start + length + gap).filter(|whole| !whole.contains(&BREAK))
            else {
                continue;
            };
            let Some(&number) = numbers
                .get(&([&whole[..gap_after], &whole[gap_after + gap..]].concat(), gap_after))
            else {
                continue;
            };
            let pieces = [start..start + gap_after, start + gap_after + gap..start + whole.len()];
            let rows = sentence.rows(pieces.into_iter().filter(|piece| !piece.is_empty()));
            // A part of an expression gets some credit.
            let share = links_kept(&rows, &sentence.expressions) as f32 / (rows.len() - 1) as f32;
            let (merit, uses): &mut (f32, f32) = &mut marks[number];
            *merit += if sentence.expressions.contains(&rows) { 1.0 } else { 0.4 * share * share };
            *uses += 1.0;
        }
    }
    marks
}
