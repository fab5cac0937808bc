//! Request ids, the log and the metrics. None of them ever holds a user's text, query or key.

use std::io::{BufWriter, IsTerminal, Stderr, Write};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::{EncodeLabelSet, text::encode};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

use super::error::Code;
use super::{Config, Shared};

/// A route's pattern and not its path, so that callers cannot add labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    route: String,
    status: u16,
}

pub struct Metrics {
    requests: Family<Outcome, Counter>,
    seconds: Family<[(&'static str, String); 1], Histogram>,
    pub loads: Counter,
    pub load_failures: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds = Family::<_, _>::new_with_constructor(|| {
            Histogram::new(exponential_buckets(0.0001, 4.0, 10))
        });
        Self {
            requests: Family::default(),
            seconds,
            loads: Counter::default(),
            load_failures: Counter::default(),
        }
    }
}

/// The log's thread rests after each batch of lines, so that a busy server need not wake it for each.
struct Batched(BufWriter<Stderr>);

impl Write for Batched {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush().map(|()| std::thread::sleep(Duration::from_millis(10)))
    }
}

/// Logs JSON lines, or plain ones to a terminal. A stalled reader of the log stalls no request.
pub fn start_log(config: &Config) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(16_384)
        .finish(Batched(BufWriter::new(std::io::stderr())));
    let log = tracing_subscriber::fmt()
        .with_max_level(config.log_level)
        .with_writer(writer)
        .with_target(false);
    if std::io::stderr().is_terminal() {
        log.init()
    } else {
        log.json().flatten_event(true).init()
    }
    guard
}

pub async fn observe(State(app): Shared, request: Request, next: Next) -> Response {
    let (started, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let is_plain = |id: &&HeaderValue| {
        (1..=64).contains(&id.len())
            && id
                .as_bytes()
                .iter()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
    };
    let given = request.headers().get("x-request-id").filter(is_plain).cloned();
    let id = given.unwrap_or_else(|| {
        HeaderValue::try_from(format!("{:016x}", fastrand::u64(..))).expect("it is hexadecimal")
    });
    let method = [Method::GET, Method::POST, Method::HEAD, Method::OPTIONS]
        .into_iter()
        .find(|known| known == request.method());

    let mut response = next.run(request).await;

    let (route, status) =
        (route.as_ref().map_or("other", MatchedPath::as_str), response.status().as_u16());
    let seconds = started.elapsed().as_secs_f64();
    app.metrics.requests.get_or_create(&Outcome { route: route.into(), status }).inc();
    app.metrics.seconds.get_or_create(&[("route", route.into())]).observe(seconds);
    let (request_id, method) =
        (id.to_str().unwrap_or_default(), method.as_ref().map_or("other", Method::as_str));
    let (code, micros) =
        (response.extensions().get::<Code>().map(|code| code.0), (seconds * 1e6) as u64);
    if status >= 500 {
        tracing::warn!(request_id, method, route, status, code, micros, "request");
    } else {
        tracing::info!(request_id, method, route, status, code, micros, "request");
    }
    response.headers_mut().insert("x-request-id", id);
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "service", responses(
    (status = 200, description = "The OpenMetrics text format", body = String, content_type = "application/openmetrics-text"),
))]
pub async fn metrics(State(app): Shared) -> Response {
    let (metrics, mut registry) = (&app.metrics, Registry::with_prefix("phrasewise"));
    let (serving, damaged) = (Family::<_, Gauge>::default(), Family::<_, Gauge>::default());
    for (name, slot) in app.registry.slots().iter() {
        serving.get_or_create(&[("model", name.clone())]).set(slot.served.is_some().into());
        damaged.get_or_create(&[("model", name.clone())]).set(slot.problem.is_some().into());
    }
    registry.register("requests", "Requests answered", metrics.requests.clone());
    registry.register("request_duration_seconds", "Time to answer", metrics.seconds.clone());
    registry.register(
        "pending_bytes",
        "Large bodies and replies held",
        ConstGauge::new(app.load.pending() as i64),
    );
    registry.register("model_loads", "Versions loaded", metrics.loads.clone());
    registry.register("model_load_failures", "Versions refused", metrics.load_failures.clone());
    registry.register("model_serving", "Whether a version of the model is serving", serving);
    registry.register("model_refused", "Whether the model's current version was refused", damaged);
    let mut text = String::new();
    encode(&mut text, &registry).expect("it is in memory");
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response()
}
