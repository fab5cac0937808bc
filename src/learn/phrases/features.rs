//! Describes a candidate phrase by corpus statistics that exist in any language.

use foldhash::HashMap;

use super::families::{Evidence, Families, Segments, Separated, Statistics};
use super::words::{self, Habit, Traits};
use super::{Lacks, StemId, Stems};
use crate::find::network::{ByClass, features};
use crate::flat::pair;
use crate::language::Class;
use crate::ngram::{Halves, Node, log_odds, rough_log2 as log2};

features! {
    /// A candidate's statistics. It does not say which words they are.
    pub struct Description {
        pair: f32,
        triple: f32,
        length: f32,
        frequency: f32,
        above_threshold: f32,
        cohesion: f32,
        gain: f32,
        left: Half,
        right: Half,
        /// How often it is a segment of each of the other methods.
        initial: f32,
        paper: f32,
        chunks: f32,
        starts: f32,
        ends: f32,
        capitals: f32,
        before: Extension,
        after: Extension,
        /// Over documents, against what chance would give.
        spread: f32,
        form_entropy: f32,
        /// How unlike its words' usual forms its own are.
        form_bias: f32,
        inner_predictability: f32,
        rarest_inner: f32,
        commonest_inner: f32,
        /// How often its words come in the other order, with a hyphen, and as one word.
        reversed: f32,
        hyphenated: f32,
        solid: f32,
        gap: Gap,
        first: Traits,
        last: Traits,
lacks: Lacks,
classes: Classes,
    }
}

features! {
    /// The candidate without its last word or its first, or one side of its gap.
    pub struct Half {
        share: f32,
        cohesion: f32,
        /// The log odds of a break where the rest would be.
        stops: f32,
    }
}

features! {
    /// The commonest word beside the candidate.
    pub struct Extension {
        share: f32,
        frequency: f32,
        ends: f32,
    }
}

features! {
    pub struct Gap {
        present: f32,
        after_first: f32,
        fillers: f32,
        width: f32,
        commonest_share: f32,
        /// How often, and how strongly, the two sides stand together.
        closed: f32,
        closed_cohesion: f32,
        opener: Habit,
    }
}

features! {
    /// The words' usual classes, in a language that has them.
    pub struct Classes {
        known: f32,
        first: ByClass,
        inner: ByClass,
        last: ByClass,
    }
}

/// A family of n-grams, or two with a gap between them.
#[derive(Clone, Copy)]
pub enum Candidate<'a> {
    Solid(Node),
    Separated(&'a Separated),
}

pub struct Describer<'a> {
    pub statistics: &'a Statistics<'a>,
    pub families: Families,
    pub traits: Vec<Traits>,
    compounds: HashMap<u64, [f32; 2]>,
    classes: Option<&'a [Class]>,
}

impl<'a> Describer<'a> {
    pub fn new(
        statistics: &'a Statistics<'a>,
        segments: Segments,
        stems: &'a Stems,
        has_classes: bool,
    ) -> Self {
        let (families, compounds) = rayon::join(
            || Families::new(statistics, segments, &stems.of_word, stems.vocabulary.size()),
            || words::compounds(statistics, stems),
        );
        Self {
            traits: words::traits(statistics, &families),
            statistics,
            families,
            compounds,
            classes: has_classes.then_some(&stems.classes),
        }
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
            Candidate::Separated(&Separated { left, right, .. }) => {
                (words(left).chain(words(right)).collect(), words(left).len())
            }
        }
    }

    /// `None` for a candidate that is plainly no phrase.
    pub fn describe(&self, candidate: &Candidate) -> Option<Description> {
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
            Candidate::Separated(&Separated { left, right, .. }) => {
                (Halves(left, right), association(count, (left, right)))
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
        let frequency = |stem: StemId| self.traits[stem as usize].own.frequency;
        let inner = stems[1..length - 1].iter().map(|&stem| frequency(stem));
        let (rarest, commonest) =
            inner.fold((9.0f32, -9.0f32), |(low, high), value| (low.min(value), high.max(value)));
        let has_inner = f32::from(length > 2);
        let half = |half: Node, stops: fn(&Evidence) -> f32| {
            let (own, length) = (&self.families.evidence[half as usize], table.length(half));
            let cohesion = if length == 1 { 0.0 } else { table.cohesion(half, length) };
            Half {
                share: log2(count / count_of(half)),
                cohesion,
                stops: log_odds(stops(own), own.count),
            }
        };
        let beside = |uses: f32, stem: StemId| Extension {
            share: uses / count,
            frequency: frequency(stem),
            ends: self.traits[stem as usize].own.ends,
        };
        let reversed = if length == 2 { table.map(2).get(pair(last, first)) } else { 0 };
        let [hyphenated, solid] =
            self.compounds.get(&pair(first, last)).copied().unwrap_or_default();
        let form_entropy = log2(count) - evidence.log_count / count;
        let expected_spread = shards * count / (shards + count);
        let mut classes = Classes::default();
        if let Some(of_stem) = self.classes {
            classes.known = 1.0;
            classes.first.mark(of_stem[first as usize]);
            classes.last.mark(of_stem[last as usize]);
            stems[1..length - 1]
                .iter()
                .for_each(|&stem| classes.inner.mark(of_stem[stem as usize]));
        }
        let [initial, paper, chunks] = evidence.segments.map(|uses| uses / count);
        Some(Description {
            pair: f32::from(length == 2),
            triple: f32::from(length == 3),
            length: length.min(8) as f32,
            frequency: log2(count / total) + 20.0,
            above_threshold: log2(count / threshold).min(4.0),
            cohesion,
            gain: evidence.gain / count / (length + usize::from(gap_after > 0)) as f32,
            left: half(halves.0, |own| own.ends),
            right: half(halves.1, |own| own.starts),
            initial,
            paper,
            chunks,
            starts: log_odds(evidence.starts, count),
            ends: log_odds(evidence.ends, count),
            capitals: evidence.capitals / count,
            before: beside(before, stem_before),
            after: beside(after, stem_after),
            spread: log2(spread / expected_spread).max(-4.0),
            form_entropy,
            form_bias: (-evidence.log_form_share / count - form_entropy).min(6.0),
            inner_predictability: evidence.inner / count,
            rarest_inner: has_inner * rarest,
            commonest_inner: has_inner * commonest,
            reversed: log2(1.0 + 30.0 * count_of(reversed) / count).min(8.0),
            hyphenated: log2(1.0 + 100.0 * hyphenated / count).min(8.0),
            solid: log2(1.0 + 100.0 * solid / count).min(8.0),
            gap: match candidate {
                Candidate::Separated(separated) => self.gap(separated, count, length),
                Candidate::Solid(_) => Gap::default(),
            },
            first: self.traits[first as usize],
            last: self.traits[last as usize],
            lacks: self.statistics.lacks,
            classes,
        })
    }

    fn gap(&self, Separated { left, right, wholes }: &Separated, count: f32, length: usize) -> Gap {
        let (table, joined) =
            (&self.families.table, self.families.joined(*left, *right).unwrap_or(0));
        let (together, gap_after) =
            (self.families.evidence[joined as usize].count, table.length(*left));
        let by_chance = table.count(*left) as f32 * table.count(*right) as f32 / table.total as f32;
        let mut gap = Gap {
            present: 1.0,
            after_first: f32::from(gap_after == 1),
            fillers: log2(wholes.len() as f32),
            closed: log_odds(together, together + count),
            closed_cohesion: if joined == 0 { 0.0 } else { log2(together / by_chance) },
            ..Gap::default()
        };
        for &whole in wholes {
            let (share, opener) =
                (table.count(whole) as f32 / count, table.words(whole).nth(gap_after).unwrap_or(0));
            gap.opener.add(&self.traits[opener as usize].own, share);
            gap.width += share * (table.length(whole) - length) as f32;
            gap.commonest_share = gap.commonest_share.max(share);
        }
        gap
    }
}
