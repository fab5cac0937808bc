//! Ranks every candidate, and writes up the good ones as entries.

use rayon::prelude::*;

use super::families::{Segments, Statistics};
use super::features::{Candidate, Describer, Description};
use super::forms::Speller;
use super::ranker::{FLOOR, Ranker};
use super::{StemId, Stems, separable};
use crate::find::cite_all;
use crate::language::Language;
use crate::model::{Entry, Logit, PhraseKind};
use crate::text::Token;

/// A way of writing a phrase that scores this far under its best is mostly other things that look like it.
const TYPICAL: f32 = 1.5;

/// A way of writing a phrase: its stems and gap, its logit, and its candidate.
type Way<'a> = ((Vec<StemId>, usize), f32, Candidate<'a>);

/// Learns the phrases of one corpus.
pub struct Learner<'a> {
    language: &'a Language,
    describer: Describer<'a>,

    stems: &'a Stems,
}

/// A plausible candidate, for fitting.
pub struct Described {
    pub stems: Vec<StemId>,
    pub gap_after: usize,
    pub count: f32,
    /// Of its id. A name has none.
    pub spelling: Option<String>,
    pub description: Description,
}

impl<'a> Learner<'a> {
    pub fn new(
        statistics: &'a Statistics<'a>,
        segments: Segments,
        language: &'a Language,
        stems: &'a Stems,
    ) -> Self {
        let describer = Describer::new(statistics, segments, stems, language.grammar().is_some());
        Self { language, describer, stems }
    }

    fn candidates(&self) -> impl ParallelIterator<Item = Candidate<'_>> {
        let solid = self.describer.families.table.multiword().into_par_iter().map(Candidate::Solid);
        solid.chain(self.describer.families.separated.par_iter().map(Candidate::Separated))
    }

    pub fn stem(&self, token: &Token) -> StemId {
        self.stems.of_word[self.describer.statistics.vocabulary.id_of(token) as usize]
    }

    pub fn described(&self) -> Vec<Described> {
        let speller =
            Speller { language: self.language, describer: &self.describer, stems: self.stems };
        let described =
            cite_all(self.language, &self.candidates().collect::<Vec<_>>(), |citer, candidate| {
                let (description, (stems, gap_after)) =
                    (self.describer.describe(candidate)?, self.describer.stems(candidate));
                let draft = Some(speller.draft(&stems, &[(gap_after, candidate)]))
                    .filter(|draft| draft.kind == PhraseKind::Phrase);
                let spelling =
                    draft.and_then(|draft| citer.cite_draft(&draft)).map(|(.., spelling)| spelling);
                Some(Box::new(Described {
                    stems,
                    gap_after,
                    count: self.describer.evidence(candidate).count,
                    spelling,
                    description,
                }))
            });
        described.into_iter().flatten().map(|boxed| *boxed).collect()
    }

    /// An entry for each way to write a good phrase. `merge` makes one of those that belong together.
    pub fn drafts(&self, ranker: &Ranker) -> Vec<Entry> {
        let rank = |candidate| {
            let logit = ranker.logit(&self.describer.describe(&candidate)?);
            (logit >= FLOOR).then(|| (self.describer.stems(&candidate), logit, candidate))
        };
        let mut ranked: Vec<_> = self.candidates().filter_map(rank).collect();
        ranked.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let speller =
            Speller { language: self.language, describer: &self.describer, stems: self.stems };
        let write_up = |ways: &[Way]| {
            let best = ways.iter().map(|way| way.1).fold(FLOOR, f32::max);
            let typical = ways.iter().filter(|way| way.1 > best - TYPICAL);
            let typical: Vec<_> =
                typical.map(|((_, gap_after), _, candidate)| (*gap_after, candidate)).collect();
            Entry { logit: Logit::new(best), ..speller.draft(&ways[0].0.0, &typical) }
        };
        let mut drafts: Vec<_> = ranked.par_chunk_by(|a, b| a.0.0 == b.0.0).map(write_up).collect();
        drafts.retain(|draft| self.language.could_start_word(&draft.phrase));
        drafts.extend(separable::verbs(self.language, &self.describer, self.stems));
        drafts
    }
}
