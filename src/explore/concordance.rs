//! Each use of a phrase, with the words around it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::exact::Exact;
use super::{count_words, scan};
use crate::find::citation::{Citer, Flaw, Hints};
use crate::find::{Finder, Lists, Selection, Source, Text};
use crate::formats::{Corpus, Layout, Passage, one_line};
use crate::text::Kind;

/// No word is this long, so one enormous token is not copied for each of its neighbours.
const LONGEST_TOKEN: usize = 200;

#[derive(Default, Serialize)]
pub struct Line {
    document: Arc<str>,
    /// The number of its first word in the document, from 1.
    position: u64,
    pub left: String,
    /// From its first word to its last, with whatever fills its gaps.
    #[serde(rename = "match")]
    found: String,
    pub right: String,
}

/// What is sought.
pub enum Sought {
    Exact(Exact),
    Phrase(Box<Selection>),
    /// The forms of one word.
    Word(String),
}

impl Sought {
    pub fn new(finder: &Finder, query: &str, is_exact: bool) -> Result<Self> {
        let (language, words) = (&finder.language, finder.language.words(query));
        ensure!(!words.is_empty(), "{query:?} has no word");
        if is_exact {
            return Ok(Self::Exact(Exact::new(language, [query])));
        }
        // "looked it up" stands for its entry, which has its other forms.
        let entries = finder.entries_spelled(query);
        let cited = entries
            .first()
            .filter(|&&entry| finder.lexicon.is_given(entry))
            .map(|&entry| &*finder.lexicon[entry].phrase);
        let phrase = cited.unwrap_or(query);
        let flaw = Citer::new(language).cite(phrase, Hints::default()).err();
        if let (Some(Flaw::Short), [word]) = (flaw, &words[..]) {
            return Ok(Self::Word(language.analyse(word).whole.lemma().into()));
        }
        let lists = Lists::new(finder, &[phrase], &[""; 0])?.into();
        Ok(Self::Phrase(Selection { lists, ..Selection::default() }.into()))
    }

    /// The tokens of each use, in text order.
    fn find(&self, finder: &Finder, text: Text) -> Vec<Range<usize>> {
        match self {
            Self::Exact(exact) => exact.find(text.tokens).map(|(_, tokens)| tokens).collect(),
            Self::Word(lemma) => {
                finder.forms_of_word(text, lemma).into_iter().map(|at| at..at + 1).collect()
            }
            Self::Phrase(selection) => {
                let found = finder.find(text, selection).into_iter();
                found
                    .filter(|found| matches!(found.source, Source::Always(_)))
                    .map(|found| found.places.extent())
                    .collect()
            }
        }
    }
}

/// Calls `each` with every line, in text order. `width` is the most tokens on each side.
pub fn lines(
    finder: &Finder,
    corpus: &Corpus,
    sought: &Sought,
    width: usize,
    mut each: impl FnMut(Line) -> Result<()>,
) -> Result<()> {
    let find = |passage: &Passage, text: Text| {
        let (mut counted, mut position) = (0, 1);
        let line = |tokens: Range<usize>| {
            position += count_words(
                &text.tokens[std::mem::replace(&mut counted, tokens.start)..tokens.start],
            );
            let [start, end] =
                [text.tokens[tokens.start].span().start, text.tokens[tokens.end - 1].span().end];
            let first = reach(passage, text, tokens.start, (0..tokens.start).rev(), width);
            let last = reach(passage, text, tokens.end - 1, tokens.end..text.tokens.len(), width);
            let [left, found, right] = [
                text.tokens[first].span().start..start,
                start..end,
                end..text.tokens[last].span().end,
            ]
            .map(|bytes| one_line(&text.source[bytes]));
            Line { document: passage.document.clone(), position, left, found, right }
        };
        sought.find(finder, text).into_iter().map(line).collect::<Vec<_>>()
    };
    let mut before = 0;
    scan(corpus, &finder.language, find, |passage, words, lines| {
        before = if passage.starts_document { 0 } else { before };
        lines
            .into_iter()
            .try_for_each(|line| each(Line { position: before + line.position, ..line }))?;
        before += words;
        Ok(())
    })
}

/// The farthest of `width` tokens beyond `edge`, within its paragraph, or its line if lines are sentences.
fn reach(
    passage: &Passage,
    text: Text,
    mut edge: usize,
    beyond: impl Iterator<Item = usize>,
    width: usize,
) -> usize {
    let line_ends = if passage.layout == Layout::Prose { 2 } else { 1 };
    for at in beyond.filter(|&at| text.tokens[at].kind != Kind::End).take(width) {
        let space = &text.source
            [text.tokens[at.min(edge)].span().end..text.tokens[at.max(edge)].span().start];
        if space.matches('\n').count() >= line_ends || text.tokens[at].span().len() > LONGEST_TOKEN
        {
            break;
        }
        edge = at;
    }
    edge
}
