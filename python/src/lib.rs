//! The library's names in Python. phrasewise/_native.pyi has their types and their documentation.

mod errors;
mod model;
mod unit;

use std::ffi::OsString;
use std::path::PathBuf;

use phrasewise::{Store, Trainer};
use pyo3::prelude::*;

use errors::raise;
use model::Model;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn open(store: Option<PathBuf>) -> PyResult<Store> {
    store.map_or_else(Store::usual, |root| Ok(Store::new(root))).map_err(raise)
}

#[pyfunction]
fn load_name(py: Python, name: &str, store: Option<PathBuf>) -> PyResult<Model> {
    let store = open(store)?;
    py.detach(|| store.load(name)).map(Model::from).map_err(raise)
}

#[pyfunction]
fn load_file(py: Python, path: PathBuf) -> PyResult<Model> {
    py.detach(|| phrasewise::store::import(path)).map(Model::from).map_err(raise)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    language: Option<String>,
    min_count: Option<u64>,
    max_words: usize,
    corpus_only: bool,
    keep_duplicates: bool,
}

#[derive(FromPyObject)]
enum Corpus {
    Texts(Vec<String>),
    Tokens(Vec<Vec<String>>),
    Files(Vec<PathBuf>),
}

#[pyfunction]
fn train(py: Python, corpus: Corpus, settings: Settings) -> PyResult<Model> {
    let mut trainer = settings
        .language
        .as_deref()
        .map_or(Ok(Trainer::of_any_language()), Trainer::new)
        .map_err(raise)?
        .max_words(settings.max_words);
    if let Some(count) = settings.min_count {
        trainer = trainer.min_count(count);
    }
    if settings.corpus_only {
        trainer = trainer.corpus_only();
    }
    if settings.keep_duplicates {
        trainer = trainer.keep_duplicates();
    }
    let learn = || match corpus {
        Corpus::Texts(texts) => trainer.texts(texts),
        Corpus::Tokens(sentences) => trainer.tokens(sentences),
        Corpus::Files(paths) => trainer.files(&paths),
    };
    py.detach(|| learn().map(Model::from)).map_err(raise)
}

#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| phrasewise::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Model, load_file, load_name, run, train, unit::Unit};
}
