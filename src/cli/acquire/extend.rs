use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Parsing, Shared, read_tdl, save, save_rows};
use crate::acquire::extend::{Coverage, Entry, Expression, Way, predict, select, test, undecided};
use crate::acquire::link_grammar::Grammar;
use crate::acquire::predictor::Predictor;
use crate::acquire::verdicts::{self, Verdict};
use crate::acquire::{WordIndex, erg};
use crate::cli::note;
use crate::learn::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Phrases, best first, such as the output of `measure`
    candidates: PathBuf,
    /// Text that shows the words' contexts, and has sentences to try the new entries on
    #[arg(long, required = true, num_args = 1.., value_name = "FILES")]
    corpus: Vec<PathBuf>,
    /// The verdicts that were mined. Their sentences stay out of the test
    #[arg(long, value_name = "FILE")]
    verdicts: Option<PathBuf>,
    /// Write only the TDL entries, which needs no parser
    #[arg(long, requires = "erg")]
    no_link_grammar: bool,
    #[command(flatten)]
    extension: Extension,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    parsing: Parsing,
}

#[derive(clap::Args)]
pub struct Extension {
    /// The folder for the new dictionaries and tables
    #[arg(short, long, default_value = "acquired", value_name = "DIR")]
    pub output: PathBuf,
    /// How many expressions to add
    #[arg(long, default_value_t = 30, value_name = "N")]
    top: usize,
    /// How many predicted types to try for each, with Link Grammar
    #[arg(long, default_value_t = 15, value_name = "N")]
    tries: usize,
    /// The English Resource Grammar's lexicon, to write TDL entries too
    #[arg(long, value_name = "FILE")]
    pub erg: Option<PathBuf>,
}

pub const STAGES: usize = 4;

impl Extension {
    pub fn make_folder(&self) -> Result<&Path> {
        std::fs::create_dir_all(&self.output)
            .with_context(|| format!("cannot make the folder {}", self.output.display()))?;
        Ok(&self.output)
    }

    pub fn extend<'a>(
        &self,
        phrases: impl Iterator<Item = &'a str>,
        (text, sentences, mined): (&WordIndex, &[String], &[Verdict]),
        grammar: Option<&Grammar>,
        progress: &Progress,
    ) -> Result<(Vec<Entry>, Vec<Coverage>)> {
        let phrases: Vec<_> =
            phrases.filter(|phrase| text.language.words(phrase).len() > 1).take(self.top).collect();
        anyhow::ensure!(!phrases.is_empty(), "there is no candidate of two words or more");
        let (output, mut entries, mut coverage) = (self.make_folder()?, Vec::new(), Vec::new());
        progress.begin("Predicting lexical types");
        let expressions = Expression::find_all(&phrases, text, sentences, mined);
        let mut withheld = Vec::new();
        let tdl = self.erg.as_deref().map(read_tdl).transpose()?;
        if let Some(grammar) = grammar {
            let lexicon = grammar.lexicon()?;
            let predictor = Predictor::new(&lexicon, text);
            for way in Way::BOTH {
                progress.begin(&format!("Trying {}", way.name()));
                let new =
                    select(grammar, &expressions, &predictor, way, self.tries, &progress.bar)?;
                withheld.extend(undecided("link-grammar", &expressions, &new, &predictor, way));
                entries.extend(new);
            }
            progress.begin("Parsing again");
            let (table, gains) = test(grammar, &expressions, &entries, output)?;
            // A person may have filled an earlier sample in.
            let names = (1..).map(|number| {
                output.join(if number == 1 {
                    "check.tsv".into()
                } else {
                    format!("check-{number}.tsv")
                })
            });
            save_rows(
                &{ names }.find(|path| !path.exists()).expect("the numbers never end"),
                gains,
            )?;
            coverage = table;
        }
        if let Some(lexicon) = tdl {
            let predictor = Predictor::new(&lexicon, text);
            for way in Way::BOTH {
                let new = predict("erg", &expressions, &predictor, way);
                withheld.extend(undecided("erg", &expressions, &new, &predictor, way));
                save(
                    &output.join(format!("{}.tdl", way.name())),
                    erg::write(new.iter().map(|entry| (&*entry.entry, &*entry.lexical_type))),
                )?;
                entries.extend(new);
            }
        }
        save_rows(&output.join("entries.tsv"), &entries)?;
        save_rows(&output.join("undecided.tsv"), &withheld)?;
        progress.bar.suspend(|| {
            note(format!("{} entries are withheld, and listed in undecided.tsv", withheld.len()))
        });
        Ok((entries, coverage))
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (shared, progress) =
            (&self.shared, Progress::new(if self.no_link_grammar { 1 } else { STAGES }));
        let grammar =
            (!self.no_link_grammar).then(|| self.parsing.open(&shared.language)).transpose()?;
        let candidates = shared.candidates(&self.candidates)?;
        let mined =
            self.verdicts.as_ref().map_or(Ok(Vec::new()), |path| verdicts::read(path, None))?;
        let sentences = verdicts::sentences_of(
            &shared.corpus(&self.corpus)?,
            &shared.language,
            self.parsing.sentence_words,
        )?;
        let (phrases, text) = (
            candidates.iter().map(|candidate| candidate.phrase.as_str()),
            shared.index(&self.corpus)?,
        );
        let (entries, coverage) = self.extension.extend(
            phrases,
            (&text, &sentences, &mined),
            grammar.as_ref(),
            &progress,
        )?;
        progress.finish();
        note(format!("{} new entries are in {}", entries.len(), self.extension.output.display()));
        if grammar.is_some() { shared.print(coverage) } else { shared.print(entries) }
    }
}
