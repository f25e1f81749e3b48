//! Elimination within one dense matrix, arranged so that nearly all the work is in block products.
//!
//! A front has a row for each of its states, holding the moves to those states and then the exit. The first
//! states are the pivots. Afterwards, a pivot's row holds:
//! - before the diagonal, its moves to earlier pivots, as they were when each was eliminated;
//! - on the diagonal, 1 over its chance of going on to a later state or the exit;
//! - after the diagonal, where it goes on to, as shares of that chance.
//!
//! The other rows hold their moves to each pivot likewise, and then their moves once all pivots are gone.
//! No row's arithmetic depends on which rows are handled with it, so threads change no digit.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::matrix::{LINE, Matrix};
use super::weight::Weight;

/// With fewer products than this, waking another thread costs more than it saves.
const WORTH_SHARING: usize = 1 << 21;

/// Eliminates the first `pivots` states. The first `moves` columns hold chances; any others are carried along.
pub(super) fn eliminate<W: Weight>(front: &mut Matrix<W>, pivots: usize, moves: usize) {
    let width = front.width;
    let (pivot_rows, others) = front.entries_mut().split_at_mut(pivots * width);
    finish_rows(pivot_rows, width, 0..pivots, moves);
    pass_whole_rows(others, pivot_rows, width, 0..pivots);
}

/// Finishes the rows of these pivots, which have already passed through all earlier ones.
fn finish_rows<W: Weight>(rows: &mut [W], width: usize, pivots: Range<usize>, moves: usize) {
    if pivots.len() <= LINE {
        return finish_few(rows, width, pivots, moves);
    }
    let (early, late) = halves(pivots);
    let (early_rows, late_rows) = rows.split_at_mut(early.len() * width);
    finish_rows(early_rows, width, early.clone(), moves);
    pass_whole_rows(late_rows, early_rows, width, early);
    finish_rows(late_rows, width, late, moves);
}

/// The same for the pivots of one line, one at a time.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn finish_few<W: Weight>(rows: &mut [W], width: usize, pivots: Range<usize>, moves: usize) {
    for (lane, pivot) in pivots.clone().enumerate() {
        let (row, later_rows) = rows[lane * width..].split_at_mut(width);
        let scale = sum(&row[pivot + 1..moves]).reciprocal();
        row[pivot] = scale;
        row[pivot + 1..].iter_mut().for_each(|rate| *rate = *rate * scale);

        let (lines, _) = row[pivots.start..].as_chunks::<LINE>();
        let nearest = after_lane(&lines[0], lane);
        for later_row in later_rows.chunks_exact_mut(width) {
            let rate = later_row[pivot];
            let (sums, _) = later_row[pivots.start..].as_chunks_mut::<LINE>();
            sums[0] = plus_multiple(sums[0], rate, nearest);
            for (sums, &shares) in sums[1..].iter_mut().zip(&lines[1..]) {
                *sums = plus_multiple(*sums, rate, shares);
            }
        }
    }
}

/// [`pass_through`] in every later column, with the rows shared among the threads if there is much to do.
fn pass_whole_rows<W: Weight>(rows: &mut [W], pivot_rows: &[W], width: usize, pivots: Range<usize>) {
    let pass = |rows: &mut [W]| pass_through(rows, pivot_rows, width, pivots.clone(), width);
    if rows.len().saturating_mul(pivots.len()) < WORTH_SHARING {
        return pass(rows);
    }
    let for_each_thread = (rows.len() / width).div_ceil(rayon::current_num_threads());
    rows.par_chunks_mut(for_each_thread * width).for_each(pass);
}

/// Passes each row's moves to the pivots on to where those lead, in the columns before `end`.
fn pass_through<W: Weight>(rows: &mut [W], pivot_rows: &[W], width: usize, pivots: Range<usize>, end: usize) {
    if rows.is_empty() {
        return;
    }
    let next_line = pivots.end.next_multiple_of(LINE);
    if pivots.len() <= LINE {
        pass_within_line(rows, pivot_rows, width, pivots.start);
    } else {
        let (early, late) = halves(pivots.clone());
        let (early_rows, late_rows) = pivot_rows.split_at(early.len() * width);
        pass_through(rows, early_rows, width, early, next_line);
        pass_through(rows, late_rows, width, late, next_line);
    }
    if next_line < end {
        W::add_product(rows, pivot_rows, width, pivots, next_line..end);
    }
}

/// Passes each row's moves to the pivots of the line at `start` on to the later columns of that line.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn pass_within_line<W: Weight>(rows: &mut [W], pivot_rows: &[W], width: usize, start: usize) {
    // Each step waits for the last in the same row, so many rows take it in turn.
    const TOGETHER: usize = 32;
    for rows in rows.chunks_mut(TOGETHER * width) {
        for (lane, pivot_row) in pivot_rows.chunks_exact(width).enumerate() {
            let shares = after_lane(&pivot_row[start..], lane);
            for row in rows.chunks_exact_mut(width) {
                let line = &mut row[start..].as_chunks_mut::<LINE>().0[0];
                *line = plus_multiple(*line, line[lane], shares);
            }
        }
    }
}

/// A line with zeros up to and in one lane.
#[inline(always)]
fn after_lane<W: Weight>(line: &[W], lane: usize) -> [W; LINE] {
    std::array::from_fn(|other| if other > lane { line[other] } else { W::ZERO })
}

#[inline(always)]
fn plus_multiple<W: Weight>(sums: [W; LINE], factor: W, terms: [W; LINE]) -> [W; LINE] {
    std::array::from_fn(|lane| sums[lane] + factor * terms[lane])
}

/// Splits between two lines.
fn halves(range: Range<usize>) -> (Range<usize>, Range<usize>) {
    let middle = range.start + (range.len() / 2).next_multiple_of(LINE);
    (range.start..middle, middle..range.end)
}

/// In a part for each lane, which do not wait for each other.
#[inline(always)]
fn sum<W: Weight>(terms: &[W]) -> W {
    let (lines, rest) = terms.as_chunks::<LINE>();
    let parts =
        lines.iter().fold([W::ZERO; LINE], |sums, line| std::array::from_fn(|lane| sums[lane] + line[lane]));
    let total = |terms: &[W]| terms.iter().fold(W::ZERO, |sum, &term| sum + term);
    total(&parts) + total(rest)
}
