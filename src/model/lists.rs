//! A caller's own phrases: those to find always, and those to find never.

use anyhow::{Result, anyhow, ensure};
use foldhash::HashSet;

use super::{Label, Model};
use crate::lexicon::phrases::{Match, PhraseKind, Source, Text, Trie, WIDEST_GAP, parse_listing};
use crate::ngram::LONGEST;
use crate::text::{BREAK, Kind, Vocabulary};

/// A reply repeats a phrase for each of its uses, so its size must be bounded.
const LONGEST_ITEM: usize = 300;

/// Both lists match any form of a phrase.
#[derive(Default)]
pub struct Lists {
    always: Option<Always>,
    never_ids: HashSet<String>,
    /// The stems of each phrase.
    never: HashSet<Vec<String>>,
}

struct Always {
    stems: Vocabulary,
    trie: Trie,
    labels: Vec<Label<'static>>,
}

impl Model {
    /// An item of `never` is a phrase or an id.
    #[doc(hidden)]
    pub fn lists(&self, always: &[impl AsRef<str>], never: &[impl AsRef<str>]) -> Result<Lists> {
        let longest = always
            .iter()
            .map(|item| item.as_ref().len())
            .chain(never.iter().map(|item| item.as_ref().len()))
            .max()
            .unwrap_or(0);
        ensure!(
            longest <= LONGEST_ITEM,
            "an item has {longest} bytes, and the limit is {LONGEST_ITEM}"
        );
        let mut lists = Lists::default();
        for item in never.iter().map(AsRef::as_ref) {
            if self.could_have(item) {
                lists.never_ids.insert(item.into());
                continue;
            }
            lists.never_ids.extend(
                self.entries_spelled(item).into_iter().map(|entry| self.label_of_entry(entry).id),
            );
            // A placeholder may be a word of the phrase, or stand for its gap.
            let listed = parse_listing(item, self.language()).map(|listing| listing.words);
            lists.never.extend(
                listed
                    .into_iter()
                    .chain([self.language().words(item)])
                    .map(|words| self.stems_of(&words)),
            );
        }
        if always.is_empty() {
            return Ok(lists);
        }
        let (mut stems, mut patterns, mut labels) = (Vocabulary::default(), Vec::new(), Vec::new());
        for phrase in always.iter().map(AsRef::as_ref) {
            let listing = parse_listing(phrase, self.language());
            let listing = listing.ok_or_else(|| {
                anyhow!("{phrase:?} is not 2 to {LONGEST} words without numbers or punctuation")
            })?;
            let spelled = self.stems_of(&listing.words);
            labels.push(match self.entry_of_words(&listing.words) {
                Some(entry) => self.label_of_entry(entry).into_owned(),
                None => Label {
                    id: self.id(&spelled),
                    phrase: phrase.to_owned().into(),
                    kind: PhraseKind::Phrase,
                    count: 0,
                },
            });
            patterns.push((
                spelled.iter().map(|stem| stems.add(stem)).collect::<Vec<_>>(),
                listing.gap_after,
            ));
        }
        // A phrase with a gap also stands without one.
        let paths = patterns.iter().zip(0..).flat_map(|((stems, gap_after), number)| {
            [0, *gap_after].map(|gap_after| (&stems[..], gap_after, (number, 0)))
        });
        lists.always =
            Some(Always { trie: Trie::new(stems.size(), WIDEST_GAP, paths), stems, labels });
        Ok(lists)
    }

    fn stems_of(&self, words: &[String]) -> Vec<String> {
        words.iter().map(|word| self.stemmer.stem(word).into_owned()).collect()
    }

    fn stem_at<'a>(&'a self, text: &Text, at: usize) -> std::borrow::Cow<'a, str> {
        match self.phrases.stems.of_word[text.words[at] as usize] {
            stem if crate::text::is_known(stem) => self.phrases.stems.vocabulary.word(stem).into(),
            _ => self
                .stemmer
                .stem(&self.language().fold(&text.source[text.tokens[at].span()]))
                .into_owned()
                .into(),
        }
    }
}

impl Lists {
    #[inline]
    pub(super) fn allow(&self, model: &Model, text: &Text, found: &Match) -> bool {
        let stems =
            || found.positions().map(|at| model.stem_at(text, at).into_owned()).collect::<Vec<_>>();
        let id = || model.label(text.source, text.tokens, found, self).id;
        (self.never.is_empty() || !self.never.contains(&stems()))
            && (self.never_ids.is_empty() || !self.never_ids.contains(&id()))
    }

    /// The matches of the always list, longest first.
    pub(super) fn matches(&self, model: &Model, text: &Text) -> Vec<Match> {
        let Some(always) = &self.always else { return Vec::new() };
        let stem = |at: usize| match text.tokens[at].kind {
            Kind::Word => always.stems.id(&model.stem_at(text, at)),
            Kind::Literal => crate::text::RARE,
            Kind::Punctuation | Kind::End => BREAK,
        };
        let stems: Vec<_> = (0..text.tokens.len()).map(stem).collect();
        let (mut matches, mut here) = (Vec::new(), Vec::new());
        for start in (0..stems.len()).step_by(1024) {
            always.trie.matches(&stems, start..stems.len().min(start + 1024), &mut here);
            for found in &mut here {
                if let Source::Pattern { entry, .. } = found.source {
                    found.source = Source::Listed(entry);
                }
            }
            here.retain(|found| self.allow(model, text, found));
            // Of the matches that start at one place, only the best can be wanted.
            let rank = |found: &&Match| {
                (found.extent.len() - found.gap.len(), std::cmp::Reverse(found.gap.len()))
            };
            let rivals = here.chunk_by(|a, b| a.extent.start == b.extent.start);
            matches.extend(rivals.filter_map(|rivals| rivals.iter().max_by_key(rank)).cloned());
            here.clear();
        }
        matches.sort_by_key(|found| std::cmp::Reverse(found.extent.len() - found.gap.len()));
        matches
    }

    pub(super) fn label(&self, number: u32) -> Label<'static> {
        self.always.as_ref().expect("only this list gives such matches").labels[number as usize]
            .clone()
    }
}
