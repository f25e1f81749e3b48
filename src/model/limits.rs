//! Limits that several models share, and the one message for a value outside its range.

use std::ops::RangeInclusive;

use super::prose::grouped;
use super::{Error, Result};

pub(crate) const SIDES: RangeInclusive<u64> = 2..=100;

/// Samples in all the runs of one simulation: a few hours on one core.
pub(crate) const SAMPLES: RangeInclusive<u64> = 1..=10_000_000_000_000;

/// Steps of a path that is kept in memory and printed.
pub(crate) const PATH_STEPS: RangeInclusive<u64> = 1..=10_000_000;

/// Sums of money: a salary, a tax, a rent or a cost.
pub(crate) const MONEY: RangeInclusive<u64> = 0..=1_000_000;

pub(crate) fn within(what: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(format!("{what} is {}, which is out of range", grouped(value))).help(format!(
        "use {} to {}",
        grouped(range.start()),
        grouped(range.end())
    )))
}

/// Checks a false-alarm rate.
pub(crate) fn alpha(alpha: f64) -> Result<f64> {
    if alpha > 0.0 && alpha < 1.0 {
        return Ok(alpha);
    }
    Err(Error::invalid(format!("alpha is {alpha}, which is out of range"))
        .help("use a false-alarm rate above 0 and below 1, such as 0.001"))
}
