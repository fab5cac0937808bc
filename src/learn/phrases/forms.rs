//! Which forms of its stems a phrase takes, and how they are written.

use super::features::{Candidate, Describer};
use super::{StemId, Stems};
use crate::find::citation::GAP;
use crate::language::Language;
use crate::model::{Entry, Habits, PhraseKind};
use crate::text::WordId;

/// Enough to tell which forms two drafts share.
const MOST_FORMS: usize = 24;

pub struct Speller<'a> {
    pub language: &'a Language,
    pub describer: &'a Describer<'a>,
    pub stems: &'a Stems,
}

/// One word n-gram of a phrase.
struct Form {
    words: Vec<WordId>,
    gap: std::ops::Range<usize>,
    count: u64,
    capitals: u64,
}

impl Form {
    /// The word at one of the phrase's own places.
    fn at(&self, place: usize) -> WordId {
        self.words[if place < self.gap.start { place } else { place + self.gap.len() }]
    }
}

impl Speller<'_> {
    /// An entry that still has to be cited, from candidates with the same stems and the places of their gaps.
    pub fn draft(&self, stems: &[StemId], candidates: &[(usize, &Candidate)]) -> Entry {
        let (statistics, families) = (self.describer.statistics, &self.describer.families);
        let mut forms = Vec::new();
        for &(gap_after, candidate) in candidates {
            for &node in
                self.describer.wholes(candidate).iter().flat_map(|&whole| families.members(whole))
            {
                let words: Vec<_> = statistics.table.words(node).collect();
                let gap = gap_after..gap_after + words.len() - stems.len();
                let (count, capitals) =
                    (statistics.table.count(node), statistics.usage.capitals(node));
                forms.push(Form { words, gap, count, capitals });
            }
        }
        forms.sort_by_key(|form| std::cmp::Reverse(form.count));
        let mut shuns = false;
        for (place, &stem) in stems.iter().enumerate() {
            if let Some(words) = self.only_words(&forms, place, stem) {
                forms.retain(|form| words.contains(&form.at(place)));
                shuns = true;
            }
        }

        let sum = |of: &dyn Fn(&Form) -> u64| forms.iter().map(of).sum::<u64>();
        let count = sum(&|form| form.count);
        let has_common_nouns = || {
            let words =
                (0..stems.len()).map(|place| statistics.vocabulary.word(forms[0].at(place)));
            self.language.rules.capitalises_nouns && self.capital_share(forms[0].at(0)) < 0.5
                || self.language.capitals_mark_nouns(&words.collect::<Vec<_>>())
        };
        let is_name = sum(&|form| form.capitals) * 3 > count * 2 && !has_common_nouns();
        let is_mostly_apart =
            sum(&|form| if form.gap.is_empty() { form.count } else { 0 }) * 5 < count;
        let own_words =
            |form: &Form| (0..stems.len()).map(|place| form.at(place)).collect::<Vec<_>>();
        // Of the usual forms, the one with the most words in their dictionary form is shown.
        let is_base = |&&word: &&WordId| {
            statistics.vocabulary.word(word)
                == self.stems.vocabulary.word(self.stems.of_word[word as usize])
        };
        let usual = forms.iter().take_while(|form| {
            form.count * 3 > forms[0].count && !is_name && self.language.grammar().is_some()
        });
        let typical = usual
            .min_by_key(|form| stems.len() - own_words(form).iter().filter(is_base).count())
            .unwrap_or(&forms[0]);
        let mut shown = self.spell(&own_words(typical), is_name);
        let gap_after =
            forms.iter().find(|form| !form.gap.is_empty()).map_or(0, |form| form.gap.start);
        if is_mostly_apart && gap_after > 0 {
            shown.insert(gap_after, GAP.into());
        }
        let frozen = shuns && forms.iter().all(|form| own_words(form) == own_words(typical));
        Entry {
            phrase: self.language.join(shown),
            kind: if is_name { PhraseKind::Name } else { PhraseKind::Phrase },
            count,
            habits: Habits { frozen, gap_after: gap_after as u8 },
            forms: forms
                .iter()
                .take(MOST_FORMS)
                .map(|form| (self.language.join(self.spell(&form.words, is_name)), form.count))
                .collect(),
            ..Entry::default()
        }
    }

    /// The words that a place takes, if it shuns a form of its stem that chance would have put
    /// there: "of course" is never "of courses", but "look up" is "looks up".
    fn only_words(&self, forms: &[Form], place: usize, stem: StemId) -> Option<Vec<WordId>> {
        let (statistics, families) = (self.describer.statistics, &self.describer.families);
        let count_with = |word| {
            forms.iter().filter(|form| form.at(place) == word).map(|form| form.count).sum::<u64>()
        };
        let count: u64 = forms.iter().map(|form| form.count).sum();
        let is_shunned = |&word: &WordId| {
            let share = statistics.table.count(word) as f32 / families.table.count(stem) as f32;
            // A form under the threshold has no count, but may have nearly reached it.
            (count_with(word).max(statistics.threshold / 2) as f32) < 0.08 * share * count as f32
        };
        let words = families.members(stem);
        let taken = |word: &WordId| !is_shunned(word) && count_with(*word) > 0;
        let taken: Vec<_> =
            words.iter().any(is_shunned).then(|| words.iter().copied().filter(taken).collect())?;
        // Three forms are a paradigm, whatever else the stemmer has put under the stem.
        (1..3).contains(&taken.len()).then_some(taken)
    }

    fn capital_share(&self, word: WordId) -> f32 {
        let statistics = self.describer.statistics;
        statistics.usage.capital_share(word, statistics.table.count(word))
    }

    fn spell(&self, words: &[WordId], is_name: bool) -> Vec<String> {
        let spell = |(place, &word): (usize, &WordId)| {
            let (spelling, capitals) =
                (self.describer.statistics.vocabulary.word(word), self.capital_share(word));
            let is_edge = place == 0 || place == words.len() - 1;
            let is_function_word =
                self.describer.traits[self.stems.of_word[word as usize] as usize].own.frequency
                    > 0.5;
            if capitals > 0.5 && spelling.bytes().all(|letter| b"ivx".contains(&letter)) {
                spelling.to_ascii_uppercase()
            } else if capitals > 0.85 || is_name && (is_edge || !is_function_word) {
                self.language.capitalise(spelling)
            } else {
                spelling.into()
            }
        };
        words.iter().enumerate().map(spell).collect()
    }
}
