//! When to stop exploring: at the last state, or once the states that are left are too unlikely to matter.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::explore::{Allowance, Explorer};
use super::graph::{Chance, Graph, Node, Setback};
use crate::exact::chain::long_run;
use crate::model::{Budget, Chain};

/// What may be left of a distribution.
pub(super) const NEGLIGIBLE: f64 = 1e-12;
/// A walk that drifts off for good still spends little of its time at the frontier, so the long run needs less.
const NEGLIGIBLE_IN_LONG_RUN: f64 = 1e-18;
/// The work and the bytes that each of the allowed states may cost.
const WORK_PER_STATE: u64 = 250;
const BYTES_PER_STATE: usize = 300;
const USUAL_STATES: usize = 5_000_000;
/// The frontier is weighed each time the graph has grown so many times over.
const GROWTH: usize = 4;
/// A graph of more bytes is weighed only if the weighings so far give hope.
const COSTLY_TO_WEIGH: usize = 100_000_000;
/// A program that raises is explored no further than this, in bytes, to find how likely that is.
const SIZE_WITH_EXCEPTION: usize = 30_000_000;

/// How far to go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) max_states: usize,
    /// A limit on the work, below that which the states allow.
    pub(super) max_work: u64,
    /// The size of the graph, in bytes, at which its frontier is first weighed.
    pub(super) first_weighing: usize,
    pub(super) stops_at_exception: bool,
    /// Whether a graph is of use however likely its frontier is.
    pub(super) may_be_a_part: bool,
}

impl Explorer<'_, '_> {
    pub(super) fn explore<P: Chance>(&mut self, extent: Extent) -> Result<Graph<P>, Setback> {
        let mut graph = Graph::starting_from(self.machine.start().0);
        let scale = extent.max_states.max(USUAL_STATES);
        let work = WORK_PER_STATE.saturating_mul(scale as u64).min(extent.max_work);
        let allowance = Allowance { states: extent.max_states, work };
        self.max_work = extent.max_work;
        let mut weigh_at = extent.first_weighing;
        let mut weighed_at_work = 0;
        let mut waiting_before = 0;
        let mut trend = Trend::default();
        while graph.expanded() < graph.nodes.len() {
            let had_faults = !graph.faults.is_empty();
            let is_spent = graph.size() > BYTES_PER_STATE.saturating_mul(scale)
                || !self.expand(&mut graph, allowance)?;
            let has_new_fault = !had_faults && !graph.faults.is_empty();
            let has_raised = || graph.nodes.iter().any(|node| matches!(node, Node::Raised(_)));
            let is_due = graph.size() >= weigh_at
                || self.work > GROWTH as u64 * weighed_at_work + 10 * extent.first_weighing as u64;
            if !is_spent && !is_due && !has_new_fault {
                continue;
            }
            let is_enough_to_raise =
                is_spent || extent.stops_at_exception || graph.size() > SIZE_WITH_EXCEPTION;
            if is_enough_to_raise && has_raised() || is_spent && extent.may_be_a_part {
                graph.unexplored = Some(1.0);
                return Ok(graph);
            }
            // A frontier that is shrinking will soon be gone, and the answer exact.
            let waiting = graph.nodes.len() - graph.expanded();
            if is_spent || is_due && waiting >= std::mem::replace(&mut waiting_before, waiting) && waiting > 0
            {
                graph.unexplored = self.negligible_frontier(&graph, &mut trend);
                if graph.unexplored.is_some() {
                    return Ok(graph);
                }
            }
            if is_spent {
                return Err(self.too_large(&graph, extent.max_states).into());
            }
            if is_due {
                weigh_at = GROWTH * graph.size().max(extent.first_weighing / GROWTH);
                weighed_at_work = self.work;
            }
        }
        if graph.nodes.iter().any(|node| matches!(node, Node::Beyond(_))) {
            graph.unexplored = Some(
                self.negligible_frontier(&graph, &mut trend)
                    .ok_or_else(|| self.too_large(&graph, extent.max_states))?,
            );
        }
        Ok(graph)
    }

    /// The chance of coming to the frontier, if it is negligible.
    fn negligible_frontier<P: Chance>(&self, graph: &Graph<P>, trend: &mut Trend) -> Option<f64> {
        if graph.size() > COSTLY_TO_WEIGH && trend.is_hopeless() || is_easily_reached(graph) {
            return None;
        }
        let (chance, negligible) = self.weigh(graph)?;
        trend.0.push(chance.ln() / negligible.ln());
        (chance < negligible).then_some(chance)
    }

    /// The chance of the frontier, and what would be negligible.
    fn weigh<P: Chance>(&self, graph: &Graph<P>) -> Option<(f64, f64)> {
        let frontier = graph.expanded();
        let budget = Budget { seconds: self.budget.seconds.min(3.0), ..self.budget.clone() };
        if self.trial.long_run {
            let solved = long_run(&collapsed(graph, 0), &budget).ok()?;
            if solved.classes.is_closed(solved.classes.of(frontier)) {
                return Some((solved.shares[frontier], NEGLIGIBLE_IN_LONG_RUN));
            }
        }
        Some((long_run(&collapsed(graph, frontier), &budget).ok()?.shares[frontier], NEGLIGIBLE))
    }
}

/// How near to negligible the frontier was at each weighing, as a share of the digits that it must lose.
#[derive(Default)]
struct Trend(Vec<f64>);

impl Trend {
    /// Whether the next weighing would fall far short, at the pace so far. If so, the forecast stands for it.
    fn is_hopeless(&mut self) -> bool {
        const FAR_SHORT: f64 = 0.7;
        let [.., before, latest] = self.0[..] else { return false };
        let forecast = latest * (latest / before).max(1.0);
        self.0.extend((forecast < FAR_SHORT).then_some(forecast));
        forecast < FAR_SHORT
    }
}

/// Whether one of a few walks comes to the frontier. It only spares solving a chain that is far from done.
fn is_easily_reached<P: Chance>(graph: &Graph<P>) -> bool {
    let mut stream = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut node = 0;
    let mut work = 0;
    while work < 10_000 + 4 * graph.moves.len() {
        if graph.is_frontier(node) {
            return true;
        }
        let mut left: f64 = stream.random();
        let next = graph.row(node).iter().find(|one| {
            work += 1;
            left -= one.chance.to_f64();
            left < 0.0
        });
        work += 1;
        node = next.map_or(0, |one| one.to as usize);
    }
    false
}

/// The expanded nodes, then one for the whole frontier, which leads to `after`, and one for every other end.
fn collapsed<P: Chance>(graph: &Graph<P>, after: usize) -> Chain {
    let frontier = graph.expanded();
    let lumped = |node: usize| {
        if graph.is_frontier(node) {
            frontier
        } else if node < frontier {
            node
        } else {
            frontier + 1
        }
    };
    let row = |node: usize| match graph.row(node) {
        [] => vec![(node, 1.0)],
        moves => moves
            .iter()
            .map(|one| (lumped(one.to as usize), one.chance.to_f64().max(f64::MIN_POSITIVE)))
            .collect(),
    };
    Chain::from_trusted_rows((0..frontier).map(row).chain([vec![(after, 1.0)], vec![(frontier + 1, 1.0)]]))
}
