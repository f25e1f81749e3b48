//! An order of elimination for a block that is laid out like a lattice: nested dissection (George).
//!
//! The states at one distance from a landmark part the nearer from the farther, so the two sides can be
//! eliminated apart and the cut last. Distances from a few landmarks thus serve as coordinates, and every
//! piece is cut again by them without another look at the moves.

use std::ops::Range;

use rayon::prelude::*;

use super::prefetch::prefetch;
use super::tree::{Front, Ordered};
use crate::exact::chain::block::Block;

const LANDMARKS: usize = 4;
/// A piece of up to this many states is one front.
const UNCUT: usize = 24;
/// So is one of up to this many, if it has no thin cut.
const UNCUT_AT_MOST: usize = 200;
/// Each side of a cut has at least one state in so many, which keeps the recursion shallow.
const BALANCE: usize = 8;
/// With fewer states, a piece stays on one thread.
const WORTH_SHARING: usize = 4_000;

#[derive(Clone, Copy)]
struct Point {
    state: u32,
    distances: [u32; LANDMARKS],
}

/// For each state, those that it has a move to or from, each once. The searches are quicker for a short list.
struct Links {
    starts: Vec<u32>,
    others: Vec<u32>,
}

impl Links {
    fn new<W>(outward: &Block<W>, inward: &Block<u32>) -> Option<Self> {
        let mut starts = Vec::with_capacity(outward.states() + 1);
        let mut others = Vec::with_capacity(2 * outward.targets.len());
        starts.push(0);
        for state in 0..outward.states() {
            let ahead = &outward.targets[outward.span(state)];
            let behind = &inward.targets[inward.span(state)];
            others.extend_from_slice(ahead);
            others.extend(behind.iter().filter(|other| ahead.binary_search(other).is_err()));
            starts.push(u32::try_from(others.len()).ok()?);
        }
        Some(Self { starts, others })
    }

    fn of(&self, state: u32) -> &[u32] {
        &self.others[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }
}

/// `None` if some large piece has no thin cut, as in a tree or round a hub.
pub(super) fn order<W>(block: &Block<W>, inward: &Block<u32>) -> Option<Ordered> {
    let links = Links::new(block, inward)?;
    let mut points = points(&links)?;
    let whole = Piece::cut(&mut points, 0, &mut Vec::new())?;
    let order: Vec<u32> = points.iter().map(|point| point.state).collect();
    let mut positions = vec![0; order.len()];
    for (position, &state) in order.iter().enumerate() {
        positions[state as usize] = position as u32;
    }
    let mut ordered = Ordered { order, positions, fronts: Vec::new() };
    let mut fronts = Vec::new();
    whole.add_fronts(&links, &ordered, &mut fronts);
    // A cut is empty where its sides were apart already.
    fronts.retain(|front| !front.pivots.is_empty());
    ordered.fronts = fronts;
    Some(ordered)
}

/// Each landmark is as far as can be from those before it.
fn points(links: &Links) -> Option<Vec<Point>> {
    let states = links.starts.len() as u32 - 1;
    let mut points: Vec<Point> =
        (0..states).into_par_iter().map(|state| Point { state, distances: [u32::MAX; LANDMARKS] }).collect();
    for landmark in 0..LANDMARKS {
        let farthest =
            points.par_iter().max_by_key(|point| (point.distances.into_iter().min(), point.state))?.state;
        let measured = points.par_iter_mut().zip(distances(links, farthest)?);
        measured.for_each(|(point, distance)| point.distances[landmark] = distance);
    }
    Some(points)
}

/// By breadth-first search. `None` unless it reaches every state.
fn distances(links: &Links, start: u32) -> Option<Vec<u32>> {
    let mut distances = vec![u32::MAX; links.starts.len() - 1];
    distances[start as usize] = 0;
    let mut queue = Vec::with_capacity(distances.len());
    queue.push(start);
    for done in 0..distances.len() {
        let state = *queue.get(done)?;
        // A level of a lattice runs across its rows, so the next states lie far apart in memory.
        if let Some(later) = queue.get(done..done + 32) {
            prefetch(&distances, later[31] as usize);
            prefetch(&links.starts, later[31] as usize);
            prefetch(&links.others, links.starts[later[16] as usize] as usize);
        }
        let next = distances[state as usize] + 1;
        for &other in links.of(state) {
            if distances[other as usize] == u32::MAX {
                distances[other as usize] = next;
                queue.push(other);
            }
        }
    }
    Some(distances)
}

/// The states at one distance from one landmark.
struct Cut {
    landmark: usize,
    distance: u32,
    /// The states in the cut, over the product of those on its two sides.
    cost: f64,
}

impl Cut {
    /// The thinnest, unless even that is thicker than the cuts of a cube. `counts` is room to work in.
    fn best(points: &[Point], counts: &mut Vec<u32>) -> Option<Self> {
        let size = points.len();
        let thickest = 2 * (size as f64).powf(2.0 / 3.0) as usize;
        let mut best: Option<Self> = None;
        for landmark in 0..LANDMARKS {
            let distances = points.iter().map(|point| point.distances[landmark]);
            let (least, most) =
                distances.clone().fold((u32::MAX, 0), |(low, high), at| (low.min(at), high.max(at)));
            if (most - least) as usize > size {
                continue;
            }
            counts.clear();
            counts.resize((most - least) as usize + 1, 0);
            distances.for_each(|distance| counts[(distance - least) as usize] += 1);
            let mut nearer = 0;
            for (distance, count) in (least..).zip(counts.iter().map(|&count| count as usize)) {
                let farther = size - nearer - count;
                if count <= thickest && nearer.min(farther) * BALANCE >= size {
                    let cost = count as f64 / (nearer as f64 * farther as f64);
                    if best.as_ref().is_none_or(|best| cost < best.cost) {
                        best = Some(Self { landmark, distance, cost });
                    }
                }
                nearer += count;
            }
        }
        best
    }
}

/// Moves the points that are wanted to the front, and splits there.
fn part(points: &mut [Point], is_wanted: impl Fn(&Point) -> bool) -> (&mut [Point], &mut [Point]) {
    let mut wanted = 0;
    for index in 0..points.len() {
        if is_wanted(&points[index]) {
            points.swap(wanted, index);
            wanted += 1;
        }
    }
    points.split_at_mut(wanted)
}

struct Piece {
    /// The positions of its cut, or of all of it if it has no sides.
    pivots: Range<usize>,
    sides: Option<Box<[Self; 2]>>,
    size: usize,
}

impl Piece {
    /// Puts the points in their order of elimination, which begins at the position `start`.
    fn cut(points: &mut [Point], start: usize, counts: &mut Vec<u32>) -> Option<Self> {
        let size = points.len();
        let cut = if size > UNCUT { Cut::best(points, counts) } else { None };
        let Some(Cut { landmark, distance, .. }) = cut else {
            return (size <= UNCUT_AT_MOST).then_some(Self {
                pivots: start..start + size,
                sides: None,
                size,
            });
        };
        let (near, rest) = part(points, |point| point.distances[landmark] < distance);
        let (far, cut) = part(rest, |point| point.distances[landmark] > distance);
        // In their own order, the states that a side touches mostly stand together.
        cut.sort_unstable_by_key(|point| point.state);
        let pivots = start + size - cut.len()..start + size;
        let middle = start + near.len();
        let (near, far) = if size < WORTH_SHARING {
            (Self::cut(near, start, counts), Self::cut(far, middle, counts))
        } else {
            rayon::join(|| Self::cut(near, start, counts), || Self::cut(far, middle, &mut Vec::new()))
        };
        Some(Self { pivots, sides: Some(Box::new([near?, far?])), size })
    }

    /// Adds the fronts of its sides, and then its own.
    fn add_fronts(self, links: &Links, ordered: &Ordered, fronts: &mut Vec<Front>) {
        let mut boundary = Vec::new();
        if let Some([near, far]) = self.sides.map(|sides| *sides) {
            let mut far_fronts = Vec::new();
            if self.size < WORTH_SHARING {
                near.add_fronts(links, ordered, fronts);
                far.add_fronts(links, ordered, &mut far_fronts);
            } else {
                rayon::join(
                    || near.add_fronts(links, ordered, fronts),
                    || far.add_fronts(links, ordered, &mut far_fronts),
                );
            }
            for side in fronts.last().into_iter().chain(far_fronts.last()) {
                boundary
                    .extend(side.boundary.iter().filter(|&&position| position as usize >= self.pivots.end));
            }
            fronts.append(&mut far_fronts);
        }
        for &state in &ordered.order[self.pivots.clone()] {
            let linked = links.of(state).iter().map(|&other| ordered.positions[other as usize]);
            boundary.extend(linked.filter(|&position| position as usize >= self.pivots.end));
        }
        boundary.sort_unstable();
        boundary.dedup();
        fronts.push(Front { pivots: self.pivots, boundary: boundary.to_vec() });
    }
}
