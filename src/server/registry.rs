//! Hot loading. One thread watches the store, loads what changed, and swaps it in. A request takes
//! one `Arc`, and so sees one version.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Context;
use arc_swap::ArcSwap;
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::error::{Error, Result};
use super::observe::Metrics;
use super::recent::Recent;
use crate::Model;
use crate::model::Facts;
use crate::store::choice::{self, BUILT_IN, BuiltIn, Stored};
use crate::store::{Name, Store, Version, contained};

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
    pub recent: Recent,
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
    /// Under both of their names. Each is loaded on first use.
    built_in: BTreeMap<String, (BuiltIn, OnceLock<Arc<Served>>)>,
    prepare: fn(&str, Version) -> Arc<Served>,
}

impl Served {
    fn new(name: &str, Version { id, created, contents, .. }: Version) -> Arc<Self> {
        let (facts, model) = (contents.facts(), Model::new(contents));
        Self::ready(name, (id, facts), created, model)
    }

    fn ready(
        name: &str,
        (id, facts): (String, Facts),
        created: Option<String>,
        model: Model,
    ) -> Arc<Self> {
        model.warm();
        // Loading needs far more memory than serving does.
        rayon::broadcast(|_| mimalloc::collect(true));
        mimalloc::collect(true);
        tracing::info!(model = name, version = id, "loaded");
        Arc::new(Self {
            identity: ModelVersion { name: name.into(), version: id },
            created,
            facts,
            model,
            recent: Recent::default(),
        })
    }
}

impl Registry {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            slots: ArcSwap::default(),
            built_in: choice::all_built_in()
                .flat_map(|model| {
                    ["", BUILT_IN]
                        .map(|prefix| ([prefix, model.name].concat(), (model, OnceLock::new())))
                })
                .collect(),
            prepare: Served::new,
        }
    }

    pub fn slots(&self) -> Arc<BTreeMap<String, Slot>> {
        self.slots.load_full()
    }

    /// The model of that name. Without one, `choose` picks it.
    pub fn get(
        &self,
        name: Option<&str>,
        choose: impl FnOnce(&[Stored]) -> String,
    ) -> Result<Arc<Served>> {
        let slots = self.slots.load();
        let stored = || slots.keys().map(String::as_str);
        let chosen = || {
            let stored = slots.iter().map(|(name, slot)| Stored {
                name,
                facts: slot.served.as_ref().map(|served| &served.facts),
            });
            choose(&stored.collect_vec()).into()
        };
        let name = &*name.map_or_else(chosen, Cow::Borrowed);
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

    pub fn for_text(&self, name: Option<&str>, text: &str) -> Result<Arc<Served>> {
        self.get(name, |stored| choice::of_text_or_usual(stored, text))
    }

    fn built_in(&self, name: &str) -> Option<Arc<Served>> {
        let (model, served) = self.built_in.get(name)?;
        let load = || {
            served.get_or_init(|| {
                let ready =
                    || anyhow::Ok(Served::ready(name, model.describe()?, None, model.load()?));
                ready().expect("a test loads each built-in model")
            })
        };
        // Other requests must not wait on this thread while it loads.
        Some(served.get().unwrap_or_else(|| tokio::task::block_in_place(load)).clone())
    }

    pub fn watch(&self, metrics: &Metrics, also: impl Fn()) -> ! {
        loop {
            std::thread::sleep(POLL);
            self.refresh(metrics);
            also();
        }
    }

    /// Fails if the store cannot be read at all.
    pub fn start(&self, metrics: &Metrics) -> anyhow::Result<()> {
        self.store.names().map(|_| self.refresh(metrics))
    }

    fn refresh(&self, metrics: &Metrics) {
        let (names, cause) = match self.store.names() {
            Ok(names) => {
                (names, format!("its files have vanished from {}", self.store.root().display()))
            }
            Err(error) => (Vec::new(), format!("{error:#}")),
        };
        let before = self.slots();
        for name in &names {
            let (old, versions) = (before.get(name.as_str()), self.store.versions(name));
            let is_settled = |old: &Slot| {
                old.tried.0 == versions && (old.problem.is_none() || old.tried.1.elapsed() < RETRY)
            };
            if !old.is_some_and(is_settled) && self.store.folder(name).exists() {
                let (served, problem) = self.load(name, old, &versions, metrics);
                self.set(
                    name,
                    Slot { served, problem, tried: (versions, Instant::now()) },
                    metrics,
                );
                mimalloc::collect(true);
            }
        }
        // Only `models remove` ends a model. One that has lost its files keeps serving.
        let missing = before.iter().filter_map(|(name, slot)| Some((name.parse().ok()?, slot)));
        for (name, old) in missing.filter(|(name, _)| !names.contains(name)) {
            if self.store.tombstone(&name).exists() {
                self.change(|slots| _ = slots.remove(name.as_str()));
                tracing::info!(model = name.as_str(), "removed");
            } else if old.problem.as_ref() != Some(&cause) {
                let tried = (Default::default(), Instant::now());
                self.set(
                    &name,
                    Slot { served: old.served.clone(), problem: Some(cause.clone()), tried },
                    metrics,
                );
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut BTreeMap<String, Slot>)) {
        let mut slots = (*self.slots()).clone();
        change(&mut slots);
        self.slots.store(slots.into());
    }

    /// Raises the alarm for a new problem.
    fn set(&self, name: &Name, slot: Slot, metrics: &Metrics) {
        if slot.problem.is_some()
            && self.slots().get(name.as_str()).is_none_or(|old| old.problem != slot.problem)
        {
            metrics.load_failures.inc();
            let serving = slot.served.as_ref().map(|served| &served.identity.version);
            tracing::error!(
                model = name.as_str(),
                problem = slot.problem,
                serving,
                "the current version is unusable; the last good one serves, if there is one"
            );
        }
        self.change(|slots| _ = slots.insert(name.to_string(), slot));
    }

    /// The newest version that loads, and the first problem on the way to it. One that is serving gives way only to the current one.
    fn load(
        &self,
        name: &Name,
        old: Option<&Slot>,
        (versions, problem): &(Vec<String>, Option<String>),
        metrics: &Metrics,
    ) -> (Option<Arc<Served>>, Option<String>) {
        let (serving, mut problem) = (old.and_then(|old| old.served.clone()), problem.clone());
        let tries = match &serving {
            Some(served) => {
                usize::from(problem.is_none() && versions.first() != Some(&served.identity.version))
            }
            None => versions.len(),
        };
        for id in versions.iter().take(tries) {
            let load = |version| {
                contained(|| Ok((self.prepare)(name.as_str(), version)))
                    .with_context(|| format!("version {id} of {name} is refused"))
            };
            match self.store.read_version(name, id).and_then(load) {
                Ok(served) => {
                    metrics.loads.inc();
                    return (Some(served), problem);
                }
                Err(error) => _ = problem.get_or_insert(format!("{error:#}")),
            }
        }
        (serving, problem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No model is known to panic, so the loader here does it for one version.
    #[test]
    fn a_panic_in_loading_costs_only_that_version() {
        let (folder, metrics) = (tempfile::tempdir().unwrap(), Metrics::default());
        let (store, trainer) = (Store::new(folder.path()), crate::Trainer::new("nl").unwrap());
        let trained = trainer.texts(["af en toe. ".repeat(9)]).unwrap();
        let prepare = |name: &str, version: Version| {
            assert!(name != "a" || version.id.starts_with('1'), "on purpose");
            Served::new(name, version)
        };
        let versions = ["a", "a", "b"].map(|name| store.publish(name, &trained).unwrap());
        let registry = Registry { prepare, ..Registry::new(store.clone()) };
        registry.start(&metrics).unwrap();
        let serving = |name| registry.for_text(Some(name), "").unwrap().identity.version.clone();
        assert_eq!([&serving("a"), &serving("b")], [&versions[0], &versions[2]]);
        assert!(registry.slots()["a"].problem.as_ref().unwrap().contains("on purpose"));
        let later = ["a", "b"].map(|name| store.publish(name, &trained).unwrap());
        registry.refresh(&metrics);
        assert_eq!([&serving("a"), &serving("b")], [&versions[0], &later[1]]);
        assert_eq!(metrics.load_failures.get(), 2);
    }
}
