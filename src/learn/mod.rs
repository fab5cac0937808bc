//! The trainer's stages, in order.

mod chunks;
mod decomposition;
mod examples;
mod local;
pub mod phrases;
mod progress;
mod reading;
mod repeats;
mod shards;
#[cfg(feature = "program")]
pub mod spark;
mod trainer;

use anyhow::{Result, ensure};
use itertools::izip;

pub use examples::Sample;
pub use local::Local;
pub use progress::Progress;
pub use reading::{Read, Words, read};
pub use trainer::{Trained, Trainer};

use crate::find::merge;
use crate::flat::Column;
use crate::language::Language;
use crate::language::phrasebook::Category;
use crate::model::{Chunk, Contents, NO_CHUNK, Settings, USUAL_MAX_WORDS, usual_min_count};
use crate::ngram::{Bits, Counts, Frames, Predictability, Table};
use crate::text::Vocabulary;
use chunks::Chunks;
use decomposition::{Decomposition, Entry};
use phrases::ranker::Ranker;
use phrases::{Lacks, Learner, Segments, Statistics, StemId, Stems, Usage};

/// Real text has far fewer n-grams at the usual threshold than one for this many words. Copies can have
/// more than words, so past this, and past `FEW_NGRAMS`, the threshold is raised.
const WORDS_PER_NGRAM: u64 = 5;
const FEW_NGRAMS: u64 = 500_000;
/// How many stages `train` begins.
pub const STAGES: usize = 6;

/// All that a model depends on besides its corpus.
#[derive(Clone)]
pub struct Options {
    pub language: Language,
    /// Whether the language was told from the corpus's opening, so that the rest must bear it out.
    pub language_is_guess: bool,
    pub min_count: Option<u64>,
    pub max_words: usize,
    /// Folded forms with their lemmas.
    pub lemmas: Vec<(String, String)>,
    pub evidence: Vec<(String, Option<Category>)>,
    pub corpus_only: bool,
    pub keep_duplicates: bool,
    pub examples: bool,
}

impl Options {
    pub fn new(language: Language) -> Self {
        let (
            language_is_guess,
            min_count,
            lemmas,
            evidence,
            corpus_only,
            keep_duplicates,
            examples,
        ) = Default::default();
        Self {
            language,
            language_is_guess,
            min_count,
            max_words: USUAL_MAX_WORDS,
            lemmas,
            evidence,
            corpus_only,
            keep_duplicates,
            examples,
        }
    }

    /// Those that a model was trained with.
    pub fn of(Contents { settings, lemmas, evidence, .. }: Contents) -> Self {
        let Settings { language, max_words, corpus_only, keep_duplicates, examples, .. } = settings;
        let min_count = settings.has_own_min_count.then_some(settings.min_count);
        Self {
            language,
            language_is_guess: false,
            min_count,
            max_words,
            lemmas,
            evidence,
            corpus_only,
            keep_duplicates,
            examples,
        }
    }

    /// The language, with the user's lemmas.
    pub fn reading(&self) -> Language {
        self.language.clone().with_lemmas(&self.lemmas)
    }
}

/// The passes over a corpus. Each is a map over its shards and a sum by key, so one machine or
/// many can run them.
pub trait Passes {
    /// The words' counts. Words too rare for any threshold may be counted as one.
    fn words(&mut self, options: &Options) -> Result<&Words>;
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
    let mut contents = survey.contents(options, Ranker::shipped());
    phrases::weigh_evidence(&options.reading(), &mut contents, &options.evidence);
    Ok(contents)
}

/// The first two stages: the words and n-grams at the threshold, and that threshold.
pub fn count(
    passes: &mut dyn Passes,
    options: &Options,
    progress: &Progress,
) -> Result<(Words, Table, u64)> {
    progress.begin("Reading");
    let words = passes.words(options)?;
    let total = words.total();
    ensure!(total > 0, "the corpus is empty: it has no words");
    let mut threshold = options.min_count.unwrap_or(usual_min_count(total));
    let words = words.select(threshold);
    passes.keep(&words.vocabulary)?;

    progress.begin("Counting n-grams");
    let most = (total / WORDS_PER_NGRAM).max(FEW_NGRAMS) as usize;
    let mut table = Table::of_words(words.counts.clone(), total);
    while table.depth() < options.max_words {
        let mut ngrams = passes.ngrams(&table, threshold)?;
        if ngrams.is_empty() {
            break;
        } else if options.min_count.is_none()
            && table.size() - words.counts.len() + ngrams.len() > most
        {
            let middle = ngrams.len() / 2;
            threshold = ngrams.select_nth_unstable_by_key(middle, |&(_, count)| count).1.1 + 1;
            table = Table::of_words(words.counts.clone(), total);
        } else {
            table.extend(&ngrams);
        }
    }

    Ok((words, table, threshold))
}

/// What the passes and the two decompositions found.
pub struct Survey {
    vocabulary: Vocabulary,
    table: Table,
    threshold: u64,
    repeated: u64,
    lacks: Lacks,
    shards: usize,
    frames: Vec<u64>,
    gains: Vec<Bits>,
    usage: Usage,
    segments: Segments,
    splits: Vec<u8>,
    chunks: Column<Chunk>,
    stems: Stems,
    brackets: Counts,
}

impl Survey {
    pub fn take(passes: &mut dyn Passes, options: &Options, progress: &Progress) -> Result<Self> {
        let (Words { vocabulary, repeated, marks, .. }, mut table, threshold) =
            count(passes, options, progress)?;

        progress.begin("Counting skip-grams");
        let (frames, stems) =
            rayon::join(|| Frames::new(&table), || Stems::new(&vocabulary, &options.reading()));
        let mut counts = passes.uses(&table, &frames)?;
        let frames = { frames }.by_slot(&counts.split_off(Usage::COLUMNS * table.size()));
        let mut usage = Usage({ counts }.iter().map(|&count| count as f32).collect());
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
            "the corpus is too small: no unit occurs {threshold} times in its {} words; add text, or lower --min-count{}",
            table.total,
            if repeated > 0 {
                format!(
                    ". {repeated} more words repeat earlier passages; --keep-duplicates counts those"
                )
            } else {
                String::new()
            }
        );
        let Predictability { gains, .. } = { predictability };
        let segments = izip!(initial, paper.counts, chunks.counts);
        let segments = segments.map(|counts| <[u64; 3]>::from(counts).map(|count| count as f32));
        let chunks = (0..).zip(chunks.gains).filter(|&(_, gain)| gain != NO_CHUNK);
        let lacks = usage.discard_noise(&table, marks);
        Ok(Self {
            vocabulary,
            table,
            threshold,
            repeated,
            lacks,
            shards,
            frames,
            gains,
            usage,
            segments: segments.collect(),
            splits: paper.splits,
            chunks: chunks.map(|(node, gain)| Chunk(node, gain)).collect(),
            stems,
            brackets,
        })
    }

    /// Lends out the learner of phrases, once.
    pub fn learn<T>(&mut self, options: &Options, with: impl FnOnce(Learner) -> T) -> T {
        let segments = std::mem::take(&mut self.segments);
        let Self { vocabulary, table, frames, gains, usage, brackets, .. } = &*self;
        let (threshold, shards) = (self.threshold, self.shards);

        let statistics = Statistics {
            vocabulary,
            table,
            threshold,
            shards,
            frames,
            gains,
            usage,
            lacks: self.lacks,
            brackets,
        };
        with(Learner::new(&statistics, segments, &options.reading(), &self.stems))
    }

    pub fn contents(mut self, options: &Options, ranker: &Ranker) -> Contents {
        let phrases =
            merge(&options.reading(), self.learn(options, |learner| learner.drafts(ranker))).0;
        let share =
            |word| (32.0 * self.usage.capital_share(word, self.table.count(word))).round() as u8;
        let capitals = (0..self.vocabulary.size() as u32).map(share).collect();
        let Options { language, max_words, corpus_only, .. } = options;
        Contents {
            settings: Settings {
                language: language.clone(),
                tokenizer: language.identity(),
                min_count: self.threshold,
                max_words: *max_words,
                corpus_only: *corpus_only,
                has_own_min_count: options.min_count.is_some(),
                keep_duplicates: options.keep_duplicates,
                examples: options.examples,
                repeated_words: self.repeated,
            },
            evidence: options.evidence.clone(),
            lemmas: options.lemmas.clone(),
            vocabulary: self.vocabulary,
            table: self.table,
            frames: self.frames.into(),
            gains: self.gains.into(),
            splits: self.splits.into(),
            chunks: self.chunks,
            capitals,
            phrases,
            dictionaries: Vec::new(),
            former_ids: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests;
