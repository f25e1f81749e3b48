//! Looks for the one edit that makes some Python work exactly right.
//!
//! Each edit is [rehearsed](super::rehearsal) first, and only those that may fit are solved.

use std::collections::BTreeSet;

use super::attempt::{Attempt, Candidate, solver};
use super::edits::{Edit, Rank, Shortcut, Site, Tried, edits, try_edits, work_of_finding};
use super::files::{Files, expressions};
use super::key::{Effort, Key};
use super::loose_ends::unread;
use super::rehearsal::{Fault, Nearness, Showing, Yardstick};
use super::shares::slack_of_mean;
use super::views::Angle;
use crate::games::program::exact::Law;
use crate::games::program::trial::{Question, Trial};
use crate::model::{ErrorKind, Result};

/// The search may take so much work and that of solving the game so many times, but no more than the most.
const LEAST_WORK: u64 = 60_000_000;
const SOLVES: u64 = 20;
/// Work that does not draw as the game does has far more of its edits solved.
const SOLVES_OUT_OF_STEP: u64 = 400;
const MOST_WORK: u64 = 250_000_000;
/// The likelier edits are tried first, and then the rest. For each, these are the parts of the budget that is left
/// which go to those that are in step with the game, and then to the others.
const PARTS: [[f64; 2]; 2] = [[0.6, 0.5], [0.8, 1.0]];
/// The work of solving a chain, on top of building it.
const WORK_PER_STATE: u64 = 200;
/// The work of compiling a trial and starting it, for each of its expressions.
const WORK_OF_COMPILING: u64 = 100;
/// Where plays do not even tell the work from the game, a rehearsal is so many times shorter.
const SHORTER_IF_BLIND: u64 = 8;
/// An edit that is too large to solve is rehearsed for so long.
const LONGEST_REHEARSAL: u64 = 5_000_000;

/// Which edits are worth a long rehearsal, and then solving.
#[derive(Clone, Copy, PartialEq)]
enum Solving {
    /// Those that give the game's outcome on every play, as the right one does if the work draws as the game does.
    InStep,
    Any,
}

/// An edit that makes the work exactly right.
pub(super) struct Repair {
    pub(super) trial: Box<Trial>,
    pub(super) nearness: Nearness,
    /// The lines that it leaves unreachable or unread, and the game's quantities that it leaves out.
    pub(super) loose_ends: usize,
}

/// What came of an edit that is of some use.
pub(super) enum Outcome {
    Right(Repair),
    /// It is too large to solve, and a long rehearsal could not tell it from the game.
    Fits(Nearness),
    /// It parts from the game, so it waits until those that do not have been tried.
    PutOff(Nearness),
    Wrong(Nearness),
}

impl Outcome {
    /// Whether it is worth seeking only a little further.
    fn is_convincing(&self) -> bool {
        matches!(self, Self::Right(Repair { loose_ends: 0, .. }) | Self::Fits(_))
    }

    fn may_be_right(&self) -> bool {
        matches!(self, Self::Right(_) | Self::Fits(_))
    }
}

/// What is edited.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Solved(&'a Attempt),
    Unsolved(&'a Candidate),
    /// A file whose mistake may have cost it its trial for this question, and the line at which it was refused.
    Refused(&'a Question, Option<u64>),
}

impl<'a> Subject<'a> {
    pub(super) fn question(self) -> &'a Question {
        match self {
            Self::Solved(Attempt { candidate, .. }) | Self::Unsolved(candidate) => &candidate.question,
            Self::Refused(question, _) => question,
        }
    }

    pub(super) fn trial(self) -> Option<&'a Trial> {
        match self {
            Self::Solved(Attempt { candidate, .. }) | Self::Unsolved(candidate) => Some(&candidate.trial),
            Self::Refused(..) => None,
        }
    }

    /// That of its first quantity.
    pub(super) fn law(self) -> Option<&'a Law> {
        if let Self::Solved(attempt) = self { attempt.laws.as_ref().ok()?.first() } else { None }
    }
}

/// The search for an edit of one trial.
pub(super) struct Search<'a> {
    key: &'a Key,
    pub(super) files: &'a Files,
    pub(super) subject: Subject<'a>,
    pub(super) yardstick: Yardstick<'a>,
    /// If the work is written much as the game is, the lines at which it is not.
    pub(super) unlike_the_game: BTreeSet<Site>,
    fault: Fault<'a>,
    /// The likelier ones, and the rest.
    edits: [Vec<Edit>; 2],
    shortcut: Option<Shortcut<'a>>,
    /// What solving one edit may take.
    effort: Effort,
    /// What solving one edit is likely to take.
    work_of_solving: u64,
    work_of_finding: u64,
    work_of_compiling: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(key: &'a Key, files: &'a Files, subject: Subject<'a>, fault: Fault<'a>) -> Self {
        let own = match (subject, subject.law()) {
            (Subject::Solved(attempt), Some(law)) => Effort { states: law.states, work: attempt.spent },
            _ => Effort { states: 0, work: 0 },
        };
        let like = Effort::like(key.usual);
        let effort = Effort { states: like.states.max(2 * own.states), work: like.work.max(2 * own.work) };
        // A trial that should be a long run, or should draw, has lost too much to be edited as it stands.
        let draws = subject.law().is_none_or(|law| !law.record.offers.is_empty());
        let whole = subject.trial().filter(|trial| draws && (trial.long_run || !key.is_long_run));
        let shortcut = whole.map(|trial| Shortcut::new(files, trial));
        let modules = subject.trial().map_or(&files.0, |trial| &trial.modules);
        let mut edits = edits(files, modules, key, Rank::Remote);
        if let Some(shortcut) = &shortcut {
            // Remote lines are too many to try the slow way. Of the rest that are as likely, the quick come first.
            edits.retain(|edit| edit.rank < Rank::Remote || !edit.writes_a_line() || shortcut.takes(edit));
            edits.sort_by_cached_key(|edit| (edit.rank, !shortcut.takes(edit)));
        }
        if let Subject::Refused(_, Some(line)) = subject {
            edits.sort_by_key(|edit| u64::from(edit.line) != line);
        }
        let unlike_the_game = edits.iter().filter(|edit| edit.is_borrowed()).map(Edit::site).collect();
        let is_quick = |edit: &Edit| shortcut.as_ref().is_some_and(|shortcut| shortcut.takes(edit));
        let (likelier, rest) = edits
            .into_iter()
            .partition(|edit| edit.rank < Rank::Remote || !edit.writes_a_line() && is_quick(edit));
        Self {
            key,
            files,
            subject,
            yardstick: Yardstick::new(key, subject.trial(), fault),
            fault,
            unlike_the_game,
            edits: [likelier, rest],
            shortcut,
            effort: effort.within(key.effort),
            work_of_solving: own.work.max(key.usual.work),
            work_of_finding: work_of_finding(files),
            work_of_compiling: WORK_OF_COMPILING * expressions(modules).len() as u64,
        }
    }

    pub(super) fn run(&self) -> Tried<Outcome> {
        let listed = self.edits.iter().map(Vec::len).sum();
        let mut all = Tried { found: Vec::new(), tried: 0, listed, ran_out: false, spent: 0 };
        for (edits, [for_in_step, for_others]) in self.edits.iter().zip(PARTS) {
            let first = self.round(edits.clone(), Solving::InStep, for_in_step, &mut all);
            let put_off = first.found.iter().filter(|(_, outcome)| matches!(outcome, Outcome::PutOff(_)));
            let put_off: Vec<Edit> = put_off.map(|(edit, _)| edit.clone()).collect();
            all.tried += first.tried;
            all.found.extend(first.found);
            if !self.is_settled(&all) {
                let second = self.round(put_off, Solving::Any, for_others, &mut all);
                all.tried -= second.listed - second.tried;
                all.found.extend(second.found.into_iter().filter(|(_, outcome)| outcome.may_be_right()));
            }
            if self.is_settled(&all) {
                // There is no need to say that unlikelier edits were left.
                return Tried { ran_out: false, ..all };
            }
        }
        all
    }

    /// Tries some edits within this part of what is left of the budget, and charges `all` for them.
    fn round(
        &self,
        edits: Vec<Edit>,
        solving: Solving,
        part: f64,
        all: &mut Tried<Outcome>,
    ) -> Tried<Outcome> {
        let solve = self.key.usual.work;
        let mut budget = solve.saturating_mul(SOLVES).saturating_add(LEAST_WORK);
        if !self.yardstick.draws_alike() {
            budget = budget.max(solve.saturating_mul(SOLVES_OUT_OF_STEP));
        }
        // Without the game's plays, no edit is put off.
        let part = if self.key.program.is_some() { part } else { 1.0 };
        let allowed = (part * budget.min(MOST_WORK).saturating_sub(all.spent) as f64) as u64;
        let round = try_edits(edits, (allowed, &self.key.budget), Outcome::is_convincing, |edit| {
            let mut work = 0;
            (self.try_one(edit, solving, &mut work), work)
        });
        all.spent += round.spent;
        all.ran_out |= round.ran_out;
        round
    }

    /// Where the work draws as the game does, an edit that is not in step with the game may be right by luck.
    fn is_settled(&self, tried: &Tried<Outcome>) -> bool {
        let draws_otherwise = !self.yardstick.draws_alike();
        tried.found.iter().any(|(edit, outcome)| match outcome {
            Outcome::Right(repair) => repair.nearness.is_in_step() || draws_otherwise,
            // So may a remote edit that merely fits.
            Outcome::Fits(nearness) => nearness.is_in_step() || draws_otherwise && edit.rank < Rank::Remote,
            Outcome::PutOff(_) | Outcome::Wrong(_) => false,
        })
    }

    /// The trial that an edit gives, the quickest way.
    pub(super) fn edited(&self, edit: &Edit) -> Option<Trial> {
        let quick = self.shortcut.as_ref().and_then(|shortcut| shortcut.applied(edit));
        quick.or_else(|| Some(self.found_again(&edit.applied(self.files))?.trial))
    }

    /// An edit must not make another part of the file the trial.
    fn found_again(&self, edited: &Files) -> Option<Candidate> {
        let found = Candidate::new(edited, self.subject.question().clone()).ok()?;
        let is_an_edit_of = |own: &Trial| found.trial.modules != own.modules && found.trial.line == own.line;
        self.subject.trial().is_none_or(is_an_edit_of).then_some(found)
    }

    /// Adds the work that it takes to `work`.
    fn try_one(&self, edit: &Edit, solving: Solving, work: &mut u64) -> Option<Outcome> {
        // To rehearse for as long as solving would take at most doubles the cost of an edit.
        let shorter = if self.yardstick.is_blind() { SHORTER_IF_BLIND } else { 1 };
        let rehearsal =
            (self.work_of_solving.saturating_add(self.work_of_finding) / shorter).min(LONGEST_REHEARSAL);
        let quick = self.shortcut.as_ref().and_then(|shortcut| shortcut.applied(edit));
        let mut rehearsed = None;
        if let Some(trial) = quick {
            match self.rehearse(&trial, rehearsal, solving, work) {
                Ok(nearness) => rehearsed = Some(nearness),
                Err(outcome) => return outcome,
            }
        }
        *work += self.work_of_finding;
        let files = edit.applied(self.files);
        let edited = self.found_again(&files)?;
        let nearness =
            match rehearsed.map_or_else(|| self.rehearse(&edited.trial, rehearsal, solving, work), Ok) {
                Ok(nearness) => nearness,
                Err(outcome) => return outcome,
            };
        match self.solve(&edited, work) {
            Solved::Right { loose_ends } => {
                let loose_ends = loose_ends + unread(&files.0).len();
                Some(Outcome::Right(Repair { trial: Box::new(edited.trial), nearness, loose_ends }))
            }
            Solved::Wrong => Some(Outcome::Wrong(nearness)),
            Solved::TooLarge => match self.rehearse(&edited.trial, LONGEST_REHEARSAL, solving, work) {
                Ok(nearness) if self.yardstick.fits_well(&nearness) => Some(Outcome::Fits(nearness)),
                Ok(nearness) => Some(Outcome::Wrong(nearness)),
                Err(outcome) => outcome,
            },
        }
    }

    /// Gives the outcome as an error, if the rehearsal settles it.
    fn rehearse(
        &self,
        trial: &Trial,
        allowed: u64,
        solving: Solving,
        work: &mut u64,
    ) -> Result<Nearness, Option<Outcome>> {
        let in_step = solving == Solving::InStep;
        let rehearsal = self.yardstick.rehearse(trial, allowed, in_step);
        *work += self.work_of_compiling + rehearsal.work;
        match rehearsal.showing {
            Showing::Useless => Err(None),
            Showing::Misfit => Err(Some(Outcome::Wrong(rehearsal.nearness))),
            Showing::Parts if in_step => Err(Some(Outcome::PutOff(rehearsal.nearness))),
            Showing::Parts | Showing::MayFit => Ok(rehearsal.nearness),
        }
    }

    fn solve(&self, edited: &Candidate, work: &mut u64) -> Solved {
        if !self.key.is_exact {
            return Solved::TooLarge;
        }
        // Means are far quicker to find than every outcome of a count.
        let budget = self.effort.budget(&self.key.budget);
        let mut means = solver(&edited.trial, None, self.effort, &budget);
        means.explains = false;
        means.wanted_means = 1.0..=0.0;
        let law: Result<Law> = means.law();
        *work += means.spent + law.as_ref().map_or(0, |law| WORK_PER_STATE * law.states as u64);
        match law {
            Err(error) if error.kind() == ErrorKind::Unsure => return Solved::TooLarge,
            Ok(law) if self.has_the_mean(&law) => {}
            _ => return Solved::Wrong,
        }
        let whole = Attempt::new(edited.clone(), self.key, self.effort, false);
        *work += whole.spent;
        let Some(law) = whole.laws.iter().flatten().next() else { return Solved::Wrong };
        // Shares stay the same where each trial is counted twice.
        let counts_alike = law.items.is_none() || law.items == self.subject.law().and_then(|own| own.items);
        match whole.against(&self.key.readings) {
            Some(standing) if counts_alike && standing.is_right() && !standing.is_contrary() => {
                let left_out = standing.reading.quantities.len() - standing.pairings.len();
                Solved::Right { loose_ends: law.idle_lines.len() + left_out }
            }
            _ => Solved::Wrong,
        }
    }

    /// Whether some quantity may have the mean of the game's first.
    fn has_the_mean(&self, law: &Law) -> bool {
        if matches!(self.fault, Fault::Differs(fault) if matches!(fault.view.angle, Angle::Which | Angle::WithRest))
        {
            return true;
        }
        let has = |right: f64| {
            let is_near = |mean: f64| {
                [mean, 1.0 - mean].iter().any(|mean| (mean - right).abs() <= slack_of_mean(right))
            };
            law.moments.iter().any(|moments| moments.mean.is_none_or(is_near))
        };
        self.key.readings.iter().any(|reading| reading.shares().mean.is_none_or(has))
    }
}

enum Solved {
    Right { loose_ends: usize },
    Wrong,
    TooLarge,
}
