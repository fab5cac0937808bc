//! All that a model knows about one entry.

use itertools::Itertools;
use serde::Serialize;

use super::{Item, Lookup, Query, Summary};
use crate::find::{Gloss, Method};
use crate::language::phrasebook;
use crate::model::id;
use crate::ngram::{Association, Halves, Node, permutation_entropy};

const RELATED: usize = 6;
/// Longer phrases have too many orders to look up.
const LONGEST_PERMUTED: usize = 6;

/// One entry in full.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Details<'a> {
    #[serde(flatten)]
    #[cfg_attr(feature = "program", schema(inline))]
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

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Form {
    pub phrase: String,
    pub count: u64,
}

impl<'a> Lookup<'a> {
    /// The first method whose lexicon has the id, or `wanted` if its lexicon does.
    pub fn method_of(self, id: &str, wanted: Option<Method>) -> Option<Method> {
        let mut methods =
            Method::ALL.into_iter().filter(|&each| wanted.is_none_or(|wanted| wanted == each));
        methods.find(|&method| self.resolve(id, method).is_some())
    }

    pub fn details(self, id: &str, method: Method) -> Option<Details<'a>> {
        let (item, summary) = self.resolve(id, method)?;
        let mut details = self.describe(method, item, summary);
        // Stems made one entry of several phrases. Its id still shows every row that it showed.
        let (finder, spelling) = (self.finder, id::decode(self.language(), id)?);
        let heirs = finder
            .heirs(&spelling)
            .filter(|&heir| method == Method::Phrases && item != Some(Item::Entry(heir)));
        let glosses = heirs
            .flat_map(|heir| finder.lexicon.glosses(heir, None, &finder.contents.dictionaries));
        details.glosses.extend(glosses.filter(|gloss| gloss.source != phrasebook::NAME));
        Some(details)
    }

    /// A name that the lexicon does not list is no item.
    fn resolve(self, id: &str, method: Method) -> Option<(Option<Item>, Summary<'a>)> {
        let spelling = id::decode(self.language(), id)?;
        let item = match method {
            Method::Phrases => self.finder.entry_of_id(id).map(Item::Entry),
            _ => self
                .ngram_of_words(&spelling.split(' ').collect::<Vec<_>>(), method)
                .map(Item::Ngram),
        };
        let name =
            || self.name(&spelling).filter(|name| method == Method::Phrases && name.label.id == id);
        Some((item, item.map(|item| self.summary(item)).or_else(name)?))
    }

    fn describe(self, method: Method, item: Option<Item>, summary: Summary<'a>) -> Details<'a> {
        let (lexicon, contents, language) =
            (&self.finder.lexicon, &self.finder.contents, self.language());
        let id = item.and_then(|item| if let Item::Entry(id) = item { Some(id) } else { None });
        let entry = id.map(|id| &lexicon[id]);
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
        let node = self.ngram_of_words(&language.words(&forms[0].phrase), Method::Initial);
        let association = node.map(|node| self.association(node));
        let words = language.words(&summary.label.phrase);
        let counted =
            words.iter().map(|word| (contents.table.count(contents.vocabulary.id(word)), word));
        let rarest = counted.min_by_key(|&(count, _)| count).map(|(_, word)| word);
        let related = rarest.map(|word| {
            self.search(&Query { text: word.clone(), method, ..Query::default() }, 1, 8 * RELATED)
                .entries
        });
        let shares_word = |other: &Summary| {
            rarest.is_some_and(|word| language.words(&other.label.phrase).contains(word))
        };
        let related = related.into_iter().flatten().filter(|other| {
            other.label.id != summary.label.id && other.label.kind == summary.label.kind
        });
        Details {
            method,
            per_million: contents.per_million(summary.label.count),
            rank: item.and_then(|item| self.rank(method, item)),
            parts: node
                .map_or(Vec::new(), |node| self.parts(node).map(|part| self.form(part)).into()),
            glosses: id.map_or(Vec::new(), |id| lexicon.glosses(id, None, &contents.dictionaries)),
            example: entry.and_then(|entry| entry.example.as_deref()),
            mi: association.map(|association| association.mi),
            chi2: association.map(|association| association.chi2),
            permutation_entropy: node.map(|node| self.permutation_entropy(node)),
            related: related.filter(shares_word).take(RELATED).collect(),
            forms,
            summary,
        }
    }

    fn form(self, node: Node) -> Form {
        let label = self.finder.label_of_ngram(node);
        Form { phrase: label.phrase.into_owned(), count: label.count }
    }

    fn parts(self, node: Node) -> [Node; 2] {
        let length = self.table().length(node);
        let splits = (1..length).map(|at| self.table().split(node, length, at).into());
        let gain = |parts: &[Node; 2]| {
            parts
                .iter()
                .map(|&part| i64::from(self.finder.contents.gains[part as usize]))
                .sum::<i64>()
        };
        splits.max_by_key(gain).expect("an entry has two words or more")
    }

    /// The table has every cell for up to three words. A longer phrase is taken as its two parts.
    fn association(self, node: Node) -> Association {
        let table = self.table();
        let count = |node| table.count(node);
        if let Some((a, b, c)) = table.words(node).collect_tuple() {
            let (Halves(ab, bc), a_c) = (
                table.halves[node as usize],
                table.context_count(&self.finder.contents.frames, node, 3, 1),
            );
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

    fn permutation_entropy(self, node: Node) -> f64 {
        let words: Vec<_> = self.table().words(node).collect();
        if words.len() > LONGEST_PERMUTED {
            return 0.0;
        }
        let orders = words
            .iter()
            .copied()
            .permutations(words.len())
            .filter_map(|order| self.table().find(&order));
        permutation_entropy(
            &orders.unique().map(|order| self.table().count(order)).collect::<Vec<_>>(),
        )
    }
}
