//! Integers modulo one large prime, in Montgomery's form: `x` is stored as `x * 2^64`, so that a product
//! is reduced without a division.

use std::ops::{Add, Mul, Range};

use dashu_int::{IBig, Sign, UBig};

use super::weight::Weight;

/// Just under 2^62, and of no special form: a walk with odds of 2:1 has pivots that 2^61 - 1 divides.
pub(super) const PRIME: u64 = 0x3c5b_4c89_5642_204b;

/// `1 / PRIME` modulo 2^64, by Newton's method.
const INVERSE: u64 = {
    let mut inverse = PRIME;
    while inverse.wrapping_mul(PRIME) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(PRIME)));
    }
    inverse
};

/// 2^64 as it is stored. A product with it turns a plain number into its stored form.
const SHIFT_SQUARED: Residue = Residue(((Residue::ONE.0 as u128).pow(2) % PRIME as u128) as u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Residue(u64);

impl Residue {
    pub(super) fn new(value: &IBig) -> Self {
        let (sign, words) = value.as_sign_words();
        let size = match u64::try_from(value) {
            Ok(small) => small % PRIME,
            Err(_) => UBig::from_words(words) % PRIME,
        };
        Self(if sign == Sign::Negative { (PRIME - size) % PRIME } else { size }) * SHIFT_SQUARED
    }

    /// The least integer with this residue that is not negative.
    pub(super) fn value(self) -> u64 {
        Self::reduced(self.0.into()).0
    }

    /// `product / 2^64`, for any sum of up to four products.
    fn reduced(product: u128) -> Self {
        let multiple = u128::from((product as u64).wrapping_mul(INVERSE)) * u128::from(PRIME);
        let difference = ((product >> 64) as u64).wrapping_sub((multiple >> 64) as u64);
        Self(difference.min(difference.wrapping_add(PRIME)))
    }
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        Self(sum.min(sum.wrapping_sub(PRIME)))
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) * u128::from(other.0))
    }
}

impl Weight for Residue {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(((1 << 64) % PRIME as u128) as u64);
    const SECONDS: f64 = 1e-9;

    /// By Fermat's little theorem. Zero gives zero.
    fn reciprocal(self) -> Self {
        (0..u64::BITS).rev().fold(Self::ONE, |power, bit| {
            if (PRIME - 2) >> bit & 1 == 1 { power * power * self } else { power * power }
        })
    }

    /// Reduces only at the end. Sixteen products fit in 128 bits, and their halves are then summed apart.
    fn dot(left: &[Self], right: &[Self]) -> Self {
        let (mut low, mut high) = (0u128, 0u128);
        let mut add = |left: &[Self], right: &[Self]| {
            let products: u128 = left.iter().zip(right).map(|(a, b)| u128::from(a.0) * u128::from(b.0)).sum();
            low += u128::from(products as u64);
            high += products >> 64;
        };
        let ((lefts, left_rest), (rights, right_rest)) = (left.as_chunks::<16>(), right.as_chunks::<16>());
        for (left, right) in lefts.iter().zip(rights) {
            add(left, right);
        }
        add(left_rest, right_rest);
        Self::reduced(low + u128::from(Self::reduced(high).0) * u128::from(SHIFT_SQUARED.0))
    }

    fn add_product(
        rows: &mut [Self],
        pivot_rows: &[Self],
        width: usize,
        via: Range<usize>,
        to: Range<usize>,
    ) {
        let column = |column: usize| pivot_rows[column..].iter().step_by(width).copied();
        let columns: Vec<Self> = to.clone().flat_map(column).collect();
        for row in rows.chunks_exact_mut(width) {
            // In a small sparse block, many rows have no move to the first pivots, or to any.
            let Some(skipped) = row[via.clone()].iter().position(|&rate| rate != Self::ZERO) else {
                continue;
            };
            for (sum, column) in to.clone().zip(columns.chunks_exact(via.len())) {
                row[sum] = row[sum] + Self::dot(&row[via.start + skipped..via.end], &column[skipped..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_integers() {
        let of = |value: i128| Residue::new(&value.into());
        let prime = i128::from(PRIME);
        let values = [0, 1, 2, -1, prime, -prime, prime - 2, 1 << 61, 123_456_789_012_345_678];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            assert_eq!(i128::from((of(a) + of(b)).value()), (a + b).rem_euclid(prime));
            assert_eq!(i128::from((of(a) * of(b)).value()), (a * b).rem_euclid(prime));
        }
        assert_eq!(of(-7).reciprocal() * of(-7), Residue::ONE);
    }

    #[test]
    fn a_dot_product_of_the_largest_residues_does_not_overflow() {
        let largest = Residue(PRIME - 1);
        assert_eq!(
            Residue::dot(&[largest; 50], &[largest; 50]),
            largest * largest * Residue::new(&50.into())
        );
    }
}
