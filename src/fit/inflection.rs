//! Learns inflection: the edits that many lemmas share become rules, and the rest exceptions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::treebank::{Written, class_named};
use crate::formats::read_text;
use crate::language::inflection::{Edit, Inflection, Note};
use crate::language::{Class, Language, Reading};
use crate::text::{Vocabulary, is_known};

/// A rule's lemmas times the letters of its ending reach this, and it is right for this share of the forms that it fits.
const SUPPORT: usize = 8;
const PRECISION: f32 = 0.3;
/// The treebank has shown all the readings of a form that it has this often.
const WELL_SEEN: u32 = 25;
const MOST_VERBS: usize = 8;

/// Each form's readings, with their counts in the treebank.
type Forms = BTreeMap<String, Vec<(Reading, u32)>>;

/// Reads rows of form, lemma and class. Only the open classes are taken; the treebank knows the others better.
pub fn read_forms(path: &Path, language: &Language) -> Result<Vec<(String, Reading)>> {
    let (text, mut rows) = (read_text(path, None)?, Vec::new());
    let spell = |word: &str| language.respell(&language.fold(word)).into_owned();
    for (form, lemma, classes) in
        text.lines().skip(1).filter_map(|line| line.split('\t').collect_tuple())
    {
        let classes = classes
            .split(',')
            .filter_map(class_named)
            .filter(|class| !class.is_closed() && *class != Class::Name)
            .collect_vec();
        // A row with several classes gives the lemma's, and few forms belong to more than its verb.
        let is_verb_form = classes.contains(&Class::Verb)
            && !form.strip_prefix(lemma).is_some_and(|ending| matches!(ending, "" | "s"));
        let own = classes.into_iter().filter(|class| !is_verb_form || class.is_verb());
        rows.extend(own.map(|class| {
            (
                spell(form),
                Reading {
                    lemma: without_pronoun(language, spell(lemma), class),
                    class: class.of_lemma(),
                },
            )
        }));
    }
    for (form, verbs) in language.rules.stemming.homographs.0.iter().sorted() {
        rows.extend(
            verbs
                .iter()
                .map(|verb| (form.clone(), Reading { lemma: verb.clone(), class: Class::Verb })),
        );
    }
    rows.retain(|(form, reading)| {
        [form, &reading.lemma]
            .iter()
            .all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
    });
    Ok(rows)
}

/// A table may give a pronominal verb's lemma with its pronoun, as in "quejarse".
fn without_pronoun(language: &Language, lemma: String, class: Class) -> String {
    let citing = &language.rules.citing;
    let mut bare = citing
        .reflexive_verb
        .0
        .iter()
        .rev()
        .filter_map(|(ending, cited)| Some([lemma.strip_suffix(cited)?, ending].concat()));
    bare.find(|bare| {
        class.is_verb() && citing.infinitives.0.iter().any(|ending| bare.ends_with(ending))
    })
    .unwrap_or(lemma.clone())
}

pub fn learn(
    language: &Language,
    listed: &[(String, Reading)],
    treebank: &[Vec<Written>],
    seen: &Vocabulary,
) -> Inflection {
    let mut forms = gather(language, listed, treebank);
    let mut weights = BTreeMap::<(&str, Class), u32>::new();
    for (form, (reading, count)) in forms
        .iter()
        .flat_map(|(form, readings)| readings.iter().map(move |reading| (form, reading)))
    {
        if *count > 0 || is_known(seen.id(form)) || reading.class.is_verb() {
            *weights.entry((&reading.lemma, reading.class.of_lemma())).or_default() += count;
        }
    }
    let mut notes = BTreeMap::<String, Note>::new();
    for ((lemma, class), count) in weights {
        notes.entry(lemma.into()).or_default().lemmas.push((class, (count + 1).ilog2() as u8));
    }
    let is_listed = |reading: &Reading| {
        notes.get(&reading.lemma).is_some_and(|note| {
            note.lemmas.iter().any(|(class, _)| *class == reading.class.of_lemma())
        })
    };
    forms.values_mut().for_each(|readings| readings.retain(|(reading, _)| is_listed(reading)));
    forms.retain(|form, readings| {
        let is_separable =
            |(reading, _): &(Reading, u32)| is_separable(language, form, reading, &is_listed);
        readings.retain(|reading| !is_separable(reading));
        !readings.is_empty()
    });

    let mut edits = rules(language, &forms, &is_listed);
    let rule_count = edits.len();
    let regular = assemble(&edits, rule_count, &notes);
    let mut numbers: BTreeMap<_, _> = edits.iter().cloned().zip(0u32..).collect();
    for (form, truth) in &forms {
        let (found, times) =
            (regular.known(form), truth.iter().map(|(_, count)| count).sum::<u32>());
        let is_true = |reading: &&Reading| truth.iter().any(|(own, _)| own == *reading);
        let counted = truth.iter().filter(|(_, count)| *count > 1).map(|(reading, _)| reading);
        let kept = found.iter().filter(|reading| times < WELL_SEEN || is_true(reading));
        let wanted = counted
            .chain(kept)
            .chain(truth.iter().map(|(reading, _)| reading))
            .unique()
            .collect_vec();
        if wanted.len() != found.len()
            || *wanted[0] != found[0]
            || !found.iter().all(|reading| wanted.contains(&reading))
        {
            let number = |reading: &Reading| {
                *numbers.entry(edit(language, form, reading)).or_insert_with_key(|edit| {
                    edits.push(edit.clone());
                    edits.len() as u32 - 1
                })
            };
            notes.entry(form.clone()).or_default().exception =
                wanted.into_iter().map(number).collect();
        }
    }
    assemble(&edits, rule_count, &notes)
}

/// The table's and the treebank's readings of each form, the commonest first.
fn gather(language: &Language, listed: &[(String, Reading)], treebank: &[Vec<Written>]) -> Forms {
    let mut forms = Forms::new();
    let mut add = |form: &str, reading: &Reading, times: u32| {
        let readings = forms.entry(form.into()).or_default();
        match readings.iter_mut().find(|(own, _)| own == reading) {
            Some((_, count)) => *count += times,
            None => readings.push((reading.clone(), times)),
        }
    };
    let is_word =
        |word: &str| word.chars().all(|c| c.is_alphabetic() || c == '\'') && !word.is_empty();
    let rows = treebank
        .iter()
        .flatten()
        .flat_map(|word| &word.rows)
        .filter(|(form, reading)| is_word(form) && is_word(&reading.lemma));
    // Tables call a participle a verb. The treebank shows which edits make nothing else.
    let mut participles = BTreeMap::<Edit, i32>::new();
    for (form, reading) in rows {
        add(form, reading, 1);
        let key = Edit { class: reading.class.of_lemma(), ..edit(language, form, reading) };
        *participles.entry(key).or_default() +=
            if reading.class == Class::Participle { 1 } else { -9 };
    }
    for (form, reading) in listed {
        let is_participle =
            participles.get(&edit(language, form, reading)).is_some_and(|&votes| votes > 0);
        add(
            form,
            &Reading {
                class: if is_participle { Class::Participle } else { reading.class },
                ..reading.clone()
            },
            0,
        );
    }
    let listed: BTreeSet<_> =
        listed.iter().map(|(form, reading)| (&**form, &*reading.lemma)).collect();
    for (form, readings) in &mut forms {
        // What the treebank has rarely, and no table has, is mostly a slip.
        let times = readings.iter().map(|(_, count)| count).sum::<u32>();
        readings.retain(|(reading, count)| {
            *count == 0
                || *count * 50 > times && (*count > 1 || reading.lemma == *form && times < 4)
                || listed.contains(&(&**form, &*reading.lemma)) && !reading.class.is_closed()
        });
        // A table may list an auxiliary under each verb that takes it.
        if readings.iter().filter(|(reading, _)| reading.class.is_verb()).count() > MOST_VERBS {
            readings.retain(|(_, count)| *count > 0);
        }
        readings.sort_by_key(|&(_, count)| Reverse(count));
    }
    forms
}

/// The language's rules take a particle off, so such a form needs no listing.
fn is_separable(
    language: &Language,
    form: &str,
    reading: &Reading,
    is_listed: &impl Fn(&Reading) -> bool,
) -> bool {
    let parts = |particle: &String| {
        Some((form.strip_prefix(particle)?, reading.lemma.strip_prefix(particle)?))
    };
    let mut rests = language.rules.words.particles.0.iter().filter_map(parts);
    language.rules.splitting.separable
        && reading.class.is_verb()
        && rests.any(|(_, lemma)| is_listed(&Reading { lemma: lemma.into(), ..*reading }))
}

fn edit(language: &Language, form: &str, Reading { lemma, class }: &Reading) -> Edit {
    let front =
        language.rules.splitting.infixes.0.first().filter(|front| {
            class.is_verb() && form.starts_with(*front) && !lemma.starts_with(*front)
        });
    let (front, form) = form.split_at(front.map_or(0, String::len));
    let shared: usize = form
        .chars()
        .zip(lemma.chars())
        .take_while(|(a, b)| a == b)
        .map(|(c, _)| c.len_utf8())
        .sum();
    // The rule of "slammed" is about both its m's, and does not make "see" of "seemed".
    let doubled =
        form[..shared].chars().next_back().filter(|&last| form[shared..].starts_with(last));
    let shared = shared - doubled.map_or(0, char::len_utf8);
    Edit {
        ending: form[shared..].into(),
        front: front.into(),
        base: lemma[shared..].into(),
        class: *class,
    }
}

/// The edits that are rules, the best attested first.
fn rules(language: &Language, forms: &Forms, is_listed: &impl Fn(&Reading) -> bool) -> Vec<Edit> {
    let all = forms
        .iter()
        .flat_map(|(form, readings)| readings.iter().map(move |(reading, _)| (form, reading)));
    let open = all.filter(|(form, reading)| {
        **form != reading.lemma
            && matches!(
                reading.class,
                Class::Verb | Class::Participle | Class::Noun | Class::Adjective
            )
    });
    let mut support = BTreeMap::<Edit, usize>::new();
    open.for_each(|(form, reading)| {
        *support.entry(edit(language, form, reading)).or_default() += 1
    });
    support.retain(|edit, count| *count > 2 && *count * edit.ending.len().max(1) >= SUPPORT);
    let by_ending = support.keys().into_group_map_by(|edit| &*edit.ending);
    let mut tries = BTreeMap::<&Edit, [usize; 2]>::new();
    // A table may list a form only as a lemma of its own, so only the others show a rule to be wrong.
    let is_whole = |form: &String, truth: &[(Reading, u32)]| {
        truth.iter().any(|(reading, count)| *count > 1 || reading.lemma != *form)
    };
    for (form, truth) in forms.iter().filter(|(form, truth)| is_whole(form, truth)) {
        for &edit in (1..=form.len()).filter_map(|at| by_ending.get(form.get(at..)?)).flatten() {
            if let Some(found) = edit.apply(form).filter(is_listed) {
                let is_right = truth.iter().any(|(own, _)| {
                    own.lemma == found.lemma && own.class.of_lemma() == found.class.of_lemma()
                });
                tries.entry(edit).or_default()[usize::from(is_right)] += 1;
            }
        }
    }
    let precise = tries
        .into_iter()
        .filter(|(_, [wrong, right])| *right as f32 >= PRECISION * (wrong + right) as f32);
    precise.map(|(edit, _)| edit.clone()).sorted_by_key(|edit| Reverse(support[edit])).collect()
}

fn assemble(edits: &[Edit], rule_count: usize, notes: &BTreeMap<String, Note>) -> Inflection {
    let mut rules = foldhash::HashMap::<String, Vec<u32>>::default();
    edits[..rule_count]
        .iter()
        .zip(0..)
        .for_each(|(edit, number)| rules.entry(edit.ending.clone()).or_default().push(number));
    let distinct = notes.values().sorted().dedup().cloned().collect_vec();
    let numbered = notes
        .iter()
        .map(|(word, note)| (word, distinct.partition_point(|other| other < note) as u64));
    let words = fst::Map::from_iter(numbered).expect("the words are in order");
    Inflection { edits: edits.into(), rules, notes: distinct, words }
}
