//! Chooses a method for a block of floats from its structure.
//!
//! Elimination is preferred, since its accuracy does not depend on how fast the chain mixes. Iteration is
//! tried where elimination would fill in, and counts only if it can bound its error.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::assembly::{Assembly, Unknown};
use super::plan::{Plan, is_dense, is_tangled};
use super::substitution::solve;
use super::sweeps::Sweeps;
use super::weight::Weight;
use super::wide::Wide;
use super::{crowded, iteration};
use crate::exact::chain::Classes;
use crate::exact::chain::block::{Block, normalized};
use crate::exact::chain::solver::{Method, SMALLEST, Solver};
use crate::model::{Budget, Chain, Error, Result, prose};

/// With fronts of this size, elimination takes seconds, and a quick try at iteration is worth its cost.
const TANGLED: usize = 2_500;
const QUICK_SWEEPS: f64 = 1_000.0;
/// With fronts of this size, elimination is out of the question, and even its plan would take minutes.
const HOPELESSLY_TANGLED: usize = 40_000;
/// An elimination that takes fewer seconds than this is not worth trying to avoid.
const BRIEF: f64 = 5.0;

pub(crate) struct Floats(pub(super) Budget);

impl Solver<f64> for Floats {
    fn stationary(&self, mut block: Block<f64>) -> Result<(Vec<f64>, Method)> {
        if let Some(weights) = weights_along_line(&block) {
            return Ok((shares(&weights), Method::Line));
        }
        let plan = match choose(&block, &self.0, |sweeps| iteration::stationary(&block, sweeps, &self.0))? {
            Choice::Iterated(shares, error) => return Ok((shares, Method::Iteration(error))),
            Choice::Eliminate(plan) => plan,
        };
        let arrivals = block.open_at(likely_state(&block));
        let (visits, method) = eliminate(&block, &plan, Unknown::Visits, &[arrivals], &self.0)?;
        Ok((shares(&visits[0]), method))
    }

    fn stationary_in(&self, chain: &Chain, classes: &Classes, class: usize) -> Result<(Vec<f64>, Method)> {
        match crowded::stationary(chain, classes, class) {
            Some(shares) => Ok((shares, Method::Dense)),
            None => self.stationary(Block::of_class(chain, classes, class)),
        }
    }

    fn departures(&self, block: Block<f64>, arrivals: Vec<f64>) -> Result<(Vec<f64>, Method)> {
        let plan = match choose(&block, &self.0, |sweeps| {
            iteration::departures(&block, &arrivals, sweeps, &self.0)
        })? {
            Choice::Iterated(departures, error) => return Ok((departures, Method::Iteration(error))),
            Choice::Eliminate(plan) => plan,
        };
        let (visits, method) = eliminate(&block, &plan, Unknown::Visits, &[arrivals], &self.0)?;
        let departure = |(&visits, &exit): (&Wide, &f64)| (visits * Wide::new(exit)).to_f64();
        Ok((visits[0].iter().zip(&block.exits).map(departure).collect(), method))
    }

    fn totals(&self, block: Block<f64>, mut gains: Vec<Vec<f64>>) -> Result<(Vec<Vec<f64>>, Method)> {
        // A total that overflowed in a later class makes every total here overflow too.
        let overflowed: Vec<usize> =
            (0..gains.len()).filter(|&list| gains[list].contains(&f64::INFINITY)).collect();
        overflowed.iter().for_each(|&list| gains[list].fill(0.0));
        let (mut totals, method) =
            match choose(&block, &self.0, |sweeps| iteration::totals(&block, &gains, sweeps, &self.0))? {
                Choice::Iterated(totals, error) => (totals, Method::Iteration(error)),
                Choice::Eliminate(plan) => {
                    let (totals, method) = eliminate(&block, &plan, Unknown::Totals, &gains, &self.0)?;
                    (
                        totals.into_iter().map(|list| list.into_iter().map(Wide::to_f64).collect()).collect(),
                        method,
                    )
                }
            };
        overflowed.iter().for_each(|&list| totals[list].fill(f64::INFINITY));
        Ok((totals, method))
    }
}

enum Choice<T> {
    /// An answer, and the bound on its relative error.
    Iterated(T, f64),
    Eliminate(Box<Plan>),
}

/// `iterate` is given the most sweeps that it may take.
fn choose<T>(
    block: &Block<f64>,
    budget: &Budget,
    iterate: impl Fn(f64) -> Option<(T, f64)>,
) -> Result<Choice<T>> {
    budget.check()?;
    let tangled = !is_dense(block) && is_tangled(block, TANGLED);
    if tangled && let Some((answer, error)) = iterate(QUICK_SWEEPS) {
        return Ok(Choice::Iterated(answer, error));
    }
    budget.check()?;
    let plan = if tangled && is_tangled(block, HOPELESSLY_TANGLED) {
        None
    } else {
        Plan::quickest(block, budget.bytes)
    };
    let seconds = plan.as_ref().map_or(f64::INFINITY, Plan::seconds::<f64>);
    let sweeps = seconds.min(budget.seconds) / 2.0 / Sweeps::seconds(block);
    if seconds > BRIEF.min(budget.seconds)
        && let Some((answer, error)) = iterate(sweeps)
    {
        return Ok(Choice::Iterated(answer, error));
    }
    let plan = plan.filter(|_| seconds <= budget.seconds);
    plan.map(|plan| Choice::Eliminate(Box::new(plan)))
        .ok_or_else(|| too_hard(block, "it mixes too slowly for iteration to be trusted"))
}

fn too_hard(block: &Block<f64>, reason: &str) -> Error {
    let states = prose::grouped(block.states());
    Error::unsure(format!("a class of {states} states is too interlinked to eliminate, and {reason}"))
        .help("merge states that behave alike, or solve weakly linked parts as chains of their own")
}

/// Solves in plain floats if their range is provably enough, and otherwise again in wide ones.
fn eliminate(
    block: &Block<f64>,
    plan: &Plan,
    unknown: Unknown,
    given: &[Vec<f64>],
    budget: &Budget,
) -> Result<(Vec<Vec<Wide>>, Method)> {
    let method = if plan.tree.fronts.len() == 1 { Method::Dense } else { Method::Sparse };
    let widened = |lists: &[Vec<f64>]| -> Vec<Vec<Wide>> {
        lists.iter().map(|list| list.iter().copied().map(Wide::new).collect()).collect()
    };
    let with_ones = [&[vec![1.0; block.states()]], given].concat();
    let solved = solve(&Assembly { block, plan, unknown, given: &with_ones }, budget)?;
    let time_inside: f64 = solved[0].iter().sum();
    if solved[1..].iter().all(|values| survives_underflow(values, time_inside, plan)) {
        return Ok((widened(&solved[1..]), method));
    }
    // In slow arithmetic, a second look for an order costs little beside what it may save.
    let other = Plan::by_degree(block, budget.bytes);
    let plan =
        other.as_ref().filter(|other| other.seconds::<Wide>() < plan.seconds::<Wide>()).unwrap_or(plan);
    if plan.seconds::<Wide>() > budget.seconds {
        return Err(too_hard(block, "its probabilities span more than the range of a float"));
    }
    let block = &block.map(|_, &rate| Wide::new(rate));
    Ok((solve(&Assembly { block, plan, unknown, given: &widened(given) }, budget)?, method))
}

/// Whether underflow cannot have touched the first twelve digits of any value above [`SMALLEST`].
///
/// An underflow acts like a change of at most 5e-324 in one of the block's rates, and a row meets at most
/// one for each entry of the factors. Such a change is magnified by at most the expected time inside the
/// block, here summed over all starts. Overflow makes a sum infinite or NaN, and fails too.
fn survives_underflow(values: &[f64], time_inside: f64, plan: &Plan) -> bool {
    let smallest = values.iter().copied().fold(f64::INFINITY, f64::min).max(SMALLEST);
    // 5e-324 is MIN_POSITIVE times EPSILON, kept apart so that nothing here underflows.
    let magnified = f64::MIN_POSITIVE * time_inside * (1.0 + values.iter().sum::<f64>()) * 2.0 * plan.entries;
    magnified.is_finite() && magnified <= 1e-12 / f64::EPSILON * smallest
}

/// A state that a closed block comes back to soon, found by wandering for a while.
///
/// Opening the block there keeps the time inside it short, so that plain floats suffice. A poor choice
/// costs time, never accuracy.
fn likely_state(block: &Block<f64>) -> usize {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    // Counted in moves looked at, since a step from a hub looks at many.
    let (mut state, mut allowance) = (0, block.targets.len() / 4);
    while let Some(left) = allowance.checked_sub(block.span(state).len()) {
        let mut chance = random.random::<f64>() * block.moving(state);
        let chosen = block.moves(state).find(|&(_, rate)| {
            chance -= rate;
            chance <= 0.0
        });
        (state, allowance) = (chosen.map_or(state, |(to, _)| to), left);
    }
    state
}

/// If every move of a closed block is to the next state or the last, as much flows each way between two
/// neighbours, which gives their ratio.
fn weights_along_line(block: &Block<f64>) -> Option<Vec<Wide>> {
    let is_line = (0..block.states()).all(|from| block.moves(from).all(|(to, _)| to.abs_diff(from) == 1));
    // The rates then run: up from 0, down from 1, up from 1, down from 2, and so on.
    let onward = block.rates.as_chunks().0.iter().scan(Wide::ONE, |weight, &[up, down]| {
        // The ratio is not formed first: where it is the same all along, its rounding would add up.
        *weight = *weight * Wide::new(up) / Wide::new(down);
        Some(*weight)
    });
    is_line.then(|| std::iter::once(Wide::ONE).chain(onward).collect())
}

fn shares(weights: &[Wide]) -> Vec<f64> {
    let scale = weights.iter().fold(Wide::ZERO, |sum, &weight| sum + weight).reciprocal();
    normalized(weights.iter().map(|&weight| (weight * scale).to_f64()).collect())
}
