//! Plays a trial on fixed draws, so that programs can be compared play by play.
//!
//! Play number `i` has the same stream in every program. A draw takes one number from it and keeps its order, so
//! `randint(1, 6)`, `choice` of six faces and `int(random() * 6) + 1` all show the same face.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::games::program::observation::{Observation, Reader};
use crate::games::program::trial::Trial;
use crate::python::{Dice, Event, Instruments, Machine, Mode, Place, Run, Stop, compile};

/// The plays are looked at when they are so many.
pub(super) const LOOKS: [usize; 6] = [32, 128, 512, 2_048, 8_192, 32_768];
const STEPS_IN_A_SET_UP: i64 = 200_000;
const WORK_PER_STEP: u64 = 4;
const WORK_PER_PLAY: u64 = 20;

/// When to stop, whatever the plays show.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) plays: usize,
    /// A play that takes more steps is taken to be endless.
    pub(super) steps: i64,
    pub(super) work: u64,
    pub(super) stops_at_a_mishap: bool,
}

/// One trial, or one pass of a long run.
#[derive(Clone, Copy)]
pub(super) struct Play {
    /// Its place among the observations. A play that raises or does not end has none.
    pub(super) observation: Option<usize>,
    /// Equal for plays of one number that made as many draws.
    pub(super) draws: u64,
    pub(super) steps: i64,
}

#[derive(Default)]
pub(super) struct Replay {
    pub(super) plays: Vec<Play>,
    /// Each once.
    pub(super) observations: Vec<Observation>,
    /// Where a play first raised, or ran out of steps.
    pub(super) mishap: Option<Place>,
    pub(super) work: u64,
    numbers: FxHashMap<Observation, usize>,
}

impl Replay {
    /// `is_enough` is asked at each look, and once more if a limit cuts the plays short.
    pub(super) fn new(trial: &Trial, limits: Limits, mut is_enough: impl FnMut(&Self) -> bool) -> Self {
        let stopped = |place, work| Self { mishap: Some(place), work, ..Self::default() };
        let Ok(program) = compile(&trial.modules, &Instruments::default()) else {
            return stopped(Place::default(), 0);
        };
        let dealer = trial.long_run.then_some(0);
        let mode = Mode { dealer, set_up_steps: Some(STEPS_IN_A_SET_UP), ..Mode::default() };
        let mut machine = match Machine::load(&program, mode) {
            Ok(machine) => machine,
            Err((stop, place)) if matches!(*stop, Stop::Endless) => {
                return stopped(place, STEPS_IN_A_SET_UP as u64);
            }
            Err((_, place)) => return stopped(place, 0),
        };
        let mut replay = Self::default();
        let mut observation = Observation::default();
        loop {
            replay.play(&mut machine, trial, limits.steps, &mut observation);
            if replay.mishap.is_some() && limits.stops_at_a_mishap {
                return replay;
            }
            let played = replay.plays.len();
            let is_last = played >= limits.plays || replay.work > limits.work;
            let is_settled = (is_last || LOOKS.contains(&played)) && is_enough(&replay);
            if is_settled || is_last {
                return replay;
            }
        }
    }

    fn play(&mut self, machine: &mut Machine, trial: &Trial, steps: i64, observation: &mut Observation) {
        let goes_on = trial.long_run && self.plays.last().is_some_and(|last| last.observation.is_some());
        machine.dice = Dice::Real(Xoshiro256PlusPlus::seed_from_u64(self.plays.len() as u64));
        if !goes_on {
            machine.restart();
        }
        let ended = observe(machine, trial, steps, observation).map_err(|stop| *stop);
        let steps = steps - machine.fuel.max(0);
        self.work += WORK_PER_PLAY + WORK_PER_STEP * steps as u64;
        let observation = match ended {
            Ok(Event::Observed) => Some(self.number(observation)),
            // A constant turned out to change, which voids the state that the plays so far left.
            Err(Stop::Thaw(object)) if machine.thaw(object).is_ok() => {
                *self = Self { work: self.work, ..Self::default() };
                return;
            }
            _ => {
                self.mishap = self.mishap.or(Some(machine.stopped_at()));
                None
            }
        };
        let draws = if let Dice::Real(stream) = &mut machine.dice { stream.next_u64() } else { 0 };
        self.plays.push(Play { observation, draws, steps });
    }

    fn number(&mut self, observation: &Observation) -> usize {
        if let Some(&known) = self.numbers.get(observation) {
            return known;
        }
        self.numbers.insert(observation.clone(), self.observations.len());
        self.observations.push(observation.clone());
        self.observations.len() - 1
    }

    /// The steps of each play that ended well, the fewest first.
    pub(super) fn steps(&self) -> Vec<i64> {
        let ended = self.plays.iter().filter(|play| play.observation.is_some());
        let mut steps: Vec<i64> = ended.map(|play| play.steps).collect();
        steps.sort_unstable();
        steps
    }
}

fn observe(machine: &mut Machine, trial: &Trial, steps: i64, observation: &mut Observation) -> Run<Event> {
    let event = machine.run(steps)?;
    if event == Event::Observed {
        observation.read(machine, trial, Reader { splits: true, counts: false })?;
    }
    Ok(event)
}
