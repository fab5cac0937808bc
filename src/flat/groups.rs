//! Many short lists of numbers, in two arrays.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Column;

#[derive(Serialize, Deserialize)]
pub struct Groups {
    starts: Column<u32>,
    items: Column<u32>,
}

impl Groups {
    pub fn of_lists(lists: impl Iterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        items.shrink_to_fit();
        Self { starts: starts.into(), items: items.into() }
    }

    /// From each item with its group, which is under `count`. A group's items stay in their order.
    pub fn of_pairs(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|(group, _)| starts[group as usize + 1] += 1);
        (1..=count).for_each(|group| starts[group] += starts[group - 1]);
        let (mut next, mut items) = (starts.clone(), vec![0; starts[count] as usize]);
        pairs.for_each(|(group, item)| {
            items[next[group as usize] as usize] = item;
            next[group as usize] += 1;
        });
        Self { starts: starts.into(), items: items.into() }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The items of neighbouring groups, one group after the other.
    #[inline]
    pub fn range(&self, groups: Range<u32>) -> &[u32] {
        &self.items
            [self.starts[groups.start as usize] as usize..self.starts[groups.end as usize] as usize]
    }

    /// How many items come before the group's.
    pub fn start(&self, group: u32) -> usize {
        self.starts[group as usize] as usize
    }

    #[inline]
    pub fn get(&self, group: u32) -> &[u32] {
        self.range(group..group + 1)
    }
}
