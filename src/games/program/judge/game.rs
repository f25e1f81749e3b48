//! A game that is a program, solved once for a whole class. If it is too large, its own simulation stands in.

use std::sync::{Arc, OnceLock};

use super::attempt::{MOST_QUANTITIES, in_fractions, sample, solver};
use super::edits::constants_of;
use super::files::Files;
use super::key::{Effort, Expected, Key, MOST_EFFORT, Reading};
use super::shares::Shares;
use super::values::Parameter;
use crate::games::program::exact::Law;
use crate::games::program::simulate::Sample;
use crate::games::program::source::Program;
use crate::games::program::trial::{Question, Trial};
use crate::model::{Budget, ErrorKind, Result};

/// The game's own simulation is so many times as large as the sample that it judges, within these bounds.
const TIMES_THE_SAMPLE: u64 = 10;
const SIMULATED: [u64; 2] = [1_000_000, 10_000_000];
const SEED: u64 = 1;

pub(super) struct Game {
    pub(super) key: Key,
    pub(super) files: Files,
    pub(super) question: Question,
    pub(super) trial: Trial,
    /// One for each quantity of the key, or none if the game is too large.
    pub(super) laws: Vec<Law>,
    pub(super) notes: Vec<String>,
    quantity: Option<String>,
    size: u64,
    simulation: OnceLock<Result<Sample>>,
}

impl Game {
    /// `samples` is the size of the samples that are to be judged, if it is known.
    pub(super) fn new(program: &Program, samples: Option<u64>, budget: &Budget) -> Result<Self> {
        let files = Files::read(&program.file, &program.source, &|name| program.neighbour(name))?;
        let trial = files.trial(&program.question)?;
        let mut key =
            Key::new(&program.file, Vec::new(), Parameter::of_game(&files, &trial, &program.question));
        key.function.clone_from(&program.question.function);
        key.constants = constants_of(&trial.modules);
        key.is_long_run = trial.long_run;
        key.source.clone_from(&files.0);
        key.budget = budget.clone();
        let mut game = Self {
            key,
            files,
            question: program.question.clone(),
            trial,
            laws: Vec::new(),
            notes: Vec::new(),
            quantity: program.quantity.clone(),
            size: samples.unwrap_or(0).saturating_mul(TIMES_THE_SAMPLE).clamp(SIMULATED[0], SIMULATED[1]),
            simulation: OnceLock::new(),
        };
        let quantities = match game.solve(program.max_states) {
            Ok(()) => game.expectations(),
            Err(error) if error.kind() == ErrorKind::Unsure => {
                game.key.is_exact = false;
                game.notes.push(format!(
                    "the game's own simulation stands in for its exact answer, since {}",
                    error.cause()
                ));
                game.key.program = Some((game.trial.clone(), game.simulation()?.names.clone()));
                vec![Expected::new(Shares::of_sample(game.simulation()?), || None)]
            }
            Err(error) => return Err(error),
        };
        game.key.readings.push(Reading { options: None, quantities });
        Ok(game)
    }

    fn solve(&mut self, states: usize) -> Result<()> {
        let effort = Effort { states, work: u64::MAX };
        let mut main = solver(&self.trial, self.quantity.as_deref(), effort, &self.key.budget);
        main.wants_passes = true;
        let law: Law = main.law()?;
        let spent = main.spent;
        if law.record.dealt.is_some() {
            self.key.is_exact = false;
            self.notes
                .push("the game's cards are shuffled once, and its answer is for one order of them".into());
        }
        // With --quantity, the user has said what the game is about.
        let others = law.names.iter().take(MOST_QUANTITIES).skip(1).filter(|_| self.quantity.is_none());
        let others: Vec<Law> = others
            .filter_map(|name| solver(&self.trial, Some(name), effort, &self.key.budget).law().ok())
            .collect();
        self.key.usual = Effort { states: law.states, work: spent };
        let like = Effort::like(self.key.usual);
        let most =
            Effort { states: like.states.max(MOST_EFFORT.states), work: like.work.max(MOST_EFFORT.work) };
        self.key.effort = most.within(effort);
        self.key.program = Some((self.trial.clone(), law.names.clone()));
        self.laws = [law].into_iter().chain(others).collect();
        Ok(())
    }

    fn expectations(&self) -> Vec<Expected> {
        let trial = Arc::new(self.trial.clone());
        let expected = |law: &Law| {
            let (trial, floats, budget) = (Arc::clone(&trial), law.clone(), self.key.budget.clone());
            Expected::new(Shares::of_law(law), move || {
                in_fractions(&trial, &floats, &budget).map(|law| Shares::of_law(&law))
            })
        };
        self.laws.iter().map(expected).collect()
    }

    pub(super) fn shares(&self) -> &Shares {
        self.key.readings[0].shares()
    }

    pub(super) fn simulation(&self) -> Result<&Sample> {
        // Simulating uses the pool, whose threads must not wait for the cell.
        if self.simulation.get().is_none() {
            _ = self.simulation.set(sample(
                &self.trial,
                self.quantity.as_deref(),
                self.size,
                SEED,
                &self.key.budget,
            ));
        }
        self.simulation.wait().as_ref().map_err(Clone::clone)
    }

    /// The number of samples that the game's shares come from, unless they are exact.
    pub(super) fn simulated_size(&self) -> Option<f64> {
        self.laws.is_empty().then_some(self.size as f64)
    }

    /// The size of a sample that would stray as far from an exact answer as this one does from the game's shares.
    pub(super) fn effective(&self, samples: f64) -> f64 {
        self.simulated_size().map_or(samples, |own| samples * own / (samples + own))
    }

    /// Whether each sample is one trial, which has nothing to do with the others.
    pub(super) fn is_independent(&self) -> bool {
        let is_pooled = match self.laws.first() {
            Some(law) => law.items.is_some(),
            None => self.simulation().is_ok_and(|sample| sample.gauges[sample.chosen].is_pooled),
        };
        !self.trial.long_run && !is_pooled
    }
}
