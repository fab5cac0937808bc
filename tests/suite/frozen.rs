//! A model that format 1 wrote must open in every release, and give the same answers. Nothing in
//! tests/frozen may ever be written again; a new format adds files of its own.

use serde_json::{Value, json};

use crate::support::Home;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");

/// A later release may add fields, but changes none.
fn covers(found: &Value, frozen: &Value) -> bool {
    match (found, frozen) {
        (Value::Object(found), Value::Object(frozen)) => {
            frozen.iter().all(|(key, value)| found.get(key).is_some_and(|own| covers(own, value)))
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
            assert!(covers(&reply.json(), &answer["reply"]), "{path} now answers {}", reply.text);
        }
    }
}
