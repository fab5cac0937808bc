//! The lists and dictionaries that learners have.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, column, zip};

/// The glosses that the dictionary in `file` gives to each of the phrases.
#[track_caller]
fn glosses(home: &Home, file: &str, phrases: &[&str]) -> Value {
    home.run(&format!("dictionary add {file} --name mine"));
    phrases
        .iter()
        .map(|phrase| {
            home.json(&format!("lexicon --format json --limit 1 {phrase}"))[0]["gloss"].clone()
        })
        .collect()
}

#[test]
fn a_table_gives_its_phrases_in_whichever_column() {
    let home = Home::knowing(&["of course"]);
    for (table, options) in [
        ("Level,Phrasal verb,Meaning\nB1,zap out,sleep\nB2,in return,back\n", ""),
        ("No;English;Translation\n1;zap out;sleep\n2;in return;back\n", ""),
        ("b1,zap out,sleep\nB2+,in return,back\n", ""),
        ("in return,back\nzap out,sleep\n", ""),
        ("say no\t\"never\nzap out\tsleep\nin return\tback\nsay yes\tto 5\"\n", ""),
        (
            "#separator:tab\n#html:true\n#guid column:1\n#deck column:2\n\"#a\"\tMy deck\t<b>zap</b>&nbsp;out\tsleep<br>[sound:a.mp3]\nb\tMy deck\tin return\t<div>back</div>\n",
            "",
        ),
        ("zap out\t<b>sleep</b>\nin return\tback<br/>\n", ""),
        (
            "Satz,Wendung,Sinn\nWe zap out,zap out,sleep\nAnd in return,in return,back\n",
            "--phrase-column wendung --gloss-column 3",
        ),
    ] {
        home.write("a.txt", table);
        assert_eq!(
            glosses(&home, &format!("a.txt {options}"), &["zap out", "in return"]),
            json!(["sleep", "back"]),
            "{table}"
        );
    }
    home.write("a.txt", "Example,English,Meaning\nWe zap out,zap out,sleep\n");
    home.fails("dictionary add a.txt", "any of the columns 1, 2; choose one with --phrase-column");
}

#[test]
fn known_phrases_come_from_anki_and_lute_in_any_encoding() {
    let home = Home::new();
    let text = "She lost her temper, but of course she is well-off.";
    home.write("text.txt", text);
    assert_eq!(home.json("study text.txt --format json").as_array().unwrap().len(), 3);
    for known in [
        "#separator:Tab\n#guid column:1\n#notetype column:2\n#deck column:3\nx\tBasic\tMy deck\tlose one&#x27;s temper\té\ny\tBasic\tMy deck\t<i>well-off</i>\té\n",
        "term,parent,translation\r\nlose\u{200b} \u{200b}one\u{200b}'\u{200b}s\u{200b} \u{200b}temper,,é\r\nwell\u{200b}-\u{200b}off,,\r\n",
    ] {
        home.write("known.txt", known);
        assert_eq!(
            column(&home.json("study text.txt --known known.txt --format json"), "phrase"),
            json!(["of course"])
        );
    }
    let form = |name: &str, value: &[u8]| {
        [
            format!("--e\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n").as_bytes(),
            value,
            b"\r\n",
        ]
        .concat()
    };
    let body = [
        form("file", text.as_bytes()),
        form("known", b"well-off\ncaf\xe9"),
        form("encoding", b"latin1"),
        b"--e--".into(),
    ]
    .concat();
    let reply = home
        .serve("")
        .call("POST", "/study", &[("content-type", "multipart/form-data; boundary=e")], body)
        .json();
    assert_eq!(reply["total"], 2);
    home.write("lemmas.csv", b"form,lemma\ncaf\xe9s,caf\xe9\n");
    home.write("corpus.txt", "Of course. ".repeat(9));
    home.run("train corpus.txt --language en --lemmas lemmas.csv --encoding latin1");
}

#[test]
fn yomitan_and_stardict_give_plain_glosses() {
    let home = Home::knowing(&["of course"]);
    let structured = json!({"type": "structured-content", "content": [
        {"tag": "span", "content": "noun"},
        {"tag": "ul", "data": {"content": "glossary"}, "content": [{"tag": "li", "content": "une piste"}, {"tag": "li", "content": ["un ", {"tag": "span", "content": "leurre"}]}]},
    ]});
    let bank = json!([
        ["zap", "", "", "", 0, ["zapper"], 1, ""],
        ["zap out", "", "", "v", 0, ["dormir"], 2, ""],
        ["blue herring", "", "", "", 0, [structured], 3, ""]
    ])
    .to_string();
    let dictionary = |code: &str| {
        zip(&[
            (
                "index.json",
                json!({"title": "A", "format": 3, "sourceLanguage": code}).to_string().as_bytes(),
            ),
            ("term_bank_1.json", bank.as_bytes()),
        ])
    };
    let expected = json!(["dormir", "une piste; un leurre"]);
    home.write("a.zip", dictionary("en"));
    assert_eq!(glosses(&home, "a.zip", &["zapped out", "blue herring"]), expected);
    home.write("a.zip", dictionary("ja"));
    home.fails("dictionary add a.zip", "a dictionary of ja");

    for (types, articles) in [
        ("sametypesequence=h", ["<b>dormir</b>", "une piste<br>un leurre"]),
        ("", ["tzap\0mdormir\0", "W\0\0\0\x02..x<k>blue herring</k>une piste\nun leurre\0"]),
    ] {
        let entry = |word: &str, offset: usize, text: &str| {
            [
                word.as_bytes(),
                &[0],
                &(offset as u32).to_be_bytes(),
                &(text.len() as u32).to_be_bytes(),
            ]
            .concat()
        };
        home.write(
            "star/a.b.ifo",
            format!("StarDict's dict ifo file\r\nversion=2.4.2\r\n{types}\r\n"),
        );
        home.write(
            "star/a.b.idx",
            [
                entry("blue herring", articles[0].len(), articles[1]),
                entry("zap out", 0, articles[0]),
            ]
            .concat(),
        );
        home.write("star/a.b.dict", articles.concat());
        for path in ["star", "star/a.b.ifo", "star/a.b.dict"] {
            assert_eq!(glosses(&home, path, &["zapped out", "blue herring"]), expected);
        }
    }
    home.write("star/a.b.dict", "");
    home.fails("dictionary add star", "does not fit");
}

#[test]
fn a_general_dictionary_gives_glosses_and_no_flood() {
    let (home, text) = (
        Home::new(),
        "She will give an account of the day before, and give up the coal scuttle in a moment.",
    );
    let before = home.segment(text, "");
    let gloss = &glosses(&home, "/usr/share/dictd/freedict-eng-fra.index", &["give up"])[0];
    assert_has(gloss.as_str().unwrap(), "abandonner");
    assert_eq!(home.segment(text, ""), before);

    let words = (0..600)
        .map(|number| format!("w{number}"))
        .chain(["in the garden".into(), "vinegar valentine".into()]);
    let bank: Value = words.map(|word| json!([word, "", "", "", 0, ["a gloss"], 0, ""])).collect();
    home.write(
        "a.zip",
        zip(&[("index.json", b"{}"), ("term_bank_1.json", bank.to_string().as_bytes())]),
    );
    assert_eq!(glosses(&home, "a.zip", &["in the garden"]), json!(["a gloss"]));
    assert_eq!(
        home.segment("He wrote vinegar valentines in the garden", ""),
        "He wrote vinegar_valentines in the garden"
    );
}

#[test]
fn wiktionary_is_read_under_its_own_codes_and_without_its_stubs() {
    let home = Home::new();
    home.write("corpus.txt", "Dobar dan. ".repeat(9));
    home.run("train corpus.txt --language hr");
    let senses = json!([{"glosses": ["Used other than figuratively or idiomatically: see laku, noć."]}, {"glosses": ["good night"]}]);
    home.write(
        "a.jsonl",
        json!({"word": "laku noć", "lang_code": "sh", "senses": senses}).to_string(),
    );
    assert_eq!(glosses(&home, "a.jsonl", &["laku noć"]), json!(["good night"]));
    home.fails("dictionary add a.jsonl --model en", "has records in sh");
}
