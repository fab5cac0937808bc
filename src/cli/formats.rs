//! The output formats of `segment`.

use serde::Serialize;

use super::joined::with_empty_lines;
use crate::find::{Finder, Glossed, Match, Selection, Text, TokenStyle};
use crate::formats::conllu::Sentence;
use crate::formats::{Layout, Passage};
use crate::text::{Locator, Offsets, Token, sentences};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One sentence a line, with each unit's words joined
    Joined,
    /// One JSON object for each sentence, with its text and its units
    Json,
    /// One JSON object for each document, with its id and its tokens. A unit is one token, in its citation form
    Tokens,
    /// PARSEME's columns, with the units in the eleventh
    Cupt,
}

pub struct Printer<'a> {
    pub finder: &'a Finder,
    pub selection: Selection,
    pub format: Format,
    pub joiner: &'a str,
    pub offsets: Offsets,
    pub words_only: bool,
}

impl Printer<'_> {
    /// `tokens` is room to work in.
    pub fn segment(&self, passage: &Passage, tokens: &mut Vec<Token>) -> String {
        passage.tokenize(&self.finder.language, tokens);
        self.passage(
            passage,
            tokens,
            &self.finder.find(Text { source: &passage.text, tokens }, &self.selection),
        )
    }

    fn passage(&self, passage: &Passage, tokens: &[Token], mut units: &[Match]) -> String {
        if self.format == Format::Tokens {
            return self.tokens(Text { source: &passage.text, tokens }, units);
        }
        if self.format == Format::Joined {
            let out = self.joined(&passage.text, tokens, units);
            return if passage.layout == Layout::Tokenized {
                with_empty_lines(&out, &passage.text)
            } else {
                out
            };
        }
        let mut out = String::new();
        for (number, sentence) in sentences(tokens).enumerate() {
            let count = units.partition_point(|unit| unit.places.extent().start < sentence.end);
            let own = units.split_off(..count).unwrap_or_default();
            let bytes = tokens[sentence.start].span().start..tokens[sentence.end].span().end;
            if self.format == Format::Json {
                self.json(passage, tokens, bytes, own, &mut out);
                continue;
            }
            let rows = match &passage.layout {
                Layout::Annotated(sentences) => &sentences[number],
                _ => &Sentence::of_tokens(
                    &passage.text[bytes],
                    given_tokens(&passage.text, &tokens[sentence]),
                ),
            };
            let positions = |unit: &Match| {
                let category = self
                    .finder
                    .label(Text { source: &passage.text, tokens }, unit, &self.selection.lists)
                    .category;
                (
                    unit.core.bytes(tokens).flat_map(|bytes| rows.positions(bytes)).collect(),
                    category,
                )
            };
            rows.write(&own.iter().map(positions).collect::<Vec<_>>(), &mut out);
        }
        out
    }

    /// Each as JSON, with a comma before it.
    fn tokens(&self, text: Text, units: &[Match]) -> String {
        let (mut out, style) =
            (Vec::new(), TokenStyle { joiner: self.joiner, words_only: self.words_only });
        for token in self.finder.tokens(text, units, &self.selection.lists, style) {
            out.push(b',');
            serde_json::to_writer(&mut out, &token).expect("it is in memory");
        }
        String::from_utf8(out).expect("JSON is text")
    }

    fn json(
        &self,
        passage: &Passage,
        tokens: &[Token],
        bytes: std::ops::Range<usize>,
        units: &[Match],
        out: &mut String,
    ) {
        #[derive(Serialize)]
        struct Line<'a> {
            document: &'a str,
            text: &'a str,
            units: Vec<Glossed<'a>>,
        }
        let text = &passage.text[bytes.clone()];
        let locator = Locator::text(text, self.offsets, None);
        let locate = |piece: std::ops::Range<usize>| {
            locator.locate(piece.start - bytes.start..piece.end - bytes.start)
        };
        let unit = |found| {
            Glossed::new(
                self.finder.unit(
                    Text { source: &passage.text, tokens },
                    found,
                    &self.selection,
                    locate,
                ),
                &self.selection,
            )
        };
        let line =
            Line { document: &passage.document, text, units: units.iter().map(unit).collect() };
        out.extend([&serde_json::to_string(&line).expect("units are plain data"), "\n"]);
    }
}

/// The tokens as the caller gave them, each with its place in the text.
fn given_tokens<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = (usize, &'a str)> {
    tokens.iter().flat_map(|token| {
        let parts = text[token.span()].split([' ', '\t']).filter(|part| !part.is_empty());
        parts.map(|part| (part.as_ptr().addr() - text.as_ptr().addr(), part))
    })
}
