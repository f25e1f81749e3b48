//! One Gauss-Seidel sweep: each state in turn takes the weighted sum of the latest values that flow into it.
//!
//! The weights are those of the jump chain: where a state goes next, given that it moves.
//!
//! On a large random chain, nearly all the time would go in waiting for memory. So the states are taken in
//! bands, and what flows into a band from afar is read in one pass, in rising order. Each thread has a part
//! of every band. A sum takes its terms in one order however many parts there are, so threads change no digit.

use std::ops::Range;

use rayon::prelude::*;

use super::assembly::Unknown;
use super::prefetch::prefetch;
use super::product::pieces;
use crate::exact::chain::block::Block;

/// More bands carry values onward sooner and need less room for their sums, but each reads all the values.
const BANDS: usize = 8;
/// The sums of so many states still fit in the last cache.
const WIDEST_BAND: usize = 1 << 19;
/// Bands and their parts are whole segments of so many states.
const SEGMENT: usize = 1 << 13;
/// A link is near if its ends are in one segment and closer than this. Only near links carry a value onward
/// within a band in one sweep; they are read state by state, which is slower.
const NEAR: usize = 1 << 8;
/// The share of each value that a sweep leaves in place, so that nothing can go round for ever.
const LAZINESS: f64 = 1.0 / 64.0;

pub(super) struct Sweeps {
    states: usize,
    /// The states in a band, and in a part of one.
    band: usize,
    part: usize,
    /// The far links, from one stretch of states after another.
    far: Vec<Far>,
    /// In the order of where they go.
    near: Vec<Link>,
}

/// Links in groups by the part that they go to, and within a group in the order of where they come from.
struct Far {
    links: Vec<Link>,
    groups: Vec<Range<usize>>,
}

/// From, to and weight. A vector of zeros of this type is set aside without being written.
type Link = (u32, u32, f64);

/// What is gathered from the old and new values of each state in a sweep.
pub(super) trait Watch<const N: usize>: Default + Send {
    fn see(&mut self, old: [f64; N], new: [f64; N]);

    /// The order must not matter.
    fn and(self, other: Self) -> Self;
}

impl Sweeps {
    /// `moving` holds each state's chance of moving.
    pub(super) fn new(block: &Block<f64>, moving: &[f64], unknown: Unknown) -> Self {
        match unknown {
            Unknown::Visits => Self::along(block, |from, _| moving[from]),
            Unknown::Totals => Self::along(&block.reversed(0.0), |_, to| moving[to]),
        }
    }

    fn along(block: &Block<f64>, moving: impl Fn(usize, usize) -> f64 + Sync) -> Self {
        let (states, threads) = (block.states(), rayon::current_num_threads());
        let band = states.div_ceil(BANDS).next_multiple_of(SEGMENT).min(WIDEST_BAND);
        let part = band.div_ceil(threads).next_multiple_of(SEGMENT);
        let mut sweeps = Self { states, band, part, far: Vec::new(), near: Vec::new() };
        let stretches: Vec<_> = pieces(0..states, states.div_ceil(threads)).collect();
        let (far, near): (Vec<Far>, Vec<Vec<Link>>) =
            stretches.into_par_iter().map(|stretch| sweeps.links_from(block, stretch, &moving)).unzip();
        sweeps.far = far;
        sweeps.near = near.concat();
        sweeps.near.sort_by_key(|&(_, to, _)| to);
        sweeps
    }

    fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        pieces(0..self.states, self.band).flat_map(|band| pieces(band, self.part))
    }

    /// The far links and the near ones.
    fn links_from(
        &self,
        block: &Block<f64>,
        stretch: Range<usize>,
        moving: impl Fn(usize, usize) -> f64,
    ) -> (Far, Vec<Link>) {
        let mut part_of_segment = Vec::new();
        for (index, part) in self.parts().enumerate() {
            part_of_segment.resize(part.end.div_ceil(SEGMENT), index);
        }
        let is_near = |from: usize, to: usize| from.abs_diff(to) < NEAR && from / SEGMENT == to / SEGMENT;

        // Counting is quicker without telling near from far, so some room goes unused.
        let mut starts = vec![0; self.parts().count() + 1];
        for &to in &block.targets[block.row_starts[stretch.start]..block.row_starts[stretch.end]] {
            starts[part_of_segment[to as usize / SEGMENT] + 1] += 1;
        }
        for part in 1..starts.len() {
            starts[part] += starts[part - 1];
        }
        let mut links = vec![(0, 0, 0.0); starts[starts.len() - 1]];
        let (mut ends, mut near) = (starts.clone(), Vec::new());
        for from in stretch {
            for (to, rate) in block.moves(from) {
                let link = (from as u32, to as u32, rate / moving(from, to));
                if is_near(from, to) {
                    near.push(link);
                } else {
                    let end = &mut ends[part_of_segment[to / SEGMENT]];
                    links[*end] = link;
                    *end += 1;
                }
            }
        }
        (Far { links, groups: starts.into_iter().zip(ends).map(|(start, end)| start..end).collect() }, near)
    }

    fn far_links(&self, part: usize) -> impl Iterator<Item = &[Link]> {
        self.far.iter().map(move |far| &far.links[far.groups[part].clone()])
    }

    fn near_links(&self, states: Range<usize>) -> &[Link] {
        let before = |state: usize| self.near.partition_point(|&(_, to, _)| (to as usize) < state);
        &self.near[before(states.start)..before(states.end)]
    }

    /// About how long one sweep of a block takes.
    pub(super) fn seconds(block: &Block<f64>) -> f64 {
        2e-9 * block.targets.len() as f64 + 4e-9 * block.states() as f64
    }

    /// The most that rounding can take from the longest sum, which at a hub has very many terms.
    pub(super) fn worst_rounding(&self) -> f64 {
        let longest = |(index, part): (usize, Range<usize>)| {
            let mut terms = vec![0u32; part.len()];
            for links in self.far_links(index).chain([self.near_links(part.clone())]) {
                links.iter().for_each(|&(_, to, _)| terms[to as usize - part.start] += 1);
            }
            terms.into_iter().max()
        };
        let longest = Vec::from_iter(self.parts().enumerate()).into_par_iter().filter_map(longest).max();
        f64::from(longest.unwrap_or(0)) * f64::EPSILON / 2.0
    }

    /// Room for the sums of a sweep.
    pub(super) fn sums<const N: usize>(&self) -> Vec<[f64; N]> {
        vec![[0.0; N]; self.band.min(self.states)]
    }

    /// Sweeps several iterations at once. `added` joins each state's sum.
    pub(super) fn sweep<const N: usize, W: Watch<N>>(
        &self,
        values: &mut [[f64; N]],
        sums: &mut [[f64; N]],
        added: impl Fn(usize) -> [f64; N] + Sync,
    ) -> W {
        let mut seen = W::default();
        for (index, band) in pieces(0..self.states, self.band).enumerate() {
            let sums = &mut sums[..band.len()];
            let first_part = index * self.band.div_ceil(self.part);
            sums.par_chunks_mut(self.part).enumerate().for_each(|(part, sums)| {
                for links in self.far_links(first_part + part) {
                    gather(links, values, sums, band.start + part * self.part);
                }
            });
            let segments = values[band.clone()].par_chunks_mut(SEGMENT).zip(sums.par_chunks_mut(SEGMENT));
            let update =
                |(segment, (values, sums))| self.update(band.start + segment * SEGMENT, values, sums, &added);
            seen = seen.and(segments.enumerate().map(update).reduce(W::default, W::and));
        }
        seen
    }

    /// Gives the segment that starts at `first` its new values, and clears its sums.
    fn update<const N: usize, W: Watch<N>>(
        &self,
        first: usize,
        values: &mut [[f64; N]],
        sums: &mut [[f64; N]],
        added: impl Fn(usize) -> [f64; N],
    ) -> W {
        let mut seen = W::default();
        let mut near = self.near_links(first..first + values.len());
        for (place, from_afar) in sums.iter_mut().enumerate() {
            let mut sum = plus(std::mem::replace(from_afar, [0.0; N]), 1.0, added(first + place));
            while let Some((&(from, to, weight), later)) = near.split_first()
                && to as usize == first + place
            {
                sum = plus(sum, weight, values[from as usize - first]);
                near = later;
            }
            let old = values[place];
            let new = plus(old.map(|value| value * LAZINESS), 1.0 - LAZINESS, sum);
            values[place] = new;
            seen.see(old, new);
        }
        seen
    }
}

/// Adds what flows along the links to the sums, which are those of the states from `first` on.
#[inline(never)]
fn gather<const N: usize>(links: &[Link], values: &[[f64; N]], sums: &mut [[f64; N]], first: usize) {
    for (index, &(from, to, weight)) in links.iter().enumerate() {
        // Once the values outgrow the cache, asking for them early halves the time.
        prefetch(links, index + 300);
        if let Some(later) = links.get(index..index + 128) {
            prefetch(values, later[127].0 as usize);
            prefetch(sums, later[64].1 as usize - first);
        }
        let sum = &mut sums[to as usize - first];
        *sum = plus(*sum, weight, values[from as usize]);
    }
}

fn plus<const N: usize>(sum: [f64; N], weight: f64, terms: [f64; N]) -> [f64; N] {
    std::array::from_fn(|lane| sum[lane] + weight * terms[lane])
}
