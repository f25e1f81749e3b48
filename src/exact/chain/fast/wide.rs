//! Non-negative floats that neither overflow nor underflow.
//!
//! A walk with a 2:1 drift is 2^1024 times likelier at one end after 1,024 states, which is past an `f64`.
//! Invariant: the mantissa is 0, with the least exponent, or lies between 2^-256 and 2^256.

use std::ops::{Add, Div, Mul};

use super::weight::Weight;

const fn two_to(power: i64) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

/// What one unit of the exponent stands for.
const UNIT: f64 = two_to(512);

/// `mantissa * UNIT^exponent`. The order of the fields makes the derived comparison right.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Wide {
    exponent: i64,
    mantissa: f64,
}

impl Wide {
    /// A finite float that is not negative.
    pub(super) fn new(value: f64) -> Self {
        let once = Self::scaled(value, 0);
        Self::scaled(once.mantissa, once.exponent)
    }

    /// Brings a mantissa that is at most one unit out back into range.
    fn scaled(mantissa: f64, exponent: i64) -> Self {
        if mantissa >= two_to(256) {
            Self { mantissa: mantissa / UNIT, exponent: exponent + 1 }
        } else if mantissa >= two_to(-256) {
            Self { mantissa, exponent }
        } else if mantissa > 0.0 {
            Self { mantissa: mantissa * UNIT, exponent: exponent - 1 }
        } else {
            Self::ZERO
        }
    }

    /// The nearest float, which may be 0 or infinite.
    pub(super) fn to_f64(self) -> f64 {
        let unit = if self.exponent < 0 { 1.0 / UNIT } else { UNIT };
        (0..self.exponent.abs().min(3)).fold(self.mantissa, |value, _| value * unit)
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        match large.exponent - small.exponent {
            0 => Self::scaled(large.mantissa + small.mantissa, large.exponent),
            1 => Self::scaled(large.mantissa + small.mantissa / UNIT, large.exponent),
            _ => large,
        }
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::scaled(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::scaled(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl Weight for Wide {
    const ZERO: Self = Self { mantissa: 0.0, exponent: i64::MIN / 4 };
    const ONE: Self = Self { mantissa: 1.0, exponent: 0 };
    const SECONDS: f64 = 3e-9;

    fn reciprocal(self) -> Self {
        Self::ONE / self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_floats_within_their_range() {
        let values = [0.0, 5e-324, 1e-300, 1e-78, 1e-77, 0.3, 1.0, 1e77, 2e77, 1e300, f64::MAX];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            assert_eq!((Wide::new(a) + Wide::new(b)).to_f64(), a + b);
            assert_eq!((Wide::new(a) * Wide::new(b)).to_f64(), a * b);
            assert_eq!(Wide::new(a) < Wide::new(b), a < b);
        }
    }

    #[test]
    fn comes_back_from_beyond_their_range() {
        let huge = (0..5_000).fold(Wide::ONE, |power, _| power + power);
        assert_eq!([huge.to_f64(), huge.reciprocal().to_f64()], [f64::INFINITY, 0.0]);
        assert_eq!((huge * Wide::new(0.3) * huge.reciprocal()).to_f64(), 0.3);
    }
}
