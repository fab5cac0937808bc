//! Connections: accepting them, timing them out, and draining them.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::Request;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tower::Service;

use super::App;
use super::error::Error;

/// This many connections past the limit are told so. Any more are just closed.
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
    let (open, refused) = (
        Arc::new(Semaphore::new(config.max_connections.min(1 << 24))),
        Arc::new(Semaphore::new(REFUSED)),
    );
    let limit = config.max_connections;
    let refusal = Router::new().fallback(async move || {
        ([("connection", "close")], Error::overloaded("connections", limit))
    });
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
        let admitted =
            [(&open, &router), (&refused, &refusal)].into_iter().find_map(|(room, router)| {
                Some((room.clone().try_acquire_owned().ok()?, router.clone()))
            });
        let Some((permit, router)) = admitted else { continue };
        _ = stream.set_nodelay(true);
        let mut stream = Box::pin(TimeoutStream::new(stream));
        stream.as_mut().set_write_timeout_pinned(Some(config.timeout));
        let service = hyper::service::service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(peer);
            router.clone().call(request)
        });
        let (mut connection, mut stopping) =
            (http.serve_connection(TokioIo::new(stream), service), stop.subscribe());
        tokio::spawn(async move {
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
    }
    drop(listener);
    tracing::info!("draining");
    stop.send_replace(());
    if tokio::time::timeout(config.drain, stop.closed()).await.is_err() {
        tracing::warn!("some requests were still open at the deadline");
    }
    Ok(())
}
