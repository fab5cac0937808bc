//! Names are an open class, so a text's are proposed by their capitals rather than listed.

use std::ops::Range;

use super::words::{CAPITALS, FREQUENCY};
use super::{Match, Matcher, Source, StemId, Text};
use crate::text::is_informative_capital;

pub const LONGEST_NAME: usize = 5;

impl Matcher {
    /// Function words and shouting have capitals for other reasons.
    pub fn may_be_in_name(&self, word: &str, stem: StemId) -> bool {
        let profile = self.stems.profile(stem);
        let is_function_word = profile[FREQUENCY].get() > -0.5 && profile[CAPITALS].get() < 1.0;
        let is_shouted = word.chars().count() > 4 && !word.contains(char::is_lowercase);
        let is_pronoun = word == "I" || word.starts_with("I'") || word.starts_with("I’");
        !(is_function_word || is_shouted || is_pronoun)
    }

    /// Proposes each run of two or more words that have capitals which nothing else explains.
    pub(super) fn names(&self, text: &Text, starts: Range<usize>, mut each: impl FnMut(Match)) {
        let belongs = |at: usize| {
            text.tokens.get(at).is_some_and(|token| token.capitalised) && {
                let profile = self.stems.profile(text.stems[at]);
                let is_usually_small =
                    profile[CAPITALS].get() < 0.2 && profile[FREQUENCY].get() > -4.0;
                self.may_be_in_name(&text.source[text.tokens[at].span()], text.stems[at])
                    && (!is_usually_small || is_informative_capital(text.source, text.tokens, at))
            }
        };
        for start in starts.filter(|&at| text.tokens[at].capitalised) {
            if text.tokens.get(start + 1).is_some_and(|next| next.capitalised)
                && belongs(start)
                && !belongs(start.wrapping_sub(1))
            {
                let end =
                    (start + 1..=start + LONGEST_NAME).find(|&at| !belongs(at)).unwrap_or(start);
                if end > start + 1 {
                    each(Match { source: Source::Name, extent: start..end, gap: end..end });
                }
            }
        }
    }
}
