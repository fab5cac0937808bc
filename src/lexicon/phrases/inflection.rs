//! Which forms of its stems a phrase takes, and which one to show.

use super::features::{Candidate, Describer};
use super::{Entry, PhraseKind, StemId, Stems};
use crate::text::{Language, Stemmer, WordId};

const FORMS_SHOWN: usize = 8;
pub const GAP: &str = "…";

pub struct Inflector<'a> {
    language: &'a Language,
    stemmer: &'a Stemmer,
    describer: &'a Describer<'a>,
    stems: &'a Stems,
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

impl<'a> Inflector<'a> {
    pub fn new(
        language: &'a Language,
        stemmer: &'a Stemmer,
        describer: &'a Describer<'a>,
        stems: &'a Stems,
    ) -> Self {
        Self { language, stemmer, describer, stems }
    }

    /// An entry without patterns, from candidates with the same stems and the places of their gaps.
    pub fn entry(&self, stems: Vec<StemId>, candidates: &[(usize, &Candidate)]) -> Entry {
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
        let mut fixed = Vec::new();
        for (place, &stem) in stems.iter().enumerate() {
            if let Some(words) = self.only_words(&forms, place, stem) {
                forms.retain(|form| words.contains(&form.at(place)));
                fixed.extend(words.into_iter().map(|word| (place as u8, word)));
            }
        }

        let sum = |of: &dyn Fn(&Form) -> u64| forms.iter().map(of).sum::<u64>();
        let count = sum(&|form| form.count);
        let has_common_noun =
            self.language.capitalises_nouns() && self.capital_share(forms[0].at(0)) < 0.5;
        let is_name = sum(&|form| form.capitals) * 3 > count * 2 && !has_common_noun;
        let is_mostly_apart =
            sum(&|form| if form.gap.is_empty() { form.count } else { 0 }) * 5 < count;
        let mut shown: Vec<_> = (0..stems.len())
            .map(|place| {
                self.spell(
                    forms[0].at(place),
                    self.citation(&forms, place, stems.len()),
                    is_name,
                    place,
                    stems.len(),
                )
            })
            .collect();
        if is_mostly_apart && !forms[0].gap.is_empty() {
            shown.insert(forms[0].gap.start, GAP.into());
        }
        let spelled = |form: &Form| {
            let length = form.words.len();
            let words = form
                .words
                .iter()
                .enumerate()
                .map(|(place, &word)| self.spell(word, None, is_name, place, length));
            (self.language.join(words), form.count)
        };
        Entry {
            phrase: self.language.join(shown),
            kind: if is_name { PhraseKind::Name } else { PhraseKind::Phrase },
            forms: forms.iter().take(FORMS_SHOWN).map(spelled).collect(),
            stems,
            count,
            fixed,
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

    /// The dictionary form to show at a place that inflects, where the commonest form would not do.
    fn citation(&self, forms: &[Form], place: usize, length: usize) -> Option<&str> {
        let words = self.describer.statistics.vocabulary;
        let mut seen: Vec<_> = forms.iter().map(|form| form.at(place)).collect();
        seen.sort_unstable();
        seen.dedup();
        let commonest = words.word(forms[0].at(place));
        let lemma = self.stemmer.lemma(commonest).filter(|_| place == 0 && seen.len() > 1);
        // Elsewhere the shortest form is no dictionary form, and neighbours must agree with it.
        if lemma.is_some() || self.language.code() != "en" || place != 0 && place != length - 1 {
            return lemma;
        }
        let base = seen.iter().copied().min_by_key(|&word| {
            (self.stemmer.is_irregular(words.word(word)), words.word(word).len())
        })?;
        // A last word is only ever put in the singular: "have got" is no form of "have go".
        if place > 0 && !commonest.ends_with('s') {
            return None;
        }
        let count_of = |word| {
            forms.iter().filter(|form| form.at(place) == word).map(|form| form.count).sum::<u64>()
        };
        let is_usual = count_of(base) * 3 > count_of(forms[0].at(place));
        (is_usual || place == 0 && seen.len() > 2).then(|| words.word(base))
    }

    fn capital_share(&self, word: WordId) -> f32 {
        let statistics = self.describer.statistics;
        statistics.usage.capital_share(word, statistics.table.count(word))
    }

    fn spell(
        &self,
        word: WordId,
        instead: Option<&str>,
        in_name: bool,
        place: usize,
        length: usize,
    ) -> String {
        let spelling =
            instead.filter(|_| !in_name).unwrap_or(self.describer.statistics.vocabulary.word(word));
        let is_edge = place == 0 || place == length - 1;
        let is_function_word = self.stems.profile(self.stems.of_word[word as usize])[0].get() > 0.5;
        if self.capital_share(word) > 0.5 && spelling.bytes().all(|letter| b"ivx".contains(&letter))
        {
            spelling.to_ascii_uppercase()
        } else if self.capital_share(word) > 0.85 || in_name && (is_edge || !is_function_word) {
            self.language.capitalise(spelling)
        } else {
            spelling.into()
        }
    }

    /// A verb's dictionary form, or its commonest one, and its prefix.
    pub fn separable_verb(&self, verb: WordId, prefix: WordId) -> String {
        let word = |id| self.describer.statistics.vocabulary.word(id);
        self.language.join([
            self.stemmer.lemma(word(verb)).unwrap_or(word(verb)),
            GAP,
            word(prefix),
        ])
    }
}
