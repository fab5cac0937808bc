//! POST /segment and POST /segment/batch.

use std::collections::BTreeSet;
use std::ops::Range;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::{Body, List};
use super::error::{Error, Result};
use super::input::{Counted, Input, Markup, MinScore, check_size};
use super::load::run;
use super::registry::{ModelVersion, Served};
use super::reply::{Listed, Reply};
use super::{Config, Shared};
use crate::find::{Finder, Glossed, Method, Selection, Text};
use crate::language::identify::sample_all;
use crate::text::{JsonText, Kind, Offsets, Span, Token, sentences};

/// Both requests have these fields, and serde cannot flatten them in while it refuses unknown ones.
macro_rules! with_options {
    ($(#[$about:meta])* struct $name:ident { $($fields:tt)* }) => {
        #[derive(Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$about])*
        struct $name {
            $($fields)*
            /// Without it, the text's language chooses.
            model: Option<String>,
            method: Option<Method>,
            offsets: Option<Offsets>,
            markup: Option<Markup>,
            /// Leaves out units that score lower. `phrases` has a default cut; the others have none.
            #[schema(value_type = Option<f32>, minimum = 0, maximum = 1)]
            min_score: Option<MinScore>,
            /// Phrases to find in any form, written as a dictionary cites them. `…` marks a gap.
            #[serde(default)]
            #[schema(value_type = Vec<String>)]
            always: List,
            /// Phrases or ids to leave out.
            #[serde(default)]
            #[schema(value_type = Vec<String>)]
            never: List,
            /// What else to return: each unit's gloss, or the spans that spare a client a tokenizer.
            #[serde(default)]
            #[schema(value_type = Vec<Include>)]
            include: BTreeSet<Include>,
        }

        impl $name {
            fn selection(&self, served: &Served, config: &Config) -> Result<Selection> {
                let (finder, limit) = (&served.model.finder, config.max_list);
                Ok(Selection {
                    method: self.method.unwrap_or_default(),
                    min_score: self.min_score.map(|cut| cut.0),
                    lists: served.recent.lists(finder, &self.always, &self.never, limit)?,
                    glosses: self.include.contains(&Include::Glosses),
                })
            }
        }
    };
}

with_options! {
    /// Give `text` or `tokens`.
    #[schema(example = json!({"text": "She looked it up in spite of him."}))]
    struct SegmentRequest {
        #[schema(value_type = Option<String>)]
        text: Option<JsonText>,
        /// Your own tokens. Spans are then positions in this list.
        #[schema(value_type = Option<Vec<String>>)]
        tokens: Option<List>,
    }
}

with_options! {
    /// Give `texts` or `tokens`.
    #[schema(example = json!({"texts": ["Of course.", "We gave up at last."]}))]
    struct BatchRequest {
        #[schema(value_type = Option<Vec<String>>)]
        texts: Option<List>,
        /// Your own tokens, with a list for each text. Spans are then positions in those lists.
        #[schema(value_type = Option<Vec<Vec<String>>>)]
        tokens: Option<List>,
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Include {
    Tokens,
    Sentences,
    Glosses,
}

#[derive(Serialize, ToSchema)]
struct Segmented<'a> {
    /// In text order. No word is in two units.
    #[schema(value_type = Vec<Glossed>)]
    units: Listed<'a, Glossed<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<TokenSpan>>)]
    tokens: Option<Listed<'a, TokenSpan>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<u32>>>)]
    sentences: Option<Listed<'a, Span>>,
}

#[derive(Serialize, ToSchema)]
struct TokenSpan {
    #[schema(value_type = Vec<u32>)]
    span: Span,
    /// `word`, `punctuation`, or `literal` for a number or an address.
    kind: &'static str,
}

#[derive(Serialize, ToSchema)]
struct SegmentReply<'a> {
    model: &'a ModelVersion,
    offsets: Counted,
    #[serde(flatten)]
    segmented: Segmented<'a>,
}

#[derive(Serialize, ToSchema)]
struct BatchReply<'a> {
    model: &'a ModelVersion,
    offsets: Counted,
    /// One for each text, in order.
    results: Vec<Segmented<'a>>,
}

fn find<'a>(
    finder: &'a Finder,
    input: &'a Input,
    selection: &'a Selection,
    include: &BTreeSet<Include>,
) -> Segmented<'a> {
    let (Input { text: source, locator }, stretches) = (input, || input.tokenize(&finder.language));
    let units = move |tokens: Vec<Token>| {
        let units = finder.units(Text { source, tokens: &tokens }, locator, selection);
        units.into_iter().map(move |unit| Glossed::new(unit, selection))
    };
    let span = move |token: Token| {
        let kind = match token.kind {
            Kind::Word => "word",
            Kind::Literal => "literal",
            Kind::Punctuation => "punctuation",
            Kind::End => return None,
        };
        Some(TokenSpan { span: locator.locate(token.span()), kind })
    };
    let sentences = move |tokens: Vec<Token>| {
        let bytes = |own: Range<usize>| tokens[own.start].span().start..tokens[own.end].span().end;
        sentences(&tokens).map(|own| locator.locate(bytes(own))).collect::<Vec<_>>()
    };
    Segmented {
        units: Listed::new(stretches().flat_map(units)),
        tokens: include
            .contains(&Include::Tokens)
            .then(|| Listed::new(stretches().flatten().filter_map(span))),
        sentences: include
            .contains(&Include::Sentences)
            .then(|| Listed::new(stretches().flat_map(sentences))),
    }
}

/// Find the multiword units in a text
#[utoipa::path(post, path = "/segment", tag = "text", request_body = SegmentRequest, responses(
    (status = 200, description = "The text's units", body = SegmentReply),
))]
pub async fn segment(State(app): Shared, body: Body) -> Result<Response> {
    run(&app, body.bytes.len(), move |app| {
        let request: SegmentRequest = body.json()?;
        let offsets = request.offsets.unwrap_or_default();
        let input =
            Input::new((&request.text, &request.tokens), (request.markup, offsets), &app.config)?;
        let served = app.registry.for_text(request.model.as_deref(), &input.text)?;
        let finder = &served.model.finder;
        let selection = request.selection(&served, &app.config)?;
        let segmented = find(finder, &input, &selection, &request.include);
        Ok(Reply::json(&SegmentReply {
            model: &served.identity,
            offsets: input.unit(offsets),
            segmented,
        }))
    })
    .await
}

/// Find the units in many texts, with one version of the model
#[utoipa::path(post, path = "/segment/batch", tag = "text", request_body = BatchRequest, responses(
    (status = 200, description = "Each text's units", body = BatchReply),
))]
pub async fn batch(State(app): Shared, body: Body) -> Result<Response> {
    run(&app, body.bytes.len(), move |app| {
        let request: BatchRequest = body.json()?;
        let (config, offsets) = (&app.config, request.offsets.unwrap_or_default());
        let sent: Vec<_> = match (&request.texts, &request.tokens) {
            (Some(texts), None) => texts
                .read("texts", config.max_batch)?
                .into_iter()
                .map(|text| (Some(text), None))
                .collect(),
            (None, Some(lists)) => lists
                .read("tokens", config.max_batch)?
                .into_iter()
                .map(|list| (None, Some(list)))
                .collect(),
            _ => return Err(Error::invalid("give one of the fields `texts` and `tokens`")),
        };
        let (mut inputs, mut size) = (Vec::new(), 0);
        for (text, tokens) in &sent {
            let input = Input::new((text, tokens), (request.markup, offsets), config)?;
            size += text.as_ref().map_or(input.text.len(), |text: &JsonText| text.0.len());
            check_size(config, size)?;
            inputs.push(input);
        }
        let served = app.registry.for_text(
            request.model.as_deref(),
            &sample_all(inputs.iter().map(|input| &*input.text)),
        )?;
        let finder = &served.model.finder;
        let selection = request.selection(&served, &app.config)?;
        let results =
            inputs.iter().map(|input| find(finder, input, &selection, &request.include)).collect();
        let offsets = if request.tokens.is_some() { Counted::Tokens } else { offsets.into() };
        Ok(Reply::json(&BatchReply { model: &served.identity, offsets, results }))
    })
    .await
}
