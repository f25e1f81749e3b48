//! Walks any chain, by drawing each step from its row.
//!
//! The plain walk takes one step at a time. The fast one interleaves several lanes over the same
//! tables, and a test holds the two equal on the same random words.

mod runs;
mod sampler;

pub(crate) use runs::{Endings, Runs, Sums};
use sampler::Sampler;

use super::splice::{LANES, Walk, long_path};
use super::{LaneRng, RunSums, Stream, Streams, in_batches};
use crate::model::{Chain, Sampling, Tally};

/// Steps for each lane between refills of the random words.
const STRIDE: usize = 128;

/// The `steps + 1` states of one path, from the chain's start.
pub(crate) fn path(chain: &Chain, steps: usize, stream: &mut Stream) -> Vec<usize> {
    let sampler = Sampler::new(chain);
    let states =
        std::iter::successors(Some(chain.start() as u32), |&state| Some(sampler.next(state, stream)));
    states.take(steps + 1).map(|state| state as usize).collect()
}

/// The visits along each run's path from the chain's start, which is not counted.
pub(crate) fn visits(chain: &Chain, sampling: &Sampling, streams: &mut Streams) -> RunSums {
    let (sampler, start, steps) = (Sampler::new(chain), chain.start() as u32, sampling.samples);
    let mut sums = RunSums::empty(chain.states());
    if sampling.runs < LANES as u64 {
        (0..sampling.runs).for_each(|_| sums.add_run(long_path(&sampler, start, sampling, streams).0));
        return sums;
    }
    let play = |runs: u64, mut stream: Stream| {
        let (mut lanes, mut sums) = (Lanes::new(&sampler, &mut stream), sums.clone());
        for played in (0..runs as usize).step_by(LANES) {
            let wanted = LANES.min(runs as usize - played);
            lanes.play(start, steps);
            (0..wanted).for_each(|lane| sums.add_run(lanes.counts(lane)));
            sampling.report_progress(steps * wanted as u64);
        }
        sums
    };
    let batch_size = ((1 << 22) / (steps + chain.states() as u64)).max(1).next_multiple_of(LANES as u64);
    in_batches(sampling.runs, batch_size, streams, play, RunSums::merged).expect("there is a run")
}

impl Walk for Sampler {
    type State = u32;

    fn outcomes(&self) -> usize {
        self.states()
    }

    fn step(&self, state: &mut u32, stream: &mut Stream) -> Option<usize> {
        *state = self.next(*state, stream);
        Some(*state as usize)
    }

    fn renewal(&self, state: &u32) -> Option<u64> {
        Some(u64::from(*state))
    }

    fn race(&self, from: &u32, steps: u64, stream: &mut Stream) -> [(u32, Tally); LANES] {
        let mut lanes = Lanes::new(self, stream);
        let ends = lanes.play(*from, steps);
        std::array::from_fn(|lane| (ends[lane], Tally(lanes.counts(lane).collect())))
    }
}

/// Random words for several lanes, made many at a time.
struct Words {
    lane_rng: LaneRng,
    buffer: [[u64; LANES]; STRIDE],
    /// Settles the rare draws that one word leaves open.
    spare: Stream,
}

impl Words {
    fn split_from(stream: &mut Stream) -> Self {
        let lane_rng = LaneRng::split_from(stream);
        let spare = stream.clone();
        stream.jump();
        Self { lane_rng, buffer: [[0; LANES]; STRIDE], spare }
    }

    /// The words for so many steps, at most [`STRIDE`], and the spare stream.
    fn take(&mut self, steps: usize) -> (&[[u64; LANES]], &mut Stream) {
        self.lane_rng.fill(self.buffer[..steps].as_flattened_mut());
        (&self.buffer[..steps], &mut self.spare)
    }
}

/// Several paths at once, so that the wait for one lane's table is spent on the others.
struct Lanes<'a> {
    sampler: &'a Sampler,
    words: Words,
    /// For each state, its visits in each lane.
    visits: Vec<[u64; LANES]>,
}

impl<'a> Lanes<'a> {
    fn new(sampler: &'a Sampler, stream: &mut Stream) -> Self {
        Self { sampler, words: Words::split_from(stream), visits: vec![[0; LANES]; sampler.states()] }
    }

    /// Plays a new path in each lane, and returns where each ends.
    fn play(&mut self, start: u32, steps: u64) -> [u32; LANES] {
        self.visits.fill([0; LANES]);
        let mut states = [start; LANES];
        for done in (0..steps).step_by(STRIDE) {
            let (words, spare) = self.words.take((steps - done).min(STRIDE as u64) as usize);
            states = follow(self.sampler, states, words, spare, &mut self.visits);
        }
        states
    }

    fn counts(&self, lane: usize) -> impl Iterator<Item = u64> {
        self.visits.iter().map(move |visits| visits[lane])
    }
}

/// The inner loop.
fn follow(
    sampler: &Sampler,
    mut states: [u32; LANES],
    words: &[[u64; LANES]],
    spare: &mut Stream,
    visits: &mut [[u64; LANES]],
) -> [u32; LANES] {
    for words in words {
        for lane in 0..LANES {
            states[lane] = sampler.draw(states[lane], u64::from_le(words[lane]), spare).to;
            visits[states[lane] as usize][lane] += 1;
        }
    }
    states
}

#[cfg(test)]
mod tests {
    use super::*;

    fn oz() -> Chain {
        Chain::from_matrix([[0.5, 0.25, 0.25], [0.5, 0.0, 0.5], [0.25, 0.25, 0.5]]).unwrap()
    }

    #[test]
    fn each_fast_lane_is_the_plain_walk_on_its_own_stream() {
        let (sampler, mut stream) = (Sampler::new(&oz()), Streams::new(5).fresh());
        for (end, tally) in sampler.race(&1, 1_001, &mut stream.clone()) {
            let (mut own, mut state, mut plain) = (stream.clone(), 1, Tally::empty(3));
            (0..1_001).for_each(|_| plain.0[sampler.step(&mut state, &mut own).unwrap()] += 1);
            assert_eq!((end, tally), (state, plain));
            stream.jump();
        }
    }

    #[test]
    fn every_step_is_counted_whatever_the_threads() {
        for (steps, runs) in [(1, 1), (3_000_001, 1), (1_000, 3), (7, 1_000_003)] {
            let sampling = Sampling::new(steps).unwrap().with_runs(runs).unwrap();
            let [one, three] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| visits(&oz(), &sampling, &mut Streams::new(1)))
            });
            assert_eq!((one.tally.total(), one.runs), (steps * runs, runs));
            assert_eq!(one, three);
        }
    }
}
