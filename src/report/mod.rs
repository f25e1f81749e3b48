//! One report, many renderers.
//!
//! A [`Report`] is plain data: facts, tables, charts, a verdict and notes. Renderers lay it out and
//! reach no conclusions of their own. Every string in a report is taken to be a user's text, and each
//! renderer escapes it for its medium, so callers never do.

mod autograder;
mod chart;
mod csv;
mod document;
mod escape;
mod grid;
mod html;
mod json;
mod markdown;
mod style;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod wording;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use chart::{Chart, Estimates, Line};
pub(crate) use document::{Block, Fact, Report};
pub(crate) use escape::terminal_safe;
pub(crate) use style::Style;
pub(crate) use table::{Column, Table};

/// What a report can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Csv,
    Json,
    Markdown,
    Html,
    Svg,
    Gradescope,
    Junit,
}

impl Format {
    /// The file extensions that name a format.
    pub(crate) const EXTENSIONS: [(&str, Self); 9] = [
        ("txt", Self::Text),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("md", Self::Markdown),
        ("markdown", Self::Markdown),
        ("html", Self::Html),
        ("htm", Self::Html),
        ("svg", Self::Svg),
        ("xml", Self::Junit),
    ];

    /// The format that a file's extension names, in any letter case.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::EXTENSIONS
            .iter()
            .find(|(name, _)| extension.eq_ignore_ascii_case(name))
            .map(|&(_, format)| format)
    }
}

/// Writes a report and flushes `out`, which need not be buffered.
///
/// CSV needs a table and SVG a chart: see [`Report::has_table`] and [`Report::has_chart`].
pub(crate) fn render(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    match format {
        Format::Text => text::write(report, out),
        Format::Csv => csv::write(report, out),
        Format::Json => json::write(report, out),
        Format::Markdown => markdown::write(report, out),
        Format::Html => html::write(report, out),
        Format::Svg => match report.main_chart() {
            Some(chart) => writeln!(out, "{}", chart.svg(chart::FULL_WIDTH).into_string()),
            None => Err(io::Error::other("this report has no chart")),
        },
        Format::Gradescope => autograder::write_gradescope(report, out),
        Format::Junit => autograder::write_junit(report, out),
    }?;
    out.flush()
}
