//! The trainer against a slow, literal reading of section 3 of Brooke et al. (2014).

use std::collections::{BTreeMap, BTreeSet};

use phrasewise::{Method, Offsets, Trainer};

type Ngram<'a> = &'a [&'a str];

/// Logs are whole numbers of 2⁻¹⁶ bits, as in the product, so that both see the same ties.
fn log(part: u64, whole: u64) -> i64 {
    ((part as f64 / whole as f64).log2() * 65536.0).round() as i64
}

struct Naive<'a> {
    clauses: &'a [Vec<&'a str>],
    threshold: u64,
    counts: BTreeMap<Ngram<'a>, u64>,
    preds: BTreeMap<Ngram<'a>, Vec<i64>>,
}

impl<'a> Naive<'a> {
    fn new(clauses: &'a [Vec<&'a str>], threshold: u64) -> Self {
        let mut counts = BTreeMap::new();
        for ngram in
            clauses.iter().flat_map(|clause| (1..=10).flat_map(|length| clause.windows(length)))
        {
            *counts.entry(ngram).or_insert(0) += 1;
        }
        counts.retain(|_, count| *count >= threshold);
        let mut naive = Self { clauses, threshold, counts, preds: BTreeMap::new() };
        naive.preds = naive
            .counts
            .keys()
            .map(|&ngram| (ngram, (0..ngram.len()).map(|at| naive.pred(ngram, at)).collect()))
            .collect();
        naive
    }

    /// The count of the n-gram with any word at `slot`. At an edge, that is the rest of the n-gram.
    fn context(&self, ngram: Ngram, slot: usize) -> u64 {
        let windows = self.clauses.iter().flat_map(|clause| clause.windows(ngram.len()));
        match slot {
            0 if ngram.len() > 1 => self.counts[&ngram[1..]],
            _ if slot > 0 && slot == ngram.len() - 1 => self.counts[&ngram[..slot]],
            _ => windows
                .filter(|window| (0..ngram.len()).all(|at| at == slot || window[at] == ngram[at]))
                .count() as u64,
        }
    }

    /// The word's log probability in the known n-gram within `words` that predicts it best.
    fn pred(&self, words: Ngram, at: usize) -> i64 {
        let spans = (0..=at)
            .flat_map(|start| (at + 1..=words.len()).map(move |end| (start, &words[start..end])));
        spans
            .filter_map(|(start, ngram)| {
                Some(log(*self.counts.get(ngram)?, self.context(ngram, at - start)))
            })
            .max()
            .unwrap_or(0)
    }

    fn total(&self, segment: Ngram) -> i64 {
        self.preds.get(segment).map_or(0, |preds| preds.iter().sum())
    }

    /// Tries every segmentation into known n-grams. Ties go to fewer breaks, then a longer start.
    fn initial(&self, clause: Ngram<'a>) -> Vec<Ngram<'a>> {
        let firsts = (1..=clause.len())
            .filter(|&length| length == 1 || self.counts.contains_key(&clause[..length]));
        let all = firsts
            .map(|length| [vec![&clause[..length]], self.initial(&clause[length..])].concat());
        let merit = |segments: &Vec<Ngram>| {
            (
                segments.iter().map(|segment| self.total(segment)).sum::<i64>(),
                -(segments.len() as i64),
                segments[0].len(),
            )
        };
        all.max_by_key(merit).unwrap_or_default()
    }

    fn best_break(&self, entry: Ngram) -> usize {
        (1..entry.len())
            .max_by_key(|&at| self.total(&entry[..at]) + self.total(&entry[at..]))
            .unwrap()
    }

    fn lexicon(&self) -> BTreeSet<Ngram<'a>> {
        let mut counts = BTreeMap::<Ngram, u64>::new();
        self.clauses
            .iter()
            .flat_map(|clause| self.initial(clause))
            .for_each(|segment| *counts.entry(segment).or_default() += 1);
        for length in (2..=10).rev() {
            let before = counts.clone();
            for (&entry, &count) in before.iter().filter(|(entry, _)| entry.len() == length) {
                let at = self.best_break(entry);
                let outweighs = [0..at, at..length].into_iter().all(|part| {
                    let gain = self.preds[entry][part.clone()].iter().sum::<i64>()
                        - self.total(&entry[part.clone()]);
                    before.get(&entry[part]).is_none_or(|&of_part| gain > log(of_part, count))
                });
                if count < self.threshold || length > 2 && !outweighs {
                    counts.remove(entry);
                    [&entry[..at], &entry[at..]]
                        .into_iter()
                        .for_each(|part| *counts.entry(part).or_default() += count);
                }
            }
        }
        counts.into_keys().filter(|entry| entry.len() > 1).collect()
    }

    fn decompose(&self, segment: Ngram<'a>, lexicon: &BTreeSet<Ngram>) -> Vec<Ngram<'a>> {
        if segment.len() == 1 || lexicon.contains(segment) {
            return vec![segment];
        }
        let (left, right) = segment.split_at(self.best_break(segment));
        [self.decompose(left, lexicon), self.decompose(right, lexicon)].concat()
    }
}

#[test]
fn the_trainer_equals_a_literal_reading_of_the_paper() {
    let words: Vec<_> = (0..60).map(|number| format!("w{number}")).collect();
    let mut longest = 0;
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut some = |most: usize| {
            (0..random.usize(1..=most))
                .map(|_| words[60f64.powf(random.f64()) as usize].as_str())
                .collect::<Vec<_>>()
        };
        let stock: Vec<_> = (0..12).map(|_| some(6)).collect();
        let clauses: Vec<_> = (0..300)
            .map(|at| [some(2), stock[at * at % 23 % 12].clone(), some(2)][at % 2..].concat())
            .collect();
        let ends = [" , ", " . ", "\n\n", " ; "];
        let text: String = clauses
            .iter()
            .zip(ends.iter().cycle())
            .map(|(clause, end)| clause.join(" ") + end)
            .collect();
        let naive = Naive::new(&clauses, 2 + seed % 4);

        let trainer = Trainer::new("en").unwrap().min_count(naive.threshold);
        let model = trainer.texts([text]).unwrap().into_model();
        let listed = |method| {
            model
                .search("", method, 0, usize::MAX)
                .entries
                .into_iter()
                .map(|entry| (entry.label.phrase.into_owned(), entry.label.count))
        };
        let counts = naive
            .counts
            .iter()
            .filter(|(ngram, _)| ngram.len() > 1)
            .map(|(ngram, &count)| (ngram.join(" "), count));
        assert_eq!(listed(Method::Initial).collect::<BTreeMap<_, _>>(), counts.collect());
        let lexicon = naive.lexicon();
        assert_eq!(
            listed(Method::Paper).map(|entry| entry.0).collect::<BTreeSet<_>>(),
            lexicon.iter().map(|entry| entry.join(" ")).collect()
        );
        longest = lexicon.iter().fold(longest, |longest, entry| longest.max(entry.len()));

        for clause in &clauses {
            let (text, initial) = (clause.join(" "), naive.initial(clause));
            let found = |method| {
                model
                    .segment(&text, method, Offsets::Bytes)
                    .into_iter()
                    .map(|unit| unit.label.phrase.into_owned())
                    .collect::<Vec<_>>()
            };
            let units = |segments: &[Ngram]| {
                segments
                    .iter()
                    .filter(|segment| segment.len() > 1)
                    .map(|segment| segment.join(" "))
                    .collect::<Vec<_>>()
            };
            assert_eq!(found(Method::Initial), units(&initial));
            assert_eq!(
                found(Method::Paper),
                units(
                    &initial
                        .iter()
                        .flat_map(|segment| naive.decompose(segment, &lexicon))
                        .collect::<Vec<_>>()
                )
            );
            let preds = model
                .predictability(&text, Offsets::Bytes)
                .words
                .into_iter()
                .map(|word| (word.predictability.unwrap_or(0.0) * 65536.0) as i64);
            assert_eq!(
                preds.collect::<Vec<_>>(),
                (0..clause.len()).map(|at| naive.pred(clause, at)).collect::<Vec<_>>()
            );
        }
    }
    assert!(longest >= 5, "the corpora must exercise long entries");
}
