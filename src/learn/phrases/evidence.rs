//! Lists of phrases as evidence. Unlike a dictionary's, their phrases must still earn their place.

use super::ranker::FLOOR;
use crate::find::citation::Hints;
use crate::find::cite_all;
use crate::language::Language;
use crate::language::phrasebook::Category;
use crate::model::{Contents, Entry, Logit};
use crate::text::is_known;

/// What being listed adds to the log odds of a phrase that the corpus has.
const LISTED: f32 = 2.0;
/// The log odds of a listed phrase that is too rare for the corpus to tell anything about.
const UNSEEN: f32 = 2.0;

pub fn weigh_evidence(
    language: &Language,
    contents: &mut Contents,
    rows: &[(String, Option<Category>)],
) {
    let cited = cite_all(language, rows, |citer, (phrase, category)| {
        let hints = Hints { category: *category, habits: None };
        citer
            .cite(phrase, hints)
            .ok()
            .filter(|_| !citer.is_name(phrase))
            .map(|cited| cited.spelling)
    });
    let mut rows: Vec<_> =
        cited.into_iter().zip(rows).filter_map(|(spelling, row)| Some((spelling?, row))).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows.dedup_by(|a, b| a.0 == b.0);
    let mut new = Vec::new();
    for (spelling, (phrase, category)) in rows {
        let listed = Entry {
            phrase: as_usual(language, contents, phrase),
            category: *category,
            is_listed: true,
            ..Entry::default()
        };
        match contents.phrases.binary_search_by(|entry| entry.spelling.cmp(&spelling)) {
            Ok(at) => {
                let entry = &mut contents.phrases[at];
                let Entry { count, forms, example, logit, .. } = std::mem::take(entry);
                *entry = Entry {
                    spelling,
                    count,
                    forms,
                    example,
                    logit: Logit::new(logit.get() + LISTED),
                    ..listed
                };
            }
            Err(_) => {
                // What the corpus has and the ranker dropped is known to be weak.
                let words = language.words(phrase);
                let count = contents.count(&words);
                let logit = Logit::new(if count > 0 { FLOOR + LISTED } else { UNSEEN });
                // A noun with a word that the corpus lacks is a specialist's term.
                let is_obscure = *category == Some(Category::Noun)
                    && !words.iter().all(|word| is_known(contents.vocabulary.id(word)));
                new.extend((!is_obscure).then_some(Entry { spelling, count, logit, ..listed }));
            }
        }
    }
    contents.phrases.extend(new);
    contents.phrases.sort_by(|a, b| a.spelling.cmp(&b.spelling));
}

/// The phrase in simplified characters, and without a first capital that the corpus does not give its word.
fn as_usual(language: &Language, contents: &Contents, phrase: &str) -> String {
    let (first, rest) = phrase.split_at(phrase.find(' ').unwrap_or(0));
    let word = contents.vocabulary.id(&language.fold(first));
    match language.rules.characters {
        Some(_) => language.respell(phrase).into(),
        None if is_known(word) && contents.capital_share(word) < 0.5 => first.to_lowercase() + rest,
        None => phrase.into(),
    }
}
