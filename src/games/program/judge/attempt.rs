//! One trial of some Python work, and what came of solving it.

use super::files::Files;
use super::key::{Effort, Key, MOST_EFFORT, Reading};
use super::shares::Shares;
use super::standing::Standing;
use super::tail_calls;
use super::views::{View, views};
use crate::games::program::exact::{Law, Mishap, Solver};
use crate::games::program::simulate::{Sample, Simulator};
use crate::games::program::trial::{Question, Trial};
use crate::model::{Budget, Error, ErrorKind, Fraction, Result, Sampling};
use crate::python::ast::{Stmt, StmtKind};

/// The quantities of one trial that are solved.
pub(super) const MOST_QUANTITIES: usize = 8;
/// Fractions are worked out for no larger a chain, and only if they are forecast to be quick.
const STATES_IN_FRACTIONS: usize = 20_000;
const SECONDS_IN_FRACTIONS: f64 = 2.0;
/// CPython would take seconds for one such trial.
const STEPS_IN_A_TRIAL: i64 = 20_000_000;
/// A run is stuck if one outcome has all but a few of so many passes, though it should not have most.
const PASSES_WATCHED: u64 = 2_000;
const NEARLY_ALL: f64 = 0.998;
const MOST: f64 = 0.95;

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) question: Question,
    pub(super) trial: Trial,
}

impl Candidate {
    /// Where a call leaks into the next, the trial is the second call.
    pub(super) fn new(files: &Files, question: Question) -> Result<Self> {
        let mut trial = files.trial(&question)?;
        if let Some(main) = trial.modules.last_mut().filter(|_| trial.hazards.leaks)
            && let Some(StmtKind::Observe(calls)) = main.body.last().map(|last| last.kind.clone())
        {
            let last = main.body.len() - 1;
            main.body.splice(last..last, calls.into_iter().map(|call| Stmt::new(0, StmtKind::Expr(call))));
            trial
                .notes
                .iter_mut()
                .for_each(|note| *note = note.replace("about the first", "about the second"));
        }
        if tail_calls::as_loops(&mut trial.modules) {
            trial.notes.push(tail_calls::NOTE.into());
        }
        Ok(Self { question, trial })
    }
}

pub(super) fn solver<'a>(
    trial: &'a Trial,
    quantity: Option<&'a str>,
    effort: Effort,
    budget: &'a Budget,
) -> Solver<'a> {
    Solver::new(trial, quantity, effort.states, 0, budget).within(effort.work)
}

pub(super) fn sample(
    trial: &Trial,
    quantity: Option<&str>,
    size: u64,
    seed: u64,
    budget: &Budget,
) -> Result<Sample> {
    let budget = Budget { progress: None, ..budget.clone() };
    let sampling = Sampling { budget, ..Sampling::new(size)?.with_seed(seed) };
    Simulator { trial, quantity, splits: true, dealer: seed, steps: STEPS_IN_A_TRIAL }.sample(&sampling)
}

/// The law of one quantity in fractions, if they are quick.
pub(super) fn in_fractions(trial: &Trial, floats: &Law, budget: &Budget) -> Option<Law<Fraction>> {
    let effort = Effort { states: STATES_IN_FRACTIONS, work: u64::MAX };
    let budget = Budget { seconds: SECONDS_IN_FRACTIONS, ..budget.clone() };
    let is_small = floats.unexplored.is_none() && floats.states <= STATES_IN_FRACTIONS;
    let mut solver = solver(trial, Some(&floats.names[floats.chosen]), effort, &budget);
    // Outcomes without end are told apart by their means alone.
    if floats.tail.is_some() {
        solver.wanted_means = 1.0..=0.0;
    }
    let law: Law<Fraction> = is_small.then(|| solver.law().ok())??;
    Some(Law { tail: floats.tail, ..law })
}

pub(super) struct Attempt {
    pub(super) candidate: Candidate,
    /// The law of each quantity.
    pub(super) laws: Result<Vec<Law>>,
    pub(super) mishap: Option<Mishap>,
    pub(super) spent: u64,
    is_stuck: bool,
}

impl Attempt {
    /// `explains` asks for the draws that lead to a mishap.
    pub(super) fn new(candidate: Candidate, key: &Key, effort: Effort, explains: bool) -> Self {
        let (trial, budget) = (&candidate.trial, &effort.budget(&key.budget));
        let mut first = solver(trial, None, effort, budget);
        first.explains = explains;
        let laws = first.law().and_then(|law: Law| {
            if law.record.dealt.is_some() {
                return Err(Error::unsure("its answer depends on how the cards were shuffled at the start"));
            }
            let others = law.names.iter().take(MOST_QUANTITIES).skip(1);
            let others: Vec<Law> =
                others.filter_map(|name| solver(trial, Some(name), effort, budget).law().ok()).collect();
            Ok([law].into_iter().chain(others).collect::<Vec<Law>>())
        });
        let is_stuck =
            !key.is_long_run && laws.as_ref().is_ok_and(|laws| repeats_itself(trial, &laws[0], budget));
        let Solver { mishap, spent, .. } = first;
        // Only a loop that has had all the steps there are is known to be endless.
        let is_stopped =
            |error: &&Error| is_endless(error) && effort.work >= MOST_EFFORT.work || is_too_deep(error);
        let stopped = laws
            .as_ref()
            .err()
            .filter(is_stopped)
            .map(|error| Mishap { is_exception: is_too_deep(error), draws: None });
        let mishap = mishap.or(stopped);
        Self { candidate, laws, mishap, spent, is_stuck }
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.mishap.is_none()
            && self.laws.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsure || is_endless(error))
    }

    /// Whether its loop was taken for a repetition only because the file gives it no count.
    pub(super) fn has_an_open_count(&self) -> bool {
        self.candidate.trial.notes.iter().any(|note| note.contains("gives that loop no count"))
    }

    pub(super) fn law(&self, view: &View) -> Option<&Law> {
        self.laws.as_ref().ok()?.get(view.law)
    }

    /// How it stands to the reading that it is closest to.
    pub(super) fn against<'k>(&self, readings: &'k [Reading]) -> Option<Standing<'k>> {
        let views = views(self.laws.as_ref().ok()?, self.candidate.trial.is_tallied(), self.is_stuck);
        let standings = readings.iter().filter_map(|reading| Standing::new(&views, reading));
        standings.min_by(|one, other| one.rank().total_cmp(&other.rank()))
    }
}

pub(super) fn is_endless(error: &Error) -> bool {
    error.cause().starts_with("the trial is still running")
}

pub(super) fn is_too_deep(error: &Error) -> bool {
    error.cause().contains("RecursionError")
}

/// A run that can settle in several ways has the right chances on average, and may still never vary.
fn repeats_itself(trial: &Trial, law: &Law, budget: &Budget) -> bool {
    let likeliest = |shares: Shares| shares.rows.iter().map(|row| row.chance).fold(0.0, f64::max);
    let never_varies = || {
        let run = sample(trial, None, PASSES_WATCHED, 0, budget);
        run.is_ok_and(|run| likeliest(Shares::of_sample(&run)) > NEARLY_ALL)
    };
    trial.long_run && law.fates > 1 && likeliest(Shares::of_law(law)) < MOST && never_varies()
}
