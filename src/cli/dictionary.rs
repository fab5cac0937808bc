use std::path::PathBuf;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use serde_json::json;

use super::options::{KeepOption, ModelOption, read};
use super::rows::FormatOption;
use crate::formats::parse_encoding;
use crate::model::{Contents, Dictionary};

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
        /// WordNet's database folder, a wiktextract JSON Lines file, or a CSV or TSV of phrase and gloss
        file: PathBuf,
        /// The name shown with its glosses [default: the file's]
        #[arg(long)]
        name: Option<String>,
        /// The encoding of a file that is not UTF-8 and has no byte-order mark
        #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
        encoding: Option<&'static Encoding>,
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
        match &self.command {
            Command::List(options) => options.format.print(self.model.read()?.contents.dictionaries.iter().map(|dictionary| {
                let glosses = dictionary.entries.iter().filter(|(_, gloss)| !gloss.is_empty()).count();
                json!({"name": dictionary.name, "phrases": dictionary.phrases(), "glosses": glosses})
            })),
            Command::Add { file, name, encoding, keep } => self.change(keep, |contents| {
                let (mut dictionary, unusable) = Dictionary::read(file, &contents.settings.language, *encoding)?;
if let Some(first) = unusable.first() {
super::note(format!("{} rows are left out for their numbers, punctuation or length, such as {first:?}", unusable.len()));
}
                dictionary.name = name.clone().unwrap_or(dictionary.name);
                let done = format!("{}, with {} phrases", dictionary.name, dictionary.phrases());
                match contents.dictionaries.iter_mut().find(|old| old.name == dictionary.name) {
                    Some(old) => { *old = dictionary; Ok(format!("Replaced {done}")) }
None => { contents.dictionaries.push(dictionary); Ok(format!("Attached {done}")) }
}
            }),
            Command::Remove { name, keep } => self.change(keep, |contents| {
                let names = contents.facts().dictionaries;
                ensure!(names.contains(name), "the model has no dictionary {name:?}; it has {names:?}");
                contents.dictionaries.retain(|dictionary| dictionary.name != *name);
                Ok(format!("Removed {name}"))
            }),
        }
    }

    fn change(
        &self,
        keep: &KeepOption,
        change: impl FnOnce(&mut Contents) -> Result<String>,
    ) -> Result<()> {
        let (store, name) = (self.model.store.open()?, self.model.name()?);
        // The store is locked before the model is read, so that no other writer's work is lost.
        let writer = store.writer()?;
        let mut contents = read(&store, &name)?.contents;
        let done = change(&mut contents)?;
        let version = writer.publish(&name, &contents, keep.keep)?;
        super::print(format!("{done}. {name} is now at version {version}\n"))
    }
}
