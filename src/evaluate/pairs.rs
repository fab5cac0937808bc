//! The paper's second evaluation: people choose between overlapping segments of two methods.

use std::io::Write;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Contender, Segmenter, percent, tenths};
use crate::find::Finder;
use crate::formats::Passage;
use crate::formats::sheet::{Sheet, guard};
use crate::text::sentences;

/// A sentence, and in random order the two segments, each with its method.
pub struct Pair {
    sentence: String,
    sides: [(String, Contender); 2],
}

#[derive(Debug, Serialize)]
pub struct Preference {
    pub method: String,
    pub chosen: u64,
    pub judged: u64,
    pub preference: f64,
    /// Against an even split, with one degree of freedom.
    pub chi2: f64,
    pub p: f64,
}

/// Up to `count` pairs of segments of three words or more that mostly, but not wholly, overlap.
pub fn draw(
    finder: &Finder,
    passages: &[Passage],
    contenders: [Contender; 2],
    count: usize,
    seed: u64,
) -> Vec<Pair> {
    let segmenters = contenders.map(|contender| Segmenter::new(finder, contender, None));
    let (mut random, mut tokens, mut drawn, mut seen) =
        (fastrand::Rng::with_seed(seed), Vec::new(), Vec::new(), 0);
    for passage in passages {
        passage.tokenize(&finder.language, &mut tokens);
        let [first, second] = segmenters.each_ref().map(|segmenter| {
            let units = segmenter.units(&passage.text, &tokens, &[]).into_iter();
            units
                .filter(|pieces| pieces.len() == 1 && pieces[0].len() > 2)
                .flatten()
                .collect::<Vec<_>>()
        });
        let spell = |span: &Range<usize>| {
            let text =
                &passage.text[tokens[span.start].span().start..tokens[span.end - 1].span().end];
            text.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let sentences: Vec<_> = sentences(&tokens).collect();
        for a in &first {
            let overlapping = second[second.partition_point(|b| b.end <= a.start)..]
                .iter()
                .take_while(|b| b.start < a.end);
            let shared = |b: &Range<usize>| a.end.min(b.end) - a.start.max(b.start);
            for b in overlapping.filter(|&b| a != b && 2 * shared(b) > a.len().max(b.len())) {
                // Reservoir sampling gives every pair the same chance.
                seen += 1;
                let place = if seen <= count { seen - 1 } else { random.usize(..seen) };
                if place < count {
                    let mut sides = [(spell(a), contenders[0]), (spell(b), contenders[1])];
                    random.shuffle(&mut sides);
                    drawn.push(Pair {
                        sentence: spell(&sentences[sentences.partition_point(|s| s.end < a.end)]),
                        sides,
                    });
                    if seen > count {
                        drawn.swap_remove(place);
                    }
                }
            }
        }
    }
    random.shuffle(&mut drawn);
    drawn
}

/// The judges get `sheet`. Only `key` tells which method is which.
pub fn write(pairs: &[Pair], sheet: impl Write, key: impl Write) -> Result<()> {
    let (mut sheet, mut key) = (csv::Writer::from_writer(sheet), csv::Writer::from_writer(key));
    sheet.write_record(["item", "sentence", "a", "b", "choice"])?;
    key.write_record(["item", "a", "b"])?;
    for (Pair { sentence, sides: [a, b] }, item) in pairs.iter().zip(1..) {
        sheet.write_record([
            format!("{item}"),
            guard(sentence),
            guard(&a.0),
            guard(&b.0),
            String::new(),
        ])?;
        key.write_record([format!("{item}"), a.1.name(), b.1.name()])?;
    }
    sheet.flush()?;
    Ok(key.flush()?)
}

/// Rows without a choice are left out. Several judges' rows for one item all count.
pub fn tally(sheet: &str, key: &str) -> Result<Vec<Preference>> {
    let (sheet, key) = (Sheet::parse(sheet, &["item", "choice"])?, Sheet::parse(key, &["item"])?);
    let columns = |sheet: &Sheet, names: &[&str]| {
        names.iter().map(|name| sheet.named(name)).collect::<Option<Vec<_>>>()
    };
    let in_sheet = columns(&sheet, &["item", "choice"])
        .context("the sheet needs its columns item and choice")?;
    let in_key =
        columns(&key, &["item", "a", "b"]).context("the key needs its columns item, a and b")?;
    let sides: HashMap<_, _> = key
        .rows
        .iter()
        .map(|row| (row.get(in_key[0]), [row.get(in_key[1]), row.get(in_key[2])]))
        .collect();
    let mut chosen: std::collections::BTreeMap<_, u64> =
        sides.values().flatten().map(|&method| (method, 0)).collect();
    ensure!(chosen.len() == 2, "the key must name two methods, and names {}", chosen.len());
    for row in &sheet.rows {
        let side = match row.get(in_sheet[1]).to_lowercase().as_str() {
            "" => continue,
            "a" => 0,
            "b" => 1,
            other => bail!(
                "line {} of the sheet has the choice {other:?}; write a or b, or leave it empty",
                row.line
            ),
        };
        let sides = sides
            .get(row.get(in_sheet[0]))
            .with_context(|| format!("the key has no item for line {} of the sheet", row.line))?;
        *chosen.entry(sides[side]).or_default() += 1;
    }
    let judged: u64 = chosen.values().sum();
    ensure!(judged > 0, "the sheet has no choices yet; write a or b in its choice column");
    let row = |(method, chosen): (&str, u64)| {
        let chi2 = (2.0 * chosen as f64 - judged as f64).powi(2) / judged as f64;
        let p = ChiSquared::new(1.0).expect("one degree of freedom is valid").sf(chi2);
        Preference {
            method: method.into(),
            chosen,
            judged,
            preference: tenths(percent(chosen, judged)),
            chi2,
            p,
        }
    };
    Ok(chosen.into_iter().map(row).collect())
}
