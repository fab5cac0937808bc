//! Every format, as people really save it.

use std::io::Write;

use crate::support::{Home, epub};

const READ: &str = "She went in_spite_of it .\nCafé & more !\n";

const FILES: [(&str, &str); 7] = [
    (
        "a.txt",
        "The Project Gutenberg eBook of A\n\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\nShe went _in spite\nof_ it.\n\nCafé & more!\n\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\n\nLicence.\n",
    ),
    (
        "a.md",
        "---\ntitle: x\n---\n\nShe went **in** [spite](http://a.org)\nof it.\n\n```\ncode\n```\n\n- Café &amp; more!\n",
    ),
    (
        "a.HTML",
        "<!DOCTYPE html><title>x</title><style>p{}</style><p>She went <b>in</b> spite\n\nof it.<p>Caf&eacute; &amp; more!",
    ),
    (
        "a.srt",
        "1\n00:00:01,000 --> 00:00:02,000\n<i>She went in</i>\n\n2\n00:00:02,100 --> 00:00:03,000\n{\\an8}spite of\nit.\n\n3\n00:00:04,000 --> 00:00:05,000\nCafé & more!\n",
    ),
    (
        "a.vtt",
        "WEBVTT\n\nNOTE no\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ann>She went in spite\n\n00:02.000 --> 00:03.000\nof it. Café &amp; more!\n",
    ),
    (
        "a.jsonl",
        "{\"id\": 1, \"text\": \"She went in spite of it.\"}\n\n{\"text\": \"Caf\\u00e9 & more!\", \"other\": [1]}\n",
    ),
    ("plain", "She went in spite of it. Café & more!"),
];

#[test]
fn every_format_reads_alike_however_it_is_saved() {
    let home = Home::knowing(&["in spite of"]);
    for (name, text) in FILES {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let (mut gzip, mut bzip2) = (
            flate2::write::GzEncoder::new(Vec::new(), Default::default()),
            bzip2::write::BzEncoder::new(Vec::new(), Default::default()),
        );
        gzip.write_all(text.as_bytes()).and_then(|()| bzip2.write_all(text.as_bytes())).unwrap();
        let saved = [
            ("", text.into()),
            ("", windows.clone().into()),
            ("", utf16(u16::to_le_bytes)),
            ("", utf16(u16::to_be_bytes)),
            (".gz", gzip.finish().unwrap()),
            (".bz2", bzip2.finish().unwrap()),
            (".xz", liblzma::encode_all(text.as_bytes(), 1).unwrap()),
            (".zst", zstd::encode_all(&utf16(u16::to_le_bytes)[..], 1).unwrap()),
        ];
        for (number, (extension, bytes)) in saved.into_iter().enumerate() {
            home.write(&format!("{name}{extension}"), bytes);
            assert_eq!(
                home.run(&format!("segment --method paper {name}{extension}")),
                READ,
                "{name}, version {number}"
            );
        }
    }
    home.write("a.epub", epub("She went in spite of it.", "Café &amp; more!", &[]));
    assert_eq!(home.run("segment --method paper a.epub"), READ);
}

#[test]
fn bad_bytes_and_bad_lines_are_placed() {
    let home = Home::knowing(&["in spite of"]);
    home.write("old.txt", b"She went in spite of it.\nCaf\xe9 & more!");
    home.fails("train old.txt", "old.txt: line 2, byte 4 (0xe9)");
    home.fails("segment old.txt", "--encoding");
    assert_eq!(home.run("segment --method paper old.txt --encoding windows-1252"), READ);
    home.write("a.jsonl", "{\"body\": \"a\"}\n{\"body\": \n");
    home.fails("train a.jsonl", "--field");
    home.fails("train a.jsonl --field body", "a.jsonl: line 2");
    home.write(
        "cut.txt.zst",
        &zstd::encode_all("Some text. ".repeat(9).as_bytes(), 1).unwrap()[..20],
    );
    home.fails("train cut.txt.zst", "cannot read cut.txt.zst");
}

#[test]
fn no_unit_crosses_documents_and_none_holds_a_number_or_an_address() {
    let home = Home::new();
    home.write(
        "a.jsonl",
        "{\"text\": \"wine, of course, in 1990 see www.a.org/x or a@b.org and, red\"}\n".repeat(30),
    );
    home.run("train a.jsonl --language en");
    assert_eq!(
        crate::support::column(&home.json("lexicon --method initial --format json"), "phrase"),
        serde_json::json!(["of course"])
    );
}

#[test]
fn what_follows_a_gutenberg_licence_is_read() {
    let book = "Project Gutenberg's Tale\n\n*** START OF THE PROJECT GUTENBERG EBOOK TALE ***\n\nOnce.\n\n*** END OF THE PROJECT GUTENBERG EBOOK TALE ***\n";
    let terms = format!("\n{}Ask Project Gutenberg.\n\n", "Terms apply.\n\n".repeat(100));
    let home = Home::new();
    for licence in ["".into(), terms.repeat(9), terms + "Hear about new eBooks.\n"] {
        for more in [1, 5000] {
            home.write(
                "all.txt",
                [book, &licence, &"More.\n\n".repeat(more), book, &licence].concat(),
            );
            let text = home.run("segment all.txt --model en");
            assert_eq!(
                ["Once", "More", "Terms", "END"].map(|word| text.matches(word).count()),
                [2, more, 0, 0]
            );
        }
    }
}
