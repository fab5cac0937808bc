//! The command line's output and its errors.

use serde_json::{Value, json};

use crate::support::{Home, assert_has, corpus};

#[test]
fn a_failed_training_says_why_and_leaves_the_store_alone() {
    let home = Home::knowing(&["of course"]);
    let before = home.tree("store");
    home.write("empty.txt", " \n...\n");
    home.write("small.txt", "One small sentence.");
    home.write("folder/photo.jpg", "");
    home.fails("train missing.txt", "cannot read missing.txt");
    home.fails("train empty.txt", "the corpus is empty");
    home.fails("train folder", "1 skipped");
    home.fails("train small.txt --language en --name new", "too small");
    home.fails(
        "train taught.txt --language en --store small.txt/store",
        "cannot write to the store",
    );
    home.fails("train taught.txt --language English", "language tag");
    home.fails("train taught.txt --language en --memory 4", "such as 4G");
    assert_eq!(home.tree("store"), before);
}

#[test]
fn the_summary_counts_what_was_read() {
    let home = Home::new();
    home.write("corpus/a.txt", "Of course. ".repeat(600));
    home.write("corpus/deep/b.pdf", "");
    let summary = home.run("train corpus --language pt-BR");
    ["Trained pt-BR", "1 read, and 1 of other kinds skipped", "words    1,200", "store/pt-BR"]
        .iter()
        .for_each(|part| assert_has(&summary, part));
    home.run("train - --language en --name piped < corpus/a.txt");
    home.fails("dictionary list", "piped, pt-BR");
}

#[test]
fn joined_output_is_unambiguous() {
    let home = Home::knowing(&["of course", "snake_case name", "don't mind"]);
    assert_eq!(
        home.segment("Of course,\nsnake_case. A snake_case name!", "--method paper"),
        "Of_course , snake\\_case .\nA snake\\_case_name !"
    );
    assert_eq!(home.segment("a snake_case name", "--method paper --joiner +"), "a snake_case+name");
    assert_eq!(
        home.segment("I do n't mind (of course\nca n't", "--method paper --tokenized"),
        "I do_n't_mind (of course\nca n't"
    );
}

#[test]
fn tokenized_lines_keep_their_numbers() {
    assert_eq!(
        Home::knowing(&["of course"])
            .segment("\nof course\r\n\r\n \nno", "--method paper --tokenized"),
        "\nof_course\n\n\nno"
    );
}

#[test]
fn json_output_has_a_line_for_each_sentence() {
    let home = Home::knowing(&["of course"]);
    let lines: Vec<Value> = home
        .segment("No. 😀 Of course.", "--method paper --format json")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        (&lines[1]["text"], &lines[1]["units"][0]["spans"]),
        (&json!("😀 Of course."), &json!([[3, 12]]))
    );
}

#[test]
fn cupt_keeps_its_rows_and_gets_its_column() {
    let home = Home::knowing(&["au moins"]);
    let rows = |codes: [&str; 5]| {
        let rows = ["1\tOui", "2-3\tau", "2\tà", "3\tle", "4\tmoins"].into_iter().zip(codes);
        format!(
            "# source_sent_id = . . 1\n{}",
            rows.map(|(row, code)| format!("{row}{}{code}\n", "\tx".repeat(8))).collect::<String>()
        )
    };
    let output = home.segment(&rows([""; 5]), "--method paper --format cupt");
    assert_eq!(
        output.split_once('\n').unwrap().1,
        rows(["\t*", "\t*", "\t1:NID", "\t1", "\t1"]).trim_end()
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 400_000, 3000));
    home.run("train corpus.txt --language en");
    for command in [
        "segment corpus.txt",
        "lexicon --method initial --format tsv",
        "lexicon --method initial --format json",
        "models export",
    ] {
        let output = home
            .shell(&format!("(phrasewise {command}; echo $? >&2) | head -c 1"))
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(output.stderr).unwrap(), "0\n", "{command}");
    }
}

#[test]
fn segment_answers_before_its_input_ends() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let home = Home::knowing(&["of course"]);
    let mut child = home
        .command("segment --tokenized --method paper")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(b"yes of course\n").unwrap();
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "yes of_course"
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn completions_name_the_commands() {
    assert_has(Home::new().run("completions bash"), "acquire");
}
