//! The tests that use the program or the library from outside. They are one binary, to link once.

mod acquire;
mod books;
mod cache;
mod capitals;
mod choosing;
mod commands;
mod corpus;
mod dictionaries;
mod evaluate;
mod explore;
mod files;
mod frozen;
mod guards;
mod http;
mod languages;
mod large;
mod library;
mod matching;
mod paper;
mod phrases;
mod store;
mod study;
mod subtitles;
mod support;
mod swapping;
mod training;
