//! Chains for the solver's tests, and the comparison that they share.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::model::{Arithmetic, Chain, Fraction, Number};

pub(super) fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A chain whose rows are in proportion to whole-number weights.
pub(super) fn weighted<P: Number>(states: usize, row: impl FnMut(usize) -> Vec<(usize, u64)>) -> Chain<P> {
    Chain::from_trusted_rows((0..states).map(row).map(|row| {
        let total = row.iter().map(|&(_, weight)| weight).sum();
        row.into_iter().map(|(to, weight)| (to, P::ratio(weight as i64, total))).collect()
    }))
}

pub(super) fn matrix<P: Number, const N: usize>(weights: [[u64; N]; N]) -> Chain<P> {
    weighted(N, |from| weights[from].into_iter().enumerate().collect())
}

/// A reflecting walk. A state's share is in proportion to `up / down` to the sum of its coordinates.
pub(super) fn lattice<P: Number>(sides: &[usize], up: u64, down: u64) -> Chain<P> {
    weighted(sides.iter().product(), |state| {
        let (mut row, mut stride) = (Vec::new(), 1);
        for side in sides {
            let at = state / stride % side;
            row.push((if at + 1 < *side { state + stride } else { state }, up));
            row.push((if at > 0 { state - stride } else { state }, down));
            stride *= side;
        }
        row
    })
}

/// Random parts of `size` states in a ring. Part `b` moves on to the next with odds of `b + 1` to `odds`.
pub(super) fn linked_parts<P: Number>(parts: usize, size: usize, odds: u64) -> Chain<P> {
    let mut random = seeded(1);
    weighted(parts * size, |state| {
        let (part, first) = (state / size, state / size * size);
        let mut row =
            vec![(first + (state + 1) % size, odds), ((state + size) % (parts * size), part as u64 + 1)];
        row.extend((0..3).map(|_| (first + random.random_range(0..size), odds * random.random_range(1..10))));
        row
    })
}

/// By turns sparse, reducible, periodic and nearly uncoupled, with a random start.
pub(super) fn awkward(seed: u64, most_states: usize) -> Chain<Fraction> {
    let mut random = seeded(seed);
    let groups = random.random_range(2..5);
    let states = groups * random.random_range(1..=most_states / groups);
    let size = states / groups;
    let start = random.random_range(0..states);
    let chain = weighted(states, |state| {
        let group = state / size;
        let moves = random.random_range(1..5);
        let mut one_move = || {
            let (any, leaves) = (random.random_range(0..groups), random.random_ratio(1, 6));
            let (to_group, weight) = match seed % 4 {
                0 => (any, 1),
                1 => (if leaves { any.max(group) } else { group }, 1),
                2 => ((group + 1) % groups, 1),
                _ if leaves => (any, 1),
                _ => (group, 10u64.pow(17)),
            };
            (to_group * size + random.random_range(0..size), weight * random.random_range(1..10))
        };
        (0..moves).map(|_| one_move()).collect()
    });
    Chain { start, ..chain }
}

pub(super) fn only(target: usize, states: usize) -> Vec<bool> {
    (0..states).map(|state| state == target).collect()
}

/// Holds every value to a relative error, however small the value, down to 1e-280.
#[track_caller]
pub(super) fn assert_close<'a, P: Number>(
    got: &[f64],
    truth: impl IntoIterator<Item = &'a P>,
    tolerance: f64,
) {
    let truth: Vec<f64> = truth.into_iter().map(Arithmetic::to_f64).collect();
    assert_eq!(got.len(), truth.len());
    for (index, (got, truth)) in got.iter().zip(truth).enumerate() {
        assert!(
            (got - truth).abs() <= tolerance * truth.abs().max(1e-280),
            "value {index} is {got:e}, not {truth:e}"
        );
    }
}
