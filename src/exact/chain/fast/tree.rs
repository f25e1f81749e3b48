//! Fronts, and which waits for which. States are named here by their positions in the order of elimination.
//!
//! Invariant: a front's boundary lies within its parent, which is the front of its first position.

use std::ops::Range;

use crate::exact::chain::block::Block;

/// Consecutive states that are eliminated together, in one dense matrix.
pub(super) struct Front {
    pub(super) pivots: Range<usize>,
    /// The later states that they are linked to by then, in rising order.
    pub(super) boundary: Vec<u32>,
}

impl Front {
    pub(super) fn size(&self) -> usize {
        self.pivots.len() + self.boundary.len()
    }

    /// Where a pivot's neighbour stands among the pivots and then the boundary, unless it is already gone.
    pub(super) fn place(&self, position: u32) -> Option<usize> {
        if (position as usize) < self.pivots.end {
            return (position as usize).checked_sub(self.pivots.start);
        }
        Some(self.pivots.len() + self.boundary.partition_point(|&other| other < position))
    }

    /// The places of a child's boundary.
    pub(super) fn places_of(&self, positions: &[u32]) -> Vec<usize> {
        let mut passed = 0;
        let place = |&position: &u32| {
            if (position as usize) < self.pivots.end {
                return position as usize - self.pivots.start;
            }
            // A run of neighbours is the usual case, but a hub's boundary is too long to walk.
            if self.boundary[passed] != position {
                passed += self.boundary[passed..].partition_point(|&other| other < position);
            }
            passed += 1;
            self.pivots.len() + passed - 1
        };
        positions.iter().map(place).collect()
    }
}

pub(super) struct Tree {
    /// In the order of their pivots.
    pub(super) fronts: Vec<Front>,
    pub(super) parents: Vec<Option<u32>>,
    children: Block<()>,
}

impl Tree {
    pub(super) fn new(fronts: Vec<Front>) -> Self {
        let mut owners = Vec::new();
        for (index, front) in fronts.iter().enumerate() {
            owners.resize(front.pivots.end, index as u32);
        }
        let parent = |front: &Front| front.boundary.first().map(|&first| owners[first as usize]);
        let parents: Vec<Option<u32>> = fronts.iter().map(parent).collect();
        let links =
            parents.iter().enumerate().filter_map(|(child, &parent)| Some((parent? as usize, child, ())));
        let children = Block::of_moves(fronts.len(), links, ());
        Self { fronts, parents, children }
    }

    pub(super) fn children(&self, front: usize) -> impl ExactSizeIterator<Item = usize> {
        self.children.targets[self.children.span(front)].iter().map(|&child| child as usize)
    }
}

/// The states in their order of elimination, and its fronts.
pub(super) struct Ordered {
    pub(super) order: Vec<u32>,
    /// Each state's place in the order.
    pub(super) positions: Vec<u32>,
    pub(super) fronts: Vec<Front>,
}
