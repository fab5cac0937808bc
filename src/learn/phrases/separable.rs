//! Verbs whose prefix goes to the end of the clause, as in German "steht früh auf". The gap is too
//! wide and too varied for the n-gram table, so these pairs are counted in a pass of their own.

use super::features::Describer;
use super::{StemId, Stems};
use crate::flat::{pair, unpair};
use crate::language::Language;
use crate::model::{Entry, Logit};
use crate::ngram::{Sink, rough_log2};
use crate::text::{BREAK, WordId, is_known};

/// The most words between a verb and its prefix.
const WIDEST_BRACKET: usize = 10;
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

/// Drafts of the verbs and particles that attract each other, and that the corpus also writes as one word.
pub(super) fn verbs(language: &Language, describer: &Describer, stems: &Stems) -> Vec<Entry> {
    let (statistics, families) = (describer.statistics, &describer.families);
    let words = statistics.vocabulary;
    let draft = |&(key, count): &(u64, u64)| {
        let (verb, prefix) = unpair(key);
        let particle = Some(words.word(*families.members(prefix).first()?))
            .filter(|word| language.rules.words.particles.has(word))?;
        let joined = families
            .members(verb)
            .iter()
            .map(|&form| words.id(&[particle, words.word(form)].concat()));
        let joined = joined.filter(|&word| is_known(word)).min()?;
        let by_chance =
            5.0 * families.evidence[prefix as usize].ends * families.table.count(verb) as f32
                / families.table.total as f32;
        let attraction = rough_log2(count as f32 / by_chance);
        let family = stems.of_word[joined as usize];
        let forms = families
            .members(family)
            .iter()
            .map(|&word| (words.word(word).into(), statistics.table.count(word)));
        (attraction >= 1.0 && describer.traits[verb as usize].capitals < 2.0).then(|| Entry {
            phrase: words.word(joined).into(),
            count: count + families.table.count(family),
            logit: Logit::new((attraction - 1.5).min(2.7)),
            forms: forms.collect(),
            ..Entry::default()
        })
    };
    statistics.brackets.iter().filter_map(draft).collect()
}
