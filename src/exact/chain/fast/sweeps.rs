//! One Gauss-Seidel sweep: each state in turn takes the weighted sum of the latest values that flow into it.
//!
//! On a large random chain, nearly all the time would go in waiting for memory. So the states are taken in
//! bands that fit the cache, and what flows into a band from afar is read in one pass, in rising order.

use super::super::block::Block;

/// The states in a band.
const BAND: usize = 1 << 17;
/// A link is near if its ends are closer than this. Only near links carry a value onward within a band
/// in one sweep; they are read state by state, which is slower.
const NEAR: usize = 1 << 10;
/// The share of each value that a sweep leaves in place, so that nothing can go round for ever.
const LAZINESS: f64 = 1.0 / 32.0;

pub(super) struct Sweeps {
    /// For each band, the links into it that are not near.
    far: Vec<Vec<Link>>,
    /// For each state, the near links into it, as its row.
    near: Block<f64>,
    /// What each state's sum is multiplied by.
    scales: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Link {
    from: u32,
    /// Within the band.
    to: u32,
    rate: f64,
}

impl Sweeps {
    /// Values flow along the moves of `links`, which is the block or its reverse.
    pub(super) fn new(block: &Block<f64>, links: &Block<f64>) -> Self {
        let bands = block.states().div_ceil(BAND);
        let mut sizes = vec![0; bands];
        links.targets.iter().for_each(|&to| sizes[to as usize / BAND] += 1);
        let (mut far, mut near): (Vec<Vec<Link>>, _) =
            (sizes.into_iter().map(Vec::with_capacity).collect(), Vec::new());
        links.all_moves().for_each(|(from, to, rate)| {
            if from.abs_diff(to) < NEAR {
                near.push((to, from, rate));
            } else {
                far[to / BAND].push(Link { from: from as u32, to: (to % BAND) as u32, rate });
            }
        });
        let scales = (0..block.states()).map(|state| (1.0 - LAZINESS) / block.moving(state)).collect();
        Self { far, near: Block::of_moves(block.states(), near.iter().copied(), 0.0), scales }
    }

    /// About how long one sweep of a block takes.
    pub(super) fn seconds(block: &Block<f64>) -> f64 {
        2e-9 * block.targets.len() as f64 + 4e-9 * block.states() as f64
    }

    /// Sweeps several iterations at once. Each state's sum starts from `added`, and `watch` is shown its
    /// old and new values.
    pub(super) fn sweep<const N: usize>(
        &self,
        values: &mut [[f64; N]],
        added: impl Fn(usize) -> [f64; N],
        mut watch: impl FnMut(usize, [f64; N], [f64; N]),
    ) {
        let plus = |sum: [f64; N], weight: f64, terms: [f64; N]| {
            std::array::from_fn(|lane| sum[lane] + weight * terms[lane])
        };
        let mut sums = Vec::new();
        for (band, far) in self.far.iter().enumerate() {
            let states = band * BAND..values.len().min((band + 1) * BAND);
            sums.clear();
            sums.extend(states.clone().map(&added));
            for link in far {
                let sum = &mut sums[link.to as usize];
                *sum = plus(*sum, link.rate, values[link.from as usize]);
            }
            for (state, &from_afar) in states.zip(&sums) {
                let sum = self
                    .near
                    .moves(state)
                    .fold(from_afar, |sum, (from, &rate)| plus(sum, rate, values[from]));
                let old = values[state];
                values[state] = plus(old.map(|value| value * LAZINESS), self.scales[state], sum);
                watch(state, old, values[state]);
            }
        }
    }
}
