//! Figures that other people have published.

use approx::assert_abs_diff_eq;
use longrun::{Chain, Doubles, Fraction, Jail, Monopoly, Per, Pig};

/// Todd Neller's Pig exercises.
#[test]
fn nellers_hold_at_20() {
    let scores = Pig::hold_at(20).unwrap().distribution();
    let published = [0.624541, 0.099713, 0.094991, 0.074189, 0.054196, 0.035198, 0.017173];
    for (score, published) in [0, 20, 21, 22, 23, 24, 25].into_iter().zip(published) {
        assert_abs_diff_eq!(scores.probability(score), published, epsilon = 5e-7);
    }
}

/// Project Euler, problem 84. Its percentages are truncated.
#[test]
fn project_eulers_top_three() {
    let squares = Monopoly::default().distribution().unwrap();
    assert_eq!(squares.top(3), [10, 24, 0]);
    assert_eq!([10, 24, 0].map(|square| (1e4 * squares.probability(square)) as u32), [624, 318, 309]);
    assert_eq!(Monopoly::default().with_sides(4).unwrap().distribution().unwrap().top(3), [10, 15, 24]);
}

/// Bill Butler (durangobill.com): for each square, per roll leaving and staying in jail, then per turn.
#[test]
fn butlers_four_columns() {
    let rules = [
        (Jail::Leave, Per::Roll),
        (Jail::Stay, Per::Roll),
        (Jail::Leave, Per::RulebookTurn),
        (Jail::Stay, Per::RulebookTurn),
    ];
    for (column, (jail, per)) in rules.into_iter().enumerate() {
        let game = Monopoly::default()
            .with_doubles(Doubles::JailResets)
            .unwrap()
            .with_jail(jail)
            .unwrap()
            .with_per(per)
            .unwrap();
        for (exact, published) in game.distribution().unwrap().probabilities().iter().zip(BUTLER) {
            assert_abs_diff_eq!(*exact, published[column], epsilon = 2e-8);
        }
    }
}

/// Grinstead and Snell, Introduction to Probability, chapter 11.
#[test]
fn grinstead_and_snells_chains() {
    let chain = |rows: &[&[i64]], parts| {
        let row = |row: &&[i64]| {
            row.iter().map(|&weight| Fraction::new(weight, parts).unwrap()).collect::<Vec<_>>()
        };
        Chain::from_matrix(rows.iter().map(row)).unwrap()
    };
    let long_run = |chain: Chain<Fraction>| format!("{:?}", chain.long_run().unwrap().shares());
    assert_eq!(long_run(chain(&[&[2, 1, 1], &[2, 0, 2], &[1, 1, 2]], 4)), "[2/5, 1/5, 2/5]");

    let ehrenfest =
        chain(&[&[0, 4, 0, 0, 0], &[1, 0, 3, 0, 0], &[0, 2, 0, 2, 0], &[0, 0, 3, 0, 1], &[0, 0, 0, 4, 0]], 4);
    assert_eq!(long_run(ehrenfest), "[1/16, 1/4, 3/8, 1/4, 1/16]");

    let drunkard =
        chain(&[&[2, 0, 0, 0, 0], &[1, 0, 1, 0, 0], &[0, 1, 0, 1, 0], &[0, 0, 1, 0, 1], &[0, 0, 0, 0, 2]], 2);
    let home_or_bar = drunkard.reach(&longrun::Target::new([0, 4])).unwrap();
    assert_eq!([1, 2, 3].map(|corner| home_or_bar.steps(corner)), [3, 4, 3].map(|steps| Some(steps.into())));
}

const BUTLER: [[f64; 4]; 40] = [
    [0.03096123, 0.02918262, 0.031357959, 0.029102027],
    [0.02131377, 0.02010029, 0.020520013, 0.019008868],
    [0.01884880, 0.01777508, 0.019177431, 0.017769476],
    [0.02162402, 0.02039764, 0.021038162, 0.019495065],
    [0.02328523, 0.02196594, 0.023085654, 0.021398611],
    [0.02963103, 0.02804960, 0.029179283, 0.027220462],
    [0.02262140, 0.02134574, 0.022685735, 0.021036046],
    [0.00865048, 0.00816363, 0.008523103, 0.007901184],
    [0.02320960, 0.02190343, 0.023462684, 0.021758483],
    [0.02300335, 0.02171177, 0.023154033, 0.021467596],
    [0.06219515, 0.11527746, 0.069253885, 0.130186645],
    [0.02701658, 0.02559552, 0.026903674, 0.025121658],
    [0.02604038, 0.02615483, 0.024454997, 0.025725937],
    [0.02372090, 0.02176000, 0.023936064, 0.021458554],
    [0.02464888, 0.02425270, 0.023534918, 0.024134399],
    [0.02919969, 0.02636573, 0.029773625, 0.026232234],
    [0.02792417, 0.02678919, 0.027237461, 0.026887615],
    [0.02594465, 0.02295131, 0.026809201, 0.023116424],
    [0.02935585, 0.02819684, 0.028787362, 0.028374431],
    [0.03085169, 0.02811562, 0.031772170, 0.028464972],
    [0.02883601, 0.02824797, 0.027954295, 0.028214957],
    [0.02835843, 0.02614214, 0.028494082, 0.025834187],
    [0.01048033, 0.01044953, 0.010020564, 0.010337468],
    [0.02735686, 0.02567279, 0.027128837, 0.025143148],
    [0.03185766, 0.02995492, 0.032086565, 0.029513693],
    [0.03065905, 0.02892847, 0.030228292, 0.028318849],
    [0.02707204, 0.02540084, 0.027193862, 0.024917838],
    [0.02678858, 0.02519201, 0.026216741, 0.024349124],
    [0.02807418, 0.02654752, 0.027903864, 0.025910715],
    [0.02586049, 0.02438722, 0.025195820, 0.023449158],
    [0.0, 0.0, 0.0, 0.0],
    [0.02677370, 0.02524915, 0.026288120, 0.024412425],
    [0.02625173, 0.02476921, 0.027088044, 0.025050772],
    [0.02366055, 0.02229190, 0.023157106, 0.021451175],
    [0.02500628, 0.02357636, 0.025689451, 0.023770103],
    [0.02432638, 0.02292475, 0.023680196, 0.021925619],
    [0.00866873, 0.00817445, 0.008615329, 0.007979819],
    [0.02186398, 0.02061619, 0.020861354, 0.019325855],
    [0.02179853, 0.02055841, 0.022154406, 0.020525266],
    [0.02625963, 0.02486120, 0.025395658, 0.023709142],
];
