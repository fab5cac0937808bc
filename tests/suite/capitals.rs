//! Capitals make a name only where they say something.

use serde_json::json;

use crate::support::{Home, column, corpus};

fn kind(home: &Home, words: &str) -> serde_json::Value {
    let entries = home.json(&format!("lexicon --format json {words}"));
    let commonest =
        entries.as_array().unwrap().iter().rev().max_by_key(|entry| entry["count"].as_u64());
    commonest.unwrap()["kind"].clone()
}

#[test]
fn a_corpus_in_capitals_has_no_names() {
    let text = corpus(1, 30_000, 300).replace(" w", " wo");
    let in_title_case = text
        .split(' ')
        .map(|word| word.get(..1).unwrap_or("").to_uppercase() + word.get(1..).unwrap_or("") + " ")
        .collect();
    let home = Home::new();
    for text in [
        text.to_uppercase(),
        in_title_case,
        text.to_uppercase() + &corpus(2, 3_000, 300).to_lowercase(),
    ] {
        home.write("corpus.txt", text);
        home.run("train corpus.txt --language en --corpus-only");
        let kinds = column(&home.json("lexicon --format json"), "kind");
        assert!(kinds[0] == "phrase" && !kinds.as_array().unwrap().contains(&json!("name")));
    }
    home.write("corpus.txt", text);
    home.run("train corpus.txt --language en");
    assert_eq!(kind(&home, "New York"), "name");
}

#[test]
fn german_nouns_make_no_name() {
    let home = Home::new();
    let text = corpus(1, 30_000, 300)
        .replace("in spite of", "Hals über Kopf")
        .replace("New York", "Angela Merkel");
    home.write("corpus.txt", text);
    home.run("train corpus.txt --language de --corpus-only");
    assert_eq!([kind(&home, "Hals über Kopf"), kind(&home, "Angela Merkel")], ["phrase", "name"]);
}

#[test]
fn a_list_in_title_case_is_studied() {
    let home = Home::new();
    home.write("list.csv", "Feed The Meter,pay for parking\nWATER THE GARDEN,cry\nRed Herring,a false clue\nAda Lovelace,a mathematician\n");
    home.run("dictionary add list.csv");
    home.write(
        "text.txt",
        "She fed the meter, and he watered the garden. Ada Lovelace saw that it was a red herring.",
    );
    let glosses = column(&home.json("study text.txt --format json"), "gloss").to_string();
    assert_eq!(
        ["pay for parking", "cry", "a false clue", "mathematician"]
            .map(|gloss| glosses.contains(gloss)),
        [true, true, true, false]
    );
}
