//! A list of items that have pointers. In an image, each page of them is decoded when it is first needed.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Column;
use super::image::Bytes;

const PAGE: usize = 8;

pub struct Paged<T> {
    length: usize,
    pages: Vec<OnceLock<Vec<T>>>,
    /// The pages as an image has them, and where each starts.
    encoded: &'static [u8],
    starts: Column<u64>,
}

impl<T: Deserialize<'static>> Paged<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn push(&mut self, item: T) {
        if self.length.is_multiple_of(PAGE) {
            self.pages.push(Vec::with_capacity(PAGE).into());
        }
        self.page_mut(self.length / PAGE).push(item);
        self.length += 1;
    }

    #[inline]
    fn page(&self, number: usize) -> &[T] {
        self.pages[number].get_or_init(|| {
            let bytes = &self.encoded[self.starts[number] as usize..];
            postcard::from_bytes(bytes).expect("this build wrote the image")
        })
    }

    fn page_mut(&mut self, number: usize) -> &mut Vec<T> {
        self.page(number);
        self.pages[number].get_mut().expect("it has been decoded")
    }
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { length: 0, pages: Vec::new(), encoded: &[], starts: Column::default() }
    }
}

impl<T: Deserialize<'static>> FromIterator<T> for Paged<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.push(item));
        list
    }
}

impl<T: Deserialize<'static>> Index<usize> for Paged<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        &self.page(at / PAGE)[at % PAGE]
    }
}

impl<T: Deserialize<'static>> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.page_mut(at / PAGE)[at % PAGE]
    }
}

impl<T: Serialize + Deserialize<'static>> Serialize for Paged<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut starts, mut encoded) = (Vec::new(), Vec::new());
        for number in 0..self.pages.len() {
            starts.push(encoded.len() as u64);
            encoded =
                postcard::to_extend(self.page(number), encoded).map_err(ser::Error::custom)?;
        }
        (self.length, Column::from(starts), Column::from(encoded)).serialize(out)
    }
}

impl<'de, T> Deserialize<'de> for Paged<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (length, starts, encoded) = <(usize, Column<u64>, Bytes)>::deserialize(input)?;
        let encoded = encoded.mapped().ok_or_else(|| de::Error::custom("pages need an image"))?;
        Ok(Self {
            length,
            pages: starts.iter().map(|_| OnceLock::new()).collect(),
            encoded,
            starts,
        })
    }
}
