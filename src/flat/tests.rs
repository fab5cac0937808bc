use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Column, Paged, PairMap, image};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_map_that_grows_agrees_with_the_standard_one(pairs in vec((1..400u64, 1..1000u32), 0..600)) {
        let mut map = PairMap::default();
        pairs.iter().for_each(|&(key, value)| map.set(key, value));
        let (expected, mut found) = (HashMap::<_, _>::from_iter(pairs), Vec::from_iter(0..500));
        map.get_all(&mut found);
        for (key, found) in (0..).zip(found) {
            let expected = expected.get(&key).copied().unwrap_or(0);
            prop_assert_eq!((map.get(key), found), (expected, expected.into()));
        }
    }

    #[test]
    fn an_image_holds_what_was_written(numbers in vec(any::<u64>(), 0..40), words in vec(".{0,9}", 0..40)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let value = (Column::from(numbers.clone()), Paged::from_iter(words.clone()));
        image::write(&value, file.reopen().unwrap()).unwrap();
        let bytes = std::fs::read(file.path()).unwrap();
        let aligned = bytemuck::cast_slice::<u64, u8>(bytemuck::pod_collect_to_vec(&bytes).leak());
        let (column, paged): (Column<u64>, Paged<String>) = image::read(&aligned[..bytes.len()]).unwrap();
        prop_assert_eq!(&*column, numbers);
        prop_assert_eq!(Vec::from_iter((0..paged.len()).map(|at| paged[at].clone())), words);
    }
}
