use std::fs::File;
use std::io::{BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::options::{PublishOptions, StoreOption, choose, read};
use super::rows::FormatOption;
use super::{note, print};
use crate::store::{Name, Store, archive, contained, try_out};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    store: StoreOption,
}

/// A model's name, given either way.
#[derive(clap::Args)]
struct Which {
    /// The model's name [default: the only one]
    #[arg(id = "which", value_name = "NAME")]
    name: Option<Name>,
    /// The same
    #[arg(long, conflicts_with = "which", value_name = "NAME")]
    model: Option<Name>,
}

impl Which {
    fn given(&self) -> Option<&Name> {
        self.name.as_ref().or(self.model.as_ref())
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the models and their versions
    List(FormatOption),
    /// Check every byte of every version, and that it loads
    Verify(Which),
    /// Go back to the version before the current one
    Rollback {
        #[command(flatten)]
        which: Which,
        /// Go to this version instead, which may be one that was rolled back
        #[arg(long, value_name = "VERSION")]
        to: Option<String>,
    },
    /// Delete a model with all its versions
    Remove(Which),
    /// Write a model as one file
    Export {
        #[command(flatten)]
        which: Which,
        /// [default: standard output]
        file: Option<PathBuf>,
        /// The same
        #[arg(short, long, conflicts_with = "file", value_name = "FILE")]
        output: Option<PathBuf>,
        /// Make it small: keep about this many n-grams, the commonest, and no example sentences
        #[arg(long, value_name = "N")]
        max_ngrams: Option<usize>,
    },
    /// Check an exported file, and publish it
    Import {
        file: PathBuf,
        /// [default: its language tag]
        #[arg(long, alias = "model")]
        name: Option<Name>,
        #[command(flatten)]
        publishing: PublishOptions,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let store = self.store.open()?;
        match self.command {
            Command::List(options) => {
                let names = store.names()?;
                if names.is_empty() {
                    note(format!(
                        "{} has no models, so the built-in ones are used",
                        store.root().display()
                    ));
                }
                options.format.print(names.iter().map(|name| describe(&store, name)))
            }
            Command::Verify(which) => verify(
                &store,
                which.given().map_or_else(|| store.names(), |name| Ok(vec![name.clone()]))?,
            ),
            Command::Rollback { which, to } => {
                let name = choose(&store, which.given())?;
                print(format!(
                    "{name} is now at version {}\n",
                    store.writer()?.rollback(&name, to.as_deref())?
                ))
            }
            Command::Remove(which) => {
                let name = which.given().context("name the model to remove")?;
                store.writer()?.remove(name)?;
                print(format!("Removed {name}\n"))
            }
            Command::Export { which, file, output, max_ngrams } => {
                let (name, path) = (choose(&store, which.given())?, file.or(output));
                let hint = if path.is_none() {
                    ", as the first argument is the model and the second the file"
                } else {
                    ""
                };
                let contents = read(&store, &name)
                    .with_context(|| format!("cannot export {name}{hint}"))?
                    .contents;
                let (records, level) = match max_ngrams {
                    Some(ngrams) => (contents.compact(ngrams).to_records(), archive::SMALL),
                    None => (contents.to_records(), archive::QUICK),
                };
                let mut bytes = Vec::new();
                archive::write(&records, level, &mut bytes)?;
                let Some(path) = path else {
                    ensure!(
                        !std::io::stdout().is_terminal(),
                        "name the file to write, as in `phrasewise models export en en.model`"
                    );
                    return print(bytes);
                };
                replace(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))
            }
            Command::Import { file, name, publishing } => {
                let read = || contained(|| archive::read(BufReader::new(File::open(&file)?)));
                let (mut contents, _) =
                    read().with_context(|| format!("cannot import {}", file.display()))?;
                let name =
                    name.map_or_else(|| contents.settings.language.to_string().parse(), Ok)?;

                let writer = store.writer()?;
                if !publishing.replace {
                    store.inherit(&name, &mut contents);
                }
                print(format!(
                    "Imported {name}, version {}\n",
                    publishing.publish(writer, &store, &name, &contents)?
                ))
            }
        }
    }
}

fn describe(store: &Store, name: &Name) -> serde_json::Value {
    let (versions, problem) = store.versions(name);
    let manifest = store.manifest(name, versions.first().map_or("", String::as_str));
    let problem = problem.or(manifest.as_ref().err().map(|error| format!("{error:#}")));
    let (manifest, facts) =
        (manifest.as_ref().ok(), manifest.as_ref().ok().map(|manifest| &manifest.model));
    json!({
        "name": name.as_str(),
        "language": facts.map(|facts| &facts.language),
        "version": versions.first(),
        "created": manifest.map(|manifest| &manifest.created),
        "words": facts.map(|facts| facts.words),
        "phrases": facts.map(|facts| facts.phrases),
        "dictionaries": facts.map(|facts| &facts.dictionaries),
        "older": versions.get(1..),
        "problem": problem,
    })
}

fn verify(store: &Store, names: Vec<Name>) -> Result<()> {
    let mut faults = 0;
    for name in names {
        let (versions, problem) = store.versions(&name);
        ensure!(!versions.is_empty(), store.unknown(&name));
        let outcomes = versions.iter().map(|id| {
            let contents = store.read_version(&name, id)?.contents;
            try_out(contents).with_context(|| format!("version {id} of {name} is refused"))?;
            Ok(format!("version {id} of {name} is sound"))
        });
        for outcome in problem
            .map(|problem| Err(anyhow::anyhow!("{name}: {problem}")))
            .into_iter()
            .chain(outcomes)
        {
            faults += usize::from(outcome.is_err());
            match outcome {
                Ok(sound) => print(sound + "\n")?,
                Err(error) => note(format!("{error:#}")),
            }
        }
    }
    ensure!(faults == 0, "{faults} found damaged; roll back, import a copy, or train again");
    Ok(())
}

/// Only an earlier export is replaced, and only once the new one is whole.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;
    if path.exists() && !path.is_file() {
        return Ok(std::fs::write(path, bytes)?);
    }
    if path.metadata().is_ok_and(|old| old.len() > 0) {
        ensure!(
            archive::is_export(File::open(path)?),
            "it exists, and is no exported model; choose another name, or delete it first"
        );
    }
    let folder = std::path::absolute(path)?.parent().context("it is no file's path")?.to_owned();
    let mut file = tempfile::Builder::new()
        .permissions(PermissionsExt::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
