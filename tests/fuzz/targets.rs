//! What must hold for any bytes. The fuzzer and the seeded tests share these.

use std::sync::LazyLock;

use phrasewise::corpus::{self, Format, ReadOptions};
use phrasewise::model::{Contents, Records};
use phrasewise::store::archive;
use phrasewise::text::{Kind, Language, Locator, Token, html};
use phrasewise::{Method, Model, Offsets};

pub type Target = fn(&[u8]);
pub const ALL: [(&str, Target); 4] =
    [("text", text), ("markup", markup), ("subtitles", subtitles), ("import", import)];

const FROZEN: &[u8] = include_bytes!("../frozen/format-1.model");
static LANGUAGES: LazyLock<[Language; 5]> =
    LazyLock::new(|| ["en", "fr", "de", "tr", "ja"].map(|tag| tag.parse().unwrap()));

fn check_tokens(text: &str, tokens: &[Token]) {
    assert!(tokens.windows(2).all(|two| two[0].end <= two[1].start));
    assert!(tokens.iter().all(|token| text[token.span()].is_empty() == (token.kind == Kind::End)));
    assert!(tokens.last().is_none_or(|last| last.kind == Kind::End));
}

pub fn text(bytes: &[u8]) {
    let (text, mut tokens) = (String::from_utf8_lossy(bytes), Vec::new());
    let language = &LANGUAGES[bytes.len() % LANGUAGES.len()];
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
        assert!(
            !token.is_word()
                || token.key == phrasewise::text::Key::of(&language.fold(&text[token.span()]))
        );
    }
}

pub fn markup(bytes: &[u8]) {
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

pub fn subtitles(bytes: &[u8]) {
    read(Format::Subtitles, bytes);
    read(Format::Subtitles, &[b"1\n00:00:01,000 --> 00:00:02,000\n", bytes].concat());
}

fn read(format: Format, bytes: &[u8]) {
    let options =
        ReadOptions { format: Some(format), limit: Some(1 << 20), ..ReadOptions::default() };
    _ = corpus::read("input", bytes, &options, &mut |passage| {
        assert!(!passage.text.trim().is_empty());
        Ok(())
    });
}

/// The bytes are tried as a file, and as edits to a good model's records, which no checksum then stops.
pub fn import(bytes: &[u8]) {
    static RECORDS: LazyLock<Records> =
        LazyLock::new(|| archive::read(FROZEN).unwrap().0.to_records());
    _ = archive::read(&[b"phrasewise model, format 1\n", bytes].concat()[..]);
    let mut records = RECORDS.clone();
    for &[record, high, low, value] in bytes.as_chunks().0.iter().take(6) {
        let bytes = records.values_mut().nth(usize::from(record) % RECORDS.len()).unwrap();
        let at = usize::from(u16::from_be_bytes([high, low])) % bytes.len();
        if record < 200 { bytes[at] = value } else { bytes.insert(at, value) }
    }
    let Ok(contents) = Contents::from_records(&records) else { return };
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
            model.details(&entry.label.id, method);
        }
    }
    contents.compact(10);
}
