use anyhow::Result;

use super::options::ModelOption;
use super::rows::LimitedOption;
use crate::{Collocate, Measures, Side};

#[derive(clap::Args)]
pub struct Arguments {
    /// A word or a phrase, in any form
    #[arg(required = true)]
    words: Vec<String>,
    /// [default: both]
    #[arg(long)]
    side: Option<Side>,
    /// Add MI, t-score and log-likelihood
    #[arg(long)]
    measures: bool,
    #[command(flatten)]
    output: LimitedOption,
    #[command(flatten)]
    model: ModelOption,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let model = self.model.load(&self.model.name(&[])?)?;
        let found = model.lookup().collocates(
            &self.words.join(" "),
            self.side,
            self.output.limit(),
            self.measures,
        );
        if found.is_empty() {
            let threshold = model.finder.contents.settings.min_count;
            super::note(format!(
                "no word stands beside that {threshold} times or more, which is the model's threshold"
            ));
        }
        let zero = self.measures.then_some(0.0);
        let measures = Measures { mi: zero, t_score: zero, log_likelihood: zero };
        self.output.format.print_like(
            found,
            Some(Collocate { word: "", side: Side::Left, count: 0, score: 0.0, measures }),
        )
    }
}
