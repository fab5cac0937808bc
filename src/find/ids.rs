//! Which entry is meant by an id, of this release or of release 0.1.

use foldhash::HashMap;

use super::Finder;
use crate::language::Class;
use crate::model::{EntryId, id};

/// By their stems: each entry, and the commonest word.
pub struct Former {
    entries: HashMap<String, EntryId>,
    words: HashMap<String, String>,
}

impl Finder {
    /// The entry that has this id, or had it in an earlier release.
    pub fn entry_of_id(&self, id: &str) -> Option<EntryId> {
        let spelling = id::decode(&self.language, id)?;
        self.lexicon.find(&spelling).or_else(|| self.entry_of_former(&spelling))
    }

    /// The entries that were one under this spelling in a migrated model, the first in its own right.
    pub fn heirs(&self, spelling: &str) -> impl Iterator<Item = EntryId> {
        let known = &self.contents.former_ids;
        let first = known.partition_point(|(former, _)| **former < *spelling);
        let own = known[first..].iter().take_while(move |(former, _)| former == spelling);
        own.filter_map(|(_, present)| self.lexicon.find(present))
    }

    /// A migrated model knows its old ids for certain. Those of any other are worked out.
    fn entry_of_former(&self, spelling: &str) -> Option<EntryId> {
        let migrated = self.heirs(spelling).next();
        if migrated.is_some() || spelling.starts_with(char::is_uppercase) && self.finds_names() {
            return migrated;
        }
        let Former { entries, words } = self.lexicon.former.get_or_init(|| self.former());
        // "figur it out" is a form of an entry, once its stems are words again.
        let unstemmed = || {
            self.language
                .join(spelling.split(' ').map(|stem| words.get(stem).map_or(stem, String::as_str)))
        };
        let spelled = |phrase: String| self.entries_spelled(&phrase).first().copied();
        (entries.get(spelling).and_then(|&id| self.lexicon.find(&self.lexicon[id].spelling)))
            .or_else(|| spelled(self.language.join(spelling.split(' '))))
            .or_else(|| spelled(unstemmed()))
    }

    fn former(&self) -> Former {
        let mut words = HashMap::default();
        let cited = self.lexicon.ids().flat_map(|id| self.lexicon[id].spelling.split(' '));
        for word in self.contents.vocabulary.words().chain(cited) {
            words.entry(self.language.stem(word).into()).or_insert_with(|| word.into());
        }
        Former { entries: self.former_spellings(), words }
    }

    fn former_spellings(&self) -> HashMap<String, EntryId> {
        let (language, lexicon) = (&self.language, &self.lexicon);
        let mut ids: Vec<_> = lexicon.ids().collect();
        // Of the entries whose stems agree, the later one keeps the id.
        ids.sort_by(|&a, &b| {
            lexicon
                .worth(a)
                .total_cmp(&lexicon.worth(b))
                .then(lexicon[a].count.cmp(&lexicon[b].count))
        });
        let (mut former, mut lemmas) = (HashMap::default(), HashMap::<String, String>::default());
        let citing = &language.rules.citing;
        let is_placeholder =
            |word: &String| citing.is_placeholder(word) || citing.possessives.has(word);
        for &id in &ids {
            for form in lexicon[id].forms.iter().map(|(form, _)| form).chain([&lexicon[id].phrase])
            {
                let words = language.words(form);
                // It stemmed the lemma of an irregular verb.
                let lemma = |word: &String| {
                    let verb = || {
                        Some(language.analyse(word).whole.reading(Class::is_verb)?.lemma.clone())
                    };
                    lemmas
                        .entry(word.clone())
                        .or_insert_with(|| verb().unwrap_or(word.clone()))
                        .clone()
                };
                former.insert(id::spell_stems(language, words.iter().map(lemma)), id);
                former.insert(id::spell_stems(language, &words), id);
                former.insert(
                    id::spell_stems(language, words.iter().filter(|word| !is_placeholder(word))),
                    id,
                );
            }
        }
        former
    }
}
