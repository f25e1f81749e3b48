//! One Gauss-Seidel sweep: each state in turn takes the weighted sum of the latest values that flow into it.
//!
//! The weights are those of the jump chain: where a state goes next, given that it moves.
//!
//! On a large random chain, nearly all the time would go in waiting for memory. So the states are taken in
//! bands that fit the cache, and what flows into a band from afar is read in one pass, in rising order.

use super::factors::Unknown;
use crate::exact::chain::block::Block;

/// The states in a band.
const BAND: usize = 1 << 17;
/// A link is near if its ends are closer than this. Only near links carry a value onward within a band
/// in one sweep; they are read state by state, which is slower.
const NEAR: usize = 1 << 8;
/// The share of each value that a sweep leaves in place, so that nothing can go round for ever.
const LAZINESS: f64 = 1.0 / 64.0;

pub(super) struct Sweeps(Vec<Band>);

/// The links into some consecutive states.
struct Band {
    /// In the order of where they come from.
    far: Vec<Link>,
    /// In the order of where they go.
    near: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    from: u32,
    /// Within the band.
    to: u32,
    weight: f64,
}

impl Sweeps {
    /// `moving` holds each state's chance of moving.
    pub(super) fn new(block: &Block<f64>, moving: &[f64], unknown: Unknown) -> Self {
        match unknown {
            Unknown::Visits => Self::along(block, |from, _| moving[from]),
            Unknown::Totals => Self::along(&block.reversed(0.0), |_, to| moving[to]),
        }
    }

    fn along(links: &Block<f64>, moving: impl Fn(usize, usize) -> f64) -> Self {
        let mut sizes = vec![0; links.states().div_ceil(BAND)];
        links.targets.iter().for_each(|&to| sizes[to as usize / BAND] += 1);
        let empty = |size| Band { far: Vec::with_capacity(size), near: Vec::new() };
        let mut bands: Vec<Band> = sizes.into_iter().map(empty).collect();
        links.all_moves().for_each(|(from, to, rate)| {
            let Band { far, near } = &mut bands[to / BAND];
            let link = Link { from: from as u32, to: (to % BAND) as u32, weight: rate / moving(from, to) };
            if from.abs_diff(to) < NEAR { near.push(link) } else { far.push(link) }
        });
        bands.iter_mut().for_each(|band| band.near.sort_by_key(|link| link.to));
        Self(bands)
    }

    /// About how long one sweep of a block takes.
    pub(super) fn seconds(block: &Block<f64>) -> f64 {
        2e-9 * block.targets.len() as f64 + 4e-9 * block.states() as f64
    }

    /// The most that rounding can take from the longest sum, which at a hub has very many terms.
    pub(super) fn worst_rounding(&self) -> f64 {
        let longest = |band: &Band| {
            let mut terms = vec![0u32; BAND];
            band.far.iter().chain(&band.near).for_each(|link| terms[link.to as usize] += 1);
            terms.into_iter().max()
        };
        f64::from(self.0.iter().filter_map(longest).max().unwrap_or(0)) * f64::EPSILON / 2.0
    }

    /// Sweeps several iterations at once. `added` joins each state's sum, and `watch` is shown its old and
    /// new values.
    #[inline]
    pub(super) fn sweep<const N: usize>(
        &self,
        values: &mut [[f64; N]],
        added: impl Fn(usize) -> [f64; N],
        mut watch: impl FnMut(usize, [f64; N], [f64; N]),
    ) {
        let mut sums = vec![[0.0; N]; values.len().min(BAND)];
        for (band, first) in self.0.iter().zip((0..).step_by(BAND)) {
            band.gather_from_afar(values, &mut sums);
            let mut near = band.near.iter().peekable();
            for (state, from_afar) in (first..values.len()).zip(&mut sums) {
                let mut sum = plus(std::mem::replace(from_afar, [0.0; N]), 1.0, added(state));
                while let Some(link) = near.next_if(|link| first + link.to as usize == state) {
                    sum = plus(sum, link.weight, values[link.from as usize]);
                }
                let old = values[state];
                let new = plus(old.map(|value| value * LAZINESS), 1.0 - LAZINESS, sum);
                values[state] = new;
                watch(state, old, new);
            }
        }
    }
}

impl Band {
    #[inline(never)]
    fn gather_from_afar<const N: usize>(&self, values: &[[f64; N]], sums: &mut [[f64; N]]) {
        for (index, link) in self.far.iter().enumerate() {
            // Asking for each of the three well before it is needed saves a quarter of the time.
            prefetch(&self.far, index + 300);
            if let Some(later) = self.far.get(index..index + 128) {
                prefetch(values, later[127].from as usize);
                prefetch(sums, later[24].to as usize);
            }
            let sum = &mut sums[link.to as usize];
            *sum = plus(*sum, link.weight, values[link.from as usize]);
        }
    }
}

fn plus<const N: usize>(sum: [f64; N], weight: f64, terms: [f64; N]) -> [f64; N] {
    std::array::from_fn(|lane| sum[lane] + weight * terms[lane])
}

/// Starts to bring an item into the cache.
#[cfg(target_arch = "x86_64")]
fn prefetch<T>(items: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, which reads nothing and accepts any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch<T>(_: &[T], _: usize) {}
