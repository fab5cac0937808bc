//! Which entry is meant by an id, or by a phrase in any of its forms.

use foldhash::HashMap;
use itertools::Itertools;

use super::citation::Citer;
use super::phrases::Scene;
use super::{Finder, Text};
use crate::model::{EntryId, id};
use crate::text::Kind;

impl Finder {
    /// The entry that has this id, or had it in an earlier release.
    pub fn entry_of_id(&self, id: &str) -> Option<EntryId> {
        let spelling = id::decode(&self.language, id)?;
        self.lexicon.find(&spelling).or_else(|| self.entry_of_former(&spelling))
    }

    /// Release 0.1 spelled an id with its words' Snowball stems, and left out any gap.
    fn entry_of_former(&self, spelling: &str) -> Option<EntryId> {
        // A migrated model knows its own for certain. Those of any other are worked out.
        let known = &self.contents.former_ids;
        let migrated = known
            .binary_search_by(|(former, _)| (**former).cmp(spelling))
            .ok()
            .and_then(|at| self.lexicon.find(&known[at].1));
        if migrated.is_some() || spelling.starts_with(char::is_uppercase) && self.finds_names() {
            return migrated;
        }
        let stemmed = self.lexicon.former.get_or_init(|| self.former_spellings()).get(spelling);
        let spelled =
            || self.entries_spelled(&self.language.join(spelling.split(' '))).first().copied();
        stemmed.and_then(|&id| self.lexicon.find(&self.lexicon[id].spelling)).or_else(spelled)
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
                let mut lemma = |word: &String| {
                    let lemma = || {
                        language
                            .analyse(word)
                            .whole
                            .reading(|class| class.is_verb())
                            .map_or(word.clone(), |verb| verb.lemma.clone())
                    };
                    language.stem(lemmas.entry(word.clone()).or_insert_with(lemma)).into_owned()
                };
                former.insert(words.iter().map(&mut lemma).join(" "), id);
                former.insert(words.iter().map(|word| language.stem(word)).join(" "), id);
                former.insert(
                    words
                        .iter()
                        .filter(|word| !is_placeholder(word))
                        .map(|word| language.stem(word))
                        .join(" "),
                    id,
                );
            }
        }
        former
    }

    /// Every phrase that `query` cites or is a form of, the closest first. It may fill their gaps.
    pub fn entries_spelled(&self, query: &str) -> Vec<EntryId> {
        self.entries_cited(&mut Citer::new(&self.language), query)
    }

    pub fn entries_cited(&self, citer: &mut Citer, query: &str) -> Vec<EntryId> {
        let spellings =
            citer.spellings(query).into_iter().chain([id::spell_name(&self.language, query)]);
        let mut entries: Vec<_> = spellings
            .filter_map(|spelling| self.lexicon.find(&spelling))
            .chain(self.entries_filled(query))
            .unique()
            .collect();
        entries.sort_by_key(|&id| {
            (
                self.lexicon[id].phrase != query,
                self.lexicon.worth(id) < crate::model::DEFAULT_MIN_SCORE,
            )
        });
        entries
    }

    /// Those whose patterns fit the query from its first word to its last.
    fn entries_filled(&self, query: &str) -> Vec<EntryId> {
        let (mut tokens, mut found) = (Vec::new(), Vec::new());
        self.language.tokenize(query, &mut tokens);
        let is_word = |token: &crate::text::Token| matches!(token.kind, Kind::Word | Kind::Literal);
        let whole = tokens
            .iter()
            .position(is_word)
            .zip(tokens.iter().rposition(is_word))
            .map(|(first, last)| first..last + 1);
        self.with_scratch(|scratch| {
            scratch.reader.read(&self.language, query, &tokens, 0..tokens.len());
            let scene = Scene {
                language: &self.language,
                text: Text { source: query, tokens: &tokens },
                reader: &scratch.reader,
            };
            scene.fits(&self.lexicon.strong, |fit, &(entry, _)| {
                if Some(fit.places.extent()) == whole {
                    found.push((
                        fit.alignment.lacks_group,
                        usize::MAX - fit.alignment.atoms.count(),
                        entry,
                    ));
                }
            });
        });
        found.into_iter().sorted().map(|(.., entry)| entry).collect()
    }
}
