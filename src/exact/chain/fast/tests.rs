//! Each fast solver, against the plain one or a closed form.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::assembly::{Assembly, Unknown};
use super::plan::{Plan, is_tangled};
use super::residue::PRIME;
use super::{crowded, iteration, substitution};
use crate::exact::chain::block::Block;
use crate::exact::chain::classes::{classes, successors};
use crate::exact::chain::giant::Giant;
use crate::exact::chain::long_run::long_run_by;
use crate::exact::chain::plain::Plain;
use crate::exact::chain::reach::reach_by;
use crate::exact::chain::samples::{assert_close, awkward, lattice, linked_parts, only, seeded, weighted};
use crate::exact::chain::solver::{Method, Solver};
use crate::exact::chain::{long_run, reach};
use crate::model::{Arithmetic, Budget, Chain, ErrorKind, Fraction};

/// The first `states` states of a chain, so that moves to the others are exits.
fn block(chain: &Chain, states: usize) -> Block<f64> {
    let members: Vec<u32> = (0..states as u32).collect();
    Block::cut(chain, &members, |state| (state < states).then_some(state as u32))
}

fn shuffled(chain: &Chain) -> (Chain, Vec<usize>) {
    let mut places: Vec<usize> = (0..chain.states()).collect();
    places.shuffle(&mut seeded(0));
    let mut rows = vec![Vec::new(); chain.states()];
    for (from, &place) in places.iter().enumerate() {
        rows[place] = chain.row(from).map(|(to, &probability)| (places[to], probability)).collect();
    }
    (Chain::from_trusted_rows(rows), places)
}

fn tree(states: usize) -> Chain {
    let links = |state: usize| [state.saturating_sub(1) / 2, 2 * state + 1, 2 * state + 2];
    weighted(states, |state| links(state).into_iter().filter(|&to| to < states).map(|to| (to, 1)).collect())
}

fn wheel(states: usize) -> Chain {
    let spokes = || (1..states).map(|to| (to, to as u64)).collect();
    weighted(states, |state| if state == 0 { spokes() } else { vec![(0, 1), ((state + 1) % states, 9)] })
}

#[test]
fn every_elimination_equals_the_plain_one() {
    let mut random = seeded(0);
    let full = weighted(150, |_| (0..150).map(|to| (to, random.random_range(1..10))).collect());
    let ring = weighted(250, |state| vec![((state + 1) % 250, 1)]);
    let sparse = [
        lattice(&[17, 19], 2, 3),
        lattice(&[7, 7, 7], 1, 1),
        linked_parts(3, 100, 1 << 50),
        tree(300),
        wheel(300),
        ring,
    ];
    let others = [(full, Method::Dense), (lattice(&[300], 2, 3), Method::Line)];
    for (chain, method) in sparse.map(|chain| (chain, Method::Sparse)).into_iter().chain(others) {
        let solved = long_run(&chain, &Budget::USUAL).unwrap();
        assert_eq!(solved.method, method);
        assert_close(&solved.shares, &long_run_by(&Plain, &chain, &Budget::USUAL).unwrap().shares, 1e-12);

        let open = block(&chain, chain.states() - 3);
        let given: Vec<f64> = open.exits.iter().map(|_| random.random()).collect();
        let [fast, plain] = [&super::Floats(Budget::USUAL) as &dyn Solver<f64>, &Plain].map(|solver| {
            let departures = solver.departures(open.clone(), given.clone()).unwrap().0;
            [departures, solver.totals(open.clone(), vec![given.clone()]).unwrap().0.concat()].concat()
        });
        assert_close(&fast, &plain, 1e-12);
    }
}

#[test]
fn dissection_is_used_for_lattices_and_agrees_with_minimum_degree() {
    let ring = weighted(21_000, |state| vec![((state + 1) % 21_000, 2), ((state + 20_993) % 21_000, 1)]);
    let lattices = [lattice(&[150, 140], 9, 10), shuffled(&lattice(&[3, 7_000], 1, 1)).0, ring];
    for (chain, is_dissected) in
        lattices.map(|chain| (chain, true)).into_iter().chain([(tree(21_000), false)])
    {
        let block = &block(&chain, chain.states() - 1);
        let plans = [Plan::quickest(block, 1e9).unwrap(), Plan::by_degree(block, 1e9).unwrap()];
        assert_eq!(plans[0].order != plans[1].order, is_dissected);
        let given = &[block.exits.clone(), vec![1.0; block.states()]];
        for unknown in [Unknown::Visits, Unknown::Totals] {
            let solve = |plan| substitution::solve(&Assembly { block, plan, unknown, given }, &Budget::USUAL);
            let [one, other] = plans.each_ref().map(|plan| solve(plan).unwrap().concat());
            assert_close(&one, &other, 1e-11);
        }
    }
}

#[test]
fn threads_change_no_digit() {
    let mut random = seeded(0);
    let full = weighted(450, |_| (0..450).map(|to| (to, random.random_range(1..10))).collect());
    for chain in [full, lattice(&[150, 140], 9, 10), tree(3_000), linked_parts(1, 140_000, 1)] {
        let targets = only(7, chain.states());
        let [one, three] = [1, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let steps = reach(&chain, &targets, None, &Budget::USUAL).unwrap().steps;
                (long_run::<f64>(&chain, &Budget::USUAL).unwrap().shares, steps)
            })
        });
        assert!(one == three);
    }
}

#[test]
fn the_short_cut_for_crowded_classes_is_right_or_stands_aside() {
    // State 0 is transient. The others move down freely, and up by one with these odds against.
    for (odds, is_in_range) in [(1, true), (1 << 30, false)] {
        let chain: Chain = weighted(211, |state| {
            let downs = (1..=state).map(|to| (to, odds * if to + 1 == state { 1_000 } else { 1 }));
            downs.chain([(210.min(state + 1), 1_000)]).collect()
        });
        let (solved, plain) =
            (long_run(&chain, &Budget::USUAL).unwrap(), long_run_by(&Plain, &chain, &Budget::USUAL).unwrap());
        assert_eq!(crowded::stationary(&chain, &solved.classes, 1).is_some(), is_in_range);
        assert_close(&solved.shares, &plain.shares, 1e-12);
    }
}

#[test]
fn lifting_equals_plain_fractions() {
    let sparse = lattice(&[2, 110], 2, 3);
    for chain in (0..60).map(|seed| awkward(seed, 20)).chain([sparse]) {
        let (fast, plain) =
            (long_run(&chain, &Budget::USUAL).unwrap(), long_run_by(&Plain, &chain, &Budget::USUAL).unwrap());
        assert_eq!((fast.shares, fast.stationary), (plain.shares, plain.stationary));
        let targets = only(0, chain.states());
        let (fast, plain) = (
            reach(&chain, &targets, None, &Budget::USUAL),
            reach_by(&Plain, &chain, &targets, None, &Budget::USUAL),
        );
        assert_eq!(fast.map(|r| (r.probability, r.steps)), plain.map(|r| (r.probability, r.steps)));
    }
}

#[test]
fn a_short_exact_answer_is_found_where_a_long_one_would_take_hours() {
    let shares = long_run(&lattice::<Fraction>(&[30_000], 1, 1), &Budget::USUAL).unwrap().shares;
    assert!(shares.iter().all(|share| *share == Fraction::ratio(1, 30_000)));
}

#[test]
fn a_pivot_that_the_prime_divides_gives_no_wrong_answer() {
    let chain: Chain<Fraction> = weighted(6, |state| vec![((state + 1) % 6, PRIME), (state, 1)]);
    assert_eq!(long_run(&chain, &Budget::USUAL).unwrap_err().kind(), ErrorKind::Unsure);
}

#[test]
fn drifting_walks_keep_their_digits_in_any_order() {
    for (sides, up, down) in [([1, 5_000], 2, 1), ([3, 2_000], 1, 2), ([60, 60], 1 << 20, 1)] {
        let (chain, ratio) = (lattice(&sides, up, down), up as f64 / down as f64);
        let peak = if up > down { sides[0] + sides[1] - 2 } else { 0 };
        let weight = |state: usize| ratio.powi((state % sides[0] + state / sides[0]) as i32 - peak as i32);
        let total: f64 = (0..chain.states()).map(weight).sum();
        let truth: Vec<f64> = (0..chain.states()).map(|state| weight(state) / total).collect();
        assert_close(&long_run(&chain, &Budget::USUAL).unwrap().shares, &truth, 1e-11);
        let (chain, places) = shuffled(&chain);
        let shares = long_run(&chain, &Budget::USUAL).unwrap().shares;
        assert_close(&places.iter().map(|&place| shares[place]).collect::<Vec<_>>(), &truth, 1e-11);
    }
}

#[test]
fn two_wells_share_alike_across_a_barrier_that_floats_cannot_hold() {
    let last = 4_000;
    let (chain, places) = shuffled(&weighted(last + 1, |state| {
        let (down, up) = (1 + u64::from(2 * state < last), 1 + u64::from(2 * state > last));
        vec![(state.saturating_sub(1), down), (last.min(state + 1), up)]
    }));
    let shares = long_run(&chain, &Budget::USUAL).unwrap().shares;
    assert_close(&[shares[places[0]], shares[places[last]]], &[0.25, 0.25], 1e-11);
}

#[test]
fn iteration_is_within_its_bound() {
    let mut random = seeded(0);
    let backwards = weighted(60, |state| vec![((state + 59) % 60, 1), ((state + 56) % 60, 1)]);
    for chain in [linked_parts(1, 200, 1), linked_parts(2, 100, 10), lattice(&[12, 12], 1, 9), backwards] {
        let closed = block(&chain, chain.states());
        let (shares, error) = iteration::stationary(&closed, 1e5, &Budget::USUAL).unwrap();
        assert_close(&shares, &Plain.stationary(closed).unwrap().0, error);

        let open = block(&chain, chain.states() - 1);
        let given: Vec<f64> = open.exits.iter().map(|_| random.random()).collect();
        let (departures, error) = iteration::departures(&open, &given, 1e5, &Budget::USUAL).unwrap();
        assert_close(&departures, &Plain.departures(open.clone(), given.clone()).unwrap().0, error);
        let gains = vec![given, open.exits.clone(), vec![0.0; open.states()]];
        let (totals, error) = iteration::totals(&open, &gains, 1e5, &Budget::USUAL).unwrap();
        assert_close(&totals.concat(), &Plain.totals(open, gains).unwrap().0.concat(), error);
    }
}

#[test]
fn iteration_passes_over_a_tail_that_underflows_unless_it_matters() {
    let chain = weighted(60, |state| vec![(0, 1 << 30), (state / 2, 1 << 30), ((state + 1) % 60, 1)]);
    let (shares, error) = iteration::stationary(&block(&chain, 60), 1e5, &Budget::USUAL).unwrap();
    assert_close(&shares, &long_run(&chain, &Budget::USUAL).unwrap().shares, error);
    assert!(shares[59] < 1e-280);

    // A long stay at the end of the tail would magnify what was passed over.
    let mut sticky = block(&chain, 60);
    sticky.span(59).for_each(|entry| sticky.rates[entry] *= 1e-300);
    assert_eq!(iteration::stationary(&sticky, 1e5, &Budget::USUAL), None);
}

#[test]
fn iteration_is_not_fooled_by_weak_links() {
    for odds in [1 << 20, 1 << 47, 1 << 58] {
        let chain = linked_parts(2, 500, odds);
        assert_eq!(iteration::stationary(&block(&chain, 1_000), 1e3, &Budget::USUAL), None);
        let open = block(&chain, 999);
        assert_eq!(iteration::totals(&open, &[vec![1.0; 999]], 1e3, &Budget::USUAL), None);
    }
}

#[test]
fn only_chains_that_would_fill_in_are_iterated() {
    let random = linked_parts(1, 30_000, 1);
    assert!(
        long_run::<f64>(&random, &Budget::USUAL).unwrap().method.error().is_some_and(|error| error <= 1e-9)
    );
    assert!(
        reach(&random, &only(0, 30_000), None, &Budget::USUAL)
            .unwrap()
            .method
            .error()
            .is_some_and(|error| error <= 1e-9)
    );
    for chain in [tree(30_000), wheel(30_000), lattice(&[90, 90], 1, 1)] {
        assert!(!is_tangled(&block(&chain, chain.states()), 100));
    }
}

#[test]
fn a_giant_class_is_told_from_those_around_it() {
    // A state before it, a giant whose moves all change parity, and then a pair of states.
    let (giant, mut random) = (60_000, seeded(0));
    let chain: Chain = weighted(giant + 3, |state| match state {
        _ if state > giant => vec![(2 * giant + 3 - state, 1)],
        77 => vec![(78, 1), (giant + 1, 1)],
        _ => [0, random.random_range(0..giant / 2)].map(|jump| ((state + 2 * jump) % giant + 1, 1)).into(),
    });
    let found = Giant::find(chain.states(), |state| successors(&chain, state)).unwrap();
    assert_eq!((found.members.len(), found.downstream.len()), (giant, 2));
    let classes = classes(&chain);
    let summary = |class| (classes.members(class).len(), classes.is_closed(class), classes.period(class));
    let expected = [(1, false, None), (giant, false, Some(2)), (2, true, Some(2))];
    assert!((0..classes.count()).map(summary).eq(expected));
}

#[test]
fn sweeps_carry_values_between_bands() {
    // Each move permutes the states, so a share depends only on how long its state is dwelt in.
    let (states, dwell) = (140_000, |state: usize| 1 + state as u64 % 3);
    let chain = weighted(states, |state| {
        let moves = [1, 3, 401, 2_999].map(|factor| ((state * factor + 1) % states, 1));
        [&moves[..], &[(state, 4 * (dwell(state) - 1))]].concat()
    });
    let total: u64 = (0..states).map(dwell).sum();
    let truth: Vec<f64> = (0..states).map(|state| dwell(state) as f64 / total as f64).collect();
    let (shares, error) = iteration::stationary(&block(&chain, states), 1e4, &Budget::USUAL).unwrap();
    assert_close(&shares, &truth, error);
}
