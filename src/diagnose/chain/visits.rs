//! The test for the visits along a path that settles in one closed class.
//!
//! Far along a path, the counts are normal with Kemeny and Snell's covariance. Three things spoil
//! that, and each is dealt with before the test:
//!
//! - The way in from the start leaves visits in states that the long run hardly sees. Those states
//!   are counted together with the likeliest one, the *anchor*, and the way in is allowed for.
//! - A large class has too many states for a covariance of them all. They are grouped by their
//!   distance from the anchor, which also lines the groups up with the chain's slowest motion.
//! - A path may be too short to mix. Then there is no test.

use nalgebra::{DMatrix, DVector};

use crate::compare::{Expectation, Fit, Observation};
use crate::exact::chain::{LongRun, long_run, reach, visit_covariance};
use crate::exact::visits::{Visits, Watched};
use crate::model::prose::rounded;
use crate::model::{Chain, Result, Status, Verdict};

/// The most groups, with the covariance of every two states at hand and without it.
const MOST_GROUPS: usize = 200;
const MOST_SOLVED_GROUPS: usize = 8;
/// A path must be this many times as long as the chain's memory,
const MEMORIES: f64 = 50.0;
/// and this many times as long as its way in.
const WAYS_IN: f64 = 20.0;
/// The way in may be skewed like an exponential variable, so it is given thrice its mean as its deviation.
const WAY_IN_SPREAD: f64 = 3.0;

/// The most states, and steps in a run, for which several runs are held against their exact law.
const SHORT_RUNS: (usize, u64) = (300, 1_000_000);
/// From this many runs on, their sum is near enough normal even if no single one mixes.
const MANY_RUNS: u64 = 100;

/// What a correct path's visits look like.
pub(crate) struct PathLaw {
    chain: Chain,
    /// The long-run share of each state.
    shares: Vec<f64>,
    /// The members of the class, nearest to the anchor first, each with its place in the class.
    by_distance: Vec<(usize, usize)>,
    anchor: usize,
    /// The expected steps to the anchor, from each member.
    distances: Vec<f64>,
    /// The visits that the way in adds to each state, beyond its share of that many steps.
    excess: Vec<f64>,
    /// Of every two members, unless they are too many.
    covariance: Option<DMatrix<f64>>,
}

/// Why no test can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TooShort {
    /// About how many steps would do, if that is known.
    pub(crate) needed: Option<f64>,
}

impl TooShort {
    pub(crate) fn verdict(self) -> Verdict {
        let remedy = match self.needed {
            Some(steps) => format!("It needs at least {} steps.", rounded(1.05 * steps, 2)),
            None => "It needs more steps.".into(),
        };
        let summary =
            format!("The path is too short for this chain to mix, so no test can be trusted. {remedy}");
        Verdict::new(Status::Inconclusive, summary)
    }
}

impl PathLaw {
    /// The start must lead to just one closed class.
    pub(crate) fn new(chain: &Chain, solved: &LongRun<f64>) -> Result<Self> {
        let shares = solved.shares.clone();
        let anchor =
            (0..shares.len()).fold(0, |best, state| if shares[state] > shares[best] { state } else { best });
        let class = solved.classes.of(anchor);
        let members = solved.classes.members(class);
        let steps = reach(chain, &only(anchor, chain), None)?.steps;
        let distances: Vec<f64> = steps.into_iter().map(|steps| steps.unwrap_or(f64::INFINITY)).collect();
        let mut by_distance: Vec<_> = members.iter().map(|&state| state as usize).zip(0..).collect();
        by_distance.sort_by(|a, b| distances[a.0].total_cmp(&distances[b.0]));
        Ok(Self {
            excess: way_in(chain, &shares, anchor)?,
            covariance: visit_covariance(chain, solved, class).ok(),
            chain: chain.clone(),
            shares,
            by_distance,
            anchor,
            distances,
        })
    }

    /// The limit of n times the variance of each state's share. It is NaN where the class is too large.
    pub(crate) fn variances(&self) -> Vec<f64> {
        let mut variances = vec![0.0; self.shares.len()];
        for &(state, place) in &self.by_distance {
            variances[state] = self.covariance.as_ref().map_or(f64::NAN, |of| of[(place, place)].max(0.0));
        }
        variances
    }

    /// The exact law of one run, if there are several, short enough to work it out and enough to be normal.
    pub(crate) fn opening(&self, steps: u64, runs: u64) -> Option<Visits> {
        let outcomes = self.chain.states();
        let mixes = || matches!(self.test(&Observation::exactly(Vec::new()), steps as f64, 1.0), Ok(Ok(_)));
        let are_short = runs > 1 && outcomes <= SHORT_RUNS.0 && steps <= SHORT_RUNS.1;
        let outcome_of: Vec<usize> =
            (are_short && (runs >= MANY_RUNS || mixes())).then(|| (0..outcomes).collect())?;
        Watched { chain: &self.chain, outcome_of: &outcome_of, outcomes, long_run: &self.shares }
            .visits(steps)
            .ok()
    }

    /// Tests the visits in so many runs of so many steps each.
    pub(crate) fn test(
        &self,
        observed: &Observation,
        steps: f64,
        runs: f64,
    ) -> Result<Result<Fit, TooShort>> {
        let for_way_in = WAYS_IN * self.excess.iter().map(|excess| excess.abs()).sum::<f64>() / 2.0;
        if !(for_way_in..).contains(&steps) {
            return Ok(Err(TooShort { needed: Some(for_way_in).filter(|needed| needed.is_finite()) }));
        }
        let (group_of, groups) = self.groups(steps, runs);
        if groups < 2 {
            return Ok(Err(TooShort { needed: None }));
        }
        let by_group = |values: &[f64]| {
            let mut sums = DVector::zeros(groups);
            group_of.iter().zip(values).for_each(|(&group, value)| sums[group] += value);
            sums
        };
        let (shares, excess) = (by_group(&self.shares), by_group(&self.excess));
        let covariance = self.group_covariance(&group_of, &shares)?;
        // Each run is biased by about one memory's worth of steps, which many runs would show.
        let memories =
            if runs > 1.0 { MEMORIES.max(10.0 * runs / self.shares[self.anchor]) } else { MEMORIES };
        let needed = memories * memory(&covariance, &shares, steps * runs);
        if !(needed..).contains(&steps) {
            return Ok(Err(TooShort { needed: Some(needed).filter(|needed| needed.is_finite()) }));
        }
        // Every run of a periodic chain may be off by one visit in the same way.
        let of_counts = covariance * steps * runs
            + &excess * excess.transpose() * WAY_IN_SPREAD.powi(2) * runs
            + DMatrix::identity(groups, groups) * (runs * runs - 1.0);
        let expected = (shares + excess / steps).map(|share| share.max(f64::MIN_POSITIVE));
        let expectation =
            Expectation::correlated(expected.data.into(), of_counts / (steps * runs).powi(2), steps * runs);
        let grouped = Observation {
            counts: by_group(&observed.counts).data.into(),
            rounding: by_group(&observed.rounding).data.into(),
        };
        Ok(expectation.test(&grouped).ok_or(TooShort { needed: None }))
    }

    /// The group of each state, and the number of groups. Group 0 is the anchor's.
    fn groups(&self, steps: f64, runs: f64) -> (Vec<usize>, usize) {
        let variances = self.variances();
        let is_clear_of_way_in = |state: usize| {
            let variance = if variances[state].is_nan() { self.shares[state] } else { variances[state] };
            let noise = (variance * steps / runs).sqrt();
            self.shares[state] > 0.0 && self.excess[state].abs() <= (noise / 4.0).max(1.0)
        };
        let most = if self.covariance.is_some() { MOST_GROUPS } else { MOST_SOLVED_GROUPS };
        let least_share = if self.by_distance.len() <= most { 0.0 } else { 1.0 / most as f64 };
        let (mut group_of, mut group, mut share) = (vec![0; self.shares.len()], 0, 0.0);
        for &(state, _) in
            self.by_distance.iter().filter(|&&(state, _)| state == self.anchor || is_clear_of_way_in(state))
        {
            if share > least_share {
                (group, share) = (group + 1, 0.0);
            }
            share += self.shares[state];
            group_of[state] = group;
        }
        (group_of, group + 1)
    }

    /// The limit of n times the covariance of the groups' shares.
    fn group_covariance(&self, group_of: &[usize], shares: &DVector<f64>) -> Result<DMatrix<f64>> {
        let mut sums = DMatrix::zeros(shares.len(), shares.len());
        if let Some(covariance) = &self.covariance {
            for &(one, column) in &self.by_distance {
                for &(other, row) in &self.by_distance {
                    sums[(group_of[other], group_of[one])] += covariance[(row, column)];
                }
            }
            return Ok(sums);
        }
        // The visits to a group before the anchor, beyond its share, solve its Poisson equation.
        for (group, share) in shares.iter().enumerate() {
            let inside: Vec<f64> = group_of.iter().map(|&own| f64::from(own == group)).collect();
            let visits = reach(&self.chain, &only(self.anchor, &self.chain), Some(&inside))?
                .reward
                .unwrap_or_default();
            for &(state, _) in self.by_distance.iter().filter(|&&(state, _)| self.shares[state] > 0.0) {
                let surplus = visits[state].unwrap_or(f64::NAN) - share * self.distances[state];
                sums[(group_of[state], group)] += self.shares[state] * surplus;
            }
        }
        let centred = &sums - shares * sums.row_sum();
        Ok(&centred + centred.transpose() - DMatrix::from_diagonal(shares) + shares * shares.transpose())
    }
}

fn only(state: usize, chain: &Chain) -> Vec<bool> {
    (0..chain.states()).map(|other| other == state).collect()
}

/// The visits to each state from the start to the anchor, less its share of that many steps. They are
/// read from the long run of a chain that goes back to the start whenever it gets to the anchor.
fn way_in(chain: &Chain, shares: &[f64], anchor: usize) -> Result<Vec<f64>> {
    let start = chain.start();
    if start == anchor {
        return Ok(vec![0.0; shares.len()]);
    }
    let row = |state| match state == anchor {
        true => vec![(start, 1.0)],
        false => chain.row(state).map(|(to, &chance)| (to, chance)).collect(),
    };
    let round = long_run(&Chain { start, ..Chain::from_trusted_rows((0..chain.states()).map(row)) })?.shares;
    let steps = 1.0 / round[anchor] - 1.0;
    let visits = |state: usize| round[state] / round[anchor] - f64::from(state == start);
    Ok(shares.iter().enumerate().map(|(state, share)| visits(state) - steps * share).collect())
}

/// The most steps that are worth one independent sample, for any quantity that the groups can measure.
/// Groups that the path will almost surely never see do not count.
fn memory(covariance: &DMatrix<f64>, shares: &DVector<f64>, samples: f64) -> f64 {
    let scales = shares.map(|share| if share * samples > 1e-3 { share.sqrt().recip() } else { 0.0 });
    let scaled = covariance.component_mul(&(&scales * scales.transpose()));
    if scaled.iter().all(|entry| entry.is_finite()) { scaled.symmetric_eigenvalues().max() } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    fn law(chain: &Chain) -> PathLaw {
        PathLaw::new(chain, &long_run(chain).unwrap()).unwrap()
    }

    #[test]
    fn the_covariance_of_groups_is_the_same_without_the_whole_matrix() {
        let rows = [[0.1, 0.6, 0.3, 0.0], [0.0, 0.9, 0.05, 0.05], [0.2, 0.0, 0.3, 0.5], [0.7, 0.1, 0.0, 0.2]];
        let mut law = law(&Chain::from_matrix(rows).unwrap());
        let shares = DVector::from_vec(vec![law.shares[1], law.shares[0] + law.shares[3], law.shares[2]]);
        let summed = law.group_covariance(&[1, 0, 2, 1], &shares).unwrap();
        law.covariance = None;
        assert_relative_eq!(law.group_covariance(&[1, 0, 2, 1], &shares).unwrap(), summed, epsilon = 1e-12);
    }

    #[test]
    fn the_way_in_counts_the_steps_before_the_anchor() {
        // After the start, state 0 is seen 9 more times and then the anchor once.
        let law = law(&Chain::from_matrix([[0.9, 0.1, 0.0], [0.0, 0.5, 0.5], [0.0, 1.0, 0.0]]).unwrap());
        let expected = [9.0, 1.0 - 10.0 * 2.0 / 3.0, -10.0 / 3.0];
        assert_relative_eq!(&law.excess[..], &expected[..], epsilon = 1e-12);
    }
}
