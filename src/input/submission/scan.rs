//! Walks a file block by block, and notes each table or sequence that a block could be.
//!
//! Each block is tried as alternating lines, then as a grid, then as a vector. Every attempt uses up the records
//! that it looked at, so the time is linear in the file.

use std::io::{self, BufRead};
use std::ops::Range;

use super::candidate::{Candidate, Finds, Lines};
use super::grid::{Grid, OUTCOME_HEADINGS, is_row, is_summary};
use super::headings::{mentions, titles};
use super::names::{offset, resolve, row_name, unclear};
use super::numeral::Numeral;
use super::records::{Record, Records};
use super::sample::{Table, Unreadable};
use super::sequence::{Follower, SHORTEST};
use super::table::total;
use super::vector::{Alternating, Wrapping, is_table, labels, positions, without_strays};
use super::vocabulary::{Kind, Name, Vocabulary};
use crate::model::prose::counted;

/// What is left to do with a block once its opening has been seen.
enum Plan<'a> {
    /// Nothing: skip so many records.
    Skip(usize),
    /// Follow columns down a grid: a column of numbers, or the names if there is none.
    Down {
        skip: usize,
        width: usize,
        wording: u64,
        columns: Vec<(Option<usize>, Follower<'a>)>,
    },
    Across(Wrapping, Box<Follower<'a>>),
}

struct Scan<'a> {
    vocabulary: &'a Vocabulary,
    finds: Finds,
    /// The line of text before the block.
    above: String,
    /// A vector of outcomes, which labels the vectors of its length that follow.
    labels: Vec<i64>,
}

pub(super) fn scan(text: impl BufRead, vocabulary: &Vocabulary) -> io::Result<Finds> {
    let mut records = Records::new(text, vocabulary);
    let mut scan = Scan { vocabulary, finds: Finds::default(), above: String::new(), labels: Vec::new() };
    while let view @ [first, ..] = records.view()? {
        let plan = if first.is_text() { Plan::Skip(1) } else { scan.block(view) };
        scan.above.clone_from(&first.text);
        let followers = match plan {
            Plan::Skip(count) => {
                scan.finds.numbers += view[..count].iter().map(|record| record.numbers.len()).sum::<usize>();
                records.skip(count);
                continue;
            }
            Plan::Down { skip, width, wording, mut columns } => {
                records.skip(skip);
                let mut started = false;
                records.stream(|row| {
                    let belongs = !std::mem::replace(&mut started, true)
                        || (is_row(row, width) && row.wording == wording);
                    for (column, follower) in columns.iter_mut().filter(|_| belongs) {
                        match *column {
                            Some(column) => follower.numbers(row, &row.numbers[column..=column]),
                            None => follower.names(row, row_name(row, vocabulary).as_slice()),
                        }
                    }
                    belongs
                })?;
                columns.into_iter().map(|(_, follower)| follower).collect()
            }
            Plan::Across(mut wrapping, mut follower) => {
                records.stream(|record| {
                    let belongs = wrapping.admits(record);
                    match belongs {
                        true if record.names.is_empty() => follower.numbers(record, &record.numbers),
                        true => follower.names(record, &record.names),
                        false => {}
                    }
                    belongs
                })?;
                vec![*follower]
            }
        };
        scan.finish(followers, records.view()?.first());
    }
    Ok(scan.finds)
}

impl<'a> Scan<'a> {
    fn block(&mut self, view: &[Record]) -> Plan<'a> {
        if let Some(Alternating { records, labels, values }) = Alternating::find(view, self.vocabulary) {
            let lines = Lines::of(&view[..records]);
            match labels {
                Some(labels) => self.add_table(&labels, &values, true, lines, &self.title(&view[1])),
                None => self.finds.misfit(values.len(), unclear(lines, self.vocabulary)),
            }
            return Plan::Skip(records);
        }
        let Some(mut grid) = Grid::find(view, &self.above, self.vocabulary) else { return self.vector(view) };
        if let Some(first) =
            grid.second_table().and_then(|end| Grid::find(&view[..end], &self.above, self.vocabulary))
        {
            grid = first;
        }
        self.grid(&grid).unwrap_or_else(|| match self.vector(view) {
            // Rows that make no vector either are not looked at again, one fewer each time.
            Plan::Skip(count) if grid.width() <= 2 || grid.rows.len() > 64 => {
                Plan::Skip(count.max(grid.rows.len()))
            }
            plan => plan,
        })
    }

    /// Nothing if the grid is really a wrapped vector, or means nothing.
    fn grid(&mut self, grid: &Grid) -> Option<Plan<'a>> {
        let (width, vocabulary) = (grid.width(), self.vocabulary);
        let outcome_columns: Vec<usize> = (0..width).filter(|&column| grid.holds_outcomes(column)).collect();
        let all_outcomes = outcome_columns.len() == width
            && grid.core_rows().iter().all(|row| row.cells() == width && !row.inner_words);
        if grid.has_steps() {
            return Some(
                self.down(grid, outcome_columns.into_iter().filter(|&column| !grid.is_counter(column))),
            );
        }
        let wide = if vocabulary.kind == Kind::Scores { 5 } else { 3 };
        let lone_vector = matches!(grid.rows, [row] if width > 3
            || (row.cells() == width && [vocabulary.size(), self.labels.len()].contains(&width)));
        if lone_vector || (all_outcomes && width >= wide && !self.has_titles(grid)) {
            return None;
        }
        if self.labelled_table(grid) || self.bare_columns(grid) {
            return Some(Plan::Skip(grid.rows.len()));
        }
        let is_sequence = grid.rows.len() >= SHORTEST && !outcome_columns.is_empty();
        let is_wrapped = width > 2 && all_outcomes && !self.has_titles(grid);
        if width == 1 && !is_sequence {
            self.unexplained(grid.rows);
        }
        (is_sequence && !is_wrapped).then(|| self.down(grid, outcome_columns.into_iter()))
    }

    /// Whether each column has a heading of its own.
    fn has_titles(&self, grid: &Grid) -> bool {
        titles(&self.above).len() == grid.width() && mentions(&self.above, &OUTCOME_HEADINGS)
    }

    /// Plans to follow these columns, or the rows' names if there are none.
    fn down(&self, grid: &Grid, columns: impl Iterator<Item = usize>) -> Plan<'a> {
        let mut columns: Vec<Option<usize>> = columns.map(Some).collect();
        let is_headed =
            |column: &Option<usize>| column.is_some_and(|at| mentions(&grid.headings[at], &OUTCOME_HEADINGS));
        if self.vocabulary.column.is_none() && columns.iter().any(is_headed) {
            columns.retain(is_headed);
        }
        if columns.is_empty() {
            columns.push(None);
        }
        let follow = |column: Option<usize>| {
            let opening = grid.core_rows().iter().filter_map(|row| Some(row.numbers[column?].value));
            (column, Follower::new(column.map_or("", |at| &grid.headings[at]), opening, self.vocabulary))
        };
        let mut skip = grid.rows.iter().take_while(|row| !grid.is_worded_as_usual(row)).count();
        // A prompt may be glued to the 0 that starts a path.
        if skip > 0 && grid.rows[skip - 1].numbers[0].value == 0.0 && grid.rows[skip].numbers[0].value != 0.0
        {
            skip -= 1;
        }
        let wording = grid.rows[grid.rows.len() / 2].wording;
        Plan::Down { skip, width: grid.width(), wording, columns: columns.into_iter().map(follow).collect() }
    }

    /// Reads a grid whose rows have labels, and says whether it was one. Names count for more than numbers.
    fn labelled_table(&mut self, grid: &Grid) -> bool {
        let vocabulary = self.vocabulary;
        let label_column = grid.label_column().filter(|_| grid.width() > 1);
        let is_named = |row: &Record| !row.names.is_empty();
        if 2 * grid.core_rows().iter().filter(|row| is_named(row)).count() > grid.core.len()
            || label_column.is_none()
        {
            let rows =
                grid.widened(|row| is_named(row) && (grid.is_worded_as_usual(row) || !is_summary(row)));
            let names: Option<Vec<Name>> =
                grid.rows[rows.clone()].iter().map(|row| row_name(row, vocabulary)).collect();
            let numbered = label_column.filter(|_| grid.core.len() > 1);
            let whole = numbered.is_none_or(|column| grid.labelled_rows(column).len() <= rows.len());
            if let Some(outcomes) = names.and_then(|names| resolve(&names, vocabulary)).filter(|_| whole) {
                self.add_columns(grid, rows, Some(&outcomes), numbered);
                return true;
            }
        }
        let Some(column) = label_column else { return false };
        let rows = grid.labelled_rows(column);
        let mut labels: Vec<i64> =
            grid.column(column, rows.clone()).iter().filter_map(Numeral::whole).collect();
        let numbers_rows = grid.is_counter(column) && grid.core_rows().iter().all(is_named);
        match offset(&grid.rows[rows.clone()], &labels, vocabulary) {
            Some(offset) => labels.iter_mut().for_each(|label| *label -= offset),
            // These are ranks, and the names that should say more do not.
            None if numbers_rows
                && grid.core_rows().iter().any(|row| row.names != grid.core_rows()[0].names) =>
            {
                return false;
            }
            None => {}
        }
        self.add_columns(grid, rows, Some(&labels), Some(column));
        true
    }

    /// Reads a grid with one row for each outcome and no labels, and says whether it was one.
    fn bare_columns(&mut self, grid: &Grid) -> bool {
        let vocabulary = self.vocabulary;
        let named = grid.core_rows().iter().filter(|row| !row.names.is_empty()).count();
        let usual = grid.widened(|row| grid.is_worded_as_usual(row) || (named > 0 && !is_summary(row)));
        let kept = without_strays(&grid.rows[usual.clone()], vocabulary);
        let start = kept.first().and_then(|first| grid.rows.element_offset(first)).unwrap_or(usual.start);
        let rows = start..start + kept.len();
        let values = grid.column(grid.width() - 1, rows.clone());
        let fits = is_table(&values, vocabulary) && (vocabulary.kind != Kind::Scores || grid.width() == 1);
        if named > 0 && (!fits || offset(kept, &positions(&values, vocabulary), vocabulary) != Some(0)) {
            if named >= SHORTEST.min(vocabulary.size()) {
                self.finds.misfit(grid.rows.len(), unclear(Lines::of(grid.rows), vocabulary));
            }
            return false;
        }
        if fits {
            self.add_columns(grid, rows, None, None);
        }
        fits
    }

    /// Adds each column of values. The label column is none, nor are the row numbers before it.
    fn add_columns(
        &mut self,
        grid: &Grid,
        rows: Range<usize>,
        labels: Option<&[i64]>,
        label_column: Option<usize>,
    ) {
        let lines = Lines::of(&grid.rows[rows.clone()]);
        let columns = match label_column {
            Some(last) if last + 1 == grid.width() => 0..last,
            Some(column) => column + 1..grid.width(),
            None => 0..grid.width(),
        };
        for column in columns {
            let (values, heading) = (grid.column(column, rows.clone()), &grid.headings[column]);
            let outcomes = labels.map_or_else(|| positions(&values, self.vocabulary), <[i64]>::to_vec);
            let table = Table::new(&outcomes, &values, labels.is_some(), heading);
            let derived = is_derived(&values) || mentions(heading, &["rank", "err"]);
            self.finds.add(Candidate { derived, ..Candidate::table(table, lines, heading, self.vocabulary) });
        }
    }

    fn vector(&mut self, view: &[Record]) -> Plan<'a> {
        let vocabulary = self.vocabulary;
        let mut wrapping = Wrapping::of(&view[0], vocabulary);
        let all = &view[..view.iter().take_while(|record| wrapping.admits(record)).count()];
        let records = without_strays(all, vocabulary);
        let values: Vec<Numeral> = records.iter().flat_map(|record| record.numbers.clone()).collect();
        let cells: usize = records.iter().map(Record::cells).sum();
        let (lines, title) = (Lines::of(records), self.title(&view[0]));
        let outcomes = values
            .iter()
            .filter(|value| value.whole().is_some_and(|whole| vocabulary.is_near(whole)))
            .count();
        if cells < 2 {
            // A lone number is no vector.
        } else if values.len() == cells && cells == self.labels.len() {
            self.add_table(&self.labels.clone(), &values, true, lines, &title);
        } else if let Some(labels) =
            labels(records.iter(), vocabulary).filter(|labels| could_head_a_table(labels, vocabulary))
        {
            self.labels = labels;
        } else if values.len() == cells && is_table(&values, vocabulary) {
            self.add_table(&positions(&values, vocabulary), &values, false, lines, &title);
        } else if cells >= SHORTEST && 4 * outcomes >= 3 * values.len() {
            let opening = values.iter().take(values.len().saturating_sub(1)).map(|value| value.value);
            return Plan::Across(
                Wrapping::of(&view[0], vocabulary),
                Box::new(Follower::new(&title, opening, vocabulary)),
            );
        } else {
            self.unexplained(records);
        }
        Plan::Skip(all.len().max(1))
    }

    /// The last word before a vector, as in `"counts": [`.
    fn title(&self, first: &Record) -> String {
        let text = if first.has_words() { &first.text } else { &self.above };
        let words = text.split([' ', '\t', '=']).take_while(|word| Numeral::parse(word).is_none());
        words.last().unwrap_or_default().to_owned()
    }

    fn add_table(
        &mut self,
        outcomes: &[i64],
        values: &[Numeral],
        labelled: bool,
        lines: Lines,
        heading: &str,
    ) {
        let table = Table::new(outcomes, values, labelled, heading);
        self.finds.add(Candidate::table(table, lines, heading, self.vocabulary));
    }

    /// Notes why a long vector is neither a table nor a sequence.
    fn unexplained(&mut self, records: &[Record]) {
        let cells: usize = records.iter().map(|record| record.numbers.len()).sum();
        let noun = self.vocabulary.noun();
        if cells >= 2 * SHORTEST {
            let (numbers, lines) = (counted(cells as u64, "number"), Lines::of(records));
            let cause = format!("the {numbers} on {lines} are neither {noun}s nor one value for each {noun}");
            self.finds.misfit(cells, Unreadable::new(cause, format!("print each {noun} beside its value")));
        }
    }

    fn finish(&mut self, followers: Vec<Follower>, next: Option<&Record>) {
        self.finds.numbers += SHORTEST;
        for follower in followers {
            match follower.finish(next) {
                Ok(found) => found.into_iter().for_each(|candidate| self.finds.add(candidate)),
                Err(why) => self.finds.misfit(usize::MAX, why),
            }
        }
    }
}

/// Whether distinct outcomes are too many, or too tidy, to be a short path or a chance row of small counts.
fn could_head_a_table(labels: &[i64], vocabulary: &Vocabulary) -> bool {
    match vocabulary.kind {
        Kind::Scores => labels.contains(&0),
        _ => 2 * labels.len() > vocabulary.size(),
    }
}

/// Whether a column is worked out from the sample, like a running total, an error or a z-score.
fn is_derived(values: &[Numeral]) -> bool {
    let last = values.last().map_or(0.0, |value| value.value);
    let running = values.is_sorted_by_key(|value| value.value)
        && [1.0, 100.0].iter().any(|whole| (last / whole - 1.0).abs() < 0.005 && total(values) > 1.5 * whole);
    running || (total(values) > 0.0 && total(values) < 0.1) || values.iter().any(|value| value.value < 0.0)
}
