//! An eliminated block that is kept whole, to be solved again and again.
//!
//! A solve is one pass over the fronts in their order and one pass back. Both are made of dot products,
//! in which residues need few reductions.

use std::sync::OnceLock;

use super::assembly::{Assembly, Eliminated, Unknown};
use super::plan::Plan;
use super::tree::Front;
use super::weight::Weight;
use crate::exact::chain::block::Block;
use crate::model::{Budget, Result};

pub(super) struct Factors<'a, W> {
    plan: &'a Plan,
    unknown: Unknown,
    factors: Vec<Factor<W>>,
}

/// What each state of one front takes from the others.
struct Factor<W> {
    /// A row for each pivot, over all the front's states, with its scale on the diagonal.
    of_pivots: Vec<W>,
    /// A row for each state of the boundary, over the pivots.
    of_boundary: Vec<W>,
}

impl<'a, W: Weight> Factors<'a, W> {
    pub(super) fn new(block: &Block<W>, plan: &'a Plan, unknown: Unknown, budget: &Budget) -> Result<Self> {
        let fronts = &plan.tree.fronts;
        let factors: Vec<OnceLock<Factor<W>>> = fronts.iter().map(|_| OnceLock::new()).collect();
        Assembly { block, plan, unknown, given: &[] }.eliminate(budget, |index, eliminated| {
            factors[index].get_or_init(|| Factor::new(&fronts[index], &eliminated));
        })?;
        Ok(Self { plan, unknown, factors: factors.into_iter().filter_map(OnceLock::into_inner).collect() })
    }

    fn by_front(&self) -> impl DoubleEndedIterator<Item = (&Front, &Factor<W>)> {
        self.plan.tree.fronts.iter().zip(&self.factors)
    }

    /// Whether every pivot could be divided by.
    pub(super) fn are_regular(&self) -> bool {
        self.by_front().all(|(front, factor)| {
            factor.of_pivots.iter().step_by(front.size() + 1).all(|&scale| scale != W::ZERO)
        })
    }

    pub(super) fn solve(&self, given: &[W]) -> Vec<W> {
        let mut values: Vec<W> = self.plan.order.iter().map(|&state| given[state as usize]).collect();
        // Totals are scaled on the way out, and visits on the way back.
        let scaled =
            |value: W, scale: W, now: Unknown| if self.unknown == now { value * scale } else { value };

        for (front, factor) in self.by_front() {
            let (own, later) = values[front.pivots.start..].split_at_mut(front.pivots.len());
            for (pivot, row) in factor.of_pivots.chunks_exact(front.size()).enumerate() {
                let sum = own[pivot] + W::dot(&row[..pivot], &own[..pivot]);
                own[pivot] = scaled(sum, row[pivot], Unknown::Totals);
            }
            for (&position, row) in front.boundary.iter().zip(factor.of_boundary.chunks_exact(own.len())) {
                let value = &mut later[position as usize - front.pivots.end];
                *value = *value + W::dot(row, own);
            }
        }

        let mut known = Vec::new();
        for (front, factor) in self.by_front().rev() {
            known.clear();
            known.extend_from_slice(&values[front.pivots.clone()]);
            known.extend(front.boundary.iter().map(|&position| values[position as usize]));
            for (pivot, row) in factor.of_pivots.chunks_exact(front.size()).enumerate().rev() {
                let sum = known[pivot] + W::dot(&row[pivot + 1..], &known[pivot + 1..]);
                known[pivot] = scaled(sum, row[pivot], Unknown::Visits);
            }
            values[front.pivots.clone()].copy_from_slice(&known[..front.pivots.len()]);
        }
        self.plan.positions.iter().map(|&position| values[position as usize]).collect()
    }
}

impl<W: Weight> Factor<W> {
    fn new(front: &Front, eliminated: &Eliminated<W>) -> Self {
        let rows = |takers: std::ops::Range<usize>, givers: usize| {
            let mut weights = Vec::with_capacity(takers.len() * givers);
            for taker in takers {
                weights.extend(eliminated.weights(taker, 0).take(givers));
            }
            weights
        };
        let pivots = front.pivots.len();
        Self { of_pivots: rows(0..pivots, front.size()), of_boundary: rows(pivots..front.size(), pivots) }
    }
}
