//! A phrase that is given as a dictionary cites it is found in whatever form the text has it.

use std::collections::BTreeMap;

use phrasewise::{Method, Model, Offsets, Options, Trainer};
use serde_json::json;

use crate::support::{Home, column, corpus};

/// A model that knows nothing but its language.
fn blank(language: &str) -> Model {
    Trainer::new(language)
        .unwrap()
        .corpus_only()
        .texts(["lorem ipsum. ".repeat(9)])
        .unwrap()
        .into_model()
}

/// The text with the phrase's pieces in brackets.
fn marked(model: &Model, phrase: &str, text: &str) -> String {
    let options = Options {
        always: vec![phrase.into()],
        min_score: Some(1.0),
        offsets: Offsets::Bytes,
        ..Options::default()
    };
    let units = model.segmenter(&options).unwrap_or_else(|error| panic!("{error}")).segment(text);
    let mut spans: Vec<_> = units.into_iter().flat_map(|unit| unit.spans).collect();
    spans.sort();
    spans.iter().rev().fold(text.to_owned(), |mut text, &[start, end]| {
        text.insert(end as usize, ']');
        text.insert(start as usize, '[');
        text
    })
}

#[test]
fn each_kind_of_form_is_found_and_accidents_are_not() {
    let (mut models, mut wrong) = (BTreeMap::new(), Vec::new());
    for line in include_str!("../cases/matching.tsv").lines().skip(2) {
        let [kind, language, phrase, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (model, expected) = (
            models.entry(language).or_insert_with(|| blank(language)),
            expected.replace("\\n", "\n"),
        );
        let found = marked(model, phrase, &expected.replace(['[', ']'], ""));
        // A case whose kind starts with `!` is one that the finder is known to get wrong.
        if (found == expected.replace("] [", " ").replace("][", "")) == kind.starts_with('!') {
            wrong.push(format!("{kind}\t{phrase}\t{found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_pronoun_that_a_tokenizer_has_cut_off_with_its_hyphen_belongs_to_its_verb() {
    let joined = Home::new().segment("Encore faut -il partir .", "--model fr --tokenized");
    assert_eq!(joined, "Encore faut_-il partir .");
}

#[test]
fn one_phrase_has_one_id_however_it_is_cited() {
    for (language, text, citations) in [
        (
            "en",
            "He looked it up.",
            &[
                "look up",
                "look sth up",
                "look (sth.) up",
                "look … up",
                "looked up",
                "look something up",
            ][..],
        ),
        ("en", "She made up her mind.", &["make up one's mind", "made up his mind"]),
        ("de", "Sie ruft ihn an.", &["anrufen", "jdn. anrufen", "rufen … an", "jemanden anrufen"]),
        (
            "de",
            "Er erinnert sich an sie.",
            &[
                "sich an etw. erinnern",
                "sich erinnern an",
                "sich an jdn./etw. erinnern",
                "sich erinnern an + Akk.",
            ],
        ),
        ("es", "Se dio cuenta.", &["darse cuenta", "se dio cuenta"]),
        ("fr", "Il le sait par coeur.", &["par cœur", "par coeur"]),
        ("zh", "我们解决问题。", &["解决问题", "解決問題"]),
    ] {
        let model = blank(language);
        let id = |phrase: &&str| {
            let options = Options { always: vec![(*phrase).into()], ..Options::default() };
            model
                .segmenter(&options)
                .unwrap()
                .segment(text)
                .first()
                .unwrap_or_else(|| panic!("{phrase}"))
                .label
                .id
                .clone()
        };
        let ids: Vec<_> = citations.iter().map(id).collect();
        assert!(ids.iter().all(|id| *id == ids[0]), "{citations:?} have {ids:?}");
    }
}

#[test]
fn a_corpus_gives_one_entry_for_all_the_forms_of_a_phrase() {
    for (language, forms, phrase) in [
        ("en", ["figured it out", "figure out", "figures them out"], "figure out"),
        ("en", ["made up her mind", "make up his mind", "made up my mind"], "make up one's mind"),
        ("fr", ["à cause du", "à cause de", "à cause des"], "à cause de"),
        ("es", ["se dio cuenta", "darse cuenta", "se da cuenta"], "darse cuenta"),
    ] {
        let texts = forms
            .iter()
            .zip(1..)
            .map(|(form, seed)| corpus(seed, 20_000, 300).replace("gave up", form));
        let model =
            Trainer::new(language).unwrap().corpus_only().texts(texts).unwrap().into_model();
        let first = |query| {
            model
                .search(query, Method::Phrases, 0, 1)
                .entries
                .first()
                .map(|entry| entry.label.phrase.to_string())
        };
        assert_eq!(forms.map(first), [(); 3].map(|()| Some(phrase.into())));
    }
}

#[test]
fn a_dictionarys_phrase_is_worth_knowing_and_may_be_one_word() {
    let home = Home::new();
    for (language, row, text) in [
        ("es", "de vez en cuando", "Viene de vez en cuando."),
        ("de", "anrufen", "Sie hat angerufen."),
        ("en", "state-of-the-art", "It is state of the art."),
        ("ja", "役に立つ", "この辞書は役に立った。"),
        ("zh", "画蛇添足", "这是畫蛇添足。"),
    ] {
        home.write("corpus.txt", "lorem ipsum. ".repeat(9));
        home.write("mine.tsv", format!("{row}\tmy gloss\n"));
        home.run(&format!("train corpus.txt --corpus-only --language {language}"));
        home.run(&format!("dictionary add mine.tsv --model {language}"));
        let line: serde_json::Value = serde_json::from_str(
            &home.segment(text, &format!("--model {language} --format json --glosses")),
        )
        .unwrap();
        assert_eq!(
            (column(&line["units"], "phrase"), column(&line["units"], "gloss")),
            (json!([row]), json!(["my gloss"]))
        );
        assert!(line["units"][0]["score"].as_f64() > Some(0.7), "{line}");
    }
}

#[test]
fn a_note_mark_or_a_page_number_breaks_no_phrase() {
    let home = Home::new();
    let text = "<p>We left in <span role='doc-pagebreak'>12</span> spite of<a epub:type='noteref' href='#n'><sup>3</sup></a> it.</p>";
    let units =
        &home.serve("").post("/segment", json!({"text": text, "markup": "html"})).json()["units"];
    assert_eq!(column(units, "spans"), json!([[[11, text.find("<a").unwrap()]]]));
}
