//! Tries an edit of some work on fixed draws, which rules most out for far less than solving them would cost.
//!
//! A rehearsal only chooses which edits are solved, and where to point. No verdict rests on it.

use super::key::Key;
use super::replay::{LOOKS, Limits, Replay};
use super::results::{Results, Target};
use super::standing::Pairing;
use super::views::Angle;
use crate::games::program::trial::Trial;
use crate::python::Place;

/// An edit is ruled out by what the right one would do with a chance under `exp(-SURPRISING)`, or 1e-7.
const SURPRISING: f64 = 16.0;
/// How the game and the work themselves are played.
const REFERENCE: Limits =
    Limits { plays: LOOKS[4], steps: 100_000, work: 3_000_000, stops_at_a_mishap: false };
/// The game is known to end, so one play of it may be long.
const STEPS_IN_THE_GAME: i64 = 5_000_000;
/// A play of an edit may take so many times the steps of the game's longest, and of a usual one of the work.
const TIMES_THE_STEPS: i64 = 20;
const LEAST_STEPS: i64 = 1_000;
/// Work that agrees so well with the game, play by play, draws as the game does.
const DRAWS_ALIKE: f64 = 0.5;
/// Work that was failed by its sample is off by no less.
const SHOWN_BY_A_SAMPLE: f64 = 0.004;
/// Along a long run, the passes that differ come in spells of about so many.
const PASSES_IN_A_SPELL: f64 = 4.0;

/// What is known to be wrong with some work.
#[derive(Clone, Copy)]
pub(super) enum Fault<'a> {
    Differs(&'a Pairing<'a>),
    /// It raises an exception or never ends, or else has no trial that could be compared.
    Mishap,
    /// Its sample is not the game's.
    Sampled,
}

/// What came of rehearsing an edit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Showing {
    /// It raises, does not end, or changes nothing.
    Useless,
    /// Its outcomes do not have the game's chances.
    Misfit,
    /// It may have them, but does not give the game's outcome on every play.
    Parts,
    MayFit,
}

/// How near a program comes to the game.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Nearness {
    pub(super) plays: usize,
    /// See [`Results::agreement`]. It is 0 if the game is not a program.
    pub(super) agreement: f64,
    pub(super) distance: f64,
    pub(super) surprise: f64,
    /// See [`Results::suspicion`]. If the game is not a program, it is the share of the work's distance that is gone.
    pub(super) suspicion: f64,
}

impl Nearness {
    /// Whether it gave the game's outcome on every play.
    pub(super) fn is_in_step(&self) -> bool {
        self.agreement >= 1.0
    }

    /// The higher the nearer.
    fn score(&self) -> f64 {
        self.agreement - self.distance
    }
}

pub(super) struct Rehearsal {
    pub(super) showing: Showing,
    pub(super) nearness: Nearness,
    pub(super) work: u64,
}

/// What each edit of one piece of work is held against.
pub(super) struct Yardstick<'k> {
    /// An edit may fit any of them.
    targets: Vec<Target<'k>>,
    game: Option<Results>,
    work: Option<Results>,
    /// That of the work as it stands.
    nearness: Nearness,
    pub(super) mishap: Option<Place>,
    steps: i64,
    most_surprise: f64,
    /// The right edit would have changed one of so many plays.
    plays_to_change: usize,
}

impl<'k> Yardstick<'k> {
    pub(super) fn new(key: &'k Key, trial: Option<&Trial>, fault: Fault<'k>) -> Self {
        let mut laws: Vec<_> = key.readings.iter().map(|reading| reading.shares()).collect();
        if let (Fault::Differs(pairing), [only]) = (fault, &mut laws[..]) {
            *only = &pairing.expected.shares;
        }
        let mut yardstick = Self {
            targets: laws.iter().map(|&shares| Target::new(shares)).collect(),
            game: None,
            work: None,
            nearness: Nearness { distance: 1.0, ..Nearness::default() },
            mishap: None,
            steps: LEAST_STEPS,
            most_surprise: SURPRISING,
            plays_to_change: usize::MAX,
        };
        if let Some((game, names)) = &key.program {
            yardstick.play_the_game(game, names.iter().position(|name| *name == laws[0].name).unwrap_or(0));
        }
        let Some(trial) = trial else { return yardstick };
        let limits = Limits { steps: REFERENCE.steps.max(yardstick.steps), ..REFERENCE };
        let replay = Replay::new(trial, limits, |_| false);
        let steps = replay.steps();
        yardstick.steps += TIMES_THE_STEPS * steps.get(steps.len() / 2).unwrap_or(&0);
        yardstick.mishap = replay.mishap;
        if let Some((results, nearness)) = yardstick.nearest(trial, &replay) {
            yardstick.work = Some(results);
            yardstick.nearness = nearness;
        }
        // Whatever the draws, the right program differs from the work on as many plays as their laws are apart.
        let apart = match fault {
            Fault::Differs(pairing) => pairing.distance,
            Fault::Sampled if replay.mishap.is_none() => {
                (yardstick.nearness.distance / 2.0).max(SHOWN_BY_A_SAMPLE)
            }
            Fault::Sampled | Fault::Mishap => return yardstick,
        };
        let passes = if trial.long_run { PASSES_IN_A_SPELL } else { 1.0 };
        yardstick.plays_to_change = (passes * SURPRISING / apart) as usize;
        yardstick
    }

    fn play_the_game(&mut self, game: &Trial, quantity: usize) {
        let mut own_surprise: f64 = 0.0;
        let replay = Replay::new(game, Limits { steps: STEPS_IN_THE_GAME, ..REFERENCE }, |so_far| {
            let results = self.targets[0].results(game, so_far, quantity, Angle::Plain);
            own_surprise = own_surprise.max(results.surprise);
            self.game = Some(results);
            false
        });
        self.steps += TIMES_THE_STEPS * replay.steps().last().unwrap_or(&0);
        // A long run that settles slowly strays far, and the game's own shows how far.
        if game.long_run {
            self.most_surprise += 4.0 * own_surprise;
        }
    }

    /// Whether the work gives the game's outcome on the same draws, but for its mistake.
    pub(super) fn draws_alike(&self) -> bool {
        self.nearness.agreement >= DRAWS_ALIKE
    }

    /// Whether an edit has the game's chances by a wide margin, and has not merely escaped being ruled out.
    pub(super) fn fits_well(&self, nearness: &Nearness) -> bool {
        nearness.surprise < self.most_surprise / 2.0
    }

    /// Whether the work's own plays could not be told from the game's.
    pub(super) fn is_blind(&self) -> bool {
        self.work.is_some() && self.mishap.is_none() && !self.draws_alike() && self.fits_well(&self.nearness)
    }

    /// Whether the plays can say anything of where the fault is.
    pub(super) fn shows_the_fault(&self) -> bool {
        self.game.is_some() || !self.is_blind()
    }

    /// Plays until the edit is ruled out or `work` is spent. With `in_step`, to part from the game ends it too.
    pub(super) fn rehearse(&self, edited: &Trial, work: u64, in_step: bool) -> Rehearsal {
        self.play(edited, LOOKS[LOOKS.len() - 1], work, |showing| {
            showing != Showing::MayFit && (in_step || showing != Showing::Parts)
        })
    }

    /// Plays on though the edit is ruled out, to see how near it comes.
    pub(super) fn measure(&self, edited: &Trial, plays: usize, work: u64) -> Rehearsal {
        self.play(edited, plays, work, |_| false)
    }

    fn play(
        &self,
        edited: &Trial,
        plays: usize,
        work: u64,
        is_enough: impl Fn(Showing) -> bool,
    ) -> Rehearsal {
        let limits = Limits { plays, steps: self.steps, work, stops_at_a_mishap: true };
        let mut latest = (Showing::MayFit, Nearness::default());
        let replay = Replay::new(edited, limits, |so_far| {
            if let Some((results, nearness)) = self.nearest(edited, so_far) {
                latest = (self.showing(&results, &nearness), nearness);
            }
            is_enough(latest.0)
        });
        let showing = if replay.mishap.is_some() { Showing::Useless } else { latest.0 };
        Rehearsal { showing, nearness: latest.1, work: replay.work }
    }

    fn showing(&self, results: &Results, nearness: &Nearness) -> Showing {
        let unchanged_in = self.work.as_ref().filter(|work| work.partings(results) == 0);
        let unchanged_in = unchanged_in.map(|work| work.outcomes.len().min(nearness.plays));
        let is_misfit = nearness.surprise > self.most_surprise;
        let parts = self.game.is_some() && !nearness.is_in_step();
        match unchanged_in {
            Some(plays) if is_misfit || plays >= self.plays_to_change => Showing::Useless,
            _ if is_misfit => Showing::Misfit,
            _ if parts => Showing::Parts,
            _ => Showing::MayFit,
        }
    }

    /// The reading of the plays that is nearest to the game. The surprise is the least of any reading.
    fn nearest(&self, trial: &Trial, replay: &Replay) -> Option<(Results, Nearness)> {
        let all: Vec<Results> =
            self.targets.iter().flat_map(|target| target.all_results(trial, replay)).collect();
        let surprise = all.iter().map(|results| results.surprise).reduce(f64::min)?;
        let with_nearness = |results: Results| {
            let agreement = self.game.as_ref().map_or(0.0, |game| results.agreement(game));
            let suspicion = match &self.game {
                Some(game) => results.suspicion(self.work.as_ref(), game),
                None => 1.0 - results.distance / self.nearness.distance.max(SHOWN_BY_A_SAMPLE),
            };
            let nearness = Nearness {
                plays: replay.plays.len(),
                agreement,
                distance: results.distance,
                surprise,
                suspicion,
            };
            (results, nearness)
        };
        all.into_iter().map(with_nearness).max_by(|one, other| one.1.score().total_cmp(&other.1.score()))
    }
}
