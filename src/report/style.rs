//! How numbers are rounded for people. JSON and CSV never come here.
//!
//! A column settles on one number of decimals, so that its points line up. A value that would lose its
//! digits that way is written in scientific notation instead.

use super::value::Value;
use crate::model::prose::{grouped, rounded};

/// What kind of number a fact or a column holds. Text in any style but `Plain`, such as a range, is
/// aligned like a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// About seven significant digits; whole numbers in full.
    Plain,
    /// Six decimals, or scientific notation when tiny.
    Probability,
    /// An error or a standard error: two or three significant digits.
    Error,
    /// A signed z-score, highlighted when large.
    Z,
    /// A share of 1, shown as a percentage with so many decimals.
    Percent(usize),
    /// Whole dollars.
    Money,
    /// So many decimals.
    Decimals(usize),
    /// Two significant digits.
    PValue,
}

/// A z-score this far from 0 is highlighted.
const LARGE_Z: f64 = 3.0;
/// From here on, a float's whole part is too long to read.
const HUGE: f64 = 1e12;
/// More decimals than this are harder to read than an exponent.
const MOST_DECIMALS: usize = 8;

/// A style, fitted to the values of one column.
pub(super) struct Notation {
    style: Style,
    decimals: usize,
    /// Anything smaller, apart from 0, is written in scientific notation.
    tiny: f64,
    signed: bool,
}

impl Style {
    pub(super) fn fitted(self, values: &[Value]) -> Notation {
        let numbers = || values.iter().filter_map(Value::number).filter(|number| number.is_finite());
        let sizes = || numbers().map(f64::abs).filter(|&size| size > 0.0 && size < HUGE);
        let (smallest, largest) = (sizes().fold(HUGE, f64::min), sizes().fold(0.0, f64::max));
        let signed = self == Self::Z || (self == Self::Error && numbers().any(|number| number < 0.0));
        let (decimals, tiny) = match self {
            Self::Plain if numbers().all(|number| number.fract() == 0.0) => (0, 0.0),
            Self::Plain => {
                let decimals = decimals_for(largest, 7).clamp(2, 6);
                (decimals, 10f64.powi(2 - decimals as i32))
            }
            Self::Probability => (6, if largest < 1e-3 { 1e-3 } else { 1e-4 }),
            Self::Error => match if signed { decimals_for(largest, 3) } else { decimals_for(smallest, 2) } {
                decimals @ ..=MOST_DECIMALS => (decimals, 0.0),
                _ => (0, HUGE),
            },
            Self::Z => (2, 0.0),
            Self::Percent(decimals) | Self::Decimals(decimals) => (decimals, 0.0),
            Self::Money | Self::PValue => (0, 0.0),
        };
        Notation { style: self, decimals, tiny, signed }
    }

    /// A value that stands alone, and so needs no trailing zeros to line up.
    pub(super) fn show(self, value: &Value) -> String {
        match (self, value) {
            (Self::Plain | Self::Probability, &Value::Float(number)) if is_short_of_one(number) => {
                rounded(number, 13)
            }
            (Self::Plain | Self::Probability, &Value::Float(number)) if number.is_finite() => {
                rounded(number, 7)
            }
            _ => self.fitted(std::slice::from_ref(value)).show(value),
        }
    }

    pub(super) fn highlights(self, value: &Value) -> bool {
        self == Self::Z && value.number().is_some_and(|z| z.abs() >= LARGE_Z)
    }
}

/// Whether rounding would pass a probability off as certain, though it misses by more than a float's error.
fn is_short_of_one(probability: f64) -> bool {
    (1e-12..5e-7).contains(&(1.0 - probability))
}

/// The decimals that give `size` so many significant digits.
fn decimals_for(size: f64, digits: u8) -> usize {
    (f64::from(digits) - 1.0 - size.log10().floor()).clamp(0.0, 99.0) as usize
}

impl Notation {
    pub(super) fn show(&self, value: &Value) -> String {
        match *value {
            Value::Missing => String::new(),
            Value::Text(ref text) | Value::Fraction(ref text) => text.to_string(),
            Value::Status(status) => status.name().into(),
            Value::Bool(yes) => if yes { "yes" } else { "no" }.into(),
            Value::Integer(whole) if self.style == Style::Plain => grouped(whole),
            Value::Integer(whole) => self.number(whole as f64),
            Value::Float(number) => self.number(number),
        }
    }

    fn number(&self, number: f64) -> String {
        let (size, decimals) = (number.abs(), self.decimals);
        let digits = match self.style {
            _ if size.is_infinite() => "inf".into(),
            Style::PValue if size < 1e-300 => "<1e-300".into(),
            Style::PValue => rounded(size, 2),
            Style::Percent(_) => format!("{:.decimals$}%", 100.0 * size),
            Style::Money => format!("${}", grouped(format!("{size:.0}"))),
            Style::Plain | Style::Probability | Style::Error if size == 0.0 => "0".into(),
            Style::Probability if is_short_of_one(size) => ">0.999999".into(),
            Style::Error if size < self.tiny => format!("{size:.1e}"),
            _ if size < self.tiny || size >= HUGE => format!("{size:.3e}"),
            _ => grouped(format!("{size:.decimals$}")),
        };
        let rounds_to_zero = size.is_finite() && !digits.contains(|digit| ('1'..='9').contains(&digit));
        match (rounds_to_zero, number < 0.0, self.signed) {
            (false, true, _) => format!("-{digits}"),
            (false, false, true) => format!("+{digits}"),
            _ => digits,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(style: Style, numbers: &[f64]) -> Vec<String> {
        let values: Vec<Value> = numbers.iter().map(|&number| Value::Float(number)).collect();
        let notation = style.fitted(&values);
        values.iter().map(|value| notation.show(value)).collect()
    }

    #[test]
    fn a_column_shares_its_decimals_and_tiny_values_keep_their_digits() {
        assert_eq!(column(Style::Probability, &[0.5, 0.0, 3.2e-14]), ["0.500000", "0", "3.200e-14"]);
        assert_eq!(column(Style::Plain, &[1234.5, 2.0, f64::INFINITY]), ["1,234.500", "2.000", "inf"]);
        assert_eq!(column(Style::Plain, &[1234.0, 2e30]), ["1,234", "2.000e30"]);
        assert_eq!(column(Style::Error, &[0.00048, 0.000031]), ["0.000480", "0.000031"]);
        assert_eq!(column(Style::Error, &[0.01, 3e-12]), ["1.0e-2", "3.0e-12"]);
    }

    #[test]
    fn signs_are_shown_but_never_on_zero() {
        assert_eq!(column(Style::Error, &[0.00123, -0.0004, -1e-9]), ["+0.00123", "-0.00040", "0.00000"]);
        assert_eq!(column(Style::Z, &[1.0, -0.001, f64::NEG_INFINITY]), ["+1.00", "0.00", "-inf"]);
        assert_eq!(column(Style::Money, &[-1500.4, -0.2]), ["-$1,500", "$0"]);
    }

    #[test]
    fn shares_and_p_values() {
        assert_eq!(column(Style::Probability, &[1.0 - 1e-9, 1.0 - 1e-16]), [">0.999999", "1.000000"]);
        assert_eq!(Style::Probability.show(&Value::Float(1.0 - 1e-9)), "0.999999999");
        assert_eq!(column(Style::Percent(1), &[0.0624]), ["6.2%"]);
        assert_eq!(column(Style::PValue, &[0.4123, 2.5e-9, 0.0]), ["0.41", "2.5e-9", "<1e-300"]);
    }
}
