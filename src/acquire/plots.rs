//! The slides' plots, as SVG.

use anyhow::Result;
use itertools::Itertools;
use plotters::prelude::*;

use super::compare::Totals;
use super::measure::Bin;

/// Colours that people with colour blindness can tell apart (Okabe and Ito).
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

/// Each corpus's candidates by rank, against their share of all the candidates' occurrences.
pub fn rank_frequency(corpora: &[Totals]) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let (ranks, most) = corpora.iter().fold((2, 2), |(ranks, most), corpus| {
        (ranks.max(corpus.counts.len()), most.max(corpus.total))
    });
    let mut chart = ChartBuilder::on(&area);
    let chart = chart.margin(16).x_label_area_size(40).y_label_area_size(70);
    let mut chart = chart.build_cartesian_2d(
        (1.0..ranks as f64).log_scale(),
        (0.5 / most as f64..1.0).log_scale(),
    )?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_label_formatter(&|rank| format!("{rank}"))
        .x_desc("rank")
        .y_desc("relative frequency")
        .draw()?;
    for (corpus, &colour) in corpora.iter().zip(COLOURS.iter().cycle()) {
        let counts = corpus.counts.iter().filter(|&&count| count > 0).sorted().rev();
        let points = counts
            .zip(1..)
            .map(|(&count, rank)| (f64::from(rank), count as f64 / corpus.total as f64));
        let line = chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
        line.label(&corpus.corpus)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerLeft)
        .background_style(WHITE)
        .draw()?;
    drop((chart, area));
    Ok(svg)
}

/// One histogram for each measure, side by side.
pub fn histograms(bins: &[Bin]) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (1080, 340)).into_drawing_area();
    area.fill(&WHITE)?;
    for (panel, bins) in
        area.split_evenly((1, 3)).iter().zip(bins.chunk_by(|a, b| a.measure == b.measure))
    {
        let mut chart = ChartBuilder::on(panel);
        let mut chart = chart
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(40)
            .build_cartesian_2d(0.0..bins.len() as f64, 0.0..1.0)?;
        let edge = |at: &f64| {
            format!(
                "{:.1e}",
                bins.get(*at as usize).map_or(bins[bins.len() - 1].to, |bin| bin.from)
            )
        };
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .x_labels(6)
            .x_label_formatter(&edge)
            .x_desc(bins[0].measure)
            .draw()?;
        for (class, (name, colour)) in
            ["expressions", "others"].into_iter().zip(COLOURS).enumerate()
        {
            let bars = bins.iter().enumerate().map(|(at, bin)| {
                let left = at as f64 + 0.1 + 0.4 * class as f64;
                Rectangle::new(
                    [(left, 0.0), (left + 0.4, [bin.expressions, bin.others][class])],
                    colour.filled(),
                )
            });
            chart.draw_series(bars)?.label(name).legend(move |(x, y)| {
                Rectangle::new([(x, y - 5), (x + 10, y + 5)], colour.filled())
            });
        }
        chart.configure_series_labels().position(SeriesLabelPosition::UpperRight).draw()?;
    }
    drop(area);
    Ok(svg)
}
