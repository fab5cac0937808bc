//! Gives a grammar entries for the best candidates, and measures what they gain.

use std::path::Path;

use anyhow::Result;
use foldhash::HashSet;
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::WordIndex;
use super::link_grammar::{Grammar, Outcome};
use super::predictor::Predictor;
use super::verdicts::Verdict;
use crate::explore::exact::Exact;
use crate::text::Token;

/// For each expression, the most sentences on which types are tried, and on which they are tested.
const TRIAL_SENTENCES: usize = 16;
const TEST_SENTENCES: usize = 40;
const TYPES_EACH: usize = 2;
/// Parsing one more shuffled sentence undoes the good of this many real ones.
const HARM: usize = 4;
/// How likely a type must be to be written: if a parser has borne it out, and if none can.
const LIKELY_IF_TRIED: f32 = 0.05;
const LIKELY: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    /// One entry for the whole expression.
    WordsWithSpaces,
    /// A new entry for its head word, with the rest left to the grammar.
    Compositional,
}

impl Way {
    pub const BOTH: [Self; 2] = [Self::WordsWithSpaces, Self::Compositional];

    pub fn name(self) -> &'static str {
        if self == Self::Compositional { "compositional" } else { "words-with-spaces" }
    }
}

pub struct Expression<'a> {
    /// As the corpus usually spells it.
    pub phrase: String,
    pub head: String,
    /// A grammar lists its function words in full, so a new type for one is not believed.
    head_is_closed: bool,
    trial: Vec<&'a str>,
    /// Sentences that had no part in mining it, or in choosing its types.
    test: Vec<&'a str>,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub grammar: &'static str,
    pub way: Way,
    pub expression: String,
    pub entry: String,
    pub probability: f32,
    #[serde(rename = "type")]
    pub lexical_type: String,
}

/// An entry that is withheld, with its likeliest type.
#[derive(Debug, Serialize)]
pub struct Undecided {
    reason: &'static str,
    #[serde(flatten)]
    guess: Entry,
}

/// A row of the table of coverage. A sentence that timed out in any row is in none.
#[derive(Debug, Serialize)]
pub struct Coverage {
    pub grammar: &'static str,
    pub entries: usize,
    pub items: usize,
    pub parsed: usize,
    pub average_analyses: f64,
    pub coverage: f64,
    /// The same for the items with their words shuffled, which should stay unparsable.
    pub shuffled: f64,
}

/// A sentence that only the extended grammar parses, for a person to check.
#[derive(Debug, Serialize)]
pub struct Gain<'a> {
    pub way: Way,
    pub expression: &'a str,
    pub sentence: &'a str,
    pub acceptable: &'static str,
}

impl<'a> Expression<'a> {
    pub fn find_all(
        phrases: &[&str],
        text: &WordIndex,
        sentences: &'a [String],
        mined: &[Verdict],
    ) -> Vec<Self> {
        let exact = Exact::new(&text.language, phrases.iter().copied());
        let search = |tokens: &mut Vec<Token>, sentence: &'a String| {
            text.language.tokenize(sentence, tokens);
            let words = |found: &[Token]| {
                found.iter().map(|token| &sentence[token.span()]).collect::<Vec<_>>()
            };
            let firsts = exact.find(tokens).unique_by(|&(number, _)| number);
            firsts
                .map(|(number, found)| (number, (sentence.as_str(), words(&tokens[found]))))
                .collect::<Vec<_>>()
        };
        let uses: Vec<_> = sentences.par_iter().map_init(Vec::new, search).flatten_iter().collect();
        let (mut uses, mined): (_, HashSet<_>) = (
            uses.into_iter().into_group_map(),
            mined.iter().map(|verdict| verdict.sentence.as_str()).collect(),
        );
        let expression = |(number, phrase): (usize, &&str)| {
            let uses = uses.remove(&number).unwrap_or_default();
            let spell = |(slot, folded): (usize, String)| {
                let id = text.vocabulary.id(&folded);
                let written = uses
                    .iter()
                    .map(|(_, words)| words[slot])
                    .counts()
                    .into_iter()
                    .max_by_key(|&(word, count)| (count, word));
                // A capital that only opens sentences is not the word's own.
                let has_capital = text.capitals[id as usize] * 2 > text.places(id).len() as u64;
                written.filter(|_| has_capital || slot > 0).map_or(folded, |(word, _)| word.into())
            };
            let words: Vec<_> =
                text.language.words(phrase).into_iter().enumerate().map(spell).collect();
            let is_trial = |sentence: &&str| {
                mined.contains(sentence) || xxh3_64(sentence.as_bytes()).is_multiple_of(2)
            };
            let (mut trial, mut test): (Vec<_>, Vec<_>) =
                uses.iter().map(|(sentence, _)| *sentence).partition(is_trial);
            trial.truncate(TRIAL_SENTENCES);
            test.truncate(TEST_SENTENCES);
            let head = head(&words, text);
            let head_is_closed =
                text.language.analyse(&text.language.fold(&head)).pieces()[0].class().is_closed();
            Self { head, head_is_closed, phrase: words.join(" "), trial, test }
        };
        phrases.iter().enumerate().map(expression).collect()
    }

    fn target(&self, way: Way) -> &str {
        if way == Way::Compositional { &self.head } else { &self.phrase }
    }

    /// The types that can be believed, the likeliest first.
    fn guesses<'p>(
        &self,
        predictor: &Predictor<'p>,
        way: Way,
        least: f32,
    ) -> impl Iterator<Item = (&'p str, f32)> + use<'p> {
        let is_open = way == Way::WordsWithSpaces || !self.head_is_closed;
        predictor.predict(self.target(way)).take_while(move |guess| is_open && guess.1 >= least)
    }

    fn entry(
        &self,
        grammar: &'static str,
        way: Way,
        (lexical_type, probability): (&str, f32),
    ) -> Entry {
        Entry {
            grammar,
            way,
            expression: self.phrase.clone(),
            entry: self.target(way).into(),
            probability,
            lexical_type: lexical_type.into(),
        }
    }
}

/// The last of the first run of content words, as in "frying pan" and "frame of mind"; or else the
/// rarest word.
fn head(words: &[String], text: &WordIndex) -> String {
    let uses =
        |word: &&String| text.ids(word).first().map_or(0, |&id| text.places(id).len() as u64);
    let is_content = |word: &&String| uses(word) * 1000 < text.total;
    let run = words.iter().skip_while(|word| !is_content(word)).take_while(is_content);
    run.last().or(words.iter().min_by_key(uses)).cloned().unwrap_or_default()
}

/// The expressions that got no entry, in one grammar and one way.
pub fn undecided(
    grammar: &'static str,
    expressions: &[Expression],
    entries: &[Entry],
    predictor: &Predictor,
    way: Way,
) -> Vec<Undecided> {
    let open = expressions
        .iter()
        .filter(|expression| entries.iter().all(|entry| entry.entry != expression.target(way)));
    let explain = |expression: &Expression| {
        let guess = expression.entry(
            grammar,
            way,
            predictor.predict(expression.target(way)).next().unwrap_or_default(),
        );
        let reason = match expression.guesses(predictor, way, LIKELY).next() {
            _ if way == Way::Compositional && expression.head_is_closed => {
                "its head is a function word"
            }
            None => "no type is likely enough",
            Some(_) => "no likely type helped the parser",
        };
        Undecided { reason, guess }
    };
    open.map(explain).collect()
}

/// The likeliest new type for each expression, for a grammar whose parser we cannot run.
pub fn predict(
    grammar: &'static str,
    expressions: &[Expression],
    predictor: &Predictor,
    way: Way,
) -> Vec<Entry> {
    let expressions = expressions.iter().unique_by(|expression| expression.target(way));
    expressions
        .filter_map(|expression| {
            Some(expression.entry(grammar, way, expression.guesses(predictor, way, LIKELY).next()?))
        })
        .collect()
}

/// Tries each expression's `tries` likeliest types on its trial sentences, and keeps those that
/// make more of them parse, but not more of them shuffled.
pub fn select(
    grammar: &Grammar,
    expressions: &[Expression],
    predictor: &Predictor,
    way: Way,
    tries: usize,
    bar: &ProgressBar,
) -> Result<Vec<Entry>> {
    let owned = expressions.iter().enumerate().flat_map(|(number, expression)| {
        expression.trial.iter().map(move |&sentence| (number, sentence))
    });
    let mut items: Vec<_> = owned
        .flat_map(|(number, sentence)| {
            [(number, true, sentence.to_owned()), (number, false, shuffled(sentence))]
        })
        .collect();
    let parse = |grammar: &Grammar, items: &[(usize, bool, String)]| {
        grammar.parse(&items.iter().map(|item| item.2.as_str()).collect::<Vec<_>>())
    };
    let mut before = parse(grammar, &items)?.into_iter();
    items.retain(|_| before.next() == Some(Outcome::Failed));

    let guesses: Vec<Vec<_>> = expressions
        .iter()
        .map(|expression| expression.guesses(predictor, way, LIKELY_IF_TRIED).take(tries).collect())
        .collect();
    let (folder, mut outcomes) = (tempfile::tempdir()?, Vec::new());
    let tries = guesses.iter().map(Vec::len).max().unwrap_or(0);
    bar.set_length(tries as u64);
    for rank in 0..tries {
        let entries = expressions.iter().zip(&guesses).filter_map(|(expression, guesses)| {
            Some((expression.target(way), guesses.get(rank)?.0))
        });
        outcomes.push(parse(&grammar.extended(folder.path(), entries)?, &items)?);
        bar.inc(1);
    }
    let mut entries = Vec::new();
    for (number, (expression, guesses)) in expressions.iter().zip(&guesses).enumerate() {
        let mut open: Vec<_> = (0..items.len()).filter(|&item| items[item].0 == number).collect();
        for _ in 0..TYPES_EACH {
            let parses =
                |rank: usize, item: usize| matches!(outcomes[rank][item], Outcome::Parsed(_));
            let count = |rank, is_real| {
                open.iter().filter(|&&item| items[item].1 == is_real && parses(rank, item)).count()
            };
            let worth = |&rank: &usize| count(rank, true).saturating_sub(HARM * count(rank, false));
            let Some(best) = (0..guesses.len())
                .rev()
                .max_by_key(worth)
                .filter(|best| worth(best) >= 2.min(expression.trial.len()).max(1))
            else {
                break;
            };
            entries.push(expression.entry("link-grammar", way, guesses[best]));
            open.retain(|&item| !parses(best, item));
        }
    }
    Ok(entries
        .into_iter()
        .unique_by(|entry| (entry.entry.clone(), entry.lexical_type.clone()))
        .collect())
}

/// Writes a dictionary for each way under `output`, and parses the test sentences with all three.
pub fn test<'a>(
    grammar: &Grammar,
    expressions: &'a [Expression],
    entries: &[Entry],
    output: &Path,
) -> Result<(Vec<Coverage>, Vec<Gain<'a>>)> {
    let items = expressions.iter().flat_map(|expression| {
        expression.test.iter().map(move |&sentence| (expression.phrase.as_str(), sentence))
    });
    let items: Vec<_> = items.unique_by(|item| item.1).collect();
    let mixed: Vec<_> = items.iter().map(|item| shuffled(item.1)).collect();
    let sentences: Vec<_> =
        items.iter().map(|item| item.1).chain(mixed.iter().map(String::as_str)).collect();
    let mut rows = vec![("before", 0, grammar.parse(&sentences)?)];
    for way in Way::BOTH {
        let own: Vec<_> = entries
            .iter()
            .filter(|entry| entry.way == way)
            .map(|entry| (entry.entry.as_str(), entry.lexical_type.as_str()))
            .collect();
        rows.push((
            way.name(),
            own.len(),
            grammar.extended(&output.join(way.name()), own.into_iter())?.parse(&sentences)?,
        ));
    }
    let finished = |at: &usize| rows.iter().all(|row| row.2[*at] != Outcome::TimedOut);
    let [real, mixed] = [0..items.len(), items.len()..sentences.len()]
        .map(|part| part.filter(finished).collect::<Vec<_>>());
    let ratio = |part: f64, whole: usize| (10.0 * part / whole.max(1) as f64).round() / 10.0;
    let coverage = rows.iter().map(|&(grammar, entries, ref outcomes)| {
        let analyses = |&at: &usize| {
            if let Outcome::Parsed(analyses) = outcomes[at] { Some(analyses) } else { None }
        };
        let [parsed, nonsense] =
            [&real, &mixed].map(|part| part.iter().filter_map(analyses).count());
        Coverage {
            grammar,
            entries,
            items: real.len(),
            parsed,
            average_analyses: ratio(real.iter().filter_map(analyses).sum(), parsed),
            coverage: ratio(100.0 * parsed as f64, real.len()),
            shuffled: ratio(100.0 * nonsense as f64, mixed.len()),
        }
    });
    let gains = Way::BOTH.into_iter().zip(&rows[1..]).flat_map(|(way, (_, _, outcomes))| {
        let gained = real
            .iter()
            .filter(|&&at| rows[0].2[at] == Outcome::Failed && outcomes[at] != Outcome::Failed);
        let sample = gained
            .map(|&at| items[at])
            .sorted_by_key(|item| xxh3_64(item.1.as_bytes()).rotate_left(32))
            .take(50);
        sample.map(move |(expression, sentence)| Gain { way, expression, sentence, acceptable: "" })
    });
    Ok((coverage.collect(), gains.collect()))
}

/// The words in another order, which is always the same. The final stop stays where it is.
fn shuffled(sentence: &str) -> String {
    let body = sentence.trim_end_matches(|c: char| !c.is_alphanumeric());
    let mut words: Vec<_> = body.split(' ').collect();
    fastrand::Rng::with_seed(xxh3_64(sentence.as_bytes())).shuffle(&mut words);
    words.join(" ") + &sentence[body.len()..]
}
