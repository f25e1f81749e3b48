//! Tail areas, each accurate far out in the tail.

use special::Beta;
use statrs::function::{erf, gamma};

/// The chance that a chi-square variable is at least `statistic`.
pub(crate) fn chi_square_above(statistic: f64, freedom: f64) -> f64 {
    match statistic {
        ..=0.0 => 1.0,
        f64::INFINITY => 0.0,
        _ => gamma::checked_gamma_ur(freedom / 2.0, statistic / 2.0).unwrap_or(1.0),
    }
}

/// The chance that a chi-square variable is at most `statistic`.
pub(crate) fn chi_square_below(statistic: f64, freedom: f64) -> f64 {
    gamma::checked_gamma_lr(freedom / 2.0, statistic / 2.0).unwrap_or(if statistic > 0.0 { 1.0 } else { 0.0 })
}

/// The value that a chi-square variable exceeds with probability `alpha`.
pub(crate) fn chi_square_limit(alpha: f64, freedom: f64) -> f64 {
    let (mut low, mut high) = (0.0, 10.0 * freedom + 2000.0);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        (low, high) = if chi_square_above(middle, freedom) > alpha { (middle, high) } else { (low, middle) };
    }
    high
}

/// The chance that a standard normal variable is at least as far from 0 as `z`.
pub(crate) fn normal_beyond(z: f64) -> f64 {
    erf::erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The chance of at least so many successes. This is not statrs's, which fails from 1e7 trials.
pub(crate) fn binomial_at_least(successes: f64, trials: f64, chance: f64) -> f64 {
    if successes <= 0.0 || successes > trials {
        return f64::from(successes <= 0.0);
    }
    let failures = trials - successes + 1.0;
    chance.clamp(0.0, 1.0).inc_beta(successes, failures, successes.ln_beta(failures))
}

/// Twice the smaller tail of a binomial count that is known to lie from `least` to `most`.
pub(crate) fn binomial_beyond(least: f64, most: f64, trials: f64, chance: f64) -> f64 {
    let too_many = binomial_at_least(least.ceil(), trials, chance);
    let too_few = binomial_at_least(trials - most.floor(), trials, 1.0 - chance);
    (2.0 * too_many.min(too_few)).min(1.0)
}

/// One p-value for several tests, by Šidák's rule: exact if they are independent, and on the safe side
/// for two-sided tests of correlated normal variables.
pub(crate) fn least_of(p_values: impl IntoIterator<Item = f64>) -> f64 {
    let (least, tests) =
        p_values.into_iter().fold((1.0, 0.0), |(least, tests), p| (p.min(least), tests + 1.0));
    if least >= 1.0 { 1.0 } else { -(tests * (-least).ln_1p()).exp_m1() }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn tails_match_their_closed_forms() {
        assert_relative_eq!(
            chi_square_above(200.0, 2.0),
            (-100f64).exp(),
            max_relative = 1e-10,
            epsilon = 0.0
        );
        assert_relative_eq!(chi_square_below(2e-9, 2.0), 1e-9, max_relative = 1e-6, epsilon = 0.0);
        assert_relative_eq!(chi_square_limit(1e-6, 2.0), -2.0 * 1e-6f64.ln(), max_relative = 1e-8);
        assert_relative_eq!(binomial_beyond(10.0, 10.0, 10.0, 0.5), 2.0 / 1024.0, max_relative = 1e-10);
        assert_relative_eq!(binomial_at_least(1.0, 1e10, 1e-10), 1.0 - (-1f64).exp(), max_relative = 1e-4);
        assert_relative_eq!(normal_beyond(-1.959964), 0.05, max_relative = 1e-5);
        assert_relative_eq!(least_of([0.5, 0.1]), 0.19, max_relative = 1e-12);
    }
}
