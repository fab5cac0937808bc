use super::sheet::Sheet;

fn rows(text: &str) -> Vec<[String; 2]> {
    let sheet = Sheet::parse(text, &["phrase"]).unwrap();
    let columns = [sheet.column(&["phrase"], 0).unwrap(), sheet.column(&["gloss"], 1).unwrap()];
    sheet.rows.iter().map(|row| columns.map(|column| row.get(column).into())).collect()
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    for text in [
        "at last\tfinally, then\nof course\t=yes\n",
        "phrase,gloss\rat last,\"finally, then\"\rof course,'=yes",
        "My words\r\n\r\nGLOSS; Phrase\r\nfinally, then; at last\r\n;\r\n=yes;of course\r\n",
    ] {
        assert_eq!(rows(text), [["at last", "finally, then"], ["of course", "=yes"]], "{text}");
    }
}

#[test]
fn a_gloss_may_hold_another_separator() {
    assert_eq!(rows("of course,sure; yes"), [["of course", "sure; yes"]]);
    assert_eq!(rows("of course,\"sure\tyes\""), [["of course", "sure\tyes"]]);
}

#[test]
fn quoted_cells_may_hold_lines_and_follow_a_space() {
    assert_eq!(
        rows("a b\t\"1. \"\"x\"\"\n2. y\"\nc d\tz"),
        [["a b", "1. \"x\"\n2. y"], ["c d", "z"]]
    );
    assert_eq!(rows("\"a b\", \"x, y\""), [["a b", "x, y"]]);
    assert_eq!(rows("a b\t\"x\" or y\nc d\tz"), [["a b", "\"x\" or y"], ["c d", "z"]]);
}

#[test]
fn a_word_of_the_list_is_no_header() {
    assert_eq!(rows("a b\tx\nphrase\ty\nc d\tz").len(), 3);
    assert_eq!(Sheet::parse("a b\nterm\nc d", &["phrase", "term"]).unwrap().rows.len(), 3);
}

#[test]
fn a_row_that_cannot_be_told_apart_is_named() {
    for text in ["a b,c\nd e,\"f\ng h,i\n", "a b,c\nd e,\"f\ng h,\"i\"\n", "phrase,gloss\nd e,f, g"]
    {
        assert!(
            Sheet::parse(text, &["phrase"]).err().unwrap().to_string().starts_with("line 2 "),
            "{text}"
        );
    }
}
