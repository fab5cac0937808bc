use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashMap;

use super::extend::{Extension, STAGES};
use super::{Parsing, Shared, read_tdl, save, save_rows};
use crate::acquire::candidates::Candidate;
use crate::acquire::compare::compare;
use crate::acquire::measure::{agreements, histograms, measure, separations};
use crate::acquire::mine::{Cuts, mine, spread};
use crate::acquire::predictor::Predictor;
use crate::acquire::report::Report;
use crate::acquire::{plots, verdicts};
use crate::cli::rows::cells;
use crate::learn::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders of raw text. Each is also compared with the others
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// How many sentences to mine. At least a fifth of the text is kept for testing
    #[arg(long, default_value_t = 100_000, value_name = "N")]
    sentences: usize,
    /// Candidates, each with 1 for an expression or 0, to test the measures with
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    cuts: Cuts,
    #[command(flatten)]
    extension: Extension,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    parsing: Parsing,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (shared, language) = (&self.shared, &self.shared.language);
        let (grammar, corpus) = (self.parsing.open(language)?, shared.corpus(&self.corpus)?);
        // These are read before the long work, so that a slip in one costs nothing.
        let labelled =
            self.labels.as_deref().map_or(Ok(Vec::new()), |path| shared.candidates(path))?;
        let tdl = self.extension.erg.as_deref().map(read_tdl).transpose()?;
        let (output, progress, mut report) =
            (self.extension.make_folder()?, Progress::new(3 + STAGES), Report::default());

        progress.begin("Parsing");
        let sentences = verdicts::sentences_of(&corpus, language, self.parsing.sentence_words)?;
        let path = output.join("verdicts.tsv");
        verdicts::judge(
            &path,
            &sentences[..self.sentences.min((sentences.len() * 4).div_ceil(5))],
            &grammar,
            &progress.bar,
        )?;
        let verdicts = verdicts::read(&path, None)?;
        let suspects = mine(&verdicts, language, shared.input.tokenized, &self.cuts)?;
        save_rows(&output.join("mined.tsv"), &suspects)?;
        let summary = super::mine::describe(&verdicts, suspects.len(), &self.cuts);
        report.section("Error mining", &summary);
        report.table(&cells(spread(&suspects))?);
        report.table(&cells(&suspects)?);

        progress.begin("Measuring");
        let labels: HashMap<_, _> = labelled
            .iter()
            .map(|candidate| (language.words(&candidate.phrase), candidate.label))
            .collect();
        let candidate = |phrase: &String| Candidate {
            phrase: phrase.clone(),
            label: labels.get(&language.words(phrase)).copied().flatten(),
        };
        let candidates: Vec<_> = suspects
            .iter()
            .filter(|suspect| suspect.words > 1)
            .map(|suspect| candidate(&suspect.phrase))
            .collect();
        anyhow::ensure!(
            !candidates.is_empty(),
            "{summary} None has two words or more; add text, or lower --min-count"
        );
        let text = shared.index(&self.corpus)?;
        let measured = measure(&candidates, &text);
        save_rows(&output.join("measured.tsv"), &measured)?;
        report.section(
            "Validation",
            "The candidates by their average rank, and Kendall's τ between the measures.",
        );
        report.table(&cells(&measured)?);
        report.table(&cells(agreements(&measured))?);
        if !labelled.is_empty() {
            let rows = measure(&labelled, &text);
            report.section("Expressions against the rest", "The Kolmogorov-Smirnov test and the normalised histograms of the labelled candidates.");
            report.table(&cells(separations(&rows)?)?);
            report.plot(&plots::histograms(&histograms(&rows)?)?);
        }

        progress.begin("Comparing corpora");
        let corpora = super::compare::frequencies(&self.corpus, &candidates, shared)?;
        report.section("Corpora", "The candidates' frequencies. Q is the probability that two corpora order two candidates alike.");
        report.table(&cells(&corpora)?);
        report.plot(&plots::rank_frequency(&corpora)?);
        report.table(&cells(compare(&corpora))?);

        let phrases = measured.iter().map(|row| row.phrase.as_str());
        let (mut entries, coverage) = self.extension.extend(
            phrases,
            (&text, &sentences, &verdicts),
            Some(&grammar),
            &progress,
        )?;
        report.section("Coverage", "On sentences that hold an expression, and had no part in mining it or in choosing its types.");
        report.table(&cells(&coverage)?);
        report.section(
            "New entries",
            "entries.tsv has their types in full, and undecided.tsv those that were withheld.",
        );
        entries
            .iter_mut()
            .for_each(|entry| entry.lexical_type = entry.lexical_type.chars().take(60).collect());
        report.table(&cells(&entries)?);
        if let Some(lexicon) = tdl {
            report.section(
                "The type predictor",
                "Its accuracy on held-out words of the TDL lexicon.",
            );
            report.table(&cells(Predictor::accuracy(&lexicon, &text)?)?);
        }
        save(&output.join("report.html"), report.0)?;
        progress.finish();
        crate::cli::note(format!("The report is {}", output.join("report.html").display()));
        shared.print(coverage)
    }
}
