use super::*;

#[test]
fn another_tokenizer_is_refused_in_every_format() {
    let frozen = [
        &include_bytes!("../../tests/frozen/format-1.model")[..],
        include_bytes!("../../tests/frozen/format-2.model"),
    ];
    for file in frozen {
        let (number, mut records, _) = archive::unpack(file).unwrap();
        let settings = String::from_utf8(records["settings"].clone()).unwrap();
        records.insert(
            "settings".into(),
            settings.replace("\"tokenizer\":\"", "\"tokenizer\":\"0").into(),
        );
        let error = format::open(number, records).err().unwrap().to_string();
        assert!(error.contains("trained with tokenizer 0"), "{error}");
    }
}

#[test]
fn the_built_in_models_and_grammars_fit_in_40_megabytes() {
    let models = crate::language::built_in_models().map(|(code, file)| {
        let language: crate::language::Language = code.parse().unwrap();
        file.len()
            + language.grammar().map_or(0, |grammar| postcard::to_stdvec(grammar).unwrap().len())
    });
    assert!(models.sum::<usize>() <= 38_000_000, "the phrasebooks need the rest");
}
