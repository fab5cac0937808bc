use std::io::{BufRead, BufWriter, stdin, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{print, train::Arguments};
use crate::formats::Corpus;
use crate::learn::spark::{Cluster, JOB, map, sum};
use crate::learn::{Progress, STAGES, train};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the PySpark job, for `spark-submit job.py CORPUS...` with the options of `train`
    Job,
    /// Run the trainer, and ask the job for each pass (the job calls this)
    Drive(Arguments),
    /// Run one pass on the files named on standard input (the job calls this)
    Map {
        task: PathBuf,
        #[command(flatten)]
        arguments: Arguments,
    },
    /// Add up the sums on standard input (the job calls this)
    Sum { task: PathBuf },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Job => print(JOB),
            Self::Drive(arguments) => {
                let progress = Progress::new(STAGES + 1);
                let run = arguments.start(&progress)?;
                ensure!(
                    !run.options.examples,
                    "--examples works only with `phrasewise train`; --forget drops it"
                );
                for (number, file) in run.corpus.files().iter().enumerate() {
                    let path = std::path::absolute(file)?;
                    let name =
                        path.to_str().filter(|name| path.is_file() && !name.contains(['\n', '\r']));
                    ensure!(
                        name.is_some(),
                        "Spark's tasks cannot read {file:?}; give files with plain names"
                    );
                    print(format!("file\t{number}\t{}\n", path.display()))?;
                }
                let contents = train(
                    &mut Cluster::new(stdin().lock(), stdout(), &run.options)?,
                    &run.options,
                    &progress,
                )?;
                arguments.publish(&run, contents, progress)
            }
            Self::Map { task, arguments } => {
                let lines: Vec<_> = stdin().lock().lines().collect::<Result<_, _>>()?;
                let files = lines.iter().filter_map(|line| line.split_once('\t'));
                let files =
                    files.filter_map(|(number, path)| Some((number.parse::<u64>().ok()?, path)));
                let (numbers, files): (Vec<_>, Vec<_>) = itertools::sorted(files).unzip();
                arguments.threads.apply()?;
                let corpus = Corpus::open(&files, arguments.input.clone())?;
                map(&task, &corpus, &numbers, arguments.budget(), BufWriter::new(stdout().lock()))
            }
            Self::Sum { task } => sum(&task, stdin().lock(), BufWriter::new(stdout().lock())),
        }
    }
}
