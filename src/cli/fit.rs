use std::path::PathBuf;

use anyhow::Result;

use crate::corpus::{Corpus, ReadOptions};
use crate::evaluate::gold::annotated;
use crate::fit::{Judgements, STAGES, fit};
use crate::lexicon::dictionary::Dictionary;
use crate::ngram::Budget;
use crate::text::Language;
use crate::train::{Local, Options, Progress, Survey};

#[derive(clap::Args)]
#[command(
    after_help = "It prints the weights. Save them as src/lexicon/phrases/ranker.json, and build again."
)]
pub struct Arguments {
    /// Files or folders, each of which is a corpus of its own
    #[arg(required = true)]
    corpora: Vec<PathBuf>,
    /// A cupt file with every multiword expression marked
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// As for `dictionary add`; give it once for each
    #[arg(long, value_name = "FILE", required = true)]
    dictionary: Vec<PathBuf>,
    /// A table of phrases, each with 1 if a learner should notice it and 0 if it is a fragment
    #[arg(long, value_name = "FILE")]
    judgements: PathBuf,
    #[arg(long, default_value = "en", value_name = "TAG")]
    language: Language,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let open = |path: &PathBuf| Corpus::open(&[path], ReadOptions::default());
        let (passages, options) =
            (open(&self.gold)?.passages()?, Options::new(self.language.clone()));
        let gold = annotated(&passages, &self.language)?;
        let dictionaries = self
            .dictionary
            .iter()
            .map(|path| Dictionary::read(path, &self.language, None).map(|read| read.0));
        let dictionaries = dictionaries.collect::<Result<Vec<_>>>()?;
        let judgements =
            Judgements::new(&Dictionary::read(&self.judgements, &self.language, None)?.0, &options);
        let progress = Progress::new(self.corpora.len() + STAGES);
        let survey = |path| {
            progress.begin("Surveying a corpus");
            let (corpus, budget) = (open(path)?, Budget::usual());
            Survey::take(
                &mut Local::new(&corpus, &self.language, budget, progress.bar.clone()),
                &options,
                &Progress::hidden(),
            )
        };
        let surveys = self.corpora.iter().map(survey).collect::<Result<Vec<_>>>()?;
        let ranker = fit(&surveys, &options, &gold, &dictionaries, &judgements, &progress)?;
        progress.finish();
        super::print(serde_json::to_string(&ranker)? + "\n")
    }
}
