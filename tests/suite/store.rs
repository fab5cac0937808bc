//! Models are never lost.

use std::process::Stdio;
use std::time::Instant;

use serde_json::json;

use crate::support::{Home, assert_has, corpus, eventually, scale};

fn names_in(home: &Home, folder: &str) -> Vec<String> {
    let mut names: Vec<_> = home
        .path(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_killed_trainer_leaves_the_model_whole() {
    let (home, mut random) = (Home::knowing(&["of course"]), fastrand::Rng::with_seed(1));
    home.write("corpus.txt", corpus(1, 20_000, 500));
    let (server, started) = (home.serve(""), Instant::now());
    home.run("train corpus.txt --language en");
    let (whole_run, mut kills, mut remains) = (started.elapsed(), 0, 0);
    while kills < scale("KILLS", 25) {
        let mut trainer =
            home.command("train corpus.txt --language en").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64(random.f64() * 1.1));
        trainer.kill().unwrap();
        kills += usize::from(trainer.wait().unwrap().code().is_none());
        remains += usize::from(home.path("store/.staging").exists());
        home.run("models verify");
        assert_eq!(
            server.post("/segment", json!({"text": "of course", "method": "paper"})).json()["units"]
                [0]["phrase"],
            "of course"
        );
    }
    println!("{kills} kills, after {remains} of which there were remains to clear");
    // Chance may have spared the moment of publishing, so one more trainer is killed in it.
    eventually("a killed writer left remains", || {
        let mut trainer =
            home.command("train corpus.txt --language en").stdout(Stdio::null()).spawn().unwrap();
        let has_remains =
            || home.path("store/.staging").read_dir().is_ok_and(|mut files| files.next().is_some());
        while !has_remains() && trainer.try_wait().unwrap().is_none() {}
        _ = trainer.kill();
        trainer.wait().unwrap();
        has_remains()
    });
    home.run("train corpus.txt --language en --keep 2");
    assert_eq!(names_in(&home, "store"), ["en"]);
    assert_eq!(names_in(&home, "store/en").len(), 3);
}

#[test]
fn trainers_on_one_name_take_turns() {
    let home = Home::new();
    (0..4).for_each(|seed| home.write(&format!("{seed}.txt"), corpus(seed, 20_000, 500)));
    let trainers: Vec<_> = (0..4)
        .map(|seed| {
            home.command(&format!("train {seed}.txt --language en --keep 9"))
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    trainers.into_iter().for_each(|mut trainer| assert!(trainer.wait().unwrap().success()));
    assert_eq!(home.run("models verify").matches("is sound").count(), 4);
}

#[test]
fn a_full_disk_leaves_the_store_as_it_was() {
    let home = Home::knowing(&["of course"]);
    home.write("corpus.txt", corpus(1, 100_000, 2000));
    let before = home.tree("store");
    for blocks in [0, 1, 30, 50] {
        let output = home
            .shell(&format!(
                "trap '' XFSZ; ulimit -f {blocks}; phrasewise train corpus.txt --language en"
            ))
            .output()
            .unwrap();
        assert_has(String::from_utf8(output.stderr).unwrap(), "free space");
        assert_eq!(home.tree("store"), before);
    }
}

#[test]
fn any_damage_is_refused_with_its_cause() {
    let home = Home::knowing(&["of course"]);
    for path in home.tree("store").into_iter().filter(|path| path.is_file()) {
        let (sound, name) =
            (std::fs::read(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        let mut flipped = sound.clone();
        flipped
            .iter_mut()
            .skip(sound.len() / 3)
            .filter(|byte| !byte.is_ascii_whitespace())
            .take(1)
            .for_each(|byte| *byte ^= 1);
        if !sound.is_empty() {
            std::fs::write(&path, flipped).unwrap();
            home.fails("models verify", name);
        }
        std::fs::remove_file(&path).unwrap();
        home.fails("models verify", name);
        std::fs::write(&path, sound).unwrap();
    }
    let manifest = format!("store/en/{}/manifest.json", home.version("en"));
    home.write(&manifest, home.read(&manifest).replace("\"format\": 2", "\"format\": 3"));
    home.fails("segment taught.txt", "format 3, from a newer release");
}

#[test]
fn the_server_keeps_its_version_and_falls_back_after_a_restart() {
    let (home, other) = (Home::knowing(&["of course"]), Home::knowing(&["of course"]));
    let (good, server) = (home.version("en"), home.serve(""));
    let bad = other.teach("en", &["at last"]);
    other.write(&format!("store/en/{bad}/db/CURRENT"), "damaged");
    for name in [&bad, "versions.json"] {
        std::fs::rename(other.path("store/en").join(name), home.path("store/en").join(name))
            .unwrap();
    }
    for server in [server, home.serve("")] {
        eventually("the refusal was logged", || server.log().contains("db/CURRENT is damaged"));
        eventually("the refusal was counted", || {
            server.metric("model_refused{model=\"en\"}") == Some(1.0)
        });
        let model = &server.get("/models").json()["models"][0];
        assert_has(model["problem"].as_str().unwrap(), "db/CURRENT is damaged");
        assert_eq!(server.post("/segment", json!({"text": ""})).json()["model"]["version"], good);
    }
}

#[test]
fn versions_are_pruned_rolled_back_and_removed() {
    let home = Home::new();
    let versions = ["a b", "c d", "e f", "g h"].map(|phrase| home.teach("en", &[phrase]));
    assert_eq!(names_in(&home, "store/en")[..3], versions[1..]);
    home.run("models rollback");
    assert_eq!(home.segment("e f g h", "--method paper"), "e_f g h");
    home.run("models rollback en");
    home.fails("models rollback", "no version before");
    home.run("models rollback --to 4");
    assert_eq!(home.version("en"), versions[3]);
    home.fails("models remove", "name the model");
    home.fails("models remove fr", "the store has no model fr");
    home.run("models remove en");
    assert_eq!(names_in(&home, "store"), [".en.removed"]);
}

#[test]
fn an_export_moves_the_whole_model_and_is_checked_first() {
    let (home, other) = (Home::knowing(&["of course"]), Home::new());
    home.write("words.csv", "at last,finally\n");
    home.run("dictionary add words.csv");
    home.run("models export en en.model");
    let bytes = std::fs::read(home.path("en.model")).unwrap();
    for at in (0..bytes.len()).step_by(bytes.len() / 20) {
        other.write("cut.model", &bytes[..at]);
        other.fails("models import cut.model", "cannot import");
    }
    other.write("en.model", &bytes);
    for name in ["../out", "/tmp/out", "..", ".staging", "a/b", "''"] {
        other.fails(&format!("models import en.model --name {name}"), "not a model name");
    }
    assert!(!other.path("store").exists());
    other.run("models import en.model");
    assert_eq!(other.version("en")[1..], home.version("en")[1..]);
}

#[test]
fn the_number_of_versions_to_keep_is_remembered() {
    let home = Home::knowing(&["of course"]);
    home.run("train taught.txt --language en --keep 5");
    (0..4).for_each(|_| _ = home.run("train taught.txt --language en"));
    assert_eq!(home.run("models verify").lines().count(), 5);
}

#[test]
fn a_lost_history_revives_no_version_and_costs_none() {
    for lost in ["", "{}", r#"{"versions": [], "withdrawn": []}"#] {
        let home = Home::knowing(&["of course"]);
        (0..4).for_each(|_| _ = home.run("train taught.txt --name en --keep 9"));
        home.run("models rollback");
        let (current, before) = (home.version("en"), home.tree("store"));
        home.write("store/en/versions.json", lost);
        assert_eq!(home.version("en"), current);
        home.run("train taught.txt --name en --keep 2");
        assert!(before.iter().all(|path| path.exists()));
        assert_eq!(home.json("models list --format json")[0]["older"][0], current);
    }
}

#[test]
fn dictionary_changes_cost_no_trained_version() {
    let home = Home::new();
    let trained = ["a b", "c d", "e f"].map(|phrase| home.teach("en", &[phrase]));
    home.run("models rollback");
    home.write("words.csv", "at last,finally\n");
    (0..5).for_each(|number| _ = home.run(&format!("dictionary add words.csv --name {number}")));
    let is_kept = |version: &String| home.path("store/en").join(version).exists();
    assert!(trained.iter().all(is_kept));
    assert_eq!(home.run("models verify").lines().count(), 3 + 2);
    home.teach("en", &["g h"]);
    assert_eq!(trained.each_ref().map(is_kept), [true, true, false]);
}

#[test]
fn an_export_replaces_only_an_export() {
    let home = Home::knowing(&["of course"]);
    home.write("notes.txt", "Mine.");
    home.fails("models export en notes.txt", "no exported model");
    assert_eq!(home.read("notes.txt"), "Mine.");
    home.fails("models export en.model", "the first argument is the model");
    (0..2).for_each(|_| _ = home.run("models export en en.model"));
}

#[test]
fn a_model_is_not_replaced_by_a_slip() {
    let home = Home::new();
    home.write("large.txt", corpus(1, 20_000, 300));
    home.write("page.txt", corpus(2, 1_000, 30));
    home.write("words.csv", "at last,finally\n");
    home.run("train page.txt --language en --name page");
    home.run("models export page page.model");
    home.run("train large.txt --language en --name mine");
    let version = home.version("mine");
    home.fails("train page.txt --name mine", "from only");
    home.fails("models import page.model --name mine", "--replace");
    home.fails("train large.txt --name mine --language fr", "is in en, and the new one is in fr");
    assert_eq!(home.version("mine"), version);
    home.run("train page.txt --name mine --replace");
    home.run("dictionary add words.csv --model mine");
    home.run("models import page.model --name mine");
    assert_eq!(home.json("dictionary list --model mine --format json")[0]["name"], "words");
}

#[test]
fn a_store_that_vanishes_keeps_serving_and_raises_the_alarm() {
    let home = Home::new();
    let (version, server) = (home.teach("mine", &["of course"]), home.serve(""));
    std::fs::rename(home.path("store"), home.path("away")).unwrap();
    eventually("the loss was logged", || server.log().contains("vanished"));
    // An unmounted volume leaves an empty folder.
    std::fs::create_dir(home.path("store")).unwrap();
    eventually("the loss was counted", || {
        server.metric("model_refused{model=\"mine\"}") == Some(1.0)
    });
    assert_has(server.get("/models").json()["models"][0]["problem"].as_str().unwrap(), "vanished");
    assert_eq!(
        server.post("/segment", json!({"text": "of course"})).json()["model"]["version"],
        version
    );
    std::fs::rename(home.path("away"), home.path("store")).unwrap();
    eventually("the alarm ended", || server.metric("model_refused{model=\"mine\"}") == Some(0.0));
    home.run("models remove mine");
    eventually("the model went", || server.get("/lexicon?model=mine").status == 404);
}
