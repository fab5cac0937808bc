//! A model depends on its corpus and options, and on nothing else.

use crate::support::{Home, assert_has, corpus};

fn digest(home: &Home, arguments: &str) -> String {
    home.run(&format!("train --name m {arguments}"));
    home.version("m").split_once('-').unwrap().1.into()
}

#[test]
fn threads_and_memory_do_not_change_the_model() {
    let home = Home::new();
    (0..3).for_each(|part| home.write(&format!("corpus/{part}.txt"), corpus(part, 300_000, 3000)));
    for language in ["en", "de"] {
        let usual = digest(&home, &format!("corpus --examples --language {language}"));
        for arguments in ["--threads 1", "--threads 7", "--memory 2M"] {
            assert_eq!(
                digest(&home, &format!("corpus --examples --language {language} {arguments}")),
                usual,
                "{arguments}"
            );
        }
    }
    assert_has(
        String::from_utf8(home.command("train corpus --memory 2M").output().unwrap().stderr)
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
        .shell("trap '' XFSZ; ulimit -f 200; phrasewise train corpus.txt --memory 2M")
        .output()
        .unwrap();
    assert_has(String::from_utf8(output.stderr).unwrap(), "--temp-dir");
    assert_eq!(home.tree("store"), before);
}

#[test]
fn one_enormous_line_gives_the_counts_of_many_short_ones() {
    let home = Home::new();
    home.write("line.txt", "They left in spite of everything. ".repeat(100_000));
    home.run("train line.txt");
    assert_eq!(
        home.json("lexicon --method initial --format json they left in spite of everything")[0]["count"],
        100_000
    );
}
