//! The order in which a block's states are eliminated, and what that will cost.
//!
//! Eliminating a state links all its neighbours, so the order decides how much fills in. [`dissection`] finds
//! a good one quickly where there is one of its kind, and minimum [`degree`] everywhere else.

use super::tree::{Front, Ordered, Tree};
use super::weight::Weight;
use super::{degree, dissection};
use crate::exact::chain::block::Block;

/// Up to this many states, finding an order takes longer than it saves.
const SMALL: usize = 200;
/// From this many states on, the time that it takes to find an order matters.
const LARGE: usize = 20_000;
/// Minimum degree takes about as long for each state as so many products of floats.
const PRODUCTS_TO_ORDER: f64 = 30_000.0;
/// With fewer entries, an elimination takes a few milliseconds.
const WORTH_SHARING: f64 = 2e5;

pub(super) struct Plan {
    pub(super) order: Vec<u32>,
    /// Each state's place in the order.
    pub(super) positions: Vec<u32>,
    pub(super) tree: Tree,
    /// The moves into each state, with their places among the block's rates. One front has no need of them.
    pub(super) inward: Option<Block<u32>>,
    /// The multiplications that it takes.
    pub(super) products: f64,
    /// The entries on one side of the factors' diagonal.
    pub(super) entries: f64,
    /// The most memory that the factors may take.
    most_bytes: f64,
}

impl Plan {
    /// The plan that is soonest found and carried out in floats, unless its factors could not fit in memory.
    pub(super) fn quickest<W>(block: &Block<W>, most_bytes: f64) -> Option<Self> {
        if block.states() < LARGE || is_dense(block) {
            return Self::by_degree(block, most_bytes);
        }
        let inward = inward(block)?;
        let dissected =
            dissection::order(block, &inward).map(|ordered| Self::of(ordered, Some(inward), most_bytes));
        let is_brief = |plan: &Self| {
            plan.seconds::<f64>().is_finite() && plan.products <= PRODUCTS_TO_ORDER * block.states() as f64
        };
        if dissected.as_ref().is_some_and(is_brief) {
            return dissected;
        }
        let plans = dissected.into_iter().chain(Self::by_degree(block, most_bytes));
        plans.min_by(|one, other| one.seconds::<f64>().total_cmp(&other.seconds::<f64>()))
    }

    /// A plan that fills in little whatever the block's shape, as slow arithmetic needs.
    pub(super) fn by_degree<W>(block: &Block<W>, most_bytes: f64) -> Option<Self> {
        if is_dense(block) {
            let order: Vec<u32> = (0..block.states() as u32).collect();
            let fronts = vec![Front { pivots: 0..block.states(), boundary: Vec::new() }];
            return Some(Self::of(Ordered { positions: order.clone(), order, fronts }, None, most_bytes));
        }
        Some(Self::of(degree::order(block, most_bytes)?, Some(inward(block)?), most_bytes))
    }

    fn of(
        Ordered { order, positions, fronts }: Ordered,
        inward: Option<Block<u32>>,
        most_bytes: f64,
    ) -> Self {
        let (mut products, mut entries) = (0.0, 0.0);
        for front in &fronts {
            let (size, boundary) = (front.size() as f64, front.boundary.len() as f64);
            products += (size.powi(3) - boundary.powi(3)) / 3.0;
            entries += size * front.pivots.len() as f64;
        }
        Self { order, positions, tree: Tree::new(fronts), inward, products, entries, most_bytes }
    }

    /// Whether its fronts are work enough for several threads.
    pub(super) fn is_worth_sharing(&self) -> bool {
        self.tree.fronts.len() > 1 && self.entries > WORTH_SHARING
    }

    /// About how long the elimination takes in this arithmetic: for ever, if it cannot fit in memory.
    pub(super) fn seconds<W: Weight>(&self) -> f64 {
        let fits = self.entries * size_of::<W>() as f64 <= self.most_bytes;
        if fits { self.products * W::SECONDS + self.entries * 2e-8 } else { f64::INFINITY }
    }
}

fn inward<W>(block: &Block<W>) -> Option<Block<u32>> {
    u32::try_from(block.targets.len()).ok()?;
    let moves = (0..block.states()).flat_map(|from| {
        block.span(from).map(move |entry| (block.targets[entry] as usize, from, entry as u32))
    });
    Some(Block::of_moves(block.states(), moves, 0))
}

/// Whether the block is best treated as a single front.
pub(super) fn is_dense<W>(block: &Block<W>) -> bool {
    block.states() <= SMALL || is_crowded(block.states(), block.targets.len())
}

/// Whether an eighth of all moves are possible.
pub(super) fn is_crowded(states: usize, moves: usize) -> bool {
    moves / states >= states / 8
}

/// Whether a breadth-first search meets more than `limit` states in one level by several routes each.
///
/// Such a level is a fair guess at the largest front. This is far quicker to ask than a plan, whose time
/// grows almost quadratically on a random graph. Trees and hubs make wide levels but no fill, and do not count.
pub(super) fn is_tangled<W>(block: &Block<W>, limit: usize) -> bool {
    #[derive(Clone, Copy, PartialEq)]
    enum Seen {
        Never,
        InNextLevel,
        Counted,
    }
    let hub = 10 * block.states().isqrt();
    let mut seen = vec![Seen::Never; block.states()];
    let (mut level, mut next) = (Vec::new(), Vec::new());
    for root in 0..block.states() {
        next.extend((seen[root] == Seen::Never).then_some(root));
        while !next.is_empty() {
            std::mem::swap(&mut level, &mut next);
            level.iter().for_each(|&state| seen[state] = Seen::Counted);
            let mut met_twice = 0;
            for (to, _) in level
                .drain(..)
                .filter(|&from| block.span(from).len() < hub)
                .flat_map(|from| block.moves(from))
            {
                match seen[to] {
                    Seen::Never => {
                        seen[to] = Seen::InNextLevel;
                        next.push(to);
                    }
                    Seen::InNextLevel => (seen[to], met_twice) = (Seen::Counted, met_twice + 1),
                    Seen::Counted => {}
                }
            }
            if met_twice > limit {
                return true;
            }
        }
    }
    false
}
