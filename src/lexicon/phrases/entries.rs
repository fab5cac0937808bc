//! Ranks every candidate, and writes up the good ones as entries.

use foldhash::HashMap;
use rayon::prelude::*;

use super::families::Statistics;
use super::features::{Candidate, Describer, FEATURES, log_odds};
use super::inflection::Inflector;
use super::network::Network;
use super::ranker::{CONJUNCTION, FLOOR, LARGEST_LIFT, combine, lift};
use super::{Basis, Entry, Level, Pattern, StemId, Stems, separable};
use crate::ngram::Node;
use crate::text::{Language, Stemmer};

const FILLERS: usize = 12;

/// A candidate's stems and the place of its gap, its logits, and itself.
type Ranked<'a> = ((Vec<StemId>, usize), [f32; 2], &'a Candidate);

/// Learns the phrases of one corpus.
pub struct Learner<'a> {
    language: &'a Language,
    stemmer: &'a Stemmer,
    describer: Describer<'a>,
    candidates: Vec<Candidate>,
    pub stems: Stems,
}

impl<'a> Learner<'a> {
    pub fn new(
        statistics: &'a Statistics<'a>,
        language: &'a Language,
        stemmer: &'a Stemmer,
        mut stems: Stems,
    ) -> Self {
        let describer = Describer::new(statistics, &stems);
        let profile =
            |traits: &super::words::Traits| std::array::from_fn(|n| Level::new(traits[n]));
        stems.profiles = describer.traits.iter().map(profile).collect();
        let separated = describer.families.separated().into_iter().map(Candidate::Separated);
        let candidates =
            describer.families.table.multiword().map(Candidate::Solid).chain(separated).collect();
        Self { language, stemmer, describer, candidates, stems }
    }

    /// Each plausible candidate's stems, the place of its gap, its count and its features.
    pub fn described(&self) -> Vec<(Vec<StemId>, usize, f32, [f32; FEATURES])> {
        let describe = |candidate| {
            let features = self.describer.describe(candidate)?;
            let (stems, gap_after) = self.describer.stems(candidate);
            Some((stems, gap_after, self.describer.evidence(candidate).count, features))
        };
        self.candidates.par_iter().filter_map(describe).collect()
    }

    /// The entries, in the order of their stems.
    pub fn entries(&self, network: &Network) -> Vec<Entry> {
        let rank = |candidate| {
            let hidden = network.hidden(&self.describer.describe(candidate)?);
            let least =
                if self.describer.is_conjunction(candidate) { CONJUNCTION } else { f32::MIN };
            let logits = [0, 1].map(|output| network.logit(&hidden, output).max(least));
            (combine(logits) >= FLOOR - LARGEST_LIFT).then_some((logits, candidate))
        };
        let scored: Vec<_> = self.candidates.par_iter().filter_map(rank).collect();
        let uses = scored.iter().map(|(logits, candidate)| {
            (combine(*logits), self.describer.evidence(candidate).count)
        });
        let lift = lift(uses, self.describer.statistics.table.total);
        let lifted = scored
            .into_par_iter()
            .map(|(logits, candidate)| (logits.map(|logit| logit + lift), candidate));
        let kept = lifted.filter(|(logits, _)| combine(*logits) >= FLOOR);
        let mut ranked: Vec<_> = kept
            .map(|(logits, candidate)| (self.describer.stems(candidate), logits, candidate))
            .collect();
        ranked.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let inflector = Inflector::new(self.language, self.stemmer, &self.describer, &self.stems);
        let write_up = |patterns: &[Ranked]| {
            let stems = patterns[0].0.0.clone();
            let best = patterns.iter().map(|pattern| combine(pattern.1)).fold(FLOOR, f32::max);
            // A far weaker pattern is mostly other things that look like the phrase.
            let typical = patterns.iter().filter(|pattern| combine(pattern.1) > best - 1.5);
            let typical: Vec<_> =
                typical.map(|((_, gap_after), _, candidate)| (*gap_after, *candidate)).collect();
            let patterns = patterns.iter().map(|((_, gap_after), logits, candidate)| {
                self.pattern(*gap_after, *logits, candidate)
            });
            Entry { patterns: patterns.collect(), ..inflector.entry(stems, &typical) }
        };
        let mut entries: Vec<_> =
            ranked.par_chunk_by(|a, b| a.0.0 == b.0.0).map(write_up).collect();
        infer_gaps(&mut entries);
        separable::add_verbs(&mut entries, &self.describer, &inflector, &self.stems);
        entries
    }

    fn pattern(&self, gap_after: usize, logits: [f32; 2], candidate: &Candidate) -> Pattern {
        let (table, evidence) =
            (&self.describer.families.table, self.describer.evidence(candidate));
        let mut wholes: Vec<Node> =
            if gap_after > 0 { self.describer.wholes(candidate).into() } else { Vec::new() };
        wholes.sort_by_key(|&whole| std::cmp::Reverse(table.count(whole)));
        let openers = wholes.iter().filter_map(|&whole| table.words(whole).nth(gap_after));
        Pattern {
            gap_after: gap_after as u8,
            basis: Basis::Ranked,
            logits: logits.map(Level::new),
            edges: [evidence.starts, evidence.ends]
                .map(|part| Level::new(log_odds(part, evidence.count))),
            fillers: itertools::Itertools::unique(openers).take(FILLERS).collect(),
        }
    }
}

/// Lets a pair separate if the commonest pairs with its second word do: once "pick it up" and "give
/// it up" are known, "hush it up" needs no count of its own.
pub(super) fn infer_gaps(entries: &mut [Entry]) {
    let is_pair = |entry: &Entry| {
        entry.stems.len() == 2 && entry.patterns[0].gap_after == 0 && entry.score() > 0.1
    };
    let mut endings = HashMap::<StemId, (u64, u64, HashMap<StemId, u32>)>::default();
    for entry in entries.iter().filter(|entry| is_pair(entry)) {
        let (all, separating, fillers) = endings.entry(entry.stems[1]).or_default();
        *all += entry.count;
        if let Some(pattern) =
            entry.patterns.get(1).filter(|pattern| pattern.basis == Basis::Ranked)
        {
            *separating += entry.count;
            pattern.fillers.iter().for_each(|&filler| *fillers.entry(filler).or_default() += 1);
        }
    }
    let shared_fillers =
        |(stem, (all, separating, fillers)): (StemId, (u64, u64, HashMap<StemId, u32>))| {
            let mut fillers: Vec<_> =
                fillers.into_iter().filter(|&(_, pairs)| pairs >= 4).collect();
            fillers.sort_unstable_by_key(|&(filler, pairs)| (std::cmp::Reverse(pairs), filler));
            let fillers: Vec<_> =
                fillers.into_iter().map(|(filler, _)| filler).take(FILLERS).collect();
            (separating * 3 > all && !fillers.is_empty()).then_some((stem, fillers))
        };
    let particles: HashMap<_, _> = endings.into_iter().filter_map(shared_fillers).collect();
    for entry in entries.iter_mut().filter(|entry| entry.patterns.len() == 1 && is_pair(entry)) {
        if let Some(fillers) = particles.get(&entry.stems[1]) {
            let solid = entry.patterns[0].clone();
            entry.patterns.push(Pattern {
                gap_after: 1,
                basis: Basis::Inferred,
                fillers: fillers.clone(),
                ..solid
            });
        }
    }
}
