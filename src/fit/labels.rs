//! What the networks learn from: annotators' marks, and dictionaries' listings.

use foldhash::HashMap;

use super::descent::Example;
use crate::evaluate::gold::{Annotated, links_kept};
use crate::lexicon::dictionary::Dictionary;
use crate::lexicon::phrases::{
    FEATURES, Field, Match, Source, StemId, Stems, Text, Trie, parse_listing,
};
use crate::model::Model;
use crate::text::{BREAK, Kind, Language, RARE, Stemmer};
use crate::train::{Options, Survey};

/// The widest gap that the n-gram table shows.
const WIDEST_GAP: usize = 3;
/// A phrase's many uses count for less than many phrases, so that none is learned by heart.
const DAMPING: f32 = 0.6;
/// These two are relative to one annotated use.
const LISTED_WEIGHT: f32 = 0.25;
const JUDGED_WEIGHT: f32 = 20.0;
/// The share of the rarest unlisted candidates that stands for them all.
const RARE_SAMPLE: f32 = 0.05;

/// Annotators of running text pass over many formulas that learners need, such as "even though".
/// These verdicts on whole phrases make up for that. Each key is stems, and the place of a gap.
pub struct Judgements(HashMap<(Vec<String>, usize), bool>);

impl Judgements {
    /// From a table of phrases, each with the label 1 or 0.
    pub fn new(table: &Dictionary, options: &Options) -> Self {
        let stemmer = Stemmer::new(&options.language, &options.lemmas);
        let verdicts = table.entries.iter().filter_map(|(phrase, label)| {
            let listing = parse_listing(phrase, &options.language)?;
            Some((
                (
                    listing.words.iter().map(|word| stemmer.stem(word).into()).collect(),
                    listing.gap_after,
                ),
                label == "1",
            ))
        });
        Self(verdicts.collect())
    }

    fn get(
        &self,
        stems: &Stems,
        ids: impl Iterator<Item = StemId>,
        gap_after: usize,
    ) -> Option<bool> {
        self.0.get(&(ids.map(|id| stems.vocabulary.word(id).into()).collect(), gap_after)).copied()
    }
}

/// Every candidate of one corpus.
pub struct Candidates {
    language: Language,
    stemmer: Stemmer,
    stems: Stems,
    trie: Trie,
    features: Vec<[f32; FEATURES]>,
    /// Whether a dictionary lists it, and how much that should weigh.
    listed: Vec<(f32, f32)>,
    judged: Vec<Option<bool>>,
}

impl Candidates {
    pub fn new(
        survey: &Survey,
        options: &Options,
        dictionaries: &[Dictionary],
        judgements: &Judgements,
    ) -> Self {
        let (described, stems) =
            survey.learn(options, |learner| (learner.described(), learner.stems));
        let (language, stemmer) =
            (options.language.clone(), Stemmer::new(&options.language, &options.lemmas));
        let mut gaps = HashMap::<Vec<StemId>, Vec<usize>>::default();
        for (phrase, _) in dictionaries.iter().flat_map(|dictionary| &dictionary.entries) {
            let Some(listing) = parse_listing(phrase, &language) else { continue };
            let key =
                listing.words.iter().map(|word| stems.vocabulary.id(&stemmer.stem(word))).collect();
            gaps.entry(key).or_default().push(listing.gap_after);
        }
        let mut random = fastrand::Rng::with_seed(1);
        let least = described.iter().map(|candidate| candidate.2).fold(f32::MAX, f32::min);
        let listed = described.iter().map(|(stems, gap_after, count, _)| {
            // Common candidates matter most, and dictionaries are most complete for them.
            let weight = (count / least).min(1000.0).powf(DAMPING) * LISTED_WEIGHT;
            match gaps.get(stems) {
                Some(gaps) if gaps.contains(gap_after) => (1.0, weight * 3.0),
                // A dictionary does not say whether "look up" separates.
                Some(_) => (0.0, 0.0),
                None => {
                    let chance = (RARE_SAMPLE * (count / least).powf(DAMPING)).min(1.0);
                    (0.0, if random.f32() < chance { weight / chance } else { 0.0 })
                }
            }
        });
        let listed = listed.collect();
        let judged = described
            .iter()
            .map(|(ids, gap_after, ..)| judgements.get(&stems, ids.iter().copied(), *gap_after))
            .collect();
        let paths = described
            .iter()
            .zip(0..)
            .map(|((stems, gap_after, ..), number)| (&stems[..], *gap_after, (number, 0)));
        let trie = Trie::new(stems.vocabulary.size(), WIDEST_GAP, paths);
        Self {
            language,
            stemmer,
            stems,
            trie,
            listed,
            judged,
            features: described.into_iter().map(|candidate| candidate.3).collect(),
        }
    }

    pub fn examples(&self, sentences: &[&Annotated]) -> Vec<Example> {
        let mut marks = vec![(0.0, 0.0f32); self.features.len()];
        for sentence in sentences {
            let stem = |token: &crate::text::Token| match token.kind {
                Kind::Word => self
                    .stems
                    .vocabulary
                    .id(&self.stemmer.stem(&self.language.fold(&sentence.text[token.span()]))),
                Kind::Literal => RARE,
                Kind::Punctuation | Kind::End => BREAK,
            };
            let stems: Vec<_> = sentence.tokens.iter().map(stem).collect();
            let mut matches = Vec::new();
            self.trie.matches(&stems, 0..stems.len(), &mut matches);
            for found in matches {
                if let Source::Pattern { entry, .. } = found.source {
                    marks[entry as usize].0 += merit(sentence, &found);
                    marks[entry as usize].1 += 1.0;
                }
            }
        }
        let example = |(at, (merit, uses)): (usize, (f32, f32))| {
            let (mut marked, mut listed) =
                ((merit / uses.max(1.0), uses.powf(DAMPING)), self.listed[at]);
            if let Some(verdict) = self.judged[at] {
                marked = (if verdict { marked.0.max(0.7) } else { 0.0 }, marked.1 + JUDGED_WEIGHT);
                listed = (f32::from(verdict), listed.1 + JUDGED_WEIGHT);
            }
            (marked.1 + listed.1 > 0.0)
                .then(|| Example { features: self.features[at].into(), targets: [marked, listed] })
        };
        marks.into_iter().enumerate().filter_map(example).collect()
    }
}

/// 1 for an expression that the annotators marked, and some credit for a part of one.
fn merit(sentence: &Annotated, found: &Match) -> f32 {
    let rows = sentence.rows(found.pieces());
    let share = links_kept(&rows, &sentence.expressions) as f32 / (rows.len() - 1) as f32;
    if sentence.expressions.contains(&rows) { 1.0 } else { 0.4 * share * share }
}

/// Every match in `sentences`, in its context.
pub fn in_context(
    model: &Model,
    sentences: &[&Annotated],
    judgements: &Judgements,
    weight: f32,
) -> Vec<Example> {
    let (mut words, mut stems, mut field, mut examples) =
        (Vec::new(), Vec::new(), Field::default(), Vec::new());
    for sentence in sentences {
        model.number(sentence.text, &sentence.tokens, &mut words, Some(&mut stems));
        let text =
            Text { source: sentence.text, tokens: &sentence.tokens, words: &words, stems: &stems };
        model.phrases().survey(&text, 0..words.len(), &mut field);
        let floor = |found: &Match| {
            let gap_after =
                if found.gap.is_empty() { 0 } else { found.gap.start - found.extent.start };
            let verdict = judgements.get(
                &model.phrases().stems,
                found.positions().map(|at| stems[at]),
                gap_after,
            );
            if verdict == Some(true) && found.gap.len() <= 2 { 0.5 } else { 0.0 }
        };
        examples.extend(field.matches.iter().map(|found| Example {
            features: model.phrases().describe(&text, &field, found).into(),
            targets: [(merit(sentence, found).max(floor(found)), weight), (0.0, 0.0)],
        }));
    }
    examples
}
