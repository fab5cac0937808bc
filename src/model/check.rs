//! Everything that the other files take for granted about a model. A file from anywhere may be
//! imported, so checksums are not enough.

use anyhow::{Result, ensure};

use super::{Chunk, Contents, Entry};
use crate::ngram::{Halves, LONGEST, Table};
use crate::text::{FIRST_WORD, WordId};

/// No count comes near this, and sums of counts under it cannot overflow.
const LARGEST_COUNT: u64 = 1 << 56;

impl Contents {
    pub fn check(&self) -> Result<()> {
        let (stored, own) = (&self.settings.tokenizer, self.settings.language.identity());
        ensure!(
            *stored == own,
            "it was trained with tokenizer {stored}, and this program has {own}; use the release that made it"
        );
        ensure!(is_sound(&self.table, self.vocabulary.size()), "its n-gram table is inconsistent");
        ensure!(self.has_sound_columns(), "its lexicons do not fit its n-gram table");
        ensure!(self.has_sound_phrases(), "its phrases are inconsistent");
        Ok(())
    }

    fn has_sound_columns(&self) -> bool {
        let table = &self.table;
        let slots: usize =
            (3..=table.depth()).map(|length| table.level(length).len() * (length - 2)).sum();
        let splits_inside = |length| {
            table.level(length).all(|node| usize::from(self.splits[node as usize]) < length)
        };
        self.frames.len() == slots
            && self.frames.iter().all(|&count| count > 0)
            && self.gains.len() == table.size()
            && self.splits.len() == table.size()
            && self.splits[..FIRST_WORD as usize] == [0, 0]
            && (1..=table.depth()).all(splits_inside)
            && self.chunks.is_sorted_by(|a, b| a.0 < b.0)
            && self
                .chunks
                .iter()
                .all(|Chunk(node, gain)| table.multiword().contains(node) && *gain > 0)
    }

    fn has_sound_phrases(&self) -> bool {
        let is_entry = |entry: &Entry| entry.count < LARGEST_COUNT;
        self.capitals.len() == self.vocabulary.size()
            && self.phrases.is_sorted_by(|a, b| a.spelling < b.spelling)
            && self.phrases.iter().all(is_entry)
    }
}

fn is_sound(table: &Table, words: usize) -> bool {
    let has_shape = (2..=LONGEST + 1).contains(&table.starts.len())
        && table.starts.is_sorted()
        && table.starts[..2] == [FIRST_WORD, words as WordId]
        && table.starts[table.depth()] as usize == table.size()
        && table.halves.len() == table.size()
        && (1..LARGEST_COUNT).contains(&table.total);
    let is_level = |length: usize| {
        let (level, shorter) = (table.level(length), table.level(length - 1));
        let halves = &table.halves[level.start as usize..level.end as usize];
        let overlap = |prefix, suffix| table.drop_first(prefix, 1) == table.drop_last(suffix, 1);
        halves.is_sorted_by(|a, b| a < b)
            && halves.iter().all(|Halves(prefix, suffix)| {
                shorter.contains(prefix) && shorter.contains(suffix) && overlap(*prefix, *suffix)
            })
    };
    has_shape
        && table.halves[..words].iter().all(|&halves| halves == Halves::default())
        && table.counts[FIRST_WORD as usize..].iter().all(|count| (1..=table.total).contains(count))
        && (2..=table.depth()).all(is_level)
}
