//! A study list as a file that Lute or Anki imports.

use foldhash::HashSet;
use itertools::Itertools;

use super::{StudyPhrase, stretch};
use crate::formats::sheet::guard;
use crate::language::Language;

/// What Anki calls its Basic note type in each language of its menus. It takes the last that the
/// collection has. With none, it would take the type that was used last, which may be Cloze.
const BASIC: &str = "\
    Alap,Basies,Basilare,Basique,Basis,Baza,Bunúsach,Bàsica,Básica,Básico,Cơ bản,De bază,Einfach,\
    Elementari,Grundläggande,Grundlæggende,Grunnleggende,Oddiy,Oinarrizkoa,Osnovna,Perusmalli,\
    Podstawowy,Põhimudel,Temel,Základní,Základný,sampu,Βασικό,Базавая,Базовий,Основен,Основно,\
    Простая,Қарапайым,Үндсэн,Հիմնական,בסיסי,עיקרדיק,أساسي,ئاساسى,ମୌଳିକ,พื้นฐาน,基本,基本型,问答题,\
    Basic";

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

fn english_name(language: &Language) -> &str {
    isolang::Language::from_639_1(language.code())
        .or(isolang::Language::from_639_3(language.code()))
        .map_or(language.code(), |name| name.to_name())
}

/// The name that Lute gives the language.
pub fn lute_language(language: &Language) -> String {
    language.rules.lute_name.as_deref().unwrap_or(english_name(language)).into()
}

/// Lute matches a term letter for letter, so each form that the text has is a term. It makes their
/// parent itself, unless the learner has it.
pub fn lute(phrases: &[StudyPhrase], language: &str) -> String {
    let (mut rows, mut seen) = (Vec::new(), HashSet::<String>::default());
    for phrase in phrases {
        // Reversed, a form comes before the same one with a capital.
        let forms = phrase.forms.iter().rev().map(String::as_str);
        let example = stretch(&phrase.example, &phrase.example_bytes);
        for form in forms.chain(phrase.forms.is_empty().then_some(example)) {
            let lower = form.to_lowercase();
            let (term, parent) = match lower == phrase.phrase.to_lowercase() {
                true => (&*phrase.phrase, String::new()),
                // A comma would part two parents.
                false => (form, phrase.phrase.replace(',', "")),
            };
            // Lute refuses a file that has a term twice.
            if seen.insert(lower) {
                let gloss = html(phrase.gloss.as_deref().unwrap_or(""));
                rows.push([guard(language), guard(term), guard(&parent), gloss, "y".into()]);
            }
        }
    }
    // A column of tags would replace the learner's own. `link_status` gives all forms one status.
    let header = ["language", "term", "parent", "translation", "link_status"].map(String::from);
    write(b',', [header].into_iter().chain(rows))
}

/// The two fields of a Basic note, and a GUID. Without that, Anki would update any note that has
/// the same front.
pub fn anki(phrases: &[StudyPhrase], language: &Language) -> String {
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
        .map(|phrase| [html(&phrase.phrase), back(phrase), format!("phrasewise:{}", phrase.id)]);
    // The columns have no names, since Anki would match those with its fields' translated ones.
    format!(
        "#separator:Tab\n#html:true\n#tags:phrasewise\n#guid column:3\n#deck:Phrasewise::{}\n#notetype:{}\n{}",
        english_name(language),
        BASIC.replace(',', "\n#notetype:"),
        write(b'\t', rows)
    )
}
