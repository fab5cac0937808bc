//! The entries of the `phrases` method: the corpus's, the phrasebook's and the dictionaries', with
//! one entry for each id, and their patterns.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::citation::{Cited, Citer, Hints};
use super::ids::Former;
use super::index::Index;
use super::listings::{Listing, Origin};
use super::pattern::Pattern;
use crate::flat::{Lazy, Paged, PairMap};
use crate::language::phrasebook::Category;
use crate::language::{Class, Language};
use crate::model::{
    Contents, DEFAULT_MIN_SCORE, Entry, EntryId, Habits, Logit, PhraseKind, id, sigmoid,
};
use crate::text::{Key, is_known};

/// What a corpus's phrase loses in log odds because the language's phrasebook passed it over.
const PASSED_OVER: f32 = 1.25;

/// The log odds of a general dictionary's phrase that the lexicon lacks: if it has two words of
/// some weight that the corpus does not show together, and otherwise.
const SPECIAL: f32 = 0.5;
const ORDINARY: f32 = -2.0;
/// Uses in a million words from which a word has no weight.
const COMMON: f32 = 100.0;

/// Each pattern belongs to an entry, and has that entry's worth.
pub type Patterns = Index<(EntryId, f32)>;

#[derive(Serialize, Deserialize)]
pub struct Lexicon {
    /// The corpus's, in the order of their spellings, and then the others.
    entries: Paged<Entry>,
    learned: usize,
    /// By the key of each spelling: one more than its entry's number.
    spellings: PairMap,
    /// By entry.
    pub(super) listings: Paged<Vec<Listing>>,
    /// The patterns of the entries that can reach the default cut.
    pub(super) strong: Patterns,
    weak: Lazy<Patterns>,
    #[serde(skip)]
    pub(super) former: OnceLock<Former>,
}

impl Lexicon {
    /// Takes the phrases out of `contents`.
    pub fn new(language: &Language, contents: &mut Contents) -> Self {
        let entries = std::mem::take(&mut contents.phrases);
        let (weak, former) = Default::default();
        let keys = entries.iter().map(|entry| Key::of(&entry.spelling).into());
        let mut lexicon = Self {
            learned: entries.len(),
            spellings: PairMap::numbering(keys, 1),
            listings: entries.iter().map(|_| Vec::new()).collect(),
            entries: entries.into_iter().collect(),
            strong: Index::new(language.rules, Vec::new()),
            weak,
            former,
        };
        let phrasebook: Vec<_> =
            language.phrasebook().filter(|_| !contents.settings.corpus_only).collect();
        if !phrasebook.is_empty() {
            lexicon.pass_over(language);
        }
        let rows = contents.dictionaries.iter().enumerate().flat_map(|(number, dictionary)| {
            dictionary.entries.iter().enumerate().map(move |(row, (phrase, _))| {
                (&**phrase, Origin::Dictionary { number, row, is_general: dictionary.is_general })
            })
        });
        // The phrasebook is read first, since it knows the category of a phrase that both have.
        let rows: Vec<_> = phrasebook
            .iter()
            .map(|row| (row.phrase, Origin::Phrasebook(*row)))
            .chain(rows)
            .collect();
        let cited = cite_all(language, &rows, |citer, &(phrase, origin)| match origin {
            Origin::Phrasebook(row) => (None, citer.cite(phrase, Hints::of(row.category))),
            Origin::Dictionary { .. } if citer.is_name(phrase) => (
                Some(citer.cite(phrase, Hints::of(Category::Name))),
                citer.cite(&phrase.to_lowercase(), Hints::default()),
            ),
            Origin::Dictionary { .. } => (None, citer.cite(phrase, Hints::default())),
        });
        let mut capitalised = vec![0; contents.dictionaries.len()];
        for (&(_, origin), (as_name, _)) in rows.iter().zip(&cited) {
            if let (Origin::Dictionary { number, .. }, Some(_)) = (origin, as_name) {
                capitalised[number] += 1;
            }
        }
        let in_title_case = |origin| matches!(origin, Origin::Dictionary { number, .. } if capitalised[number] * 2 > contents.dictionaries[number].entries.len());
        let (mut patterns, mut aliases, mut titles) = (Vec::new(), Vec::new(), Vec::new());
        for ((phrase, origin), (as_name, as_phrase)) in rows.into_iter().zip(cited) {
            let (kind, phrase, cited, title) = match (as_name, as_phrase) {
                (None, cited) => (PhraseKind::Phrase, phrase.into(), cited, None),
                (Some(Ok(name)), Ok(cited))
                    if lexicon.is_title(
                        language,
                        contents,
                        &name,
                        &cited,
                        in_title_case(origin),
                    ) =>
                {
                    (PhraseKind::Phrase, phrase.to_lowercase(), Ok(cited), Some(name.spelling))
                }
                (Some(name), _) => (PhraseKind::Name, phrase.into(), name, None),
            };
            let Ok(Cited { spelling, patterns: own, other_spellings }) = cited else { continue };
            let entry = lexicon.list(
                contents,
                Entry { spelling, phrase, kind, ..Entry::default() },
                Listing { origin, takes_object: own.iter().any(|pattern| pattern.takes_object) },
            );
            patterns.extend(own.into_iter().map(|pattern| (pattern, entry, origin)));
            titles.extend(title.map(|title| (title, entry)));
            aliases.extend(other_spellings.into_iter().map(|spelling| (spelling, entry)));
        }
        aliases.into_iter().for_each(|(spelling, entry)| lexicon.alias(spelling, entry));
        titles.retain(|(title, _)| lexicon.find(title).is_none());
        titles.iter().for_each(|(title, entry)| lexicon.spell(title, *entry));
        let mut patterns = lexicon.without_repeats(patterns);
        patterns.extend(lexicon.learned_patterns(language, true));
        for (pattern, (id, _)) in &patterns {
            let category = &mut lexicon.entries[id.0 as usize].category;
            *category = category.or(pattern.category());
        }
        Self { strong: Index::new(language.rules, patterns), ..lexicon }
    }

    fn pass_over(&mut self, language: &Language) {
        for at in 0..self.entries.len() {
            if let Entry { kind: PhraseKind::Phrase, logit, .. } = &mut self.entries[at] {
                *logit = Logit::new(logit.get() - PASSED_OVER);
            }
        }
        let rejected: Vec<_> = language.rejected().collect();
        for spelling in
            cite_all(language, &rejected, |citer, form| citer.spellings(form)).into_iter().flatten()
        {
            if let Some(EntryId(at)) = self.find(&spelling) {
                let logit = &mut self.entries[at as usize].logit;
                *logit = Logit::new(-3.0).min(*logit);
            }
        }
    }

    /// Whether a row with capitals is a phrase written as a title, as "Give Up" is, and no name.
    fn is_title(
        &self,
        language: &Language,
        contents: &Contents,
        name: &Cited,
        phrase: &Cited,
        in_title_case: bool,
    ) -> bool {
        let is_small = |word: &String| match contents.vocabulary.id(word) {
            id if is_known(id) => contents.capital_share(id) < 0.8,
            _ => !matches!(language.analyse(word).pieces()[0].class(), Class::Name | Class::Other),
        };
        let is_in_phrasebook = self
            .find(&phrase.spelling)
            .is_some_and(|id| self.category_and_level(id, None).1.is_some());
        let is_known_name = self.find(&name.spelling).is_some_and(|id| self[id].count > 0);
        let words = || language.words(&name.spelling);
        in_title_case && is_in_phrasebook
            || !is_known_name && (is_in_phrasebook || in_title_case && words().iter().all(is_small))
    }

    /// Adds a row to the entry that has its spelling, which is `new` if there is none.
    fn list(&mut self, contents: &Contents, mut new: Entry, listing: Listing) -> EntryId {
        let language = &contents.settings.language;
        if let Origin::Phrasebook(_) = listing.origin {
            new.phrase = headword(language, &new.phrase);
        }
        // Where every noun has a capital, only the corpus can tell that a row is a name.
        let is_unsure = language.rules.capitalises_nouns
            && matches!(listing.origin, Origin::Dictionary { .. })
            && !language.capitals_mark_nouns(&language.words(&new.phrase));
        let name = || self.find(&id::spell_name(language, &new.phrase)).filter(|_| is_unsure);
        let id = self.find(&new.spelling).or_else(name).unwrap_or_else(|| {
            let count = contents.count(&language.words(&new.phrase));
            let id = EntryId(self.entries.len() as u32);
            self.spell(&new.spelling, id);
            self.listings.push(Vec::new());
            let logit = if listing.origin.vouches()
                || is_special(language, contents, &new.spelling, count)
            {
                SPECIAL
            } else {
                ORDINARY
            };
            self.entries.push(Entry {
                count,
                logit: Logit::new(logit),
                is_listed: true,
                ..new.clone()
            });
            id
        });
        let listings = &mut self.listings[id.0 as usize];
        let entry = &mut self.entries[id.0 as usize];
        // A row's own wording is better than the corpus's, and the shortest is the headword.
        if matches!(listing.origin, Origin::Phrasebook(_))
            && (listings.is_empty() || new.phrase.len() < entry.phrase.len())
        {
            entry.phrase = new.phrase;
        }
        listings.push(listing);
        id
    }

    /// "se souvenir de" is a form of "se souvenir (de qqch)", unless a row gives it by itself.
    fn alias(&mut self, spelling: String, id: EntryId) {
        match self.find(&spelling) {
            Some(own) if self.is_given(own) => return,
            Some(EntryId(at)) => {
                let form = &mut self.entries[at as usize];
                let (count, forms) = (form.count, std::mem::take(&mut form.forms));
                form.logit = Logit::NEVER;
                let entry = &mut self.entries[id.0 as usize];
                entry.count = entry.count.max(count);
                entry.forms.extend(forms);
                entry.forms.sort_by_key(|form| std::cmp::Reverse(form.1));
            }
            None => {}
        }
        self.spell(&spelling, id);
    }

    fn spell(&mut self, spelling: &str, id: EntryId) {
        self.spellings.set(Key::of(spelling).into(), id.0 + 1);
    }

    /// A dictionary has a row for each sense, and one pattern serves them all.
    fn without_repeats(
        &self,
        mut patterns: Vec<(Pattern, EntryId, Origin)>,
    ) -> Vec<(Pattern, (EntryId, f32))> {
        patterns.sort_by_key(|&(_, entry, _)| entry);
        let mut kept: Vec<(Pattern, (EntryId, f32))> = Vec::new();
        // Otherwise the entry keeps the pattern that its worth earns it.
        let is_strong = |entry: EntryId| {
            entry.0 as usize >= self.learned
                && !self.is_given(entry)
                && self.worth(entry) >= DEFAULT_MIN_SCORE
        };
        patterns.retain(|&(_, entry, origin)| origin.vouches() || is_strong(entry));
        for (mut pattern, entry, origin) in patterns {
            let mut own = kept.iter().rev().take_while(|(_, owner)| owner.0 == entry);
            if let Origin::Phrasebook(row) = origin {
                pattern.literal = Some(row.literal);
            } else if own.any(|(known, _)| *known == pattern) {
                continue;
            }
            kept.push((pattern, (entry, self.worth(entry))));
        }
        kept
    }

    fn learned_patterns(
        &self,
        language: &Language,
        strong: bool,
    ) -> Vec<(Pattern, (EntryId, f32))> {
        let is_wanted = |id: &EntryId| {
            (self[*id].score() >= DEFAULT_MIN_SCORE) == strong
                && !self.is_given(*id)
                && self[*id].logit != Logit::NEVER
        };
        let ids: Vec<_> = self
            .ids()
            .take(if strong { self.learned } else { usize::MAX })
            .filter(is_wanted)
            .collect();
        let cited = cite_all(language, &ids, |citer, &id| match &self[id] {
            Entry { phrase, is_listed: true, category, .. } => {
                citer.cite(phrase, Hints { category: *category, habits: None })
            }
            Entry { phrase, habits, kind, .. } => {
                citer.cite(phrase, Hints::learned(*habits, *kind))
            }
        });
        let owned = ids.into_iter().zip(cited).filter_map(|(id, cited)| {
            Some((cited.ok()?.patterns.swap_remove(0), (id, self[id].score())))
        });
        owned.collect()
    }

    /// The patterns of the other entries, which only a lower cut needs.
    pub(super) fn weak(&self, language: &Language) -> &Patterns {
        // A thread that waits for this must not be lent to the work of making it.
        self.weak.get_or_init(|| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()
                .expect("a thread can be started");
            let build = || {
                pool.install(|| Index::new(language.rules, self.learned_patterns(language, false)))
            };
            std::thread::scope(|scope| scope.spawn(build).join().expect("citing does not panic"))
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        (0..self.entries.len() as u32).map(EntryId)
    }

    pub fn find(&self, spelling: &str) -> Option<EntryId> {
        self.spellings.get(Key::of(spelling).into()).checked_sub(1).map(EntryId)
    }

    /// Whether the phrasebook has it, or a dictionary of phrases.
    pub fn is_given(&self, id: EntryId) -> bool {
        self.listings[id.0 as usize].iter().any(|listing| listing.origin.vouches())
    }

    /// How likely it is to be worth knowing. A phrase that is given is.
    pub fn worth(&self, id: EntryId) -> f32 {
        if self.is_given(id) { 1.0 } else { sigmoid(self[id].logit.get()) }
    }
}

impl std::ops::Index<EntryId> for Lexicon {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id.0 as usize]
    }
}

/// The ranker has seen what the corpus has often, and dropped it.
fn is_special(language: &Language, contents: &Contents, spelling: &str, count: u64) -> bool {
    let has_weight = |word: &&String| {
        let uses = contents.table.count(contents.vocabulary.id(word));
        contents.per_million(uses) < COMMON
            && !language.rules.citing.is_placeholder(word)
            && !language.analyse(word).whole.class().is_closed()
    };
    count == 0 && language.words(spelling).iter().filter(has_weight).count() >= 2
}

/// Works through `items` in order on all cores, with one citer for each.
pub fn cite_all<T: Sync, R: Send>(
    language: &Language,
    items: &[T],
    cite: impl Fn(&mut Citer, &T) -> R + Sync,
) -> Vec<R> {
    let share = items.len().div_ceil(rayon::current_num_threads()).max(1);
    let cite_share = |items: &[T]| {
        let mut citer = Citer::new(language);
        items.iter().map(|item| cite(&mut citer, item)).collect::<Vec<_>>()
    };
    items.par_chunks(share).flat_map_iter(cite_share).collect()
}

/// "look sth up" is shown as "look up", and "rely on sb" as "rely on". Other placeholders show where the gap is.
pub fn headword(language: &Language, phrase: &str) -> String {
    let (rules, mut words) = (language.rules, phrase.split(' ').collect::<Vec<_>>());
    let is_placeholder = |words: &[&str]| {
        let written = words.iter().map(|word| language.fold(word)).join("_");
        rules.citing.is_placeholder(&written)
    };
    if let Some(length) = [2, 1]
        .into_iter()
        .find(|&length| words.len() > length && is_placeholder(&words[words.len() - length..]))
    {
        words.truncate(words.len() - length);
    }
    if let [_, object, particle] = words[..]
        && rules.words.particles.has(particle)
        && is_placeholder(&[object])
    {
        words.remove(1);
    }
    let first = words.iter().position(|word| !is_placeholder(&[word])).unwrap_or(0);
    words[first..].join(" ")
}

impl Citer<'_> {
    /// The spellings that an entry could have, if it is cited so or has this form.
    pub fn spellings(&mut self, form: &str) -> Vec<String> {
        let spell = |frozen| {
            let (phrase, habits) = self.cite_form(form, Habits { frozen, gap_after: 0 }, false);
            Some(self.cite(&phrase, Hints::learned(habits, PhraseKind::Phrase)).ok()?.spelling)
        };
        let mut spellings: Vec<_> = [false, true].into_iter().filter_map(spell).collect();
        // A list's phrase may have placeholders, and a category that keeps its words from inflecting.
        let hints = [Hints::default(), Hints::of(Category::Adverb), Hints::of(Category::Noun)];
        spellings.splice(
            ..0,
            hints.into_iter().filter_map(|hints| Some(self.cite(form, hints).ok()?.spelling)),
        );
        spellings.into_iter().unique().collect()
    }
}
