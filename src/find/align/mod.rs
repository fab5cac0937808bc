//! Fits a pattern to a text. Each group takes the nearest place that its role allows, with no
//! going back, so the work is bounded by the pattern's size.

mod edges;

use super::Places;
use super::pattern::{Gap, Group, Part, Pattern, Role, Shape};
use crate::language::rules::{Order, Rules};
use crate::language::{Atom, Bond, Class, Reader, Roles, Sense};

/// The most atoms between a German verb and the rest of its phrase.
const CLAUSE: usize = 26;
/// The most atoms between a verb and a pronoun or a noun before it.
const FRONTED: usize = 7;
const MOST_MODIFIERS: usize = 3;

/// How a pattern lies in a text. Positions count atoms.
#[derive(Clone, Copy, Default)]
pub struct Alignment {
    pub atoms: Places,
    /// Those that every form has.
    pub core: Places,
    pub head: usize,
    pub particle: Option<usize>,
    pub reflexive: Option<usize>,
    /// The last word of its object, and the preposition that it governs.
    pub noun: Option<usize>,
    pub preposition: Option<usize>,
    /// How many atoms are skipped where the citation has no placeholder.
    pub intruders: usize,
    /// How many parts have another class here than the citation suggests.
    pub misfits: usize,
    pub is_reordered: bool,
    pub inflects_noun: bool,
    /// Whether an object lacks the article that it is cited with, or has one that it is cited without.
    pub changes_article: bool,
    pub lacks_group: bool,
    /// Whether a Japanese or Chinese word goes on after a part that takes no ending.
    pub overruns: bool,
}

/// How far before and after the head of its pattern a group's words can lie.
pub fn reach(rules: &Rules, pattern: &Pattern, number: usize) -> [u8; 2] {
    let (group, head) = (&pattern.groups[number], usize::from(pattern.head));
    let width = |group: &Group| {
        let parts = pattern.parts_of(group).iter();
        parts
            .map(|part| {
                1 + usize::from(part.after_comma) + if part.stretches { MOST_MODIFIERS } else { 0 }
            })
            .sum::<usize>()
    };
    let between = if number > head {
        &pattern.groups[head + 1..=number]
    } else {
        &pattern.groups[number..head]
    };
    let unread = width(pattern.head()) - 1;
    let mut reach = [0; 2];
    reach[usize::from(number > head)] =
        between.iter().map(|group| width(group) + group.gap.reach()).sum::<usize>() + unread;
    match group.role {
        _ if is_free(rules, pattern, group) => reach = [CLAUSE + width(group); 2],
        Role::Object | Role::Clitic | Role::Reflexive => {
            reach = [reach[0].max(FRONTED + width(group)), reach[1].max(3)]
        }
        _ => {}
    }
    reach.map(|side| side.min(63) as u8)
}

fn is_free(rules: &Rules, pattern: &Pattern, group: &Group) -> bool {
    rules.order == Order::Free && pattern.shape == Shape::Verbal && group.gap != Gap::None
}

struct Aligner<'a> {
    rules: &'a Rules,
    reader: &'a Reader,
    atoms: &'a [Atom],
    pattern: &'a Pattern,
    found: Alignment,
}

/// A group at a place.
#[derive(Clone, Copy, Default)]
struct Placed {
    atoms: Places,
    /// Between it and where the search began.
    skipped: usize,
    misfits: usize,
    inflects_noun: bool,
}

#[inline]
pub fn align(rules: &Rules, reader: &Reader, pattern: &Pattern, head: usize) -> Option<Alignment> {
    let mut aligner = Aligner {
        rules,
        reader,
        atoms: &reader.atoms,
        pattern,
        found: Alignment { head, ..Alignment::default() },
    };
    let placed = aligner.place(pattern.head(), head)?;
    aligner.take(pattern.head(), placed)?;
    let (before, after) = pattern.groups.split_at(pattern.head.into());
    let verb = placed.atoms.extent();
    let (mut first, mut next) = (verb.start, verb.end);
    for (group, is_after) in before
        .iter()
        .rev()
        .map(|group| (group, false))
        .chain(after[1..].iter().map(|group| (group, true)))
    {
        let placed = match group.role {
            _ if is_free(rules, pattern, group) => aligner.in_clause(group, &verb),
            Role::Reflexive | Role::Clitic if pattern.shape == Shape::Verbal => {
                aligner.beside_verb(group, &verb)
            }
            _ if !is_after => aligner.back(group, first, group.gap.reach()),
            Role::Object if next == verb.end => aligner
                .ahead(group, next, group.gap.reach())
                .or_else(|| aligner.back(group, first, FRONTED)),
            _ => aligner.ahead(group, next, group.gap.reach()),
        };
        let Some(placed) = placed else {
            aligner.found.lacks_group = true;
            if group.is_optional { continue } else { return None }
        };
        let extent = placed.atoms.extent();
        aligner.found.is_reordered |= is_after != (extent.start > head)
            && !matches!(group.role, Role::Reflexive | Role::Clitic);
        (first, next) = (first.min(extent.start), next.max(extent.end));
        aligner.take(group, placed)?;
    }
    aligner.with_whole_words()
}

impl Aligner<'_> {
    /// How many atoms the part takes at `at`, and whether it is inflected there.
    #[inline]
    fn fits(&self, part: &Part, at: usize) -> Option<(usize, bool)> {
        if self.found.atoms.has(at) {
            return None;
        }
        let handle = self
            .reader
            .handles(at..at + 1)
            .iter()
            .find(|handle| handle.key == part.key && handle.sense.intersects(part.sense))?;
        Some((handle.width.into(), !handle.sense.contains(Sense::FORM)))
    }

    #[inline]
    fn place(&self, group: &Group, start: usize) -> Option<Placed> {
        let (mut placed, mut at) = (Placed::default(), start);
        for part in self.pattern.parts_of(group) {
            if part.after_comma && at > start && self.reader.is_pause(at) {
                (placed.atoms, at) = (placed.atoms.with(at..at + 1)?, at + 1);
            }
            let mut room = if part.stretches { MOST_MODIFIERS } else { 0 };
            let (width, is_inflected) = loop {
                match self.fits(part, at) {
                    Some(fit) => break fit,
                    None if room > 0 && modifies(self.atoms.get(at)?) => {
                        (at, room) = (at + 1, room - 1)
                    }
                    None => return None,
                }
            };
            let class = self.atoms[at + width - 1].class;
            placed.misfits += usize::from(
                part.class.is_verb() != class.is_verb()
                    || part.class.is_closed() != class.is_closed(),
            );
            placed.inflects_noun |= is_inflected && part.class.is_nominal();
            (placed.atoms, at) = (placed.atoms.with(at..at + width)?, at + width);
        }
        Some(placed)
    }

    /// The nearest place from `from` on.
    fn ahead(&self, group: &Group, from: usize, reach: usize) -> Option<Placed> {
        let mut commas = 0;
        for (at, atom) in self.atoms.iter().enumerate().skip(from).take(reach + 1) {
            if atom.class == Class::Break {
                commas += 1;
                self.crosses(group, atom)?;
            } else if let Some(placed) = self.place(group, at).filter(|placed| {
                self.is_apart(group, placed) && self.allows(group, from..at, commas, true)
            }) {
                return Some(Placed { skipped: at - from, ..placed });
            }
        }
        None
    }

    /// The nearest place that ends by `from`.
    fn back(&self, group: &Group, from: usize, reach: usize) -> Option<Placed> {
        let (mut commas, width) = (0, self.pattern.parts_of(group).len() + MOST_MODIFIERS);
        for (at, atom) in self.atoms[..from].iter().enumerate().rev().take(reach + width) {
            if atom.class == Class::Break {
                commas += 1;
                self.crosses(group, atom)?;
            } else if let Some(placed) = self.place(group, at)
                && let end = placed.atoms.extent().end
                && (end..=end + reach).contains(&from)
                && self.is_apart(group, &placed)
                && self.allows(group, end..from, commas, false)
            {
                return Some(Placed { skipped: from - end, ..placed });
            }
        }
        None
    }

    /// The "an" of "anrufen" is no place for a preposition, which may yet have one further on.
    fn is_apart(&self, group: &Group, placed: &Placed) -> bool {
        let next = placed.atoms.extent().end;
        self.atoms.get(next).is_none_or(|next| next.bond != Bond::Prefix)
            || group.role == Role::Particle && next == self.found.head
    }

    fn is_saying(&self, group: &Group) -> bool {
        self.pattern.parts_of(group).iter().any(|part| part.after_comma)
    }

    fn crosses(&self, group: &Group, sign: &Atom) -> Option<()> {
        let is_loose =
            group.gap == Gap::Frame || group.role == Role::Object && group.gap != Gap::None;
        (!sign.is_stop()
            && (is_loose || self.is_saying(group) || is_free(self.rules, self.pattern, group)))
        .then_some(())
    }

    /// Whether the group may stand across this gap from the head's side.
    fn allows(
        &self,
        group: &Group,
        gap: std::ops::Range<usize>,
        commas: usize,
        is_ahead: bool,
    ) -> bool {
        let between = &self.atoms[gap.clone()];
        match group.gap {
            _ if between.is_empty() && group.is_apart => false,
            Gap::Infix => {
                between.is_empty()
                    || between[0].roles.contains(Roles::GAP_OPENER)
                    || between[between.len() - 1].roles.contains(Roles::GAP_CLOSER)
            }
            // An aside may part a verb from its object, but the end of a clause may not.
            _ if !is_free(self.rules, self.pattern, group) => {
                let own = between.iter().filter(|atom| atom.is_comma()).count();
                own % 2 == 0 || group.gap == Gap::Frame || self.is_saying(group)
            }
            // A last "auf" is the particle of "aufstehen", since it has nothing to govern.
            _ if group.role == Role::Governed
                && is_ahead
                && self.atoms.get(gap.end + 1).is_none_or(Atom::is_stop)
                && self.atoms[gap.end].roles.contains(Roles::PARTICLE) =>
            {
                false
            }
            // A list has commas too, but no verb to which the particle could belong.
            _ if group.role == Role::Particle
                && is_ahead
                && self.reader.is_tagged
                && !between
                    .iter()
                    .any(|atom| matches!(atom.class, Class::Verb | Class::Auxiliary)) =>
            {
                self.closes_clause(gap.end)
            }
            // A clause may lie between two commas, and a noun may have its verb in a relative clause.
            _ if commas % 2 == 1
                && (is_ahead || group.role != Role::Object)
                && !self.pattern.parts.iter().any(|part| part.after_comma) =>
            {
                false
            }
            _ if group.role == Role::Particle && is_ahead => self.closes_clause(gap.end),
            _ => true,
        }
    }

    /// "an" is a particle in "ruft ihn an", and no particle in "denkt an ihn".
    fn closes_clause(&self, at: usize) -> bool {
        let opens_noun = |next: &Atom| {
            next.bond == Bond::Prefix
                || next.roles.intersects(Roles::ARTICLE | Roles::POSSESSIVE | Roles::OBJECT)
                || matches!(
                    next.class,
                    Class::Noun
                        | Class::Name
                        | Class::Adjective
                        | Class::Pronoun
                        | Class::Determiner
                        | Class::Number
                )
        };
        self.atoms[at].bond == Bond::None
            && self.atoms[at].roles.contains(Roles::PARTICLE)
            && !self.atoms.get(at + 1).is_some_and(opens_noun)
    }

    fn in_clause(&self, group: &Group, verb: &std::ops::Range<usize>) -> Option<Placed> {
        let is_joined = self.atoms[verb.start].bond == Bond::Prefix;
        let back = match group.role {
            Role::Particle if is_joined => return self.back(group, verb.start, 0),
            // Dutch has "op te bellen". A preposition before a verb is something else.
            Role::Particle => self.back(group, verb.start, 2).filter(|placed| {
                let at = placed.atoms.extent().start;
                let is_link = matches!(
                    self.atoms[at].class,
                    Class::Preposition | Class::Subordinator | Class::Other
                );
                if self.reader.is_tagged {
                    !is_link && placed.skipped <= 1
                } else {
                    self.closes_clause(at)
                }
            }),
            _ => self.back(group, verb.start, CLAUSE),
        };
        [back, self.ahead(group, verb.end, CLAUSE)]
            .into_iter()
            .flatten()
            .min_by_key(|placed| placed.skipped)
    }

    /// A pronoun is written onto its verb, or else comes before it and its auxiliaries.
    fn beside_verb(&self, group: &Group, verb: &std::ops::Range<usize>) -> Option<Placed> {
        let follows = |placed: &Placed| {
            let following = &self.atoms[verb.end..=placed.atoms.extent().start];
            let may_follow = group.role == Role::Reflexive || self.pattern.has_auxiliary;
            !self.rules.clitics_precede && may_follow && placed.skipped == 0
                || following[following.len() - 1].class == Class::Adverb
                || following.iter().all(|atom| atom.bond == Bond::Loose)
        };
        let is_close = |placed: &Placed| {
            let between = &self.atoms[placed.atoms.extent().end..verb.start];
            (self.rules.clitics_precede || group.role == Role::Clitic)
                && !between.iter().any(|atom| {
                    matches!(atom.class, Class::Noun | Class::Name | Class::Coordinator)
                })
        };
        self.ahead(group, verb.end, 2)
            .filter(follows)
            .or_else(|| self.back(group, verb.start, FRONTED).filter(is_close))
    }

    fn take(&mut self, group: &Group, placed: Placed) -> Option<()> {
        let (found, extent) = (&mut self.found, placed.atoms.extent());
        found.atoms = found.atoms.union(placed.atoms)?;
        if group.role != Role::Governed || self.pattern.groups.len() == 2 {
            found.core = found.core.union(placed.atoms)?;
        }
        found.misfits += placed.misfits;
        found.inflects_noun |= placed.inflects_noun;
        found.intruders += extent.len() - placed.atoms.count()
            + if matches!(group.gap, Gap::Slot | Gap::Frame) { 0 } else { placed.skipped };
        match group.role {
            Role::Particle => found.particle = Some(extent.start),
            Role::Reflexive => found.reflexive = Some(extent.start),
            Role::Governed => found.preposition = Some(extent.start),
            Role::Object => {
                found.noun = Some(extent.end - 1);
                return self.take_article(group, extent.start);
            }
            Role::Head | Role::Clitic | Role::Other => {}
        }
        Some(())
    }

    fn take_article(&mut self, group: &Group, noun: usize) -> Option<()> {
        let before = (noun.saturating_sub(MOST_MODIFIERS + 1)..noun)
            .rev()
            .take_while(|&at| !self.found.atoms.has(at));
        let is_article = |at: usize| self.atoms[at].roles.intersects(Roles::ARTICLE);
        let article = before
            .into_iter()
            .find(|&at| is_article(at) || !modifies(&self.atoms[at]))
            .filter(|&at| is_article(at));
        match article.filter(|&at| self.atoms[at].roles.intersects(group.article)) {
            Some(at) => {
                // French "des" is one article in two pieces.
                let is_second = at > 0 && self.atoms[at].bond == Bond::Loose;
                let first = at - usize::from(is_second && !self.found.atoms.has(at - 1));
                self.found.atoms = self.found.atoms.with(first..at + 1)?;
                if group.article == Roles::DEFINITE && self.pattern.is_idiom {
                    self.found.core = self.found.core.with(first..at + 1)?;
                }
                self.found.intruders = self.found.intruders.saturating_sub(at + 1 - first);
            }
            None => self.found.changes_article = article.is_some() || !group.article.is_empty(),
        }
        Some(())
    }
}

/// Whether it may stand between an article and its noun.
fn modifies(atom: &Atom) -> bool {
    matches!(
        atom.class,
        Class::Adjective
            | Class::Adverb
            | Class::Participle
            | Class::Number
            | Class::Noun
            | Class::Determiner
            | Class::Other
    )
}
