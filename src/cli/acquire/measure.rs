use std::path::PathBuf;

use anyhow::Result;

use super::{Shared, save, summarise};
use crate::acquire::measure::{agreements, histograms, measure, separations};
use crate::acquire::plots;
use crate::cli::note;

#[derive(clap::Args)]
pub struct Arguments {
    /// One phrase a line, with an optional label of 1 or 0 after a tab; or the output of `mine`
    candidates: PathBuf,
    #[arg(long, required = true, num_args = 1.., value_name = "FILES")]
    corpus: Vec<PathBuf>,
    #[arg(long, default_value = "candidates")]
    show: Part,
    /// Draw the histograms of labelled candidates
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Their measures, best first, with the next two as a summary
    Candidates,
    /// Kendall's tau between the measures
    Agreement,
    /// The Kolmogorov-Smirnov test of each measure, for labelled candidates
    Separation,
    /// The normalised histograms, for labelled candidates
    Histograms,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let shared = &self.shared;
        let rows = measure(&shared.candidates(&self.candidates)?, &shared.index(&self.corpus)?);
        if let Some(path) = &self.plot {
            save(path, plots::histograms(&histograms(&rows)?)?)?;
        }
        match self.show {
            Part::Agreement => return shared.print(agreements(&rows)),
            Part::Separation => return shared.print(separations(&rows)?),
            Part::Histograms => return shared.print(histograms(&rows)?),
            Part::Candidates => shared.print(&rows)?,
        }
        summarise("Kendall's tau between the measures", agreements(&rows))?;
        match separations(&rows) {
            Ok(tests) => {
                summarise("Kolmogorov-Smirnov test of expressions against the rest", tests)?
            }
            Err(error) if rows[0].label.is_some() => note(error.to_string()),
            Err(_) => {}
        }
        Ok(())
    }
}
