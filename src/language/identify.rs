//! Tells which language a text is in.
//!
//! `whatlang` knows 70 languages and says how sure it is, but needs a few sentences. `whichlang` knows
//! 16, and is right about one short sentence in a microsecond.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use itertools::Itertools;
use whatlang::{Detector, Lang};

/// A corpus's language is told from this many bytes, and checked on the rest.
pub const OPENING: usize = 2 << 20;
/// The bytes that are looked at, and from which `whatlang` can do without help.
pub const SAMPLE: usize = 480;
const LONG: usize = 200;
/// With fewer bytes of letters, a text is too short to tell.
const SHORTEST: usize = 12;

/// Each language with its BCP 47 code.
static CODES: LazyLock<Vec<(Lang, &str)>> = LazyLock::new(|| {
    let code = |language: Lang| match language {
        // These two are tagged as the wider language that they belong to.
        Lang::Cmn => "zh",
        Lang::Pes => "fa",
        _ => isolang::Language::from_639_3(language.code())
            .and_then(|known| known.to_639_1())
            .unwrap_or(language.code()),
    };
    Lang::all().iter().map(|&language| (language, code(language))).collect()
});

fn code_of(language: Lang) -> &'static str {
    CODES.iter().find(|known| known.0 == language).map_or("", |known| known.1)
}

fn named(code: &str) -> Option<Lang> {
    CODES.iter().find(|known| known.1 == code).map(|known| known.0)
}

pub fn is_known(code: &str) -> bool {
    named(code).is_some()
}

fn is_common(language: Lang) -> bool {
    whichlang::LANGUAGES.iter().any(|common| common.three_letter_code() == language.code())
}

fn guess(text: &str) -> Option<Lang> {
    Lang::from_code(whichlang::detect_language(text).three_letter_code())
}

fn stretch(text: &str, start: usize, length: usize) -> &str {
    let boundary =
        |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    &text[boundary(start)..boundary(start + length)]
}

/// Stretches from across the text, since its title or a quotation may be in another language.
pub fn sample(text: &str) -> String {
    match text.len() {
        ..=SAMPLE => text.into(),
        length => {
            (1..4).map(|part| stretch(text, length / 4 * part - SAMPLE / 6, SAMPLE / 3)).join(" ")
        }
    }
}

/// The same for many texts, of which the longer have more say.
pub fn sample_all<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> String {
    let (step, mut end) = (texts.clone().map(str::len).sum::<usize>() / 64 + 1, 0);
    let marks = texts.flat_map(|text| {
        end += text.len();
        let marks = ((end - text.len()).next_multiple_of(step)..end).step_by(step);
        std::iter::repeat_n(text, if step < SAMPLE / 64 { 1 } else { marks.count() })
    });
    sample(&marks.map(sample).join(" "))
}

/// The code of a sample's language. It is quick if that is the `likely` one. Of the rarer
/// languages, a single sentence is tried only as one of the `possible`.
pub fn language<'a>(
    sample: &str,
    likely: &str,
    possible: impl Iterator<Item = &'a str>,
) -> Option<&'static str> {
    if sample
        .chars()
        .filter(|c| c.is_alphabetic())
        .map(char::len_utf8)
        .take(SHORTEST)
        .sum::<usize>()
        < SHORTEST
    {
        return None;
    }
    let (guess, likely) = (guess(sample)?, named(likely));
    let rare = possible.filter_map(named).filter(|&language| !is_common(language)).collect_vec();
    let found = match sample.len() {
        _ if likely == Some(guess) && rare.is_empty() => guess,
        LONG.. => sure(sample)?,
        _ => Detector::with_allowlist([guess].into_iter().chain(likely).chain(rare).collect())
            .detect_lang(sample)?,
    };
    Some(code_of(found))
}

fn sure(sample: &str) -> Option<Lang> {
    whatlang::detect(sample)
        .filter(|found| found.is_reliable() || Some(found.lang()) == guess(sample))
        .map(|found| found.lang())
}

/// The languages of a corpus's samples, where they could be told.
#[derive(Default)]
pub struct Votes(pub Vec<Option<&'static str>>);

impl Votes {
    pub fn of_text(text: &str) -> Self {
        const SAMPLES: usize = 40;
        let starts = (0..text.len()).step_by((text.len() / SAMPLES).max(SAMPLE));
        Self(starts.map(|start| sure(stretch(text, start, SAMPLE)).map(code_of)).collect())
    }

    /// The language of four in five of them.
    pub fn winner(&self) -> Result<&'static str> {
        const ASK: &str = "name it with --language, as in --language fr";
        let told = self.0.iter().flatten().count();
        let ranked = self
            .0
            .iter()
            .flatten()
            .counts()
            .into_iter()
            .sorted_by_key(|&(code, votes)| (usize::MAX - votes, code))
            .collect_vec();
        match ranked.first() {
            Some(&(code, votes)) if votes * 5 >= told * 4 && votes * 2 > self.0.len() => Ok(code),
            Some(_) if told * 2 > self.0.len() => {
                let shares = ranked
                    .iter()
                    .take(4)
                    .map(|(code, votes)| format!("{code} {}%", 100 * votes / told));
                bail!(
                    "the corpus mixes languages ({}); train on one, or {ASK}",
                    { shares }.join(", ")
                )
            }
            _ => bail!("the corpus's language cannot be told; {ASK}"),
        }
    }
}
