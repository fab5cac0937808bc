use std::path::PathBuf;

use anyhow::Result;

use super::{Parsing, Shared, summarise};
use crate::acquire::mine::{Cuts, mine, spread};
use crate::acquire::verdicts::{self, Verdict};
use crate::cli::note;
use crate::learn::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Each line is 1 or 0 for parsed or not, a tab, and the sentence
    verdicts: PathBuf,
    /// First parse this raw text with Link Grammar into VERDICTS, going on from what that holds
    #[arg(long, num_args = 1.., value_name = "FILES")]
    parse: Vec<PathBuf>,
    /// Parse only a random sample of this many sentences
    #[arg(long, value_name = "N", requires = "parse")]
    sentences: Option<usize>,
    #[command(flatten)]
    cuts: Cuts,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    parsing: Parsing,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Shared { language, input, .. } = &self.shared;
        if !self.parse.is_empty() {
            let (grammar, progress) = (self.parsing.open(language)?, Progress::new(1));
            let mut sentences = verdicts::sentences_of(
                &self.shared.corpus(&self.parse)?,
                language,
                self.parsing.sentence_words,
            )?;
            sentences.truncate(self.sentences.unwrap_or(usize::MAX));
            progress.begin("Parsing");
            let timed_out = verdicts::judge(&self.verdicts, &sentences, &grammar, &progress.bar)?;
            progress.finish();
            note(format!("{timed_out} sentences timed out, and are left out"));
        }
        let verdicts =
            verdicts::read(&self.verdicts, input.encoding.filter(|_| self.parse.is_empty()))?;
        let suspects = mine(&verdicts, language, input.tokenized, &self.cuts)?;
        self.shared.print(&suspects)?;
        summarise(&describe(&verdicts, suspects.len(), &self.cuts), spread(&suspects))
    }
}

pub fn describe(verdicts: &[Verdict], suspects: usize, cuts: &Cuts) -> String {
    let (parsed, Cuts { max_parsability, min_count }) =
        (verdicts.iter().filter(|verdict| verdict.parsed).count(), cuts);
    format!(
        "{parsed} of {} sentences parsed. {suspects} n-grams occur {min_count} times or more with a parsability below {max_parsability}.",
        verdicts.len()
    )
}
