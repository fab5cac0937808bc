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
fn an_open_quotation_mark_is_named() {
    let error = Sheet::parse("a b,c\nd e,\"f\ng h,i\n", &[]).err().unwrap();
    assert_eq!(error.to_string(), "line 2 opens a quotation mark that is never closed");
}
