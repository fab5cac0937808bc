//! What a language's `rules.toml` may say. Everything is optional, and every word is folded.

use std::borrow::Cow;

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::Roles;
use crate::text::{Tokenizer, is_hiragana};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub order: Order,
    /// Whether an object or reflexive pronoun may stand before its verb.
    pub clitics_precede: bool,
    /// Whether an adjective changes with its noun.
    pub adjectives_agree: bool,
    /// Whether a capital marks any noun, and so is no sign of a name.
    pub capitalises_nouns: bool,
    /// Snowball's algorithm, if it is not the one for the language's code.
    pub stemmer: Option<String>,
    /// What Lute calls the language, if that is not its English name.
    pub lute_name: Option<String>,
    /// The code that Wiktionary files the language under, if that is another.
    pub wiktionary_code: Option<String>,
    pub writing: Tokenizer,
    pub spelling: Spelling,
    pub splitting: Splitting,
    pub stemming: Stemming,
    pub words: Words,
    pub citing: Citing,
    pub yomitan: Yomitan,
    /// With this table, phrases are matched character by character.
    pub characters: Option<Characters>,
}

/// Where the other words of a verb's phrase stand.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    VerbFirst,
    VerbLast,
    /// On either side, anywhere in the clause. Dictionaries put the verb last.
    Free,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spelling {
    /// Brings two spellings of a word to one. `^` and `$` are the word's edges.
    pub variants: Respelling,
    /// A word, and those that it may stand for: `l'>le|la`.
    pub stand_ins: Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Splitting {
    /// `del>de+el`.
    pub contractions: Table,
    /// A word's end, and the word that it is short for: `n't>not`.
    pub tails: Rewrites,
    /// Pronouns that are written onto a verb, and those that may come before another.
    pub enclitics: List,
    pub inner_enclitics: List,
    /// The verb forms of one syllable that take them.
    pub short_hosts: List,
    /// Whether a longer verb form gets an accent from them.
    pub marks_stress: bool,
    /// Pronouns that follow a verb after a hyphen.
    pub hyphenated: List,
    /// A sound that only links such a pronoun to its verb.
    pub linking: List,
    /// Restores the end of a verb that such a pronoun has changed.
    pub hosts: Rewrites,
    /// Whether a particle is written onto the front of its verb.
    pub separable: bool,
    /// What may come between the two. The first is also the participle's prefix.
    pub infixes: Sequence,
}

/// Each stage of prefixes or suffixes may change what the stages before it gave.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stemming {
    pub prefixes: Vec<Rewrites>,
    pub suffixes: Vec<Rewrites>,
    pub irregular: Families,
    /// With a learned inflection: the verbs of forms that its sources list under other lemmas only.
    pub homographs: Table,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub definite: List,
    pub indefinite: List,
    pub possessives: List,
    pub reflexives: List,
    /// Object pronouns.
    pub objects: List,
    pub particles: List,
    /// Only a language without a learned inflection needs these listed.
    pub prepositions: List,
    /// A pronoun that need not be reflexive, and the subjects or verb endings that show it is.
    pub agreement: Table,
}

/// How the language's dictionaries write a phrase. `_` joins the words of one placeholder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Citing {
    pub things: List,
    pub persons: List,
    /// Possessives such as "sb's", which always stand for something.
    pub owners: List,
    /// Placeholders that are also ordinary words.
    pub vague: List,
    /// These two stand for their whole class. The first of each is the one to show.
    pub possessives: Sequence,
    pub reflexives: Sequence,
    /// Writes the reflexive pronoun onto an infinitive, where it does not go before it.
    pub reflexive_verb: Rewrites,
    /// Takes the case particle off a verb's noun.
    pub cases: Rewrites,
    pub negations: List,
    /// Subjects that belong to the phrase, as in "il y a".
    pub impersonal: List,
    /// Prepositions that vanish with a person who becomes a pronoun.
    pub datives: List,
    /// The endings that tell a verb which no learned inflection knows.
    pub infinitives: Sequence,
    /// A word that lists put before a verb, and the words before which it belongs to the phrase.
    pub infinitive_marker: Option<String>,
    pub not_infinitives: List,
}

/// What a Yomitan dictionary needs, so that its terms are found in their other forms.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Yomitan {
    /// Yomitan's names for the word classes of a phrase that may be a verb's, and of any other.
    pub verbs: String,
    pub others: String,
    /// A placeholder, and the words that often take its place: `oneself>myself|yourself`.
    pub fillers: Table,
}

/// Yomitan has these names in most languages, and ignores those that a language lacks.
impl Default for Yomitan {
    fn default() -> Self {
        Self { verbs: "v n adj".into(), others: "n adj".into(), fillers: Table::default() }
    }
}

/// The Japanese and Chinese folders explain these.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Characters {
    /// Whether kana in brackets after a character are its pronunciation.
    pub ruby: bool,
    pub conjugations: Rewrites,
    pub irregular: Sequence,
    pub cases: List,
    pub joints: List,
    pub objects: List,
    pub variants: Rewrites,
    pub suffixes: List,
    pub prefixes: List,
    pub function_words: List,
    pub endings: List,
    pub ending_pairs: Rewrites,
    pub verb_starts: Sequence,
    pub bound_starts: List,
    pub attached: List,
    pub gap_openers: List,
    pub gap_closers: List,
}

impl Citing {
    pub fn placeholders(&self) -> [&List; 4] {
        [&self.things, &self.persons, &self.owners, &self.vague]
    }

    pub fn is_placeholder(&self, folded: &str) -> bool {
        self.placeholders().iter().any(|list| list.has(folded))
    }
}

impl Rules {
    pub fn roles(&self, word: &str) -> Roles {
        let holding = |lists: &[(&List, Roles)]| {
            lists.iter().filter(|(list, _)| list.has(word)).map(|&(_, role)| role).collect()
        };
        match (&self.characters, &self.words) {
            (Some(characters), _) if word.chars().all(is_hiragana) => {
                let lists =
                    [(&characters.cases, Roles::CASE), (&characters.suffixes, Roles::SUFFIX)];
                Roles::ATTACHED | holding(&lists)
            }
            (Some(characters), _) => holding(&[
                (&characters.attached, Roles::ATTACHED),
                (&characters.gap_openers, Roles::GAP_OPENER),
                (&characters.gap_closers, Roles::GAP_CLOSER),
            ]),
            (None, words) => holding(&[
                (&words.definite, Roles::DEFINITE),
                (&words.indefinite, Roles::INDEFINITE),
                (&words.possessives, Roles::POSSESSIVE),
                (&words.reflexives, Roles::REFLEXIVE),
                (&words.objects, Roles::OBJECT),
                (&words.particles, Roles::PARTICLE),
            ]),
        }
    }
}

/// Declares a value that the file writes as one string, with spaces between its items.
macro_rules! written {
    ($(#[$about:meta])* $name:ident($inner:ty) = |$text:ident| $parse:expr) => {
        $(#[$about])*
        #[derive(Default, Deserialize)]
        #[serde(from = "String")]
        pub struct $name(pub $inner);

        impl From<String> for $name {
            fn from($text: String) -> Self {
                Self($parse)
            }
        }
    };
}

fn pairs(text: &str) -> impl Iterator<Item = (String, String)> {
    let pair = |item| str::split_once(item, '>').expect("each item of a table has a `>`");
    text.split_whitespace().map(pair).map(|(from, to)| (from.into(), to.into()))
}

written!(List(HashSet<String>) = |text| text.split_whitespace().map(String::from).collect());
written!(Sequence(Vec<String>) = |text| text.split_whitespace().map(String::from).collect());
written!(
    /// Pairs such as `from>to`, in order.
    Rewrites(Vec<(String, String)>) = |text| pairs(&text).collect()
);
written!(
    /// Words, each with one or more others.
    Table(HashMap<String, Vec<String>>) = |text| {
        let split = |words: String| words.split(['+', '|']).map(String::from).collect();
        pairs(&text).map(|(word, others)| (word, split(others))).collect()
    }
);
written!(
    /// Each form's lemma. The file has commas between families, and the lemma first in each.
    Families(HashMap<String, String>) = |text| {
        let families = text.split(',').map(|family| family.split_whitespace().collect::<Vec<_>>());
        families.flat_map(|forms| forms.clone().into_iter().map(move |form| (form.into(), forms[0].into()))).collect()
    }
);
written!(
    Respelling(Option<(AhoCorasick, Vec<String>)>) = |text| {
        let (from, to): (Vec<_>, _) = pairs(&text).unzip();
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(from);
        Some((finder.expect("the table is small"), to))
    }
);

impl List {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

impl Sequence {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|item| item == word)
    }
}

impl Table {
    pub fn get(&self, word: &str) -> &[String] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }
}

impl Rewrites {
    /// What each rule that fits makes of the word's end.
    pub fn at_end(&self, word: &str) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(move |(from, to)| Some([word.strip_suffix(from)?, to].concat()))
    }
}

impl Respelling {
    pub fn apply<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let Some((finder, replacements)) = &self.0 else { return word.into() };
        let edged = ["^", word, "$"].concat();
        match finder.is_match(&edged) {
            true => finder.replace_all(&edged, replacements).replace(['^', '$'], "").into(),
            false => word.into(),
        }
    }
}
