use xxhash_rust::xxh3::Xxh3;

use super::*;

fn split(tag: &str, text: &str) -> String {
    let mut tokens = Vec::new();
    tag.parse::<Language>().unwrap().tokenize(text, &mut tokens);
    itertools::join(
        tokens.iter().map(|token| if token.kind == Kind::End { "¶" } else { &text[token.span()] }),
        "|",
    )
}

#[test]
fn abbreviations_end_no_sentence() {
    assert_eq!(
        split("en", "Mr. J. Doe left, e.g. today. So did I. Why?"),
        "Mr.|J.|Doe|left|,|e.g.|today|.|¶|So|did|I|.|¶|Why|?|¶"
    );
    assert_eq!(split("de", "Am 3. Mai z. B. nicht."), "Am|3.|Mai|z.|B.|nicht|.|¶");
}

#[test]
fn quotations_and_book_conventions() {
    assert_eq!(
        split("en", "“Go!” she said--_well-meant_. ‘It’s 3.5.’"),
        "“|Go|!|”|she|said|--|well-meant|.|¶|‘|It’s|3.5|.|’|¶"
    );
    assert_eq!(split("fr", "Qu'il aime l’eau aujourd'hui"), "Qu'|il|aime|l’|eau|aujourd'hui|¶");
}

/// Stored models depend on all of this. If it must change, raise `RULES` and write a migration.
#[test]
fn the_treatment_of_every_character_is_pinned() {
    let (language, mut hash) = ("en".parse::<Language>().unwrap(), Xxh3::new());
    for c in ('\0'..='\u{323af}').chain('\u{e0000}'..='\u{e01ef}') {
        hash.update(format!("{:?}{}", chars::class(c), language.fold(&format!("a{c}"))).as_bytes());
    }
    let identities = ["en", "fr", "de", "es", "ru", "tr", "ja"]
        .map(|tag| tag.parse::<Language>().unwrap().tokenizer_identity());
    hash.update(identities.concat().as_bytes());
    for list in [
        include_str!("languages/abbreviations.txt"),
        include_str!("languages/irregular-de.txt"),
        include_str!("languages/irregular-en.txt"),
        include_str!("languages/irregular-es.txt"),
        include_str!("languages/irregular-fr.txt"),
    ] {
        hash.update(list.as_bytes());
    }
    assert_eq!(hash.digest(), 16_391_883_751_358_301_574);
}
