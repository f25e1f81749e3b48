//! The report for a terminal, 100 columns wide.
//!
//! Each part becomes a list of lines, and a blank line parts them. Only preformatted lines may be longer,
//! since a command has to stay whole to be copied. Charts are left out.

mod table;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::escape::terminal_safe;
use super::grid::Grid;
use super::wording::{self, Tone};
use super::{Block, Report};
use crate::model::Verdict;

const WIDTH: usize = 100;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let pen = Pen { coloured: report.coloured };
    let verdict = report.verdict.as_ref().map_or_else(Vec::new, |verdict| pen.verdict(verdict));
    let mut parts = vec![pen.styled_lines(&report.title, BOLD)];
    parts.extend(report.flat_blocks().map(|block| pen.block(block, report)));
    parts.insert(if report.verdict_first { 1 } else { parts.len() }, verdict);
    parts.push(notes(report));
    writeln!(out, "{}", joined(parts))
}

/// The body and the notes, without colour.
pub(super) fn without_verdict(report: &Report) -> String {
    let pen = Pen { coloured: false };
    joined(report.flat_blocks().map(|block| pen.block(block, report)).chain([notes(report)]))
}

fn joined(parts: impl IntoIterator<Item = Vec<String>>) -> String {
    let parts = parts.into_iter().filter(|lines| !lines.is_empty());
    parts.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

fn notes(report: &Report) -> Vec<String> {
    report.notes.iter().flat_map(|note| hanging("Note: ", note)).collect()
}

/// Writes lines with or without a terminal's colours.
#[derive(Clone, Copy)]
struct Pen {
    coloured: bool,
}

impl Pen {
    fn paint(self, text: &str, style: Style) -> String {
        if self.coloured && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.into() }
    }

    fn styled_lines(self, text: &str, style: Style) -> Vec<String> {
        hanging("", text).iter().map(|line| self.paint(line, style)).collect()
    }

    fn block(self, block: &Block, report: &Report) -> Vec<String> {
        match block {
            Block::Heading(text) => {
                let mut lines = self.styled_lines(text, BOLD);
                lines.push(self.paint(&"═".repeat(text.width().min(WIDTH)), DIM));
                lines
            }
            Block::Paragraph(text) => hanging("", text),
            Block::Bullets(items) => bullets(items),
            Block::Preformatted(text) => {
                terminal_safe(text).lines().map(|line| format!("    {line}").trim_end().into()).collect()
            }
            Block::Facts(facts) => labelled(&wording::facts(facts)),
            Block::Table(table) => {
                Grid::of(table, report).map_or_else(Vec::new, |grid| table::lines(&grid, self))
            }
            Block::Chart(_) | Block::SideBySide(_) => Vec::new(),
        }
    }

    fn verdict(self, verdict: &Verdict) -> Vec<String> {
        let mut lines =
            self.styled_lines(&wording::headline(verdict), colour(Tone::of(verdict.status)).bold());
        lines.extend(hanging("", &verdict.summary));
        lines.extend(bullets(&wording::findings(verdict)));
        lines.extend(wording::blind_spots(verdict).iter().flat_map(|text| hanging("", text)));
        lines
    }
}

fn colour(tone: Tone) -> Style {
    match tone {
        Tone::Pass => AnsiColor::Green.on_default(),
        Tone::Fail => AnsiColor::Red.on_default(),
        Tone::Unsure => AnsiColor::Yellow.on_default(),
    }
}

fn bullets(items: &[String]) -> Vec<String> {
    items.iter().flat_map(|item| hanging("  - ", item)).collect()
}

/// Values lined up after their labels. A label too long for that stands on a line of its own.
fn labelled(pairs: &[(String, String)]) -> Vec<String> {
    let widths = pairs.iter().map(|(label, _)| label.width());
    let width = widths.filter(|&width| width <= WIDTH / 2).max().unwrap_or(0);
    let lines = |(label, value): &(String, String)| match width.checked_sub(label.width()) {
        Some(slack) => hanging(&format!("{label}{}  ", " ".repeat(slack)), value),
        None => [hanging("", label), hanging(&" ".repeat(width + 2), value)].concat(),
    };
    pairs.iter().flat_map(lines).collect()
}

/// Wraps `text` after `lead`, with its later lines indented to match.
fn hanging(lead: &str, text: &str) -> Vec<String> {
    let indent = " ".repeat(lead.width());
    let lines = wrapped(&terminal_safe(text), WIDTH - indent.len()).into_iter().enumerate();
    lines.map(|(index, line)| format!("{}{line}", if index == 0 { lead } else { &indent })).collect()
}

/// Breaks at spaces where it can, and never at a hyphen, so that options and ids stay whole.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    if text.is_empty() {
        return Vec::new();
    }
    let options = Options::new(width)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}
