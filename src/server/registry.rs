//! Hot loading. One thread watches the store, loads what changed, and swaps it in. A request takes
//! one `Arc`, and so sees one version.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::error::{Error, Result};
use super::observe::Metrics;
use crate::model::Facts;
use crate::store::choice::{self, BuiltIn, ENGLISH};
use crate::store::{Name, Store, Version};
use crate::{Method, Model};

const POLL: Duration = Duration::from_millis(100);
/// A refusal may pass, as when its cause was a lack of memory or a copy in progress.
const RETRY: Duration = Duration::from_secs(5);

/// Which model answered.
#[derive(Clone, Serialize, ToSchema)]
pub struct ModelVersion {
    #[schema(example = "en")]
    pub name: String,
    #[schema(example = "3-9f2c41d0a7b3e815")]
    pub version: String,
}

pub struct Served {
    pub identity: ModelVersion,
    pub created: Option<String>,
    pub facts: Facts,
    pub model: Model,
}

#[derive(Clone)]
pub struct Slot {
    pub served: Option<Arc<Served>>,
    pub problem: Option<String>,
    /// What the store said of its versions when they were last tried, and when that was.
    tried: ((Vec<String>, Option<String>), Instant),
}

pub struct Registry {
    store: Store,
    slots: ArcSwap<BTreeMap<String, Slot>>,
    /// Each is loaded on first use.
    built_in: Vec<(BuiltIn, OnceLock<Arc<Served>>)>,
}

impl Served {
    fn new(name: &str, Version { id, created, contents, .. }: Version) -> Arc<Self> {
        let (facts, model) = (contents.facts(), Model::new(contents));
        // The other methods' indexes are large and seldom wanted, so each waits for its first search.
        rayon::join(|| model.finder.warm(), || _ = model.lookup().catalogue(Method::Phrases));
        tracing::info!(model = name, version = id, "loaded");
        Arc::new(Self {
            identity: ModelVersion { name: name.into(), version: id },
            created,
            facts,
            model,
        })
    }
}

impl Registry {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            slots: ArcSwap::default(),
            built_in: choice::all_built_in().map(|model| (model, OnceLock::new())).collect(),
        }
    }

    pub fn slots(&self) -> Arc<BTreeMap<String, Slot>> {
        self.slots.load_full()
    }

    /// The model of that name. Without one, it is the only stored model of the language `code`, or the
    /// only one at all; and if there is none, the built-in model.
    pub fn get(&self, name: Option<&str>, code: Option<&str>) -> Result<Arc<Served>> {
        let slots = self.slots.load();
        let stored = || slots.keys().map(String::as_str);
        let only = || {
            let fits = |slot: &Slot| {
                slot.served
                    .as_ref()
                    .zip(code)
                    .is_none_or(|(served, code)| served.model.finder.language.code() == code)
            };
            match slots.iter().filter(|(_, slot)| fits(slot)).at_most_one() {
                Ok(Some((name, _))) => Ok(name.as_str()),
                Ok(None) => {
                    Ok(code.filter(|code| choice::built_in(code).is_some()).unwrap_or(ENGLISH))
                }
                Err(_) => Err(Error::invalid(format!(
                    "there are several models; choose one with `model`: {}",
                    stored().join(", ")
                ))),
            }
        };
        let name = name.map_or_else(only, Ok)?;
        match slots.get(name) {
            Some(Slot { served: Some(served), .. }) => Ok(served.clone()),
            Some(Slot { problem, .. }) => {
                Err(Error::unavailable(problem.clone().unwrap_or_default()))
            }
            None => self.built_in(name).ok_or_else(|| {
                Error::unknown_model(choice::unknown(name, &stored().collect_vec()).to_string())
            }),
        }
    }

    fn built_in(&self, name: &str) -> Option<Arc<Served>> {
        let (model, served) = self.built_in.iter().find(|(model, _)| model.name == name)?;
        let load = || {
            served.get_or_init(|| {
                Served::new(name, model.read().expect("a test loads each built-in model"))
            })
        };
        // Other requests must not wait on this thread while it loads.
        Some(served.get().unwrap_or_else(|| tokio::task::block_in_place(load)).clone())
    }

    pub fn watch(&self, metrics: &Metrics, also: impl Fn()) -> ! {
        let mut failed = false;
        loop {
            std::thread::sleep(POLL);
            let refreshed =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.refresh(metrics)));
            if let (Ok(Err(error)), false) = (&refreshed, failed) {
                tracing::error!(error = format!("{error:#}"), "the loaded models stay as they are");
            }
            failed = !matches!(refreshed, Ok(Ok(())));
            also();
        }
    }

    pub fn refresh(&self, metrics: &Metrics) -> anyhow::Result<()> {
        let (names, mut slots) = (self.store.names()?, (*self.slots()).clone());
        for name in &names {
            let (old, versions) = (slots.get(name.as_str()), self.store.versions(name));
            let is_settled = |old: &Slot| {
                old.tried.0 == versions && (old.problem.is_none() || old.tried.1.elapsed() < RETRY)
            };
            if !old.is_some_and(is_settled) {
                slots.insert(name.to_string(), self.load(name, old, versions, metrics));
                self.slots.store(Arc::new(slots.clone()));
                // Loading needs far more memory than serving does.
                rayon::broadcast(|_| mimalloc::collect(true));
                mimalloc::collect(true);
            }
        }
        // Only `models remove` takes the folder away. A model that lost its files keeps serving.
        let before = slots.len();
        slots.retain(|name, _| self.store.root().join(name).exists());
        if slots.len() < before {
            self.slots.store(Arc::new(slots));
        }
        Ok(())
    }

    fn load(
        &self,
        name: &Name,
        old: Option<&Slot>,
        versions: (Vec<String>, Option<String>),
        metrics: &Metrics,
    ) -> Slot {
        let (mut served, mut problem) =
            (old.and_then(|old| old.served.clone()), versions.1.clone());
        let read = match (&served, versions.0.first()) {
            (Some(served), Some(current))
                if served.identity.version != *current && problem.is_none() =>
            {
                Some(self.store.read_version(name, current))
            }
            (Some(_), _) => None,
            (None, _) => Some(self.store.read(name)),
        };
        match read {
            Some(Ok(version)) => {
                problem = version.problem.clone();
                served = Some(Served::new(name.as_str(), version));
                metrics.loads.inc();
            }
            Some(Err(error)) => problem = Some(format!("{error:#}")),
            None => {}
        }
        if problem.is_some() && problem != old.and_then(|old| old.problem.clone()) {
            metrics.load_failures.inc();
            let serving = served.as_ref().map(|served| &served.identity.version);
            tracing::error!(
                model = name.as_str(),
                problem,
                serving,
                "the current version is refused; the last good one serves, if there is one"
            );
        }
        Slot { served, problem, tried: (versions, Instant::now()) }
    }
}
