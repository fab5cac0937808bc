//! Only what is said, once, and a paragraph for each turn.

use crate::support::Home;

#[track_caller]
fn assert_reads(name: &str, file: &str, paragraphs: &[&str]) {
    let reply = Home::new().serve("").upload("/extract", name, file.as_bytes(), &[]).json();
    assert_eq!(
        reply["chapters"][0]["text"].as_str().unwrap().split("\n\n").collect::<Vec<_>>(),
        paragraphs
    );
}

fn srt(cues: &[&str]) -> String {
    (1..)
        .zip(cues)
        .map(|(at, cue)| format!("{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{cue}\n\n"))
        .collect()
}

#[test]
fn sounds_and_speakers_are_left_out() {
    let cues = [
        "[sighs\nloudly]",
        "MR. LEE: We ran out",
        "(a bang)",
        "of (coughs) time",
        "ANN: Take",
        "- care\n- Of course: yes.",
        "♪ slow jazz ♪",
        "♪ Row the boat ♪",
        "Look: a sail.",
    ];
    assert_reads(
        "a.srt",
        &srt(&cues),
        &["We ran out of time", "Take care", "Of course: yes.", "Row the boat Look: a sail."],
    );
    assert_reads(
        "a.srt",
        &srt(&["Bo: Give", "Al: up", "Bo: no", "Al: yes", "Bo: oh", "Al: ah"]),
        &["Give", "up", "no", "yes", "oh", "ah"],
    );
}

#[test]
fn rolling_captions_count_once_and_real_repeats_every_time() {
    assert_reads(
        "a.srt",
        &srt(&["we set", "we set\n ", "we set\noff early", "off early", "off early\nin the rain"]),
        &["we set off early in the rain"],
    );
    assert_reads("a.srt", &srt(&["No.", "No.", "No."]), &["No."; 3]);
}

#[test]
fn a_new_voice_starts_a_paragraph_and_a_note_is_no_speech() {
    let file = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>I give\n\n00:02.000 --> 00:03.000\n<v.loud Bo>up and</v> <v Ann>down\n\n\
        00:03.000 --> 00:03.100\n\nNOTE check this\nline too\n\n00:03.100 --> 00:03.200\n\nlast\n00:03.200 --> 00:04.000\n<v Ann>again";
    assert_reads("a.vtt", file, &["I give", "up and", "down again"]);
}

#[test]
fn substation_alpha_gives_its_dialogue_in_order() {
    let file = "[Script Info]\r\nTitle: A\r\n\r\n[V4 Styles]\r\nFormat: Name, Fontname\r\n\r\n[Events]\r\nFormat: Marked, Start, End, Style, Name, Text\r\n\
        Dialogue: 0,0:00:03.00,0:00:04.00,Main,Bo,up, then\r\nComment: 0,0:00:01.00,0:00:02.00,Main,,no\r\n\
        Dialogue: 0,0:00:01.00,0:00:02.90,Main,Ann,{\\i1}I{\\i0}\\Nshall\\hgive{\\p1}m 0 0 l 9 9{\\p0}\r\n\
        Dialogue: 1,0:00:03.00,0:00:04.00,Main,Bo,{\\blur2}up, then\r\n";
    for name in ["a.ass", "a.SSA", "piped"] {
        assert_reads(name, file, &["I shall give", "up, then"]);
    }
}
