//! An edge list: a table with one transition a row.
//!
//! The states are those that the list mentions: in numerical order if all are whole numbers, and
//! otherwise in the order of their first mention.

use std::collections::HashMap;
use std::io::Read;

use super::entries::Entries;
use super::{Options, between};
use crate::input::cells::{Row, Sheet, folded};
use crate::input::number::{FromText, Notation, is_numeric, whole};
use crate::model::prose::quoted;
use crate::model::{Chain, Error, Names, Result};

pub(super) const FROM: &[&str] = &["from", "fromstate", "source", "src", "origin", "current", "currentstate"];
pub(super) const TO: &[&str] =
    &["to", "tostate", "target", "dst", "dest", "destination", "next", "nextstate"];
const VALUE: &[&str] =
    &["probability", "prob", "p", "chance", "weight", "count", "n", "freq", "frequency", "value"];

/// If the sheet is an edge list, passes over its header and returns the columns of from, to and probability.
pub(super) fn columns(sheet: &mut Sheet<impl Read>, options: &Options) -> Option<[usize; 3]> {
    if let Some((_, columns)) = sheet.header([FROM, TO, VALUE]) {
        return Some(columns);
    }
    let notation = sheet.notation;
    let rows = sheet.ahead();
    if let Some(place) = rows.iter().position(|row| row.column(FROM).is_some() && row.column(TO).is_some()) {
        let (header, from, to) = (&rows[place], rows[place].column(FROM)?, rows[place].column(TO)?);
        let is_value = |column: &usize| ![from, to].contains(column) && !header.cell(*column).is_empty();
        let value = (0..header.width()).find(is_value).unwrap_or(header.extent());
        sheet.skip(place + 1);
        return Some([from, to, value]);
    }
    let first = rows.iter().position(|row| is_numeric(row.cell(2)))?;
    let body = &rows[first..];
    let is_triple = |row: &&Row| row.extent() == 3 && row.filled().count() == 3;
    let triples = || body.iter().filter(is_triple);
    let is_named = triples().all(|row| !is_numeric(row.cell(1)));
    let is_list = 2 * triples().count() > body.len()
        && (is_named
            || has_more_rows_than_a_matrix(body)
            || (!options.normalize && only_sums_as_list(body, notation)));
    is_list.then(|| {
        sheet.skip(first);
        [0, 1, 2]
    })
}

/// Three columns make a matrix of three rows at most, perhaps below a row of column numbers.
fn has_more_rows_than_a_matrix(rows: &[Row]) -> bool {
    let is_numbering = rows[0].filled().eq(["0", "1", "2"]) || rows[0].filled().eq(["1", "2", "3"]);
    let names_states =
        |row: &Row| (0..2).all(|column| whole(row.cell(column)).is_some() || !is_numeric(row.cell(column)));
    rows.len() > 3 + usize::from(is_numbering)
        && 2 * rows.iter().filter(|row| names_states(row)).count() > rows.len()
}

/// Whether a few rows of three numbers make a chain as an edge list, and none as a matrix.
fn only_sums_as_list(rows: &[Row], notation: Notation) -> bool {
    let value = |row: &Row, column| notation.read(row.cell(column)).unwrap_or(f64::NAN);
    let is_one = |sum: f64| (sum - 1.0).abs() <= 0.011;
    let leaving = |from: &str| rows.iter().filter(|row| row.cell(0) == from).map(|row| value(row, 2)).sum();
    let is_edge = |row: &Row| whole(row.cell(0)).and(whole(row.cell(1))).is_some() && value(row, 2) > 0.0;
    let is_matrix =
        rows.len() == 3 && rows.iter().all(|row| is_one((0..3).map(|column| value(row, column)).sum()));
    !is_matrix && rows.iter().all(|row| is_edge(row) && is_one(leaving(row.cell(0))))
}

pub(super) fn read<P: FromText>(
    mut sheet: Sheet<impl Read>,
    columns: [usize; 3],
    entries: &mut Entries<P>,
) -> Result<()> {
    let (notation, mut states) = (sheet.notation, States::default());
    let (mut last_from, mut source) = (String::new(), 0);
    while let Some(row) = sheet.next_row()? {
        let [from, to, value] = columns.map(|column| row.cell(column));
        if from.is_empty() || to.is_empty() || value.is_empty() {
            let missing = if value.is_empty() { "its probability" } else { "a state" };
            return Err(Error::invalid(format!("the row for {} lacks {missing}", quoted(from)))
                .help("each row of an edge list holds from, to and probability")
                .at_line(row.line));
        }
        // Most lists keep a state's transitions together.
        if from != last_from {
            from.clone_into(&mut last_from);
            source = states.index(from, row.line);
            states.mentions[source].is_left = true;
        }
        let successor = states.index(to, row.line);
        let added = notation.plain(value).and_then(|plain| entries.add(source, successor, &plain, row.line));
        added.map_err(|error| between(from, to, &error).at_line(row.line))?;
    }
    states.settle(entries)
}

/// The states so far, indexed in the order of their first mention.
#[derive(Default)]
struct States {
    /// One more than the index of each whole number, or 0. Most large lists never need the hash map.
    by_number: Vec<u32>,
    by_name: HashMap<String, u32>,
    mentions: Vec<Mention>,
}

struct Mention {
    line: u64,
    is_left: bool,
}

impl States {
    #[inline]
    fn index(&mut self, name: &str, line: u64) -> usize {
        let next = self.mentions.len() as u32;
        let is_padded = name.len() > 1 && name.starts_with('0') && !name.starts_with("0.");
        let index = match whole(name) {
            Some(number) if number <= Chain::<f64>::MAX_STATES && !is_padded && !name.starts_with('+') => {
                self.by_number.resize(self.by_number.len().max(number + 1), 0);
                if self.by_number[number] == 0 {
                    self.by_number[number] = next + 1;
                }
                self.by_number[number] - 1
            }
            _ => self.by_name.get(name).copied().unwrap_or_else(|| {
                self.by_name.insert(name.into(), next);
                next
            }),
        };
        if index == next {
            self.mentions.push(Mention { line, is_left: false });
        }
        index as usize
    }

    /// Gives the states their final order and their names.
    fn settle<P: FromText>(self, entries: &mut Entries<P>) -> Result<()> {
        let numbers =
            (0..).zip(&self.by_number).filter_map(|(number, index)| Some((number, index.checked_sub(1)?)));
        if self.by_name.is_empty() {
            let mut places = vec![0; self.mentions.len()];
            numbers.clone().zip(0..).for_each(|((_, index), place)| places[index as usize] = place);
            entries.reorder(&places);
            let first = numbers.clone().next().map_or(0, |(number, _)| number);
            entries.names = match first + places.len() == self.by_number.len() {
                true => Names::Numbered(first),
                false => Names::Given(numbers.map(|(number, _)| number.to_string()).collect()),
            };
            return Ok(());
        }
        let mut names = vec![String::new(); self.mentions.len()];
        for (name, index) in numbers.map(|(number, index)| (number.to_string(), index)).chain(self.by_name) {
            names[index as usize] = name;
        }
        check_spelling(&names, &self.mentions)?;
        entries.names = Names::Given(names);
        Ok(())
    }
}

/// `rain` for `Rain` would quietly become an absorbing state. Yet `AA` and `aa` may both be meant.
fn check_spelling(names: &[String], mentions: &[Mention]) -> Result<()> {
    let states = || names.iter().zip(mentions);
    let key = |name: &str| {
        if name.contains(|mark: char| mark.is_ascii_digit()) { name.to_lowercase() } else { folded(name) }
    };
    let dead_ends: HashMap<String, _> =
        states().filter(|(_, mention)| !mention.is_left).map(|state| (key(state.0), state)).collect();
    for (name, _) in states().filter(|(_, mention)| mention.is_left && !dead_ends.is_empty()) {
        if let Some((alike, mention)) = dead_ends.get(&key(name)).filter(|_| !key(name).is_empty()) {
            return Err(Error::invalid(format!(
                "{} is never left, and looks like {}",
                quoted(alike),
                quoted(name)
            ))
            .help("spell them alike; or, if it is an absorbing state, add a row from it to itself")
            .at_line(mention.line));
        }
    }
    Ok(())
}
