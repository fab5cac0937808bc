//! GET /models, /healthz and /readyz.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::Shared;
use super::error::{Error, Failure, Result};
use super::registry::Served;
use crate::model::{DEFAULT_MIN_SCORE, Facts};
use crate::store::choice::{BUILT_IN, all_built_in};

#[derive(Serialize, ToSchema)]
pub struct ModelsReply {
    /// The store's, and then the built-in ones. If the store has an `fr`, the built-in one is `built-in-fr`.
    models: Vec<ModelStatus>,
    /// The cut of `phrases` when a request sets none.
    default_min_score: f32,
}

#[derive(Serialize, ToSchema)]
struct ModelStatus {
    name: String,
    /// The version that is serving. It and the facts are null if none can.
    version: Option<String>,
    /// When it was published. It is null for a built-in model.
    created: Option<String>,
    facts: Option<Facts>,
    /// Why the version that was published last is not the one serving.
    problem: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// The models, and any version that was refused
#[utoipa::path(get, path = "/models", tag = "service", responses((status = 200, description = "The models", body = ModelsReply)))]
pub async fn models(State(app): Shared) -> Json<ModelsReply> {
    let status = |name: &str, served: Option<&Served>, problem| ModelStatus {
        name: name.into(),
        version: served.map(|served| served.identity.version.clone()),
        created: served.and_then(|served| served.created.clone()),
        facts: served.map(|served| served.facts.clone()),
        problem,
    };
    let mut models: Vec<_> = app
        .registry
        .slots()
        .iter()
        .map(|(name, slot)| status(name, slot.served.as_deref(), slot.problem.clone()))
        .collect();
    for model in all_built_in() {
        let prefix =
            if models.iter().any(|stored| stored.name == model.name) { BUILT_IN } else { "" };
        let (version, facts) = model.describe().ok().unzip();
        models.push(ModelStatus {
            version,
            facts,
            ..status(&[prefix, model.name].concat(), None, None)
        });
    }
    Json(ModelsReply { models, default_min_score: DEFAULT_MIN_SCORE })
}

/// Whether the process is alive
#[utoipa::path(get, path = "/healthz", tag = "service", responses((status = 200, description = "It is", body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Whether a model is serving
#[utoipa::path(get, path = "/readyz", tag = "service", responses(
    (status = 200, description = "One is", body = Health),
    (status = 503, description = "Every model of the store is damaged", body = Failure),
))]
pub async fn readiness(State(app): Shared) -> Result<Json<Health>> {
    let slots = app.registry.slots();
    let is_ready = slots.is_empty() || slots.values().any(|slot| slot.served.is_some());
    if is_ready {
        Ok(Json(Health { status: "ok" }))
    } else {
        Err(Error::unavailable("no model could be loaded; /models says why"))
    }
}
