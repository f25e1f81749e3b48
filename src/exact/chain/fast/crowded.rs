//! A short cut for a closed class with very many moves, where even cutting out its block takes a tenth of
//! the time: its rows go straight into one [`front`], whose last state serves as the exit.

use super::front;
use super::matrix::Matrix;
use super::plan::is_crowded;
use super::weight::add_multiple;
use crate::exact::chain::Classes;
use crate::exact::chain::block::normalized;
use crate::model::Chain;

/// With fewer states there is nothing to gain, and with more, iteration deserves a try.
const STATES: std::ops::Range<usize> = 200..5_000;
/// No product of two numbers in this range underflows or overflows.
const SAFE: std::ops::Range<f64> = 1e-140..1e140;

/// The stationary distribution, unless the class is of another kind or a float's range may not suffice.
pub(super) fn stationary(chain: &Chain, classes: &Classes, class: usize) -> Option<Vec<f64>> {
    let members = classes.members(class);
    let states = members.len();
    let moves = members.iter().map(|&state| chain.span(state as usize).len()).sum();
    if !STATES.contains(&states) || !is_crowded(states, moves) {
        return None;
    }
    let mut matrix = Matrix::new(states, states, 0.0);
    for (place, &from) in members.iter().enumerate() {
        let row = matrix.row_mut(place);
        chain.row(from as usize).for_each(|(to, &rate)| row[classes.place(to) as usize] = rate);
        all_safe(row).then_some(())?;
    }
    front::eliminate(&mut matrix, states - 1, states);

    // The visits to each state between two visits to the last. Every product so far was of two of the
    // entries that are checked here.
    let mut visits = vec![0.0; states];
    for state in (0..states).rev() {
        let row = matrix.row(state);
        let own = if state == states - 1 { 1.0 } else { visits[state] * row[state] };
        (all_safe(row) && SAFE.contains(&own)).then_some(())?;
        visits[state] = own;
        add_multiple(&mut visits[..state], own, row);
    }
    Some(normalized(visits))
}

fn all_safe(values: &[f64]) -> bool {
    // With no early way out, this runs in vector registers.
    values.iter().fold(true, |safe, &value| safe & ((value == 0.0) | SAFE.contains(&value)))
}
