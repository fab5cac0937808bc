use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::options::{ModelOption, open_corpus, parse_score, read_list};
use super::rows::FormatOption;
use crate::evaluate::reference::Reference;
use crate::evaluate::{Contender, gold, pairs, reference};
use crate::formats::{Passage, ReadOptions, read_text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// How well each method keeps a list's phrases whole: Sub, Exact, Mean and Mean 3+
    Reference {
        /// One phrase a line
        #[arg(long, value_name = "FILE")]
        list: PathBuf,
        /// Phrases of the list to leave out
        #[arg(long, value_name = "FILE")]
        exclude: Option<PathBuf>,
        /// [default: all]
        #[arg(long, value_delimiter = ',')]
        method: Vec<Contender>,
        #[command(flatten)]
        output: FormatOption,
        #[command(flatten)]
        text: Text,
    },
    /// Precision, recall and F1 against cupt files
    Gold {
        #[arg(long, value_delimiter = ',', default_value = "phrases,chunks,paper,initial")]
        method: Vec<Contender>,
        /// Leave out units that score lower, from 0 to 1
        #[arg(long, value_parser = parse_score, value_name = "SCORE")]
        min_score: Option<f32>,
        #[command(flatten)]
        output: FormatOption,
        #[command(flatten)]
        text: Text,
    },
    /// Print a CSV of blind pairs of segments from two methods, for people to judge
    Pairs {
        /// Two methods, with a comma between
        #[arg(long, value_delimiter = ',', required = true)]
        method: Vec<Contender>,
        /// A new file that will tell which method is which; keep it from the judges
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        #[arg(long, default_value_t = 750, value_name = "N")]
        count: usize,
        #[arg(long, default_value_t = 1, value_name = "N")]
        seed: u64,
        #[command(flatten)]
        text: Text,
    },
    /// Turn a filled sheet of pairs into a preference, with its chi-square test
    Preference {
        sheet: PathBuf,
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        /// The sheet's encoding, if it is not UTF-8 and has no byte-order mark
        #[arg(long, value_name = "LABEL", value_parser = crate::formats::parse_encoding)]
        encoding: Option<&'static encoding_rs::Encoding>,
        #[command(flatten)]
        output: FormatOption,
    },
}

#[derive(clap::Args)]
pub struct Text {
    /// The text to segment
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    model: ModelOption,
    #[command(flatten)]
    input: ReadOptions,
}

impl Text {
    fn read(&self) -> Result<(Vec<Passage>, &'static crate::find::Finder)> {
        let passages = open_corpus(&self.files, &self.input)?.passages()?;
        let model = self.model.load(&self.model.name(&passages)?)?;
        Ok((passages, &model.finder))
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        const NO_ORACLE: &str = "the oracle needs a reference list; choose another method";
        match self {
            Self::Reference { list, exclude, method, output, text } => {
                let (passages, finder) = text.read()?;
                let list = Reference::new(
                    &read_list(Some(&list), &text.input)?,
                    &read_list(exclude.as_deref(), &text.input)?,
                    &finder.language,
                )?;
                let contenders =
                    if method.is_empty() { Contender::value_variants() } else { &method };
                output.format.print(reference::score(finder, &passages, &list, contenders)?)
            }
            Self::Gold { method, min_score, output, text } => {
                ensure!(!method.contains(&Contender::Oracle), NO_ORACLE);
                let (passages, finder) = text.read()?;
                let sentences = gold::annotated(&passages, &finder.language)?;
                output.format.print(
                    method
                        .iter()
                        .map(|&contender| gold::score(finder, &sentences, contender, min_score)),
                )
            }
            Self::Pairs { method, key, count, seed, text } => {
                let [first, second] = method[..] else {
                    bail!("give two methods, as in --method paper,initial")
                };
                ensure!(!method.contains(&Contender::Oracle), NO_ORACLE);
                let (passages, finder) = text.read()?;
                let drawn = pairs::draw(finder, &passages, [first, second], count, seed);
                ensure!(
                    !drawn.is_empty(),
                    "the two methods have no overlapping, differing segments of three words in this text"
                );
                // An older key may be the only way to read a sheet that people have already filled.
                let file = File::create_new(&key)
                    .with_context(|| format!("cannot make the new file {}", key.display()))?;
                pairs::write(&drawn, std::io::stdout().lock(), file)
            }
            Self::Preference { sheet, key, encoding, output } => output.format.print(pairs::tally(
                &read_text(&sheet, encoding).map_err(crate::formats::advise_option)?,
                &read_text(&key, None)?,
            )?),
        }
    }
}
