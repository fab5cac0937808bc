//! The reader at `/`, and the drop-in module. They are served as written, with no build step.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::routing::get;

use super::App;

/// The page can load nothing from elsewhere, and run no script but its own files.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!($name))),*] };
}

pub fn routes() -> Router<Arc<App>> {
    let files = files!(
        "index.html",
        "phrasewise.js",
        "phrasewise.d.ts",
        "reader/style.css",
        "reader/api.js",
        "reader/book.js",
        "reader/carry-over.js",
        "reader/dom.js",
        "reader/focus.js",
        "reader/key.js",
        "reader/layout.js",
        "reader/lines.js",
        "reader/main.js",
        "reader/marks.js",
        "reader/memo.js",
        "reader/models.js",
        "reader/notice.js",
        "reader/phrases.js",
        "reader/place.js",
        "reader/sample.js",
        "reader/settings.js",
        "reader/shelf.js",
        "reader/state.js",
        "reader/storage.js",
        "reader/wording.js",
        "reader/views/add.js",
        "reader/views/card.js",
        "reader/views/collocates.js",
        "reader/views/encoding.js",
        "reader/views/heat.js",
        "reader/views/lexicon.js",
        "reader/views/marks.js",
        "reader/views/options.js",
        "reader/views/quotes.js",
        "reader/views/read.js",
        "reader/views/rows.js",
        "reader/views/scroll.js",
        "reader/views/shelf.js",
        "reader/views/status.js",
        "reader/views/study.js",
        "reader/views/text.js"
    );
    files.into_iter().fold(Router::new(), |router, (name, text)| {
        let media_type = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            _ => "text/plain; charset=utf-8",
        };
        let headers = [
            (CONTENT_TYPE, media_type),
            (CONTENT_SECURITY_POLICY, POLICY),
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(
            &format!("/{}", name.trim_end_matches("index.html")),
            get(async move || (headers, text)),
        )
    })
}
