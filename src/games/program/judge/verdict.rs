//! The exact verdict on one trial of some Python work, in words.

use std::collections::BTreeSet;

use super::advice::Advice;
use super::attempt::{Attempt, Candidate, in_fractions};
use super::edits::constants_of;
use super::files::{Files, as_binding, expressions};
use super::key::Key;
use super::rehearsal::Fault;
use super::repair::Subject;
use super::standing::{Pairing, Standing, stem};
use super::unused::misuse;
use super::views::Angle;
use super::witness::{self, Side, witness};
use super::words::sense;
use crate::diagnose::{Judgement, NamedTrial, sentence};
use crate::games::program::trial::Trial;
use crate::model::prose::{listed, rounded};
use crate::model::{Error, Finding, Status, Verdict};
use crate::python::ast::{BinaryOp, Expr, ExprKind};
use crate::report::Table;

const NOT_BY_SOURCE: &str =
    "It could not be judged by its source. Check what it prints instead: in the command, --execute runs it.";
/// A smaller difference can come from the program's own floats, as 0.1 + 0.2 is not 0.3.
const OWN_ROUNDING: f64 = 1e-14;
/// A smaller one could show in no run, and comes from a guard such as a cap of 1,000 rolls.
const NEVER_SEEN: f64 = 1e-30;

const EXACTLY: &str = "It has exactly the game's probabilities.";
const IN_FLOATS: &str = "It has the game's probabilities, to the ten digits that were compared.";
const ALL_BUT: &str = "It has the game's probabilities, but for a difference that no run could show.";
pub(super) const DIFFERS: &str = "It does not have the game's probabilities.";
const CONTRARY: &str =
    "It has the game's probabilities only if its words mean the opposite of what they say.";
const RELABELLED: &str =
    "It has the game's two probabilities, but under other outcomes. It may count the opposite on purpose.";
const UNLIKE: &str = "Its outcomes are so unlike the game's that it may report something else.";
const SEEDED: &str = "gives the generator the same seed in every trial, so they all come out alike. Seed it once, before the first.";
const DRAWN_ONCE: &str = "draws once, before the loop, so every trial comes out alike. Draw inside the loop.";
const MISUSED: &str = "Its trial has the game's probabilities, but what the file reports may not.";
const ONLY_THE_TRIAL: &str = "Only the trial was judged, and not what the rest of the file prints.";

impl Key {
    pub(super) fn stopped_by(&self, status: Status, error: Error) -> Judgement {
        let error = error.with_flags();
        let advice = match status {
            // The remedy names options for a game, which are not the work's.
            Status::NotRun => NOT_BY_SOURCE.into(),
            _ => error.remedy().map(sentence).unwrap_or_default(),
        };
        let verdict = Verdict::new(status, format!("{}. {advice}", error.located_cause()));
        Judgement::new(&self.model, Verdict { lines: Vec::from_iter(error.line()), ..verdict })
    }

    /// Those of a trial's notes that hold for work that is being judged.
    pub(super) fn notes_on(&self, trial: &Trial) -> Vec<String> {
        let names_an_option = |note: &str| note.contains("add --loop") || note.contains("with --set");
        let is_meant = |note: &str| self.is_long_run && note.contains("that is a leak");
        let kept = trial.notes.iter().filter(|note| !names_an_option(note) && !is_meant(note));
        kept.map(|note| note.replace("(--set)", "(the game's)")).collect()
    }
}

/// One piece of work before one key.
pub(super) struct Case<'a> {
    pub(super) key: &'a Key,
    pub(super) files: &'a Files,
    pub(super) named: Option<&'a NamedTrial>,
}

impl Case<'_> {
    fn judgement(&self, attempt: &Attempt, status: Status, summary: impl Into<String>) -> Judgement {
        let trial = &attempt.candidate.trial;
        let verdict = Verdict { is_exact: status != Status::Inconclusive, ..Verdict::new(status, summary) };
        Judgement {
            method: Some("exact"),
            read_as: Some(trial.description.clone()),
            notes: self.key.notes_on(trial),
            ..Judgement::new(&self.key.model, verdict)
        }
    }

    /// The same, with the table of what is off, or else of the main quantity.
    fn showing(&self, attempt: &Attempt, standing: &Standing, status: Status, summary: &str) -> Judgement {
        let pairing = standing.shown();
        let mut judgement = self.judgement(attempt, status, summary);
        judgement.evidence = Some(pairing.evidence());
        judgement.reading.clone_from(&standing.reading.options);
        let [own, game] = [&pairing.shares.name, &pairing.expected.shares.name];
        let has_several = attempt.laws.as_ref().is_ok_and(|laws| laws.len() > 1);
        if has_several && own != game && pairing.view.angle != Angle::Which
            || pairing.view.angle == Angle::Opposite
        {
            judgement.notes.push(format!("Its `{own}` is held against the game's `{game}`."));
        }
        judgement.notes.extend(pairing.matching.in_words().map(|words| format!("{words}.")));
        judgement
    }

    /// Floats cannot tell it from the game.
    pub(super) fn right(&self, attempt: &Attempt, standing: &Standing) -> Judgement {
        let show = |status, summary: &str| self.showing(attempt, standing, status, summary);
        let trial = &attempt.candidate.trial;
        let seeded = trial.hazards.fixed_seed.map(|line| (line, SEEDED));
        let drawn_once = trial.hazards.drawn_once.map(|line| (line, DRAWN_ONCE));
        if let Some((line, cause)) = seeded.or(drawn_once) {
            let mut judgement =
                self.judgement(attempt, Status::Inconsistent, "With fresh draws it would be right.");
            judgement.verdict.findings.push(Finding::new("same-every-time", format!("Line {line} {cause}")));
            judgement.verdict.lines.push(line.into());
            return judgement;
        }
        if let Some((line, cause)) = misuse(&self.files.0[..1], trial, &standing.shown().shares.name) {
            let mut judgement = self.judgement(attempt, Status::Inconclusive, MISUSED);
            judgement.verdict.findings.push(Finding::new("misused-trial", format!("Line {line}: {cause}")));
            judgement.verdict.lines.push(line.into());
            return judgement;
        }
        if standing.is_contrary() {
            let mut judgement = show(Status::Inconclusive, CONTRARY);
            self.advice(attempt, standing.shown()).add_to(&mut judgement, self.files);
            return judgement;
        }
        let gaps: Option<Vec<Option<f64>>> =
            standing.pairings.iter().map(|pairing| self.gap(attempt, pairing)).collect();
        let negligible = if has_floats(trial) { OWN_ROUNDING } else { NEVER_SEEN };
        let mut judgement = match gaps.map(|gaps| gaps.into_iter().flatten().reduce(f64::max)) {
            None => show(Status::Consistent, IN_FLOATS),
            Some(None) => show(Status::Consistent, EXACTLY),
            Some(Some(gap)) if gap < negligible => show(Status::Consistent, ALL_BUT),
            Some(Some(gap)) => {
                let mut judgement = show(Status::Inconsistent, "It is very nearly right, but not exactly.");
                let message = format!("It is off by {}, which only fractions show.", rounded(gap, 2));
                judgement.verdict.findings.push(Finding::new("differs", message));
                return judgement;
            }
        };
        let is_compared =
            |name: &&String| standing.pairings.iter().any(|pairing| pairing.expected.shares.name == **name);
        let names = standing.reading.quantities.iter().map(|quantity| &quantity.shares.name);
        let absent = listed(names.filter(|name| !is_compared(name)).map(|name| format!("`{name}`")), "or");
        judgement.notes.extend(
            (!absent.is_empty()).then(|| format!("Nothing in it was held against the game's {absent}.")),
        );
        judgement.notes.push(ONLY_THE_TRIAL.into());
        judgement
    }

    /// How far the fractions are apart, if both can be had.
    fn gap(&self, attempt: &Attempt, pairing: &Pairing) -> Option<Option<f64>> {
        let right = pairing.expected.fractions()?;
        let law = in_fractions(&attempt.candidate.trial, attempt.law(&pairing.view)?, &self.key.budget)?;
        Some(right.gap(&pairing.matching.applied(&pairing.view.angle.of(&law)?)))
    }

    /// It raises an exception, or never ends.
    pub(super) fn mishap(&self, attempt: &Attempt) -> Judgement {
        let is_exception = attempt.mishap.as_ref().is_some_and(|mishap| mishap.is_exception);
        let status = if is_exception { Status::Crashed } else { Status::TimedOut };
        let cause = attempt.laws.as_ref().err().map(Error::located_cause).unwrap_or_default();
        let mut judgement = self.judgement(attempt, status, format!("{cause}."));
        judgement.verdict.lines.extend(attempt.laws.as_ref().err().and_then(Error::line));
        for draws in attempt.mishap.iter().flat_map(|mishap| &mishap.draws).filter(|draws| !draws.is_empty())
        {
            judgement.tables.push(witness::table(
                "The shortest draws that lead to it",
                &attempt.candidate.trial,
                draws,
            ));
        }
        self.advise(&mut judgement, &attempt.candidate, Fault::Mishap);
        judgement
    }

    /// `rival` is another trial of the file, which is right.
    pub(super) fn wrong(&self, attempt: &Attempt, standing: &Standing, rival: Option<&Trial>) -> Judgement {
        let fault = standing.shown();
        let show = |status, summary: &str| {
            let mut judgement = self.showing(attempt, standing, status, summary);
            judgement.verdict.findings.push(fault.finding());
            judgement
        };
        let advice = self.advice(attempt, fault);
        if is_relabelled(attempt, fault) {
            let mut judgement = show(Status::Inconclusive, RELABELLED);
            advice.add_to(&mut judgement, self.files);
            return judgement;
        }
        let other_value = self.other_value(attempt);
        let by_trial = rival.map(|trial| format!("if {}", trial.description.replacen('O', "o", 1)));
        let rival = by_trial.or(standing.rival.as_ref().map(|name| format!("if `{name}` is its answer.")));
        let mut judgement = match (&other_value, rival) {
            (Some((options, is_named)), _) if *is_named || !advice.shows_a_slip => {
                let doubt = format!("The default does not fit, but it is exactly right for {options}.");
                let remedy = "Check again with the value that was asked for.";
                return self.showing(attempt, standing, Status::Inconclusive, &format!("{doubt} {remedy}"));
            }
            _ if advice.shows_a_slip || fault.view.is_stuck => show(Status::Inconsistent, DIFFERS),
            (_, Some(rival)) => show(
                Status::Inconclusive,
                &format!("As it was read, it differs from the game. It is exactly right {rival}"),
            ),
            _ if fault.resembles() || fault.is_constant() => show(Status::Inconsistent, DIFFERS),
            _ => show(Status::Inconclusive, UNLIKE),
        };
        judgement
            .notes
            .extend(other_value.map(|(options, _)| format!("It would be exactly right for {options}.")));
        advice.add_to(&mut judgement, self.files);
        judgement.tables.extend(self.witness(attempt, fault, advice.repaired()));
        judgement
    }

    fn advice(&self, attempt: &Attempt, fault: &Pairing) -> Advice {
        Advice::new(self.key, self.files, Subject::Solved(attempt), Fault::Differs(fault))
    }

    /// Adds advice on a trial that was not solved.
    pub(super) fn advise(&self, judgement: &mut Judgement, candidate: &Candidate, fault: Fault) {
        Advice::new(self.key, self.files, Subject::Unsolved(candidate), fault).add_to(judgement, self.files);
    }

    /// The options that the user left out and under which the work is right, and whether it names that number.
    fn other_value(&self, attempt: &Attempt) -> Option<(String, bool)> {
        let modules = &attempt.candidate.trial.modules;
        let whole = |expr: &Expr| if let ExprKind::Int(number) = expr.kind { Some(number) } else { None };
        let numbers: BTreeSet<i64> = constants_of(modules).iter().filter_map(whole).collect();
        let bindings = || modules.iter().flat_map(|module| &module.body).filter_map(as_binding);
        numbers.into_iter().find_map(|number| {
            let readings = self.key.with_other_value(number);
            let standing = attempt.against(&readings).filter(Standing::is_right)?;
            Some((
                standing.reading.options.clone()?,
                bindings().any(|(_, value)| whole(value) == Some(number)),
            ))
        })
    }

    /// The repaired work draws most like it, so that is tried before the game.
    fn witness(&self, attempt: &Attempt, fault: &Pairing, repaired: Option<&Trial>) -> Option<Table> {
        let law = attempt.law(&fault.view).filter(|_| fault.view.angle == Angle::Plain)?;
        let trial = &attempt.candidate.trial;
        let work =
            Side { trial, quantity: law.chosen, splits: law.names.len() > 1, words: Some(&fault.matching) };
        let game = || {
            let (trial, names) = self.key.program.as_ref()?;
            let quantity = names.iter().position(|name| *name == fault.expected.shares.name)?;
            witness(work, Side { trial, quantity, splits: names.len() > 1, words: None })
        };
        let repaired = repaired.filter(|repaired| repaired.line == trial.line);
        repaired.and_then(|trial| witness(work, Side { trial, ..work })).or_else(game)
    }
}

fn has_floats(trial: &Trial) -> bool {
    let is_float =
        |expr: &&Expr| matches!(expr.kind, ExprKind::Float(_) | ExprKind::Binary(_, BinaryOp::Div, _));
    expressions(&trial.modules).iter().any(is_float)
}

/// Whether a game of two outcomes has been counted from the other side, or with other numbers, perhaps on purpose.
fn is_relabelled(attempt: &Attempt, fault: &Pairing) -> bool {
    let (game, own) = (&fault.expected.shares, &fault.shares);
    let ([no, yes], [low, high]) = (&game.rows[..], &own.rows[..]) else { return false };
    let is_close = |one: f64, other: f64| (one - other).abs() <= game.slack(own, 1.0);
    let has_the_chances =
        !fault.view.is_stuck && (is_close(no.chance, low.chance) || is_close(yes.chance, low.chance));
    let is_vague_tally = attempt.candidate.trial.is_tallied()
        && own.is_binary()
        && sense(&own.name) != Some(true)
        && stem(&own.name) != stem(&game.name);
    let has_other_numbers = yes.label == "True"
        && !attempt.candidate.trial.is_tallied()
        && (low.key != no.key || high.key != yes.key);
    has_the_chances && (is_vague_tally || has_other_numbers)
}
