use phrasewise::{Category, Level, PhraseKind};
use pyo3::prelude::*;
use pythonize::pythonize;

#[pyclass(frozen, eq, module = "phrasewise")]
#[derive(PartialEq)]
pub struct Unit {
    #[pyo3(get)]
    id: String,
    #[pyo3(get)]
    phrase: String,
    #[pyo3(get)]
    spans: Vec<(u32, u32)>,
    #[pyo3(get)]
    score: f32,
    #[pyo3(get)]
    count: u64,
    #[pyo3(get)]
    gloss: Option<String>,
    kind: PhraseKind,
    category: Option<Category>,
    level: Option<Level>,
}

impl From<phrasewise::Unit<'_>> for Unit {
    fn from(phrasewise::Unit { label, spans, score, gloss }: phrasewise::Unit) -> Self {
        let phrasewise::Label { id, phrase, kind, count, category, level } = label;
        let spans = spans.into_iter().map(Into::into).collect();
        Self {
            id,
            phrase: phrase.into(),
            spans,
            score,
            count,
            gloss: gloss.map(Into::into),
            kind,
            category,
            level,
        }
    }
}

#[pymethods]
impl Unit {
    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.kind)?)
    }

    #[getter]
    fn category<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.category)?)
    }

    #[getter]
    fn level<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.level)?)
    }

    fn __repr__(&self) -> String {
        format!("Unit({:?}, spans={:?}, score={:.3})", self.phrase, self.spans, self.score)
    }
}
