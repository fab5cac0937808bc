//! Limits, keys, origins, logs and shutdown.

use std::collections::BTreeSet;
use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Home, Reply, Server, assert_has, epub, eventually, rest_of};

#[test]
fn a_limit_gives_the_size_and_the_limit() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("");
    let text = "a".repeat((16 << 20) + 1);
    server
        .post("/segment", json!({"text": text}))
        .is_error(413, "16777217 bytes, and the limit is 16777216");
    server
        .post("/segment/batch", json!({"texts": vec![""; 10_001]}))
        .is_error(422, "10001 texts, and the limit is 10000");
    // The client sends all of it before it reads, and must still get the answer.
    server
        .call("POST", "/study", &[], text.repeat(4))
        .is_error(413, "67108868 bytes, and the limit is 67108864");
    server.get(&format!("/lexicon?q={}", &text[..1001])).is_error(422, "1001 characters");
    server.get("/lexicon?limit=1001").is_error(422, "the limit is 1000");
}

#[test]
fn a_file_that_cannot_be_read_gets_its_cause() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("--max-upload 1MiB");
    let (book, spaces) = (epub("One.", "Two.", &[]), vec![b' '; 2 << 20]);
    let locked = b"<encryption><CipherReference URI='a.xhtml'/></encryption>";
    for path in ["/extract", "/study"] {
        server.upload(path, "a.pdf", b"%PDF-1.7", &[]).is_error(422, "PDF");
        server.upload(path, "a.epub", &book[..book.len() / 2], &[]).is_error(422, "damaged");
        server
            .upload(path, "a.epub", &epub("", "", &[("META-INF/encryption.xml", locked)]), &[])
            .is_error(422, "encrypted");
        server
            .upload(path, "a.epub", &epub("", "", &[("padding", &spaces)]), &[])
            .is_error(413, "1048576");
        server
            .upload(path, "a.txt.zst", &zstd::encode_all(&spaces[..], 1).unwrap(), &[])
            .is_error(413, "1048576");
        server.upload(path, "a.txt", b"caf\xe9", &[]).is_error(422, "`encoding`");
    }
    assert_eq!(
        server.upload("/extract", "a.txt", b"caf\xe9", &[("encoding", "latin1")]).json()["chapters"]
            [0]["text"],
        "café"
    );
}

#[test]
fn keys_are_required_and_nothing_private_is_logged() {
    let home = Home::knowing(&["of course"]);
    home.write("keys", "\u{feff}sesame-one\r\n\r\nsesame-two\r\n");
    let server = home.serve("--api-key-file keys");
    let with = |key: &str, path: &str| server.call("GET", path, &[("authorization", key)], ());
    for wrong in ["", "Bearer ", "Bearer sesame", "Bearer sesame-one1", "Basic sesame-one"] {
        with(wrong, "/models").is_error(401, "API key");
    }
    assert_eq!(
        ["/", "/healthz", "/readyz", "/metrics"].map(|path| server.get(path).status),
        [200, 200, 200, 401]
    );
    let headers = [("authorization", "bearer sesame-two"), ("x-request-id", "trace-7")];
    for path in ["/lexicon?q=secret", "/lexicon/secret", "/secret", "/lexicon?secret=1"] {
        with("Bearer sesame-one", path);
    }
    assert_eq!(
        server.call("POST", "/segment", &headers, r#"{"text": "secret"}"#).headers["x-request-id"],
        "trace-7"
    );
    eventually("the request was logged", || server.log().contains("\"request_id\":\"trace-7\""));
    let (log, metrics) = (server.log(), with("Bearer sesame-one", "/metrics").text);
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    assert_has(&metrics, "phrasewise_requests_total{route=\"/lexicon/{id}\",status=\"404\"} 1");
    assert!(
        !["secret", "sesame"]
            .iter()
            .any(|private| log.contains(private) || metrics.contains(private))
    );
    home.fails("serve --api-key ''", "empty");
}

#[test]
fn each_client_has_its_own_rate_limit() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("--rate-limit 1 --behind-proxy");
    let from =
        |addresses: &str| server.call("GET", "/models", &[("x-forwarded-for", addresses)], ());
    let refused = (0..100)
        .map(|claim| from(&format!("192.0.2.{claim}, 198.51.100.1")))
        .find(|reply| reply.status == 429)
        .unwrap();
    assert_eq!(refused.headers["retry-after"], "1");
    assert_eq!((from("198.51.100.2").status, server.get("/healthz").status), (200, 200));
}

#[test]
fn only_local_and_named_origins_are_admitted() {
    let home = Home::knowing(&["of course"]);
    let server = home.serve("--allow-origin https://Reader.example/ --api-key k");
    let origins = [
        ("http://localhost:3000", true),
        ("http://[::1]:5", true),
        ("https://reader.example", true),
        ("http://localhost.example", false),
        ("null", false),
    ];
    for (origin, is_admitted) in origins {
        let preflight = server.call(
            "OPTIONS",
            "/segment",
            &[("origin", origin), ("access-control-request-method", "POST")],
            (),
        );
        let error = server.call("GET", "/models", &[("origin", origin)], ());
        assert_eq!((preflight.status, error.status), (200, 401));
        assert_eq!(
            [preflight, error]
                .map(|reply| reply.headers.contains_key("access-control-allow-origin")),
            [is_admitted; 2],
            "{origin}"
        );
    }
}

#[test]
fn large_replies_are_compressed() {
    let home = Home::knowing(&["of course"]);
    let (server, mut head) = (home.serve(""), [0; 600]);
    std::io::Read::read_exact(
        &mut server.begin("GET /openapi.json HTTP/1.1\r\nAccept-Encoding: gzip\r\n\r\n"),
        &mut head,
    )
    .unwrap();
    assert_has(String::from_utf8_lossy(&head), "content-encoding: gzip");
}

#[test]
fn slow_clients_and_too_many_clients_are_cut_off() {
    let home = Home::knowing(&["of course"]);
    let impatient = home.serve("--timeout 0.2");
    assert_eq!(rest_of(impatient.begin("GET /healthz HTTP/1.1\r\nHost")), "");
    let server = home.serve("--max-connections 2 --timeout 600");
    let idle = [server.begin(""), server.begin("")];
    assert_has(rest_of(server.begin("GET /models HTTP/1.1\r\n\r\n")), "limit of 2 connections");
    drop(idle);
    eventually("there was room again", || server.get("/models").status == 200);
}

#[test]
fn sigterm_lets_an_open_request_finish_but_not_for_ever() {
    let home = Home::knowing(&["of course"]);
    for (drain, finishes) in [("600", true), ("0.2", false)] {
        let mut server = home.serve(&format!("--drain {drain} --timeout 600"));
        let body = json!({"text": " ".repeat(100_000)}).to_string();
        let mut open = server.begin(&format!(
            "POST /segment HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}",
            body.len(),
            &body[..50_000]
        ));
        eventually("the body began", || server.metric("pending_bytes") > Some(0.0));
        home.shell(&format!("kill -TERM {}", server.child.id())).status().unwrap();
        eventually("it drained", || server.log().contains("draining"));
        if finishes {
            open.write_all(&body.as_bytes()[50_000..]).unwrap();
            assert_has(rest_of(open.try_clone().unwrap()), "200 OK");
        }
        assert!(server.child.wait().unwrap().success());
    }
}

/// The usual request for an operation, with `model` where it has one.
fn ask(server: &Server, path: &str, model: &str, headers: &[(&str, &str)]) -> Reply {
    match path {
        "/segment" | "/predictability" | "/study" => {
            server.call("POST", path, headers, json!({"text": "a", "model": model}).to_string())
        }
        "/segment/batch" => {
            server.call("POST", path, headers, json!({"texts": [], "model": model}).to_string())
        }
        "/extract" => server.upload(path, "a.txt", b"a", &[]),
        "/collocates" => server.call("GET", &format!("{path}?q=of&model={model}"), headers, ()),
        _ => server.call(
            "GET",
            &format!("{}?model={model}", path.replace("{id}", "ZW4gb2YgY291cnNl")),
            headers,
            (),
        ),
    }
}

#[test]
fn every_documented_status_is_produced() {
    let (home, broken) = (Home::knowing(&["of course"]), Home::knowing(&["of course"]));
    broken.write(&format!("store/en/{}/manifest.json", broken.version("en")), "");
    let (usual, keyed, limited) =
        (home.serve(""), home.serve("--api-key k"), home.serve("--rate-limit 1"));
    let (impatient, full, damaged) = (
        home.serve("--timeout 0.05"),
        home.serve("--max-pending 50KB --timeout 600"),
        broken.serve(""),
    );
    let _hog = full.begin(&format!(
        "POST /segment HTTP/1.1\r\nContent-Length: 99999\r\n\r\n{}",
        " ".repeat(50_000)
    ));
    eventually("the server was full", || full.metric("pending_bytes") == Some(50_000.0));
    assert_eq!(ask(&full, "/segment", "en", &[]).status, 200);

    for (path, item) in usual.get("/openapi.json").json()["paths"].as_object().unwrap() {
        let (method, operation) = item.as_object().unwrap().iter().next().unwrap();
        let mut replies = vec![
            ask(&usual, path, "en", &[("if-none-match", "*")]),
            ask(&usual, path, "en", &[]),
            ask(&usual, path, "fi", &[]),
        ];
        replies.extend(
            [&keyed, &damaged]
                .into_iter()
                .chain([&limited; 20])
                .map(|server| ask(server, path, "en", &[])),
        );
        let foreign = rest_of(usual.begin(&format!(
            "{} {path} HTTP/1.0\r\nHost: other.example\r\n\r\n",
            method.to_uppercase()
        )));
        let mut raw = vec![foreign[9..12].to_owned()];
        if method == "post" {
            let unknown_field = if path == "/extract" {
                usual.upload(path, "a", b"", &[("x", "")])
            } else {
                usual.post(path, json!({"x": 1}))
            };
            replies.extend([usual.call("POST", path, &[], "{"), unknown_field]);
            let promise =
                |server: &Server, length: u32| {
                    rest_of(server.begin(&format!(
                        "POST {path} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n"
                    )))
                };
            raw.extend(
                [promise(&impatient, 9), promise(&usual, 1 << 30), promise(&full, 99_999)]
                    .map(|reply| reply[9..12].to_owned()),
            );
        } else {
            replies.push(ask(&usual, path, "en&method=none", &[]));
        }
        assert!(
            replies
                .iter()
                .filter(|reply| [429, 503].contains(&reply.status))
                .all(|reply| reply.headers.contains_key("retry-after"))
        );
        let produced: BTreeSet<_> =
            replies.iter().map(|reply| reply.status.to_string()).chain(raw).collect();
        assert_eq!(
            produced,
            operation["responses"].as_object().unwrap().keys().cloned().collect(),
            "{path}"
        );
    }
}

#[test]
fn a_foreign_host_name_is_refused() {
    let home = Home::new();
    let status = |server: &Server, headers: &str| {
        let reply = rest_of(
            server
                .begin(&format!("GET /models HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n")),
        );
        reply[9..12].parse::<u16>().unwrap()
    };
    let server = home.serve("--allow-origin https://reader.example");
    for host in [
        "localhost:8080",
        "app.localhost",
        "127.0.0.1",
        "[::1]:80",
        "Reader.example",
        "other.example\r\nVia: 1.1 proxy",
    ] {
        assert_eq!(status(&server, &format!("Host: {host}")), 200, "{host}");
    }
    for host in
        ["other.example", "localhost.other.example", "other.example\r\nX-Forwarded-For: 127.0.0.1"]
    {
        assert_eq!(status(&server, &format!("Host: {host}")), 403, "{host}");
    }
    for (options, expected) in [
        ("--behind-proxy", 200),
        ("--allow-host other.example", 200),
        ("--behind-proxy --allow-host own.example", 403),
    ] {
        assert_eq!(status(&home.serve(options), "Host: other.example"), expected, "{options}");
    }
}

#[test]
fn probes_are_answered_at_the_limit_of_connections() {
    let home = Home::new();
    let server = home.serve("--max-connections 1 --timeout 600");
    let _idle: Vec<_> = (0..300).map(|_| server.begin("GET /")).collect();
    assert_eq!(
        ["/healthz", "/readyz", "/models"].map(|path| server.get(path).status),
        [200, 200, 503]
    );
}

#[test]
fn nesting_and_rows_are_refused_before_they_take_memory() {
    let home = Home::knowing(&["of course"]);
    let (server, packed) =
        (home.serve(""), |text: String| zstd::encode_all(text.as_bytes(), 1).unwrap());
    server
        .upload("/extract", "a.md.zst", &packed(">".repeat(40 << 20)), &[])
        .is_error(422, "nests");
    server
        .upload("/extract", "a.jsonl.zst", &packed("{\"text\":\"a\"}\n".repeat(3 << 20)), &[])
        .is_error(413, "limit");
    for (known, cause) in [("a\n", "rows"), ("a,", "cells")] {
        server
            .upload("/study", "a.txt", b"a", &[("known", &known.repeat(20 << 20))])
            .is_error(422, cause);
    }
    let many = format!("[{}\"\"]", "\"\",".repeat(20 << 20));
    for (path, field) in [("/study", "known"), ("/segment", "never")] {
        server
            .call("POST", path, &[], format!("{{\"text\": \"a\", \"{field}\": {many}}}"))
            .is_error(422, "limit");
    }
    for (name, text) in
        [("a.md.zst", "- - *a* [\n".repeat(1 << 19)), ("a.html.zst", "<b>&lt;".repeat(4 << 20))]
    {
        server.upload("/extract", name, &packed(text), &[]).json();
    }
    if let Ok(status) = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())) {
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        assert!(peak.parse::<u64>().unwrap() < 800_000, "{peak} kB");
    }
}
