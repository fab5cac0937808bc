//! Who may call: host names, origins, API keys and the rate limit.

use std::net::{IpAddr, SocketAddr};

use anyhow::ensure;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, Uri};
use axum::middleware::Next;
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::error::{Error, Result};
use super::{Config, Shared};

/// Probes carry no key, and must never be limited.
pub const OPEN: [&str; 2] = ["/healthz", "/readyz"];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Client {
    Key(usize),
    Address(IpAddr),
}

pub struct Gate {
    keys: Vec<String>,
    limiter: Option<DefaultKeyedRateLimiter<Client>>,
}

impl Gate {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        let file = config
            .api_key_file
            .as_ref()
            .map(|path| crate::formats::read_text(path, None))
            .transpose()?;
        let listed = file
            .iter()
            .flat_map(|text| text.split(['\n', '\r']))
            .filter(|line| !line.trim().is_empty());
        let keys: Vec<_> = config
            .api_key
            .iter()
            .map(String::as_str)
            .chain(listed)
            .map(|key| key.trim().to_owned())
            .collect();
        // An unset variable or an empty file must not leave the server open.
        ensure!(
            keys.iter().all(|key| !key.is_empty()),
            "an API key is empty; give one, or leave the option out"
        );
        ensure!(file.is_none() || !keys.is_empty(), "the file of API keys has none");
        Ok(Self {
            keys,
            limiter: config.rate_limit.map(|rate| RateLimiter::keyed(Quota::per_second(rate))),
        })
    }

    pub fn forget_idle(&self) {
        self.limiter.iter().for_each(RateLimiter::retain_recent);
    }

    fn key(&self, request: &Request) -> Option<usize> {
        let (scheme, given) =
            str::from_utf8(request.headers().get(header::AUTHORIZATION)?.as_bytes())
                .ok()?
                .split_once(' ')?;
        // Every key is compared, and each in constant time.
        let matches =
            self.keys.iter().map(|key| bool::from(key.as_bytes().ct_eq(given.trim().as_bytes())));
        let found = matches
            .enumerate()
            .fold(None, |found, (number, is_same)| if is_same { Some(number) } else { found });
        found.filter(|_| scheme.eq_ignore_ascii_case("bearer"))
    }
}

/// With keys, a foreign page can do nothing anyway.
pub async fn guard_host(State(app): Shared, request: Request, next: Next) -> Result<Response> {
    if app.gate.keys.is_empty() && !OPEN.contains(&request.uri().path()) {
        check_host(&request, &app.config)?;
    }
    Ok(next.run(request).await)
}

pub async fn admit(State(app): Shared, request: Request, next: Next) -> Result<Response> {
    if !OPEN.contains(&request.uri().path()) {
        let key = app.gate.key(&request);
        // Wrong keys count against their address, which slows guessing.
        if let (Some(limiter), Some(rate)) = (&app.gate.limiter, app.config.rate_limit) {
            let client = key.map_or_else(
                || Client::Address(address(&request, app.config.behind_proxy)),
                Client::Key,
            );
            limiter.check_key(&client).map_err(|_| Error::rate_limited(rate.get()))?;
        }
        if key.is_none() && !app.gate.keys.is_empty() {
            return Err(Error::unauthorized());
        }
    }
    Ok(next.run(request).await)
}

/// A foreign page can point its own host name at this machine, and then counts as our origin.
fn check_host(request: &Request, config: &Config) -> Result<()> {
    // A page can forge X-Forwarded-For, but not Via.
    let is_forwarded = config.behind_proxy || request.headers().contains_key(header::VIA);
    let is_public =
        config.allow_host.is_empty() && (is_forwarded || !config.listen.ip().is_loopback());
    let Some(given) = request.headers().get(header::HOST).filter(|_| !is_public) else {
        return Ok(());
    };
    let authority = Authority::try_from(given.as_bytes()).ok();
    let host = authority.as_ref().map_or("", Authority::host).trim_end_matches('.').to_lowercase();
    let names = |allowed: &String| {
        allowed == "*"
            || allowed
                .trim()
                .parse::<Uri>()
                .is_ok_and(|uri| uri.host().is_some_and(|own| own.eq_ignore_ascii_case(&host)))
    };
    let is_allowed = is_local(&host)
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || config.allow_host.iter().chain(&config.allow_origin).any(names);
    if is_allowed { Ok(()) } else { Err(Error::foreign_host(&host)) }
}

fn is_local(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]") || host.ends_with(".localhost")
}

fn address(request: &Request, behind_proxy: bool) -> IpAddr {
    let header =
        request.headers().get_all("x-forwarded-for").iter().next_back().filter(|_| behind_proxy);
    let forwarded =
        header.and_then(|value| value.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    let peer = request.extensions().get::<SocketAddr>().map(SocketAddr::ip);
    match forwarded.or(peer).unwrap_or([0; 4].into()).to_canonical() {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}

pub fn cors(config: &Config) -> CorsLayer {
    let allowed = config.allow_origin.clone();
    let admits = move |origin: &HeaderValue, _: &_| {
        allowed.iter().any(|allowed| allowed == "*" || allowed == origin)
            || Uri::try_from(origin.as_bytes()).is_ok_and(|uri| uri.host().is_some_and(is_local))
    };
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(admits))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([
            header::ETAG,
            header::RETRY_AFTER,
            HeaderName::from_static("x-request-id"),
        ])
        .vary([header::ORIGIN])
        .max_age(std::time::Duration::from_secs(3600))
}
