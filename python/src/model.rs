use std::path::PathBuf;

use phrasewise::{Offsets, Options, Query, Segmenter, TokenStyle, Trained};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};
use pythonize::{depythonize, pythonize};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::errors::raise;
use crate::unit::Unit;

type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;

#[pyclass(frozen, module = "phrasewise")]
pub struct Model {
    model: phrasewise::Model,
    /// Only what was trained here can be saved.
    trained: Option<Trained>,
}

impl From<phrasewise::Model> for Model {
    fn from(model: phrasewise::Model) -> Self {
        Self { model, trained: None }
    }
}

impl From<Trained> for Model {
    fn from(trained: Trained) -> Self {
        Self { model: trained.clone().into_model(), trained: Some(trained) }
    }
}

/// The library's struct of options, from keyword arguments.
fn options<T: DeserializeOwned + Default>(keywords: Option<Keywords>) -> PyResult<T> {
    keywords.map_or(Ok(T::default()), |keywords| depythonize(keywords)).map_err(|error| match error
        .to_string()
    {
        message if message.contains("unknown variant") => PyValueError::new_err(message),
        message => PyTypeError::new_err(message),
    })
}

impl Model {
    fn segmenter(&self, keywords: Option<Keywords>) -> PyResult<Segmenter<'_>> {
        self.model
            .segmenter(&Options { offsets: Offsets::Chars, ..options(keywords)? })
            .map_err(raise)
    }

    fn trained(&self) -> PyResult<&Trained> {
        self.trained.as_ref().ok_or_else(|| {
            PyValueError::new_err(
                "this model was loaded; `phrasewise models export` saves a copy of it",
            )
        })
    }
}

fn units(segmenter: &Segmenter, text: &str) -> Vec<Unit> {
    segmenter.segment(text).into_iter().map(Unit::from).collect()
}

/// Python's cycle collector would walk the growing result again and again.
fn without_collector<T>(py: Python, build: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    let collector = py.import("gc")?;
    let was_on = collector.call_method0("isenabled")?.is_truthy()?;
    collector.call_method0("disable")?;
    let built = build();
    if was_on {
        collector.call_method0("enable")?;
    }
    built
}

#[pymethods]
impl Model {
    #[getter]
    fn language(&self) -> String {
        self.model.language()
    }

    #[pyo3(signature = (text, **keywords))]
    fn segment(&self, py: Python, text: &str, keywords: Option<Keywords>) -> PyResult<Vec<Unit>> {
        let segmenter = self.segmenter(keywords)?;
        Ok(py.detach(|| units(&segmenter, text)))
    }

    #[pyo3(signature = (texts, **keywords))]
    fn segment_many<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        keywords: Option<Keywords>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if texts.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err("give several texts, or call segment"));
        }
        let (py, segmenter) = (texts.py(), self.segmenter(keywords)?);
        let texts: Vec<PyBackedStr> =
            texts.try_iter()?.map(|text| text?.extract()).collect::<PyResult<_>>()?;
        let found: Vec<_> =
            py.detach(|| texts.par_iter().map(|text| units(&segmenter, text)).collect());
        without_collector(py, || found.into_pyobject(py))
    }

    #[pyo3(signature = (text, *, joiner = "_", words_only = false, **keywords))]
    fn tokens<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        joiner: &str,
        words_only: bool,
        keywords: Option<Keywords>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, segmenter, style) =
            (text.py(), self.segmenter(keywords)?, TokenStyle { joiner, words_only });
        if let Ok(text) = text.cast::<PyString>() {
            let text = text.to_str()?;
            return py.detach(|| segmenter.tokens(text, style)).into_pyobject(py);
        }
        let given: Vec<PyBackedStr> = text.extract()?;
        py.detach(|| segmenter.join_tokens(&given, style)).into_pyobject(py)
    }

    fn predictability<'py>(&self, py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &py.detach(|| self.model.predictability(text, Offsets::Chars)))?)
    }

    #[pyo3(signature = (query = "", *, limit = 20, **keywords))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        limit: usize,
        keywords: Option<Keywords>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let query = Query { text: query.into(), ..options(keywords)? };
        Ok(pythonize(py, &py.detach(|| self.model.query(&query, 0, limit)).entries)?)
    }

    #[pyo3(signature = (words, *, limit = 20))]
    fn collocates<'py>(
        &self,
        py: Python<'py>,
        words: &str,
        limit: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &py.detach(|| self.model.collocates(words, None, limit)))?)
    }

    fn export(&self, py: Python) -> PyResult<Vec<u8>> {
        self.trained().map(|trained| py.detach(|| trained.export()))
    }

    #[pyo3(signature = (name, *, store = None, replace = false))]
    fn publish(
        &self,
        py: Python,
        name: &str,
        store: Option<PathBuf>,
        replace: bool,
    ) -> PyResult<String> {
        let (store, trained) = (crate::open(store)?, self.trained()?);
        py.detach(
            || if replace { store.replace(name, trained) } else { store.publish(name, trained) },
        )
        .map_err(raise)
    }
}
