//! Study lists, and the files that other programs import.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, column, epub};

const TEXT: &str = "=Of course <script>, \"said\"\tshe. Of course.\n\nShe looked it\nup in New York. Of course she made up her mind.";

fn with_text() -> Home {
    let home = Home::new();
    home.write("book.txt", TEXT);
    home
}

#[test]
fn a_list_is_ranked_and_leaves_out_names_and_what_is_known() {
    let home = with_text();
    let list = home.json("study book.txt --format json");
    assert_eq!(
        (&list[1]["phrase"], &list[1]["count"], list.as_array().unwrap().len()),
        (&json!("of course"), &json!(3), 3)
    );
    assert_has(
        list.to_string(),
        r#""example":"She looked it up in New York.","example_spans":[[4,10],[14,16]]"#,
    );
    let lute = "term,parent,translation,language,tags\nOf\u{200b} \u{200b}Course,,\"a,\nb\",English,\nmade\u{200b} \u{200b}up\u{200b} \u{200b}her\u{200b} \u{200b}mind,,,English,\n";
    for known in [lute, "OF COURSE\r\n\r\nmake up one's mind\r\n"] {
        home.write("known", known);
        assert_eq!(
            column(&home.json("study book.txt --format json --known known"), "phrase"),
            json!(["look up"])
        );
    }
    home.write("known", home.run("study book.txt --format lute"));
    assert_eq!(home.json("study book.txt --format json --known known"), json!([]));

    let server = home.serve("");
    assert_eq!(server.post("/study", json!({"text": TEXT})).json()["phrases"], list);
    let uploaded = server
        .upload(
            "/study",
            "b.epub",
            &epub("Of course. Of course.", "He gave up at last.", &[]),
            &[("known", "of course"), ("limit", "1")],
        )
        .json();
    assert_eq!((&uploaded["total"], uploaded["phrases"].as_array().unwrap().len()), (&json!(2), 1));
}

#[test]
fn exports_follow_their_formats_and_keep_text_as_text() {
    let home = with_text();
    home.write("glosses.csv", "of course,\"=1+1 <img src=x> \"\"a\"\",\tb\"\n");
    home.write("more.txt", "Of course he zapped out.");
    home.write("one.txt", TEXT.split_once('.').unwrap().0);
    home.write("bare.csv", "zap out\n");
    ["glosses", "bare"].iter().for_each(|name| _ = home.run(&format!("dictionary add {name}.csv")));
    assert_has(home.run("study more.txt --format lute"), "\nEnglish,zapped out,zap out,,y\n");
    assert_eq!(
        home.run("study one.txt --format lute"),
        "language,term,parent,translation,link_status\nEnglish,of course,,\"&#61;1+1 &lt;img src=x&gt; \"\"a\"\", b\",y\n"
    );

    let anki = home.run("study one.txt --format anki");
    let (headers, row) = anki.trim_end().rsplit_once('\n').unwrap();
    assert!(headers.lines().all(|line| line.starts_with('#')), "{headers}");
    assert!(row.starts_with("of course\t\"&#61;<b>Of course</b> &lt;script&gt;, \"\"said\"\" she<br><br>&#61;1+1 &lt;img"), "{row}");
    assert_eq!(row.matches('\t').count(), 2);
}

#[test]
fn a_yomitan_dictionary_has_terms_forms_and_frequencies() {
    let home = Home::new();
    home.run("lexicon give up --limit 1 --format yomitan > out.zip");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(home.path("out.zip")).unwrap()).unwrap();
    let mut read = |name| serde_json::from_reader::<_, Value>(zip.by_name(name).unwrap()).unwrap();
    assert_eq!(read("index.json")["format"], 3);
    let terms = read("term_bank_1.json");
    assert!(terms.as_array().unwrap().iter().all(|term| term.as_array().unwrap().len() == 8));
    assert_has(
        terms.to_string(),
        r#"["gave up","","","v v_phr n adj",0,[["give up",["form"]]],1,""]"#,
    );
    assert_eq!(read("term_meta_bank_1.json")[0].as_array().unwrap()[..2], ["give up", "freq"]);
}

#[test]
fn the_list_opens_with_what_a_reader_does_not_know() {
    let home = Home::new();
    let text = "Of course it is, you know. ".repeat(20) + "She lost her temper.";
    home.write("text.txt", &text);
    assert_eq!(home.json("study text.txt --format json")[0]["phrase"], "lose one's temper");
    let harder = home.json("study text.txt --level b2 --format json");
    assert_eq!(column(&harder, "phrase"), json!(["lose one's temper"]));
    let server = home.serve("");
    assert_eq!(
        server.post("/study", json!({"text": text, "level": "B2"})).json()["phrases"],
        harder
    );
    assert_eq!(
        server.upload("/study", "a.txt", text.as_bytes(), &[("level", "B2"), ("limit", "")]).json()
            ["phrases"],
        harder
    );
    assert_eq!(server.get("/lexicon?q=Xqzzy+Blorf").json()["entries"], json!([]));
}
