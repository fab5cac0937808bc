//! Ranks, Kendall's τ and the Kolmogorov-Smirnov test, with the conventions of SciPy.

use std::f64::consts::SQRT_2;

use itertools::Itertools;
use serde::Serialize;
use statrs::function::erf::erfc;

/// How alike two orderings are. The figures are null if either is one long tie.
#[derive(Debug, Serialize)]
pub struct Agreement {
    pub first: String,
    pub second: String,
    pub tau: Option<f64>,
    /// Two-sided.
    pub p: Option<f64>,
    /// The probability that two items have the same order in both: (1 + τ) / 2.
    pub q: Option<f64>,
}

/// From 1, lowest first. Ties share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let sorted: Vec<_> = values.iter().copied().sorted_by(f64::total_cmp).collect();
    let rank = |value: &f64| {
        (sorted.partition_point(|other| other < value)
            + sorted.partition_point(|other| other <= value)
            + 1) as f64
            / 2.0
    };
    values.iter().map(rank).collect()
}

/// τ-b, in O(n log n).
pub fn kendall((first, x): (&str, &[f64]), (second, y): (&str, &[f64])) -> Agreement {
    // Doubled ranks are whole numbers.
    let [x, y] = [x, y].map(|values| {
        ranks(values).into_iter().map(|rank| (2.0 * rank) as u64).collect::<Vec<_>>()
    });
    let pairs: Vec<_> = x.iter().copied().zip(y.iter().copied()).sorted().collect();
    let [ties_x, ties_y, ties_both] = [
        x.iter().sorted().dedup_with_count().map(|tie| tie.0).collect::<Vec<_>>(),
        y.iter().sorted().dedup_with_count().map(|tie| tie.0).collect(),
        pairs.iter().dedup_with_count().map(|tie| tie.0).collect(),
    ];
    let sum = |ties: &[usize], more: fn(f64) -> f64| {
        ties.iter().map(|&t| t as f64).map(|t| t * (t - 1.0) * more(t)).sum::<f64>()
    };
    let (n, [tied_x, tied_y, tied_both]) =
        (x.len() as f64, [&ties_x, &ties_y, &ties_both].map(|ties| sum(ties, |_| 0.5)));
    let (all, discordant) = (
        n * (n - 1.0) / 2.0,
        inversions(&mut pairs.iter().map(|pair| pair.1).collect::<Vec<_>>()) as f64,
    );
    let surplus = all - tied_x - tied_y + tied_both - 2.0 * discordant;
    let tau = (tied_x < all && tied_y < all)
        .then(|| (surplus / ((all - tied_x) * (all - tied_y)).sqrt()).clamp(-1.0, 1.0));
    let p = || {
        let fewer = discordant.min(all - discordant);
        if tied_x + tied_y == 0.0 && (n <= 33.0 || fewer <= 1.0) {
            return (2.0 * at_most_inversions(x.len(), fewer as usize)).min(1.0);
        }
        let spread = (2.0 * all * (2.0 * n + 5.0)
            - sum(&ties_x, |t| 2.0 * t + 5.0)
            - sum(&ties_y, |t| 2.0 * t + 5.0))
            / 18.0;
        let triples =
            sum(&ties_x, |t| t - 2.0) * sum(&ties_y, |t| t - 2.0) / (18.0 * all * (n - 2.0));
        erfc(surplus.abs() / (spread + tied_x * tied_y / all + triples).sqrt() / SQRT_2)
    };
    Agreement {
        first: first.into(),
        second: second.into(),
        tau,
        p: tau.map(|_| p()),
        q: tau.map(|tau| (1.0 + tau) / 2.0),
    }
}

/// Sorts `values`, and counts the pairs that were out of order.
fn inversions(values: &mut [u64]) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let (left, right) = values.split_at_mut(values.len() / 2);
    let within = inversions(left) + inversions(right);
    let across: usize =
        right.iter().map(|value| left.len() - left.partition_point(|other| other <= value)).sum();
    values.sort();
    within + across
}

/// The chance that a random order of `n` items has at most `most` inversions.
fn at_most_inversions(n: usize, most: usize) -> f64 {
    let mut chances = vec![0.0; most + 1];
    chances[0] = 1.0;
    for item in 2..=n {
        chances = (0..=most)
            .map(|count| {
                chances[(count + 1).saturating_sub(item)..=count].iter().sum::<f64>() / item as f64
            })
            .collect();
    }
    chances.iter().sum()
}

/// D and its two-sided p for two samples, neither of them empty. The p is exact up to 10,000 each.
pub fn kolmogorov_smirnov(mut a: Vec<f64>, mut b: Vec<f64>) -> (f64, f64) {
    a.sort_by(f64::total_cmp);
    b.sort_by(f64::total_cmp);
    let (n, m) = (a.len(), b.len());
    let up_to = |sample: &[f64], value: &f64| sample.partition_point(|other| other <= value);
    let widest = a
        .iter()
        .chain(&b)
        .map(|value| (up_to(&a, value) * m).abs_diff(up_to(&b, value) * n))
        .max()
        .unwrap_or(0);
    let d = widest as f64 / (n * m) as f64;
    if n * m > 100_000_000 {
        let size = ((n * m) as f64 / (n + m) as f64).sqrt();
        let term = |k: i32| {
            2.0 * (-1f64).powi(k - 1)
                * (-2.0 * (f64::from(k) * d * (size + 0.12 + 0.11 / size)).powi(2)).exp()
        };
        return (d, (1..1000).map(term).sum::<f64>().clamp(0.0, 1.0));
    }
    // The share of the ways to merge i of one sample and j of the other that get as far apart.
    let mut strayed = vec![0.0; m + 1];
    for (i, j) in (0..=n).cartesian_product(0..=m) {
        let before = i as f64 * strayed[j] + j as f64 * strayed[j.saturating_sub(1)];
        strayed[j] =
            if (i * m).abs_diff(j * n) >= widest { 1.0 } else { before / (i + j).max(1) as f64 };
    }
    (d, strayed[m])
}
