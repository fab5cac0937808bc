//! Measures of association: those of Kordoni (2014), and those of two things side by side.

use std::f64::consts::LN_2;

use serde::Serialize;

/// How far some words are from occurring independently, summed over their full contingency table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Association {
    /// Mutual information, in bits.
    pub mi: f64,
    pub chi2: f64,
}

impl Association {
    /// `counts[set]` is how often the words in the bit set `set` stand at their places, whatever
    /// stands at the others. So `counts[0]` is the corpus's size.
    pub fn new(counts: &[u64]) -> Self {
        let (places, total) = (counts.len().ilog2(), counts[0] as f64);
        // From "at least these words" to "exactly these".
        let mut cells: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        for bit in (0..places).map(|place| 1 << place) {
            (0..cells.len())
                .filter(|set| set & bit == 0)
                .for_each(|set| cells[set] -= cells[set | bit]);
        }
        let mut sums = Self::default();
        for (set, observed) in cells.into_iter().map(|cell| cell.max(0.0)).enumerate() {
            let share = |place: u32| {
                let present = counts[1 << place] as f64 / total;
                if set >> place & 1 == 1 { present } else { 1.0 - present }
            };
            let expected = total * (0..places).map(share).product::<f64>();
            if expected > 0.0 {
                sums.chi2 += (observed - expected).powi(2) / expected;
                sums.mi += if observed > 0.0 {
                    observed / total * (observed / expected).log2()
                } else {
                    0.0
                };
            }
        }
        sums
    }
}

/// How often two things occur, alone and together, among `total` chances.
#[derive(Clone, Copy)]
pub struct Together {
    pub both: u64,
    pub first: u64,
    pub second: u64,
    pub total: u64,
}

impl Together {
    fn expected(self) -> f64 {
        self.first as f64 * self.second as f64 / self.total as f64
    }

    /// Rychlý (2008). It is 14 at most, and does not depend on the corpus's size.
    pub fn log_dice(self) -> f64 {
        14.0 + (2.0 * self.both as f64 / (self.first + self.second) as f64).log2()
    }

    /// Pointwise mutual information, in bits.
    pub fn mi(self) -> f64 {
        (self.both as f64 / self.expected()).log2()
    }

    pub fn t_score(self) -> f64 {
        (self.both as f64 - self.expected()) / (self.both as f64).sqrt()
    }

    /// Dunning's G², over all four cells.
    pub fn log_likelihood(self) -> f64 {
        2.0 * LN_2
            * self.total as f64
            * Association::new(&[self.total, self.first, self.second, self.both]).mi
    }
}

/// The entropy, in nats, of the counts of a phrase's distinct orders. It is 0 if none occurs.
pub fn permutation_entropy(counts: &[u64]) -> f64 {
    let total = counts.iter().sum::<u64>() as f64;
    let shares = counts.iter().filter(|&&count| count > 0).map(|&count| count as f64 / total);
    shares.fold(0.0, |sum, share| sum - share * share.ln())
}
