//! A made-up corpus.

/// Random words of a skewed vocabulary, with a few fixed phrases and some punctuation among them.
pub fn corpus(seed: u64, words: usize, vocabulary: usize) -> String {
    const PHRASES: [&str; 6] =
        ["of course", "in spite of", "at last", "as a matter of fact", "gave up", "New York"];
    let mut random = fastrand::Rng::with_seed(seed);
    let next = |_| match random.usize(..100) {
        0..8 => PHRASES[random.usize(..PHRASES.len())].to_owned(),
        8..20 => [",", ".", ".\n\n", "1999"][random.usize(..4)].into(),
        _ => format!("w{}", (vocabulary as f64).powf(random.f64()) as usize),
    };
    (0..words).map(next).collect::<Vec<_>>().join(" ")
}
