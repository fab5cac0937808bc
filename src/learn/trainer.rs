//! Training, for users of the library.

use std::path::Path;

use super::{Local, Options, Progress, train};
use crate::formats::{Corpus, Layout, Passage, ReadOptions};
use crate::language::identify::{OPENING, Votes};
use crate::model::Contents;
use crate::ngram::{Budget, LONGEST};
use crate::text::spaced_spans;
use crate::{Error, Model};

/// Learns a model on all cores.
///
/// ```
/// let trained = phrasewise::Trainer::new("en")?.texts(["Of course. ".repeat(10)])?;
/// assert_eq!(trained.into_model().language(), "en");
/// # Ok::<(), phrasewise::Error>(())
/// ```
pub struct Trainer(Options);

/// What training learned. It can be used, exported or published in a store.
#[derive(Clone)]
pub struct Trained(pub(crate) Contents);

impl Trainer {
    /// `language` is a BCP 47 tag, such as `fr` or `pt-BR`.
    pub fn new(language: &str) -> Result<Self, Error> {
        Ok(Self(Options::new(language.parse()?)))
    }

    /// Tells the language from the corpus, and fails if that is mixed or unclear.
    pub fn of_any_language() -> Self {
        Self(Options {
            language_is_guess: true,
            ..Options::new("und".parse().expect("it is a tag"))
        })
    }

    /// How often an n-gram must occur. The default is once in 10 million words, and at least 5.
    pub fn min_count(self, count: u64) -> Self {
        Self(Options { min_count: Some(count.max(1)), ..self.0 })
    }

    /// The most words in an n-gram, from 2 to 20. The default is 10.
    pub fn max_words(self, max_words: usize) -> Self {
        Self(Options { max_words, ..self.0 })
    }

    /// Leaves the language's phrasebook out of the model.
    pub fn corpus_only(self) -> Self {
        Self(Options { corpus_only: true, ..self.0 })
    }

    /// Counts a long passage every time that it recurs. Otherwise it counts once.
    pub fn keep_duplicates(self) -> Self {
        Self(Options { keep_duplicates: true, ..self.0 })
    }

    /// Learns from files and folders of any format that the program reads.
    pub fn files(&self, paths: &[impl AsRef<Path>]) -> Result<Trained, Error> {
        self.learn(Corpus::open(paths, ReadOptions::default()))
    }

    /// Learns from documents in memory.
    pub fn texts(
        &self,
        texts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Trained, Error> {
        let document = |text| Passage::new(text, Layout::Prose);
        self.learn(Ok(Corpus::of_passages(texts.into_iter().map(document).collect())))
    }

    /// Learns from sentences or documents that are already split into tokens.
    pub fn tokens<S: AsRef<str>>(
        &self,
        sentences: impl IntoIterator<Item = Vec<S>>,
    ) -> Result<Trained, Error> {
        let document = |tokens: Vec<S>| Passage::new(spaced_spans(tokens).0, Layout::Tokenized);
        self.learn(Ok(Corpus::of_passages(sentences.into_iter().map(document).collect())))
    }

    fn learn(&self, corpus: anyhow::Result<Corpus>) -> Result<Trained, Error> {
        if !(2..=LONGEST).contains(&self.0.max_words) {
            return Err(Error::Option { name: "max_words", expected: "from 2 to 20" });
        }
        let progress = Progress::hidden();
        let learn = |mut corpus: Corpus| {
            let mut options = self.0.clone();
            if options.language_is_guess {
                options.language =
                    Votes::of_text(&corpus.opening(OPENING, &progress.bar)?).winner()?.parse()?;
            }
            train(
                &mut Local::new(&corpus, Budget::usual(), progress.bar.clone()),
                &options,
                &progress,
            )
        };
        corpus
            .and_then(learn)
            .map(Trained)
            .map_err(|error| Error::of(error, |cause| Error::Corpus { cause }))
    }
}

impl Trained {
    /// Makes it ready to find units.
    pub fn into_model(self) -> Model {
        Model::new(self.0)
    }
}
