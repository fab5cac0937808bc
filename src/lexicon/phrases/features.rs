//! Describes a candidate phrase by corpus statistics that exist in any language.

use foldhash::HashMap;

use super::families::{Evidence, Families, Separated, Statistics};
use super::words::{self, FREQUENCY, TRAITS, Traits};
use super::{StemId, Stems};
use crate::ngram::{Node, pair};

pub const FEATURES: usize = 45 + 2 * TRAITS;

/// A logarithm good to 0.01, many times faster than the exact one and the same on every platform.
#[inline]
pub fn log2(value: f32) -> f32 {
    let bits = value.to_bits();
    let fraction = f32::from_bits(bits & 0x7f_ffff | 0x3f80_0000) - 1.0;
    (bits >> 23) as f32 - 127.0 + fraction * (1.3465 - 0.3465 * fraction)
}

#[inline]
pub fn log_odds(part: f32, whole: f32) -> f32 {
    log2((part + 0.3) / ((whole - part).max(0.0) + 1.7)).max(-9.0)
}

/// A family of n-grams, or two with a gap between them.
pub enum Candidate {
    Solid(Node),
    Separated(Separated),
}

pub struct Describer<'a> {
    pub statistics: &'a Statistics<'a>,
    pub families: Families,
    pub traits: Vec<Traits>,
    compounds: HashMap<u64, [f32; 2]>,
}

impl<'a> Describer<'a> {
    pub fn new(statistics: &'a Statistics<'a>, stems: &Stems) -> Self {
        let (families, compounds) = rayon::join(
            || Families::new(statistics, &stems.of_word, stems.vocabulary.size()),
            || words::compounds(statistics, stems),
        );
        Self { traits: words::traits(statistics, &families), statistics, families, compounds }
    }

    /// The families that a candidate's occurrences belong to.
    pub fn wholes<'c>(&self, candidate: &'c Candidate) -> &'c [Node] {
        match candidate {
            Candidate::Solid(node) => std::slice::from_ref(node),
            Candidate::Separated(separated) => &separated.wholes,
        }
    }

    pub fn evidence(&self, candidate: &Candidate) -> Evidence {
        let mut sum = Evidence::default();
        self.wholes(candidate)
            .iter()
            .for_each(|&whole| sum += &self.families.evidence[whole as usize]);
        sum
    }

    /// The candidate's stems, and after how many of them its gap opens.
    pub fn stems(&self, candidate: &Candidate) -> (Vec<StemId>, usize) {
        let words = |node| self.families.table.words(node);
        match *candidate {
            Candidate::Solid(node) => (words(node).collect(), 0),
            Candidate::Separated(Separated { left, right, .. }) => {
                (words(left).chain(words(right)).collect(), words(left).len())
            }
        }
    }

    /// A very common pair that has one form and often opens a clause, and whose first word is
    /// seldom without the second.
    pub fn is_conjunction(&self, candidate: &Candidate) -> bool {
        let Candidate::Solid(family) = *candidate else { return false };
        let (&[node], Statistics { table, usage, .. }) =
            (self.families.members(family), self.statistics)
        else {
            return false;
        };
        let count = table.count(node);
        count > table.total / 10_000
            && table.length(node) == 2
            && usage.starts(node) > count / 3
            && count > table.count(table.halves[node as usize].0) / 5 * 2
    }

    /// `None` for a candidate that is plainly no phrase.
    pub fn describe(&self, candidate: &Candidate) -> Option<[f32; FEATURES]> {
        let (table, threshold) = (&self.families.table, self.statistics.threshold as f32);
        let (total, count_of) = (table.total as f32, |node| table.count(node) as f32);
        let evidence = self.evidence(candidate);
        let count = evidence.count;
        let association =
            |count, (left, right)| log2(count * total / (count_of(left) * count_of(right)));
        let (halves, cohesion) = match *candidate {
            Candidate::Solid(node) => {
                (table.halves[node as usize], table.cohesion(node, table.length(node)))
            }
            Candidate::Separated(Separated { left, right, .. }) => {
                ((left, right), association(count, (left, right)))
            }
        };
        let extension = |side: usize| {
            let extensions = self
                .wholes(candidate)
                .iter()
                .map(|&whole| self.families.extensions[whole as usize][side]);
            extensions.fold((0.0, 0), |(sum, first), (count, stem)| {
                (sum + count, if first == 0 { stem } else { first })
            })
        };
        let [(before, stem_before), (after, stem_after)] = [0, 1].map(extension);
        let shards = self.statistics.shards as f32;
        // Forms that share a shard each count it, so this is a little high.
        let spread = (count - evidence.repeats).clamp(1.0, shards);
        // What only one or two long documents say is their own habit, boilerplate or typo.
        let is_local = spread < (shards / 8.0).min(2.5);
        if cohesion < 0.5
            || before.max(after) > 0.87 * count && count >= 2.0 * threshold
            || is_local
        {
            return None;
        }

        let (stems, gap_after) = self.stems(candidate);
        let (first, last, length) = (stems[0], stems[stems.len() - 1], stems.len());
        let frequency = |stem: StemId| self.traits[stem as usize][FREQUENCY];
        let inner = stems[1..length - 1].iter().map(|&stem| frequency(stem));
        let (rarest, commonest) =
            inner.fold((9.0f32, -9.0f32), |(low, high), value| (low.min(value), high.max(value)));
        let has_inner = f32::from(length > 2);
        let tightness = |half: Node| match table.length(half) {
            1 => 0.0,
            length => table.cohesion(half, length),
        };
        let closure = |half: Node| {
            let evidence = &self.families.evidence[half as usize];
            (log_odds(evidence.starts, evidence.count), log_odds(evidence.ends, evidence.count))
        };
        let reversed = if length == 2 { table.map(2).get(pair(last, first)) } else { 0 };
        let [hyphenated, solid] =
            self.compounds.get(&pair(first, last)).copied().unwrap_or_default();
        let form_entropy = log2(count) - evidence.log_count / count;
        let expected_spread = shards * count / (shards + count);
        let own = [
            f32::from(length == 2),
            f32::from(length == 3),
            length.min(8) as f32,
            log2(count / total) + 20.0,
            log2(count / threshold).min(4.0),
            cohesion,
            evidence.gain / count / (length + usize::from(gap_after > 0)) as f32,
            log2(count / count_of(halves.0)),
            log2(count / count_of(halves.1)),
            tightness(halves.0),
            tightness(halves.1),
            closure(halves.0).1,
            closure(halves.1).0,
            evidence.segments[0] / count,
            evidence.segments[1] / count,
            evidence.segments[2] / count,
            log_odds(evidence.starts, count),
            log_odds(evidence.ends, count),
            evidence.capitals / count,
            before / count,
            after / count,
            frequency(stem_before),
            frequency(stem_after),
            self.traits[stem_before as usize][1],
            self.traits[stem_after as usize][1],
            log2(spread / expected_spread).max(-4.0),
            form_entropy,
            (-evidence.log_form_share / count - form_entropy).min(6.0),
            evidence.inner / count,
            has_inner * rarest,
            has_inner * commonest,
            log2(1.0 + 30.0 * count_of(reversed) / count).min(8.0),
            log2(1.0 + 100.0 * hyphenated / count).min(8.0),
            log2(1.0 + 100.0 * solid / count).min(8.0),
        ];

        let mut gap = [0.0; 11];
        if let Candidate::Separated(Separated { left, right, wholes }) = candidate {
            let joined = self.families.joined(*left, *right).unwrap_or(0);
            let together = &self.families.evidence[joined as usize];
            let (mut filler, mut width, mut top) = ([0.0; 4], 0.0, 0.0f32);
            for &whole in wholes {
                let (share, whole_length) = (count_of(whole) / count, table.length(whole));
                let opener = table.words(whole).nth(gap_after).unwrap_or(0);
                filler
                    .iter_mut()
                    .zip(self.traits[opener as usize])
                    .for_each(|(sum, value)| *sum += share * value);
                width += share * (whole_length - length) as f32;
                top = top.max(share);
            }
            gap = [
                1.0,
                f32::from(gap_after == 1),
                log2(wholes.len() as f32),
                width,
                top,
                log_odds(together.count, together.count + count),
                if joined == 0 { 0.0 } else { association(together.count, (*left, *right)) },
                filler[0],
                filler[1],
                filler[2],
                filler[3],
            ];
        }
        let mut features = [0.0; FEATURES];
        let parts = [&own[..], &gap, &self.traits[first as usize], &self.traits[last as usize]];
        let mut rest = &mut features[..];
        for part in parts {
            rest.split_off_mut(..part.len())?.copy_from_slice(part);
        }
        Some(features)
    }
}
