//! Makes one entry of all the forms of a phrase that a corpus suggests separately.

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::citation::{Citer, Hints};
use super::cite_all;
use crate::language::{Language, Roles};
use crate::model::{Entry, Habits, PhraseKind};

const FORMS_SHOWN: usize = 8;
/// A phrase that has this many possessives at one place takes any.
const POSSESSIVES: usize = 3;

/// Each draft's `phrase` is as a text has it, and it has no spelling yet. The entries are in the order of their
/// spellings, and come with the spelling that each draft got.
pub fn merge(language: &Language, mut drafts: Vec<Entry>) -> (Vec<Entry>, Vec<Option<String>>) {
    open_possessives(language, &mut drafts);
    let cited = cite_all(language, &drafts, |citer, draft| citer.cite_draft(draft));
    let spellings =
        cited.iter().map(|cited| cited.as_ref().map(|(.., spelling)| spelling.clone())).collect();
    let complete = |(draft, cited): (Entry, Option<_>)| {
        cited.map(|(phrase, habits, spelling)| Entry { phrase, habits, spelling, ..draft })
    };
    let mut entries: Vec<_> = drafts.into_iter().zip(cited).filter_map(complete).collect();
    entries.par_sort_by(|a, b| a.spelling.cmp(&b.spelling).then(b.count.cmp(&a.count)));
    entries.dedup_by(|other, entry| {
        let is_same = other.spelling == entry.spelling;
        if is_same {
            absorb(entry, std::mem::take(other));
        }
        is_same
    });
    entries.iter_mut().for_each(|entry| entry.forms.truncate(FORMS_SHOWN));
    (entries, spellings)
}

impl Citer<'_> {
    /// Its citation form, its habits and its spelling.
    pub fn cite_draft(&mut self, draft: &Entry) -> Option<(String, Habits, String)> {
        let has_one_form =
            draft.forms.first().is_some_and(|(_, count)| *count >= draft.count / 10 * 9);
        let as_it_is = (draft.phrase.clone(), draft.habits);
        let general = (draft.kind == PhraseKind::Phrase)
            .then(|| self.cite_form(&draft.phrase, draft.habits, has_one_form));
        general.into_iter().chain([as_it_is]).find_map(|(phrase, habits)| {
            let spelling = self.cite(&phrase, Hints::learned(habits, draft.kind)).ok()?.spelling;
            Some((phrase, habits, spelling))
        })
    }
}

fn absorb(entry: &mut Entry, other: Entry) {
    // "figure it out" may be counted already, as "figure out" with a gap.
    let (shared, new): (Vec<_>, Vec<_>) =
        other.forms.into_iter().partition(|form| entry.forms.contains(form));
    entry.count = entry.count.saturating_add(
        other.count.saturating_sub(shared.iter().fold(0, |sum, form| form.1.saturating_add(sum))),
    );
    entry.forms.extend(new);
    entry.forms.sort_by_key(|form| std::cmp::Reverse(form.1));
    entry.logit = entry.logit.max(other.logit);
    if entry.habits.frozen && !other.habits.frozen {
        (entry.phrase, entry.habits) = (other.phrase, other.habits);
    } else if entry.habits.gap_after == 0 && entry.phrase == other.phrase {
        entry.habits.gap_after = other.habits.gap_after;
    }
    entry.example = entry.example.take().or(other.example);
}

/// "on my own", "on her own" and "on their own" become "on one's own".
fn open_possessives(language: &Language, drafts: &mut [Entry]) {
    let Some(general) = language.rules.citing.possessives.0.first() else { return };
    let mut frames = HashMap::<String, Vec<usize>>::default();
    for (number, draft) in
        drafts.iter().enumerate().filter(|(_, draft)| draft.kind == PhraseKind::Phrase)
    {
        let mut words = draft.phrase.split(' ').collect_vec();
        if let Some(at) = (1..words.len() - 1)
            .find(|&at| language.rules.roles(words[at]).contains(Roles::POSSESSIVE))
        {
            words[at] = general;
            frames.entry(words.join(" ")).or_default().push(number);
        }
    }
    for (frame, numbers) in frames.into_iter().filter(|(_, numbers)| numbers.len() >= POSSESSIVES) {
        // Where the possessive agrees with its noun, one of the corpus's own forms shows how.
        let is_cited = |&&number: &&usize| {
            drafts[number].phrase.split(' ').any(|word| language.rules.citing.possessives.has(word))
        };
        let phrase =
            numbers.iter().find(is_cited).map_or(frame, |&number| drafts[number].phrase.clone());
        numbers.into_iter().for_each(|number| drafts[number].phrase.clone_from(&phrase));
    }
}
