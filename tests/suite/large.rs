//! Requests that the server takes in stretches, or has seen before.

use serde_json::{Value, json};

use crate::support::{Home, column};

#[test]
fn a_text_of_many_stretches_gets_the_answers_of_its_sentences() {
    let server = Home::new().serve("");
    let sentence = "Zoë looked it up in spite of the weather.";
    for (between, copies) in [("\n\n", 40_000), (" ", 30_000)] {
        let (one, step) = ([sentence, between].concat(), sentence.chars().count() + between.len());
        let ask = |path: &str, copies: usize| {
            let mut body = json!({"text": one.repeat(copies), "model": "en"});
            if path == "/segment" {
                body["include"] = json!(["sentences", "tokens"]);
            }
            server.post(path, body)
        };
        let last_of = |items: &Value| items.as_array().unwrap().last().unwrap().clone();
        let shifted = |span: Value| {
            [0, 1].map(|end| span[end].as_u64().unwrap() as usize + step * (copies - 1))
        };
        let (short, long) = (ask("/segment", 1).json(), ask("/segment", copies));
        assert!(long.text.len() > 16 << 20, "the reply is one that waits compressed");
        let long = long.json();
        for list in ["units", "sentences", "tokens"] {
            let length = |reply: &Value| reply[list].as_array().unwrap().len();
            assert_eq!(length(&long), copies * length(&short), "{list}");
        }
        assert_eq!(
            last_of(&long["units"])["spans"][0],
            json!(shifted(last_of(&short["units"])["spans"][0].clone()))
        );
        assert_eq!(last_of(&long["sentences"]), json!(shifted(last_of(&short["sentences"]))));
        let total = |copies| ask("/predictability", copies).json()["total"].as_f64().unwrap();
        assert!((total(copies) / total(1) - copies as f64).abs() < 1e-3);
        assert_eq!(ask("/study", copies).json()["phrases"][0]["count"], copies);
    }
}

#[test]
fn a_long_list_of_tokens_loses_no_unit() {
    let tokens = ["We", "gave", "it", "up", "."].repeat(50_001);
    let reply =
        Home::new().serve("").post("/segment", json!({"tokens": tokens, "model": "en"})).json();
    let units = reply["units"].as_array().unwrap();
    assert_eq!(units.len(), 50_001);
    assert_eq!(units[50_000]["spans"], json!([[250_001, 250_002], [250_003, 250_004]]));
}

#[test]
fn each_request_gets_its_own_lists_however_often_others_were_sent() {
    let server = Home::new().serve("");
    let lists = [
        (json!(["purple kettle"]), json!([]), json!(["purple kettle", "of course"])),
        (json!([]), json!(["purple kettle"]), json!(["of course"])),
        (json!(["purple kettle"]), json!(["of course"]), json!(["purple kettle"])),
    ];
    for (always, never, expected) in lists.iter().cycle().take(7).chain(lists.iter().rev()) {
        let body =
            json!({"text": "She has purple kettles, of course.", "always": always, "never": never});
        assert_eq!(column(&server.post("/segment", body).json()["units"], "phrase"), *expected);
    }
}
