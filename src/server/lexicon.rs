//! GET /lexicon, /lexicon/{id} and /collocates.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::body::{Query, unless_empty};
use super::error::{Error, Result, at_most};
use super::load::run;
use super::registry::{ModelVersion, Served};
use super::reply::Reply;
use super::{App, Config, Shared};
use crate::find::Method;
use crate::language::phrasebook::{Category, Level};
use crate::lookup::{self, Collocate, Details, Order, Side, Summary};
use crate::model::id;
use crate::store::choice::{self, Stored};

const PAGE: usize = 20;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Words that the entries must hold. The last may be unfinished. With a `*` for any one word, it is a pattern for the whole entry. Without it, all are listed.
    #[param(example = "spite")]
    q: Option<String>,
    /// Without it, the store's only model answers, or else English.
    #[serde(default, deserialize_with = "unless_empty")]
    model: Option<String>,
    #[serde(default, deserialize_with = "unless_empty")]
    method: Option<Method>,
    #[serde(default, deserialize_with = "unless_empty")]
    category: Option<Category>,
    #[serde(default, deserialize_with = "unless_empty")]
    level: Option<Level>,
    /// The fewest words in an entry.
    #[serde(default, deserialize_with = "unless_empty")]
    #[param(maximum = 255)]
    min_words: Option<u8>,
    #[serde(default, deserialize_with = "unless_empty")]
    #[param(maximum = 255)]
    max_words: Option<u8>,
    /// How often the corpus must have it.
    #[serde(default, deserialize_with = "unless_empty")]
    #[param(maximum = 4_294_967_295u32)]
    min_count: Option<u32>,
    #[serde(default, deserialize_with = "unless_empty")]
    order: Option<Order>,
    /// The most entries on the page.
    #[serde(default, deserialize_with = "unless_empty")]
    #[param(minimum = 1, default = 20)]
    limit: Option<usize>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "unless_empty")]
    cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Scope {
    /// Without it, the model of the id's language answers.
    #[serde(default, deserialize_with = "unless_empty")]
    model: Option<String>,
    /// Without it, the first method whose lexicon has the id answers.
    #[serde(default, deserialize_with = "unless_empty")]
    method: Option<Method>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Partners {
    /// A word or a phrase, in any form.
    #[param(example = "evidence")]
    q: String,
    /// Without it, the store's only model answers, or else English.
    #[serde(default, deserialize_with = "unless_empty")]
    model: Option<String>,
    /// Without it, both sides are listed together.
    #[serde(default, deserialize_with = "unless_empty")]
    side: Option<Side>,
    #[serde(default, deserialize_with = "unless_empty")]
    #[param(minimum = 1, default = 20)]
    limit: Option<usize>,
    /// With `measures`, each also has its MI, t-score and log-likelihood.
    #[serde(default, deserialize_with = "unless_empty")]
    include: Option<More>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum More {
    Measures,
}

#[derive(Serialize, ToSchema)]
struct CollocatesReply<'a> {
    model: &'a ModelVersion,
    /// The highest logDice first.
    collocates: Vec<Collocate<'a>>,
}

#[derive(Serialize, ToSchema)]
struct LexiconReply<'a> {
    model: &'a ModelVersion,
    entries: Vec<Summary<'a>>,
    /// The cursor of the next page, or null on the last.
    next: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct EntryReply<'a> {
    model: &'a ModelVersion,
    #[serde(flatten)]
    details: Details<'a>,
}

/// Search or list a lexicon
///
/// The entry that `q` spells comes first, then those that hold its words, and then those that complete its last word.
#[utoipa::path(get, path = "/lexicon", tag = "lexicon", params(Search), responses(
    (status = 200, description = "A page of entries", body = LexiconReply),
    (status = 304, description = "The version is still that of `If-None-Match`"),
))]
pub async fn search(
    State(app): Shared,
    headers: HeaderMap,
    Query(search): Query<Search>,
) -> Result<Response> {
    let Search { category, level, min_words, max_words, .. } = search;
    let (text, method, order) = (
        search.q.unwrap_or_default(),
        search.method.unwrap_or_default(),
        search.order.unwrap_or_default(),
    );
    let limit = check(&app.config, &text, search.limit)?;
    let query = lookup::Query {
        text,
        method,
        category,
        level,
        min_words,
        max_words,
        min_count: search.min_count.map_or(0, u64::from),
        order,
    };
    let from = search
        .cursor
        .map_or(Ok(0), |cursor| cursor.parse())
        .map_err(|_| Error::invalid("`cursor` must be the `next` of an earlier page"))?;
    let served = app.registry.get(search.model.as_deref(), choice::usual)?;
    cached(&app, &headers, served, move |served| {
        let page = served.model.query(&query, from, limit);
        Ok(Reply::json(&LexiconReply {
            model: &served.identity,
            entries: page.entries,
            next: page.next.map(|next| next.to_string()),
        }))
    })
    .await
}

/// All about one entry
#[utoipa::path(get, path = "/lexicon/{id}", tag = "lexicon", params(("id" = String, Path, example = "ZW4gbG9vayB1cA"), Scope), responses(
    (status = 200, description = "The entry", body = EntryReply),
    (status = 304, description = "The version is still that of `If-None-Match`"),
))]
pub async fn entry(
    State(app): Shared,
    headers: HeaderMap,
    id: std::result::Result<Path<String>, PathRejection>,
    Query(scope): Query<Scope>,
) -> Result<Response> {
    let unknown = || {
        Error::not_found("the model has no entry with this id; ids come from /segment and /lexicon")
    };
    let Path(id) = id.map_err(|_| unknown())?;
    let of_id = |stored: &[Stored]| {
        id::parts(&id)
            .and_then(|(code, _)| choice::of_language(stored, &code))
            .unwrap_or_else(|| choice::usual(stored))
    };
    let served = app.registry.get(scope.model.as_deref(), of_id)?;
    let method = served.model.lookup().method_of(&id, scope.method).ok_or_else(unknown)?;
    cached(&app, &headers, served, move |served| {
        Ok(Reply::json(&EntryReply {
            model: &served.identity,
            details: served.model.lookup().details(&id, method).ok_or_else(unknown)?,
        }))
    })
    .await
}

/// The words that stand directly before and after a word or a phrase
#[utoipa::path(get, path = "/collocates", tag = "lexicon", params(Partners), responses(
    (status = 200, description = "Its partners", body = CollocatesReply),
    (status = 304, description = "The version is still that of `If-None-Match`"),
))]
pub async fn collocates(
    State(app): Shared,
    headers: HeaderMap,
    Query(partners): Query<Partners>,
) -> Result<Response> {
    let limit = check(&app.config, &partners.q, partners.limit)?;
    let served = app.registry.get(partners.model.as_deref(), choice::usual)?;
    cached(&app, &headers, served, move |served| {
        let collocates = served.model.lookup().collocates(
            &partners.q,
            partners.side,
            limit,
            partners.include.is_some(),
        );
        Ok(Reply::json(&CollocatesReply { model: &served.identity, collocates }))
    })
    .await
}

/// The size of the page, if it and the query are within the limits.
fn check(config: &Config, query: &str, limit: Option<usize>) -> Result<usize> {
    let limit = limit.unwrap_or(PAGE.min(config.max_page));
    at_most(config.max_query, query.chars().count(), "characters in `q`")?;
    at_most(config.max_page, limit, "entries as its `limit`")?;
    if limit == 0 { Err(Error::invalid("`limit` must be at least 1")) } else { Ok(limit) }
}

/// A lexicon changes only with its version, so that is its tag.
async fn cached(
    app: &Arc<App>,
    headers: &HeaderMap,
    served: Arc<Served>,
    answer: impl FnOnce(&Served) -> Result<Reply> + Send + 'static,
) -> Result<Response> {
    let tag = format!("\"{}\"", served.identity.version);
    let mut given = headers
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .flat_map(|value| value.to_str().unwrap_or_default().split(','));
    let is_fresh = given.any(|given| [&tag, "*"].contains(&given.trim().trim_start_matches("W/")));
    let caching = [(header::ETAG, format!("W/{tag}")), (header::CACHE_CONTROL, "no-cache".into())];
    if is_fresh {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }

    Ok((caching, run(app, 0, move |_| answer(&served)).await?).into_response())
}
