//! One row of a matrix of integers, cut up so that its product with a column of digits is machine arithmetic.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use multiversion::multiversion;

/// A limb times a digit leaves room in 128 bits for a sum of 2^32 terms.
const LIMB_BITS: usize = 31;

/// The lowest limb of each weight, then the next, and so on.
#[derive(Clone)]
pub(super) struct Equation {
    columns: usize,
    places: Vec<Limbs>,
}

#[derive(Clone)]
enum Limbs {
    WithColumns(Vec<(u32, i32)>),
    /// One for every column, which is the shorter once half are there.
    Full(Vec<i32>),
}

impl Equation {
    pub(super) fn new(columns: usize) -> Self {
        Self { columns, places: Vec::new() }
    }

    /// Each column is given once at most.
    pub(super) fn add(&mut self, column: usize, weight: &IBig) {
        if let Ok(small) = i32::try_from(weight) {
            return self.add_limb(0, column, small);
        }
        let sign = if *weight < IBig::ZERO { -1 } else { 1 };
        let mut rest = weight.unsigned_abs();
        for place in 0.. {
            if rest.is_zero() {
                break;
            }
            self.add_limb(place, column, sign * (&rest & i32::MAX as u32) as i32);
            rest >>= LIMB_BITS;
        }
    }

    fn add_limb(&mut self, place: usize, column: usize, limb: i32) {
        if place == self.places.len() {
            self.places.push(Limbs::WithColumns(Vec::new()));
        }
        match &mut self.places[place] {
            Limbs::Full(limbs) => limbs[column] = limb,
            Limbs::WithColumns(limbs) => {
                limbs.push((column as u32, limb));
                if 2 * limbs.len() > self.columns {
                    let mut full = vec![0; self.columns];
                    limbs.iter().for_each(|&(column, limb)| full[column as usize] = limb);
                    self.places[place] = Limbs::Full(full);
                }
            }
        }
    }

    pub(super) fn limbs(&self) -> usize {
        let count = |limbs: &Limbs| match limbs {
            Limbs::WithColumns(limbs) => limbs.len(),
            Limbs::Full(limbs) => limbs.len(),
        };
        self.places.iter().map(count).sum()
    }

    /// No digit may reach 2^63.
    pub(super) fn times(&self, digits: &[u64]) -> IBig {
        let product = |limb: i32, digit: u64| i128::from(limb) * i128::from(digit as i64);
        let sum = |limbs: &Limbs| -> i128 {
            match limbs {
                Limbs::WithColumns(limbs) => {
                    limbs.iter().map(|&(column, limb)| product(limb, digits[column as usize])).sum()
                }
                Limbs::Full(limbs) => full_product(limbs, digits),
            }
        };
        let sums = self.places.iter().rev().map(|limbs| IBig::from(sum(limbs)));
        sums.reduce(|higher, sum| (higher << LIMB_BITS) + sum).unwrap_or_default()
    }
}

/// By thirds of each digit, whose products fit the lanes of a vector register.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn full_product(limbs: &[i32], digits: &[u64]) -> i128 {
    const THIRD: usize = 21;
    const MOST_TERMS: usize = 1 << (62 - LIMB_BITS - THIRD);
    let mut total = 0;
    for (limbs, digits) in limbs.chunks(MOST_TERMS).zip(digits.chunks(MOST_TERMS)) {
        let mut sums = [0; 3];
        for (&limb, &digit) in limbs.iter().zip(digits) {
            for (third, sum) in sums.iter_mut().enumerate() {
                *sum += i64::from(limb) * (digit >> (third * THIRD) & ((1 << THIRD) - 1)) as i64;
            }
        }
        total += sums.into_iter().rfold(0, |higher, sum| (higher << THIRD) + i128::from(sum));
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_long_multiplication_whether_full_or_not() {
        let weights = [i32::MIN.into(), i32::MAX.into(), IBig::from(-3).pow(99), IBig::ONE << 62, IBig::ZERO];
        let digits = vec![u64::MAX >> 1; 5_000];
        for weight in weights {
            for columns in [3, digits.len()] {
                let mut equation = Equation::new(digits.len());
                (0..columns).for_each(|column| equation.add(column, &weight));
                assert_eq!(equation.times(&digits), &weight * columns * digits[0]);
            }
        }
    }
}
