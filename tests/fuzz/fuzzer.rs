//! Coverage-guided fuzzing: `make fuzz TARGET=text`. Built as usual, it replays the files named.
#![cfg_attr(fuzzing, no_main)]

mod targets;

fn target() -> fn(&[u8]) {
    let name = std::env::var("TARGET").unwrap_or_default();
    targets::ALL
        .into_iter()
        .find(|(own, _)| *own == name)
        .expect("TARGET is text, markup, subtitles or import")
        .1
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| target()(bytes));

#[cfg(not(fuzzing))]
fn main() {
    std::env::args().skip(1).for_each(|path| target()(&std::fs::read(path).unwrap()));
}
