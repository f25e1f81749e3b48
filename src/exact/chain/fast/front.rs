//! Elimination within one dense matrix, arranged so that nearly all the work is in block products.
//!
//! A front has a row for each of its states, holding the moves to those states and then the exit. The first
//! states are the pivots. Afterwards, a pivot's row holds:
//! - before the diagonal, its moves to earlier pivots, as they were when each was eliminated;
//! - on the diagonal, 1 over its chance of going on to a later state or the exit;
//! - after the diagonal, where it goes on to, as shares of that chance.
//!
//! The other rows hold their moves to each pivot likewise, and then their moves once all pivots are gone.

use std::ops::Range;

use super::weight::Weight;

/// Up to this many pivots are passed through one at a time.
const FEW: usize = 8;

/// Eliminates the first `pivots` states of a front whose rows have this `width`.
pub(super) fn eliminate<W: Weight>(front: &mut [W], width: usize, pivots: usize) {
    let (pivot_rows, others) = front.split_at_mut(pivots * width);
    finish_rows(pivot_rows, width, 0..pivots);
    pass_through(others, pivot_rows, width, 0..pivots, width);
}

/// Finishes the rows of these pivots, which have already passed through all earlier ones.
fn finish_rows<W: Weight>(rows: &mut [W], width: usize, pivots: Range<usize>) {
    if pivots.len() == 1 {
        let onward = &mut rows[pivots.end..];
        let scale = sum(onward).reciprocal();
        onward.iter_mut().for_each(|rate| *rate = *rate * scale);
        rows[pivots.start] = scale;
        return;
    }
    let (early, late) = halves(pivots);
    let (early_rows, late_rows) = rows.split_at_mut(early.len() * width);
    finish_rows(early_rows, width, early.clone());
    pass_through(late_rows, early_rows, width, early, width);
    finish_rows(late_rows, width, late);
}

/// Passes each row's moves to the pivots on to where those lead, in the columns before `end`.
fn pass_through<W: Weight>(rows: &mut [W], pivot_rows: &[W], width: usize, pivots: Range<usize>, end: usize) {
    if rows.is_empty() {
        return;
    }
    if pivots.len() <= FEW {
        pass_among_few(rows, pivot_rows, width, pivots.clone());
    } else {
        let (early, late) = halves(pivots.clone());
        let (early_rows, late_rows) = pivot_rows.split_at(early.len() * width);
        pass_through(rows, early_rows, width, early, pivots.end);
        pass_through(rows, late_rows, width, late, pivots.end);
    }
    if pivots.end < end {
        W::add_product(rows, pivot_rows, width, pivots.clone(), pivots.end..end);
    }
}

/// Passes each row's moves to a few pivots on to the later ones among them.
fn pass_among_few<W: Weight>(rows: &mut [W], pivot_rows: &[W], width: usize, pivots: Range<usize>) {
    let shares = |pivot: usize| &pivot_rows[pivot * width..][pivots.clone()];
    let pass = |rates: &mut [W]| {
        for pivot in 0..rates.len() {
            for later in pivot + 1..rates.len() {
                rates[later] = rates[later] + rates[pivot] * shares(pivot)[later];
            }
        }
    };
    for row in rows.chunks_exact_mut(width) {
        // At a known length, the loops unroll.
        match &mut row[pivots.clone()] {
            rates if rates.len() == FEW => pass(&mut rates[..FEW]),
            rates => pass(rates),
        }
    }
}

/// Splits at a multiple of `FEW` where it can, as block products like whole tiles.
fn halves(range: Range<usize>) -> (Range<usize>, Range<usize>) {
    let half = range.len() / 2;
    let middle = range.start + if range.len() > FEW { half.next_multiple_of(FEW) } else { half };
    (range.start..middle, middle..range.end)
}

/// In four parts, which do not wait for each other.
fn sum<W: Weight>(terms: &[W]) -> W {
    let (chunks, rest) = terms.as_chunks::<4>();
    let parts =
        chunks.iter().fold([W::ZERO; 4], |sums, chunk| std::array::from_fn(|lane| sums[lane] + chunk[lane]));
    parts.iter().chain(rest).fold(W::ZERO, |sum, &term| sum + term)
}
