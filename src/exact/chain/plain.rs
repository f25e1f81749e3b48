//! The slow, obvious solver, which the fast ones are held equal to.
//!
//! States are eliminated one by one: every move into a state is passed on to wherever that state leads.
//! This is Gaussian elimination, except that the pivot is the sum of the row's other entries, so nothing
//! is ever subtracted (Grassmann, Taksar and Heyman).

use super::block::{Block, normalized};
use super::solver::{Method, Solver};
use crate::model::{Number, Result};

pub(super) struct Plain;

impl<P: Number> Solver<P> for Plain {
    fn stationary(&self, mut block: Block<P>) -> Result<(Vec<P>, Method)> {
        let arrivals = block.open_at(0);
        Ok((normalized(Eliminated::new(&block).visits(arrivals)), Method::Plain))
    }

    fn departures(&self, block: Block<P>, arrivals: Vec<P>) -> Result<(Vec<P>, Method)> {
        let visits = Eliminated::new(&block).visits(arrivals);
        Ok((
            visits.into_iter().zip(&block.exits).map(|(visits, exit)| visits * exit).collect(),
            Method::Plain,
        ))
    }

    fn totals(&self, block: Block<P>, gains: Vec<Vec<P>>) -> Result<(Vec<Vec<P>>, Method)> {
        let eliminated = Eliminated::new(&block);
        Ok((gains.into_iter().map(|gains| eliminated.totals(gains)).collect(), Method::Plain))
    }
}

struct Eliminated<P> {
    /// `moves[i][j]` is the chance of going from `i` to `j` through states before both, and no others.
    moves: Vec<Vec<P>>,
    /// The chance of going from a state to a later one, or out, before returning to it.
    pivots: Vec<P>,
}

impl<P: Number> Eliminated<P> {
    fn new(block: &Block<P>) -> Self {
        let n = block.states();
        // The last column is the exit.
        let mut moves = vec![vec![P::zero(); n + 1]; n];
        for (from, row) in moves.iter_mut().enumerate() {
            block.moves(from).for_each(|(to, rate)| row[to] = rate.clone());
            row[n] = block.exits[from].clone();
        }
        let mut pivots = Vec::new();
        for k in 0..n {
            let (done, later) = moves.split_at_mut(k + 1);
            let onward = &done[k][k + 1..];
            let pivot = P::total(onward);
            for row in later.iter_mut().filter(|row| !row[k].is_zero()) {
                let share = row[k].clone() / &pivot;
                row[k + 1..].iter_mut().zip(onward).for_each(|(sum, rate)| *sum += &(share.clone() * rate));
            }
            pivots.push(pivot);
        }
        Self { moves, pivots }
    }

    /// The expected visits to each state.
    fn visits(&self, arrivals: Vec<P>) -> Vec<P> {
        self.substitute(arrivals, |state, other| &self.moves[other][state])
    }

    /// The expected total gain from each state.
    fn totals(&self, gains: Vec<P>) -> Vec<P> {
        self.substitute(gains, |state, other| &self.moves[state][other])
    }

    /// Carries each value forward to the later states, then each answer back to the earlier ones.
    fn substitute<'a>(&self, mut values: Vec<P>, link: impl Fn(usize, usize) -> &'a P) -> Vec<P> {
        let n = values.len();
        for k in 0..n {
            let carried = (0..k).fold(values[k].clone(), |sum, j| sum + &(values[j].clone() * link(k, j)));
            values[k] = carried / &self.pivots[k];
        }
        for k in (0..n).rev() {
            let carried = (k + 1..n).fold(P::zero(), |sum, j| sum + &(values[j].clone() * link(k, j)));
            values[k] += &(carried / &self.pivots[k]);
        }
        values
    }
}
