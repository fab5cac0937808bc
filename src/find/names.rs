//! Names are an open class, so a text's are proposed by their capitals rather than listed.

use super::align::Alignment;
use super::judge::Occurrence;
use super::pattern::{Part, Pattern, Role, Shape};
use super::phrases::{Fit, Scene};
use super::{Finder, Places, pattern::Gap};
use crate::language::{Bond, Class};
use crate::text::{Token, is_informative_capital};

pub const LONGEST_NAME: usize = 5;
/// Uses in a million words from which a word is a function word, and from which it is well known.
const VERY_COMMON: f32 = 500.0;
const KNOWN: f32 = 4.0;

impl Finder {
    pub fn finds_names(&self) -> bool {
        !self.language.rules.capitalises_nouns
    }

    /// How often the corpus has the word in a million, and the share of those with a capital.
    fn usage(&self, token: &Token) -> (f32, f32) {
        let (contents, word) = (&self.contents, self.contents.vocabulary.id_of(token));
        (
            contents.per_million(contents.table.count(word)),
            if crate::text::is_known(word) { contents.capital_share(word) } else { 1.0 },
        )
    }

    /// Function words and shouting have capitals for other reasons.
    pub fn may_be_in_name(&self, text: &str, token: &Token) -> bool {
        let (word, (frequency, capitals)) = (&text[token.span()], self.usage(token));
        let is_shouted = word.chars().count() > 4 && !word.contains(char::is_lowercase);
        let is_pronoun = word == "I" || word.starts_with("I'") || word.starts_with("I’");
        token.capitalised
            && !(frequency > VERY_COMMON && capitals < 0.25 || is_shouted || is_pronoun)
    }

    /// Proposes each run of two or more words that have capitals which nothing else explains.
    pub(super) fn names(&self, scene: &Scene, mut each: impl FnMut(&Fit, Occurrence)) {
        let (text, atoms) = (scene.text, &scene.reader.atoms);
        let belongs = |at: usize| {
            text.tokens.get(at).is_some_and(|token| {
                let is_usually_small = || matches!(self.usage(token), (KNOWN.., ..0.05));
                token.capitalised
                    && self.may_be_in_name(text.source, token)
                    && (is_informative_capital(text.tokens, at) || !is_usually_small())
            })
        };
        let is_pair = |at: usize| {
            text.tokens[at].capitalised
                && text.tokens.get(at + 1).is_some_and(|next| next.capitalised)
        };
        // The second word of a name has a capital that its place does not explain.
        for first in (1..atoms.len())
            .filter(|&at| atoms[at].capital && atoms[at].bond == Bond::None && self.finds_names())
        {
            let first = (0..first).rfind(|&at| atoms[at].bond == Bond::None).unwrap_or(0);
            let start = atoms[first].token as usize;
            if !is_pair(start) || !belongs(start) || belongs(start.wrapping_sub(1)) {
                continue;
            }
            let Some(end) = (start + 1..=start + LONGEST_NAME)
                .find(|&at| !belongs(at))
                .filter(|&end| end > start + 1)
            else {
                continue;
            };
            let mut pattern = Pattern { shape: Shape::Name, ..Pattern::default() };
            pattern.open(Role::Head, Gap::None);
            (start..end).for_each(|_| pattern.push(Part::form("", Class::Name)));
            let length =
                atoms[first..].iter().take_while(|atom| (atom.token as usize) < end).count();
            let alignment = Places::run(first..first + length).map(|atoms| Alignment {
                atoms,
                core: atoms,
                head: first,
                ..Alignment::default()
            });
            // The second half of a broken word has no capital.
            if let Some(fit) = alignment
                .and_then(|alignment| scene.fit(&pattern, alignment))
                .filter(|fit| fit.places.extent().end == end)
            {
                let usual =
                    text.tokens[start..end].iter().map(|token| self.usage(token).1).sum::<f32>();
                each(
                    &fit,
                    Occurrence {
                        usual_capitals: 0.5 + usual / (end - start) as f32,
                        ..scene.describe(&fit)
                    },
                );
            }
        }
    }
}
