//! The server's options. Each is also an environment variable.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

#[derive(clap::Args)]
pub struct Config {
    /// The address and port
    #[arg(long, env = "PHRASEWISE_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS", value_parser = address)]
    pub listen: SocketAddr,
    /// Origins besides localhost whose pages may call the service, or * for any
    #[arg(long, env = "PHRASEWISE_ALLOW_ORIGIN", value_delimiter = ',', value_name = "ORIGIN", value_parser = origin)]
    pub allow_origin: Vec<String>,
    /// Host names that requests may come under, besides localhost and addresses
    #[arg(long, env = "PHRASEWISE_ALLOW_HOST", value_delimiter = ',', value_name = "NAME")]
    pub allow_host: Vec<String>,
    /// Require one of these keys, sent as `Authorization: Bearer KEY`
    #[arg(
        long,
        env = "PHRASEWISE_API_KEY",
        hide_env_values = true,
        value_delimiter = ',',
        value_name = "KEY"
    )]
    pub api_key: Vec<String>,
    /// The same, from a file with one key a line
    #[arg(long, env = "PHRASEWISE_API_KEY_FILE", value_name = "FILE")]
    pub api_key_file: Option<PathBuf>,
    /// Requests a second for each client, which is a key or else an address [default: no limit]
    #[arg(long, env = "PHRASEWISE_RATE_LIMIT", value_name = "N")]
    pub rate_limit: Option<NonZeroU32>,
    /// Accept any host name, and take a client's address from the last X-Forwarded-For entry, which your proxy adds
    #[arg(long, env = "PHRASEWISE_BEHIND_PROXY")]
    pub behind_proxy: bool,
    /// error, warn, or info for a line for each request
    #[arg(long, env = "PHRASEWISE_LOG_LEVEL", default_value = "info", value_name = "LEVEL")]
    pub log_level: tracing::Level,

    /// The text of one request
    #[arg(long, env = "PHRASEWISE_MAX_TEXT", default_value = "16MiB", value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub max_text: usize,
    /// A request's body, and what an uploaded archive expands to
    #[arg(long, env = "PHRASEWISE_MAX_UPLOAD", default_value = "64MiB", value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub max_upload: usize,
    /// Texts in a batch
    #[arg(
        long,
        env = "PHRASEWISE_MAX_BATCH",
        default_value_t = 10_000,
        value_name = "N",
        help_heading = "Limits"
    )]
    pub max_batch: usize,
    /// Phrases in an always, never or known list
    #[arg(
        long,
        env = "PHRASEWISE_MAX_LIST",
        default_value_t = 200_000,
        value_name = "N",
        help_heading = "Limits"
    )]
    pub max_list: usize,
    /// Characters in a lexicon query
    #[arg(
        long,
        env = "PHRASEWISE_MAX_QUERY",
        default_value_t = 1000,
        value_name = "N",
        help_heading = "Limits"
    )]
    pub max_query: usize,
    /// Entries on a page of the lexicon
    #[arg(
        long,
        env = "PHRASEWISE_MAX_PAGE",
        default_value_t = 1000,
        value_name = "N",
        help_heading = "Limits"
    )]
    pub max_page: usize,
    /// Open connections
    #[arg(
        long,
        env = "PHRASEWISE_MAX_CONNECTIONS",
        default_value_t = 4096,
        value_name = "N",
        help_heading = "Limits"
    )]
    pub max_connections: usize,
    /// All the large bodies and replies held at once; past it, large requests get 503
    #[arg(long, env = "PHRASEWISE_MAX_PENDING", default_value = "256MiB", value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub max_pending: usize,
    /// How long a client may take over its headers, or pause in a body or a reply
    #[arg(long, env = "PHRASEWISE_TIMEOUT", default_value = "10", value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub timeout: Duration,
    /// How long open requests may take to finish after SIGTERM
    #[arg(long, env = "PHRASEWISE_DRAIN", default_value = "8", value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub drain: Duration,
}

fn address(text: &str) -> Result<SocketAddr> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut all| all.next())
        .context("write an address and a port, such as 127.0.0.1:8080")
}

fn origin(text: &str) -> Result<String> {
    let origin = text.trim().trim_end_matches('/').to_lowercase();
    let is_origin =
        origin.split_once("://").is_some_and(|(_, host)| !host.is_empty() && !host.contains('/'));
    ensure!(
        is_origin || origin == "*",
        "write a scheme and a host, such as https://reader.example"
    );
    Ok(origin)
}

fn size(text: &str) -> Result<usize> {
    let bytes =
        text.parse::<bytesize::ByteSize>().map_err(|_| anyhow!("write a size such as 16MiB"))?.0;
    // Offsets are 32 bits wide.
    ensure!((1..=2 << 30).contains(&bytes), "it must be from 1 byte to 2GiB");
    Ok(bytes as usize)
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds: f64 = text.parse()?;
    ensure!(seconds > 0.0 && seconds <= 86_400.0, "it must be above 0, and at most a day");
    Ok(Duration::from_secs_f64(seconds))
}
