//! A small set of positions that lie near each other.

use std::ops::Range;

use crate::text::Token;

/// Positions of tokens or of atoms, all within 64 of the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Places {
    start: u32,
    bits: u64,
}

impl Places {
    /// `None` if the run is too long.
    #[inline]
    pub fn run(positions: Range<usize>) -> Option<Self> {
        let unused = 64usize.checked_sub(positions.len()).filter(|&unused| unused < 64)?;
        Some(Self { start: positions.start as u32, bits: u64::MAX >> unused })
    }

    /// `None` if the two lie too far apart.
    #[inline]
    pub fn union(self, other: Self) -> Option<Self> {
        if self.bits == 0 {
            return Some(other);
        }
        let (first, second) = if self.start <= other.start { (self, other) } else { (other, self) };
        let shift = second.start - first.start;
        (shift <= second.bits.leading_zeros())
            .then(|| Self { start: first.start, bits: first.bits | second.bits << shift })
    }

    #[inline]
    pub fn with(self, positions: Range<usize>) -> Option<Self> {
        self.union(Self::run(positions)?)
    }

    #[inline]
    pub fn has(self, at: usize) -> bool {
        let offset = at.wrapping_sub(self.start as usize);
        offset < 64 && self.bits >> offset & 1 == 1
    }

    pub fn count(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// From the first to the last.
    #[inline]
    pub fn extent(self) -> Range<usize> {
        self.start as usize..(self.start + 64 - self.bits.leading_zeros()) as usize
    }

    /// The positions within the extent that are not its own.
    pub fn skipped(self) -> impl Iterator<Item = usize> {
        self.extent().filter(move |&at| !self.has(at))
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        self.pieces().flatten()
    }

    /// The runs of neighbours.
    pub fn pieces(self) -> impl Iterator<Item = Range<usize>> + Clone {
        let mut rest = self.bits;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| rest.trailing_zeros())?;
            let length = (rest >> first).trailing_ones();
            rest &= rest.wrapping_add(1 << first);
            Some((self.start + first) as usize..(self.start + first + length) as usize)
        })
    }

    /// Where its pieces lie in the text of `tokens`.
    pub fn bytes(self, tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
        self.pieces()
            .map(|piece| tokens[piece.start].span().start..tokens[piece.end - 1].span().end)
    }
}
