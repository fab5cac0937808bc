//! The library, as another crate uses it.

use phrasewise::{Error, Method, Offsets, Options, Store, Trainer, store};

use crate::support::{Home, corpus};

#[test]
fn a_trained_model_can_be_used_exported_and_published() {
    let home = Home::new();
    home.write("corpus.txt", corpus(1, 20_000, 300));
    let trained =
        Trainer::new("en").unwrap().max_words(5).files(&[home.path("corpus.txt")]).unwrap();
    home.write("en.model", trained.export());
    let shelf = Store::new(home.path("store"));
    assert_eq!(shelf.publish("mine", &trained).unwrap(), home.version("mine"));
    for model in [
        store::import(home.path("en.model")).unwrap(),
        shelf.load("mine").unwrap(),
        trained.into_model(),
    ] {
        let units = model.segment("Of course.", Method::Phrases, Offsets::Bytes);
        assert_eq!(
            units[0].label.count as usize,
            home.read("corpus.txt").matches("of course").count()
        );
    }
    assert_eq!(shelf.load("de").unwrap().language(), "de");
}

#[test]
fn options_choose_the_units() {
    let (model, text) = (store::starter().unwrap(), "Of course he frobbed it down at last.");
    let phrases = |options: Options| {
        model
            .segmenter(&options)
            .unwrap()
            .segment(text)
            .into_iter()
            .map(|unit| unit.label.phrase)
            .collect::<Vec<_>>()
    };
    let own = Options {
        always: vec!["frob sth down".into()],
        never: vec!["at last".into()],
        ..Options::default()
    };
    assert_eq!(phrases(own.clone()), ["of course", "frob sth down"]);
    assert_eq!(phrases(Options { min_score: Some(1.0), ..own }), ["frob sth down"]);
}

#[test]
fn errors_are_typed() {
    let (home, model) = (Home::new(), store::starter().unwrap());
    home.write("notes.txt", "Hello.");
    home.write("future.model", "phrasewise model, format 99\n");
    let refusal = |options| model.segmenter(&options).err();
    assert!(matches!(Trainer::new("not a tag"), Err(Error::Language { .. })));
    assert!(matches!(Trainer::new("en").unwrap().texts(["Too short."]), Err(Error::Corpus { .. })));
    assert!(
        matches!(store::built_in("xx"), Err(Error::UnknownModel { available, .. }) if available.len() == 8)
    );
    assert!(matches!(Store::new(home.path("store")).load("xx"), Err(Error::UnknownModel { .. })));
    assert!(matches!(store::import(home.path("missing")), Err(Error::Io { .. })));
    assert!(matches!(store::import(home.path("notes.txt")), Err(Error::Damaged { .. })));
    assert!(matches!(
        store::import(home.path("future.model")),
        Err(Error::NewerFormat { found: 99, .. })
    ));
    assert!(matches!(
        refusal(Options { always: vec!["one".into()], ..Options::default() }),
        Some(Error::Phrase { .. })
    ));
    assert!(matches!(
        refusal(Options { min_score: Some(2.0), ..Options::default() }),
        Some(Error::Option { .. })
    ));
}
