//! Connections: accepting them, timing them out, and draining them.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::Request;
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_io_timeout::TimeoutStream;
use tower::Service;

use super::error::Error;
use super::{App, models};

/// This many connections past the limit get a probe answered, or are told of the limit. Each further one closes the oldest of them.
const REFUSED: usize = 256;
/// How long the rest of a refused body is read and dropped. Closing with it unread would reset the
/// connection, and the client would never see why.
const LINGER: Duration = Duration::from_secs(5);

pub fn bind(address: SocketAddr) -> Result<TcpListener> {
    // The usual soft limit on open files is below our limit on connections.
    _ = rlimit::increase_nofile_limit(u64::MAX);
    let listener = TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub async fn serve(listener: TcpListener, router: Router, app: &Arc<App>) -> Result<()> {
    let (listener, config) = (tokio::net::TcpListener::from_std(listener)?, &app.config);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let (open, mut refused) =
        (Arc::new(Semaphore::new(config.max_connections.min(1 << 24))), VecDeque::new());
    let limit = config.max_connections;
    let refusal = Router::new()
        .route("/healthz", get(models::health))
        .route("/readyz", get(models::readiness))
        .fallback(async move || Error::overloaded("connections", limit))
        .layer(map_response(async |response: Response| ([("connection", "close")], response)));
    let refusal = super::layers(refusal, app).with_state(app.clone());
    let (stop, mut http) = (tokio::sync::watch::Sender::new(()), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(config.timeout);
    tracing::info!(url = format!("http://{}", listener.local_addr()?), "listening");
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
        };
        let Ok((stream, peer)) =
            accepted.inspect_err(|error| tracing::warn!(%error, "cannot accept a connection"))
        else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let permit = open.clone().try_acquire_owned().ok();
        let (is_refused, router) =
            (permit.is_none(), if permit.is_some() { &router } else { &refusal }.clone());
        _ = stream.set_nodelay(true);
        let mut stream = Box::pin(TimeoutStream::new(stream));
        stream.as_mut().set_write_timeout_pinned(Some(config.timeout));
        let service = hyper::service::service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(peer);
            router.clone().call(request)
        });
        let (mut connection, mut stopping) =
            (http.serve_connection(TokioIo::new(stream), service), stop.subscribe());
        let task = tokio::spawn(async move {
            let ended = tokio::select! {
                ended = &mut connection => ended,
                _ = stopping.changed() => {
                    std::pin::Pin::new(&mut connection).graceful_shutdown();
                    (&mut connection).await
                }
            };
            drop(stopping);
            if ended.is_ok() {
                let mut stream = connection.into_parts().io.into_inner();
                _ = tokio::time::timeout(
                    LINGER,
                    tokio::io::copy(&mut stream, &mut tokio::io::sink()),
                )
                .await;
            }
            drop(permit);
        });
        if is_refused {
            refused.retain(|task: &JoinHandle<()>| !task.is_finished());
            refused.push_back(task);
            refused
                .drain(..refused.len().saturating_sub(REFUSED))
                .for_each(|oldest| oldest.abort());
        }
    }
    drop(listener);
    tracing::info!("draining");
    stop.send_replace(());
    if tokio::time::timeout(config.drain, stop.closed()).await.is_err() {
        tracing::warn!("some requests were still open at the deadline");
    }
    Ok(())
}
