//! The report of a convergence study.

use crate::model::Sampling;
use crate::report::{Chart, Column, Fact, Line, Report, Style, Table};
use crate::study::converge::{Convergence, ErrorAt};

/// Adds the study to a report that has said what the model is.
pub(crate) fn add(mut report: Report, sampling: &Sampling, convergence: &Convergence) -> Report {
    let Convergence { points, slope } = convergence;
    let errors = |key, heading, of: fn(&ErrorAt) -> f64| {
        Column::new(key, heading, points.iter().map(of)).style(Style::Error)
    };
    let line = |name, of: fn(&ErrorAt) -> f64| {
        Line::new(name, points.iter().map(|point| (point.samples as f64, of(point))))
    };
    let table = Table::new(
        "convergence",
        "The root mean square error over the outcomes, in a separate run at each size",
    )
    .column(Column::new("samples", "Samples", points.iter().map(|point| point.samples)))
    .column(errors("error", "Error", |point| point.error))
    .column(errors("expected_error", "Expected", |point| point.expected_error))
    .column(
        Column::new("ratio", "Ratio", points.iter().map(|point| point.error / point.expected_error))
            .style(Style::Decimals(2))
            .people_only(),
    );
    let lines =
        [line("Simulated", |point| point.error), line("Theory", |point| point.expected_error).dashed()];
    let in_words = if slope.is_nan() {
        "none, since the runs have no error".into()
    } else {
        format!("{slope:.3}; an error that falls as 1/√n has -0.5")
    };
    super::add_sampling(&mut report, sampling, "sample");
    report
        .chart(Chart::log_lines("Error against sample size", lines).axes("Samples", "Root mean square error"))
        .table(table)
        .fact(Fact::new("slope", "Slope on log axes", *slope).worded(in_words));
    report
}
