//! Joins dictionaries' phrases to the learned ones.

use foldhash::HashMap;
use rayon::prelude::*;

use super::entries::infer_gaps;
use super::inflection::GAP;
use super::ranker::FLOOR;
use super::{Basis, Entry, Level, Pattern, PhraseKind, Stems};
use crate::lexicon::dictionary::Dictionary;
use crate::ngram::{LONGEST, Table};
use crate::text::{Kind, Language, Stemmer, Vocabulary, is_known};

/// A phrase as a dictionary or a caller writes it.
pub struct Listing {
    /// Folded, without placeholders.
    pub words: Vec<String>,
    /// After how many words a placeholder stood, or 0.
    pub gap_after: usize,
    pub is_name: bool,
}

const PLACEHOLDERS: [&str; 15] = [
    "one's",
    "oneself",
    "someone",
    "someone's",
    "somebody",
    "somebody's",
    "something",
    "sb",
    "sth",
    "etwas",
    "jemandem",
    "jemanden",
    "quelqu'un",
    "alguien",
    GAP,
];

/// `None` if no text could hold the phrase as one unit.
pub fn parse_listing(phrase: &str, language: &Language) -> Option<Listing> {
    let phrase = &phrase.replace(['(', ')'], " ").replace("sth. ", "sth ").replace("sb. ", "sb ");
    let mut tokens = Vec::new();
    language.tokenize(phrase, &mut tokens);
    tokens.retain(|token| token.kind != Kind::End);
    let is_gap = |token: &crate::text::Token| matches!(&phrase[token.span()], GAP | "...");
    while tokens.pop_if(|last| last.kind == Kind::Punctuation).is_some() {}
    let spell = |token: &crate::text::Token| match token.kind {
        Kind::Word => Some(language.fold(&phrase[token.span()])),
        _ => is_gap(token).then(|| GAP.into()),
    };
    let mut words = tokens.iter().map(spell).collect::<Option<Vec<_>>>()?;
    let is_name = tokens.first()?.capitalised && tokens.last()?.capitalised;
    let is_placeholder = |word: &String| PLACEHOLDERS.contains(&word.as_str());
    // At an edge a placeholder needs no gap. "Or something" keeps it, being nothing without it.
    if words.len() > 3 && words.last().is_some_and(is_placeholder) {
        words.pop();
    }
    let gap_after = (1..words.len() - 1).find(|&at| is_placeholder(&words[at])).unwrap_or(0);
    if gap_after > 0 {
        words.remove(gap_after);
    }
    let is_usable = (2..=LONGEST).contains(&words.len()) && !words.iter().any(|word| word == GAP);
    is_usable.then_some(Listing { words, gap_after, is_name })
}

impl Stems {
    /// The learned entries with the dictionaries' phrases among them, commonest first. Stems that
    /// only the dictionaries have are added.
    pub fn attach(
        &mut self,
        mut entries: Vec<Entry>,
        dictionaries: &[Dictionary],
        (language, stemmer): (&Language, &Stemmer),
        (vocabulary, table): (&Vocabulary, &Table),
    ) -> Vec<Entry> {
        let mut places: HashMap<_, _> =
            entries.iter().zip(0..).map(|(entry, at)| (entry.stems.clone(), at)).collect();
        for (dictionary, source) in dictionaries.iter().zip(0..) {
            let listings: Vec<_> = dictionary
                .entries
                .par_iter()
                .map(|(phrase, _)| parse_listing(phrase, language))
                .collect();
            for (((phrase, _), listing), row) in dictionary.entries.iter().zip(listings).zip(0..) {
                let Some(Listing { words, gap_after, is_name }) = listing else { continue };
                let ids: Vec<_> = words.iter().map(|word| vocabulary.id(word)).collect();
                let stem = |(word, &id): (&String, _)| match is_known(id) {
                    true => self.of_word[id as usize],
                    false => self.vocabulary.add(&stemmer.stem(word)),
                };
                let stems: Vec<_> = words.iter().zip(&ids).map(stem).collect();
                let count =
                    table.find(&ids).filter(|_| gap_after == 0).map_or(0, |node| table.count(node));
                let at = *places.entry(stems).or_insert_with_key(|stems| {
                    // Only a first or last word in its dictionary form may inflect.
                    let is_base = |at: usize| {
                        words[at].len() <= stemmer.stem(&words[at]).len() + 1
                            && !words[at].ends_with('s')
                            && !stemmer.is_irregular(&words[at])
                    };
                    let inflects = |at: usize| {
                        language.code() != "en"
                            || !is_name && is_base(at) && (at == 0 || at == words.len() - 1)
                    };
                    let fixed = (0..ids.len())
                        .filter(|&at| is_known(ids[at]) && !inflects(at))
                        .map(|at| (at as u8, ids[at]));
                    let kind = if is_name { PhraseKind::Name } else { PhraseKind::Phrase };
                    entries.push(Entry {
                        phrase: phrase.clone(),
                        stems: stems.clone(),
                        kind,
                        count,
                        fixed: fixed.collect(),
                        ..Entry::default()
                    });
                    entries.len() - 1
                });
                let entry = &mut entries[at];
                // "good looks" is not the dictionary's "good-looking", though their stems agree.
                if !entry.listings.is_empty()
                    || entry.patterns.is_empty()
                    || entry.admits(ids.iter().copied())
                {
                    entry.listings.push((source, row));
                }
                if gap_after > 0 && entry.phrase.contains(GAP) {
                    entry.phrase.clone_from(phrase);
                }
                if entry.patterns.iter().all(|pattern| usize::from(pattern.gap_after) != gap_after)
                {
                    // What the corpus has and the ranker dropped is known to be weak.
                    let (basis, logit) = if count > 0 {
                        (Basis::Ranked, FLOOR - 1.0)
                    } else {
                        (Basis::Inferred, -1.0)
                    };
                    let logits = [Level::new(logit); 2];
                    let edges = [Level::new(-3.0); 2];
                    entry.patterns.push(Pattern {
                        gap_after: gap_after as u8,
                        basis,
                        logits,
                        edges,
                        fillers: Vec::new(),
                    });
                    entry.patterns.sort_by_key(|pattern| pattern.gap_after);
                }
            }
        }
        infer_gaps(&mut entries);
        entries
    }
}

impl Entry {
    /// Whether the phrase takes these forms of its stems.
    #[inline]
    pub fn admits(&self, words: impl Iterator<Item = crate::text::WordId>) -> bool {
        words.zip(0..).all(|(word, place)| {
            let mut allowed = self.fixed.iter().filter(|(at, _)| *at == place).peekable();
            allowed.peek().is_none() || allowed.any(|&(_, allowed)| allowed == word)
        })
    }
}
