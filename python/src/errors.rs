use phrasewise::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyLookupError, PyOSError, PyValueError};

/// The exception that Python's own libraries would raise.
pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Io { path, source } => {
            std::io::Error::new(source.kind(), format!("{}: {source}", path.display())).into()
        }
        Error::UnknownModel { .. } => PyLookupError::new_err(error.to_string()),
        Error::Store { .. } => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
