//! The simulators converge as theory says, and the verdicts on them keep their false-alarm rate.

use longrun::testing::{Check, Rng};
use longrun::{DeckRule, Distribution, Doubles, Jail, Monopoly, Per, Pig, Sampling, Status};

fn sampling(samples: u64, runs: u64, seed: u64) -> Sampling {
    Sampling::new(samples).unwrap().with_runs(runs).unwrap().with_seed(seed)
}

/// Asserts that about a tenth of the p-values are under 0.1, to within 3.5 standard deviations.
#[track_caller]
fn assert_calibrated(p_values: impl Iterator<Item = f64>) {
    let (alarms, trials) =
        p_values.fold((0.0, 0.0), |(alarms, trials), p| (alarms + f64::from(p < 0.1), trials + 1.0));
    assert!((alarms - 0.1 * trials).abs() < 3.5 * f64::sqrt(0.09 * trials), "{alarms} alarms in {trials}");
}

#[test]
fn the_error_falls_as_one_over_root_n() {
    let large = sampling(20_000_000, 1, 1);
    for convergence in
        [Pig::default().converge(&large).unwrap(), Monopoly::default().converge(&large).unwrap()]
    {
        assert!((convergence.slope + 0.5).abs() < 0.07, "{convergence:?}");
        let ratios = convergence.points.iter().map(|point| (point.error / point.expected_error).powi(2));
        assert!((ratios.sum::<f64>() / convergence.points.len() as f64 - 1.0).abs() < 0.5, "{convergence:?}");
    }
}

#[test]
fn pig_raises_false_alarms_at_about_alpha() {
    for turns in [1_000, 50_000] {
        let compare = |seed| Pig::default().compare(&sampling(turns, 1, seed));
        assert_calibrated((0..1500).map(|seed| compare(seed).verdict().p_value.unwrap()));
    }
}

#[test]
fn monopoly_raises_false_alarms_at_about_alpha() {
    for (rolls, games) in [(1_000, 1), (50_000, 1), (5, 2_000)] {
        let compare = |seed| Monopoly::default().compare(&sampling(rolls, games, seed)).unwrap().comparison;
        assert_calibrated((0..250).map(|seed| compare(seed).verdict().p_value.unwrap()));
    }
}

#[test]
fn every_kind_of_game_agrees_with_its_exact_answer() {
    let game = Monopoly::default();
    let rulebook = game.clone().with_jail(Jail::Stay).unwrap().with_per(Per::RulebookTurn).unwrap();
    for (game, rolls, games) in [
        (game.clone().with_sides(100).unwrap(), 10_000_000, 1),
        (game.clone().with_sides(2).unwrap().with_doubles(Doubles::Sliding).unwrap(), 10_000_000, 1),
        (game.clone().with_decks(DeckRule::Cycled), 30_000_000, 1),
        (game.clone().with_decks(DeckRule::Cycled), 1_000, 10_000),
        (game.clone().with_decks(DeckRule::Reshuffled), 30_000_000, 1),
        (rulebook.clone(), 10_000_000, 1),
        (rulebook, 7, 300_000),
    ] {
        let comparison = game.compare(&sampling(rolls, games, 2)).unwrap().comparison;
        assert!(comparison.verdict().is_consistent(), "{game:?}: {:?}", comparison.verdict());
        assert_eq!(comparison.tally().total(), rolls * games);
    }
}

#[test]
fn counts_do_not_depend_on_the_number_of_threads() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let cycled = Monopoly::default().with_decks(DeckRule::Cycled);
            let (long, short) = (sampling(9_000_001, 1, 3), sampling(100, 30_001, 3));
            (
                Pig::default().simulate(&long),
                Monopoly::default().simulate(&long),
                cycled.simulate(&long),
                cycled.simulate(&short),
            )
        })
    };
    assert_eq!(on(1), on(3));
}

fn turn(hold: u32, rng: &mut Rng) -> u32 {
    let mut total = 0;
    while total < hold {
        total += match rng.roll(6) {
            1 => return 0,
            face => face,
        };
    }
    total
}

#[test]
fn a_right_simulator_matches_and_converges() {
    let check = Check::against(&Pig::default().distribution()).samples(200_000).must_detect_shift(0, 0.01);
    check.assert_matches(|rng| turn(20, rng));
    check.assert_converges(|rng| turn(20, rng));
}

#[test]
#[should_panic(expected = "look for > where >= belongs")]
fn a_wrong_simulator_is_rejected_with_its_diagnosis() {
    Check::against(&Pig::default()).samples(10_000).assert_matches(|rng| turn(21, rng));
}

#[test]
#[should_panic(expected = "inconsistent")]
fn a_sampler_that_converges_to_something_else_is_rejected() {
    let coin = Distribution::new(vec![0.5, 0.5]).unwrap();
    Check::against(&coin).assert_converges(|rng| u8::from(rng.uniform() < 0.505));
}

#[test]
fn a_check_cannot_pass_for_lack_of_samples() {
    let coin = Check::against(&Distribution::new(vec![0.5, 0.5]).unwrap()).alpha(0.001);
    let status = |tosses| {
        coin.clone()
            .samples(tosses)
            .must_detect_shift(1, 0.01)
            .run(|rng| rng.roll(2) - 1)
            .unwrap()
            .verdict()
            .status
    };
    // By the normal approximation it takes ((3.29 + 1.28) * 0.5 / 0.01)^2 = 52,200 tosses.
    assert_eq!((status(50_000), status(55_000)), (Status::Inconclusive, Status::Consistent));
}

#[test]
fn a_value_that_is_no_outcome_fails_the_check() {
    let coin = Check::against(&Distribution::new(vec![0.5, 0.5]).unwrap()).samples(10);
    assert_eq!(coin.run(|_| u64::MAX).unwrap().verdict().findings[0].id, "impossible-outcome");
}
