//! Where a match may start and end.

use super::{Aligner, Alignment, CLAUSE};
use crate::find::pattern::Gap;
use crate::language::{Bond, Roles, Sense};

impl Aligner<'_> {
    /// A phrase takes all of a compound or none of it, and grows to the edges of its Japanese and Chinese words.
    pub(super) fn with_whole_words(mut self) -> Option<Alignment> {
        let (atoms, own) = (self.atoms, self.found.atoms);
        let is_bound = |at: usize| {
            atoms.get(at).is_some_and(|atom| matches!(atom.bond, Bond::Compound | Bond::Prefix))
        };
        for piece in own.pieces() {
            if is_bound(piece.start) || is_bound(piece.end) {
                return None;
            }
            if self.rules.characters.is_none() {
                continue;
            }
            let start = (0..=piece.start).rev().take(CLAUSE).find(|&at| atoms[at].starts_word)?;
            let end = (piece.end..=atoms.len())
                .take(CLAUSE)
                .find(|&at| atoms.get(at).is_none_or(|atom| atom.starts_word))?;
            let is_attached = |at: usize| own.has(at) || atoms[at].roles.contains(Roles::ATTACHED);
            let is_suffix = atoms[piece.start].roles.contains(Roles::SUFFIX);
            // Any kana is attached, which says less than a character that the rules list.
            let is_listed =
                self.rules.characters.as_ref().is_some_and(|rules| !rules.attached.0.is_empty());
            let may_start = start == piece.start
                || !self.pattern.is_learned
                    && (is_suffix
                        || (self.pattern.is_wanted || is_listed)
                            && (start..piece.start).all(is_attached));
            // The first part of a frame is a word of its own.
            let is_frame = self.pattern.groups.iter().any(|group| group.gap == Gap::Frame);
            let may_end = end == piece.end || !is_frame || piece.end == own.extent().end;
            if !may_start || !may_end || !(piece.end..end).all(is_attached) {
                return None;
            }
            self.found.misfits += usize::from(start < piece.start && !is_suffix);
            let inflects = self.pattern.parts.last().is_some_and(|last| last.sense != Sense::FORM);
            self.found.overruns |= end > piece.end && !(inflects && piece.end == own.extent().end);
            self.found.atoms = self.found.atoms.with(start..end)?;
        }
        Some(self.found)
    }
}
