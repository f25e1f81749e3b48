//! What Python work is held against.

use std::sync::{Arc, OnceLock};

use super::shares::Shares;
use super::values::Parameter;
use crate::diagnose::memo::Memo;
use crate::games::program::trial::Trial;
use crate::model::{Budget, Distribution, Fraction, Outcomes};
use crate::python::ast::{Expr, ExprKind, Module};

/// What solving a small game takes, and the most that a student's program may take unless the game is larger.
const SMALL_GAME: Effort = Effort { states: 1_000, work: 100_000 };
pub(super) const MOST_EFFORT: Effort = Effort { states: 200_000, work: 40_000_000 };
/// A student's program may well be so many times as large as the game.
const LEEWAY: u64 = 20;
const WORK_IN_A_SECOND: f64 = 1e8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    pub(super) states: usize,
    /// In units of about 10 ns. It is counted, so that a verdict does not depend on the machine.
    pub(super) work: u64,
}

impl Effort {
    /// What another program of a game that takes so much is likely to need at most.
    pub(super) fn like(game: Self) -> Self {
        let states = game.states.max(SMALL_GAME.states).saturating_mul(LEEWAY as usize);
        Self { states, work: game.work.max(SMALL_GAME.work).saturating_mul(LEEWAY) }
    }

    pub(super) fn within(self, most: Self) -> Self {
        Self { states: self.states.min(most.states), work: self.work.min(most.work) }
    }

    /// A chain whose solving is forecast to take far longer than its building may is refused.
    pub(super) fn budget(self, outer: &Budget) -> Budget {
        let seconds = (5.0 * self.work as f64 / WORK_IN_A_SECOND).max(0.05).min(outer.seconds);
        Budget { seconds, progress: None, ..outer.clone() }
    }
}

type InFractions = Box<dyn Fn() -> Option<Shares<Fraction>> + Send + Sync>;
type OtherValues = Box<dyn Fn(i64) -> Vec<Reading> + Send + Sync>;

/// The law of one of a game's quantities.
pub(super) struct Expected {
    pub(super) shares: Shares,
    solve: InFractions,
    fractions: OnceLock<Option<Shares<Fraction>>>,
}

impl Expected {
    pub(super) fn new(
        shares: Shares,
        solve: impl Fn() -> Option<Shares<Fraction>> + Send + Sync + 'static,
    ) -> Self {
        Self { shares, solve: Box::new(solve), fractions: OnceLock::new() }
    }

    /// Nothing where they would take too long.
    pub(super) fn fractions(&self) -> Option<&Shares<Fraction>> {
        let known = self.fractions.get().unwrap_or_else(|| {
            // Outside the lock: a solve may use the thread pool, whose threads may be waiting here.
            let solved = (self.solve)();
            self.fractions.get_or_init(|| solved)
        });
        known.as_ref()
    }
}

/// One way to be right.
pub(crate) struct Reading {
    /// The options that ask for it, if there is more than one.
    pub(super) options: Option<String>,
    /// The first is what the game is about. The others count only where the work has them too.
    pub(super) quantities: Vec<Expected>,
}

impl Reading {
    /// A built-in game, whose outcomes are the whole numbers from `first` on.
    pub(crate) fn of_numbers(
        outcomes: &Outcomes,
        first: i64,
        floats: &[f64],
        fractions: impl Fn() -> Option<Distribution<Fraction>> + Send + Sync + 'static,
    ) -> Self {
        let mut shares = Shares::of_numbers(&outcomes.noun, first, floats);
        for row in &mut shares.rows {
            let index = row.amount.map(|number| (number as i64 - first) as usize);
            row.name = outcomes.names.as_ref().zip(index).map(|(names, index)| names.of(index).into_owned());
        }
        let solve = move || Some(Shares::of_numbers("", first, &fractions()?.0));
        Self { options: None, quantities: vec![Expected::new(shares, solve)] }
    }

    pub(crate) fn asked_for_by(self, options: String) -> Self {
        Self { options: Some(options), ..self }
    }

    pub(super) fn shares(&self) -> &Shares {
        &self.quantities[0].shares
    }
}

pub(crate) struct Key {
    /// The game, in words.
    pub(super) model: String,
    /// There is at least one.
    pub(super) readings: Vec<Reading>,
    /// False if the readings only stand in for an exact answer, so that work can only be simulated.
    pub(super) is_exact: bool,
    pub(super) parameters: Vec<Parameter>,
    /// The function that the user named as the trial.
    pub(super) function: Option<String>,
    /// The game's constants, which are the likeliest repairs.
    pub(super) constants: Vec<Expr>,
    /// The game's files, if it is a program.
    pub(super) source: Vec<Module>,
    /// The game as a program, with the names of its quantities, for a witness.
    pub(super) program: Option<(Trial, Vec<String>)>,
    /// The game with this number for each value that the user left out.
    other_values: OtherValues,
    other_readings: Memo<i64, Vec<Reading>>,
    /// Whether each sample of the game starts from the last.
    pub(super) is_long_run: bool,
    /// What solving the game as a program takes, and the most that any work may.
    pub(super) usual: Effort,
    pub(super) effort: Effort,
    pub(super) budget: Budget,
}

impl Key {
    pub(crate) fn new(model: impl ToString, readings: Vec<Reading>, parameters: Vec<Parameter>) -> Self {
        Self {
            model: model.to_string(),
            readings,
            is_exact: true,
            parameters,
            function: None,
            constants: Vec::new(),
            source: Vec::new(),
            program: None,
            other_values: Box::new(|_| Vec::new()),
            other_readings: Memo::default(),
            is_long_run: false,
            usual: SMALL_GAME,
            effort: MOST_EFFORT,
            budget: Budget::USUAL,
        }
    }

    pub(crate) fn with_constants(self, numbers: impl IntoIterator<Item = i64>) -> Self {
        Self {
            constants: numbers.into_iter().map(|number| Expr::new(0, ExprKind::Int(number))).collect(),
            ..self
        }
    }

    pub(crate) fn with_other_values(
        self,
        readings: impl Fn(i64) -> Vec<Reading> + Send + Sync + 'static,
    ) -> Self {
        Self { other_values: Box::new(readings), ..self }
    }

    pub(super) fn with_other_value(&self, number: i64) -> Arc<Vec<Reading>> {
        self.other_readings.get(number, || (self.other_values)(number))
    }

    /// Makes it the key of a long run, which as a program has about so many states.
    pub(crate) fn along_a_path(self, states: usize) -> Self {
        const WORK_PER_STATE: u64 = 500;
        Self { is_long_run: true, usual: Effort { states, work: states as u64 * WORK_PER_STATE }, ..self }
    }

    /// Work that has more states is simulated, and judged by its sample.
    pub(crate) fn solving_up_to(self, states: usize) -> Self {
        Self { is_exact: states > 0, effort: Effort { states, ..self.effort }, ..self }
    }
}
