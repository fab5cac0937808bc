//! A linguist's questions, and a pipeline's tokens.

use serde_json::{Value, json};

use crate::support::{Home, column, corpus};

fn phrases(entries: &Value) -> Vec<String> {
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["phrase"].as_str().unwrap().into())
        .collect()
}

#[test]
fn every_search_gives_what_a_scan_of_the_whole_lexicon_would() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 60_000, 40));
    home.run("train corpus.txt --language en");
    let (server, mut random) = (home.serve(""), fastrand::Rng::with_seed(1));
    for method in ["initial", "paper", "chunks"] {
        let all = home.json(&format!("lexicon --method {method} --format json"));
        for _ in 0..60 {
            let query: Vec<_> = (0..random.usize(..4))
                .map(|_| random.choice(["*", "w1", "w2", "w3", "of"]).unwrap())
                .collect();
            let (order, min_words, min_count) = (
                random.choice(["count", "score", "association"]).unwrap(),
                random.usize(2..4),
                random.u64(..12),
            );
            // 0 is the entry that is spelled, 1 has the words whole, and 2 completes the last.
            let tier = |entry: &Value| {
                let words: Vec<_> = entry["phrase"].as_str().unwrap().split(' ').collect();
                let has = |wanted: &[&str]| wanted.iter().all(|word| words.contains(word));
                match query.split_last() {
                    _ if words.len() < min_words || entry["count"].as_u64() < Some(min_count) => {
                        None
                    }
                    _ if query.contains(&"*") => (words.len() == query.len()
                        && query.iter().zip(&words).all(|(a, b)| a == b || *a == "*"))
                    .then_some(1),
                    _ if has(&query) => Some(u8::from(words != query)),
                    last => last
                        .filter(|(last, whole)| {
                            has(whole) && words.iter().any(|word| word.starts_with(*last))
                        })
                        .map(|_| 2),
                }
            };
            let (mut found, mut cursor) = (Vec::new(), Some(String::new()));
            while let Some(from) = cursor {
                let path = format!(
                    "/lexicon?q={}&method={method}&order={order}&min_words={min_words}&min_count={min_count}&limit=97&cursor={from}",
                    query.join("+")
                );
                let page = server.get(&path).json();
                found.extend(page["entries"].as_array().unwrap().iter().cloned());
                cursor = page["next"].as_str().map(String::from);
            }
            assert!(
                found.is_sorted_by_key(|entry| (tier(entry), -entry[order].as_f64().unwrap())),
                "{query:?} by {order}"
            );
            let expected = all
                .as_array()
                .unwrap()
                .iter()
                .filter(|entry| tier(entry).is_some())
                .cloned()
                .collect();
            let [found, expected] = [found.into(), expected]
                .map(|entries| itertools::sorted(phrases(&entries)).collect::<Vec<_>>());
            assert_eq!(found, expected, "{query:?} in {method}");
        }
    }
}

#[test]
fn phrases_are_found_by_form_pattern_category_and_level() {
    let home = Home::new();
    let server = home.serve("");
    let search = |query: &str| {
        server.get(&format!("/lexicon?{}", query.replace(' ', "+"))).json()["entries"].take()
    };
    for (query, first) in [
        ("looked it up", "look up"),
        ("made up her mind", "make up one's mind"),
        ("to give up", "give up"),
        ("se dio cuenta&model=es", "darse cuenta"),
        ("a * of", "a lot of"),
    ] {
        assert_eq!(phrases(&search(&format!("q={query}")))[0].split(" (").next(), Some(first));
    }
    assert!(phrases(&search("q=rain&limit=5")).iter().all(|phrase| !phrase.contains("rainbow")));
    let filtered = search("q=up&category=phrasal-verb&level=C1&max_words=2&limit=9");
    assert_eq!(
        [column(&filtered, "category"), column(&filtered, "level")],
        ["phrasal-verb", "C1"].map(|value| json!(vec![value; 9]))
    );
    assert_eq!(
        phrases(&home.json(
            "lexicon up --category phrasal-verb --level c1 --max-words 2 --limit 9 --format json"
        )),
        phrases(&filtered)
    );
    assert_eq!(search("q=give up&category=noun"), json!([]));
    assert!(home.run("lexicon xqzzy --format tsv").starts_with("phrase\tcount\t"));
}

#[test]
fn collocates_take_the_forms_of_both_words_together() {
    let home = Home::knowing(&[
        "gave strong evidence",
        "gives weak evidence",
        "strong evidence suggests",
        "evidence suggested",
        "tea gave up",
        "tea gives up hope",
    ]);
    let rows = |arguments: &str| {
        let rows = home.json(&format!("collocates {arguments} --format json"));
        json!(["word", "side", "count"].map(|field| column(&rows, field)))
    };
    assert_eq!(
        rows("evidence"),
        json!([["strong", "suggest", "weak"], ["left", "right", "left"], [40, 40, 20]])
    );
    assert_eq!(rows("giving up"), json!([["tea", "hope"], ["left", "right"], [40, 20]]));
    assert_eq!(rows("evidence --side right"), json!([["suggest"], ["right"], [40]]));
    let served = home.serve("").get("/collocates?q=evidence&limit=2&include=measures").json();
    assert_eq!(
        served["collocates"],
        home.json("collocates evidence --limit 2 --measures --format json")
    );
    assert_eq!(home.run("collocates nothing --format tsv"), "word\tside\tcount\tscore\n");
}

#[test]
fn a_concordance_has_every_form_with_its_place() {
    let home = Home::new();
    home.write("a.txt", "Title\n\nZoe looked it\nup. Then \"Al\" looks up a word, and looks.");
    home.write("b.txt", "Filler word. ".repeat(30_000) + "\n\nWe look up birds.");
    let lines = |arguments: &str| {
        home.json(&format!(
            "concordance {arguments} a.txt b.txt --context 3 --model en --format json"
        ))
    };
    assert_eq!(
        lines("'look up'"),
        json!([
            {"document": "a.txt", "position": 3, "left": "Zoe", "match": "looked it up", "right": ". Then \""},
            {"document": "a.txt", "position": 8, "left": "\"Al\"", "match": "looks up", "right": "a word,"},
            {"document": "b.txt", "position": 60_002, "left": "We", "match": "look up", "right": "birds."},
        ])
    );
    assert_eq!(lines("'looked it up'"), lines("'look up'"));
    for (arguments, positions) in [
        ("'look up' --sort left", &[8, 60_002, 3][..]),
        ("'look up' --sort right", &[8, 60_002, 3]),
        ("'looks up' --exact", &[8]),
        ("look", &[3, 8, 13, 60_002]),
    ] {
        assert_eq!(column(&lines(arguments), "position"), json!(positions), "{arguments}");
    }
}

#[test]
fn tokens_keep_documents_apart_and_units_whole() {
    let home = Home::new();
    let texts = [
        "She made up her mind and gave it up.".into(),
        "".into(),
        "Of course, 2 give up.\n\n".repeat(9000),
    ];
    home.write(
        "a.jsonl",
        (1..)
            .zip(&texts)
            .map(|(id, text): (u8, &String)| json!({"id": id, "text": text}).to_string() + "\n")
            .collect::<String>(),
    );
    let records = |options: &str| -> Value {
        home.run(&format!("segment a.jsonl --format tokens {options}"))
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .collect()
    };
    let first = ["She", "make_up_one's_mind", "and", "give_up", "it", "."];
    let last = ["of_course", ",", "2", "give_up", "."].repeat(9000);
    assert_eq!(
        records(""),
        json!([{"id": "1", "tokens": first}, {"id": "2", "tokens": []}, {"id": "3", "tokens": last}])
    );
    assert_eq!(
        records("--words-only --joiner +")[0]["tokens"],
        json!(["she", "make+up+one's+mind", "and", "give+up", "it"])
    );

    let server = home.serve("");
    let reply = server.post("/segment/batch", json!({"tokens": [["Look", "it", "up"], []]})).json();
    assert_eq!(
        (&reply["offsets"], &reply["results"][0]["units"][0]["spans"]),
        (&json!("tokens"), &json!([[0, 1], [2, 3]]))
    );
    server
        .post("/segment/batch", json!({"tokens": [], "texts": []}))
        .is_error(422, "one of the fields");
}
