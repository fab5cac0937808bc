//! A model depends on its corpus and options, and on nothing else.

use serde_json::json;

use crate::support::{Home, assert_has, corpus};

fn digest(home: &Home, arguments: &str) -> String {
    home.run(&format!("train --name m {arguments}"));
    home.version("m").split_once('-').unwrap().1.into()
}

#[test]
fn threads_and_memory_do_not_change_the_model() {
    let home = Home::new();
    (0..3).for_each(|part| home.write(&format!("corpus/{part}.txt"), corpus(part, 300_000, 3000)));
    home.write("corpus/copy.txt", corpus(1, 100_000, 3000));
    for language in ["en", "de"] {
        let usual = digest(&home, &format!("corpus --examples --replace --language {language}"));
        for arguments in ["--threads 1", "--threads 7", "--memory 2M"] {
            assert_eq!(
                digest(&home, &format!("corpus --examples --language {language} {arguments}")),
                usual,
                "{arguments}"
            );
        }
    }
    assert_has(
        String::from_utf8(
            home.command("train corpus --language en --memory 2M").output().unwrap().stderr,
        )
        .unwrap(),
        "went through temporary files",
    );
}

#[test]
fn a_full_temporary_disk_is_named_and_loses_nothing() {
    let home = Home::knowing(&["of course"]);
    home.write("corpus.txt", corpus(1, 600_000, 3000));
    let before = home.tree("store");
    let output = home
        .shell("trap '' XFSZ; ulimit -f 200; phrasewise train corpus.txt --language en --memory 2M")
        .output()
        .unwrap();
    assert_has(String::from_utf8(output.stderr).unwrap(), "--temp-dir");
    assert_eq!(home.tree("store"), before);
}

#[test]
fn one_enormous_line_gives_the_counts_of_many_short_ones() {
    let home = Home::new();
    home.write("line.txt", "They left in spite of everything. ".repeat(100_000));
    home.run("train line.txt --language en");
    assert_eq!(
        home.json("lexicon --method initial --format json they left in spite of everything")[0]["count"],
        100_000
    );
}

fn count(home: &Home, words: &str) -> serde_json::Value {
    home.json(&format!("lexicon --model m --method initial --format json {words}"))[0]["count"]
        .clone()
}

#[test]
fn a_long_passage_counts_once_and_a_stock_reply_every_time() {
    const FOOTER: &str = "Thanks for reading. To get our weekly letter with more stories like this one, sign up on the front page today.";
    let home = Home::new();
    let pages = (0..40).map(|page| {
        format!("Page p{page}. Not at all. {}.\n\n{FOOTER}\n\n", corpus(page, 500, 300))
    });
    let book: String = pages.collect();
    let bare: String = corpus(1, 20_000, 300).replace([',', '.', '\n'], "");
    for (text, copies) in [(&book, "copies"), (&bare, "copies.txt")] {
        home.write("once.txt", text);
        (0..5).for_each(|copy| home.write(&format!("copies/{copy}.txt"), text));
        home.write("copies.txt", [&**text; 5].join(" "));
        let words = |corpus: &str| {
            let summary = home.run(&format!("train {corpus} --name m --language en --forget"));
            (home.json("models list --format json")[0]["words"].as_u64().unwrap(), summary)
        };
        let ((once, _), (five, summary)) = (words("once.txt"), words(copies));
        assert!((once..once + once / 100).contains(&five), "{once} words became {five}");
        assert_has(summary, "left out as duplicates");
    }
    home.write("book.txt", book);
    home.run("train book.txt --name m");
    assert_eq!(
        [count(&home, "not at all"), count(&home, "weekly letter")],
        [json!(40), json!(null)]
    );
    home.run("train book.txt --name m --keep-duplicates");
    assert_eq!(count(&home, "weekly letter"), 40);
}

#[test]
fn copies_that_are_kept_raise_the_threshold_and_not_the_size() {
    let home = Home::new();
    home.write("copies.txt", corpus(1, 100_000, 3000).replace([',', '.', '\n'], "").repeat(5));
    assert_has(
        home.run("train copies.txt --language en --keep-duplicates"),
        "occur 6 times or more",
    );
}

#[test]
fn a_model_remembers_how_it_was_trained() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 20_000, 300));
    home.write("lemmas.csv", "form,lemma\nw2,w1\n");
    home.write("evidence.csv", "w1 w3\n");
    let usual = digest(&home, "corpus.txt --language en-GB");
    let own = digest(
        &home,
        "corpus.txt --lemmas lemmas.csv --evidence evidence.csv --min-count 3 --max-words 4 --corpus-only --examples",
    );
    assert_ne!(own, usual);
    assert_has(
        home.run("train corpus.txt --name m"),
        "--lemmas, --evidence, --corpus-only, --examples, as last time",
    );
    assert_eq!([digest(&home, "corpus.txt"), digest(&home, "corpus.txt --forget")], [own, usual]);
}
