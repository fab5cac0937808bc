//! Acquisition, on cases worked out by hand and with the real Link Grammar. tests/python checks the
//! statistics against SciPy.

use serde_json::json;

use crate::support::{Home, assert_has, column};

#[test]
fn mining_keeps_an_ngram_only_if_it_is_worse_than_its_parts() {
    let home = Home::new();
    let verdicts = [
        "0\tBy and large we win.\n".repeat(6),
        "1\tby and by, and large we win\n".repeat(6),
        "0\tthou art\n".repeat(19),
        "1\tThou art\n".into(),
    ];
    home.write("verdicts.tsv", verdicts.concat());
    let rows = home.json("acquire mine verdicts.tsv --format json");
    assert_eq!(column(&rows, "phrase"), json!(["by and large", "art", "thou"]));
    assert_eq!(
        (column(&rows, "parsability"), column(&rows, "count")),
        (json!([0.0, 0.05, 0.05]), json!([6, 20, 20]))
    );
    assert_eq!(
        home.json("acquire mine verdicts.tsv --format json --min-count 7 --max-parsability 0.05"),
        json!([])
    );
    home.write("bad.tsv", "1\tFine.\n2\tNot fine.\n");
    home.fails("acquire mine bad.tsv", "line 2");

    home.write("corpus.txt", "By and large. ".repeat(3));
    for format in ["table", "tsv", "json"] {
        home.run(&format!("acquire mine verdicts.tsv --format {format} > mined"));
        assert_eq!(
            column(&home.json("acquire measure mined --corpus corpus.txt --format json"), "count"),
            json!([3, 0, 0])
        );
    }
}

#[test]
fn measures_match_a_table_worked_by_hand() {
    let home = Home::new();
    // Ten words. For "a b" the cells are 3, 1, 1 and 5, and chance would give 1.6, 2.4, 2.4 and 3.6.
    home.write("corpus.txt", "a b. a b. a b. b a. c. d.");
    home.write("candidates.txt", "never seen\t0\nA B\t0\n");
    let rows = home.json("acquire measure candidates.txt --corpus corpus.txt --format json");
    let mi = [(3.0, 1.6), (1.0, 2.4), (1.0, 2.4), (5.0, 3.6)]
        .map(|(seen, chance): (f64, f64)| seen / 10.0 * (seen / chance).log2());
    let wanted = [
        ("mi", mi.iter().sum()),
        ("chi2", 1.96 * (1.0 / 1.6 + 2.0 / 2.4 + 1.0 / 3.6)),
        ("permutation_entropy", 0.562335144618808),
    ];
    for (measure, value) in wanted {
        assert!((rows[0][measure].as_f64().unwrap() - value).abs() < 1e-12, "{measure}");
        assert_eq!(rows[1][measure], 0.0);
    }
    assert_eq!(column(&rows, "average_rank"), json!([1.0, 2.0]));
    home.fails(
        "acquire measure candidates.txt --corpus corpus.txt --show separation",
        "there are 0 and 2",
    );
    home.write("other.txt", "x y");
    let agreement = &home.json("acquire compare candidates.txt --corpus corpus.txt other.txt --plot plot.svg --format json")[0];
    assert_eq!((&agreement["tau"], &agreement["first_total"]), (&json!(null), &json!(3)));
    assert_has(home.read("plot.svg"), "other.txt");
}

/// Sentences that parse, and the same with an opener that the grammar lacks.
fn sentences() -> String {
    let people = ["The dog", "My sister", "The old man", "A teacher", "Our friend", "The king"];
    let deeds = [
        "saw the house",
        "likes the garden",
        "opened a window",
        "found the book",
        "sold a horse",
        "painted the door",
        "wants a cat",
    ];
    let plain = people.iter().flat_map(|who| deeds.map(|what| format!("{who} {what}")));
    let versions = |plain: String| {
        [
            format!("{plain}."),
            format!("Of course, {}.", plain.to_lowercase()),
            format!("The of and, {}.", plain.to_lowercase()),
        ]
    };
    plain.flat_map(versions).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn parsing_resumes_and_keeps_commands_as_text() {
    let home = Home::new();
    home.write("text.txt", format!("*exit is what the man said.\n\n{}", sentences()));
    home.run("acquire mine all.tsv --parse text.txt");
    let all = home.read("all.tsv");
    assert_eq!(
        (
            all.lines().count(),
            all.matches("0\tThe of and").count(),
            all.matches("1\tOf course").count()
        ),
        (127, 42, 42)
    );
    home.write("resumed.tsv", &all[..all.len() / 2]);
    home.run("acquire mine resumed.tsv --parse text.txt");
    assert_eq!(home.read("resumed.tsv"), all);
    home.fails("acquire mine text.txt --parse text.txt", "name a new file");
    let without = home
        .shell(&format!(
            "PATH= '{}' acquire mine new.tsv --parse text.txt",
            crate::support::PROGRAM
        ))
        .output()
        .unwrap();
    assert_has(String::from_utf8(without.stderr).unwrap(), "apt install link-grammar");
}

#[test]
fn the_chain_raises_coverage_and_writes_its_report() {
    let home = Home::new();
    home.write("text.txt", sentences());
    let entry = |number: usize| {
        let (word, lexical_type) =
            [("ly", "av_-_i-vp_le"), ("ness", "n_-_m_le"), ("ize", "v_np_le")][number % 3];
        format!("e{number} := {lexical_type} &\n [ STEM < \"w{number}{word}\" > ].\n")
    };
    home.write("lexicon.tdl", (0..600).map(entry).collect::<String>());
    let table =
        home.json("acquire run text.txt --sentences 40 --erg lexicon.tdl --tries 8 --format json");
    assert_eq!(column(&table, "grammar"), json!(["before", "words-with-spaces", "compositional"]));
    assert!(table[0]["coverage"] == 0.0 && table[1]["coverage"].as_f64() > Some(50.0), "{table}");
    assert_has(home.read("acquired/words-with-spaces/en/4.0.dict"), "_of.pw1:");
    assert_has(home.read("acquired/words-with-spaces.tdl"), "STEM < \"the\", \"of\" >");
    assert_has(home.read("acquired/check.tsv"), "The of and, ");
    assert_has(
        home.read("acquired/undecided.tsv"),
        "its head is a function word\terg\tcompositional",
    );
    for row in home.read("acquired/entries.tsv").lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        assert!(
            cells[4].parse::<f32>().unwrap() >= 0.05 && !["the", "of", "and"].contains(&cells[3]),
            "{row}"
        );
    }
    assert_has(home.read("acquired/report.html"), "<svg");
    let accuracy = home.json("acquire types lexicon.tdl --corpus text.txt --format json");
    assert!(accuracy[0]["top1"] == 100.0 && accuracy[1]["top1"].as_f64() < Some(50.0));
}
