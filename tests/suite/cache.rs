//! A cache changes how soon a model answers, and nothing else.

use crate::support::Home;

const TEXT: &str = "Ogni tanto si rende conto che Mario Rossi è un pezzo grosso del gruppo.";

/// Every answer that comes from the cache, with the user's cache folder at `folder`.
fn answers(home: &Home, folder: &str) -> String {
    home.write("text.txt", TEXT);
    let line = "for method in phrases chunks paper; do
        phrasewise segment text.txt --model it --method $method --format json --glosses --min-score 0.1 &&
        phrasewise lexicon 'conto' --model it --method $method --order association || exit
        done; phrasewise collocates tanto --model it";
    let mut shell = home.shell(line);
    let output =
        shell.env("HOME", home.path(folder)).env_remove("XDG_CACHE_HOME").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn images(home: &Home) -> Vec<std::path::PathBuf> {
    home.tree("home").into_iter().filter(|path| path.is_file()).collect()
}

#[test]
fn a_built_in_model_answers_alike_with_a_new_an_old_a_broken_and_no_cache() {
    let home = Home::new();
    home.write("file", "No folder can be made in a file.");
    let expected = answers(&home, "file");
    assert!(expected.contains("rendersi conto"), "{expected}");
    assert_eq!(answers(&home, "home"), expected);
    let [image] = &images(&home)[..] else { panic!("one model has one image") };
    let (size, written) =
        (image.metadata().unwrap().len(), image.metadata().unwrap().modified().unwrap());
    assert_eq!(answers(&home, "home"), expected);
    assert_eq!(image.metadata().unwrap().modified().unwrap(), written);
    for length in [size - 1, size / 2, 0] {
        std::fs::File::options().write(true).open(image).unwrap().set_len(length).unwrap();
        assert_eq!(answers(&home, "home"), expected);
        assert_eq!(image.metadata().unwrap().len(), size);
    }
}

#[test]
fn a_stored_models_cache_follows_its_versions_and_goes_with_it() {
    let home = Home::new();
    for gloss in ["big shot", "important person"] {
        home.write("mine.tsv", format!("phrase\tgloss\npezzo grosso\t{gloss}\n"));
        home.run("dictionary add mine.tsv --model it");
        let store = home.tree("store");
        assert!(answers(&home, "home").contains(&format!("\"gloss\":\"{gloss}\"")));
        assert_eq!(home.tree("store"), store);
    }
    assert_eq!(images(&home).len(), 2);
    let mut remove = home.command("models remove it");
    assert!(
        remove
            .env("HOME", home.path("home"))
            .env_remove("XDG_CACHE_HOME")
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(images(&home).len(), 0);
}
