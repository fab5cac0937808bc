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
        let dictionaries =
            self.dictionary.iter().map(|path| Dictionary::read(path, &self.language, None));
        let dictionaries = dictionaries.collect::<Result<Vec<_>>>()?;
        let judgements =
            Judgements::new(&Dictionary::read(&self.judgements, &self.language, None)?, &options);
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
        if let Ok(dev) = std::env::var("DEV") {
            let passages = open(&dev.into())?.passages()?;
            let dev = annotated(&passages, &self.language)?;
            for survey in &surveys[..2.min(surveys.len())] {
                let contents = survey.clone().contents(&options, &ranker);
                for chosen in [&[][..], &dictionaries[..2]] {
                    let model = crate::Model::new(crate::model::Contents {
                        dictionaries: chosen.into(),
                        ..contents.clone()
                    });
                    let line = [0.2, 0.25, 0.3, 0.35, 0.4].map(|cut| {
                        let s = crate::evaluate::gold::score(
                            &model,
                            &dev,
                            crate::evaluate::Contender::Phrases,
                            Some(cut),
                        );
                        format!("{cut}: {}@{}", s.link_f1, s.link_precision)
                    });
                    eprintln!("{} {}", model.phrases().entries.len(), line.join("  "));
                }
            }
        }
        super::print(serde_json::to_string(&ranker)? + "\n")
    }
}
