//! Carries out a plan front by front (the multifrontal method).
//!
//! A front is assembled from its pivots' own moves and from what its children left among their boundaries.
//! Fronts that do not wait for each other go to different threads. Each adds up its children in one order,
//! so threads change no digit.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::front;
use super::matrix::Matrix;
use super::plan::Plan;
use super::tree::Front;
use super::weight::Weight;
use crate::exact::chain::block::Block;
use crate::model::{Budget, Result};

/// Which way values travel along the moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    /// With them: from the arrivals at each state to the expected visits.
    Visits,
    /// Against them: from the gains at each state to the expected totals.
    Totals,
}

/// A block with the lists that are to be solved for. Arrivals are further rows of each front, and gains
/// further columns, so the elimination itself passes them on to the later states.
pub(super) struct Assembly<'a, W> {
    pub(super) block: &'a Block<W>,
    pub(super) plan: &'a Plan,
    pub(super) unknown: Unknown,
    pub(super) given: &'a [Vec<W>],
}

/// An eliminated front, as equations: each of its states takes from some others.
pub(super) struct Eliminated<'a, W> {
    entries: &'a [W],
    taker_step: usize,
    giver_step: usize,
    /// The place of the first given list, among the givers.
    pub(super) first_given: usize,
}

impl<W: Copy> Eliminated<'_, W> {
    /// What one state takes from each of the states in the places from `first` on.
    pub(super) fn weights(&self, taker: usize, first: usize) -> impl Iterator<Item = W> {
        let start = taker * self.taker_step;
        (first..).map(move |giver| self.entries[start + giver * self.giver_step])
    }
}

/// A front that panicked ends the whole solve, so what it held does not matter.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<W: Weight> Assembly<'_, W> {
    /// Eliminates every front after its children, and shows it to `keep` with its index.
    pub(super) fn eliminate(
        &self,
        budget: &Budget,
        keep: impl Fn(usize, Eliminated<W>) + Sync,
    ) -> Result<()> {
        let tree = &self.plan.tree;
        let finished: Vec<Mutex<Option<Matrix<W>>>> = tree.fronts.iter().map(|_| Mutex::default()).collect();
        let unfinished_children: Vec<AtomicUsize> =
            (0..tree.fronts.len()).map(|index| tree.children(index).len().into()).collect();
        // Whoever finishes a front's last child goes on to the front itself.
        let climb = |mut index: usize| loop {
            let front = &tree.fronts[index];
            // Asking may cost more than a small front does.
            if index.is_multiple_of(1024) || front.size() > 100 {
                budget.check()?;
            }
            let mut matrix = self.begin(front);
            for child in tree.children(index) {
                let leftover = locked(&finished[child]).take().expect("a child is finished first");
                self.add_leftover(&tree.fronts[child], &leftover, front, &mut matrix);
            }
            front::eliminate(&mut matrix, front.pivots.len(), front.size() + 1);
            keep(index, self.as_equations(front, &matrix));
            let Some(parent) = tree.parents[index] else { return Ok(()) };
            *locked(&finished[index]) = Some(matrix);
            index = parent as usize;
            if unfinished_children[index].fetch_sub(1, Ordering::AcqRel) > 1 {
                return Ok(());
            }
        };
        let is_leaf = |&index: &usize| tree.children(index).len() == 0;
        let all = 0..tree.fronts.len();
        if self.plan.is_worth_sharing() {
            all.into_par_iter().with_max_len(1024).filter(is_leaf).try_for_each(climb)
        } else {
            all.filter(is_leaf).try_for_each(climb)
        }
    }

    /// The rows past a front's states, and the columns past its exit.
    fn further(&self) -> (usize, usize) {
        match self.unknown {
            Unknown::Visits => (self.given.len(), 0),
            Unknown::Totals => (0, self.given.len()),
        }
    }

    /// Each move of the block enters the front in which the first of its two ends is a pivot.
    fn begin(&self, front: &Front) -> Matrix<W> {
        let (further_rows, further_columns) = self.further();
        let exit = front.size();
        let mut matrix = Matrix::new(front.size() + further_rows, exit + 1 + further_columns, W::ZERO);
        let place = |state: usize| front.place(self.plan.positions[state]);
        for (pivot, &state) in self.plan.order[front.pivots.clone()].iter().enumerate() {
            let state = state as usize;
            let row = matrix.row_mut(pivot);
            for (to, &rate) in self.block.moves(state) {
                if let Some(to) = place(to) {
                    row[to] = rate;
                }
            }
            row[exit] = self.block.exits[state];
            for (from, &entry) in self.plan.inward.iter().flat_map(|inward| inward.moves(state)) {
                if let Some(from) = place(from) {
                    matrix.row_mut(from)[pivot] = self.block.rates[entry as usize];
                }
            }
            for (list, given) in self.given.iter().enumerate() {
                match self.unknown {
                    Unknown::Visits => matrix.row_mut(front.size() + list)[pivot] = given[state],
                    Unknown::Totals => matrix.row_mut(pivot)[exit + 1 + list] = given[state],
                }
            }
        }
        matrix
    }

    fn add_leftover(&self, child: &Front, leftover: &Matrix<W>, front: &Front, matrix: &mut Matrix<W>) {
        let (further_rows, further_columns) = self.further();
        let mut places = front.places_of(&child.boundary);
        places.extend(front.size()..=front.size() + self.given.len());
        let rows = &places[..child.boundary.len() + further_rows];
        let columns = &places[..child.boundary.len() + 1 + further_columns];
        let gone = child.pivots.len();
        for (index, &from) in rows.iter().enumerate() {
            let row = matrix.row_mut(from);
            for (&to, &rate) in columns.iter().zip(&leftover.row(gone + index)[gone..]) {
                row[to] = row[to] + rate;
            }
        }
    }

    fn as_equations<'a>(&self, front: &Front, matrix: &'a Matrix<W>) -> Eliminated<'a, W> {
        let (entries, width) = (matrix.entries(), matrix.width);
        match self.unknown {
            Unknown::Visits => {
                Eliminated { entries, taker_step: 1, giver_step: width, first_given: front.size() }
            }
            Unknown::Totals => {
                Eliminated { entries, taker_step: width, giver_step: 1, first_given: front.size() + 1 }
            }
        }
    }
}
