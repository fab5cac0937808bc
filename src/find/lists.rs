//! A caller's own phrases: those to find always, and those to find never.

use foldhash::HashSet;

use super::citation::{Citer, Hints};
use super::index::Index;
use super::pattern::{Gap, Pattern, Shape};
use super::phrases::{Fit, Scene};
use super::{Finder, Match, Source};
use crate::Error;
use crate::language::phrasebook::Category;
use crate::model::{EntryId, id};

/// A reply repeats a phrase for each of its uses, so its size must be bounded.
const LONGEST_ITEM: usize = 300;
/// The caller has asked for the phrase, so only a match that the judge all but rules out is dropped.
const PLAUSIBLE: f32 = 0.02;

/// Both lists match any form of a phrase.
#[derive(Default)]
pub struct Lists {
    pub(super) always: Vec<Always>,
    /// An `always` pattern has its number. A `never` pattern has none, and strikes out what it covers exactly.
    patterns: Option<Index<Option<u32>>>,
    never: HashSet<String>,
}

pub(super) struct Always {
    pub phrase: String,
    pub spelling: String,
    /// The lexicon's entry for it.
    pub entry: Option<EntryId>,
}

impl Lists {
    /// An item of `never` is a phrase or an id.
    pub fn new(
        finder: &Finder,
        always: &[impl AsRef<str>],
        never: &[impl AsRef<str>],
    ) -> Result<Self, Error> {
        let (always, never) = (always.iter().map(AsRef::as_ref), never.iter().map(AsRef::as_ref));
        if let Some(long) =
            always.clone().chain(never.clone()).find(|item| item.len() > LONGEST_ITEM)
        {
            let flaw = format!("has {} bytes, and the limit is {LONGEST_ITEM}", long.len());
            return Err(Error::Phrase {
                phrase: long.chars().take(20).chain(['…']).collect(),
                flaw,
            });
        }
        let (mut lists, mut patterns, mut citer) =
            (Self::default(), Vec::new(), Citer::new(&finder.language));
        for item in never {
            let entries = match id::decode(&finder.language, item) {
                Some(spelling) => {
                    // An older id of a phrase that only `always` has is its stems, which `apply` compares.
                    lists.never.insert(spelling);
                    finder.entry_of_id(item).into_iter().collect()
                }
                None => {
                    if let Ok(cited) = citer.cite(item, Hints::default()) {
                        lists.never.insert(cited.spelling);
                        patterns.extend(cited.patterns.into_iter().map(|pattern| (pattern, None)));
                    }
                    finder.entries_cited(&mut citer, item)
                }
            };
            lists
                .never
                .extend(entries.into_iter().map(|entry| finder.lexicon[entry].spelling.clone()));
        }
        for phrase in always {
            let cited = citer.cite(phrase, Hints::default());
            let cited = cited
                .map_err(|flaw| Error::Phrase { phrase: phrase.into(), flaw: flaw.to_string() })?;
            let stems = || id::spell_stems(&finder.language, finder.language.words(phrase));
            if !lists.never.is_empty() && lists.never.contains(&stems()) {
                continue;
            }
            let name = || finder.lexicon.find(&id::spell_name(&finder.language, phrase));
            let entry = finder.lexicon.find(&cited.spelling).or_else(name);
            // The phrasebook may know what kind of phrase it is.
            let known = entry
                .and_then(|entry| finder.lexicon.category_and_level(entry, None).0)
                .filter(|category| *category != Category::Name);
            let better = known.and_then(|category| citer.cite(phrase, Hints::of(category)).ok());
            let more = better
                .into_iter()
                .flat_map(|better| better.patterns)
                .filter(|pattern| pattern.shape != cited.patterns[0].shape)
                .collect::<Vec<_>>();
            patterns.extend(cited.patterns.into_iter().chain(more).map(|pattern| {
                (Pattern { is_wanted: true, ..pattern }, Some(lists.always.len() as u32))
            }));
            lists.always.push(Always { phrase: phrase.into(), spelling: cited.spelling, entry });
        }
        lists.patterns =
            (!patterns.is_empty()).then(|| Index::new(finder.language.rules, patterns));
        Ok(lists)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.patterns.is_none() && self.never.is_empty()
    }

    /// Adds the matches of `always`, and takes away those of `never`.
    pub(super) fn apply(&self, finder: &Finder, scene: &Scene, matches: &mut Vec<Match>) {
        let mut struck = HashSet::default();
        if let Some(patterns) = &self.patterns {
            // One match from each place is enough to choose from, and bounds the judge's work.
            let mut last = None;
            scene.fits(patterns, |fit, number| match *number {
                None => _ = struck.insert(fit.places),
                Some(_)
                    if last.is_some_and(|(head, size)| {
                        head == fit.alignment.head && size > fit.places.count()
                    }) => {}
                Some(number) => {
                    let verdict =
                        if is_as_cited(fit) { 1.0 } else { scene.describe(fit).verdict() };
                    if verdict >= PLAUSIBLE {
                        // Among the caller's phrases, the longer wins, and then the likelier.
                        matches.push(scene.unit(fit, Source::Always(number), 0.9 + 0.1 * verdict));
                        last = Some((fit.alignment.head, fit.places.count()));
                    }
                }
            });
        }
        if !self.never.is_empty() {
            matches.retain(|unit| {
                !struck.contains(&unit.places)
                    && !self.never.contains(&*finder.spelling(scene.text, unit, self))
            });
        }
    }
}

/// Whether the words stand together in their order, or apart only where the caller wrote `…`.
fn is_as_cited(Fit { pattern, alignment, .. }: &Fit) -> bool {
    let skipped = alignment.atoms.extent().len() - alignment.atoms.count();
    let is_plain = !alignment.is_reordered
        && !alignment.lacks_group
        && !alignment.changes_article
        && (pattern.shape != Shape::Verbal || alignment.misfits == 0);
    is_plain
        && (skipped == 0
            || alignment.intruders == 0
                && !pattern.takes_object
                && (skipped <= Gap::Narrow.reach() || pattern.shape != Shape::Verbal))
}
