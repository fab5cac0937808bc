//! All that a model knows about one entry.

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Method, Model, Summary};
use crate::ngram::{Association, Node, permutation_entropy};

const RELATED: usize = 6;
/// Longer phrases have too many orders to look up.
const LONGEST_PERMUTED: usize = 6;

/// One entry in full.
#[derive(Debug, Serialize, ToSchema)]
pub struct Details<'a> {
    #[serde(flatten)]
    #[schema(inline)]
    pub summary: Summary<'a>,
    /// The method whose lexicon has it.
    pub method: Method,
    pub per_million: f32,
    /// Its place by count in that lexicon. It is null for an entry under the default cut.
    pub rank: Option<usize>,
    /// How the corpus spells it, commonest first.
    pub forms: Vec<Form>,
    /// The two parts of its commonest form that hold together best.
    pub parts: Vec<Form>,
    pub glosses: Vec<Gloss<'a>>,
    /// A sentence of the corpus, if the model was trained with `--examples`.
    pub example: Option<&'a str>,
    /// Mutual information of its commonest form. This and the next two are null without a count.
    pub mi: Option<f64>,
    pub chi2: Option<f64>,
    /// In nats, over the orders of its words that reach the model's threshold.
    pub permutation_entropy: Option<f64>,
    /// The commonest other entries with its rarest word.
    pub related: Vec<Summary<'a>>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Form {
    pub phrase: String,
    pub count: u64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Gloss<'a> {
    pub text: &'a str,
    /// The dictionary's name.
    pub source: &'a str,
}

impl Model {
    /// The first method whose lexicon has the id, or `wanted` if its lexicon does.
    #[doc(hidden)]
    pub fn method_of(&self, id: &str, wanted: Option<Method>) -> Option<Method> {
        let mut methods =
            Method::ALL.into_iter().filter(|&each| wanted.is_none_or(|wanted| wanted == each));
        methods.find(|&method| self.resolve(id, method).is_some())
    }

    #[doc(hidden)]
    pub fn details(&self, id: &str, method: Method) -> Option<Details<'_>> {
        self.resolve(id, method).map(|(number, summary)| self.describe(method, number, summary))
    }

    /// A name that the lexicon does not list has no number.
    fn resolve(&self, id: &str, method: Method) -> Option<(Option<u32>, Summary<'_>)> {
        let words = self.words_of_id(id)?;
        let number = if method == Method::Phrases {
            self.entry_of_id(id)
        } else {
            self.ngram_of_words(&words, method)
        };
        let name =
            || self.name(&words).filter(|name| method == Method::Phrases && name.label.id == id);
        Some((number, number.map(|number| self.summary(method, number)).or_else(name)?))
    }

    fn describe<'a>(
        &'a self,
        method: Method,
        number: Option<u32>,
        summary: Summary<'a>,
    ) -> Details<'a> {
        let phrase = number.filter(|_| method == Method::Phrases);
        let entry = phrase.map(|number| &self.phrases.entries[number as usize]);
        let forms = entry
            .iter()
            .flat_map(|entry| &entry.forms)
            .map(|(form, count)| Form { phrase: form.clone(), count: *count });
        let mut forms: Vec<_> = forms.collect();
        if forms.is_empty() {
            forms.push(Form {
                phrase: summary.label.phrase.to_string(),
                count: summary.label.count,
            });
        }
        let node = self.ngram_of_words(&self.language().words(&forms[0].phrase), Method::Initial);
        let association = node.map(|node| self.association(node));
        let words = self.language().words(&summary.label.phrase);
        let rarest = words.iter().min_by_key(|word| self.table.count(self.vocabulary.id(word)));
        let related = rarest.map(|word| self.search(word, method, 1, 8 * RELATED).entries);
        let shares_word = |other: &Summary| {
            rarest.is_some_and(|word| self.language().words(&other.label.phrase).contains(word))
        };
        let related = related.into_iter().flatten().filter(|other| {
            other.label.id != summary.label.id && other.label.kind == summary.label.kind
        });
        Details {
            method,
            per_million: self.per_million(summary.label.count),
            rank: number.and_then(|number| self.rank(method, number)),
            parts: node
                .map_or(Vec::new(), |node| self.parts(node).map(|part| self.form(part)).into()),
            glosses: phrase.into_iter().flat_map(|number| self.glosses(number)).collect(),
            example: entry.and_then(|entry| entry.example.as_deref()),
            mi: association.map(|association| association.mi),
            chi2: association.map(|association| association.chi2),
            permutation_entropy: node.map(|node| self.permutation_entropy(node)),
            related: related.filter(shares_word).take(RELATED).collect(),
            forms,
            summary,
        }
    }

    #[doc(hidden)]
    pub fn glosses(&self, entry: u32) -> impl Iterator<Item = Gloss<'_>> {
        let glosses =
            self.phrases.entries[entry as usize].listings.iter().map(|&(dictionary, row)| {
                let dictionary = &self.dictionaries[usize::from(dictionary)];
                Gloss { text: &dictionary.entries[row as usize].1, source: &dictionary.name }
            });
        glosses.filter(|gloss| !gloss.text.is_empty())
    }

    fn form(&self, node: Node) -> Form {
        let label = self.label_of_ngram(node);
        Form { phrase: label.phrase.into_owned(), count: label.count }
    }

    fn parts(&self, node: Node) -> [Node; 2] {
        let length = self.table.length(node);
        let splits = (1..length).map(|at| self.table.split(node, length, at).into());
        let gain = |parts: &[Node; 2]| {
            parts.iter().map(|&part| i64::from(self.gains[part as usize])).sum::<i64>()
        };
        splits.max_by_key(gain).expect("an entry has two words or more")
    }

    /// The table has every cell for up to three words. A longer phrase is taken as its two parts.
    fn association(&self, node: Node) -> Association {
        let table = &self.table;
        let count = |node| table.count(node);
        if let Some((a, b, c)) = table.words(node).collect_tuple() {
            let ((ab, bc), a_c) =
                (table.halves[node as usize], table.context_count(&self.frames, node, 3, 1));
            return Association::new(&[
                table.total,
                count(a),
                count(b),
                count(ab),
                count(c),
                a_c,
                count(bc),
                count(node),
            ]);
        }
        let [left, right] = self.parts(node);
        Association::new(&[table.total, count(left), count(right), count(node)])
    }

    fn permutation_entropy(&self, node: Node) -> f64 {
        let words: Vec<_> = self.table.words(node).collect();
        if words.len() > LONGEST_PERMUTED {
            return 0.0;
        }
        let orders = words
            .iter()
            .copied()
            .permutations(words.len())
            .filter_map(|order| self.table.find(&order));
        permutation_entropy(
            &orders.unique().map(|order| self.table.count(order)).collect::<Vec<_>>(),
        )
    }
}
