//! The limit of any finder's speed: `limit PHRASES TEXT` prints the seconds in which Aho-Corasick finds the
//! lines of one file in another. It knows no words, forms or gaps, and its automaton is built beforehand.

use std::time::Instant;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

fn main() -> anyhow::Result<()> {
    let files: Vec<_> =
        std::env::args().skip(1).map(std::fs::read_to_string).collect::<Result<_, _>>()?;
    let [phrases, text] = &files[..] else { anyhow::bail!("give a file of phrases, and a text") };
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).ascii_case_insensitive(true);
    let mut seconds = Vec::new();
    // Which kind is the faster depends on the processor's cache.
    for kind in [AhoCorasickKind::DFA, AhoCorasickKind::ContiguousNFA] {
        let automaton = builder.kind(Some(kind)).build(phrases.lines())?;
        let started = Instant::now();
        std::hint::black_box(automaton.find_iter(text).count());
        seconds.push(started.elapsed().as_secs_f64());
    }
    println!("{}", seconds[0].min(seconds[1]));
    Ok(())
}
