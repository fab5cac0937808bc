//! The `phrases` method, mostly with the built-in English model, and dictionaries.

use serde_json::json;

use crate::support::{Home, assert_has, column, corpus};

#[test]
fn an_empty_store_finds_phrases_at_once() {
    let home = Home::new();
    for found in [
        "She looked_ it _up in_spite_of him .",
        "We take_ this _into_account .",
        "She made_up_her_mind .",
        "By_and_large , it is no_longer true .",
        "He takes_care_of cats as_well_as dogs .",
        "It was in the garden of the house .",
    ] {
        assert_eq!(home.segment(&found.replace('_', " "), ""), found);
    }
    assert!(!home.path("store").exists());
}

#[test]
fn forms_are_one_entry_and_names_are_a_kind() {
    let home = Home::new();
    let server = home.serve("");
    let units = &server
        .post(
            "/segment",
            json!({"text": "He gave up. She gives up. We met Zorba Quillfeather in New York."}),
        )
        .json()["units"];
    assert_eq!(
        column(units, "phrase"),
        json!(["give up", "give up", "Zorba Quillfeather", "New York"])
    );
    assert_eq!(column(units, "kind"), json!(["phrase", "phrase", "name", "name"]));
    let entry = server.get(&format!("/lexicon/{}", units[0]["id"].as_str().unwrap())).json();
    assert_has(entry["forms"].to_string(), "gave up");
    assert!(
        entry["rank"].is_u64()
            && entry["per_million"].as_f64() > Some(1.0)
            && entry["example"].is_null()
    );
}

#[test]
fn a_request_may_bring_its_own_lists() {
    let home = Home::new();
    let server = home.serve("");
    for method in ["phrases", "chunks"] {
        let request = json!({"text": "He frobbed it down, of course.", "always": ["frob … down"], "never": ["Of Course"], "method": method});
        let units = &server.post("/segment", request).json()["units"];
        assert_eq!(
            (column(units, "spans"), &units[0]["score"]),
            (json!([[[3, 10], [14, 18]]]), &json!(1.0))
        );
    }
    let id = &server.post("/segment", json!({"text": "He gave up."})).json()["units"][0]["id"];
    assert_eq!(
        server.post("/segment", json!({"text": "She gives up.", "never": [id]})).json()["units"],
        json!([])
    );
}

#[test]
fn dictionaries_of_each_kind_attach_and_survive_retraining() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 20_000, 300));
    home.run("train corpus.txt --language en");
    for part in ["noun", "verb", "adj", "adv"] {
        home.write(
            &format!("wn/index.{part}"),
            if part == "noun" { "  1 licence\nred_herring n 1 0 1 0 00000007\n" } else { "" },
        );
        home.write(
            &format!("wn/data.{part}"),
            "00000007 04 n 01 red_herring 0 000 | a false clue; \"an example\"\n",
        );
    }
    home.write("kaikki.jsonl", json!({"word": "spill the beans", "lang_code": "en", "senses": [{"glosses": ["To tell a secret."]}]}).to_string());
    home.write("mine.csv", "My list\r\n\r\nMeaning;Phrase\r\n\"=sure; yes\";Of course\r\n;\r\n");
    ["wn", "kaikki.jsonl", "mine.csv"]
        .iter()
        .for_each(|path| _ = home.run(&format!("dictionary add {path}")));
    home.run("train corpus.txt --language en --corpus-only");
    assert_eq!(
        column(&home.json("dictionary list --format json"), "name"),
        json!(["wordnet", "kaikki", "mine"])
    );
    let gloss = |query| home.json(&format!("lexicon --format json {query}"))[0]["gloss"].clone();
    assert_eq!(
        ["herring", "spilled the beans", "of course"].map(gloss),
        ["a false clue", "To tell a secret.", "=sure; yes"]
    );
    assert_has(home.run("lexicon --format tsv of course"), "\t'=sure; yes");
    assert_eq!(home.segment("He spills the beans.", ""), "He spills_the_beans .");
    home.run("dictionary remove kaikki");
    assert_eq!(home.json("lexicon --format json beans"), json!([]));
    home.fails("dictionary remove kaikki", "wordnet");
}

#[test]
fn sentences_are_stored_only_on_request() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 20_000, 300));
    for (option, is_stored) in [("", false), ("--examples", true)] {
        home.run(&format!("train corpus.txt --language en {option}"));
        let id = home.json("lexicon --format json of course")[0]["id"].as_str().unwrap().to_owned();
        assert_eq!(
            home.serve("").get(&format!("/lexicon/{id}")).json()["example"].is_string(),
            is_stored
        );
    }
}

#[test]
fn a_lemma_table_joins_what_the_stemmer_cannot() {
    let home = Home::new();
    home.write(
        "corpus.txt",
        corpus(1, 20_000, 300) + &corpus(2, 20_000, 300).replace("gave up", "yeeted up"),
    );
    home.write("lemmas.tsv", "form\tlemma\nyeeted\tgive\n");
    let count = |option: &str| {
        home.run(&format!("train corpus.txt --language en {option}"));
        home.json("lexicon --format json gave up")[0]["count"].as_u64().unwrap() as usize
    };
    let in_corpus = |phrase| home.read("corpus.txt").matches(phrase).count();
    assert_eq!(
        [count(""), count("--lemmas lemmas.tsv")],
        [in_corpus("gave up"), in_corpus("gave up") + in_corpus("yeeted up")]
    );
}

#[test]
fn a_german_prefix_is_found_at_the_end_of_its_clause() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(1);
    let sentence = |at: usize| {
        let middle = [(); 2].map(|()| format!("w{}", random.usize(..400))).join(" ");
        [
            format!("er steht {middle} auf. "),
            format!("wir stehen {middle} auf. "),
            format!("{middle} aufstehen. "),
        ]
        .get(at % 50)
        .cloned()
        .unwrap_or(format!("er sagt {middle} {middle}. "))
    };
    home.write("corpus.txt", (0..3000).map(sentence).collect::<String>());
    home.run("train corpus.txt --language de --corpus-only");
    assert_eq!(
        home.segment("Sie steht sehr früh auf. Es steht auf dem Tisch.", ""),
        "Sie steht_ sehr früh _auf .\nEs steht auf dem Tisch ."
    );
}

#[test]
fn a_learners_list_is_read_as_it_was_meant() {
    let home = Home::new();
    home.write("my.verbs.csv", "Phrasal verb,Part of speech,Definitions\nto zap out,verb,sleep\nzap (sth.) down,verb,eat\nzap/zop over,verb,go\nto some extent,adverb,partly\n");
    home.write("my.idioms.csv", "red herring,clue\n");
    assert_has(home.run("dictionary add my.verbs.csv"), "Attached my.verbs, with 4 phrases");
    assert_has(home.run("dictionary add my.idioms.csv"), "Attached my.idioms");
    assert_has(home.run("dictionary add my.idioms.csv"), "Replaced my.idioms");
    let gloss = |query| home.json(&format!("lexicon --format json {query}"))[0]["gloss"].clone();
    assert_eq!(
        ["zaps out", "zap it down", "zopped over", "to some extent"].map(gloss),
        ["sleep", "eat", "go", "partly"]
    );
    home.write("dashes.txt", "zeb out - to sleep\n");
    home.fails("dictionary add dashes.txt", "a tab or a comma before the gloss");
    home.write("french.txt", "Tout à fait. ".repeat(9));
    assert_has(
        String::from_utf8(
            home.command("train french.txt --language fr --name en --replace")
                .output()
                .unwrap()
                .stderr,
        )
        .unwrap(),
        "lacks the dictionary my.verbs",
    );
}

#[test]
fn never_takes_a_filled_gap_and_items_are_bounded() {
    let home = Home::new();
    let server = home.serve("");
    assert_eq!(
        server
            .post("/segment", json!({"text": "We looked them up.", "never": ["look it up"]}))
            .json()["units"],
        json!([])
    );
    server
        .post("/segment", json!({"text": "", "always": [format!("a{}b", " ".repeat(299))]}))
        .is_error(422, "301 bytes");
}
