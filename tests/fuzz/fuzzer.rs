//! Coverage-guided fuzzing: `make fuzz TARGET=text`. The targets are in the library, whose insides they need.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = std::env::var("TARGET").unwrap_or_default();
    let target = phrasewise::fuzz::ALL.into_iter().find(|(own, _)| *own == name);
    target.expect("TARGET is text, phrases, markup, subtitles or import").1(bytes);
});

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("Run this with `make fuzz`.");
}
