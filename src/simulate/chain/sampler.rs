//! Draws a successor in the same time however long its row is, by Walker's alias method.
//!
//! A row is spread over a power of two of equally likely slots, each shared by two successors. The
//! low bits of a 32-bit word pick the slot, and the high bits pick the side. Where those cannot
//! tell, more are drawn, so a probability of 1e-17 or 1e-300 keeps its true size.

use std::hint::select_unpredictable;

use rand::Rng;

use crate::model::Chain;
use crate::simulate::Stream;

/// How many values a word has.
const WORDS: f64 = (1u64 << 32) as f64;

pub(super) struct Sampler {
    rows: Vec<Row>,
    slots: Vec<Slot>,
    /// For each slot, the chance of its first side when the word equals its threshold.
    remainders: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Row {
    first_slot: u32,
    /// One less than the number of slots.
    mask: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    /// Below this the first side is taken, and above it the second. Its low bits are those that pick the slot.
    threshold: u32,
    sides: [u32; 2],
}

/// One drawn step.
pub(super) struct Draw {
    pub(super) to: u32,
    /// Its place in a table from [`Sampler::spread`].
    pub(super) place: usize,
}

impl Sampler {
    pub(super) fn new(chain: &Chain) -> Self {
        let mut sampler = Self { rows: Vec::new(), slots: Vec::new(), remainders: Vec::new() };
        let (mut light, mut heavy) = (Vec::new(), Vec::new());
        for state in 0..chain.states() {
            let size = chain.row(state).len().next_power_of_two();
            let padding = std::iter::repeat((chain.successors[chain.span(state).start], 0.0));
            let loads = chain.row(state).map(|(to, chance)| (to as u32, chance * size as f64));
            for (to, load) in loads.chain(padding).take(size) {
                if load < 1.0 { light.push((to, load)) } else { heavy.push((to, load)) }
            }
            sampler.rows.push(Row { first_slot: sampler.slots.len() as u32, mask: size as u32 - 1 });
            sampler.pour(size, &mut light, &mut heavy);
        }
        sampler
    }

    /// Tops up each light successor's slot from a heavy one (Vose). Only loads of 1 or more are ever
    /// subtracted from, so a small probability keeps every digit.
    fn pour(&mut self, size: usize, light: &mut Vec<(u32, f64)>, heavy: &mut Vec<(u32, f64)>) {
        while let Some((donor, mut surplus)) = heavy.pop() {
            while surplus >= 1.0
                && let Some((to, load)) = light.pop()
            {
                self.add_slot(size, [to, donor], load);
                surplus -= 1.0 - load;
            }
            if surplus < 1.0 { light.push((donor, surplus)) } else { self.add_slot(size, [donor; 2], 0.0) }
        }
        // What is left is within rounding of a whole slot.
        light.drain(..).for_each(|(to, _)| self.add_slot(size, [to; 2], 0.0));
    }

    fn add_slot(&mut self, size: usize, sides: [u32; 2], first_chance: f64) {
        let low_bits = self.slots.len() as u32 - self.rows[self.rows.len() - 1].first_slot;
        let scaled = first_chance * (WORDS / size as f64);
        self.slots.push(Slot { threshold: scaled as u32 * size as u32 + low_bits, sides });
        self.remainders.push(scaled.fract());
    }

    pub(super) fn states(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn next(&self, state: u32, stream: &mut Stream) -> u32 {
        self.draw(state, stream.next_u32(), stream).to
    }

    /// The step that a random word picks. Very rarely it needs more bits, from `spare`.
    #[inline(always)]
    pub(super) fn draw(&self, state: u32, word: u32, spare: &mut Stream) -> Draw {
        let row = self.rows[state as usize];
        let index = (row.first_slot + (word & row.mask)) as usize;
        let Slot { threshold, sides: [first, second] } = self.slots[index];
        if word == threshold {
            return self.settle_tie(index, spare);
        }
        let is_second = word > threshold;
        Draw { to: select_unpredictable(is_second, second, first), place: 2 * index + usize::from(is_second) }
    }

    /// Takes a step in each lane for each set of words, and counts where it lands.
    pub(super) fn follow<const LANES: usize>(
        &self,
        mut states: [u32; LANES],
        words: &[[u32; LANES]],
        spare: &mut Stream,
        visits: &mut [[u64; LANES]],
    ) -> [u32; LANES] {
        // A state is counted a step late, as it is left. A store to an address that is still being looked up
        // would hold up the loads of the other lanes.
        let (visits, starts) = (&mut visits[..self.rows.len()], states);
        for words in words {
            for lane in 0..LANES {
                visits[states[lane] as usize][lane] += 1;
                states[lane] = self.draw(states[lane], words[lane], spare).to;
            }
        }
        for lane in 0..LANES {
            visits[states[lane] as usize][lane] += 1;
            visits[starts[lane] as usize][lane] -= 1;
        }
        states
    }

    #[cold]
    #[inline(never)]
    fn settle_tie(&self, index: usize, spare: &mut Stream) -> Draw {
        let side = usize::from(!happens(self.remainders[index], || spare.next_u32()));
        Draw { to: self.slots[index].sides[side], place: 2 * index + side }
    }

    /// Lays out a value for each of the chain's transitions, to be found by [`Draw::place`].
    pub(super) fn spread(&self, chain: &Chain, values: &[f64]) -> Vec<f64> {
        let moves = self.rows.iter().enumerate().flat_map(|(from, row)| {
            let slots = &self.slots[row.first_slot as usize..][..=row.mask as usize];
            slots.iter().flat_map(move |slot| slot.sides.map(|to| chain.transition(from, to as usize)))
        });
        moves.map(|transition| values[transition.expect("a slot holds successors")]).collect()
    }
}

/// True with exactly this chance: compares it with a random number, 32 bits at a time.
fn happens(mut chance: f64, mut bits: impl FnMut() -> u32) -> bool {
    while chance > 0.0 {
        let (scaled, drawn) = (chance * WORDS, bits());
        if drawn != scaled as u32 {
            return drawn < scaled as u32;
        }
        chance = scaled.fract();
    }
    false
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::simulate::Streams;

    #[test]
    fn the_slots_of_a_row_add_up_to_its_probabilities_however_small() {
        let mut stream = Streams::new(2).fresh();
        for length in [1, 2, 3, 4, 7, 120, 1_025] {
            let weights: Vec<f64> = (0..length).map(|_| stream.random::<f64>().powi(40)).collect();
            let total: f64 = weights.iter().sum();
            let first = weights.iter().enumerate().map(|(to, weight)| (0, to, weight / total));
            let chain = Chain::from_transitions(first.chain((1..length).map(|from| (from, 0, 1.0)))).unwrap();
            let (sampler, mut sampled) = (Sampler::new(&chain), vec![0.0; length]);
            let slots = length.next_power_of_two();
            for (slot, remainder) in sampler.slots.iter().zip(&sampler.remainders).take(slots) {
                let first = (f64::from(slot.threshold / slots as u32) + remainder) * slots as f64 / WORDS;
                sampled[slot.sides[0] as usize] += first / slots as f64;
                sampled[slot.sides[1] as usize] += (1.0 - first) / slots as f64;
            }
            assert_eq!(sampler.slots.len(), slots + length - 1);
            chain.row(0).for_each(|(to, chance)| assert!((sampled[to] / chance - 1.0).abs() < 1e-10));
        }
    }

    #[test]
    fn a_tie_is_settled_by_further_bits() {
        let settle = |chance: f64, bits: [u32; 2]| {
            let mut bits = bits.into_iter();
            happens(chance, || bits.next().unwrap())
        };
        // 1e-17 is 184.47 in units of 2^-64.
        let outcomes = [[0, 183], [0, 185], [1, 0]].map(|bits| settle(1e-17, bits));
        assert_eq!(outcomes, [true, false, false]);
        assert!(!settle(0.0, [0, 0]));
    }
}
