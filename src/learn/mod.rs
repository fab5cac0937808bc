//! The trainer's stages, in order.

mod chunks;
mod decomposition;
mod examples;
mod local;
pub mod phrases;
mod progress;
mod reading;
mod shards;
#[cfg(feature = "program")]
pub mod spark;
mod trainer;

use anyhow::{Result, ensure};

pub use examples::Sample;
pub use local::Local;
pub use progress::Progress;
pub use reading::{Words, read};
pub use trainer::{Trained, Trainer};

use crate::language::Language;
use crate::model::{Contents, NO_CHUNK, Settings};
use crate::ngram::{Bits, Counts, Frames, Predictability, Table};
use crate::text::Vocabulary;
use chunks::Chunks;
use decomposition::{Decomposition, Entry};
use phrases::ranker::Ranker;
use phrases::{Learner, Statistics, StemId, Stems, Usage};

/// The threshold is once in this many words, and at least `LOWEST_THRESHOLD`.
const WORDS_PER_COUNT: u64 = 10_000_000;
const LOWEST_THRESHOLD: u64 = 5;
/// How many stages `train` begins.
pub const STAGES: usize = 6;

/// All that a model depends on besides its corpus.
pub struct Options {
    pub language: Language,
    pub min_count: Option<u64>,
    pub max_words: usize,
    /// Folded forms with their lemmas.
    pub lemmas: Vec<(String, String)>,
    pub corpus_only: bool,
}

impl Options {
    pub fn new(language: Language) -> Self {
        Self { language, min_count: None, max_words: 10, lemmas: Vec::new(), corpus_only: false }
    }

    /// The language, with the user's lemmas.
    pub fn reading(&self) -> Language {
        self.language.clone().with_lemmas(&self.lemmas)
    }
}

/// The passes over a corpus. Each is a map over its shards and a sum by key, so one machine or
/// many can run them.
pub trait Passes {
    /// The words' counts. Words rarer than `threshold` may be counted as one.
    fn words(&mut self, threshold: u64) -> Result<&Words>;
    /// Fixes the ids that the other passes use.
    fn keep(&mut self, vocabulary: &Vocabulary) -> Result<()>;
    /// The n-grams one word longer than the table's longest.
    fn ngrams(&mut self, table: &Table, threshold: u64) -> Result<Counts>;
    /// The counters of `Usage`, and after them those of the frames.
    fn uses(&mut self, table: &Table, frames: &Frames) -> Result<Vec<u64>>;
    /// How often each node is a segment.
    fn segments(&mut self, table: &Table, gains: &[Bits]) -> Result<Vec<u64>>;
    /// How often each stem comes before another that ends its clause.
    fn brackets(&mut self, stem_of: &[StemId], threshold: u64) -> Result<Counts>;
    /// The number of shards. It is the last call.
    fn finish(&mut self) -> usize;
}

pub fn train(passes: &mut dyn Passes, options: &Options, progress: &Progress) -> Result<Contents> {
    let survey = Survey::take(passes, options, progress)?;
    progress.begin("Ranking phrases");
    Ok(survey.contents(options, Ranker::shipped()))
}

/// The first two stages: the words and n-grams at the threshold, and that threshold.
pub fn count(
    passes: &mut dyn Passes,
    options: &Options,
    progress: &Progress,
) -> Result<(Vocabulary, Table, u64)> {
    progress.begin("Reading");
    let words = passes.words(options.min_count.unwrap_or(LOWEST_THRESHOLD))?;
    let total = words.total();
    ensure!(total > 0, "the corpus is empty: it has no words");
    let threshold = options.min_count.unwrap_or((total / WORDS_PER_COUNT).max(LOWEST_THRESHOLD));
    let Words { vocabulary, counts } = words.select(threshold);
    passes.keep(&vocabulary)?;

    progress.begin("Counting n-grams");
    let mut table = Table::of_words(counts, total);
    while table.depth() < options.max_words {
        let ngrams = passes.ngrams(&table, threshold)?;
        if ngrams.is_empty() {
            break;
        }
        table.extend(&ngrams);
    }

    Ok((vocabulary, table, threshold))
}

/// What the passes and the two decompositions found.
#[derive(Clone)]
pub struct Survey {
    pub vocabulary: Vocabulary,
    table: Table,
    threshold: u64,
    shards: usize,
    frames: Vec<u64>,
    gains: Vec<Bits>,
    usage: Usage,
    initial: Vec<u64>,
    paper: Decomposition,
    chunks: Chunks,
    stems: Stems,
    brackets: Counts,
}

impl Survey {
    pub fn take(passes: &mut dyn Passes, options: &Options, progress: &Progress) -> Result<Self> {
        let (vocabulary, mut table, threshold) = count(passes, options, progress)?;

        progress.begin("Counting skip-grams");
        let (frames, stems) =
            rayon::join(|| Frames::new(&table), || Stems::new(&vocabulary, &options.reading()));
        let mut usage = passes.uses(&table, &frames)?;
        let frames = { frames }.by_slot(&usage.split_off(Usage::COLUMNS * table.size()));
        usage.shrink_to_fit();
        let separates = options.language.rules.splitting.separable;
        let brackets =
            if separates { passes.brackets(&stems.of_word, threshold)? } else { Counts::new() };

        progress.begin("Segmenting");
        let predictability = Predictability::new(&table, &frames);
        let initial = passes.segments(&table, &predictability.gains)?;
        let shards = passes.finish();
        table.free_maps();

        progress.begin("Decomposing the lexicon");
        let (paper, chunks) = rayon::join(
            || {
                Decomposition::new(
                    &table,
                    &predictability,
                    &initial,
                    threshold,
                    Entry::outweighs_its_parts,
                )
            },
            || Chunks::new(&table, &predictability, &initial, threshold),
        );
        ensure!(
            table.multiword().any(|node| paper.splits[node as usize] == 0),
            "the corpus is too small: no unit occurs {threshold} times in its {} words; add text, or lower --min-count",
            table.total
        );
        let (gains, usage) = (predictability.gains, Usage(usage));
        Ok(Self {
            vocabulary,
            table,
            threshold,
            shards,
            frames,
            gains,
            usage,
            initial,
            paper,
            chunks,
            stems,
            brackets,
        })
    }

    /// Lends out the learner of phrases.
    pub fn learn<T>(&self, options: &Options, with: impl FnOnce(Learner) -> T) -> T {
        let Self { vocabulary, table, frames, gains, usage, brackets, .. } = self;
        let (threshold, shards) = (self.threshold, self.shards);
        let segments = [&self.initial[..], &self.paper.counts, &self.chunks.counts];
        let statistics = Statistics {
            vocabulary,
            table,
            threshold,
            shards,
            frames,
            gains,
            usage,
            segments,
            brackets,
        };
        with(Learner::new(&statistics, &options.reading(), &self.stems))
    }

    pub fn contents(self, options: &Options, ranker: &Ranker) -> Contents {
        let phrases = self.learn(options, |learner| learner.entries(ranker));
        let share =
            |word| (32.0 * self.usage.capital_share(word, self.table.count(word))).round() as u8;
        let capitals = (0..self.vocabulary.size() as u32).map(share).collect();
        let Options { language, max_words, corpus_only, .. } = options;
        let chunks = (0..).zip(self.chunks.gains).filter(|&(_, gain)| gain != NO_CHUNK).collect();
        Contents {
            settings: Settings {
                language: language.clone(),
                tokenizer: language.identity(),
                min_count: self.threshold,
                max_words: *max_words,
                corpus_only: *corpus_only,
            },
            lemmas: options.lemmas.clone(),
            vocabulary: self.vocabulary,
            table: self.table,
            frames: self.frames,
            gains: self.gains,
            splits: self.paper.splits,
            chunks,
            capitals,
            phrases,
            dictionaries: Vec::new(),
            former_ids: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests;
