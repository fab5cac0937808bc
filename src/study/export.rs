//! A study list as a file that Lute or Anki imports.

use itertools::Itertools;

use super::StudyPhrase;
use crate::language::Language;

/// Both programs show fields as HTML, and people open their files in spreadsheets on the way.
fn html(text: &str) -> String {
    let text =
        htmlize::escape_text(text).replace(char::is_control, " ").replace("[sound:", "&#91;sound:");
    let mut letters = text.chars();
    match letters.next() {
        Some(first @ ('=' | '+' | '-' | '@' | '#')) => {
            format!("&#{};{}", u32::from(first), letters.as_str())
        }
        _ => text,
    }
}

fn write<R: IntoIterator<Item = String>>(delimiter: u8, rows: impl Iterator<Item = R>) -> String {
    let mut out = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.for_each(|row| out.write_record(row).expect("the rows are of one length, and in memory"));
    String::from_utf8(out.into_inner().expect("it is in memory")).expect("the cells were text")
}

/// The name that Lute gives the language.
pub fn lute_language(language: &Language) -> String {
    let name = isolang::Language::from_639_1(language.code())
        .or(isolang::Language::from_639_3(language.code()));
    language
        .rules
        .lute_name
        .as_deref()
        .unwrap_or(name.map_or(language.code(), |name| name.to_name()))
        .into()
}

pub fn lute(phrases: &[StudyPhrase], language: &str) -> String {
    // Lute's terms have no gaps, so a phrase that needs one goes in as the text has it.
    let term = |phrase: &StudyPhrase| match &phrase.example_bytes[..] {
        [first, .., last] | [first @ last] if phrase.phrase.contains('…') => {
            phrase.example[first.start..last.end].to_owned()
        }
        _ => phrase.phrase.to_string(),
    };
    let phrases: Vec<_> = phrases.iter().unique_by(|phrase| term(phrase).to_lowercase()).collect();
    // A blank translation would erase the learner's own.
    let columns = if !phrases.is_empty() && phrases.iter().all(|phrase| phrase.gloss.is_some()) {
        4
    } else {
        3
    };
    let header = ["language", "term", "tags", "translation"].map(String::from);
    let guard = crate::formats::sheet::guard;
    let row = |phrase: &&StudyPhrase| {
        [
            guard(language),
            guard(&term(phrase)),
            "phrasewise".into(),
            html(phrase.gloss.as_deref().unwrap_or("")),
        ]
    };
    write(
        b',',
        [header]
            .into_iter()
            .chain(phrases.iter().map(row))
            .map(|row| row.into_iter().take(columns)),
    )
}

/// Two fields, as Anki's Basic note has. The phrase is first, so another book updates its note.
pub fn anki(phrases: &[StudyPhrase]) -> String {
    let back = |phrase: &StudyPhrase| {
        let (mut back, mut written) = (String::new(), 0);
        for piece in &phrase.example_bytes {
            back += &format!(
                "{}<b>{}</b>",
                html(&phrase.example[written..piece.start]),
                html(&phrase.example[piece.clone()])
            );
            written = piece.end;
        }
        back + &html(&phrase.example[written..])
            + &phrase
                .gloss
                .as_deref()
                .map_or(String::new(), |gloss| format!("<br><br>{}", html(gloss)))
    };
    let rows = phrases
        .iter()
        .unique_by(|phrase| &phrase.phrase)
        .map(|phrase| [html(&phrase.phrase), back(phrase)]);
    format!(
        "#separator:Tab\n#html:true\n#tags:phrasewise\n#columns:Front\tBack\n{}",
        write(b'\t', rows)
    )
}
