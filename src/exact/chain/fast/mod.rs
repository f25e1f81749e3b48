//! The fast solvers. Each gives what [`plain`](super::plain) gives, and tests hold them equal.
//!
//! There is one elimination: a [`plan`] groups the states into a [`tree`] of dense [`front`]s, and
//! [`assembly`] carries it out in any [`weight`].
//! - [`floats`] runs it in `f64`, with a fast block [`product`], or in [`wide`] numbers where those would
//!   underflow, and ends with [`substitution`]. Where it would fill in, it turns to [`iteration`], by [`sweeps`].
//! - [`fractions`] runs it modulo a prime, in [`residue`]s, keeps the [`factors`], and finds the exact answer by
//!   [`lifting`].
//!
//! Apart from these, [`crowded`] takes a dense class straight to its front.

mod assembly;
mod crowded;
mod degree;
mod dissection;
mod equation;
mod factors;
mod floats;
mod fractions;
mod front;
mod iteration;
mod lifting;
mod matrix;
mod plan;
mod prefetch;
mod product;
mod residue;
mod substitution;
mod sweeps;
#[cfg(test)]
mod tests;
mod tree;
mod weight;
mod wide;

use std::any::Any;

use self::floats::Floats;
use self::fractions::Fractions;
use super::plain::Plain;
use super::solver::Solver;
use crate::model::{Budget, Fraction, Number};

/// The fastest solver for this type of number.
pub(super) fn fastest<P: Number>(budget: &Budget) -> Box<dyn Solver<P>> {
    // The one place where generic code meets the solvers that are written for one type each.
    let floats: Box<dyn Solver<f64>> = Box::new(Floats(budget.clone()));
    let fractions: Box<dyn Solver<Fraction>> = Box::new(Fractions(budget.clone()));
    let solvers: [Box<dyn Any>; 2] = [Box::new(floats), Box::new(fractions)];
    solvers.into_iter().find_map(|solver| solver.downcast().ok()).map_or(Box::new(Plain), |solver| *solver)
}
