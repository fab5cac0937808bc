//! Which entry is meant by a phrase in any of its forms.

use itertools::Itertools;

use super::citation::Citer;

use super::{Finder, Text};
use crate::model::{EntryId, id};
use crate::text::{Key, Kind};

impl Finder {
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

    /// The tokens that can be forms of the lemma.
    pub fn forms_of_word(&self, text: Text, lemma: &str) -> Vec<usize> {
        let (key, mut found) = (Key::of(lemma), Vec::new());
        self.scenes(text, |scene| {
            let handles =
                scene.reader.handles(0..usize::MAX).iter().filter(|handle| handle.key == key);
            found.extend(
                handles
                    .map(|handle| scene.reader.atoms[handle.atom as usize].token as usize)
                    .dedup(),
            );
        });
        found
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
        self.scenes(Text { source: query, tokens: &tokens }, |scene| {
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
