use std::path::PathBuf;

use anyhow::{Result, ensure};

use serde_json::json;

use super::options::{KeepOption, ModelOption, choose, read};
use super::rows::FormatOption;
use crate::formats::dictionary::TableOptions;
use crate::model::{Contents, Dictionary};
use crate::store::Change;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    model: ModelOption,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Attach a dictionary, or replace the one of the same name. It stays when you retrain
    Add {
        /// A table of phrases and glosses, Anki's text export, a Yomitan zip, StarDict's .ifo, dictd's .index, wiktextract's JSON Lines, or WordNet's folder
        file: PathBuf,
        /// The name shown with its glosses [default: the file's]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        table: TableOptions,
        #[command(flatten)]
        keep: KeepOption,
    },
    /// List the attached dictionaries
    List(FormatOption),
    /// Detach a dictionary
    Remove {
        name: String,
        #[command(flatten)]
        keep: KeepOption,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let store = self.model.store.open()?;
        let name = choose(&store, self.model.given())?;
        let (Command::Add { keep, .. } | Command::Remove { keep, .. }) = &self.command else {
            return self.command.apply(&mut read(&store, &name)?.contents).map(drop);
        };
        // The store is locked before the model is read, so that no other writer's work is lost.
        let writer = store.writer()?;
        let mut contents = read(&store, &name)?.contents;
        let done = self.command.apply(&mut contents)?;
        let version = writer.publish(&name, &contents, Change::Amend, keep.keep)?;
        super::print(format!("{done}. {name} is now at version {version}\n"))
    }
}

impl Command {
    /// Says what it changed.
    fn apply(&self, Contents { dictionaries, settings, .. }: &mut Contents) -> Result<String> {
        match self {
            Self::List(options) => {
                options.format.print(dictionaries.iter().map(describe))?;
                Ok(String::new())
            }
            Self::Add { file, name, table, .. } => {
                let (mut new, unusable) = Dictionary::read(file, &settings.language, table)?;
                if let Some(first) = unusable.first() {
                    let (count, cause) = (unusable.len(), "their numbers, punctuation or length");
                    super::note(format!(
                        "{count} rows are left out for {cause}, such as {first:?}"
                    ));
                }
                if new.is_general {
                    super::note(
                        "this is a general dictionary, so only those of its phrases that look like fixed ones are highlighted",
                    );
                }
                new.name = name.clone().unwrap_or(new.name);
                let done = format!("{}, with {} phrases", new.name, new.phrases());
                if let Some(old) = dictionaries.iter_mut().find(|old| old.name == new.name) {
                    *old = new;
                    return Ok(format!("Replaced {done}"));
                }
                dictionaries.push(new);
                Ok(format!("Attached {done}"))
            }
            Self::Remove { name, .. } => {
                let names: Vec<_> = dictionaries.iter().map(|old| &old.name).collect();
                ensure!(
                    names.contains(&name),
                    "the model has no dictionary {name:?}; it has {names:?}"
                );
                dictionaries.retain(|old| old.name != *name);
                Ok(format!("Removed {name}"))
            }
        }
    }
}

fn describe(dictionary: &Dictionary) -> serde_json::Value {
    let glosses = dictionary.entries.iter().filter(|(_, gloss)| !gloss.is_empty()).count();
    json!({"name": dictionary.name, "phrases": dictionary.phrases(), "glosses": glosses})
}
