//! The catalogue of known mistakes in a Pig simulator.

use std::ops::RangeInclusive;

use crate::exact::pig::scores_with_die;
use crate::model::{Pig, Result};

/// A turn as a mistaken program plays it.
struct Turn {
    hold: u32,
    faces: RangeInclusive<u32>,
    rolls_once_more: bool,
}

pub(super) struct Mistake {
    pub(super) id: &'static str,
    pub(super) explanation: String,
    bend: fn(&mut Turn),
}

pub(super) fn catalogue(&Pig { hold, sides }: &Pig) -> Vec<Mistake> {
    let row = |id, explanation, bend| Mistake { id, explanation, bend };
    vec![
        row(
            "holds-late",
            format!(
                "The turn goes on at a total of exactly {hold}. It should hold at {hold} or more: look for > where >= belongs."
            ),
            |turn| turn.hold += 1,
        ),
        row(
            "extra-roll",
            format!(
                "The die is rolled once more after the total reaches {hold}, and a 1 then loses the turn. Check the total before rolling."
            ),
            |turn| turn.rolls_once_more = true,
        ),
        // A face of 0 changes nothing, so these two dice give the same scores.
        row(
            "wrong-die",
            format!(
                "The die never shows {sides}: its faces are 0 to {0} or 1 to {0}, not 1 to {sides}.",
                sides - 1
            ),
            |turn| turn.faces = 1..=turn.faces.end() - 1,
        ),
        row("wrong-die", format!("The die has faces 1 to {}, not 1 to {sides}.", sides + 1), |turn| {
            turn.faces = 1..=turn.faces.end() + 1
        }),
    ]
}

/// The probability of each score when all these mistakes are made.
pub(super) fn scores(pig: &Pig, mistakes: &[&Mistake]) -> Result<Vec<f64>> {
    let mut turn = Turn { hold: pig.hold, faces: 1..=pig.sides, rolls_once_more: false };
    mistakes.iter().for_each(|mistake| (mistake.bend)(&mut turn));
    let chance_of_one = 1.0 / f64::from(*turn.faces.end());
    let mut scores: Vec<f64> = scores_with_die(turn.hold, turn.faces)?.0;
    if turn.rolls_once_more {
        scores.iter_mut().for_each(|chance| *chance *= 1.0 - chance_of_one);
        scores[0] += chance_of_one;
    }
    Ok(scores)
}
