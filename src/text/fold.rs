//! Folds words quickly, by a table of single characters wherever that is enough.

use super::Tokenizer;
use super::chars::traits;
use super::normal::{Folding, fold_fully};

impl Tokenizer {
    /// The form under which `word` is counted and matched.
    pub fn fold(&self, word: &str) -> String {
        let mut folded = String::new();
        self.fold_word(word, &mut folded);
        folded
    }

    pub(super) fn fold_word(&self, word: &str, folded: &mut String) {
        folded.clear();
        // An abbreviation matches with or without its full stop.
        self.append_folded(word.strip_suffix('.').unwrap_or(word), folded);
        if folded.len() > 'σ'.len_utf8() && folded.ends_with('σ') {
            folded.pop();
            folded.push('ς');
        }
    }

    pub(super) fn append_folded(&self, text: &str, folded: &mut String) {
        let start = folded.len();
        for c in text.chars() {
            match traits(c).folded {
                Some(simple) if self.folding == Folding::Plain => folded.push(simple),
                Some(simple) if simple == c => folded.push(simple),
                _ => {
                    folded.truncate(start);
                    return folded.push_str(&fold_fully(text, self.folding));
                }
            }
        }
    }
}
