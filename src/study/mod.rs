//! A text's phrases, ranked by how much they are worth learning.

pub mod export;
pub mod yomitan;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use utoipa::ToSchema;

use crate::find::citation::Citer;
use crate::find::{Finder, Label, Match, Selection, Source, Text, thousandths};
use crate::formats::Passage;

use crate::language::phrasebook::{Category, Level};
use crate::model::{EntryId, PhraseKind};
use crate::text::{Kind, Locator, Offsets, Span, Token};

/// An example shows at most this many tokens on each side of its phrase.
const AROUND: usize = 20;
/// Anything longer in a known list is no phrase.
const LONGEST_KNOWN: usize = 1000;
/// With more tokens than this in its gaps, a use is a piece of one sentence and no form of the phrase.
const WIDEST_GAP: usize = 3;
const IDEAL_EXAMPLE: f32 = 14.0;

/// A phrase to learn.
#[derive(Debug, Serialize, ToSchema)]
pub struct StudyPhrase<'a> {
    pub id: String,
    pub phrase: Cow<'a, str>,
    /// How often this text has it.
    pub count: u64,
    /// How common it is in the language.
    pub per_million: f32,
    /// The mean score of its uses in this text.
    pub score: f32,
    pub category: Option<Category>,
    pub level: Option<Level>,
    /// Its likeliest meanings in the example.
    pub gloss: Option<Cow<'a, str>>,
    /// A sentence of this text.
    pub example: String,
    /// Where the example has the phrase, in UTF-16 code units.
    #[schema(value_type = Vec<Vec<u32>>)]
    pub example_spans: Vec<Span>,
    #[serde(skip)]
    example_bytes: Vec<Range<usize>>,
    /// How this text writes it, with what fills its gaps.
    #[serde(skip)]
    forms: BTreeSet<String>,
}

/// The uses of one entry so far.
struct Uses<'a> {
    /// These two are of the best example.
    label: Label<'a>,
    has_object: Option<bool>,
    count: u64,
    scores: f32,
    /// The best example's merit, its text, and the phrase's place in it.
    example: (f32, String, Vec<Range<usize>>),
    forms: BTreeSet<String>,
}

/// Best first, without names, without what is easier than `level`, and without the `known` phrases, which may be in any form, or ids.
pub fn study<'a>(
    finder: &'a Finder,
    passages: &[Passage],
    known: &[String],
    min_score: Option<f32>,
    level: Option<Level>,
) -> Vec<StudyPhrase<'a>> {
    let selection = Selection { min_score, ..Selection::default() };
    let (mut tokens, mut all) = (Vec::new(), HashMap::<EntryId, Uses>::default());
    for passage in passages {
        passage.tokenize(&finder.language, &mut tokens);
        for found in &finder.find(Text { source: &passage.text, tokens: &tokens }, &selection) {
            let Source::Entry(entry) = found.source else { continue };
            let label = || finder.label_of_entry(entry, found.has_object);
            let uses = all.entry(entry).or_insert_with(|| Uses {
                label: label(),
                has_object: None,
                count: 0,
                scores: 0.0,
                example: (f32::MIN, String::new(), Vec::new()),
                forms: BTreeSet::new(),
            });
            (uses.count, uses.scores) = (uses.count + 1, uses.scores + found.score);
            if found.places.skipped().count() <= WIDEST_GAP {
                let (text, pieces) = quote(&passage.text, &tokens, found.places.extent(), found);
                uses.forms.insert(stretch(&text, &pieces).to_owned());
            }
            let sentence = sentence_around(&tokens, found);
            let merit = found.score - 0.2 * (sentence.len() as f32 / IDEAL_EXAMPLE).log2().abs();
            if merit > uses.example.0 {
                let (text, pieces) = quote(&passage.text, &tokens, sentence, found);
                (uses.label, uses.has_object, uses.example) =
                    (label(), found.has_object, (merit, text, pieces));
            }
        }
    }
    let mut citer = Citer::new(&finder.language);
    let entries = |known: &String| {
        finder.entries_cited(&mut citer, known).into_iter().chain(finder.entry_of_id(known))
    };
    let known: HashSet<_> =
        known.iter().filter(|known| known.len() <= LONGEST_KNOWN).flat_map(entries).collect();
    let is_easy = |label: &Label| label.level.is_some() && label.level < level;
    all.retain(|entry, uses| {
        uses.label.kind == PhraseKind::Phrase && !is_easy(&uses.label) && !known.contains(entry)
    });
    let write_up = |(
        entry,
        Uses { label, has_object, count, scores, example: (_, example, example_bytes), forms },
    )| {
        let locator = Locator::text(&example, Offsets::Utf16, None);
        StudyPhrase {
            id: label.id,
            phrase: label.phrase,
            count,
            per_million: finder.contents.per_million(label.count),
            score: thousandths(scores / count as f32),
            category: label.category,
            level: label.level,
            gloss: finder.gloss(entry, has_object),
            example_spans: example_bytes
                .iter()
                .cloned()
                .map(|bytes| locator.locate(bytes))
                .collect(),
            example,
            example_bytes,
            forms,
        }
    };
    let mut phrases: Vec<_> = all.into_iter().map(write_up).collect();
    phrases.sort_unstable_by(|a, b| b.worth().total_cmp(&a.worth()).then_with(|| a.id.cmp(&b.id)));
    phrases
}

impl StudyPhrase<'_> {
    /// A true phrase matters most, and one that a reader of books does not know yet. Meeting it again
    /// in this text, and then elsewhere, adds to that.
    fn worth(&self) -> f32 {
        let novelty = match self.level {
            Some(Level::A1) => 0.1,
            Some(Level::A2) => 0.2,
            Some(Level::B1) => 0.5,
            Some(Level::B2 | Level::C1 | Level::C2) => 1.0,
            None if self.gloss.is_some() => 0.8,
            None => 0.4,
        };
        novelty
            * self.score.powi(2)
            * (2.0 + (self.count as f32).log2())
            * (6.0 + (1.0 + self.per_million).log10())
    }
}

/// From a phrase's first piece to its last.
fn stretch<'a>(text: &'a str, pieces: &[Range<usize>]) -> &'a str {
    &text[pieces[0].start..pieces[pieces.len() - 1].end]
}

fn sentence_around(tokens: &[Token], found: &Match) -> Range<usize> {
    let inside = |token: &&Token| token.kind != Kind::End;
    let before =
        tokens[..found.places.extent().start].iter().rev().take(AROUND).take_while(inside).count();
    let after = tokens[found.places.extent().end..].iter().take(AROUND).take_while(inside).count();
    found.places.extent().start - before..found.places.extent().end + after
}

/// The sentence on one line, with an ellipsis where it is cut, and the phrase's pieces in it.
fn quote(
    text: &str,
    tokens: &[Token],
    sentence: Range<usize>,
    found: &Match,
) -> (String, Vec<Range<usize>>) {
    // One enormous word beside a phrase must not be copied for each of its neighbours.
    const LONGEST_TOKEN: usize = 200;
    let goes_on = |at: usize| tokens.get(at).is_some_and(|token| token.kind != Kind::End);
    let mut quoted =
        String::from(if goes_on(sentence.start.wrapping_sub(1)) { "… " } else { "" });
    let mut places = Vec::new();
    for at in sentence.clone() {
        let span = tokens[at].span();
        if at > sentence.start
            && text[tokens[at - 1].span().end..span.start].contains(char::is_whitespace)
        {
            quoted.push(' ');
        }
        let start = quoted.len();
        quoted.push_str(if span.len() > LONGEST_TOKEN { "…" } else { &text[span] });
        places.push(start..quoted.len());
    }
    quoted.push_str(if goes_on(sentence.end) { " …" } else { "" });
    let place = |piece: Range<usize>| {
        places[piece.start - sentence.start].start..places[piece.end - 1 - sentence.start].end
    };
    (quoted, found.places.pieces().map(place).collect())
}
