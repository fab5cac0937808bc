//! The measures, on cases small enough to work out by hand.

use serde_json::json;

use crate::support::{Home, column, corpus};

#[test]
fn the_papers_measures() {
    let home = Home::knowing(&["in spite of", "red wine glass"]);
    home.write(
        "list.txt",
        "in spite of\nspite of\nred wine\nhot dog\ndog days\nice_cream\non it\n",
    );
    home.write("excluded.txt", "on it\n");
    // Exact; subsumed; two that overlap and so do not count; missed; excluded.
    home.write("text.txt", "In spite of red wine glass, hot dog days, ice cream on it.");
    let rows = home
        .json("evaluate reference text.txt --list list.txt --exclude excluded.txt --format json");
    let row = |method: &str| {
        rows.as_array().unwrap().iter().find(|row| row["method"] == method).unwrap().clone()
    };
    assert_eq!(
        row("paper"),
        json!({"method": "paper", "matches": 3, "sub": 66.7, "exact": 33.3, "mean": 44.4, "mean3": 100.0, "tokens_in_units": 37.5})
    );
    assert_eq!(row("oracle")["exact"], 66.7);
}

/// Each text has two ways to be cut, and the counts make every baseline take its own set of them.
#[test]
fn each_baseline_cuts_by_its_own_rule() {
    let home = Home::new();
    let counts = "a b c:6,c d:60,d:30,e f:6,f g:60,g:30,h i:50,h:50,i j:6,j:14,k l m:6,k:50,l:50,m n:7,n:2,o p:20,o:200,p q:10";
    let counts = counts.split(',').filter_map(|item| item.split_once(':'));
    home.write(
        "corpus.txt",
        counts
            .map(|(words, count)| format!("{words}\n\n").repeat(count.parse().unwrap()))
            .collect::<String>(),
    );
    home.run("train corpus.txt --language en --keep-duplicates");
    let methods = "big-n,c-value,mutual-expectation,pmi-rank,pmi-join,count-decomposition";
    for (text, phrase, exact) in [
        ("a b c d", "c d", [0, 1, 1, 0, 0, 0]),
        ("e f g", "e f", [0, 0, 0, 1, 1, 1]),
        ("h i j", "h i", [1, 1, 1, 1, 1, 0]),
        ("k l m n", "m n", [0, 0, 0, 0, 1, 0]),
        ("o p q", "o p", [1, 1, 0, 0, 0, 0]),
    ] {
        home.write("text.txt", text);
        home.write("list.txt", phrase);
        let rows = home.json(&format!(
            "evaluate reference text.txt --list list.txt --method {methods} --format json"
        ));
        assert_eq!(
            column(&rows, "exact"),
            json!(exact.map(|is_exact| f64::from(is_exact) * 100.0)),
            "{text}"
        );
    }
}

#[test]
fn precision_and_recall_of_units_and_links() {
    let home = Home::knowing(&["in spite of", "red wine"]);
    let tokens = [
        ("in", "1:X"),
        ("spite", "1"),
        ("of", "*"),
        ("red", "2:X"),
        ("wine", "2"),
        ("give", "3:X"),
        ("it", "*"),
        ("up", "3"),
    ];
    home.write(
        "gold.cupt",
        (1..)
            .zip(tokens)
            .map(|(row, (word, code))| format!("{row}\t{word}{}\t{code}\n", "\t_".repeat(8)))
            .collect::<String>(),
    );
    assert_eq!(
        home.json("evaluate gold gold.cupt --method paper --format json")[0],
        json!({"method": "paper", "gold": 3, "found": 2, "precision": 50.0, "recall": 33.3, "f1": 40.0,
            "link_precision": 66.7, "link_recall": 66.7, "link_f1": 66.7, "gappy_recall": 0.0})
    );
}

#[test]
fn blind_pairs_become_a_preference() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 50_000, 30));
    home.run("train corpus.txt --language en");
    let sheet =
        home.run("evaluate pairs corpus.txt --method paper,initial --key key.csv --count 40");
    assert!(!sheet.contains("paper") && sheet.lines().count() == 41);
    home.fails("evaluate pairs corpus.txt --method paper,initial --key key.csv", "new file");
    let paper_is_first: Vec<_> =
        home.read("key.csv").lines().skip(1).map(|row| row.ends_with("initial")).collect();
    assert!(paper_is_first.contains(&true) && paper_is_first.contains(&false));
    let choices = (1..).zip(paper_is_first).map(|(item, is_first)| {
        format!("{item};{}\r\n", if is_first == (item <= 30) { "A" } else { " b" })
    });
    home.write("sheet.csv", format!("Round 1\r\nItem;Choice\r\n{}", choices.collect::<String>()));
    let rows = home.json("evaluate preference sheet.csv --key key.csv --format json");
    assert_eq!(
        (column(&rows, "preference"), &rows[1]["chi2"]),
        (json!([25.0, 75.0]), &json!(10.0))
    );
    assert!((rows[1]["p"].as_f64().unwrap() - 0.001565402).abs() < 1e-8);
    home.write("sheet.csv", sheet);
    home.fails("evaluate preference sheet.csv --key key.csv", "no choices");
}
