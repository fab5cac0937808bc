//! /openapi.json and /docs. The handlers describe their own replies, and this adds the errors that
//! they share.

use std::sync::Arc;

use axum::Router;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::App;
use super::access::OPEN;
use super::error::Failure;
use super::lexicon::More;
use crate::{Method, Order};

#[derive(OpenApi)]
#[openapi(components(schemas(Failure, Method, Order, More)), tags(
    (name = "text", description = "Units, predictability and study lists for your text"),
    (name = "lexicon", description = "What a model has learned"),
    (name = "service", description = "Models, health and metrics"),
))]
struct Base;

fn describe(handlers: utoipa::openapi::OpenApi) -> Value {
    let mut api =
        serde_json::to_value(Base::openapi().merge_from(handlers)).expect("it is plain data");
    api["info"] = json!({
        "title": "Phrasewise",
        "version": env!("CARGO_PKG_VERSION"),
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "license": {"name": "MIT", "identifier": "MIT"},
    });
    api["components"]["securitySchemes"] = json!({"key": {"type": "http", "scheme": "bearer", "description": "Needed only if the server has `--api-key`."}});
    // The docs page fills in a form's fields with made-up values unless they have a default. An empty one counts as left out.
    for form in ["StudyForm", "ExtractForm"] {
        let fields =
            api["components"]["schemas"][form]["properties"].as_object_mut().into_iter().flatten();
        for (_, field) in fields.filter(|(name, _)| *name != "file") {
            *field = json!({"anyOf": [{"type": "string", "const": ""}, field], "default": "", "description": field["description"].as_str().unwrap_or("")});
        }
    }
    for (path, item) in api["paths"]
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter(|(path, _)| !OPEN.contains(&path.as_str()))
    {
        for operation in item.as_object_mut().into_iter().flat_map(|item| item.values_mut()) {
            let (has_body, is_service) =
                (operation.get("requestBody").is_some(), operation["tags"][0] == "service");
            let errors = [
                (400, "The body is not JSON, or not a form", has_body),
                (401, "The server has API keys, and the request has none of them", true),
                (403, "The server does not answer to the name in the Host header", true),
                (404, "There is no such model or entry", !is_service && path != "/extract"),
                (408, "The body arrived too slowly", has_body),
                (413, "The body or its text is over the limit", has_body),
                (
                    422,
                    "A field is unknown, invalid or over its limit, or a file is unreadable",
                    !is_service,
                ),
                (429, "The client is over the rate limit; see Retry-After", true),
                (503, "The server is full, or the model is damaged; see Retry-After", !is_service),
            ];
            for (status, description, _) in errors.into_iter().filter(|error| error.2) {
                let content = json!({"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}});
                operation["responses"][status.to_string()] =
                    json!({"description": description, "content": content});
            }
            let parameters =
                operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten();
            for parameter in parameters.filter(|parameter| {
                parameter["in"] == "query" && parameter["schema"]["type"] != "string"
            }) {
                // An empty one counts as left out.
                parameter["schema"] =
                    json!({"anyOf": [parameter["schema"], {"type": "string", "const": ""}]});
            }
            operation["security"] = json!([{}, {"key": []}]);
        }
    }
    api
}

pub fn routes(handlers: utoipa::openapi::OpenApi) -> Router<Arc<App>> {
    let docs = SwaggerUi::new("/docs").external_url_unchecked("/openapi.json", describe(handlers));
    // The default validator is another site's service.
    docs.config(Config::default().validator_url("none").use_base_layout().try_it_out_enabled(true))
        .into()
}
