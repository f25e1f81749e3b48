//! An order of elimination for any sparse block: approximate minimum degree (Amestoy, Davis and Duff).
//!
//! Consecutive states with nearly the same neighbours then form one front.

use super::tree::{Front, Ordered};
use crate::exact::chain::block::Block;

/// `None` if the factors could not fit in memory.
pub(super) fn order<W>(block: &Block<W>, most_bytes: f64) -> Option<Ordered> {
    // `amd` counts on a diagonal: its debug checks overflow when there are fewer entries than rows.
    let (mut starts, mut pattern) = (vec![0], Vec::with_capacity(block.targets.len() + block.states()));
    for state in 0..block.states() {
        let row = &block.targets[block.span(state)];
        let (before, after) = row.split_at(row.partition_point(|&to| (to as usize) < state));
        pattern.extend(before.iter().chain(&[state as u32]).chain(after).map(|&to| to as usize));
        starts.push(pattern.len());
    }
    let (order, positions, forecast) =
        amd::order(block.states(), &starts, &pattern, &amd::Control::default()).ok()?;
    if forecast.lnz as f64 * size_of::<f64>() as f64 > most_bytes {
        return None;
    }
    let fronts = gather_fronts(&later_neighbors(block, &positions));
    let narrowed = |numbers: Vec<usize>| numbers.iter().map(|&number| number as u32).collect();
    Some(Ordered { order: narrowed(order), positions: narrowed(positions), fronts })
}

/// For each position, the later ones that it has a move to or from.
fn later_neighbors<W>(block: &Block<W>, positions: &[usize]) -> Block<()> {
    let links = (0..block.states()).flat_map(|from| {
        block.moves(from).map(move |(to, _)| {
            let (one, other) = (positions[from], positions[to]);
            (one.min(other), one.max(other), ())
        })
    });
    Block::of_moves(block.states(), links, ())
}

/// Follows the elimination on the pattern alone.
fn gather_fronts(neighbors: &Block<()>) -> Vec<Front> {
    let mut fronts: Vec<Front> = Vec::new();
    // The finished fronts whose boundary starts at each position.
    let mut waiting: Vec<Vec<u32>> = vec![Vec::new(); neighbors.states()];
    let mut open =
        OpenFront { states: Vec::new(), pivots: 0, holds: vec![false; neighbors.states()], padding: 0 };
    let mut linked = Vec::new();
    for position in 0..neighbors.states() {
        linked.clear();
        linked.extend(&neighbors.targets[neighbors.span(position)]);
        for child in std::mem::take(&mut waiting[position]) {
            linked.extend(&fronts[child as usize].boundary);
        }
        if !open.accepts(position, &linked) && open.pivots > 0 {
            let front = open.close(position);
            match front.boundary.first() {
                Some(&first) if first as usize == position => linked.extend(&front.boundary),
                Some(&first) => waiting[first as usize].push(fronts.len() as u32),
                None => {}
            }
            fronts.push(front);
        }
        open.add_pivot(position, &linked);
    }
    fronts.push(open.close(neighbors.states()));
    fronts
}

/// The front that is still taking pivots.
struct OpenFront {
    states: Vec<u32>,
    pivots: usize,
    holds: Vec<bool>,
    /// Entries that are stored although they are known to be zero.
    padding: usize,
}

impl OpenFront {
    /// Fewer and larger fronts are faster, and worth a tenth of padding.
    fn accepts(&self, position: usize, linked: &[u32]) -> bool {
        let new = linked.iter().filter(|&&other| !self.holds[other as usize]).count();
        self.holds[position] && self.padding + new * self.pivots <= 32 + self.pivots * self.states.len() / 10
    }

    fn add_pivot(&mut self, position: usize, linked: &[u32]) {
        for &other in linked.iter().chain(&[position as u32]) {
            if !std::mem::replace(&mut self.holds[other as usize], true) {
                self.states.push(other);
                self.padding += self.pivots;
            }
        }
        self.pivots += 1;
    }

    /// The front of the pivots so far, which are those just before `end`.
    fn close(&mut self, end: usize) -> Front {
        self.states.sort_unstable();
        let front = Front { pivots: end - self.pivots..end, boundary: self.states[self.pivots..].to_vec() };
        for position in self.states.drain(..) {
            self.holds[position as usize] = false;
        }
        self.pivots = 0;
        self.padding = 0;
        front
    }
}
