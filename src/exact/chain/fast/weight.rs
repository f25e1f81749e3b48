//! The arithmetic that elimination needs. Subtraction is not part of it.

use std::ops::{Add, Mul, Range};

use super::matrix::LINE;
use super::product;

pub(super) trait Weight:
    Copy + PartialEq + Send + Sync + Add<Output = Self> + Mul<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    /// About how long a multiplication and an addition take in a large block product.
    const SECONDS: f64;

    fn reciprocal(self) -> Self;

    /// The sum of the products of two rows.
    fn dot(left: &[Self], right: &[Self]) -> Self {
        // Separate sums do not wait for each other, and fit in vector registers.
        let mut sums = [Self::ZERO; LINE];
        let ((lefts, left_rest), (rights, right_rest)) =
            (left.as_chunks::<LINE>(), right.as_chunks::<LINE>());
        for (left, right) in lefts.iter().zip(rights) {
            sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
        }
        let rest = left_rest.iter().zip(right_rest).map(|(&left, &right)| left * right);
        sums.into_iter().chain(rest).fold(Self::ZERO, Add::add)
    }

    /// Adds to each of the `rows` its entries in the columns `via` times the `pivot_rows`, in the columns
    /// `to`, which are later and whole lines. Both hold whole rows of this `width`.
    fn add_product(
        rows: &mut [Self],
        pivot_rows: &[Self],
        width: usize,
        via: Range<usize>,
        to: Range<usize>,
    ) {
        for row in rows.chunks_exact_mut(width) {
            for (pivot, pivot_row) in via.clone().zip(pivot_rows.chunks_exact(width)) {
                let factor = row[pivot];
                add_multiple(&mut row[to.clone()], factor, &pivot_row[to.clone()]);
            }
        }
    }
}

pub(super) fn add_multiple<W: Weight>(sums: &mut [W], factor: W, terms: &[W]) {
    if factor != W::ZERO {
        sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum = *sum + factor * term);
    }
}

impl Weight for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const SECONDS: f64 = 7e-11;

    fn reciprocal(self) -> Self {
        self.recip()
    }

    fn add_product(rows: &mut [f64], pivot_rows: &[f64], width: usize, via: Range<usize>, to: Range<usize>) {
        product::add_product(rows, pivot_rows, width, via, to);
    }
}
