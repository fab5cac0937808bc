//! Format 1 to format 2. The n-gram table, the n-gram lexicons, the lemmas and the dictionaries stay
//! as they are. Phrases of stems become phrases in citation form, and keep their old ids beside.

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use itertools::Itertools;
use serde::Deserialize;

use crate::find::citation::{Citer, GAP, Hints};
use crate::find::{cite_all, merge};
use crate::language::{Class, Language};
use crate::model::records::{get, put, sums, vocabulary};
use crate::model::{
    Dictionary, Entry, Habits, Logit, PhraseKind, Records, Settings, id, usual_min_count,
};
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
    let (total, _): (u64, Vec<u32>) =
        get(&records, "ngrams/shape")?.pop().context("it has no n-gram table")?;
    settings.has_own_min_count = settings.min_count != usual_min_count(total);
    settings.examples = old.iter().any(|entry| entry.example.is_some());
    let language = settings.language.clone().with_lemmas(&get(&records, "lemmas")?);
    let spell_stems = |entry: &OldEntry| entry.stems.iter().map(|&stem| stems.word(stem)).join(" ");
    let spell = |entry: &OldEntry| match entry.kind {
        PhraseKind::Name => id::spell_name(&language, &entry.phrase),
        PhraseKind::Phrase => spell_stems(entry),
    };
    let former = old.iter().map(spell).collect_vec();
    // A dictionary's row joined the entry that had its stems, and that may have been a name.
    let names = old.iter().filter(|entry| entry.kind == PhraseKind::Name);
    let mut names: HashMap<_, _> = names.map(|name| (spell_stems(name), spell(name))).collect();
    let (phrases, present) =
        merge(&language, old.into_iter().map(|entry| draft(&language, entry)).collect());

    let words = vocabulary(&records, "vocabulary")?;
    let snowball = old_snowball(language.code());
    let stem = |word: &str| match (of_word.get(words.id(word) as usize), &snowball) {
        (Some(&stem), _) if is_known(stem) => stems.word(stem).into(),
        (_, Some(snowball)) if (4..100).contains(&word.len()) && !word.contains('\'') => {
            snowball.stem(word).into_owned()
        }
        _ => language.stem(word).into_owned(),
    };
    let rows = get::<Dictionary>(&records, "dictionaries")?
        .into_iter()
        .flat_map(|dictionary| dictionary.entries)
        .collect_vec();
    let rows = cite_all(&language, &rows, |citer, (phrase, _)| {
        let (words, is_name) = words_of_row(&language, phrase);
        let present = citer.cite_row(phrase).1.ok().map(|cited| cited.spelling);
        let stems = words.iter().map(|word| stem(word)).join(" ");
        (stems, is_name.then(|| id::spell_name(&language, phrase)), present)
    });
    let mut listed = Vec::new();
    for (stems, name, present) in rows {
        if let Some(name) = &name {
            names.entry(stems.clone()).or_insert(name.clone());
        }
        let former = [names.get(&stems).cloned(), Some(stems), name];
        listed.extend(former.into_iter().filter_map(|former| former.zip(present.clone())));
    }
    // Where stems made one entry of a corpus's phrase and a dictionary's, the id opens the dictionary's.
    let pairs = listed.into_iter().chain(
        former.into_iter().zip(present).filter_map(|(former, present)| Some((former, present?))),
    );
    let mut former_ids = pairs.filter(|(former, present)| former != present).unique().collect_vec();
    former_ids.sort_by(|a, b| a.0.cmp(&b.0));

    records.retain(|key, _| {
        !["stems/", "context/", "lexicon/phrases/"].iter().any(|column| key.starts_with(column))
    });
    records.insert("settings".into(), serde_json::to_vec(&settings)?);
    put(&mut records, "capitals", &capitals);
    put(&mut records, "former-ids", &former_ids);
    put(&mut records, "lexicon/phrases", &phrases);
    Ok(records)
}

/// Format 1 had an earlier Snowball, which stems some words otherwise. Its Greek panics, and is left out.
fn old_snowball(code: &str) -> Option<rust_stemmers::Stemmer> {
    use rust_stemmers::Algorithm::*;
    let codes = "ar da de en es fi fr hu it nb nn no nl pt ro ru sv ta tr".split(' ');
    let algorithms = [
        Arabic, Danish, German, English, Spanish, Finnish, French, Hungarian, Italian, Norwegian,
        Norwegian, Norwegian, Dutch, Portuguese, Romanian, Russian, Swedish, Tamil, Turkish,
    ];
    codes
        .zip(algorithms)
        .find(|(own, _)| *own == code)
        .map(|(_, algorithm)| rust_stemmers::Stemmer::create(algorithm))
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
        _ => (
            attested(language, phrase, &forms),
            Habits { frozen: !fixed.is_empty() && forms.len() == 1, gap_after },
        ),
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

/// Format 1 guessed at dictionary forms. A guess that is no verb or noun gives way to the corpus's own form.
fn attested(language: &Language, phrase: String, forms: &[(String, u64)]) -> String {
    let is_real = |word: &str| {
        word == GAP
            || forms.iter().any(|(form, _)| form.split(' ').contains(&word))
            || language
                .analyse(&language.fold(word))
                .whole
                .is_lemma(|class| class.is_verb() || class == Class::Noun)
    };
    let length = phrase.split(' ').count();
    match forms.iter().find(|(form, _)| form.split(' ').count() == length) {
        Some((form, _)) if language.grammar().is_some() && !phrase.split(' ').all(is_real) => {
            form.clone()
        }
        _ => phrase,
    }
}
