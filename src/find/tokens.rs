//! A text as tokens for a pipeline, with each unit as one.

use std::borrow::Cow;

use itertools::Itertools;

use super::{Finder, Lists, Match, Text};
use crate::text::{Kind, Token};

/// How a text's tokens are written.
#[derive(Clone, Copy, Debug)]
pub struct TokenStyle<'a> {
    /// What joins the words of a unit's citation form.
    pub joiner: &'a str,
    /// Whether the other words are folded to lower case, and punctuation and numbers left out.
    pub words_only: bool,
}

impl Finder {
    /// A unit stands where its first word does, and what fills its gaps follows it.
    pub fn tokens<'t>(
        &self,
        text: Text<'t>,
        units: &[Match],
        lists: &Lists,
        style: TokenStyle,
    ) -> Vec<Cow<'t, str>> {
        let (mut in_unit, mut units) = (vec![false; text.tokens.len()], units.iter().peekable());
        let write = |(at, token): (usize, &Token)| match units
            .next_if(|unit| unit.places.extent().start == at)
        {
            Some(unit) => {
                unit.places.iter().for_each(|at| in_unit[at] = true);
                // A whole label costs more.
                let cited =
                    self.entry(unit, lists).map(|entry| Cow::from(&self.lexicon[entry].phrase));
                let phrase = cited.unwrap_or_else(|| self.label(text, unit, lists).phrase);
                Some(
                    phrase
                        .split([' ', '(', ')', ',', '…'])
                        .filter(|word| !word.is_empty())
                        .join(style.joiner)
                        .into(),
                )
            }
            None if in_unit[at]
                || token.kind == Kind::End
                || style.words_only && !token.is_word() =>
            {
                None
            }
            None if style.words_only => Some(self.language.fold(&text.source[token.span()]).into()),
            None => Some(text.source[token.span()].into()),
        };
        text.tokens.iter().enumerate().filter_map(write).collect()
    }
}
