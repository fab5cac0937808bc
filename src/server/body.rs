//! Reads and parses what a request brings, within the limits.

use std::sync::Arc;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use tokio::time::{Instant, timeout_at};

use super::App;
use super::error::{Error, Result, at_most};
use super::load::Held;

/// A body must keep up this many bytes a second, which the poorest mobile link does.
const SLOWEST: f64 = 4096.0;

pub struct Body {
    pub bytes: Vec<u8>,
    /// The boundary of a multipart form.
    pub boundary: Option<String>,
    _held: Option<Held>,
}

impl FromRequest<Arc<App>> for Body {
    type Rejection = Error;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let boundary = media_type
            .filter(|text| text.contains("boundary"))
            .and_then(|text| multer::parse_boundary(text).ok());
        let (mut body, limit, patience) =
            (request.into_body(), app.config.max_upload, app.config.timeout);
        let declared = body.size_hint().lower() as usize;
        if declared > limit {
            return Err(Error::too_large("the body", declared, limit));
        }
        app.load.admit(declared, 0)?;
        let (mut bytes, mut held, started) = (Vec::new(), None, Instant::now());
        while !body.is_end_stream() {
            let earned = started + Duration::from_secs_f64(bytes.len() as f64 / SLOWEST);
            let frame = timeout_at(
                earned.min(Instant::now()) + patience,
                std::future::poll_fn(|context| std::pin::Pin::new(&mut body).poll_frame(context)),
            )
            .await
            .map_err(|_| Error::too_slow())?;
            let Some(frame) = frame else { break };
            let data = frame
                .map_err(|_| Error::malformed("the body was cut short"))?
                .into_data()
                .unwrap_or_default();
            if bytes.len() + data.len() > limit {
                return Err(Error::too_large("the body", format!("over {limit}"), limit));
            }
            // Only what has arrived is counted, so a promise of bytes takes no room from others.
            app.load.admit(declared.max(bytes.len() + data.len()), bytes.len())?;
            bytes.extend_from_slice(&data);
            app.load.hold(&mut held, bytes.len());
        }
        Ok(Self { bytes, boundary, _held: held })
    }
}

impl Body {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        // Serde would also take an array for a struct.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(Error::malformed(
                "the body must be a JSON object, such as {\"text\": \"…\"}",
            ));
        }
        parse(bytes, "")
    }
}

fn parse<T: DeserializeOwned>(json: &[u8], field: &str) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| {
        if !error.is_data() {
            return Error::malformed(format!("the body is not JSON: {error}"));
        }
        // Tracking the path is slow, so only a failed request pays for it.
        let tracked = serde_path_to_error::deserialize::<_, T>(
            &mut serde_json::Deserializer::from_slice(json),
        );
        let cause = tracked.err().map_or(error.to_string(), |error| error.to_string());
        Error::invalid(format!(
            "{field}{}{cause}",
            if field.is_empty() || cause.starts_with('[') { "" } else { ": " }
        ))
    })
}

/// An array that is counted before it is read, since its items take far more room than their JSON.
#[derive(Default, serde::Deserialize)]
pub struct List(#[serde(deserialize_with = "present")] Option<Box<RawValue>>);

/// A null is no list.
fn present<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<Option<Box<RawValue>>, D::Error> {
    serde::Deserialize::deserialize(from).map(Some)
}

impl List {
    /// As it was sent, or nothing.
    pub fn json(&self) -> &str {
        self.0.as_ref().map_or("", |json| json.get())
    }

    fn count(&self) -> usize {
        self.0
            .as_ref()
            .and_then(|json| serde_json::from_str::<Vec<IgnoredAny>>(json.get()).ok())
            .map_or(0, |items| items.len())
    }

    pub fn read<T: DeserializeOwned>(&self, field: &str, limit: usize) -> Result<Vec<T>> {
        let Some(json) = &self.0 else { return Ok(Vec::new()) };
        let items = if ["texts", "tokens"].contains(&field) {
            field.into()
        } else {
            format!("phrases in `{field}`")
        };
        at_most(limit, self.count(), &items)?;
        parse(json.get().as_bytes(), field)
    }
}

/// A query string, with its errors in our shape.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| Error::invalid(error.body_text()))
    }
}

/// Reads an empty parameter, as in `model=&limit=`, as one left out.
pub fn unless_empty<'de, D: serde::Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> std::result::Result<Option<T>, D::Error> {
    use serde::de::{Deserialize, Error};
    let text = String::deserialize(from)?;
    if text.is_empty() {
        return Ok(None);
    }
    let as_number = |error| {
        text.parse::<u64>()
            .ok()
            .and_then(|number| serde_json::from_value(number.into()).ok())
            .ok_or(error)
    };
    serde_json::from_value::<T>(text.as_str().into())
        .or_else(as_number)
        .map(Some)
        .map_err(D::Error::custom)
}
