//! The language of a corpus or of a text chooses, where the user does not.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, column, corpus};

const TEXTS: [(&str, &str); 8] = [
    ("en", "We gave up at last."),
    ("es", "Se dio cuenta de que llovía."),
    ("fr", "Il reste chez lui à cause du vent."),
    ("de", "Sie steht vor allem im Sommer früh auf."),
    ("it", "Ogni tanto vado a trovare mia nonna."),
    ("pt", "De vez em quando ela não janta conosco."),
    ("ja", "この本はとても役に立ちます。"),
    ("zh", "你这样做简直是画蛇添足。"),
];

/// The sentences of tests/cases, as a corpus.
fn sentences(code: &str) -> String {
    let cases =
        std::fs::read_to_string(format!("{}/tests/cases/{code}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let sentence = |line| {
        serde_json::from_str::<Value>(line).unwrap()["marked"]
            .as_str()
            .unwrap()
            .replace(['[', ']'], "")
            + "\n\n"
    };
    cases.lines().map(sentence).collect()
}

#[test]
fn training_tells_the_language_or_asks_for_it() {
    let home = Home::knowing(&["of course"]);
    let english = home.version("en");
    for (code, _) in &TEXTS[1..] {
        home.write("corpus.txt", sentences(code));
        assert_has(
            home.run("train - --min-count 2 < corpus.txt"),
            &format!("language {code}, told from the corpus"),
        );
    }
    home.write("mixed.txt", sentences("fr") + &sentences("en"));
    home.fails("train mixed.txt", "mixes languages (");
    home.write("late.txt", sentences("fr").repeat(250) + &sentences("en").repeat(400));
    home.fails("train late.txt", "--language");
    home.write(
        "codes.txt",
        corpus(1, 5000, 300).replace(|c: char| c.is_alphabetic() && c != 'w', ""),
    );
    home.fails("train codes.txt", "cannot be told; name it with --language");
    assert_eq!(home.version("en"), english);
}

#[test]
fn a_text_goes_to_the_model_of_its_language() {
    let home = Home::new();
    home.write("fr.txt", sentences("fr"));
    home.run("train fr.txt --min-count 2");
    let server = home.serve("");
    let model = |path: &str, request: Value| server.post(path, request).json()["model"].clone();
    for (code, text) in TEXTS {
        let chosen = model("/segment", json!({"text": text}));
        assert_eq!(chosen["name"], code);
        assert_eq!(chosen["version"].as_str().unwrap().starts_with("built-in"), code != "fr");
        let markup =
            format!("<div class='the quick brown fox jumps over the lazy dog'>{text}</div>");
        assert_eq!(model("/segment", json!({"text": markup, "markup": "html"})), chosen);
        assert_eq!(model("/segment/batch", json!({"texts": ["", text]})), chosen);
        assert_eq!(
            model("/predictability", json!({"tokens": text.split(' ').collect::<Vec<_>>()})),
            chosen
        );
        assert_eq!(model("/study", json!({"text": text})), chosen);
        assert_eq!(home.segment(text, ""), home.segment(text, &format!("--model {code}")));
    }
    assert_eq!(model("/segment", json!({"text": "of course"}))["name"], "fr");
    assert_eq!(server.get("/lexicon?q=a").json()["model"]["name"], "fr");
    let names = column(&server.get("/models").json()["models"], "name");
    assert_eq!(names, json!(["fr", "en", "es", "built-in-fr", "de", "it", "pt", "ja", "zh"]));
    assert_has(
        model("/segment", json!({"text": "", "model": "built-in-fr"}))["version"].as_str().unwrap(),
        "built-in",
    );

    home.write("pl.txt", "Od czasu do czasu chodzę z psem na długi spacer. ".repeat(9));
    home.run("train pl.txt --language pl --name spacer");
    let server = home.serve("");
    for (text, name) in
        [("Oui.", "en"), (TEXTS[2].1, "fr"), ("Od czasu do czasu pada tu śnieg.", "spacer")]
    {
        assert_eq!(server.post("/segment", json!({"text": text})).json()["model"]["name"], name);
    }
    assert_has(home.run("lexicon in spite of"), "in spite of");
}

#[test]
fn each_file_and_record_has_its_own_language() {
    let home = Home::new();
    home.write("a.txt", TEXTS[3].1);
    home.write(
        "b.jsonl",
        [TEXTS[2].1, "Bien sûr.", TEXTS[0].1]
            .map(|text| json!({"text": text}).to_string())
            .join("\n"),
    );
    let output = home.run("segment a.txt b.jsonl");
    ["vor_allem", "à_cause_du", "Bien_sûr", "gave_up"]
        .iter()
        .for_each(|unit| assert_has(&output, unit));
}
