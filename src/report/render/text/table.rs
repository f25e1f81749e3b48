//! A table in aligned text that fits the line.
//!
//! Room is found by wrapping headings, then by wrapping words, and last by dealing the columns out over
//! several tables that each repeat the first. A number is never broken.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::pen::{BOLD, DIM, Pen, WIDTH, colour, labelled, wrapped};
use crate::report::render::grid::{Cells, Grid};

const GAP: &str = "  ";
const SHORTEST_BAR: usize = 6;
const LONGEST_BAR: usize = 16;
/// Words are not wrapped any narrower than this.
const NARROWEST_WORDS: usize = 18;

/// A column and the width that it was given.
type Fitted<'a> = (&'a Cells, usize);

pub(super) fn lines(grid: &Grid, pen: Pen) -> Vec<String> {
    let room = WIDTH - grid.bars.as_ref().map_or(0, |_| GAP.len() + SHORTEST_BAR);
    let mut lines = pen.styled_lines(&grid.caption, BOLD);
    for (index, panel) in panels(&fit(&grid.columns, room), room).iter().enumerate() {
        lines.extend((index > 0).then(String::new));
        let bars = grid.bars.as_deref().filter(|_| index == 0);
        let bar_heading =
            bars.filter(|_| grid.names_bars).map(|_| format!("Bars: {}", grid.bar_heading.to_lowercase()));
        lines.extend(panel_lines(panel, grid.rows, bars, bar_heading.as_deref(), pen));
    }
    lines.extend(grid.remark.iter().flat_map(|remark| pen.styled_lines(remark, DIM)));
    for (heading, fractions) in grid.listings() {
        lines.push(String::new());
        lines.extend(pen.styled_lines(heading, BOLD));
        lines.extend(labelled(&fractions));
    }
    lines
}

fn span(columns: &[Fitted]) -> usize {
    columns.iter().map(|(_, width)| width + GAP.len()).sum::<usize>() - GAP.len()
}

/// Narrows the columns until they fit in `room`, or can be narrowed no more.
fn fit(columns: &[Cells], room: usize) -> Vec<Fitted<'_>> {
    let widest = |cells: &Cells| cells.texts.iter().map(|text| text.width()).max().unwrap_or(0);
    let longest_word = |cells: &Cells| cells.heading.split(' ').map(str::width).max().unwrap_or(0);
    let mut fitted: Vec<Fitted> = columns
        .iter()
        .map(|cells| (cells, widest(cells).max(cells.heading.width()).clamp(1, room)))
        .collect();
    let headings_wrapped: Vec<usize> =
        columns.iter().map(|cells| widest(cells).max(longest_word(cells).min(NARROWEST_WORDS))).collect();
    let words_wrapped = (columns.iter().zip(&headings_wrapped))
        .map(|(cells, &width)| width.min(if cells.numeric { room / 2 } else { NARROWEST_WORDS }))
        .collect();
    for least in [headings_wrapped, words_wrapped] {
        for _ in room..span(&fitted) {
            let loose = fitted.iter_mut().zip(&least).filter(|((_, width), least)| width > *least);
            let Some(((_, width), _)) = loose.max_by_key(|((_, width), least)| width - *least) else { break };
            *width -= 1;
        }
    }
    fitted
}

/// Deals the columns out over as many tables as it takes.
fn panels<'a>(columns: &[Fitted<'a>], room: usize) -> Vec<Vec<Fitted<'a>>> {
    let (mut panels, mut panel) = (Vec::new(), vec![columns[0]]);
    for &column in &columns[1..] {
        if panel.len() > 1 && span(&panel) + GAP.len() + column.1 > room {
            panels.push(std::mem::replace(&mut panel, vec![columns[0]]));
        }
        panel.push(column);
    }
    panels.push(panel);
    panels
}

fn panel_lines(
    panel: &[Fitted],
    rows: usize,
    bars: Option<&[f64]>,
    bar_heading: Option<&str>,
    pen: Pen,
) -> Vec<String> {
    let mut lines = row_lines(panel, pen, true, |cells| (&cells.heading, BOLD));
    if let Some((line, heading)) = lines.last_mut().zip(bar_heading) {
        *line += &format!("{GAP}{}", pen.paint(heading, BOLD));
    }
    let rules: Vec<String> = panel.iter().map(|&(_, width)| "─".repeat(width)).collect();
    lines.push(pen.paint(&rules.join(GAP), DIM));
    let bar_width = WIDTH.saturating_sub(span(panel) + GAP.len()).min(LONGEST_BAR);
    for row in 0..rows {
        let first = lines.len();
        lines.extend(row_lines(panel, pen, false, |cells| {
            (&cells.texts[row], cells.tones[row].map_or(Style::new(), colour))
        }));
        if let Some(bars) = bars {
            lines[first] += GAP;
            lines[first] += &pen.paint(&block_bar(bars[row], bar_width), AnsiColor::Cyan.on_default());
        }
    }
    lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
    lines
}

/// One row, on as many lines as its tallest cell needs. Headings sit at the bottom, next to the rule.
fn row_lines<'a>(
    panel: &[Fitted<'a>],
    pen: Pen,
    is_heading: bool,
    cell: impl Fn(&'a Cells) -> (&'a String, Style),
) -> Vec<String> {
    let stacks: Vec<Vec<String>> =
        panel.iter().map(|&(cells, width)| wrapped(cell(cells).0, width)).collect();
    let height = stacks.iter().map(Vec::len).fold(1, usize::max);
    let line = |index: usize| {
        let pieces = panel.iter().zip(&stacks).map(|(&(cells, width), stack)| {
            let index = index.checked_sub(if is_heading { height - stack.len() } else { 0 });
            let text = index.and_then(|index| stack.get(index)).map_or("", String::as_str);
            cells.aligned(&pen.paint(text, cell(cells).1), text.width(), width)
        });
        pieces.collect::<Vec<_>>().join(GAP)
    };
    (0..height).map(line).collect()
}

/// A bar up to `width` characters long, in eighths of a character.
fn block_bar(length: f64, width: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (length * 8.0 * width as f64).round() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}
