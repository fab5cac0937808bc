//! What the corpus shows about single stems. Where a word stands and what stands beside it tell
//! nouns, verbs, articles and particles apart well enough, in any language and with no tagger.

use foldhash::HashMap;

use super::families::{Families, Statistics};
use super::{StemId, Stems};
use crate::find::network::features;
use crate::flat::pair;
use crate::ngram::{Halves, log_odds, rough_log2 as log2};
use crate::text::{BREAK, RARE, is_known};

features! {
    /// What a stem shows by itself.
    pub struct Habit {
        frequency: f32,
        /// The log odds that it ends a clause, and that it starts one.
        ends: f32,
        starts: f32,
        /// The entropy of its forms.
        forms: f32,
    }
}

features! {
    /// What stands on one side of a stem.
    pub struct Side {
        /// The mean over its neighbours.
        neighbour: Habit,
        /// The share of its uses that are in a known pair, and how few those pairs are.
        known: f32,
        bound: f32,
        unknown: f32,
    }
}

features! {
    pub struct Traits {
        own: Habit,
        capitals: f32,
        before: Side,
        after: Side,
    }
}

impl Habit {
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.frequency += weight * other.frequency;
        self.ends += weight * other.ends;
        self.starts += weight * other.starts;
        self.forms += weight * other.forms;
    }
}

pub fn traits(statistics: &Statistics, families: &Families) -> Vec<Traits> {
    let table = &families.table;
    let own = |stem: StemId| {
        let evidence = &families.evidence[stem as usize];
        let count = evidence.count.max(1.0);
        Habit {
            frequency: log2(count / table.total as f32).max(-20.0) / 2.0 + 5.0,
            ends: log_odds(evidence.ends, count),
            starts: log_odds(evidence.starts, count),
            forms: 4.0 * (log2(count) - evidence.log_count / count).max(0.0),
        }
    };
    let own: Vec<_> = (0..table.starts[1]).map(own).collect();
    // On each side: the count of known pairs, the sum of its squares, and the neighbours' habits.
    let mut sides = vec![[(0.0, 0.0f32, Habit::default()); 2]; own.len()];
    for node in (table.depth() > 1).then(|| table.level(2)).into_iter().flatten() {
        let (Halves(left, right), count) = (table.halves[node as usize], table.count(node) as f32);
        for (stem, side, neighbour) in [(right, 0, left), (left, 1, right)] {
            let (total, squares, sums) = &mut sides[stem as usize][side];
            *total += count;
            *squares += count * count;
            sums.add(&own[neighbour as usize], count);
        }
    }
    let describe = |stem: StemId| {
        let count = families.evidence[stem as usize].count.max(1.0);
        let [before, after] = sides[stem as usize].map(|(total, squares, sums)| {
            let mut side = Side {
                known: 4.0 * total / count,
                bound: 4.0 * squares.sqrt() / count,
                unknown: f32::from(total == 0.0),
                ..Side::default()
            };
            side.neighbour.add(&sums, 1.0 / (total + 1.0));
            side
        });
        let commonest = families.members(stem).first().copied().unwrap_or(RARE);
        let capitals =
            4.0 * statistics.usage.capital_share(commonest, statistics.table.count(commonest));
        Traits { own: own[stem as usize], capitals, before, after }
    };
    let mut traits: Vec<_> = (0..table.starts[1]).map(describe).collect();
    traits[BREAK as usize] = Traits::default();
    traits[RARE as usize] = Traits {
        own: Habit { frequency: -6.0, ends: -2.0, starts: -3.0, forms: 0.0 },
        ..Traits::default()
    };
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
