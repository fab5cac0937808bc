//! The tests that use the program or the library from outside. They are one binary, to link once.

mod acquire;
mod commands;
mod evaluate;
mod files;
mod frozen;
mod guards;
mod http;
mod paper;
mod phrases;
mod properties;
mod store;
mod study;
mod support;
mod swapping;
#[path = "../fuzz/targets.rs"]
mod targets;
mod training;
