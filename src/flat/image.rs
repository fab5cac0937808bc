//! A value as a file that is ready to use once it is mapped. Only the build that wrote it can read it.
//!
//! The file has the value's arrays, then the rest of it as postcard, and last where that starts. Serde
//! passes no context down, so the file at hand is kept with the thread.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};

/// Every array starts at a multiple of this.
const ALIGNMENT: u64 = 128;

thread_local! {
    static WRITING: RefCell<Option<BufWriter<File>>> = const { RefCell::new(None) };
    static READING: Cell<&'static [u8]> = const { Cell::new(&[]) };
}

/// An array as it is serialized. Outside an image, it is inline.
#[derive(Serialize, Deserialize)]
pub(super) enum Bytes<'a> {
    Inline(&'a [u8]),
    Apart { start: usize, length: usize },
}

impl Bytes<'_> {
    pub fn put<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        let start = WRITING.with_borrow_mut(|file| file.as_mut().map(|file| append(file, bytes)));
        let start = start.transpose().map_err(S::Error::custom)?;
        start
            .map_or(Bytes::Inline(bytes), |start| Bytes::Apart { start, length: bytes.len() })
            .serialize(out)
    }

    /// Its part of the image that is being read.
    pub fn mapped(self) -> Option<&'static [u8]> {
        let Self::Apart { start, length } = self else { return None };
        READING.get().get(start..)?.get(..length)
    }
}

fn append(file: &mut BufWriter<File>, bytes: &[u8]) -> io::Result<usize> {
    let start = file.stream_position()?.next_multiple_of(ALIGNMENT);
    file.seek(io::SeekFrom::Start(start))?;
    file.write_all(bytes).map(|()| start as usize)
}

pub fn write(value: &impl Serialize, file: File) -> io::Result<()> {
    WRITING.set(Some(BufWriter::new(file)));
    let (rest, file) = (postcard::to_stdvec(value), WRITING.take());
    let mut file = file.expect("it was just put there");
    let start = append(&mut file, &rest.map_err(io::Error::other)?)?;
    file.write_all(&start.to_ne_bytes())?;
    file.into_inner()?.sync_all()
}

/// `None` if the file is cut short.
pub fn read<T: Deserialize<'static>>(image: &'static [u8]) -> Option<T> {
    let (body, start) = image.split_last_chunk()?;
    READING.set(body);
    let (value, rest) =
        postcard::take_from_bytes(body.get(usize::from_ne_bytes(*start)..)?).ok()?;
    rest.is_empty().then_some(value)
}
