//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::Model;
use crate::formats::sheet::MOST_ROWS;
use crate::formats::{self, Corpus, Layout, Passage, ReadOptions, lists};
use crate::model::Contents;
use crate::store::choice::{self, ENGLISH, Stored};
use crate::store::{Change, Name, Store, Version, Writer};

#[derive(clap::Args)]
pub struct StoreOption {
    /// The folder of models [default: phrasewise in the user's data folder]
    #[arg(long, env = "PHRASEWISE_STORE", value_name = "DIR", global = true)]
    store: Option<PathBuf>,
}

impl StoreOption {
    pub fn open(&self) -> Result<Store> {
        Ok(self.store.as_ref().map_or_else(Store::usual, |root| Ok(Store::new(root)))?)
    }
}

#[derive(clap::Args)]
pub struct ModelOption {
    /// A stored model, or a built-in one: en, es, fr, de, it, pt, ja or zh [default: that of the text's language;
    /// without a text, the store's only model, or else en]
    #[arg(long, value_name = "NAME", global = true)]
    model: Option<Name>,
    #[command(flatten)]
    pub store: StoreOption,
}

impl ModelOption {
    pub fn given(&self) -> Option<&Name> {
        self.model.as_ref()
    }

    /// Lends out what there is to choose from.
    pub fn among<T>(&self, choose: impl FnOnce(&[Stored]) -> T) -> Result<T> {
        let store = self.store.open()?;
        let models = store
            .names()?
            .into_iter()
            .map(|name| (store.current_manifest(&name), name))
            .collect_vec();
        let stored = models.iter().map(|(manifest, name)| Stored {
            name: name.as_str(),
            facts: manifest.as_ref().map(|manifest| &manifest.model),
        });
        Ok(choose(&stored.collect_vec()))
    }

    /// The model for a text, which may be empty.
    pub fn name(&self, passages: &[Passage]) -> Result<Name> {
        let choose = |stored: &[Stored]| {
            choice::of_text_or_usual(stored, &Passage::sample(passages)).parse()
        };
        self.model.clone().map_or_else(|| self.among(choose)?, Ok)
    }

    /// One model for the whole of a stream, chosen by its opening.
    pub fn for_corpus(&self, corpus: &mut Corpus) -> Result<&'static Model> {
        if let Some(name) = &self.model {
            return self.load(name);
        }
        let opening = Passage::new(corpus.opening(1 << 16, &ProgressBar::hidden())?, Layout::Prose);
        self.load(&self.name(&[opening])?)
    }

    pub fn read(&self, name: &Name) -> Result<Version> {
        read(&self.store.open()?, name)
    }

    /// The program ends soon after, so freeing the model would only cost time.
    pub fn load(&self, name: &Name) -> Result<&'static Model> {
        let uncached = || crate::store::contained(|| Ok(Model::new(self.read(name)?.contents)));
        Ok(Box::leak(self.store.open()?.cached(name)?.map_or_else(uncached, Ok)?.into()))
    }
}

/// The model to look after. A change must not fall on one that the user did not mean.
pub fn choose(store: &Store, name: Option<&Name>) -> Result<Name> {
    match (name, &store.names()?[..]) {
        (Some(name), _) | (None, [name]) => Ok(name.clone()),
        (None, []) => ENGLISH.parse(),
        (None, names) => bail!(
            "the store has several models; choose one with --model: {}",
            names.iter().join(", ")
        ),
    }
}

pub fn read(store: &Store, name: &Name) -> Result<Version> {
    let version = store.open(name)?;
    if let Some(problem) = &version.problem {
        super::note(format!("warning: {problem}; using version {}", version.id));
    }
    Ok(version)
}

#[derive(clap::Args)]
pub struct KeepOption {
    /// How many of the model's trained versions to keep, the new one included [default: as last given, or 3]
    #[arg(long, env = "PHRASEWISE_KEEP", value_name = "N")]
    pub keep: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
pub struct PublishOptions {
    /// Take the place of a model of another language, or of one from over ten times the words
    #[arg(long)]
    pub replace: bool,
    #[command(flatten)]
    keep: KeepOption,
}

impl PublishOptions {
    pub fn publish(
        &self,
        writer: Writer,
        store: &Store,
        name: &Name,
        contents: &Contents,
    ) -> Result<String> {
        let before =
            store.current_manifest(name).map_or(Vec::new(), |manifest| manifest.model.dictionaries);
        let version = writer.publish(
            name,
            contents,
            if self.replace { Change::Replace } else { Change::Succeed },
            self.keep.keep,
        )?;
        for lost in
            before.iter().filter(|old| contents.dictionaries.iter().all(|kept| kept.name != **old))
        {
            super::note(format!(
                "warning: the new version lacks the dictionary {lost}; add it again if you want it"
            ));
        }
        Ok(version)
    }
}

#[derive(clap::Args)]
pub struct ThreadsOption {
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsOption {
    pub fn apply(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?)
    }
}

pub fn parse_score(text: &str) -> Result<f32> {
    let score = text.parse()?;
    ensure!((0.0..=1.0).contains(&score), "it must be from 0 to 1");
    Ok(score)
}

/// The phrases of a plain list or of a table. No path gives none.
pub fn read_list(path: Option<&Path>, input: &ReadOptions) -> Result<Vec<String>> {
    let Some(path) = path else { return Ok(Vec::new()) };
    lists::phrases(&formats::read_list(path, input.encoding)?, MOST_ROWS)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// Says what a folder has that will not be read.
pub fn open_corpus(paths: &[impl AsRef<Path>], input: &ReadOptions) -> Result<Corpus> {
    let corpus = Corpus::open(paths, input.clone())?;
    match &corpus.skipped[..] {
        [] => {}
        [only] => super::note(format!("1 file of another kind is skipped: {}", only.display())),
        all @ [first, ..] => super::note(format!(
            "{} files of other kinds are skipped, such as {}",
            all.len(),
            first.display()
        )),
    }
    Ok(corpus)
}
