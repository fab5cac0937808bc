//! From a phrase as a dictionary cites it to its id and its patterns.

mod characters;
mod forms;
mod plain;
mod terms;
mod verbs;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::pattern::{Pattern, Shape};
use crate::language::phrasebook::Category;
use crate::language::{Language, Word};
use crate::model::{Habits, PhraseKind, id};
use crate::ngram::LONGEST;
use crate::text::{Key, Token, is_unspaced};
use terms::Terms;

pub const GAP: &str = "…";
const MOST_VARIANTS: usize = 8;

/// What is known about a phrase besides its words.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub category: Option<Category>,
    /// A corpus's phrase has these, and no placeholders.
    pub habits: Option<Habits>,
}

impl Hints {
    pub fn learned(habits: Habits, kind: PhraseKind) -> Self {
        Self {
            category: (kind == PhraseKind::Name).then_some(Category::Name),
            habits: Some(habits),
        }
    }

    pub fn of(category: Category) -> Self {
        Self { category: Some(category), habits: None }
    }

    fn is_frozen(self) -> bool {
        self.category == Some(Category::Name) || self.habits.is_some_and(|habits| habits.frozen)
    }
}

pub struct Cited {
    /// The words of its id.
    pub spelling: String,
    /// One for each way to read its brackets and slashes.
    pub patterns: Vec<Pattern>,
    /// The spellings that the other ways would have by themselves.
    pub other_spellings: Vec<String>,
}

/// Why no text could hold a phrase as one unit.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("is a single word; give 2 to {LONGEST} words")]
    Short,
    #[error("is too long; give 2 to {LONGEST} words")]
    Long,
    #[error("has a number or punctuation; give 2 to {LONGEST} words, with … for a gap")]
    Signs,
}

/// Reads the citations of one language, and analyses each distinct word once.
pub struct Citer<'a> {
    language: &'a Language,
    words: HashMap<Key, Rc<Word>>,
    tokens: Vec<Token>,
    /// The first word of each placeholder.
    openers: HashSet<Key>,
}

impl<'a> Citer<'a> {
    pub fn new(language: &'a Language) -> Self {
        let placeholders =
            language.rules.citing.placeholders().into_iter().flat_map(|list| &list.0);
        let openers =
            placeholders.filter_map(|words| words.split('_').next()).map(Key::of).collect();
        Self { language, words: HashMap::default(), tokens: Vec::new(), openers }
    }

    pub fn cite(&mut self, phrase: &str, hints: Hints) -> Result<Cited, Flaw> {
        let (mut cited, mut flaw) = (None::<Cited>, Flaw::Short);
        for variant in self.variants(phrase) {
            match (self.pattern(&variant, hints), &mut cited) {
                (Ok((pattern, spelling)), None) => {
                    cited = Some(Cited {
                        spelling,
                        patterns: vec![pattern],
                        other_spellings: Vec::new(),
                    })
                }
                (Ok((pattern, spelling)), Some(cited)) if !cited.patterns.contains(&pattern) => {
                    cited.patterns.push(pattern);
                    cited.other_spellings.push(spelling);
                }
                (Ok(_), _) => {}
                (Err(own), _) => flaw = own,
            }
        }
        // "fall in love" and "rule of thumb" may each start with a noun or a verb. The text will tell.
        if let Some(cited) = cited.as_mut().filter(|cited| {
            cited.patterns[0].shape == Shape::Nominal
                && hints.category.is_none()
                && hints.habits.is_none()
        }) && self.terms(phrase, hints, false).is_ok_and(|terms| terms.list[0].is_infinitive)
        {
            cited.patterns.extend(
                self.pattern(phrase, Hints::of(Category::VerbalIdiom)).map(|(pattern, _)| pattern),
            );
        }
        cited.ok_or(flaw)
    }

    /// A row of a user's dictionary.
    pub fn cite_row(&mut self, phrase: &str) -> (PhraseKind, Result<Cited, Flaw>) {
        match self.is_name(phrase) {
            true => (PhraseKind::Name, self.cite(phrase, Hints::of(Category::Name))),
            false => (PhraseKind::Phrase, self.cite(phrase, Hints::default())),
        }
    }

    /// Whether a dictionary's row is a name: its first and last words have capitals.
    pub fn is_name(&mut self, phrase: &str) -> bool {
        self.language.tokenize(phrase, &mut self.tokens);
        let mut words = self.tokens.iter().filter(|token| token.is_word());
        let edges = [words.next(), words.next_back()];
        !self.language.rules.capitalises_nouns
            && edges.iter().all(|edge| edge.is_some_and(|word| word.capitalised))
    }

    fn pattern(&mut self, phrase: &str, hints: Hints) -> Result<(Pattern, String), Flaw> {
        let language = self.language;
        let mut terms = self.terms(phrase, hints, true)?;
        let (mut pattern, mut spelling) = match &language.rules.characters {
            Some(rules) if terms.list.iter().any(|term| term.form().starts_with(is_unspaced)) => {
                characters::pattern(rules, &terms, hints)
            }
            _ => match verbs::find_verb(language, &terms, hints) {
                Some(verb) => verbs::pattern(language, &terms, verb, hints),
                None => {
                    if terms.has_vague_word {
                        terms = self.terms(phrase, hints, false)?;
                    }
                    plain::pattern(language, &terms, hints)
                }
            },
        };
        if hints.category == Some(Category::Name) {
            (pattern.shape, spelling) = (Shape::Name, id::spell_name(language, phrase));
        }
        (pattern.takes_object, pattern.is_learned) =
            (terms.has_placeholder(), hints.habits.is_some());
        Ok((pattern, spelling))
    }

    /// Without and with what is in round brackets, and with each of the words around a slash.
    pub fn variants(&self, phrase: &str) -> Vec<String> {
        // Notes on grammar, such as "+ Akk." and "[fam.]", are no part of the phrase.
        let mut variants = vec![without_notes(phrase)];
        let mut at = 0;
        while at < variants.len() {
            match first_choice(&variants[at]) {
                Some(choices) => {
                    let room = MOST_VARIANTS + 1 - variants.len();
                    variants.splice(at..=at, choices.into_iter().take(room));
                }
                None => at += 1,
            }
        }
        for (from, to) in self.language.rules.characters.iter().flat_map(|rules| &rules.variants.0)
        {
            let edged: Vec<_> = variants.iter().map(|variant| format!("^{variant}$")).collect();
            let changed = edged.iter().flat_map(|edged| {
                let each = edged
                    .match_indices(from)
                    .map(move |(at, _)| [&edged[..at], to, &edged[at + from.len()..]].concat());
                each.chain(edged.contains(from).then(|| edged.replace(from, to)))
            });
            variants.extend(changed.map(|variant| variant.replace(['^', '$'], "")));
            variants.truncate(MOST_VARIANTS);
        }
        variants
    }

    fn word(&mut self, text: &str, token: &Token) -> Rc<Word> {
        let language = self.language;
        self.words
            .entry(token.key)
            .or_insert_with(|| language.analyse(&language.fold(&text[token.span()])).into())
            .clone()
    }
}

fn without_notes(phrase: &str) -> String {
    let mut phrase = phrase.to_owned();
    while let Some((before, rest)) = phrase.split_once('[').or_else(|| phrase.split_once("(+")) {
        phrase = [before, rest.split_once([']', ')']).map_or("", |(_, after)| after)].concat();
    }
    phrase.truncate(phrase.find(" +").unwrap_or(phrase.len()));
    phrase
}

fn first_choice(phrase: &str) -> Option<Vec<String>> {
    if let Some((before, rest)) = phrase.split_once(['(', '（'])
        && let Some((inside, after)) = rest.split_once([')', '）'])
    {
        return Some(vec![[before, after].concat(), [before, inside, after].concat()]);
    }
    let slash = phrase.find('/')?;
    let start = phrase[..slash].rfind(' ').map_or(0, |space| space + 1);
    let end = phrase[slash..].find(' ').map_or(phrase.len(), |space| slash + space);
    let words = phrase[start..end].split('/');
    let is_word = |word: &str| word.starts_with(char::is_alphabetic);
    words
        .clone()
        .all(is_word)
        .then(|| words.map(|word| [&phrase[..start], word, &phrase[end..]].concat()).collect())
}

/// The words of an id. A contraction whose pieces all stay as they are is spelled as it is written.
fn spell<'t>(terms: &'t Terms, words: impl IntoIterator<Item = (usize, &'t str)>) -> String {
    let (words, mut spelled): (Vec<_>, _) = (words.into_iter().collect(), Vec::new());
    let mut rest = &words[..];
    while let Some(&(at, word)) = rest.first() {
        let length = terms.list[at].contraction_length().filter(|&length| {
            let is_kept = |(offset, &(other, word)): (usize, &(usize, &str))| {
                other == at + offset && word == terms.list[other].form()
            };
            rest.len() >= length && rest[..length].iter().enumerate().all(is_kept)
        });
        spelled.push(if length.is_some() { &*terms.list[at].word.whole.form } else { word });
        rest = &rest[length.unwrap_or(1)..];
    }
    spelled.join(" ")
}
