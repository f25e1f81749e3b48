//! One Pig turn as an absorbing chain.
//!
//! State `t` is the running total `t`. Totals from the hold value up are absorbing, and so is one last
//! state for a turn lost to a 1.

use std::ops::RangeInclusive;

use super::chain::long_run;
use crate::model::{Chain, Distribution, Names, Number, Pig, Result};

pub(crate) fn chain<P: Number>(pig: &Pig) -> Chain<P> {
    chain_with_die(pig.hold, 1..=pig.sides)
}

/// The distribution of the score.
pub(crate) fn scores<P: Number>(pig: &Pig) -> Result<Distribution<P>> {
    scores_with_die(pig.hold, 1..=pig.sides)
}

/// The same for a die with any run of faces, of which 1 loses the turn.
pub(crate) fn scores_with_die<P: Number>(hold: u32, faces: RangeInclusive<u32>) -> Result<Distribution<P>> {
    let mut scores = long_run(&chain_with_die::<P>(hold, faces))?.shares;
    // The turn never ends at a total of 0, so that place is free for the lost turns.
    scores.swap_remove(0);
    Ok(Distribution(scores))
}

fn chain_with_die<P: Number>(hold: u32, faces: RangeInclusive<u32>) -> Chain<P> {
    let (hold, lost) = (hold as usize, (hold + faces.end()) as usize);
    let each_face = P::ratio(1, faces.clone().count() as u64);
    let rows = (0..=lost).map(|total| {
        let after = |face| (if face == 1 { lost } else { total + face as usize }, each_face.clone());
        if total < hold { faces.clone().map(after).collect() } else { vec![(total, P::one())] }
    });
    let name = |total| match total {
        _ if total < hold => format!("total {total}"),
        _ => format!("score {}", if total == lost { 0 } else { total }),
    };
    Chain { names: Names::Given((0..=lost).map(name).collect()), ..Chain::from_trusted_rows(rows) }
}

/// The scores that can occur, even those too unlikely for a float to hold.
pub(crate) fn possible_scores(pig: &Pig) -> Vec<usize> {
    let (reachable, hold) = (chain::<f64>(pig).reachable(), pig.hold as usize);
    std::iter::once(0).chain((hold..hold + pig.sides as usize).filter(|&score| reachable[score])).collect()
}

/// The hold values that give the highest mean score.
///
/// One more roll from a total t gains the sum of the faces from 2 up and loses t, both divided by the
/// number of sides. So rolling pays below that sum, and at the sum itself it makes no difference.
pub(crate) fn best_holds(sides: u32) -> RangeInclusive<u32> {
    let break_even: u32 = (2..=sides).sum();
    // A die whose only scoring face is 2 reaches no odd total, so each even hold value has a twin.
    if sides == 2 { break_even - 1..=break_even + 2 } else { break_even..=break_even + 1 }
}
