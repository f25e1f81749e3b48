//! One hold-at-N turn of Pig: solved, simulated and compared.

use std::ops::RangeInclusive;

use super::converge::Convergence;
use crate::compare::{Comparison, Expectation};
use crate::exact;
use crate::model::{Chain, Distribution, Fraction, Number, Pig, Result, Sampling, Tally};
use crate::simulate::{self, GlibcRand, Streams};

impl Pig {
    /// The probability of each score, to nearly full relative precision. One below 1e-308 is 0.
    pub fn distribution(&self) -> Distribution {
        exact::pig::scores(self).expect("a total only rises, so there is no system to solve")
    }

    /// The probability of each score, as a fraction.
    ///
    /// ```
    /// let scores = longrun::Pig::hold_at(20)?.fractions()?;
    /// assert_eq!(scores.mean().to_string(), "492303203/60466176");
    /// # Ok::<(), longrun::Error>(())
    /// ```
    pub fn fractions(&self) -> Result<Distribution<Fraction>> {
        exact::pig::scores(self)
    }

    /// The turn as a chain, with a state for each running total and an absorbing one for each score.
    pub fn chain<P: Number>(&self) -> Chain<P> {
        exact::pig::chain(self)
    }

    /// The hold values that give this die its highest mean score. At least two always tie.
    ///
    /// ```
    /// assert_eq!(longrun::Pig::default().best_holds(), 20..=21);
    /// ```
    pub fn best_holds(&self) -> RangeInclusive<u32> {
        exact::pig::best_holds(self.sides)
    }

    /// Counts the scores of all the turns of `sampling`. Turns are independent, so its runs are pooled.
    pub fn simulate(&self, sampling: &Sampling) -> Tally {
        let turns = sampling.part(sampling.total(), 1, sampling.seed);
        simulate::pig::simulate(self, &turns, &mut Streams::new(sampling.seed))
    }

    /// Counts the scores of so many turns as a C program would with glibc's `srand(seed)` and
    /// `rand() % sides + 1`. The counts are the same on every platform and in every version.
    ///
    /// ```
    /// let scores = longrun::Pig::hold_at(20)?.replay(1_000_000, 333);
    /// assert_eq!(scores.count(0), 625_412);
    /// # Ok::<(), longrun::Error>(())
    /// ```
    pub fn replay(&self, turns: u64, seed: u32) -> Tally {
        simulate::pig::play_turns(self, turns, &mut GlibcRand::new(seed))
    }

    /// Simulates, and holds the counts against the exact distribution by a multinomial test.
    pub fn compare(&self, sampling: &Sampling) -> Comparison {
        let exact = self.distribution();
        let expectation = Expectation::independent(exact.0.clone(), sampling.total() as f64);
        Comparison::new(exact, self.simulate(sampling), &expectation, sampling.alpha)
    }

    /// The error at sample sizes rising to that of `sampling`.
    pub fn converge(&self, sampling: &Sampling) -> Result<Convergence> {
        let exact = self.distribution();
        Convergence::measure(&exact, sampling, |part| {
            Ok((
                self.simulate(part),
                Expectation::independent(exact.0.clone(), part.total() as f64).squared_errors(&exact.0),
            ))
        })
    }

    /// The scores that can occur, in rising order.
    pub(crate) fn scores(&self) -> Vec<usize> {
        exact::pig::possible_scores(self)
    }
}
