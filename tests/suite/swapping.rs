//! Hot loading under load.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde_json::json;

use crate::support::{Home, Server, column, corpus, eventually, scale};

/// Resident megabytes and open files.
fn footprint(server: &Server) -> (usize, usize) {
    let process = format!("/proc/{}", server.child.id());
    let status = std::fs::read_to_string(format!("{process}/status")).unwrap();
    let kilobytes: usize =
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    (kilobytes / 1024, std::fs::read_dir(format!("{process}/fd")).unwrap().count())
}

#[test]
fn retraining_under_load_fails_no_request_and_mixes_no_versions() {
    let (home, swaps, requests) = (Home::new(), scale("SWAPS", 8), scale("REQUESTS", 8000));
    let background = corpus(1, 200_000, 3000);
    // Each version has its own count for the phrase, which shows whose table answered.
    let publish = |count: usize| {
        home.write("corpus.txt", format!("{background}\n\n{}", "red wine. ".repeat(count)));
        home.run("train corpus.txt --language en --keep 1");
        (home.version("en"), count)
    };
    let mut published = BTreeMap::from([publish(10)]);
    let server = home.serve("");
    let (seen, answered, done, mut footprints) =
        (Mutex::new(BTreeMap::new()), AtomicUsize::new(0), AtomicBool::new(false), Vec::new());
    std::thread::scope(|scope| {
        let ask = || {
            while !done.load(Relaxed) {
                let reply = server
                    .post(
                        "/segment/batch",
                        json!({"texts": ["red wine", "Red wine!"], "method": "paper"}),
                    )
                    .json();
                let counts = [0, 1].map(|text| {
                    reply["results"][text]["units"][0]["count"].as_u64().unwrap() as usize
                });
                let version = reply["model"]["version"].as_str().unwrap().to_owned();
                assert_eq!(counts, [*seen.lock().unwrap().entry(version).or_insert(counts[0]); 2]);
                answered.fetch_add(1, Relaxed);
            }
        };
        let clients = [(); 3].map(|()| scope.spawn(ask));
        for swap in 1..=swaps {
            let (version, count) = publish(10 + swap);
            let has_failed = || clients.iter().any(|client| client.is_finished());
            eventually("the new version served", || {
                has_failed() || seen.lock().unwrap().contains_key(&version)
            });
            eventually("enough was asked", || {
                has_failed() || answered.load(Relaxed) >= requests * swap / swaps
            });
            published.insert(version, count);
            footprints.extend(cfg!(target_os = "linux").then(|| footprint(&server)));
        }
        done.store(true, Relaxed);
    });
    assert_eq!(seen.into_inner().unwrap(), published);
    println!(
        "{} requests; megabytes and files after each swap: {footprints:?}",
        answered.into_inner()
    );
    let (early, late) = footprints.split_at(footprints.len() / 2);
    let most = |part: &[(usize, usize)]| {
        part.iter().fold((0, 0), |most, now| (most.0.max(now.0), most.1.max(now.1)))
    };
    assert!(most(late).0 <= most(early).0 + 32 && most(late).1 <= most(early).1 + 4);
}

#[test]
fn models_come_and_go_while_the_starter_stays_at_hand() {
    let home = Home::new();
    let server = home.serve("");
    let names = || {
        let mut models = server.get("/models").json()["models"].take();
        models.as_array_mut().unwrap().retain(|model| model["created"].is_string());
        column(&models, "name")
    };
    assert_eq!(names(), json!([]));
    home.teach("one", &["red wine"]);
    eventually("it was loaded", || names() == json!(["one"]));
    assert_eq!(server.post("/segment", json!({"text": ""})).json()["model"]["name"], "one");
    assert_eq!(
        server.post("/segment", json!({"text": "of course", "model": "en"})).json()["units"][0]["phrase"],
        "of course"
    );
    home.teach("two", &["red wine"]);
    eventually("it was loaded", || names() == json!(["one", "two"]));
    assert_eq!(server.post("/segment", json!({"text": ""})).json()["model"]["name"], "one");
    home.run("models remove one");
    eventually("it was dropped", || names() == json!(["two"]));
}
