//! An array of plain numbers, which was either built here or lies in a mapped file.

use std::borrow::Cow;
use std::ops::Deref;

use bytemuck::Pod;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::image::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub struct Column<T: Pod>(Cow<'static, [T]>);

impl<T: Pod> Column<T> {
    /// A mapped one is copied first.
    #[inline]
    pub fn to_mut(&mut self) -> &mut Vec<T> {
        self.0.to_mut()
    }
}

impl<T: Pod> Default for Column<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod> From<Vec<T>> for Column<T> {
    fn from(items: Vec<T>) -> Self {
        Self(items.into())
    }
}

impl<T: Pod> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T: Pod> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Bytes::put(bytemuck::cast_slice(self), out)
    }
}

impl<'de, T: Pod> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Bytes::deserialize(input)? {
            Bytes::Inline(bytes) => Ok(bytemuck::pod_collect_to_vec(bytes).into()),
            apart => {
                let items = apart.mapped().and_then(|bytes| bytemuck::try_cast_slice(bytes).ok());
                Ok(Self(items.ok_or_else(|| D::Error::custom("an array is out of place"))?.into()))
            }
        }
    }
}
