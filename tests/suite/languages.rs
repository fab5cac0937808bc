//! The built-in models, and what a user's model gains from the phrasebooks.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, column, corpus};

const BUILT_IN: [&str; 8] = ["en", "es", "fr", "de", "it", "pt", "ja", "zh"];

#[test]
fn every_built_in_model_answers_every_endpoint_beside_any_store() {
    let home = Home::new();
    home.teach("mine", &["of course"]);
    let server = home.serve("");
    assert_eq!(
        column(&server.get("/models").json()["models"], "name"),
        json!([&["mine"][..], &BUILT_IN].concat())
    );
    let texts = [
        "We gave up at last.",
        "Se dio cuenta de repente.",
        "Il vient de temps en temps.",
        "Vor allem ruft sie oft an.",
        "Ogni tanto si rende conto.",
        "De repente, foi embora.",
        "役に立ちますので、よろしくお願いします。",
        "没问题，我们可以一起帮忙。",
    ];
    for (model, text) in BUILT_IN.iter().zip(texts) {
        for method in ["phrases", "chunks", "paper", "initial"] {
            let units = &server
                .post(
                    "/segment",
                    json!({"text": text, "model": model, "method": method, "include": ["glosses"]}),
                )
                .json()["units"];
            assert_eq!(
                units[0]["gloss"].is_string()
                    && units[0]["category"].is_string()
                    && units[0]["level"].is_string(),
                method == "phrases",
                "{units}"
            );
            server
                .get(&format!("/lexicon/{}?model={model}", units[0]["id"].as_str().unwrap()))
                .json();
        }
        assert!(
            server.post("/predictability", json!({"text": text, "model": model})).json()["total"]
                .as_f64()
                < Some(0.0)
        );
        assert!(server.post("/study", json!({"text": text, "model": model})).json()["phrases"][0]["level"].is_string());
    }
}

/// These are floors, some points under what docs/quality.md reports for the same sentences.
#[test]
fn each_language_finds_most_of_what_a_teacher_would_mark() {
    for (language, least_found, most_marked) in FLOORS {
        let model = phrasewise::store::built_in(language).unwrap();
        let (mut found, mut marked) = (0, 0);
        for line in std::fs::read_to_string(format!(
            "{}/tests/cases/{language}.jsonl",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
        .lines()
        {
            let case: Value = serde_json::from_str(line).unwrap();
            let (mut text, mut wanted) = (String::new(), Vec::new());
            for (piece, number) in case["marked"].as_str().unwrap().split(['[', ']']).zip(0..) {
                wanted.extend(
                    (number % 2 == 1)
                        .then_some(text.len() as u32..(text.len() + piece.len()) as u32),
                );
                text += piece;
            }
            let units =
                model.segment(&text, phrasewise::Method::Phrases, phrasewise::Offsets::Bytes);
            let touches = |unit: &phrasewise::Unit| {
                wanted.iter().all(|word| {
                    unit.spans.iter().any(|&[start, end]| start < word.end && word.start < end)
                })
            };
            *(if case["literal"] == true { &mut marked } else { &mut found }) +=
                usize::from(units.iter().any(touches));
        }
        assert!(
            found >= least_found && marked <= most_marked,
            "{language}: {found} of 150 found, and {marked} of 50 look-alikes marked"
        );
    }
}

const FLOORS: [(&str, usize, usize); 8] = [
    ("en", 133, 44),
    ("es", 135, 43),
    ("fr", 132, 44),
    ("de", 135, 32),
    ("it", 132, 43),
    ("pt", 135, 41),
    ("ja", 98, 36),
    ("zh", 108, 26),
];

#[test]
fn a_gloss_follows_the_grammar_of_its_match_and_a_users_comes_first() {
    let home = Home::new();
    let gloss = |text| {
        serde_json::from_str::<Value>(&home.segment(text, "--format json --glosses")).unwrap()["units"][0]["gloss"].as_str().unwrap().to_owned()
    };
    assert_has(gloss("The plane took off."), "ground");
    assert_has(gloss("Take off your hat."), "remove");
    home.write("mine.tsv", "take off\tdécoller\n");
    home.run("dictionary add mine.tsv");
    assert_eq!(gloss("The plane took off."), "décoller");
    assert!(!home.segment("The plane took off.", "--format json").contains("gloss"));
}

#[test]
fn a_small_corpus_keeps_the_phrasebook_unless_told_not_to() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 20_000, 300));
    for (option, found) in
        [("", "It cost_an_arm_and_a_leg ."), ("--corpus-only", "It cost an arm and a leg .")]
    {
        home.run(&format!("train corpus.txt --language en {option}"));
        assert_eq!(home.segment("It cost an arm and a leg.", ""), found);
    }
    home.write("listed.tsv", "phrase\tcategory\ncost an arm and a leg\tverbal-idiom\n");
    home.run("train corpus.txt --language en --corpus-only --evidence listed.tsv");
    assert_eq!(
        home.json("lexicon --format json costs an arm and a leg")[0]["category"],
        "verbal-idiom"
    );
}

#[test]
fn cupt_has_parsemes_categories_and_only_the_words_that_it_marks() {
    let rows = Home::new()
        .segment("Elle a pris une décision et se souvient de tout.", "--model fr --format cupt");
    let marks = rows.lines().filter_map(|row| {
        Some((row.split('\t').nth(1)?, row.split('\t').nth(10).filter(|mark| *mark != "*")?))
    });
    assert_eq!(
        marks.collect::<Vec<_>>(),
        [("pris", "1:LVC.full"), ("décision", "1"), ("se", "2:IRV"), ("souvient", "2")]
    );
}
