//! Seeded property tests on arbitrary Unicode.

use std::sync::LazyLock;

use phrasewise::model::{Selection, Worker};
use phrasewise::{Method, Model, Offsets};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::targets;

static STARTER: LazyLock<Model> = LazyLock::new(|| phrasewise::store::starter().unwrap());

const PIECES: &str = "of course|look|looked|it|up|in spite of|take|into account|the|New York|Anna Quux|U.S. Army|Mr. |don't|made|her mind|as well as|\
    .|,|\n|\r\n|\n\n|_|--|'|’|…|\u{301}|\u{ad}|\u{200d}|\u{feff}|İ|ß|ς|ﬁ|😀|気をつけて|ไทย|1.5|a@b.c|http://|\
    <b>|</b>|<p>|<br/>|<!--|-->|<script>|</script>|<rt>|&amp;|&#x1F600;|&nbsp|&|<|00:00:01,000 --> 00:00:02,000|{\\i1}";

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![6 => prop::sample::select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    let spaced = (piece, prop::bool::weighted(0.7))
        .prop_map(|(piece, space)| piece + if space { " " } else { "" });
    prop::collection::vec(spaced, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tokens_and_readers_hold_their_invariants(text in text()) {
        targets::ALL[..3].iter().for_each(|(_, target)| target(text.as_bytes()));
    }

    #[test]
    fn a_damaged_model_is_refused_or_harmless(edits in prop::collection::vec(any::<u8>(), 4..9)) {
        targets::import(&edits);
    }

    #[test]
    fn units_are_ordered_disjoint_and_in_the_lexicon(text in text()) {
        for method in Method::ALL {
            let units = STARTER.segment(&text, method, Offsets::Bytes);
            prop_assert!(units.is_sorted_by_key(|unit| unit.spans[0]));
            let mut spans: Vec<_> = units.iter().flat_map(|unit| unit.spans.clone()).collect();
            spans.sort();
            prop_assert!(spans.concat().is_sorted() && spans.iter().all(|&[start, end]| !text[start as usize..end as usize].is_empty()));
            for unit in units {
                prop_assert!((0.0..=1.0).contains(&unit.score));
                prop_assert!(STARTER.details(&unit.label.id, method).is_some(), "{unit:?}");
                let found = STARTER.search(&unit.label.phrase, method, 0, 1).entries;
                prop_assert_eq!(found.first().map(|entry| &entry.label.id), Some(&unit.label.id), "{:?}", unit);
            }
        }
    }

    /// The reader relies on this.
    #[test]
    fn a_higher_cut_only_takes_units_away(text in text(), cut in 0.1f32..0.9) {
        let mut tokens = Vec::new();
        STARTER.language().tokenize(&text, &mut tokens);
        let above = |min_score| {
            let selection = Selection { min_score: Some(min_score), ..Selection::default() };
            let found = STARTER.find(&text, &tokens, &selection, &mut Worker::default()).to_vec();
            found.into_iter().filter(|(_, score)| *score >= cut).map(|(found, _)| (found.extent, found.gap)).collect::<Vec<_>>()
        };
        prop_assert_eq!(above(0.0), above(cut));
    }
}
