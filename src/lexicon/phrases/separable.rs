//! Verbs whose prefix goes to the end of the clause, as in German "steht früh auf". The gap is too
//! wide and too varied for the n-gram table, so these pairs are counted in a pass of their own.

use foldhash::HashMap;

use super::features::{Describer, log2};
use super::inflection::Inflector;
use super::words::CAPITALS;
use super::{Basis, Entry, Level, Pattern, StemId, Stems};
use crate::ngram::{Sink, pair, unpair};
use crate::text::{BREAK, WordId, is_known};

/// The most words between a verb and its prefix.
pub const WIDEST_BRACKET: usize = 10;
/// Prefixes are among the commonest words, whose stems have the lowest ids.
const COMMON: StemId = 1000;

/// Emits each stem with the common stem that ends its clause.
pub fn emit_brackets(words: &[WordId], stem_of: &[StemId], sink: &mut Sink) {
    for clause in words.split(|&word| word == BREAK) {
        let mut stems = clause.iter().rev().map(|&word| stem_of[word as usize]);
        if let Some(last) = stems.next().filter(|&last| is_known(last) && last < COMMON) {
            stems
                .take(WIDEST_BRACKET + 1)
                .filter(|&stem| is_known(stem))
                .for_each(|stem| sink.add(pair(stem, last)));
        }
    }
}

/// Adds the pairs that attract each other, and that the corpus also writes as one word.
pub(super) fn add_verbs(
    entries: &mut Vec<Entry>,
    describer: &Describer,
    inflector: &Inflector,
    stems: &Stems,
) {
    let (statistics, families) = (describer.statistics, &describer.families);
    if statistics.brackets.is_empty() {
        return;
    }
    let places: HashMap<_, _> =
        entries.iter().enumerate().map(|(at, entry)| (entry.stems.clone(), at)).collect();
    let words = statistics.vocabulary;
    for &(key, count) in statistics.brackets {
        let (verb, prefix) = unpair(key);
        let (forms, particle) = (families.members(verb), families.members(prefix)[0]);
        let joined =
            |form: &WordId| words.id(&format!("{}{}", words.word(particle), words.word(*form)));
        let is_verb = forms.len() > 1 && stems.profile(verb)[CAPITALS].get() < 2.0;
        let is_prefix = families.members(prefix).len() == 1 || stems.profile(prefix)[3].get() < 2.0;

        if !(is_verb && is_prefix && forms.iter().map(joined).any(is_known)) {
            continue;
        }
        let final_count = families.evidence[prefix as usize].ends;
        let by_chance =
            5.0 * final_count * families.table.count(verb) as f32 / families.table.total as f32;
        let attraction = log2(count as f32 / by_chance);
        if attraction < 1.0 {
            continue;
        }
        let logits = [Level::new((attraction - 0.7).min(3.5)); 2];
        let pattern = Pattern { gap_after: 1, basis: Basis::Bracket, logits, ..Pattern::default() };
        let phrase = inflector.separable_verb(forms[0], particle);
        let fixed = vec![(1, particle)];
        let entry = Entry {
            phrase,
            stems: vec![verb, prefix],
            count,
            patterns: vec![pattern],
            fixed,
            ..Entry::default()
        };
        match places.get(&entry.stems) {
            Some(&at) => {
                entries[at] = Entry { forms: std::mem::take(&mut entries[at].forms), ..entry }
            }
            None => entries.push(entry),
        }
    }
}
