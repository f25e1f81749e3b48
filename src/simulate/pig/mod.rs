//! One hold-at-N turn of Pig, as the rule sheet has it.

mod fast;

use super::{Dice, Streams, in_batches};
use crate::model::{Pig, Sampling, Tally};

/// Plays one turn from a running total, which is 0 for a new turn, and returns its score.
pub(crate) fn finish_turn(pig: &Pig, mut total: u32, dice: &mut impl Dice) -> u32 {
    while total < pig.hold {
        match dice.roll(pig.sides) {
            1 => return 0,
            face => total += face,
        }
    }
    total
}

/// The scores of so many turns, one roll at a time.
pub(crate) fn play_turns(pig: &Pig, turns: u64, dice: &mut impl Dice) -> Tally {
    let mut scores = Tally::empty((pig.hold + pig.sides) as usize);
    for _ in 0..turns {
        scores.0[finish_turn(pig, 0, dice) as usize] += 1;
    }
    scores
}

/// The scores of all the turns of `sampling`, on the fast path.
pub(crate) fn simulate(pig: &Pig, sampling: &Sampling, streams: &mut Streams) -> Tally {
    const TURNS_IN_A_BATCH: u64 = 1 << 21;
    let play = |turns, stream| {
        let scores = fast::play_turns(pig, turns, stream);
        sampling.report_progress(turns);
        scores
    };
    in_batches(sampling.samples, TURNS_IN_A_BATCH, streams, play, Tally::merged).unwrap_or_default()
}
