//! The test of one sum, such as a total of money or a count of wins, that may be far from normal.
//!
//! For its variance, a sum of bounded parts has its heaviest tail when it is made of rare parts of the
//! largest size: a Poisson count. The test takes that tail on both sides, so it errs towards a pass in a
//! small or skewed sample, and becomes the usual z-test in a large one.

use super::tails::normal_beyond;

/// Where a correct simulator's sum falls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExpectedSum {
    /// The mean is known to lie from `least` to `most`.
    pub(crate) least: f64,
    pub(crate) most: f64,
    pub(crate) variance: f64,
    /// The most that one piece of luck can move the sum.
    pub(crate) jump: f64,
}

impl ExpectedSum {
    /// The chance, or a little more, of a sum at least this far from the mean.
    pub(crate) fn p_value(&self, sum: f64) -> f64 {
        normal_beyond(self.distance(sum))
    }

    /// How far out a sum is, as a z-score of the same tail area.
    pub(crate) fn distance(&self, sum: f64) -> f64 {
        // One jump less, since a count can stand on the value that it is asked to reach.
        let excess = (self.least - sum).max(sum - self.most) / self.jump - 1.0;
        let count = self.variance / self.jump.powi(2);
        match excess {
            ..=0.0 => 0.0,
            _ if count <= 0.0 => f64::INFINITY,
            _ => (2.0 * ((count + excess) * (excess / count).ln_1p() - excess)).max(0.0).sqrt(),
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::super::tails::binomial_beyond;
    use super::*;

    fn binomial(trials: f64, chance: f64) -> ExpectedSum {
        let mean = trials * chance;
        ExpectedSum { least: mean, most: mean, variance: mean * (1.0 - chance), jump: 1.0 }
    }

    #[test]
    fn a_binomial_tail_is_never_understated() {
        for (trials, chance) in [(1, 1e-6), (7, 0.5), (7, 0.99), (700, 1e-4), (700, 0.012), (700, 0.7)] {
            for count in 0..=trials {
                let (count, trials) = (f64::from(count), f64::from(trials));
                let (bound, exact) =
                    (binomial(trials, chance).p_value(count), binomial_beyond(count, count, trials, chance));
                assert!(exact < 1e-300 || bound >= exact, "{count} of {trials} at {chance}");
            }
        }
    }

    #[test]
    fn a_large_sum_gets_the_z_test() {
        assert_relative_eq!(binomial(1e12, 0.5).distance(5e11 - 1.5e6), 3.0, max_relative = 1e-4);
    }
}
