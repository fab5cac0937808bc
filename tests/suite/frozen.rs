//! A model that format 1 wrote must open in every release, with all that it held. Nothing in
//! tests/frozen may ever be written again; a new format adds files of its own.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use crate::support::{Home, Server, column};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");

/// A later release may add fields, but changes none.
fn covers(found: &Value, frozen: &Value) -> bool {
    match (found, frozen) {
        (Value::Object(found), Value::Object(frozen)) => {
            // A cursor is opaque.
            let is_same = |key: &str, own: &Value, value: &Value| {
                if key == "next" { own.is_null() == value.is_null() } else { covers(own, value) }
            };
            frozen
                .iter()
                .all(|(key, value)| found.get(key).is_some_and(|own| is_same(key, own, value)))
        }
        (Value::Array(found), Value::Array(frozen)) => {
            found.len() == frozen.len() && found.iter().zip(frozen).all(|(a, b)| covers(a, b))
        }
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1.1e-3
        }
        _ => found == frozen,
    }
}

#[test]
fn format_1_gives_the_answers_that_it_always_gave() {
    let answers: Vec<Value> = serde_json::from_str(include_str!("../frozen/answers.json")).unwrap();
    let imported = Home::new();
    imported.run(&format!("models import '{FROZEN}/format-1.model'"));
    for server in [imported.serve(""), imported.serve(&format!("--store '{FROZEN}/format-1'"))] {
        for answer in &answers {
            let path = answer["path"].as_str().unwrap();
            let reply = if answer["body"] == json!(null) {
                server.get(path)
            } else {
                server.post(path, answer["body"].clone())
            };
            let (found, frozen) = (reply.json(), &answer["reply"]);
            if answer["body"]["method"] == "phrases" {
                frozen["units"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .for_each(|unit| _ = same_phrase(&server, unit));
            } else if let Some(entries) = frozen["entries"]
                .as_array()
                .filter(|_| !path.contains("method") || path.contains("phrases"))
            {
                assert!(
                    entries
                        .iter()
                        .all(|entry| same_phrase(&server, entry)["gloss"] == entry["gloss"])
                );
            } else if path.starts_with("/lexicon/") {
                let kept =
                    ["phrase", "count", "forms", "parts", "example", "per_million", "mi", "chi2"];
                assert!(
                    kept.iter().all(|field| covers(&found[field], &frozen[field]))
                        && found["glosses"][0] == frozen["glosses"][0],
                    "{found}"
                );
            } else {
                assert!(covers(&found, frozen), "{path} now answers {}", reply.text);
            }
        }
    }
}

/// The entry that an old id opens. The judge belongs to the program, so scores may differ, but no use is lost.
#[track_caller]
fn same_phrase(server: &Server, old: &Value) -> Value {
    let entry = server.get(&format!("/lexicon/{}", old["id"].as_str().unwrap())).json();
    assert!(
        entry["kind"] == old["kind"] && entry["count"].as_u64() >= old["count"].as_u64(),
        "{old} is now {entry}"
    );
    entry
}

#[test]
fn old_ids_open_the_new_entries_and_work_in_never() {
    let home = Home::new();
    for file in ["format-1", "format-1-fr", "format-1-de"] {
        home.run(&format!("models import '{FROZEN}/{file}.model'"));
    }
    // The ids are those that release 0.1 gave for these texts.
    let cases = [
        ("en", "en of cours", "Of course.", "of course"),
        ("en", "en look it up", "She looked it up.", "look up"),
        ("en", "en figur it out", "We figured it out.", "figure out"),
        ("fr", "fr à caus du", "Il reste à cause du vent.", "à cause de"),
        ("de", "de steh auf", "Sie steht sehr früh auf.", "aufstehen"),
    ];
    // The last id also stood for "auf etw. stehen". Only a migrated model knows which it meant.
    for (server, cases) in [(home.serve(""), &cases[..]), (Home::new().serve(""), &cases[..4])] {
        for &(model, spelled, text, phrase) in cases {
            let id = BASE64_URL_SAFE_NO_PAD.encode(spelled);
            let entry = server.get(&format!("/lexicon/{id}")).json();
            let units = |never: &[&str]| {
                server
                    .post("/segment", json!({"model": model, "text": text, "never": never}))
                    .json()["units"]
                    .clone()
            };
            assert_eq!((&entry["phrase"], &entry["id"]), (&json!(phrase), &units(&[])[0]["id"]));
            assert_eq!(units(&[&id]), json!([]), "{text}");
        }
    }
}

#[test]
fn a_change_to_an_old_model_is_a_new_version_beside_it() {
    let home = Home::new();
    assert!(home.shell(&format!("cp -r '{FROZEN}/format-1' store")).status().unwrap().success());
    let (old, version) = (home.tree("store/en"), home.version("en"));
    home.write("more.tsv", "zap out\tsleep\n");
    home.run("dictionary add more.tsv --keep 2");
    assert!(old.iter().all(|path| path.exists()));
    assert_eq!(home.json("lexicon --format json herring")[0]["gloss"], "a false clue");
    home.run("models verify");
    home.run("models rollback");
    assert_eq!(home.version("en"), version);
}

#[test]
fn format_2_opens() {
    let model = phrasewise::store::import(format!("{FROZEN}/format-2.model")).unwrap();
    let entry = &model.search("of course", phrasewise::Method::Phrases, 0, 1).entries[0];
    assert_eq!((entry.label.count, entry.gloss), (91, Some("naturally")));
}

#[test]
fn an_old_id_shows_the_gloss_of_every_row_that_had_its_stems() {
    let home = Home::new();
    home.run(&format!("models import '{FROZEN}/format-1-stems.model'"));
    let server = home.serve("");
    for (spelled, gloss) in [
        ("en talk to", "a scolding"),
        ("en air forc", "military aviation"),
        ("en Pump Room", "a room at a spa"),
        ("en univers emerg", "a crisis on campus"),
    ] {
        let entry =
            server.get(&format!("/lexicon/{}", BASE64_URL_SAFE_NO_PAD.encode(spelled))).json();
        assert!(
            column(&entry["glosses"], "text").as_array().unwrap().contains(&json!(gloss)),
            "{entry}"
        );
    }
}
