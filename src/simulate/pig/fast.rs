//! Pig without branches: many turns at once, one in each lane of a vector.
//!
//! A lane starts a new turn as soon as its last one ends. Every turn that is started is played to
//! its end, so long turns are never under-counted.

use multiversion::multiversion;

use super::{finish_turn, play_turns as play_plainly};
use crate::model::{Pig, Tally};
use crate::simulate::{LaneRng, Stream};

const LANES: usize = 2 * LaneRng::WIDTH;
/// Rolls for each lane between counts. It is below 256, so that a count fits a byte.
const ROLLS: usize = 128;

/// How a roll left its turn: still going, lost to a 1, or held at `hold + code - HELD`.
const GOING: u8 = 0;
const LOST: u8 = 1;
const HELD: u8 = 2;

pub(super) fn play_turns(pig: &Pig, turns: u64, mut stream: Stream) -> Tally {
    let mut lane_rng = LaneRng::split_from(&mut stream);
    let mut table = Table::new(pig);
    let mut dice = [[0; LANES]; ROLLS];
    loop {
        // A roll ends at most one turn, and one more turn in each lane is left to finish.
        let rolls = ((turns - table.ended) / LANES as u64).saturating_sub(1).min(ROLLS as u64) as usize;
        if rolls == 0 {
            break;
        }
        lane_rng.fill_below(pig.sides as u16, dice[..rolls].as_flattened_mut());
        table.play(&dice[..rolls]);
    }
    for total in table.totals.into_iter().filter(|&total| total > 0) {
        table.scores.0[finish_turn(pig, total.into(), &mut stream) as usize] += 1;
        table.ended += 1;
    }
    table.scores.merged(play_plainly(pig, turns - table.ended, &mut stream))
}

/// The turns in play, and the scores of those that have ended.
struct Table {
    pig: Pig,
    totals: [u16; LANES],
    scores: Tally,
    ended: u64,
    codes: [[u8; LANES]; ROLLS],
}

impl Table {
    fn new(pig: &Pig) -> Self {
        let scores = Tally::empty((pig.hold + pig.sides) as usize);
        Self { pig: *pig, totals: [0; LANES], scores, ended: 0, codes: [[GOING; LANES]; ROLLS] }
    }

    /// Each die is its face less 1.
    fn play(&mut self, dice: &[[u16; LANES]]) {
        let codes = &mut self.codes[..dice.len()];
        roll_lanes(self.pig.hold as u16, &mut self.totals, dice, codes);
        let held = (HELD..).zip(self.pig.hold..self.pig.hold + self.pig.sides);
        for (code, score) in held.chain([(LOST, 0)]) {
            let turns = count(code, codes);
            self.scores.0[score as usize] += turns;
            self.ended += turns;
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn roll_lanes(hold: u16, totals: &mut [u16; LANES], dice: &[[u16; LANES]], codes: &mut [[u8; LANES]]) {
    for (dice, codes) in dice.iter().zip(codes) {
        for lane in 0..LANES {
            let total = totals[lane].wrapping_add(dice[lane]).wrapping_add(1);
            let held: u16 =
                if total >= hold { total.wrapping_sub(hold).wrapping_add(HELD.into()) } else { GOING.into() };
            let code = if dice[lane] == 0 { LOST.into() } else { held };
            totals[lane] = if code == u16::from(GOING) { total } else { 0 };
            codes[lane] = code as u8;
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn count(wanted: u8, codes: &[[u8; LANES]]) -> u64 {
    let mut in_lane = [0u8; LANES];
    for codes in codes {
        for lane in 0..LANES {
            in_lane[lane] = in_lane[lane].wrapping_add(u8::from(codes[lane] == wanted));
        }
    }
    in_lane.iter().map(|&count| u64::from(count)).sum()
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
        for turns in [1, 63, 64, 127, 128, 129, 10_007] {
            assert_eq!(play_turns(&Pig::default(), turns, Streams::new(turns).fresh()).total(), turns);
        }
    }
}
