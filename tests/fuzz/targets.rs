//! What must hold for any bytes. The fuzzer and the seeded tests share these.

use std::sync::LazyLock;

use crate::find::{Lists, Selection, Text};
use crate::formats::dictionary::{Headwords, dictd, stardict, table, yomitan};
use crate::formats::{self, Format, ReadOptions, docx};
use crate::language::Language;
use crate::model::{Contents, Records, Settings};
use crate::store::{archive, format};
use crate::text::{Key, Kind, Locator, Token, html};
use crate::{Method, Model, Offsets};

type Target = fn(&[u8]);
/// Each target, by its name.
pub const ALL: [(&str, Target); 7] = [
    ("text", text),
    ("phrases", phrases),
    ("markup", markup),
    ("subtitles", subtitles),
    ("documents", documents),
    ("dictionaries", dictionaries),
    ("import", import),
];

const FROZEN: [&[u8]; 2] =
    [include_bytes!("../frozen/format-1.model"), include_bytes!("../frozen/format-2.model")];
/// Those with a folder, the others that Snowball stems, and two that have neither.
static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let others = "da eo et eu fa fi ga hi hu hy id lt ne no ro sr st ta yi th he".split(' ');
    crate::language::codes().chain(others).map(|code| code.parse().unwrap()).collect()
});

/// The first byte chooses the language, and the rest is the text.
fn in_language(bytes: &[u8]) -> (usize, std::borrow::Cow<'_, str>) {
    let (first, rest) = bytes.split_first().unwrap_or((&0, &[]));
    (usize::from(*first) % LANGUAGES.len(), String::from_utf8_lossy(rest))
}

fn check_tokens(text: &str, tokens: &[Token]) {
    assert!(tokens.windows(2).all(|two| two[0].end <= two[1].start));
    assert!(tokens.iter().all(|token| text[token.span()].is_empty() == (token.kind == Kind::End)));
    assert!(tokens.last().is_none_or(|last| last.kind == Kind::End));
}

pub(crate) fn text(bytes: &[u8]) {
    let ((number, text), mut tokens) = (in_language(bytes), Vec::new());
    let language = &LANGUAGES[number];
    language.adopt_lines(&text, &mut tokens);
    check_tokens(&text, &tokens);
    language.tokenize(&text, &mut tokens);
    check_tokens(&text, &tokens);
    let (utf16, chars): (Vec<_>, Vec<_>) = (text.encode_utf16().collect(), text.chars().collect());
    let locators = [Offsets::Utf16, Offsets::Chars].map(|unit| Locator::text(&text, unit, None));
    for token in &tokens {
        let [in_utf16, in_chars] = locators
            .each_ref()
            .map(|locator| locator.locate(token.span()))
            .map(|[start, end]| start as usize..end as usize);
        assert_eq!(String::from_utf16(&utf16[in_utf16]).unwrap(), text[token.span()]);
        assert_eq!(String::from_iter(&chars[in_chars]), text[token.span()]);
        // The fast path must give the key that folding defines.
        assert!(!token.is_word() || token.key == Key::of(&language.fold(&text[token.span()])));
    }
}

/// Each line is a phrase to find always, and all of them are the text. A language has its phrasebook.
pub(crate) fn phrases(bytes: &[u8]) {
    static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
        let contents = archive::read(FROZEN[1]).unwrap().0;
        let settings = |language: &Language| Settings {
            language: language.clone(),
            ..contents.settings.clone()
        };
        LANGUAGES
            .iter()
            .map(|language| {
                Model::new(Contents { settings: settings(language), ..contents.clone() })
            })
            .collect()
    });
    let ((number, source), mut tokens) = (in_language(bytes), Vec::new());
    let (model, finder) = (&MODELS[number], &MODELS[number].finder);
    let always: Vec<_> =
        source.lines().filter(|line| Lists::new(finder, &[line], &[line]).is_ok()).collect();
    let selection = Selection {
        lists: Lists::new(finder, &always, &[""]).unwrap().into(),
        min_score: Some(0.0),
        glosses: true,
        ..Selection::default()
    };
    finder.language.tokenize(&source, &mut tokens);
    let units = finder.units(
        Text { source: &source, tokens: &tokens },
        &Locator::text(&source, Offsets::Bytes, None),
        &selection,
    );
    assert!(
        units.is_sorted_by_key(|unit| unit.spans[0])
            && units.iter().all(|unit| (0.0..=1.0).contains(&unit.score))
    );
    let mut spans: Vec<_> = units.iter().flat_map(|unit| unit.spans.clone()).collect();
    spans.sort();
    assert!(spans.concat().is_sorted());
    for [start, end] in spans {
        assert!(
            tokens.iter().any(|token| token.start == start)
                && tokens.iter().any(|token| token.end == end)
                && start < end
        );
    }
    model.search(&source, Method::Phrases, 0, 1);
}

pub(crate) fn markup(bytes: &[u8]) {
    let (markup, mut tokens, mut last) = (String::from_utf8_lossy(bytes), Vec::new(), 0);
    let (text, map) = html::extract(&markup);
    LANGUAGES[0].tokenize(&text, &mut tokens);
    for token in tokens.iter().filter(|token| token.kind != Kind::End) {
        let (range, word) = (map.source_of(token.span()), &text[token.span()]);
        let source = &markup[range.clone()];
        assert!(range.start >= last && !source.is_empty());
        assert!(
            source.contains(['&', '<', '\n', '\r']) || source == word,
            "{source:?} is not {word:?}"
        );
        last = range.start;
    }
    read(Format::Markdown, bytes);
}

pub(crate) fn subtitles(bytes: &[u8]) {
    read(Format::Subtitles, bytes);
    read(Format::Subtitles, &[b"1\n00:00:01,000 --> 00:00:02,000\n", bytes].concat());
    read(
        Format::Subtitles,
        &[b"[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,", bytes].concat(),
    );
}

pub(crate) fn documents(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = docx::to_html(&format!("<p><r><t>{text}"), &Default::default())
        .map(|page| html::document(&page));
    html::drawing(&text);
    read(Format::Docx, bytes);
    read(Format::Conllu, bytes);
    read(
        Format::Text,
        &[b"*** START OF THE PROJECT GUTENBERG\n*** END OF THE PROJECT GUTENBERG", bytes].concat(),
    );
}

/// The bytes are tried as each format's index, and as the article that a sound index points to.
pub(crate) fn dictionaries(bytes: &[u8]) {
    let (text, out) = (String::from_utf8_lossy(bytes), &mut Headwords::new(&LANGUAGES[0]));
    let article = [bytes, &[b' '; 512]].concat();
    let [usual, typed] =
        ["", "\nsametypesequence=xh"].map(|types| format!("StarDict's dict ifo file{types}"));
    for index in [bytes, b"a b\0\0\0\0\0\0\0\x02\0"] {
        _ = [&usual, &typed]
            .map(|description| stardict::read(description.as_bytes(), index, &article, out));
    }
    _ = [bytes, b"a b\tA\tIA"].map(|index| dictd::read(index, &article, out));
    _ = [&*text, &format!("[[\"a b\",0,0,0,0,{text}]]")]
        .map(|bank| yomitan::read_bank(bank, false, out));
    _ = [&*text, &format!("#html:true\n{text}")]
        .map(|sheet| table::read(sheet, &LANGUAGES[0], &Default::default()));
}

fn read(format: Format, bytes: &[u8]) {
    let options =
        ReadOptions { format: Some(format), limit: Some(1 << 20), ..ReadOptions::default() };
    _ = formats::read("input", bytes, &options, &mut |passage| {
        assert!(!passage.text.trim().is_empty());
        Ok(())
    });
}

/// The bytes are tried as a file, and as edits to a good model's records, which no checksum then stops.
pub(crate) fn import(bytes: &[u8]) {
    static RECORDS: LazyLock<[(u64, Records, String); 2]> =
        LazyLock::new(|| FROZEN.map(|file| archive::unpack(file).unwrap()));
    _ = archive::read(&[b"phrasewise model, format 1\n", bytes].concat()[..]);
    let (number, mut records, _) = RECORDS[bytes.len() % RECORDS.len()].clone();
    let count = records.len();
    for &[record, high, low, value] in bytes.as_chunks().0.iter().take(6) {
        let bytes = records.values_mut().nth(usize::from(record) % count).unwrap();
        let at = usize::from(u16::from_be_bytes([high, low])) % bytes.len();
        if record < 200 { bytes[at] = value } else { bytes.insert(at, value) }
    }
    let Ok(contents) = format::open(number, records) else { return };
    contents.facts();
    let (model, text) = (Model::new(contents.clone()), include_str!("../frozen/text.txt"));
    model.predictability(text, Offsets::Utf16);
    for method in Method::ALL {
        model.segment(text, method, Offsets::Utf16);
        for entry in model
            .search("", method, 0, 3)
            .entries
            .into_iter()
            .chain(model.search("of c", method, 0, 3).entries)
        {
            model.lookup().details(&entry.label.id, method);
        }
    }
    contents.compact(10);
}
