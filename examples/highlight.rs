//! Prints a text with its phrases in brackets: `cargo run --release --example highlight -- "Of course."`

use phrasewise::{Method, Offsets, store};

fn main() -> Result<(), phrasewise::Error> {
    let mut text = std::env::args().nth(1).unwrap_or("She looked it up in spite of him.".into());
    let model = store::starter()?;
    let mut spans: Vec<_> = model
        .segment(&text, Method::Phrases, Offsets::Bytes)
        .into_iter()
        .flat_map(|unit| unit.spans)
        .collect();
    spans.sort();
    for [start, end] in spans.into_iter().rev() {
        text.insert(end as usize, ']');
        text.insert(start as usize, '[');
    }
    println!("{text}");
    Ok(())
}
