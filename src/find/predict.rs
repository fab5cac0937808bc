//! How well each word of a text is predicted by its neighbours.

use serde::Serialize;

use super::Finder;
use crate::ngram::{Bits, Lattice, Predictability, blocks};
use crate::text::{Kind, Locator, Span, Token};

/// The predictability of a text's words.
#[derive(Debug, Serialize)]
pub struct Predictions {
    /// The sum over the words that the model knows.
    pub total: f64,
    /// In text order.
    pub words: Vec<Prediction>,
}

/// One word's predictability. A word that the model does not know has only its span.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Prediction {
    /// Where the word is.
    #[cfg_attr(feature = "program", schema(value_type = Vec<u32>, example = json!([3, 8])))]
    pub span: Span,
    /// The log to base 2 of its probability in the context that predicts it best.
    pub predictability: Option<f32>,
    /// That context, which includes the word.
    #[cfg_attr(feature = "program", schema(value_type = Option<Vec<u32>>, example = json!([0, 11])))]
    pub context: Option<Span>,
}

impl Finder {
    pub fn predict(&self, tokens: &[Token], locator: &Locator) -> Predictions {
        let (words, mut lattice, mut best) = (self.number(tokens), Lattice::default(), Vec::new());
        let (table, frames) = (&self.contents.table, &self.contents.frames);
        let (mut predictions, mut total) = (Vec::new(), 0);
        for block in blocks(&words) {
            let tokens = &tokens[block.clone()];
            lattice.fill(table, &words[block]);
            best.clear();
            best.resize(tokens.len(), None::<(f64, u8, u8)>);
            for start in 0..tokens.len() {
                for length in 1..=lattice.longest(start) {
                    let node = lattice.node(start, length);
                    for (slot, best) in best[start..start + length].iter_mut().enumerate() {
                        let context = table.context_count(frames, node, length, slot);
                        let own =
                            (table.count(node) as f64 / context as f64, slot as u8, length as u8);
                        // Of equally good contexts, the shortest explains most.
                        if best
                            .is_none_or(|best| own.0 > best.0 || own.0 == best.0 && own.2 < best.2)
                        {
                            *best = Some(own);
                        }
                    }
                }
            }
            let locate = |first: usize, last: usize| {
                locator.locate(tokens[first].span().start..tokens[last].span().end)
            };
            for at in (0..tokens.len())
                .filter(|&at| matches!(tokens[at].kind, Kind::Word | Kind::Literal))
            {
                let bits = best[at].map(|(probability, ..)| {
                    (probability.log2() * f64::from(Predictability::ONE_BIT)).round() as Bits
                });
                let context =
                    best[at].map(|(_, slot, length)| (at - usize::from(slot), usize::from(length)));
                total += i64::from(bits.unwrap_or(0));
                predictions.push(Prediction {
                    span: locate(at, at),
                    predictability: bits.map(|bits| bits as f32 / Predictability::ONE_BIT),
                    context: context.map(|(start, length)| locate(start, start + length - 1)),
                });
            }
        }
        Predictions { total: total as f64 / f64::from(Predictability::ONE_BIT), words: predictions }
    }
}
