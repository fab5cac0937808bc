//! One HTML file that needs no other.

use htmlize::escape_text;
use itertools::Itertools;

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Acquired expressions</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
h2 { margin-top: 2.5rem } svg { max-width: 100%; height: auto }
div { max-height: 30rem; overflow: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th { position: sticky; top: 0; background: #f3f1ec } th, td { padding: .2rem .8rem; text-align: left; border-bottom: 1px solid #ddd }
</style>
<h1>Acquired expressions</h1>
"#;

pub struct Report(pub String);

impl Default for Report {
    fn default() -> Self {
        Self(HEAD.into())
    }
}

impl Report {
    pub fn section(&mut self, title: &str, about: &str) {
        self.0 += &format!("<h2>{}</h2>\n<p>{}</p>\n", escape_text(title), escape_text(about));
    }

    /// The first row is the header.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let row = |(number, cells): (usize, &Vec<String>)| {
            let tag = if number == 0 { "th" } else { "td" };
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape_text(cell))).join("")
            )
        };
        self.0 += &format!(
            "<div tabindex=\"0\"><table>\n{}</table></div>\n",
            rows.iter().enumerate().map(row).join("")
        );
    }

    pub fn plot(&mut self, svg: &str) {
        self.0 += svg;
    }
}
