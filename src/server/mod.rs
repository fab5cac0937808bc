//! The HTTP service: one file for each resource, and one for each thing that they share.

mod access;
mod body;
mod config;
mod error;
mod input;
mod lexicon;
mod listen;
mod load;
mod models;
mod observe;
mod openapi;
mod page;
mod predictability;
mod recent;
mod registry;
mod reply;
mod segment;
mod study;
mod upload;

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::middleware::from_fn_with_state;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use config::Config;

use crate::store::Store;
use error::Error;

/// What every request shares.
struct App {
    config: Config,
    registry: registry::Registry,
    load: load::Load,
    gate: access::Gate,
    metrics: observe::Metrics,
}

type Shared = axum::extract::State<Arc<App>>;

/// Serves until SIGTERM or Ctrl-C.
pub fn run(store: Store, config: Config) -> Result<()> {
    let _log = observe::start_log(&config);
    let listener = listen::bind(config.listen)?;
    let (load, gate) = (load::Load::new(&config), access::Gate::new(&config)?);
    let app = Arc::new(App {
        registry: registry::Registry::new(store),
        load,
        gate,
        metrics: Default::default(),
        config,
    });
    // Early connections wait in the listener's queue, so none of them sees a server without models.
    app.registry.start(&app.metrics)?;
    let watcher = app.clone();
    std::thread::spawn(move || {
        watcher.registry.watch(&watcher.metrics, || watcher.gate.forget_idle())
    });
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(listen::serve(listener, router(app.clone()), &app));
    // Blocking work that outlived the deadline must not hold the exit up.
    runtime.shutdown_background();
    served
}

fn api() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(segment::segment))
        .routes(routes!(segment::batch))
        .routes(routes!(lexicon::search))
        .routes(routes!(lexicon::entry))
        .routes(routes!(lexicon::collocates))
        .routes(routes!(predictability::predictability))
        .routes(routes!(study::study))
        .routes(routes!(upload::extract))
        .routes(routes!(models::models))
        .routes(routes!(models::health))
        .routes(routes!(models::readiness))
        .routes(routes!(observe::metrics))
}

fn router(app: Arc<App>) -> Router {
    let (api, description) = api().split_for_parts();
    let routes = api
        .route_layer(from_fn_with_state(app.clone(), access::admit))
        .merge(openapi::routes(description))
        .merge(page::routes())
        .fallback(async || {
            Error::not_found("there is nothing at this path; /docs lists the endpoints")
        })
        .method_not_allowed_fallback(async || Error::wrong_method());
    layers(routes, &app).with_state(app)
}

fn layers(routes: Router<Arc<App>>, app: &Arc<App>) -> Router<Arc<App>> {
    let worth_compressing = SizeAbove::new(1024).and(NotForContentType::IMAGES);
    routes
        .layer(CatchPanicLayer::custom(|_| {
            axum::response::IntoResponse::into_response(Error::internal())
        }))
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Fastest)
                .compress_when(worth_compressing),
        )
        .layer(from_fn_with_state(app.clone(), access::guard_host))
        .layer(access::cors(&app.config))
        .layer(from_fn_with_state(app.clone(), observe::observe))
}

#[cfg(test)]
mod tests;
