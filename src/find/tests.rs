//! Seeded property tests on arbitrary Unicode, and checks of the phrasebooks and the weights.

use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::citation::{Citer, Hints};
use super::network::{Features, Weights};
use super::pattern::{Role, Shape};
use super::*;
use crate::language::built_in_models;
use crate::{Category, Model, Offsets, Options, fuzz};

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    built_in_models().map(|(name, _)| crate::store::built_in(name).unwrap()).collect()
});

const PIECES: &str = "of course|look|looked|it|up|in spite of|take|into account|the|New York|Anna Quux|U.S. Army|Mr. |don't|made|her mind|as well as|\
    .|,|\n|\r\n|\n\n|_|--|'|’|…|\u{301}|\u{ad}|\u{200d}|\u{feff}|İ|ß|ς|ﬁ|😀|気をつけて|ไทย|1.5|a@b.c|http://|\
    <b>|</b>|<p>|<br/>|<!--|-->|<script>|</script>|<rt>|&amp;|&#x1F600;|&nbsp|&|<|00:00:01,000 --> 00:00:02,000|{\\i1}|\
    se|dio|darse|cuenta|del|tenlo|l'|à cause du|Avez-vous|ruft|an|angerufen|sich|etw.|sb|one's|(|)|/|-\n|andarsene|levá-lo|\
    腹|(はら)|が立った|たり|帮|了|忙|解決|ίσαισα|всё|마음에|들어요|بكرة|hoà|opgebeld";

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![6 => prop::sample::select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    let spaced = (piece, prop::bool::weighted(0.7))
        .prop_map(|(piece, space)| piece + if space { " " } else { "" });
    prop::collection::vec(spaced, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_language_and_reader_holds_its_invariants(language in any::<u8>(), text in text()) {
        [fuzz::text, fuzz::phrases].iter().for_each(|target| target(&[&[language], text.as_bytes()].concat()));
        [fuzz::markup, fuzz::subtitles, fuzz::documents, fuzz::dictionaries].iter().for_each(|target| target(text.as_bytes()));
    }

    #[test]
    fn a_damaged_model_is_refused_or_harmless(edits in prop::collection::vec(any::<u8>(), 4..10)) {
        fuzz::import(&edits);
    }

    #[test]
    fn units_are_ordered_disjoint_and_in_the_lexicon(model in 0..MODELS.len(), text in text()) {
        let model = &MODELS[model];
        for method in Method::ALL {
            let units = model.segment(&text, method, Offsets::Bytes);
            prop_assert!(units.is_sorted_by_key(|unit| unit.spans[0]));
            let mut spans: Vec<_> = units.iter().flat_map(|unit| unit.spans.clone()).collect();
            spans.sort();
            prop_assert!(spans.concat().is_sorted() && spans.iter().all(|&[start, end]| !text[start as usize..end as usize].is_empty()));
            for unit in units {
                prop_assert!((0.0..=1.0).contains(&unit.score));
                let details = model.lookup().details(&unit.label.id, method);
                prop_assert_eq!(details.map(|details| details.summary.label.id), Some(unit.label.id.clone()), "{:?}", unit);
                // ICU may split a few characters in another way than it split their sentence.
                let is_unlisted_name = unit.label.kind == crate::PhraseKind::Name && unit.label.count == 0;
if !is_unlisted_name && (method == Method::Phrases || !unit.label.phrase.contains(crate::text::is_unspaced)) {
                    let found = model.search(&unit.label.phrase, method, 0, 1).entries;
                    prop_assert_eq!(found.first().map(|entry| &entry.label.id), Some(&unit.label.id), "{:?}", unit);
                }
            }
        }
    }

    /// The reader relies on this.
    #[test]
    fn a_higher_cut_only_takes_units_away(model in 0..MODELS.len(), text in text(), cut in 0.1f32..0.9) {
        let above = |min_score| {
            let options = Options { min_score: Some(min_score), ..Options::default() };
            let units = MODELS[model].segmenter(&options).unwrap().segment(&text);
            units.into_iter().filter(|unit| unit.score >= cut).map(|unit| unit.spans).collect_vec()
        };
        prop_assert_eq!(above(0.0), above(cut));
    }
}

/// The patterns that are tried at one place do not grow with the list.
#[test]
fn the_work_at_each_place_is_bounded() {
    let language: Language = "en".parse().unwrap();
    let (source, mut tokens, mut reader) = ("a ".repeat(500), Vec::new(), Reader::default());
    language.tokenize(&source, &mut tokens);
    reader.read(&language, None, &source, &tokens, 0..tokens.len());
    let phrases = (2..=20).flat_map(|words| {
        (1..words).map(move |gap| format!("{}… {}", "a ".repeat(gap), "a ".repeat(words - gap)))
    });
    let patterns = phrases
        .map(|phrase| {
            (Citer::new(&language).cite(&phrase, Hints::default()).unwrap().patterns.remove(0), ())
        })
        .collect_vec();
    assert_eq!(patterns.len(), 190);
    let mut tries = vec![0; reader.atoms.len()];
    index::Index::new(language.rules, patterns).suggest(&reader, |head, _, _| tries[head] += 1);
    assert!(tries[0] > 0 && tries.iter().all(|&tries| tries <= index::MOST_TRIES));
}

/// What is wrong with a phrasebook's row, if anything.
fn flaw(
    finder: &Finder,
    citer: &mut Citer,
    row: &crate::language::phrasebook::Row,
) -> Option<&'static str> {
    let Ok(cited) = citer.cite(row.phrase, Hints::of(row.category)) else {
        return Some("does not parse");
    };
    let (pattern, has_classes) = (&cited.patterns[0], finder.language.grammar().is_some());
    let has = |role| {
        cited.patterns.iter().flat_map(|pattern| &pattern.groups).any(|group| group.role == role)
    };
    let agrees = match row.category {
        Category::Name => false,
        Category::Frame => row.phrase.contains(citation::GAP),
        _ if !has_classes => true,
        Category::PhrasalVerb => has(Role::Particle),
        Category::ReflexiveVerb => {
            pattern.parts.iter().any(|part| part.key == crate::language::Roles::REFLEXIVE.key())
        }
        Category::PrepositionalVerb => has(Role::Governed),
        category => !category.is_verbal() || pattern.shape == Shape::Verbal,
    };
    // Its own words, with a stranger in each gap.
    let citing = &finder.language.rules.citing;
    let source = row
        .phrase
        .replace(['(', ')'], "")
        .replace(citation::GAP, if has_classes { "Zorba" } else { "Z" });
    let is_open = |word: &str| {
        [&citing.things, &citing.persons, &citing.owners]
            .iter()
            .any(|list| list.has(&finder.language.fold(word)))
    };
    let (source, mut tokens) = (
        source.split(' ').map(|word| if is_open(word) { "Zorba" } else { word }).join(" "),
        Vec::new(),
    );
    finder.language.tokenize(&source, &mut tokens);
    let own = finder.lexicon.find(&cited.spelling).map(Source::Entry);
    let finds_itself = finder
        .occurrences(Text { source: &source, tokens: &tokens })
        .iter()
        .any(|(found, _)| Some(found.source) == own);
    (!agrees)
        .then_some("has another category than its words")
        .or((!finds_itself).then_some("does not find itself"))
}

#[test]
fn every_phrasebook_row_is_sound() {
    let mut flaws = Vec::new();
    for (Model { finder, .. }, least) in
        MODELS.iter().zip([4000, 2000, 2000, 2000, 1200, 1200, 600, 600])
    {
        let (language, mut citer, mut seen) =
            (&finder.language, Citer::new(&finder.language), foldhash::HashMap::default());
        for row in language.phrasebook() {
            flaws.extend(
                flaw(finder, &mut citer, &row)
                    .map(|flaw| format!("{language}\t{}\t{flaw}", row.phrase)),
            );
            assert!((1..=3).contains(&row.senses().count()), "{row:?}");
            // Rows of one entry differ in their placeholders.
            let Ok(cited) = citer.cite(row.phrase, Hints::of(row.category)) else { continue };
            let words = language
                .words(row.phrase)
                .iter()
                .map(|word| language.respell(word).into_owned())
                .collect_vec();
            let twin = seen.insert((cited.spelling, words), row.phrase);
            flaws.extend(twin.map(|twin| format!("{language}\t{}\trepeats {twin}", row.phrase)));
        }
        assert!(seen.keys().map(|key| &key.0).unique().count() >= least, "{language}");
    }
    assert!(flaws.is_empty(), "\n{}", flaws.join("\n"));
}

#[test]
fn the_weights_have_exactly_the_features_that_the_code_has() {
    use crate::learn::phrases::{Description, ranker};
    for (file, names) in
        [(judge::WEIGHTS, judge::Occurrence::names("")), (ranker::WEIGHTS, Description::names(""))]
    {
        let weights: Weights = serde_json::from_str(file).unwrap();
        assert_eq!(
            weights.inputs.into_keys().collect_vec(),
            names.into_iter().sorted().collect_vec()
        );
    }
}
