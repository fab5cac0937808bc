//! Pages, books and documents, with all that is no running text in them.

use serde_json::json;

use crate::support::{Home, assert_has, column, epub, zip};

#[test]
fn notes_and_page_numbers_neither_join_nor_part_words() {
    let home = Home::new();
    let server = home.serve("");
    for (markup, words) in [
        ("He gave up<a epub:type='noteref' href='#n'>1</a> here.", "He gave up here ."),
        ("By heart<sup>2</sup> now.<sup>3, 4</sup> Then more.", "By heart now . Then more ."),
        (
            "In spite<sup><a href='#n'>[note 1]</a></sup> of<a href='n.html#n'>*</a> it",
            "In spite of it",
        ),
        ("In <span role='doc-pagebreak'><span>4</span>7</span>spite of", "In spite of"),
        (
            "Her 1<sup>st</sup> and M<sup>me</sup> Roy, in part <a href='#c'>3</a>",
            "Her 1st and Mme Roy , in part 3",
        ),
        ("<p>One<span class='pagenum'>4<p>two<sup>5 </sup>three", "One two three"),
    ] {
        home.write("a.html", markup);
        home.write("a.epub", epub(markup, "", &[]));
        for file in ["a.html", "a.epub"] {
            assert_eq!(
                home.run(&format!("segment {file} --model en --min-score 1"))
                    .trim()
                    .replace('\n', " "),
                words
            );
        }
        let reply = server
            .post("/segment", json!({"text": markup, "markup": "html", "include": ["tokens"]}))
            .json();
        assert_eq!(reply["tokens"].as_array().unwrap().len(), words.split(' ').count(), "{markup}");
    }
    let reply = server
        .post("/segment", json!({"text": "Learn it by heart<sup>2</sup>.", "markup": "html"}))
        .json();
    assert_eq!(reply["units"][0]["spans"].as_array().unwrap().last().unwrap()[1], 17);
}

fn book(spine: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let container = "<container version='1.0'><rootfiles><rootfile full-path='p.opf' media-type='application/oebps-package+xml'/></rootfiles></container>";
    let spine: String =
        spine.split_whitespace().map(|id| format!("<itemref idref='{id}'/>")).collect();
    let package = format!(
        "<package version='3.0'><metadata><dc:title>A  Tale</dc:title></metadata><manifest>\
        <item id='nav' href='nav.xhtml' media-type='application/xhtml+xml' properties='nav'/>\
        <item id='svg' href='a.svg' media-type='image/svg+xml'/><item id='png' href='a.png' media-type='image/png'/>\
        <item id='odd' href='a.png' media-type='image/png' fallback='page'/>\
        <item id='page' href='a.xhtml' media-type='application/xhtml+xml'/></manifest><spine>{spine}</spine></package>"
    );
    let files: [(&str, &[u8]); 5] = [
        ("META-INF/container.xml", container.as_bytes()),
        ("p.opf", package.as_bytes()),
        (
            "a.svg",
            b"<svg><title>No</title><desc>No</desc><text>Drawn</text><text>words</text></svg>",
        ),
        ("a.png", b"\x89PNG\0"),
        ("a.xhtml", "<h1>😀 One</h1><p>Written words</p>".as_bytes()),
    ];
    zip(&[&files[..], more].concat())
}

#[test]
fn an_epub_gives_whatever_text_it_has() {
    let home = Home::new();
    let server = home.serve("");
    let extract = |file: Vec<u8>| server.upload("/extract", "a.epub", &file, &[]);
    let reply = extract(book("odd png svg", &[])).json();
    let text = reply["chapters"][0]["text"].as_str().unwrap();
    assert_eq!(
        text.split_whitespace().collect::<Vec<_>>(),
        ["😀", "One", "Written", "words", "Drawn", "words"]
    );
    assert_eq!(
        (&reply["title"], &reply["chapters"][0]["headings"]),
        (&json!("A Tale"), &json!([[2, 8]]))
    );
    extract(book("png", &[])).is_error(422, "only pictures");
    extract(book("", &[])).is_error(422, "no chapters");
    let lock = |file: &str| format!("<encryption><enc:CipherReference URI='{file}'/></encryption>");
    extract(book(
        "page",
        &[("nav.xhtml", b"\x01\xff"), ("META-INF/encryption.xml", lock("nav.xhtml").as_bytes())],
    ))
    .is_error(422, "DRM");
    extract(book("page", &[("META-INF/encryption.xml", lock("font.otf").as_bytes())])).json();
    extract(book("page", &[("nav.xhtml", "<ol><li>".repeat(100_000).as_bytes())]))
        .is_error(422, "nests");
}

#[test]
fn a_word_document_is_read_as_word_shows_it() {
    let run = |properties: &str, text: &str| {
        format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
    };
    let raised = "<w:vertAlign w:val='superscript'/>";
    let body = [
        "<w:p><w:pPr><w:pStyle w:val='Titre1'/></w:pPr>",
        &run("", "Salt &amp; &lt;pepper&gt;"),
        "</w:p><w:p>",
        &run("", "In sp"),
        &run("<w:b/>", "ite"),
        &run(raised, "2"),
        &run("<w:vanish/>", "hidden"),
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText><w:tab/></w:r>",
        &run("", "of the 1"),
        &run(raised, "st"),
        "<mc:Fallback>",
        &run("", "again"),
        "</mc:Fallback></w:p>",
    ];
    let file = zip(&[
        (
            "word/document.xml",
            format!("<w:document><w:body>{}</w:body></w:document>", body.concat()).as_bytes(),
        ),
        ("word/styles.xml", b"<w:style w:styleId='Titre1'><w:name w:val='heading 1'/></w:style>"),
        ("docProps/core.xml", b"<dc:title>Notes</dc:title>"),
    ]);
    let reply = Home::new().serve("").upload("/extract", "a.docx", &file, &[]).json();
    assert_eq!(
        reply["chapters"][0]["text"].as_str().unwrap().trim(),
        "Salt & <pepper>\n\nIn spite of the 1st"
    );
    assert_eq!(
        (&reply["title"], &reply["chapters"][0]["headings"]),
        (&json!("Notes"), &json!([[2, 17]]))
    );
}

#[test]
fn another_format_is_named_with_how_to_convert_it() {
    let home = Home::new();
    for (name, bytes, message) in [
        (
            "a.doc",
            b"\xd0\xcf\x11\xe0\xa1\xb1".to_vec(),
            "(.doc), or an Office file with a password; save it as .docx",
        ),
        ("a.txt", br"{\rtf1 Hello}".to_vec(), "RTF document; save it as"),
        ("a.mobi", [&[0; 60][..], b"BOOKMOBI"].concat(), "Calibre"),
        ("a.odt", zip(&[("content.xml", b"")]), "OpenDocument"),
        ("a.zip", zip(&[("a.txt", b"Hello")]), "unpack it"),
        (
            "a.epub",
            b"PK\x03\x04 cut".to_vec(),
            "error: cannot read a.epub: it is a damaged or unfinished zip archive; get another copy\n",
        ),
        (
            "a.gz",
            b"\x1f\x8b\x08 cut".to_vec(),
            "error: cannot read a.gz: it is damaged or cut short; get another copy\n",
        ),
    ] {
        home.write(name, bytes);
        home.fails(&format!("segment {name}"), message);
    }
    home.write("folder/a.txt", "Of course.");
    ["a", "b"].iter().for_each(|name| home.write(&format!("folder/{name}.pdf"), "%PDF-"));
    for command in ["segment", "study"] {
        let output = home.command(&format!("{command} folder")).output().unwrap();
        assert_has(String::from_utf8(output.stderr).unwrap(), "2 files of other kinds are skipped");
    }
    home.write("folder/old.txt", b"caf\xe9");
    home.fails("segment folder", "old.txt: line 1, byte 4 (0xe9) is not UTF-8 text; save the file as UTF-8, for example with iconv");
    home.fails("segment folder/old.txt", "--encoding");
}

#[test]
fn a_quotation_mark_goes_with_its_own_sentence() {
    let home = Home::new();
    for (model, sentences) in [
        ("zh", ["门开了。", "“谁？”", "“是我。”"]),
        ("de", ["„Wer ist da?“ ", "„Ich.“ ", "Er ging."]),
    ] {
        let lines = home.segment(&sentences.concat(), &format!("--model {model} --format json"));
        let lines = lines
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
            .collect();
        assert_eq!(column(&lines, "text"), json!(sentences.map(str::trim)));
    }
}

#[test]
fn cupt_has_what_the_validator_asks_for_whatever_the_line_ends() {
    let home = Home::new();
    let cupt = home.segment("Go on.\n\nOf course!", "--model en --format cupt") + "\n";
    assert_has(
        &cupt,
        "# source_sent_id = . . 2\n# text = Of course!\n1\tOf\t_\tX\t_\t_\t0\troot\t_\t_\t1:",
    );
    assert_has(&cupt, "2\tcourse\t_\tX\t_\t_\t1\tdep\t_\tSpaceAfter=No\t1\n");
    for end in ["\r", "\r\n"] {
        home.write("a.cupt", cupt.replace('\n', end).replace("source_sent_id = . .", "sent_id ="));
        assert_eq!(home.run("segment a.cupt --model en --format cupt").trim_end(), cupt.trim_end());
    }
}
