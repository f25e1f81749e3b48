//! One communicating class, cut out of its chain: the unit that solvers work on.
//!
//! A block holds the moves between different states, and each state's exit: its chance of leaving the
//! block. The chance of staying put is never stored. It is whatever the others leave, and working with
//! their sum instead of `1 - p` is what keeps the solvers free of subtraction.

use std::ops::Range;

use super::Classes;
use crate::model::{Chain, Number};

/// Moves among states that are numbered from 0, as sparse rows in rising order.
#[derive(Clone, Debug)]
pub(super) struct Block<W> {
    pub(super) row_starts: Vec<usize>,
    pub(super) targets: Vec<u32>,
    pub(super) rates: Vec<W>,
    pub(super) exits: Vec<W>,
}

impl<W> Block<W> {
    pub(super) fn states(&self) -> usize {
        self.exits.len()
    }

    pub(super) fn span(&self, state: usize) -> Range<usize> {
        self.row_starts[state]..self.row_starts[state + 1]
    }

    pub(super) fn moves(&self, state: usize) -> impl Iterator<Item = (usize, &W)> + Clone {
        let span = self.span(state);
        self.targets[span.clone()].iter().map(|&to| to as usize).zip(&self.rates[span])
    }

    /// The same block with each rate and exit converted, given its state.
    pub(super) fn map<V>(&self, convert: impl Fn(usize, &W) -> V) -> Block<V> {
        let mut rates = Vec::with_capacity(self.rates.len());
        for from in 0..self.states() {
            rates.extend(self.moves(from).map(|(_, rate)| convert(from, rate)));
        }
        let exits = self.exits.iter().enumerate().map(|(state, exit)| convert(state, exit)).collect();
        Block { row_starts: self.row_starts.clone(), targets: self.targets.clone(), rates, exits }
    }
}

impl<W: Clone> Block<W> {
    /// A closed block of moves `(from, to, rate)`. Each row keeps the order in which its moves come.
    pub(super) fn of_moves(
        states: usize,
        moves: impl Iterator<Item = (usize, usize, W)> + Clone,
        zero: W,
    ) -> Self {
        let mut row_starts = vec![0; states + 1];
        moves.clone().for_each(|(from, _, _)| row_starts[from + 1] += 1);
        (0..states).for_each(|state| row_starts[state + 1] += row_starts[state]);
        let (mut targets, mut rates) = (vec![0; row_starts[states]], vec![zero.clone(); row_starts[states]]);
        let mut next = row_starts.clone();
        moves.for_each(|(from, to, rate)| {
            (targets[next[from]], rates[next[from]]) = (to as u32, rate);
            next[from] += 1;
        });
        Self { row_starts, targets, rates, exits: vec![zero; states] }
    }

    /// Every move, as `(from, to, rate)`.
    pub(super) fn all_moves(&self) -> impl Iterator<Item = (usize, usize, W)> + Clone {
        (0..self.states()).flat_map(|from| self.moves(from).map(move |(to, rate)| (from, to, rate.clone())))
    }

    /// The moves into each state, as its row.
    pub(super) fn reversed(&self, zero: W) -> Self {
        Self::of_moves(self.states(), self.all_moves().map(|(from, to, rate)| (to, from, rate)), zero)
    }
}

impl Block<f64> {
    /// The chance that a state's next step is to another state, or out.
    pub(super) fn moving(&self, state: usize) -> f64 {
        self.rates[self.span(state)].iter().sum::<f64>() + self.exits[state]
    }
}

impl<P: Number> Block<P> {
    /// The block of `members`, where `place` gives a member's place among them.
    pub(super) fn cut(chain: &Chain<P>, members: &[u32], place: impl Fn(usize) -> Option<u32>) -> Self {
        let room = members.iter().map(|&state| chain.row(state as usize).len()).sum();
        let (mut targets, mut rates) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let (mut row_starts, mut exits) = (vec![0], Vec::with_capacity(members.len()));
        row_starts.reserve(members.len());
        for from in members.iter().map(|&from| from as usize) {
            let mut exit = P::zero();
            for (to, probability) in chain.row(from).filter(|&(to, _)| to != from) {
                match place(to) {
                    Some(target) => {
                        targets.push(target);
                        rates.push(probability.clone());
                    }
                    None => exit += probability,
                }
            }
            row_starts.push(targets.len());
            exits.push(exit);
        }
        Self { row_starts, targets, rates, exits }
    }

    pub(super) fn of_class(chain: &Chain<P>, classes: &Classes, class: usize) -> Self {
        let members = classes.members(class);
        if !classes.is_closed(class) {
            return Self::cut(chain, members, |state| {
                (classes.of(state) == class).then(|| classes.place(state))
            });
        }
        let mut block = Self::copied(chain, members);
        if members.len() < chain.states() {
            block.targets.iter_mut().for_each(|to| *to = classes.place(*to as usize));
        }
        block
    }

    /// The rows of a closed class, still in the chain's numbering. No move needs a look, so whole runs of
    /// rows are copied at once.
    fn copied(chain: &Chain<P>, members: &[u32]) -> Self {
        let room = members.iter().map(|&state| chain.span(state as usize).len()).sum();
        let (mut targets, mut rates) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut copy = |entries: Range<usize>| {
            targets.extend_from_slice(&chain.successors[entries.clone()]);
            rates.extend_from_slice(&chain.probabilities[entries]);
        };
        let (mut row_starts, mut kept, mut run) = (Vec::with_capacity(members.len() + 1), 0, 0..0);
        for state in members.iter().map(|&state| state as usize) {
            row_starts.push(kept);
            let row = chain.span(state);
            if run.end != row.start {
                copy(std::mem::replace(&mut run, row.clone()));
            }
            (run.end, kept) = (row.end, kept + row.len());
            if let Some(stay) = chain.transition(state, state) {
                copy(run.start..stay);
                (run.start, kept) = (stay + 1, kept - 1);
            }
        }
        copy(run);
        row_starts.push(kept);
        Self { row_starts, targets, rates, exits: vec![P::zero(); members.len()] }
    }

    /// Opens a closed block at one state: reaching it now counts as leaving. Returns the chances of the
    /// moves out of it. Its moves, in and out, stay in the block with a rate of 0.
    ///
    /// The visits that follow from those, with 1 for the state itself, are the visits between two returns
    /// to it, which are in proportion to the stationary distribution.
    pub(super) fn open_at(&mut self, pinned: usize) -> Vec<P> {
        let mut arrivals = vec![P::zero(); self.states()];
        for entry in self.span(pinned) {
            std::mem::swap(&mut arrivals[self.targets[entry] as usize], &mut self.rates[entry]);
        }
        for from in 0..self.states() {
            if let Ok(place) = self.targets[self.span(from)].binary_search(&(pinned as u32)) {
                std::mem::swap(&mut self.exits[from], &mut self.rates[self.row_starts[from] + place]);
            }
        }
        (self.exits[pinned], arrivals[pinned]) = (P::one(), P::one());
        arrivals
    }
}

/// The chance that a state's next step is to another state.
pub(super) fn moving<P: Number>(chain: &Chain<P>, state: usize) -> P {
    P::total(chain.row(state).filter(|&(to, _)| to != state).map(|(_, probability)| probability))
}

/// `weights`, scaled to sum to 1.
pub(super) fn normalized<P: Number>(weights: Vec<P>) -> Vec<P> {
    let total = P::total(&weights);
    weights.into_iter().map(|weight| weight / &total).collect()
}
