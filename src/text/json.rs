//! JSON strings as JavaScript writes them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// A JSON string in which half a surrogate pair becomes U+FFFD, which is as wide in every unit.
#[derive(Clone, Debug, Default)]
pub struct JsonText(pub String);

impl AsRef<str> for JsonText {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for JsonText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for JsonText {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, given: &str) -> Result<Self, E> {
        Ok(Self(given.into()))
    }

    fn visit_bytes<E: Error>(self, given: &[u8]) -> Result<Self, E> {
        if let Ok(text) = simdutf8::basic::from_utf8(given) {
            return Ok(Self(text.to_owned()));
        }
        let mut bytes = given.to_vec();
        for at in memchr::memchr_iter(0xed, given) {
            if let Some(half @ [_, 0xa0..=0xbf, 0x80..=0xbf]) = bytes.get_mut(at..at + 3) {
                half.copy_from_slice("\u{fffd}".as_bytes());
            }
        }
        String::from_utf8(bytes).map(Self).map_err(|_| E::custom("the text is not UTF-8"))
    }
}
