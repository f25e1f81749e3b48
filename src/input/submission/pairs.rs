//! A table whose labels and values come by turns: along a line, in columns side by side, or one to a line.

use std::collections::HashSet;

use super::grid::are_labels;
use super::names::resolve;
use super::numeral::Numeral;
use super::records::Record;
use super::table::total;
use super::vocabulary::{Kind, Vocabulary};

/// The most lone numbers, such as n or a timing, on either side of a table that has one number to a line.
const STRAYS: usize = 3;

pub(super) struct Pairs {
    /// How many records come before the table, and where it ends.
    pub(super) span: std::ops::Range<usize>,
    pub(super) labels: Vec<i64>,
    pub(super) values: Vec<Numeral>,
}

impl Pairs {
    pub(super) fn find(view: &[Record], vocabulary: &Vocabulary) -> Option<Self> {
        let first = view.first()?;
        let is_table = |pairs: &Self| pairs.is_table(vocabulary);
        match (first.names.len(), first.numbers.len()) {
            (names @ 2.., numbers) if names == numbers => {
                let labels = resolve(&first.names, vocabulary)?;
                Some(Self { span: 0..1, labels, values: first.numbers.clone() }).filter(is_table)
            }
            (_, 1) => (0..=STRAYS).filter_map(|start| Self::down(view, start)).find(is_table),
            (_, 4..) => Self::across(view).filter(is_table),
            _ => None,
        }
    }

    /// Every outcome by name, each with its value on the next line, as in R's lists and YAML.
    /// Otherwise the number of records in such pairs, which are then no table.
    pub(super) fn under_names(view: &[Record], vocabulary: &Vocabulary) -> Result<Self, usize> {
        let pair = |[above, below]: &[Record; 2]| match (&above.names[..], &below.numbers[..]) {
            ([name], [value]) if above.cells() + below.cells() == 2 => Some((*name, *value)),
            _ => None,
        };
        let (names, values): (Vec<_>, Vec<_>) = view.as_chunks().0.iter().map_while(pair).unzip();
        let fewest = vocabulary.size() - usize::from(vocabulary.never_visited.is_some());
        let end = 2 * names.len();
        let labels = resolve(&names, vocabulary).filter(|labels| labels.len() >= fewest);
        let pairs = labels.map(|labels| Self { span: 0..end, labels, values });
        pairs.filter(|pairs| pairs.is_table(vocabulary)).ok_or(end)
    }

    fn across(view: &[Record]) -> Option<Self> {
        let (mut pairs, mut seen) =
            (Self { span: 0..0, labels: Vec::new(), values: Vec::new() }, HashSet::new());
        for record in
            view.iter().take_while(|record| record.wording == view[0].wording || !record.has_words())
        {
            let (cells @ [_, ..], []) = record.numbers.as_chunks() else { break };
            for [label, value] in cells {
                pairs.labels.push(label.whole().filter(|&label| seen.insert(label))?);
                pairs.values.push(*value);
            }
            pairs.span.end += 1;
        }
        Some(pairs)
    }

    fn down(view: &[Record], start: usize) -> Option<Self> {
        let mut seen = HashSet::new();
        let pair = |[above, below]: &[Record; 2]| match (&above.numbers[..], &below.numbers[..]) {
            ([label], [value]) => Some((label.whole().filter(|&label| seen.insert(label))?, *value)),
            _ => None,
        };
        let (labels, values): (Vec<_>, Vec<_>) =
            view.get(start..)?.as_chunks().0.iter().map_while(pair).unzip();
        let end = start + 2 * labels.len();
        let goes_on = view[end..].iter().take_while(|record| record.numbers.len() == 1).nth(STRAYS).is_some();
        (!goes_on).then_some(Self { span: start..end, labels, values })
    }

    /// Whether the labels are most of the outcomes, and the values could not be outcomes too.
    fn is_table(&self, vocabulary: &Vocabulary) -> bool {
        let (rows, highest) =
            (self.labels.len(), self.labels.iter().max().map_or(0.0, |&label| label as f64));
        let are_enough = match vocabulary.kind {
            Kind::Scores => rows >= 3 && self.labels[0] == 0,
            _ => rows >= 2 && 2 * rows > vocabulary.size(),
        };
        let are_values = self.values.iter().any(|value| value.whole().is_none())
            || total(&self.values) > 4.0 * highest * rows as f64;
        are_enough && are_values && are_labels(&self.labels, vocabulary)
    }
}
