//! POST /predictability.

use std::cell::Cell;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Shared;
use super::body::{Body, List};
use super::error::Result;
use super::input::{Counted, Input, Markup};
use super::load::run;
use super::registry::ModelVersion;
use super::reply::{Listed, Reply};
use crate::find::Prediction;
use crate::text::{JsonText, Offsets};

/// Give `text` or `tokens`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "in spite of"}))]
struct PredictabilityRequest {
    #[schema(value_type = Option<String>)]
    text: Option<JsonText>,
    /// Your own tokens. Spans are then positions in this list.
    #[schema(value_type = Option<Vec<String>>)]
    tokens: Option<List>,
    /// Without it, the text's language chooses.
    model: Option<String>,
    offsets: Option<Offsets>,
    markup: Option<Markup>,
}

#[derive(Serialize, ToSchema)]
struct PredictabilityReply<'a> {
    model: &'a ModelVersion,
    offsets: Counted,
    /// In text order.
    #[schema(value_type = Vec<Prediction>)]
    words: Listed<'a, Prediction>,
    /// The sum over the words that the model knows.
    #[schema(value_type = f64)]
    total: &'a Cell<f64>,
}

/// How well each word is predicted by the words around it
#[utoipa::path(post, path = "/predictability", tag = "text", request_body = PredictabilityRequest, responses(
    (status = 200, description = "Each word's predictability", body = PredictabilityReply),
))]
pub async fn predictability(State(app): Shared, body: Body) -> Result<Response> {
    run(&app, body.bytes.len(), move |app| {
        let request: PredictabilityRequest = body.json()?;
        let offsets = request.offsets.unwrap_or_default();
        let input =
            Input::new((&request.text, &request.tokens), (request.markup, offsets), &app.config)?;
        let served = app.registry.for_text(request.model.as_deref(), &input.text)?;
        let finder = &served.model.finder;
        let total = &Cell::new(0.0);
        let words = input.tokenize(&finder.language).flat_map(|tokens| {
            let predictions = finder.predict(&tokens, &input.locator);
            total.update(|total| total + predictions.total);
            predictions.words
        });
        Ok(Reply::json(&PredictabilityReply {
            model: &served.identity,
            offsets: input.unit(offsets),
            words: Listed::new(words),
            total,
        }))
    })
    .await
}
