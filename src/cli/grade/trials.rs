//! What the programs of each model are asked to do. An option that the user gave fixes its value.

use std::ops::RangeInclusive;

use crate::cli::check::Subject;
use crate::cli::money::MoneyArgs;
use crate::cli::monopoly::MonopolyArgs;
use crate::cli::options::Options;
use crate::cli::pig::PigArgs;
use crate::diagnose::Claim;
use crate::grade::{Task, Template, Trial};
use crate::model::{Error, Result};

/// The usual value, one that a single roll can reach, and one that overruns a short array.
const HOLDS: [u64; 3] = [20, 5, 100];
/// Turns are asked for in multiples of the first, and no more than a slow program has time for.
const TURNS: RangeInclusive<u64> = 50_000..=500_000;
/// More runs than a class has. Sizing for so many gives `check` and `grade` the same number of turns.
const MOST_RUNS: f64 = 1e4;
/// Small dice roll doubles often, which shows in thousands of rolls what usual dice show in hundreds of thousands.
const SIDES: [u64; 2] = [6, 3];
const ROLLS: u64 = 10_000;
const GAMES: u64 = 10;
const STEPS: u64 = 100_000;
/// Hotels on the last two properties of the standard board.
const RENTS: [(usize, u32); 2] = [(37, 1500), (39, 2000)];

/// The places that `--command` may have.
pub(super) fn places(subject: &Subject) -> &'static [&'static str] {
    match subject {
        Subject::Pig(_) => &["file", "n", "seed", "hold", "sides"],
        Subject::Chain(_) => &["file", "n", "seed", "matrix"],
        _ => &["file", "n", "seed", "sides"],
    }
}

pub(super) fn trials(
    subject: &Subject,
    command: Option<&Template>,
    column: Option<&str>,
    options: &Options,
) -> Result<Vec<Trial>> {
    let setting = Setting { command, column, options };
    if options.runs.is_some() && (command.is_some() || !matches!(subject, Subject::Monopoly(_))) {
        return Err(Error::invalid("with --execute, -k counts only the calls of simulate_monopoly")
            .help("leave out -k"));
    }
    match subject {
        Subject::Pig(work) => setting.pig(&work.model),
        Subject::Monopoly(work) => setting.monopoly(&work.model),
        Subject::Money(work) => Ok(vec![setting.money(&work.model)?]),
        Subject::Chain(work) => {
            let samples = options.samples.unwrap_or(STEPS);
            let matrix = std::path::absolute(&work.model.matrix).unwrap_or_default();
            let task = Task::Steps { judge: work.model.judge(setting.claim(samples, false))? };
            Ok(vec![Trial {
                name: "one path".into(),
                samples,
                values: vec![("matrix", matrix.into())],
                task,
            }])
        }
        Subject::Duels(_) => Err(Error::invalid("programs of duels cannot be run")
            .help("save the standings, and leave out --execute")),
    }
}

struct Setting<'a> {
    command: Option<&'a Template>,
    column: Option<&'a str>,
    options: &'a Options,
}

impl Setting<'_> {
    fn passes(&self, place: &'static str) -> bool {
        self.command.is_some_and(|command| command.has(place))
    }

    /// The size of a sample is known if the program was told it, or the user gave it.
    fn claim(&self, samples: u64, is_told: bool) -> Claim {
        let is_known = is_told || self.passes("n") || self.options.samples.is_some();
        Claim { samples: is_known.then_some(samples), runs: None, column: self.column.map(String::from) }
    }

    /// The user's value, or else as many of the usual ones as a program can be told.
    fn values(given: Option<u64>, usual: &[u64], is_told: bool) -> Vec<u64> {
        given.map_or_else(|| usual[..if is_told { usual.len() } else { 1 }].to_vec(), |value| vec![value])
    }

    fn pig(&self, model: &PigArgs) -> Result<Vec<Trial>> {
        // A command that takes n as an argument is not listening to the prompts.
        let is_told = self.passes("hold") || !self.passes("n");
        let holds = Self::values(model.hold, &HOLDS, is_told);
        let samples = self.options.samples.map_or_else(|| self.enough_turns(model, holds[0]), Ok)?;
        let trial = |hold: u64| {
            let mut model = model.clone();
            model.hold = is_told.then_some(hold).or(model.hold);
            let pig = model.pig()?;
            model.sides = Some(pig.sides().into());
            let task =
                Task::Dialogue { hold: pig.hold(), judge: Box::new(model.judge(self.claim(samples, true))?) };
            let values = vec![("hold", hold.to_string().into()), ("sides", pig.sides().to_string().into())];
            Ok(Trial { name: format!("hold {hold}"), samples, values, task })
        };
        holds.into_iter().map(trial).collect()
    }

    /// The turns that show each known mistake at this hold value.
    fn enough_turns(&self, model: &PigArgs, hold: u64) -> Result<u64> {
        let judge = PigArgs { hold: Some(hold), ..model.clone() }.judge(Claim::default())?;
        let needed = judge.turns_to_show_every_mistake(self.options.alpha.min(1e-8) / MOST_RUNS)?;
        Ok(needed.min(*TURNS.end()).next_multiple_of(*TURNS.start()))
    }

    fn monopoly(&self, model: &MonopolyArgs) -> Result<Vec<Trial>> {
        let calls_r = self.command.is_none();
        let is_told = calls_r || self.passes("sides");
        let samples = self.options.samples.unwrap_or(if calls_r { ROLLS } else { STEPS });
        let trial = |sides: u64| {
            let mut model = model.clone();
            model.sides = is_told.then_some(sides).or(model.sides);
            let judge = Box::new(model.judge(self.claim(samples, calls_r))?);
            let task = Task::Walks { sides: sides as u32, games: self.options.runs.unwrap_or(GAMES), judge };
            Ok(Trial {
                name: format!("d = {sides}"),
                samples,
                values: vec![("sides", sides.to_string().into())],
                task,
            })
        };
        let mut trials: Vec<Trial> =
            Self::values(model.sides, &SIDES, is_told).into_iter().map(trial).collect::<Result<_>>()?;
        let game = model.game()?;
        if calls_r
            && RENTS.iter().all(|&(square, _)| square < game.board().size())
            && !game.follows_rulebook()
        {
            trials.push(self.money(&MoneyArgs::with_rents(model.clone(), &RENTS))?);
        }
        Ok(trials)
    }

    fn money(&self, model: &MoneyArgs) -> Result<Trial> {
        let (samples, sides) = (self.options.samples.unwrap_or(ROLLS), model.monopoly.game()?.sides);
        let mut model = model.clone();
        model.monopoly.sides = Some(sides.into());
        let rents = model.rents()?;
        if rents.is_empty() && self.command.is_none() {
            return Err(Error::invalid("simulate_monopoly2 needs properties to charge rent for")
                .help("add --group Blue, or --rent"));
        }
        let task =
            Task::Money { sides, rents, judge: model.judge(self.claim(samples, self.command.is_none()))? };
        Ok(Trial { name: "money".into(), samples, values: vec![("sides", sides.to_string().into())], task })
    }
}
