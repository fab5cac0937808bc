//! The words that stand directly before and after a word or a phrase, with their forms taken together.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Lookup;
use crate::flat::{Column, Groups};
use crate::ngram::{Node, Together};
use crate::text::{FIRST_WORD, Vocabulary, WordId, is_known};

/// On which side of the query a partner stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema, clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Before it.
    Left,
    /// After it.
    Right,
}

/// A word's partner.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Collocate<'a> {
    /// Its dictionary form or, in a language that has only stems, its commonest form.
    pub word: &'a str,
    /// Where it stands.
    pub side: Side,
    /// How often the two stand together.
    pub count: u64,
    /// logDice, which is 14 at most.
    pub score: f64,
    /// The other measures, if they were asked for.
    #[serde(flatten)]
    #[cfg_attr(feature = "program", schema(inline))]
    pub measures: Measures,
}

/// More measures of how two words go together.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Measures {
    /// Pointwise mutual information, in bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mi: Option<f64>,
    /// The count's excess over chance, in its standard deviations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t_score: Option<f64>,
    /// Dunning's G².
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_likelihood: Option<f64>,
}

/// The table finds what follows an n-gram. This has the rest.
#[derive(Serialize, Deserialize)]
pub struct Neighbours {
    lemmas: Vocabulary,
    /// By word.
    lemma_of: Column<u32>,
    /// By lemma: its words, commonest first, and their total count.
    forms: Groups,
    counts: Column<u64>,
    /// By node: the n-grams that are one word and then it.
    preceded: Groups,
}

impl<'a> Lookup<'a> {
    pub(super) fn neighbours(self) -> &'a Neighbours {
        self.indexes.neighbours.get_or_init(|| {
            let (table, words, mut lemmas) =
                (self.table(), &self.finder.contents.vocabulary, Vocabulary::default());
            let own =
                words.words().map(|word| lemmas.add(self.language().analyse(word).whole.lemma()));
            let lemma_of: Column<_> = (0..FIRST_WORD).chain(own).collect();
            let forms = Groups::of_pairs(lemmas.size(), lemma_of.iter().copied().zip(0..));
            let counts = (0..forms.count())
                .map(|lemma| forms.get(lemma).iter().map(|&word| table.count(word)).sum())
                .collect();
            let preceded = Groups::of_pairs(
                table.size(),
                table.multiword().map(|node| (table.halves[node as usize].1, node)),
            );
            Neighbours { lemmas, lemma_of, forms, counts, preceded }
        })
    }

    /// The `limit` partners with the highest logDice, on one side or on both.
    pub fn collocates(
        self,
        query: &str,
        side: Option<Side>,
        limit: usize,
        with_measures: bool,
    ) -> Vec<Collocate<'a>> {
        let (table, neighbours, nodes) = (self.table(), self.neighbours(), self.forms_of(query));
        let (first, mut found) = (nodes.iter().map(|&node| table.count(node)).sum(), Vec::new());
        for side in
            [Side::Left, Side::Right].into_iter().filter(|&own| side.is_none_or(|side| side == own))
        {
            let mut counts = HashMap::<u32, u64>::default();
            for &node in &nodes {
                let length = table.length(node);
                let mut add = |longer: Node, word: WordId| {
                    *counts.entry(neighbours.lemma_of[word as usize]).or_default() +=
                        table.count(longer)
                };
                match side {
                    Side::Left => neighbours
                        .preceded
                        .get(node)
                        .iter()
                        .for_each(|&longer| add(longer, table.drop_last(longer, length))),
                    Side::Right => table
                        .continuations(node)
                        .for_each(|longer| add(longer, table.drop_first(longer, length))),
                }
            }
            let together = |lemma: u32, both| Together {
                both,
                first,
                second: neighbours.counts[lemma as usize],
                total: table.total,
            };
            found.extend(
                counts.into_iter().map(|(lemma, both)| (together(lemma, both), side, lemma)),
            );
        }
        let dice = |counts: &Together| counts.both as f64 / (counts.first + counts.second) as f64;
        let order = |a: &(Together, Side, u32), b: &(Together, Side, u32)| {
            dice(&b.0).total_cmp(&dice(&a.0)).then((a.1, a.2).cmp(&(b.1, b.2)))
        };
        if limit < found.len() {
            found.select_nth_unstable_by(limit, order);
            found.truncate(limit);
        }
        found.sort_unstable_by(order);
        let describe = |(counts, side, lemma): (Together, _, _)| {
            let measure = |value: f64| with_measures.then(|| four_places(value));
            let word = match self.language().grammar() {
                Some(_) => neighbours.lemmas.word(lemma),
                None => self.finder.contents.vocabulary.word(neighbours.forms.get(lemma)[0]),
            };
            let measures = Measures {
                mi: measure(counts.mi()),
                t_score: measure(counts.t_score()),
                log_likelihood: measure(counts.log_likelihood()),
            };
            Collocate {
                word,
                side,
                count: counts.both,
                score: four_places(counts.log_dice()),
                measures,
            }
        };
        found.into_iter().map(describe).collect()
    }

    /// The n-grams that have the query's lemmas.
    fn forms_of(self, query: &str) -> Vec<Node> {
        let (table, neighbours, mut nodes) = (self.table(), self.neighbours(), Vec::new());
        for (word, length) in self.language().words(query).iter().zip(1..) {
            let lemma = neighbours.lemmas.id(self.language().analyse(word).whole.lemma());
            let forms = if is_known(lemma) && length <= table.depth() {
                neighbours.forms.get(lemma)
            } else {
                &[]
            };
            let longer = |(&node, &form): (&Node, &WordId)| {
                table.find(&table.words(node).chain([form]).collect::<Vec<_>>())
            };
            nodes = if length == 1 {
                forms.into()
            } else {
                itertools::iproduct!(&nodes, forms).filter_map(longer).collect()
            };
        }
        nodes
    }
}

pub fn four_places(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
