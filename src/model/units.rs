//! Finds a text's units.

use std::borrow::Cow;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Lists, Method, Model};
use crate::lexicon::chunks::NO_CHUNK;
use crate::lexicon::decomposition::decompose;
use crate::lexicon::phrases::{
    DEFAULT_MIN_SCORE, Field, Match, PhraseKind, Source, StemId, Text, choose,
};
use crate::ngram::{Bits, Node, Predictability, Table};
use crate::segment::{Search, Segment};
use crate::text::{BREAK, Kind, Locator, Offsets, RARE, Span, Token, WordId};

/// Which phrase something is.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Label<'a> {
    /// Depends only on the language and the phrase, so it survives retraining.
    #[schema(example = "ZW4gbG9vayB1cA")]
    pub id: String,
    /// Its natural form, which may differ from the text's.
    #[schema(example = "look up")]
    pub phrase: Cow<'a, str>,
    pub kind: PhraseKind,
    /// How often the training corpus has it. It is 0 for what the corpus has too seldom.
    pub count: u64,
}

impl Label<'_> {
    pub(super) fn into_owned(self) -> Label<'static> {
        Label { phrase: self.phrase.into_owned().into(), ..self }
    }
}

/// A multiword unit in a text.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Unit<'a> {
    #[serde(flatten)]
    #[schema(inline)]
    pub label: Label<'a>,
    /// One half-open range, or two around a gap.
    #[schema(value_type = Vec<Vec<u32>>, example = json!([[4, 10], [14, 16]]))]
    pub spans: Vec<Span>,
    /// From 0 to 1.
    #[serde(serialize_with = "super::lookup::rounded")]
    pub score: f32,
}

/// Which units are wanted.
#[derive(Default)]
pub struct Selection {
    pub method: Method,
    /// Without one, `phrases` has its default cut and the other methods have none.
    pub min_score: Option<f32>,
    pub lists: Lists,
}

impl From<Method> for Selection {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// Scratch space for one thread.
#[derive(Default)]
pub struct Worker {
    words: Vec<WordId>,
    stems: Vec<StemId>,
    search: Search,
    field: Field,
    found: Vec<(Match, f32)>,
}

/// The chunks and their parts are far fewer than the n-grams, so a table of their own is faster.
pub(super) struct ChunkTable {
    table: Table,
    gains: Vec<Bits>,
    /// Each node's number in the full table, and its score.
    entries: Vec<(Node, f32)>,
}

impl Model {
    /// The units of a plain text under 4 GiB, in text order. No word is in two of them.
    pub fn segment(&self, text: &str, method: Method, offsets: Offsets) -> Vec<Unit<'_>> {
        let mut tokens = Vec::new();
        self.language().tokenize(text, &mut tokens);
        self.units(
            text,
            &tokens,
            &Locator::text(text, offsets, None),
            &method.into(),
            &mut Worker::default(),
        )
    }

    #[doc(hidden)]
    pub fn units(
        &self,
        text: &str,
        tokens: &[Token],
        locator: &Locator,
        selection: &Selection,
        worker: &mut Worker,
    ) -> Vec<Unit<'_>> {
        let unit = |(found, score): &(Match, f32)| Unit {
            label: self.label(text, tokens, found, &selection.lists),
            spans: found.bytes(tokens).map(|bytes| locator.locate(bytes)).collect(),
            score: *score,
        };
        self.find(text, tokens, selection, worker).iter().map(unit).collect()
    }

    /// Each unit's positions among `tokens`, and its score.
    #[doc(hidden)]
    pub fn find<'w>(
        &self,
        source: &str,
        tokens: &[Token],
        selection: &Selection,
        worker: &'w mut Worker,
    ) -> &'w [(Match, f32)] {
        let Worker { words, stems, search, field, found } = worker;
        let Selection { method, min_score, lists } = selection;
        self.number(
            source,
            tokens,
            words,
            Some(&mut *stems).filter(|_| *method == Method::Phrases),
        );
        let text = Text { source, tokens, words, stems };
        let wanted = |found: &Match| lists.allow(self, &text, found);
        found.clear();
        let mut take = |Segment { start, length, node }, score: f32| {
            let end = start + length;
            let segment = Match { source: Source::Ngram(node), extent: start..end, gap: end..end };
            if score >= min_score.unwrap_or(0.0) && wanted(&segment) {
                found.push((segment, score));
            }
        };
        let mut take_scored = |segment: Segment| {
            if segment.length > 1 {
                take(segment, self.ngram_score(segment.node));
            }
        };
        match method {
            Method::Initial => search.run(&self.table, &self.gains, words, take_scored),
            Method::Paper => search.run(&self.table, &self.gains, words, |segment| {
                decompose(&self.table, &self.splits, segment, &mut take_scored);
            }),
            Method::Chunks => {
                let chunks = self.chunk_table();
                search.run(&chunks.table, &chunks.gains, words, |segment| {
                    if segment.length > 1 {
                        let (node, score) = chunks.entries[segment.node as usize];
                        take(Segment { node, ..segment }, score);
                    }
                });
            }
            Method::Phrases => self.phrases.find(
                &text,
                min_score.unwrap_or(DEFAULT_MIN_SCORE),
                field,
                wanted,
                found,
            ),
        }
        let always = lists.matches(self, &text);
        if !always.is_empty() {
            found.splice(..0, always.into_iter().map(|listed| (listed, 1.0)));
            choose(found, 0);
        }
        found
    }

    /// Replaces `words` and `stems` with the tokens' own.
    #[doc(hidden)]
    pub fn number(
        &self,
        source: &str,
        tokens: &[Token],
        words: &mut Vec<WordId>,
        stems: Option<&mut Vec<StemId>>,
    ) {
        words.clear();
        for tokens in tokens.chunks(256) {
            let mut keys = [0; 256];
            keys.iter_mut().zip(tokens).for_each(|(key, token)| *key = token.key.into());
            self.word_ids.get_all(&mut keys[..tokens.len()]);
            let is_break = |token: &Token| matches!(token.kind, Kind::Punctuation | Kind::End);
            words.extend(keys.iter().zip(tokens).map(|(&id, token)| {
                (id as WordId).max(if is_break(token) { BREAK } else { RARE })
            }));
        }
        let Some(stems) = stems else { return };
        let stem = |(&word, token): (&WordId, &Token)| match word {
            // A form that the corpus lacks may still have a known stem.
            RARE if token.is_word() => self.stem_id(&self.language().fold(&source[token.span()])),
            _ => self.phrases.stems.of_word[word as usize],
        };
        stems.clear();
        stems.extend(words.iter().zip(tokens).map(stem));
    }

    pub(super) fn stem_id(&self, folded: &str) -> StemId {
        self.phrases.stems.find(folded, &self.vocabulary, &self.stemmer)
    }

    /// The share of its words' information that an n-gram saves by predicting them.
    pub(super) fn ngram_score(&self, node: Node) -> f32 {
        let surprise = |word| {
            crate::lexicon::phrases::log2(self.table.total as f32 / self.table.count(word) as f32)
        };
        let alone = self.table.words(node).map(surprise).sum::<f32>().max(0.01);
        (self.gains[node as usize] as f32 / Predictability::ONE_BIT / alone).clamp(0.0, 1.0)
    }

    pub(super) fn chunk_gain(&self, node: Node) -> Option<Bits> {
        self.chunks.binary_search_by_key(&node, |&(node, _)| node).ok().map(|at| self.chunks[at].1)
    }

    pub(super) fn chunk_table(&self) -> &ChunkTable {
        self.chunk_table.get_or_init(|| {
            let mut gains = vec![NO_CHUNK; self.table.size()];
            self.chunks.iter().for_each(|&(node, gain)| gains[node as usize] = gain);
            let (table, nodes) = self.table.select(|node| gains[node as usize] != NO_CHUNK);
            let gains: Vec<_> = nodes.iter().map(|&node| gains[node as usize]).collect();
            let entry = |(&node, &gain)| {
                (node, if gain == NO_CHUNK { 0.0 } else { self.ngram_score(node) })
            };
            ChunkTable {
                table: table.into_maps(),
                entries: nodes.iter().zip(&gains).map(entry).collect(),
                gains,
            }
        })
    }

    #[doc(hidden)]
    pub fn label(&self, text: &str, tokens: &[Token], found: &Match, lists: &Lists) -> Label<'_> {
        match found.source {
            Source::Pattern { entry, .. } => self.label_of_entry(entry),
            Source::Ngram(node) => self.label_of_ngram(node),
            Source::Listed(number) => lists.label(number),
            Source::Name => self.label_of_name(
                &found.positions().map(|at| &text[tokens[at].span()]).collect::<Vec<_>>(),
            ),
        }
    }

    pub(super) fn label_of_entry(&self, number: u32) -> Label<'_> {
        let entry = &self.phrases.entries[number as usize];
        Label {
            id: self.id_of_entry(entry),
            phrase: entry.phrase.as_str().into(),
            kind: entry.kind,
            count: entry.count,
        }
    }

    pub(super) fn label_of_ngram(&self, node: Node) -> Label<'static> {
        let words: Vec<_> = self.table.words(node).map(|word| self.vocabulary.word(word)).collect();
        let phrase = self.language().join(&words).into();
        Label {
            id: self.id(words),
            phrase,
            kind: PhraseKind::Phrase,
            count: self.table.count(node),
        }
    }

    /// A run of capitalised words is the lexicon's entry for them if it has one, and else a name.
    pub(super) fn label_of_name(&self, written: &[impl AsRef<str>]) -> Label<'_> {
        let folded: Vec<_> =
            written.iter().map(|word| self.language().fold(word.as_ref())).collect();
        let id = self.id_of_name(&folded);
        let listed = self.entry_of_words(&folded).map(|entry| self.label_of_entry(entry));
        listed.filter(|label| label.kind == PhraseKind::Phrase || label.id == id).unwrap_or_else(
            || Label {
                id,
                phrase: self.language().join(written).into(),
                kind: PhraseKind::Name,
                count: 0,
            },
        )
    }

    pub(super) fn entry_of_words(&self, folded: &[String]) -> Option<u32> {
        self.phrases.trie.find(&folded.iter().map(|word| self.stem_id(word)).collect::<Vec<_>>())
    }
}
