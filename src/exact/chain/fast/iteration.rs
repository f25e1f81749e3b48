//! Gauss-Seidel iteration, for blocks that elimination would fill in.
//!
//! A small change between sweeps is no evidence of a small error: between weakly linked parts almost
//! nothing changes. So each method here has evidence of another kind, and gives `None` without it.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::assembly::Unknown;
use super::sweeps::{Sweeps, Watch};
use crate::exact::chain::block::{Block, normalized};
use crate::exact::chain::solver::SMALLEST;
use crate::model::Budget;

/// The greatest bound on the relative error that is accepted.
const TOLERANCE: f64 = 1e-9;
/// How close two iterations, or an upper and a lower bound, must come.
const AGREEMENT: f64 = 1e-10;
/// The relative error that rounding is taken to add in one sweep, hubs apart.
const ROUNDING: f64 = 2.0 * f64::EPSILON;
/// Values below this are too near underflow to have a relative error.
const TINY: f64 = 1e-290;
/// Values below this may owe a part of their digits to those.
const FAINT: f64 = TINY / TOLERANCE;

/// The stationary distribution of a closed block, and a bound on its relative error.
///
/// Two iterations run side by side, one from a random start. Parts of the chain that are slow to exchange
/// probability would keep them apart: typically by 1 / sqrt(states), and at worst by about 1 / states. So if
/// they agree to 1e-10 after k sweeps, then, but for a coincidence, any k sweeps more than halve any error.
/// No sweep changes more than the one before, so all further sweeps together change no value by more than
/// 2k times the last change.
pub(super) fn stationary(block: &Block<f64>, most_sweeps: f64, budget: &Budget) -> Option<(Vec<f64>, f64)> {
    let moving = moving(block);
    let sweeps = Sweeps::new(block, &moving, Unknown::Visits);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut flows: Vec<[f64; 2]> = moving.iter().map(|_| [1.0, 2.0 * random.random::<f64>()]).collect();
    let mut sums = sweeps.sums();
    let mut pace = Pace::new(most_sweeps);
    let (mut agreed_after, at_hubs) = (None, sweeps.worst_rounding());
    let error = loop {
        let Settling { apart, change } = sweeps.sweep(&mut flows, &mut sums, |_| [0.0; 2]);
        let done = f64::from(pace.sweeps + 1);
        if apart.spread() <= AGREEMENT {
            agreed_after.get_or_insert(done);
        }
        if let Some(halving) = agreed_after {
            let error = 2.0 * halving * (change.spread() + ROUNDING) + at_hubs;
            // On a slow chain, rounding may keep the bound too high however long it runs.
            if error <= TOLERANCE || done > 2.0 * halving {
                break error;
            }
        }
        (pace.allows_another(apart.spread()) && !budget.is_spent()).then_some(())?;
    };
    let shares = shares_of(&flows, &moving)?;
    is_vouched_for(&shares, error).then_some((shares, error))
}

/// The shares of time, unless a long stay in some state would make a faint flow into it matter.
fn shares_of(flows: &[[f64; 2]], moving: &[f64]) -> Option<Vec<f64>> {
    let states = flows.iter().map(|&[flow, _]| flow).zip(moving);
    let visits: Vec<f64> = states.clone().map(|(flow, moving)| flow / moving).collect();
    let negligible = SMALLEST * visits.iter().sum::<f64>();
    states
        .clone()
        .all(|(flow, moving)| flow >= FAINT || FAINT / moving <= negligible)
        .then(|| normalized(visits))
}

fn moving(block: &Block<f64>) -> Vec<f64> {
    (0..block.states()).into_par_iter().map(|state| block.moving(state)).collect()
}

fn is_vouched_for(values: &[f64], error: f64) -> bool {
    error <= TOLERANCE && values.iter().all(|value| value.is_finite())
}

/// The chance of leaving from each state. A block that starts afresh whenever it is left is closed, and
/// leaves from each state as often, in the long run, as this one does in one go.
pub(super) fn departures(
    block: &Block<f64>,
    arrivals: &[f64],
    most_sweeps: f64,
    budget: &Budget,
) -> Option<(Vec<f64>, f64)> {
    let outside = block.states();
    let arrived: f64 = arrivals.iter().sum();
    let leaving = block.exits.iter().enumerate().map(|(from, &exit)| (from, outside, exit));
    let entering = arrivals.iter().enumerate().map(|(to, arrival)| (outside, to, arrival / arrived));
    let moves = block.all_moves().chain(leaving).chain(entering).filter(|&(_, _, rate)| rate > 0.0);
    let (shares, error) = stationary(&Block::of_moves(outside + 1, moves, 0.0), most_sweeps, budget)?;
    let departures =
        shares.iter().zip(&block.exits).map(|(share, exit)| share / shares[outside] * exit * arrived);
    // A share near underflow has few digits, and dividing by a rare departure would magnify their loss.
    let loses_digits = |(&share, &exit): (&f64, &f64)| share < FAINT && exit > 1e20 * shares[outside];
    let is_sound = shares[outside] >= FAINT && !shares.iter().zip(&block.exits).any(loses_digits);
    is_sound.then(|| (departures.collect(), error))
}

/// The expected totals for each list of gains, and a bound on their relative error.
pub(super) fn totals(
    block: &Block<f64>,
    gains: &[Vec<f64>],
    most_sweeps: f64,
    budget: &Budget,
) -> Option<(Vec<Vec<f64>>, f64)> {
    let moving = moving(block);
    let sweeps = Sweeps::new(block, &moving, Unknown::Totals);
    let per_move =
        |per_step: &[f64]| per_step.iter().zip(&moving).map(|(rate, moving)| rate / moving).collect();
    let (exits, most_sweeps): (Vec<f64>, _) = (per_move(&block.exits), most_sweeps / gains.len() as f64);
    let solved = gains.iter().map(|list| total(&sweeps, &per_move(list), &exits, most_sweeps, budget));
    let (totals, errors): (Vec<_>, Vec<_>) = solved.collect::<Option<_>>()?;
    Some((totals, errors.into_iter().fold(0.0, f64::max)))
}

/// If, in one sweep, every state gains between `low` and `high` for each unit of probability that leaves,
/// then so it does in all later sweeps, which only average. What is still to come from a state thus lies
/// between `low` and `high` times its chance of remaining. The two close in as the block mixes, however
/// long it takes to leave.
fn total(
    sweeps: &Sweeps,
    gains: &[f64],
    exits: &[f64],
    most_sweeps: f64,
    budget: &Budget,
) -> Option<(Vec<f64>, f64)> {
    // From each state: what the latest sweep gained, its chance of leaving, and the chance of remaining.
    let mut latest = vec![[0.0, 0.0, 1.0]; gains.len()];
    let mut totals = vec![0.0; gains.len()];
    let mut sums = sweeps.sums();
    let mut pace = Pace::new(most_sweeps);
    loop {
        let added = |state| if pace.sweeps == 0 { [gains[state], exits[state], 0.0] } else { [0.0; 3] };
        let Worth(worth) = sweeps.sweep(&mut latest, &mut sums, added);
        totals.par_iter_mut().zip(&latest).for_each(|(total, [gained, _, _])| *total += gained);
        let bounds = totals.par_iter().zip(&latest).map(|(total, [_, _, remains])| {
            (total + worth.low * remains, (worth.high - worth.low) * remains)
        });
        let gap = bounds.clone().map(|(least, doubt)| doubt / (least + TINY)).reduce(|| 0.0, f64::max);
        if gap <= AGREEMENT {
            let totals: Vec<f64> = bounds.map(|(least, _)| least).collect();
            let error = gap + f64::from(pace.sweeps + 1) * 4.0 * ROUNDING + sweeps.worst_rounding();
            return is_vouched_for(&totals, error).then_some((totals, error));
        }
        (pace.allows_another(gap) && !budget.is_spent()).then_some(())?;
    }
}

/// How the rival iteration compares with the first, and the first with itself a sweep ago.
#[derive(Default)]
struct Settling {
    apart: Ratios,
    change: Ratios,
}

impl Watch<2> for Settling {
    fn see(&mut self, [old, _]: [f64; 2], [new, rival]: [f64; 2]) {
        if old + new + rival > TINY {
            self.apart.include(rival, new);
            self.change.include(old, new);
        }
    }

    fn and(self, other: Self) -> Self {
        Self { apart: self.apart.and(other.apart), change: self.change.and(other.change) }
    }
}

/// What the states gained in a sweep, for each unit of probability that left.
#[derive(Default)]
struct Worth(Ratios);

impl Watch<3> for Worth {
    fn see(&mut self, _: [f64; 3], [gained, left, _]: [f64; 3]) {
        self.0.include(gained, left);
    }

    fn and(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }
}

/// The least and the greatest of some ratios. 0 / 0 is passed over.
struct Ratios {
    low: f64,
    high: f64,
}

impl Default for Ratios {
    fn default() -> Self {
        Self { low: f64::INFINITY, high: 0.0 }
    }
}

impl Ratios {
    fn and(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn include(&mut self, top: f64, bottom: f64) {
        if top < self.low * bottom || top > self.high * bottom {
            std::hint::cold_path();
            let ratio = top / bottom;
            (self.low, self.high) = (self.low.min(ratio), self.high.max(ratio));
        }
    }

    fn spread(&self) -> f64 {
        (self.high / self.low - 1.0).abs()
    }
}

/// Counts sweeps, and gives up early if at their recent pace they would not finish in time.
struct Pace {
    sweeps: u32,
    most_sweeps: f64,
    /// The gap when half as many sweeps were done.
    earlier_gap: f64,
}

impl Pace {
    fn new(most_sweeps: f64) -> Self {
        Self { sweeps: 0, most_sweeps, earlier_gap: f64::INFINITY }
    }

    fn allows_another(&mut self, gap: f64) -> bool {
        self.sweeps += 1;
        let sweeps = f64::from(self.sweeps);
        if self.sweeps.is_power_of_two() {
            let progress = (std::mem::replace(&mut self.earlier_gap, gap) / gap).ln() / (sweeps / 2.0);
            let is_in_time =
                gap <= AGREEMENT || (gap / AGREEMENT).ln() <= progress.max(0.0) * (self.most_sweeps - sweeps);
            // At first, news of distant states is still on its way, and the pace says little.
            let is_early = self.sweeps < 32 || sweeps < self.most_sweeps / 256.0;
            return is_in_time || is_early;
        }
        sweeps < self.most_sweeps
    }
}
