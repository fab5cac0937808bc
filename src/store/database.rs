//! Records in RocksDB. A database is written once, in bulk, and only read after that.

use std::path::Path;

use anyhow::Result;
use rocksdb::{
    DB, DBCompressionType, IngestExternalFileOptions, IteratorMode, LogLevel, Options,
    SstFileWriter,
};

use crate::model::Records;

fn options() -> Options {
    let mut options = Options::default();
    // Records are already compact, and this way any build of RocksDB can read them.
    options.set_compression_type(DBCompressionType::None);
    options.set_log_level(LogLevel::Fatal);
    options.set_max_file_opening_threads(1);
    options.set_stats_dump_period_sec(0);
    options
}

pub fn write(folder: &Path, records: &Records) -> Result<()> {
    let mut options = options();
    options.create_if_missing(true);
    let database = DB::open(&options, folder)?;
    let bulk = folder.join("bulk");
    let mut writer = SstFileWriter::create(&options);
    writer.open(&bulk)?;
    records.iter().try_for_each(|(key, value)| writer.put(key, value))?;
    writer.finish()?;
    let mut ingest = IngestExternalFileOptions::default();
    ingest.set_move_files(true);
    database.ingest_external_file_opts(&ingest, vec![&bulk])?;
    drop(database);
    // These two change or go without harm, so they must not count as part of the version.
    ["LOG", "LOCK"].iter().try_for_each(|name| std::fs::remove_file(folder.join(name)))?;
    Ok(())
}

pub fn read(folder: &Path) -> Result<Records> {
    let database = DB::open_for_read_only(&options(), folder, false)?;
    let mut reading = rocksdb::ReadOptions::default();
    reading.fill_cache(false);
    let mut records = Records::new();
    for record in database.iterator_opt(IteratorMode::Start, reading) {
        let (key, value) = record?;
        records.insert(String::from_utf8(key.into())?, value.into());
    }
    Ok(records)
}
