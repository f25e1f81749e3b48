//! Pig without branches: many turns at once, one in each lane of a vector.
//!
//! A lane starts a new turn as soon as its last one ends. Every turn that is started is played to
//! its end, so long turns are never under-counted.

use multiversion::multiversion;

use super::{finish_turn, play_turns as play_plainly};
use crate::model::{Pig, Tally};
use crate::simulate::lanes::Aligned;
use crate::simulate::{LaneRng, Stream};

const LANES: usize = 4 * LaneRng::WIDTH;
/// Rolls for each lane between counts: few enough to stay in the first cache.
const ROLLS: usize = 64;

pub(super) fn play_turns(pig: &Pig, turns: u64, mut stream: Stream) -> Tally {
    let mut lane_rng = LaneRng::split_from(&mut stream);
    let mut table = Table::new(pig);
    let mut dice = Aligned([[0; LANES]; ROLLS]);
    loop {
        // A roll ends at most one turn, and one more turn in each lane is left to finish.
        let rolls = ((turns - table.ended) / LANES as u64).saturating_sub(1).min(ROLLS as u64) as usize;
        if rolls == 0 {
            break;
        }
        lane_rng.fill_below(pig.sides as u16, dice.0[..rolls].as_flattened_mut());
        table.play(&dice.0[..rolls]);
    }
    for total in table.totals.0.into_iter().filter(|&total| total > 0) {
        table.scores.0[finish_turn(pig, total.into(), &mut stream) as usize] += 1;
        table.ended += 1;
    }
    table.scores.merged(play_plainly(pig, turns - table.ended, &mut stream))
}

/// The turns in play, and the scores of those that have ended.
struct Table {
    pig: Pig,
    totals: Aligned<[u16; LANES]>,
    scores: Tally,
    ended: u64,
    /// For each stretch of rolls and each lane: 0, or by how much a turn passed the last total to roll on.
    margins: Aligned<[[u8; LANES]; ROLLS]>,
}

impl Table {
    fn new(pig: &Pig) -> Self {
        let scores = Tally::empty((pig.hold + pig.sides) as usize);
        Self {
            pig: *pig,
            totals: Aligned([0; LANES]),
            scores,
            ended: 0,
            margins: Aligned([[0; LANES]; ROLLS]),
        }
    }

    /// Each die is its face less 1.
    fn play(&mut self, dice: &[[u16; LANES]]) {
        let Pig { hold, sides } = self.pig;
        // No lane can hold twice in a stretch this short, so one margin for each is enough.
        let stretch = hold.div_ceil(sides) as usize;
        let margins = &mut self.margins.0[..dice.len().div_ceil(stretch)];
        let lost = roll_lanes(hold as u16 - 1, &mut self.totals.0, dice, stretch, margins);
        let held = (1..=sides).map(|margin| (hold - 1 + margin, count(margin as u8, margins)));
        for (score, turns) in held.chain([(0, lost)]) {
            self.scores.0[score as usize] += u64::from(turns);
            self.ended += u64::from(turns);
        }
    }
}

/// Returns the number of turns that were lost.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn roll_lanes(
    last_to_roll_on: u16,
    totals: &mut [u16; LANES],
    dice: &[[u16; LANES]],
    stretch: usize,
    margins: &mut [[u8; LANES]],
) -> u16 {
    let mut lost = [0u16; LANES];
    for (rolls, margins) in dice.chunks(stretch).zip(margins) {
        let mut held_by = [0u16; LANES];
        for dice in rolls {
            for lane in 0..LANES {
                let is_one = dice[lane] == 0;
                let total = if is_one { 0 } else { totals[lane].wrapping_add(dice[lane]).wrapping_add(1) };
                lost[lane] = lost[lane].wrapping_add(u16::from(is_one));
                held_by[lane] |= total.saturating_sub(last_to_roll_on);
                totals[lane] = if total > last_to_roll_on { 0 } else { total };
            }
        }
        *margins = held_by.map(|margin| margin as u8);
    }
    lost.into_iter().fold(0, u16::wrapping_add)
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn count(wanted: u8, margins: &[[u8; LANES]]) -> u16 {
    let mut in_lane = [0u8; LANES];
    for margins in margins {
        for lane in 0..LANES {
            in_lane[lane] = in_lane[lane].wrapping_add(u8::from(margins[lane] == wanted));
        }
    }
    in_lane.into_iter().map(u16::from).fold(0, u16::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::{Scripted, Streams};

    #[test]
    fn each_lane_scores_what_the_plain_turn_scores_with_the_same_dice() {
        for (hold, sides) in [(1, 6), (20, 6), (7, 2), (300, 100)] {
            let pig = Pig { hold, sides };
            let mut dice = [[0; LANES]; ROLLS];
            LaneRng::split_from(&mut Streams::new(3).fresh())
                .fill_below(sides as u16, dice.as_flattened_mut());
            dice[ROLLS - 1] = [0; LANES];

            let mut table = Table::new(&pig);
            dice.chunks(50).for_each(|rolls| table.play(rolls));

            let mut plain = Tally::empty((hold + sides) as usize);
            for lane in 0..LANES {
                let mut faces = Scripted(dice.iter().map(|rolls| u32::from(rolls[lane]) + 1));
                while faces.0.len() > 0 {
                    plain.0[finish_turn(&pig, 0, &mut faces) as usize] += 1;
                }
            }
            assert_eq!(table.scores, plain);
        }
    }

    #[test]
    fn exactly_the_turns_asked_for_are_played() {
        for turns in [1, 127, 128, 255, 256, 257, 100_003] {
            assert_eq!(play_turns(&Pig::default(), turns, Streams::new(turns).fresh()).total(), turns);
        }
    }
}
