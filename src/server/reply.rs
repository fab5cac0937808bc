//! A reply's bytes. One can be thirty times the size of its request, so a large one waits compressed.

use std::cell::Cell;
use std::io::{self, Write};

use axum::body::{Body, Bytes};
use axum::http::HeaderValue;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::{Serialize, Serializer};

/// From this size on, a reply is compressed, in blocks that take a moment each to unpack.
const LARGE: usize = 16 << 20;
const BLOCK: usize = 1 << 18;

pub struct Reply {
    media_type: &'static str,
    packed: Vec<Vec<u8>>,
    /// What follows the packed blocks.
    plain: Vec<u8>,
}

/// A list whose items are made as they are written, which can be done once.
pub struct Listed<'a, T>(Cell<Option<Box<dyn Iterator<Item = T> + 'a>>>);

impl<'a, T> Listed<'a, T> {
    pub fn new(items: impl Iterator<Item = T> + 'a) -> Self {
        Self(Cell::new(Some(Box::new(items))))
    }
}

impl<T: Serialize> Serialize for Listed<'_, T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.take().into_iter().flatten())
    }
}

impl Reply {
    pub fn text(media_type: &'static str, text: String) -> Self {
        Self { media_type, packed: Vec::new(), plain: text.into() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        let mut reply = Self::text("application/json", String::with_capacity(4096));
        serde_json::to_writer(&mut reply, value).expect("replies are plain data");
        reply
    }

    /// The memory that it takes.
    pub fn size(&self) -> usize {
        self.packed.iter().map(Vec::len).sum::<usize>() + self.plain.len()
    }

    #[cold]
    fn pack(&mut self) -> io::Result<()> {
        let whole = self.plain.len() / BLOCK * BLOCK;
        for block in self.plain[..whole].chunks(BLOCK) {
            self.packed.push(zstd::bulk::compress(block, 1)?.as_slice().into());
        }
        self.plain.drain(..whole);
        Ok(())
    }

    /// `held` is dropped when the client has taken the last byte.
    pub fn send(self, held: impl Send + 'static) -> Response {
        let length = self.packed.len() * BLOCK + self.plain.len();
        let last = Bytes::from_owner(Unsent(self.plain, held));
        let body = if self.packed.is_empty() {
            Body::from(last)
        } else {
            let unpack = |block: Vec<u8>| zstd::bulk::decompress(&block, BLOCK).map(Bytes::from);
            Body::from_stream(futures_util::stream::iter(
                self.packed.into_iter().map(unpack).chain([Ok(last)]),
            ))
        };
        let media_type = HeaderValue::from_static(self.media_type);
        ([(CONTENT_TYPE, media_type), (CONTENT_LENGTH, length.into())], body).into_response()
    }
}

impl Write for Reply {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.plain.len() + bytes.len() > LARGE {
            self.pack()?;
        }
        self.plain.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Unsent<T>(Vec<u8>, T);

impl<T> AsRef<[u8]> for Unsent<T> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
