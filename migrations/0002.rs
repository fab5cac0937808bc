//! Format 1 to format 2. The n-gram table, the n-gram lexicons, the lemmas and the dictionaries stay
//! as they are. Phrases of stems become phrases in citation form, and keep their old ids beside.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use crate::find::citation::{Citer, GAP, Hints};
use crate::find::{cite_all, merge};
use crate::language::Language;
use crate::model::records::{get, put, sums, vocabulary};
use crate::model::{Dictionary, Entry, Habits, Logit, PhraseKind, Records, Settings, id};
use crate::text::{FIRST_WORD, is_known};

/// Format 1 took this off its logits when it scored them, in nats.
const OPTIMISM: f32 = 0.8;
/// A stem's traits, of which this one is its share of capitals in 32nds.
type Profile = [i8; 8];
const CAPITALS: usize = 4;
const PLACEHOLDERS: &str = "one's oneself someone someone's somebody somebody's something sb sth etwas jemandem jemanden quelqu'un alguien";

#[derive(Deserialize)]
struct OldEntry {
    phrase: String,
    stems: Vec<u32>,
    kind: PhraseKind,
    count: u64,
    patterns: Vec<OldPattern>,
    /// The only words that could stand at some places.
    fixed: Vec<(u8, u32)>,
    forms: Vec<(String, u64)>,
    example: Option<String>,
}

#[derive(Deserialize)]
struct OldPattern {
    gap_after: u8,
    basis: Basis,
    logits: [i8; 2],
    _edges: [i8; 2],
    _fillers: Vec<u32>,
}

#[derive(Deserialize, PartialEq)]
enum Basis {
    Ranked,
    Inferred,
    /// A verb, and its prefix at the end of the clause.
    Bracket,
}

pub fn migrate(mut records: Records) -> Result<Records> {
    let settings = records.get("settings").context("it has no settings")?;
    let mut settings: Settings =
        serde_json::from_slice(settings).context("its settings are damaged")?;
    // Words are split and folded as they were. The fingerprint covered stems too, and now does not.
    ensure!(
        settings.tokenizer.starts_with("1-"),
        "it was trained with tokenizer {}, which no release had",
        settings.tokenizer
    );
    settings.tokenizer = settings.language.identity();

    let (stems, profiles) =
        (vocabulary(&records, "stems/spellings")?, get::<Profile>(&records, "stems/profiles")?);
    let of_word = sums(get(&records, "stems/of-words")?).collect_vec();
    let share = |stem: u32| {
        profiles.get(stem as usize).map_or(0, |profile| profile[CAPITALS].clamp(0, 32) as u8)
    };
    let capitals = of_word.iter().copied().map(share).collect_vec();
    let old = get::<OldEntry>(&records, "lexicon/phrases")?;
    let mut used =
        old.iter().flat_map(|entry| &entry.stems).chain(of_word.iter().skip(FIRST_WORD as usize));
    ensure!(used.all(|stem| stems.ids().contains(stem)), "its phrases are inconsistent");
    let language = settings.language.clone().with_lemmas(&get(&records, "lemmas")?);
    let spell = |entry: &OldEntry| match entry.kind {
        PhraseKind::Name => id::spell_name(&language, &entry.phrase),
        PhraseKind::Phrase => entry.stems.iter().map(|&stem| stems.word(stem)).join(" "),
    };
    let former = old.iter().map(spell).collect_vec();
    let (phrases, present) =
        merge(&language, old.into_iter().map(|entry| draft(&language, entry)).collect());

    let words = vocabulary(&records, "vocabulary")?;
    let stem = |word: &str| match of_word.get(words.id(word) as usize) {
        Some(&stem) if is_known(stem) => stems.word(stem).into(),
        _ => language.stem(word).into_owned(),
    };
    let rows = get::<Dictionary>(&records, "dictionaries")?
        .into_iter()
        .flat_map(|dictionary| dictionary.entries)
        .collect_vec();
    let listed = cite_all(&language, &rows, |citer, (phrase, _)| {
        let (words, is_name) = words_of_row(&language, phrase);
        let present = citer.cite_row(phrase).1.ok().map(|cited| cited.spelling);
        [
            Some(words.iter().map(|word| stem(word)).join(" ")),
            is_name.then(|| id::spell_name(&language, phrase)),
        ]
        .map(|former| former.zip(present.clone()))
    });
    // Where stems made one entry of a corpus's phrase and a dictionary's, the id keeps its first gloss.
    let pairs = listed.into_iter().flatten().flatten().chain(
        former.into_iter().zip(present).filter_map(|(former, present)| Some((former, present?))),
    );
    let former_ids = pairs
        .unique_by(|(former, _)| former.clone())
        .filter(|(former, present)| former != present)
        .sorted()
        .collect_vec();

    records.retain(|key, _| {
        !["stems/", "context/", "lexicon/phrases/"].iter().any(|column| key.starts_with(column))
    });
    records.insert("settings".into(), serde_json::to_vec(&settings)?);
    put(&mut records, "capitals", &capitals);
    put(&mut records, "former-ids", &former_ids);
    put(&mut records, "lexicon/phrases", &phrases);
    Ok(records)
}

/// The words that format 1 took for a dictionary's phrase, and whether it took it for a name.
fn words_of_row(language: &Language, phrase: &str) -> (Vec<String>, bool) {
    let is_placeholder = |word: &String| PLACEHOLDERS.split(' ').any(|own| own == word);
    let mut words = language.words(phrase);
    if words.len() > 3 {
        words.pop_if(|last| is_placeholder(last));
    }
    if let Some(at) = (1..words.len().saturating_sub(1)).find(|&at| is_placeholder(&words[at])) {
        words.remove(at);
    }
    let edges = [phrase.split(' ').next(), phrase.split([' ', '\'']).next_back()];
    (words, edges.iter().flatten().all(|word| word.starts_with(char::is_uppercase)))
}

fn draft(language: &Language, old: OldEntry) -> Entry {
    let OldEntry { phrase, kind, count, patterns, fixed, forms, example, .. } = old;
    let logit = |pattern: &OldPattern| {
        pattern.logits.iter().map(|&eighths| f32::from(eighths) / 16.0).sum::<f32>()
    };
    let best = patterns.iter().map(logit).fold(f32::MIN, f32::max);
    let apart =
        patterns.iter().filter(|pattern| pattern.gap_after > 0 && logit(pattern) > best - 1.5);
    let gap_after =
        apart.max_by(|a, b| logit(a).total_cmp(&logit(b))).map_or(0, |pattern| pattern.gap_after);
    let is_bracket = patterns.iter().any(|pattern| pattern.basis == Basis::Bracket);
    let (phrase, habits) = match phrase.split(' ').collect_tuple() {
        Some((verb, GAP, prefix))
            if is_bracket
                && language.rules.words.particles.has(prefix)
                && Citer::new(language)
                    .cite(&[prefix, verb].concat(), Hints::default())
                    .is_ok() =>
        {
            ([prefix, verb].concat(), Habits::default())
        }
        _ => (phrase, Habits { frozen: !fixed.is_empty() && forms.len() == 1, gap_after }),
    };
    Entry {
        phrase,
        kind,
        count,
        logit: Logit::new(best - OPTIMISM),
        habits,
        forms,
        example,
        ..Entry::default()
    }
}
