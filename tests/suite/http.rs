//! What the endpoints answer.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, column, corpus};

/// The pieces of the text that the units' spans select, which must not depend on their unit.
fn selected(server: &crate::support::Server, mut request: Value) -> Vec<String> {
    let text = request["text"].as_str().unwrap().to_owned();
    let [utf16, chars, bytes] = ["utf16", "chars", "bytes"].map(|offsets| {
        (request["offsets"], request["method"]) = (offsets.into(), "paper".into());
        let spans: Vec<Vec<[usize; 2]>> = serde_json::from_value(column(
            &server.post("/segment", request.clone()).json()["units"],
            "spans",
        ))
        .unwrap();
        let select = |[start, end]: [usize; 2]| match offsets {
            "utf16" => {
                String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[start..end]).unwrap()
            }
            "chars" => text.chars().take(end).skip(start).collect(),
            _ => text[start..end].into(),
        };
        spans.concat().into_iter().map(select).collect::<Vec<_>>()
    });
    assert!(utf16 == chars && chars == bytes);
    bytes
}

#[test]
fn awkward_text_is_matched_at_the_right_offsets() {
    // A language, a phrase, and a text with brackets around what must be found.
    let cases = [
        (
            "en",
            "at least",
            "👩‍👩‍👧 İß [AT\u{a0}LEAST], [at\r\nleast], _[at least]_--[a\u{ad}t \u{200b}least] [ａｔ ｌｅａｓｔ]",
        ),
        (
            "en",
            "at least",
            "at\n\nleast; at, least; at. Least; cat least; at leasts; http://a.org/at least",
        ),
        ("en", "isn't it", "\u{feff}[Isn’t it]? [isnʼt it]"),
        ("en", "Dr. Watson", "Ask [Dr. Watson] or [dr Watson]."),
        ("fr", "d'abord", "Tout [d’abord], [D'abord]"),
        ("fr", "à côté", "[A\u{300} co\u{302}te\u{301}], a cote, à côte"),
        ("it", "dell'arte", "commedia [dell’arte]"),
        ("de", "in Maßen", "[IN MAẞEN], in Massen"),
        ("de", "z. B. hier", "Das ist [z. B. hier] so."),
        ("tr", "iyi ışık", "[İYİ IŞIK], IYI IŞIK"),
        ("el", "καλός φίλος", "[ΚΑΛΌΣ ΦΊΛΟΣ]"),
        ("ru", "мой дом", "[Мо\u{301}й до\u{301}м], мои дом"),
        ("ar", "شكرا لك", "[شُكْرًا لَكَ]"),
        ("he", "בוקר טוב", "[בּוֹקֶר טוֹב]"),
        ("hi", "की तरह", "[की तरह] कि तरह"),
        ("zh", "经济发展", "𠮷我们的[经济\n发展]很快。"),
        ("ja", "電車に乗る", "毎日[電車に乗る]。"),
        ("th", "ไปโรงเรียน", "ฉัน[ไปโรงเรียน]ทุกวัน"),
    ];
    let home = Home::new();
    for (number, (language, phrase, _)) in cases.iter().enumerate() {
        home.write("corpus.txt", format!("{phrase}\n\n").repeat(20));
        home.run(&format!("train corpus.txt --name m{number} --language {language}"));
    }
    let server = home.serve("");
    for (number, (_, phrase, marked)) in cases.iter().enumerate() {
        let (text, model) = (marked.replace(['[', ']'], ""), format!("m{number}"));
        let wanted: Vec<_> = marked.split(['[', ']']).skip(1).step_by(2).collect();
        assert_eq!(selected(&server, json!({"text": text, "model": model})), wanted, "{phrase}");
    }
}

#[test]
fn spans_index_the_markup() {
    let server = Home::knowing(&["of course"]);
    let html = "<p title='of course'>😀 <b>Of</b>&nbsp;<i>c&#111;urse</i></p><p>of</p>course<!-- of course --><script>of course</script> of<br>course";
    assert_eq!(
        selected(&server.serve(""), json!({"text": html, "markup": "html"})),
        ["Of</b>&nbsp;<i>c&#111;urse", "of<br>course"]
    );
}

#[test]
fn a_request_may_bring_tokens_or_ask_for_them() {
    let home = Home::knowing(&["don't mind"]);
    let server = home.serve("");
    for (tokens, span) in [
        (json!(["I", "do", "n't", "mind"]), [1, 4]),
        (json!(["", "don’t", " ", "mind", "."]), [1, 4]),
    ] {
        let reply = server.post("/segment", json!({"tokens": tokens, "method": "paper"})).json();
        assert_eq!(
            (&reply["offsets"], &reply["units"][0]["spans"]),
            (&json!("tokens"), &json!([span]))
        );
    }
    let reply = server
        .post("/segment", json!({"text": "😀 Go. At 5", "include": ["tokens", "sentences"]}))
        .json();
    assert_eq!(
        column(&reply["tokens"], "kind"),
        json!(["punctuation", "word", "punctuation", "word", "literal"])
    );
    assert_eq!(reply["sentences"], json!([[0, 6], [7, 11]]));
}

#[test]
fn half_an_emoji_shifts_nothing() {
    let home = Home::knowing(&["of course"]);
    let reply = home.serve("").call(
        "POST",
        "/segment",
        &[],
        r#"{"text": "\ude00\ud83d of course \ud83d", "method": "paper"}"#,
    );
    assert_eq!(reply.json()["units"][0]["spans"], json!([[3, 12]]));
}

#[test]
fn predictability_gives_each_word_its_best_context() {
    let home = Home::knowing(&["red wine", "red rose"]);
    let reply = home.serve("").post("/predictability", json!({"text": "Red wine, zebra"})).json();
    assert_eq!(column(&reply["words"], "predictability"), json!([0.0, -1.0, null]));
    assert_eq!(column(&reply["words"], "context"), json!([[0, 8], [0, 8], null]));
    assert_eq!(reply["total"], -1.0);
}

#[test]
fn the_lexicon_is_a_search_box() {
    let home = Home::knowing(&[
        "of course",
        "of course not",
        "of course not",
        "of course not",
        "course work",
        "course work",
        "of cats",
        "red wine",
    ]);
    let server = home.serve("");
    let phrases = |query: &str| {
        column(
            &server.get(&format!("/lexicon?model=&limit=&cursor=&method=initial&q={query}")).json()
                ["entries"],
            "phrase",
        )
    };
    assert_eq!(phrases("Course+NOT"), json!(["course not", "of course not"]));
    assert_eq!(phrases("of+c"), json!(["of course", "of course not", "of cats"]));
    assert_eq!(phrases("o+course"), json!([]));
    assert_eq!(phrases("")[0], "of course");
    let entry = &server.get("/lexicon?q=red+wine&method=paper").json()["entries"][0];
    let details =
        server.get(&format!("/lexicon/{}?method=paper", entry["id"].as_str().unwrap())).json();
    assert_eq!(
        (column(&details["parts"], "phrase"), &details["count"]),
        (json!(["red", "wine"]), &json!(20))
    );
    // Two words that only occur together have a χ² of the corpus's size.
    assert!((details["chi2"].as_f64().unwrap() - 380.0).abs() < 1e-6);
}

#[test]
fn pages_of_the_lexicon_add_up_to_the_whole() {
    let home = Home::new();
    home.write("corpus.txt", corpus(3, 20_000, 100));
    home.run("train corpus.txt --language en");
    let server = home.serve("");
    for query in ["", "w1", "w2+w1", "of"] {
        let page =
            |more: String| server.get(&format!("/lexicon?method=paper&q={query}&{more}")).json();
        let (mut entries, mut cursor) = (Vec::new(), json!(""));
        while let Some(from) = cursor.as_str() {
            let page = page(format!("limit={}&cursor={from}", 1 + entries.len()));
            entries.extend(page["entries"].as_array().unwrap().clone());
            cursor = page["next"].clone();
        }
        assert!(entries.len() > 1);
        assert_eq!(Value::from(entries), page("limit=1000".into())["entries"]);
    }
}

#[test]
fn the_lexicon_is_cached_until_its_version_changes() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("");
    let tag = server.get("/lexicon").headers["etag"].to_str().unwrap().to_owned();
    let status = || server.call("GET", "/lexicon", &[("if-none-match", &tag)], ()).status;
    assert_eq!(status(), 304);
    home.teach("en", &["at last"]);
    crate::support::eventually("the tag changed", || status() == 200);
}

#[test]
fn every_error_names_its_cause() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("");
    server.call("POST", "/segment", &[], "{\"text\": ").is_error(400, "not JSON");
    server.call("POST", "/segment", &[], "[\"text\"]").is_error(400, "JSON object");
    server
        .post("/segment", json!({"text": "", "model": "../fi"}))
        .is_error(404, "the models are: en");
    server
        .post("/segment", json!({"text": "", "method": "best"}))
        .is_error(422, "`phrases`, `chunks`, `paper`, `initial`");
    server.post("/segment", json!({"txt": ""})).is_error(422, "unknown field `txt`");
    server.post("/segment", json!({})).is_error(422, "`text`");
    server.post("/segment", json!({"text": "", "min_score": 2})).is_error(422, "min_score");
    server.post("/segment", json!({"text": "", "always": ["one"]})).is_error(422, "\"one\"");
    server.post("/segment/batch", json!({"texts": ["", 1]})).is_error(422, "texts[1]");
    server.get("/lexicon?limit=many").is_error(422, "limit");
    server.get("/lexicon?query=a").is_error(422, "unknown field `query`");
    server.get("/lexicon/%ff").is_error(404, "id");
    server.get("/nothing").is_error(404, "/docs");
    server.get("/segment").is_error(405, "method");
}

#[test]
fn the_description_is_current_and_its_page_is_served() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("");
    let served = serde_json::to_string_pretty(&server.get("/openapi.json").json()).unwrap() + "\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json");
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == served,
        "openapi/openapi.json is stale; run `make openapi`"
    );
    assert_has(server.get("/docs").text, "swagger-ui");
}
