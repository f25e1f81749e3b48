//! Solves a block once: eliminates it with the given lists, then substitutes from the last front back.
//!
//! Only the half of each front that the way back needs stays in memory. Only sums and products of
//! non-negative numbers occur, so the relative error of every value stays small.

use std::sync::Mutex;

use rayon::Scope;

use super::assembly::{Assembly, Eliminated, Unknown, locked};
use super::tree::{Front, Tree};
use super::weight::Weight;
use crate::model::{Budget, Result};

/// One answer for each given list.
pub(super) fn solve<W: Weight>(assembly: &Assembly<W>, budget: &Budget) -> Result<Vec<Vec<W>>> {
    let (tree, lists) = (&assembly.plan.tree, assembly.given.len());
    // One large allocation gets huge pages, where one for each front would not.
    let mut weights = vec![W::ZERO; tree.fronts.iter().map(Kept::<W>::weights_of).sum()];
    let mut values = vec![W::ZERO; assembly.block.states() * lists];
    let (mut free_weights, mut free_values) = (&mut weights[..], &mut values[..]);
    let room = |front: &Front| {
        let weights = free_weights.split_off_mut(..Kept::<W>::weights_of(front)).unwrap_or_default();
        let values = free_values.split_off_mut(..front.pivots.len() * lists).unwrap_or_default();
        Mutex::new(Kept { weights, values })
    };
    let way_back =
        WayBack { tree, unknown: assembly.unknown, lists, kept: tree.fronts.iter().map(room).collect() };

    assembly.eliminate(budget, |index, eliminated| way_back.keep(index, &eliminated))?;
    let roots = (0..tree.fronts.len()).filter(|&index| tree.parents[index].is_none());
    let mut ready: Vec<Ready<W>> =
        roots.map(|index| Ready { index, known: vec![W::ZERO; tree.fronts[index].size() * lists] }).collect();
    if assembly.plan.is_worth_sharing() {
        rayon::scope(|scope| ready.into_iter().for_each(|root| way_back.descend_in(scope, root)));
    } else {
        while let Some(front) = ready.pop() {
            way_back.descend(front, |child| ready.push(child));
        }
    }
    let answer = |list: usize| {
        assembly.plan.positions.iter().map(|&position| values[position as usize * lists + list]).collect()
    };
    Ok((0..lists).map(answer).collect())
}

/// What the way back needs of one front.
struct Kept<'a, W> {
    /// For each pivot: its scale, and what it takes from each later state.
    weights: &'a mut [W],
    /// For each pivot and list: at first what it was given, and in the end its answer.
    values: &'a mut [W],
}

impl<W> Kept<'_, W> {
    fn weights_of(front: &Front) -> usize {
        (front.boundary.len() + 1..=front.size()).sum()
    }
}

/// A front whose boundary is solved.
struct Ready<W> {
    index: usize,
    /// For each list, a row of the answers at the front's states.
    known: Vec<W>,
}

struct WayBack<'a, W> {
    tree: &'a Tree,
    unknown: Unknown,
    lists: usize,
    kept: Vec<Mutex<Kept<'a, W>>>,
}

impl<W: Weight> WayBack<'_, W> {
    fn keep(&self, index: usize, eliminated: &Eliminated<W>) {
        let front = &self.tree.fronts[index];
        let kept = &mut *locked(&self.kept[index]);
        let mut weights = &mut kept.weights[..];
        for pivot in 0..front.pivots.len() {
            let row = weights.split_off_mut(..front.size() - pivot).unwrap_or_default();
            fill(row, eliminated.weights(pivot, pivot));
            let given = &mut kept.values[pivot * self.lists..][..self.lists];
            fill(given, eliminated.weights(pivot, eliminated.first_given));
        }
    }

    /// Solves a front and all those below it, on any threads.
    fn descend_in<'a>(&'a self, scope: &Scope<'a>, front: Ready<W>) {
        self.descend(front, |child| scope.spawn(move |scope| self.descend_in(scope, child)));
    }

    /// Solves a front, which makes its children ready.
    fn descend(&self, Ready { index, mut known }: Ready<W>, mut hand_on: impl FnMut(Ready<W>)) {
        self.substitute(index, &mut known);
        let front = &self.tree.fronts[index];
        for child in self.tree.children(index) {
            let Front { pivots, boundary } = &self.tree.fronts[child];
            let places = front.places_of(boundary);
            let mut passed_on = Vec::with_capacity((pivots.len() + places.len()) * self.lists);
            for list in known.chunks_exact(front.size()) {
                passed_on.extend(pivots.clone().map(|_| W::ZERO));
                passed_on.extend(places.iter().map(|&place| list[place]));
            }
            hand_on(Ready { index: child, known: passed_on });
        }
    }

    /// Fills in the pivots of `known`.
    fn substitute(&self, index: usize, known: &mut [W]) {
        let front = &self.tree.fronts[index];
        let kept = &mut *locked(&self.kept[index]);
        let mut weights = &kept.weights[..];
        for pivot in (0..front.pivots.len()).rev() {
            let (earlier, row) = weights.split_at(weights.len() - (front.size() - pivot));
            weights = earlier;
            // Gains were scaled with their rows.
            let scale = if self.unknown == Unknown::Visits { row[0] } else { W::ONE };
            let values = &mut kept.values[pivot * self.lists..];
            for (value, known) in values.iter_mut().zip(known.chunks_exact_mut(front.size())) {
                *value = (*value + W::dot(&row[1..], &known[pivot + 1..])) * scale;
                known[pivot] = *value;
            }
        }
    }
}

fn fill<W>(room: &mut [W], values: impl Iterator<Item = W>) {
    for (place, value) in room.iter_mut().zip(values) {
        *place = value;
    }
}
