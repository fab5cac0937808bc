//! Every error, and its status.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Cause)]
pub struct Error {
    /// Stable, for programs.
    #[schema(example = "unknown_model")]
    pub code: &'static str,
    /// For people. It says what to do.
    #[schema(example = "there is no model \"fi\"; the models are: en, fr")]
    message: String,
    #[serde(skip)]
    status: StatusCode,
}

/// The body of every error.
#[derive(Serialize, ToSchema)]
pub struct Failure {
    error: Error,
}

/// Lets the log name an error's code. Its message may quote the user, so that is never logged.
#[derive(Clone)]
pub struct Code(pub &'static str);

impl Error {
    fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        let mut message = message.into();
        // It may quote a value of any size.
        if let Some((end, _)) = message.char_indices().nth(1000) {
            message.replace_range(end.., "…");
        }
        Self { code, message, status }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", message)
    }

    pub fn unauthorized() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "send a valid API key as `Authorization: Bearer KEY`",
        )
    }

    pub fn foreign_host(host: &str) -> Self {
        Self::new(
            StatusCode::FORBIDDEN,
            "foreign_host",
            format!(
                "this server does not answer to the name {host:?}; start it with --allow-host, or with --behind-proxy"
            ),
        )
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn unknown_model(message: String) -> Self {
        Self::new(StatusCode::NOT_FOUND, "unknown_model", message)
    }

    pub fn wrong_method() -> Self {
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "wrong_method",
            "this path does not take that HTTP method; see the Allow header",
        )
    }

    pub fn too_slow() -> Self {
        Self::new(
            StatusCode::REQUEST_TIMEOUT,
            "too_slow",
            "the body arrived too slowly; send it again",
        )
    }

    pub fn too_large(what: &str, size: impl std::fmt::Display, limit: usize) -> Self {
        Self::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "too_large",
            format!("{what} has {size} bytes, and the limit is {limit}; send it in parts"),
        )
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", message)
    }

    pub fn unreadable(cause: &anyhow::Error) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "unreadable_file", format!("{cause:#}"))
    }

    pub fn rate_limited(limit: u32) -> Self {
        Self::new(
            StatusCode::TOO_MANY_REQUESTS,
            "rate_limited",
            format!("the limit is {limit} requests a second; wait, or use /segment/batch"),
        )
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "this request met a fault in the server; please report it with its X-Request-Id",
        )
    }

    pub fn overloaded(what: &str, limit: usize) -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "overloaded",
            format!("the server is at its limit of {limit} {what}; try again shortly"),
        )
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "model_unavailable", message)
    }
}

/// Refuses more of something than its limit.
pub fn at_most(limit: usize, count: usize, what: &str) -> Result<()> {
    if count <= limit {
        Ok(())
    } else {
        Err(Error::invalid(format!("the request has {count} {what}, and the limit is {limit}")))
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, code) = (self.status, Code(self.code));
        let mut response =
            (status, axum::Extension(code), Json(Failure { error: self })).into_response();
        let (name, value) = match status.as_u16() {
            401 => (header::WWW_AUTHENTICATE, "Bearer"),
            429 | 503 => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
