//! The matches of the `phrases` method. A match's score is how much its phrase is worth knowing,
//! times the judge's verdict that the words are that phrase here.

use serde::de::DeserializeOwned;

use super::align::{Alignment, align};
use super::index::Index;
use super::judge::Occurrence;
use super::pattern::{Pattern, Shape};
use super::{Finder, Match, Places, Source, Text, blocks};
use crate::language::{Class, Language, Reader};
use crate::model::DEFAULT_MIN_SCORE;

/// A block of a text, as a reader has read it.
pub struct Scene<'a> {
    pub language: &'a Language,
    pub text: Text<'a>,
    pub reader: &'a Reader,
}

/// A pattern that fits the text, before it is judged.
pub struct Fit<'a> {
    pub pattern: &'a Pattern,
    pub alignment: Alignment,
    /// Its tokens.
    pub places: Places,
}

impl Scene<'_> {
    /// Calls `each` with every fit of a pattern of `index`.
    #[inline]
    pub fn fits<T: DeserializeOwned>(&self, index: &Index<T>, mut each: impl FnMut(&Fit, &T)) {
        index.suggest(self.reader, |head, pattern, owner| {
            if let Some(fit) = align(self.language.rules, self.reader, pattern, head)
                .and_then(|alignment| self.fit(pattern, alignment))
            {
                each(&fit, owner);
            }
        });
    }

    #[inline]
    pub fn fit<'p>(&self, pattern: &'p Pattern, alignment: Alignment) -> Option<Fit<'p>> {
        Some(Fit { pattern, alignment, places: self.tokens(alignment.atoms)? })
    }

    #[inline]
    fn tokens(&self, atoms: Places) -> Option<Places> {
        atoms.pieces().try_fold(Places::default(), |places, piece| {
            let (first, last) =
                (&self.reader.atoms[piece.start], &self.reader.atoms[piece.end - 1]);
            places.with(first.token as usize..last.token as usize + usize::from(last.tokens))
        })
    }

    #[inline]
    pub fn describe(&self, fit: &Fit) -> Occurrence {
        Occurrence::new(self, fit.pattern, &fit.alignment)
    }

    pub fn unit(&self, fit: &Fit, source: Source, score: f32) -> Match {
        Match {
            source,
            places: fit.places,
            core: self.tokens(fit.alignment.core).unwrap_or(fit.places),
            score,
            has_object: self.has_object(fit),
        }
    }

    /// A participle may be a passive, which has an object that cannot be seen.
    fn has_object(&self, Fit { pattern, alignment, .. }: &Fit) -> Option<bool> {
        let class = |at| self.reader.class(at);
        let is_noun = |at: usize| {
            class(at).is_nominal()
                || matches!(class(at), Class::Pronoun | Class::Determiner | Class::Number)
        };
        let is_told = pattern.shape == Shape::Verbal
            && self.language.rules.order == Default::default()
            && self.language.grammar().is_some();
        let is_seen =
            || alignment.atoms.skipped().chain([alignment.atoms.extent().end]).any(is_noun);
        is_told
            .then(is_seen)
            .filter(|&is_seen| is_seen || class(alignment.head) != Class::Participle)
    }
}

impl Finder {
    /// Appends every match that could reach the cut, or keep one that does from being chosen.
    pub(super) fn phrases(&self, scene: &Scene, cut: f32, out: &mut Vec<Match>) {
        let least = cut.min(DEFAULT_MIN_SCORE);
        self.propose(scene, least, |fit, source, worth, occurrence| {
            let score = worth * occurrence.verdict();
            if score >= least {
                out.push(scene.unit(fit, source, score));
            }
        });
    }

    /// Every match that the judge would be asked about, with what it would be told.
    pub fn occurrences(&self, text: Text) -> Vec<(Match, Occurrence)> {
        let mut found = Vec::new();
        self.scenes(text, |scene| {
            self.propose(scene, DEFAULT_MIN_SCORE, |fit, source, worth, occurrence| {
                found.push((scene.unit(fit, source, worth), *occurrence))
            })
        });
        found
    }

    /// Calls `each` with every name, and every fit of an entry that is worth `least` or more.
    #[inline]
    fn propose(
        &self,
        scene: &Scene,
        least: f32,
        mut each: impl FnMut(&Fit, Source, f32, &Occurrence),
    ) {
        let weak = (least < DEFAULT_MIN_SCORE).then(|| self.lexicon.weak(&self.language));
        for index in [&self.lexicon.strong].into_iter().chain(weak) {
            scene.fits(index, |fit, &(entry, worth)| {
                if worth >= least {
                    each(fit, Source::Entry(entry), worth, &scene.describe(fit));
                }
            });
        }
        self.names(scene, |fit, occurrence| each(fit, Source::Name, 1.0, &occurrence));
    }

    /// Reads a text block by block.
    pub(super) fn scenes(&self, text: Text, mut each: impl FnMut(&Scene)) {
        self.with_scratch(|scratch| {
            for block in blocks(text.tokens) {
                scratch.reader.read(
                    &self.language,
                    self.wordlist.get(),
                    text.source,
                    text.tokens,
                    block,
                );
                each(&Scene { language: &self.language, text, reader: &scratch.reader });
            }
        });
    }
}
