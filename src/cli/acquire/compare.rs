use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::{Shared, save, summarise};
use crate::acquire::candidates::Candidate;
use crate::acquire::compare::{Totals, compare};
use crate::acquire::plots;

#[derive(clap::Args)]
pub struct Arguments {
    /// One phrase a line, or the output of `mine` or `measure`
    candidates: PathBuf,
    /// Two or more files or folders, each of which is one corpus
    #[arg(long, required = true, num_args = 1.., value_name = "PATHS")]
    corpus: Vec<PathBuf>,
    #[arg(long, default_value = "agreement")]
    show: Part,
    /// Draw the rank-frequency plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Kendall's tau, its p and Q for each two corpora, with their total frequencies
    Agreement,
    /// Each candidate's count in each corpus
    Counts,
}

pub fn frequencies(
    paths: &[impl AsRef<Path>],
    candidates: &[Candidate],
    shared: &Shared,
) -> Result<Vec<Totals>> {
    let count = |path: &Path| {
        Totals::new(
            path.display().to_string(),
            &shared.corpus(&[path])?,
            &shared.language,
            candidates,
        )
    };
    paths.iter().map(AsRef::as_ref).map(count).collect()
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        ensure!(self.corpus.len() > 1, "give two corpora or more");
        let candidates = self.shared.candidates(&self.candidates)?;
        let corpora = frequencies(&self.corpus, &candidates, &self.shared)?;
        if let Some(path) = &self.plot {
            save(path, plots::rank_frequency(&corpora)?)?;
        }
        let counts = candidates.iter().enumerate().map(|(at, candidate)| {
            let counts =
                corpora.iter().map(|corpus| (corpus.corpus.clone(), corpus.counts[at].into()));
            [("phrase".into(), Value::from(candidate.phrase.as_str()))]
                .into_iter()
                .chain(counts)
                .collect::<Map<_, _>>()
        });
        match self.show {
            Part::Agreement => self.shared.print(compare(&corpora))?,
            Part::Counts => self.shared.print(counts)?,
        }
        summarise("Total frequencies", &corpora)
    }
}
