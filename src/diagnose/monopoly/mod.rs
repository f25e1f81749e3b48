//! Judges a table of squares, or paths round the board.

mod explain;
mod mistakes;
mod power;
mod rulebook;
mod sample;
mod theory;

pub(crate) use rulebook::Unsettled;
pub(crate) use theory::{Pooled, Theory};

use std::io::BufRead;
use std::sync::Arc;

use rayon::prelude::*;

use self::explain::{Explanation, explain};
use self::rulebook::{Rulebook, Variant};
use self::sample::{Numbering, Visited};
use super::conclusion::{conclude, passes, rivals, too_good, unless_left_out};
use super::counts::Total;
use super::memo::Memo;
use super::{Claim, Evidence, Judge, Judgement};
use crate::compare::{Expectation, Fit};
use crate::exact::monopoly::{Blueprint, Walk};
use crate::exact::visits::Visits;
use crate::input::submission::{self, Sample, Vocabulary};
use crate::model::limits::SIDES;
use crate::model::{Board, Finding, Kind, Monopoly, Names, Result, Status, Verdict};

/// A reading that fits this well ends the search for a better one.
const GOOD_FIT: f64 = 0.1;
/// Drawing cards without replacement takes scatter out of the visits, but less than half of it.
const LEAST_SCATTER: f64 = 0.5;
/// How many other pairs of dice are tried when `--sides` was left out.
const OTHER_DICE: usize = 2;

pub(crate) struct MonopolyJudge {
    game: Monopoly,
    unsettled: Unsettled,
    claim: Claim,
    /// By the number of sides.
    rulebooks: Memo<u32, Rulebook>,
    shares_by_sides: Memo<u32, Vec<f64>>,
}

impl Judge for MonopolyJudge {
    fn judge_text(&self, text: &mut dyn BufRead, alpha: f64) -> Result<Judgement> {
        let reading = submission::read(text, &self.vocabulary())?;
        Judgement::of_reading(&self.game, reading, |sample| self.judge(&[sample], self.claim.samples, alpha))
    }
}

/// The names of a board's squares, for a reader.
pub(crate) fn vocabulary(board: &Board) -> Vocabulary {
    let go_to_jail = board.squares.iter().position(|square| square.kind == Kind::GoToJail);
    Vocabulary::board(board.squares.iter().map(|square| [&square.name, &square.title]), go_to_jail)
}

impl MonopolyJudge {
    pub(crate) fn new(game: Monopoly, unsettled: Unsettled, claim: Claim) -> Self {
        Self { game, unsettled, claim, rulebooks: Memo::default(), shares_by_sides: Memo::default() }
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary {
        vocabulary(&self.game.board).column(self.claim.column.as_deref())
    }

    /// Judges one table, or paths, which are pooled. `steps` is the number of rolls in each.
    pub(crate) fn judge(&self, samples: &[Sample], steps: Option<u64>, alpha: f64) -> Result<Judgement> {
        let visited =
            Visited::new(samples, &Claim { samples: steps, ..self.claim.clone() }, self.game.board.size());
        let unsure = |summary| Ok(Judgement::new(&self.game, Verdict::new(Status::Inconclusive, summary)));
        if visited.partial {
            return unsure(
                "A few squares, such as a top three, are too little to judge. Print every square, or the path.",
            );
        }
        if !visited.paths.is_empty() && self.claim.runs.is_some_and(|runs| runs > 1) {
            return unsure(
                "A path is one game, so -k does not apply. Check each path alone, or their pooled table.",
            );
        }
        let judge = |sides| Trial::new(self.rulebook(sides), &visited, alpha).judge(steps);
        let others = std::iter::once_with(|| self.other_dice(&visited)).flatten();
        Ok(unless_left_out(
            judge(self.game.sides)?,
            others.filter_map(|sides| Some((format!("--sides {sides}"), judge(sides).ok()?))),
        ))
    }

    fn with_sides(&self, sides: u32) -> Monopoly {
        self.game.clone().with_sides(sides).unwrap_or_else(|_| self.game.clone())
    }

    fn rulebook(&self, sides: u32) -> Arc<Rulebook> {
        self.rulebooks.get(sides, || Rulebook::new(&self.with_sides(sides), self.unsettled))
    }

    /// The dice whose long run is nearest to the sample, if they are nearer than the assumed ones.
    fn other_dice(&self, visited: &Visited) -> Vec<u32> {
        if !self.unsettled.sides {
            return Vec::new();
        }
        let submitted = visited.shares(Numbering::Right);
        let distance = |sides: u32| {
            let solve = || {
                Walk::new(&Blueprint::new(&self.with_sides(sides)), false)
                    .long_run()
                    .map_or(Vec::new(), |shares| shares.0)
            };
            let exact = self.shares_by_sides.get(sides, solve);
            let gaps = exact
                .iter()
                .zip(&submitted)
                .map(|(exact, share)| (exact.sqrt() - share.value.sqrt()).powi(2));
            (gaps.sum::<f64>(), sides)
        };
        let mut nearest: Vec<(f64, u32)> =
            SIDES.into_par_iter().map(|sides| distance(sides as u32)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        nearest
            .into_iter()
            .map(|(_, sides)| sides)
            .take_while(|&sides| sides != self.game.sides)
            .take(OTHER_DICE)
            .collect()
    }
}

/// One sample, held against the readings for one pair of dice.
struct Trial<'a> {
    rulebook: Arc<Rulebook>,
    visited: &'a Visited<'a>,
    alpha: f64,
}

/// The test under the reading that fits best.
struct Tested {
    reading: usize,
    expectation: Expectation,
    fit: Option<Fit>,
    /// Whether it fits only once each game's starting square is taken out of the counts.
    counts_start: bool,
}

impl<'a> Trial<'a> {
    fn new(rulebook: Arc<Rulebook>, visited: &'a Visited, alpha: f64) -> Self {
        Self { rulebook, visited, alpha }
    }

    fn judge(&self, steps: Option<u64>) -> Result<Judgement> {
        let (game, counts) = (self.rulebook.game(), &self.visited.counts);
        let mut findings = self.plain_findings(steps, Numbering::Right)?;
        let mut judgement = Judgement::new(game, conclude(counts, None, findings.clone(), self.alpha));
        judgement.samples = counts.samples;
        if let Total::WithStart(note) = &counts.total {
            judgement.notes.push(note.clone());
        }
        let Some(games) = self.visited.games() else {
            judgement.evidence =
                Some(self.evidence(&self.rulebook.outline(&Variant::default())?.shares, Numbering::Right));
            return Ok(judgement);
        };

        let tested = self.test(games)?;
        let first = self.rulebook.theory(&Variant::default())?;
        let one_game = first.visits(games.steps)?;
        if tested.fit.is_some_and(|fit| !passes(&fit, self.alpha))
            || findings.iter().any(|finding| finding.id.starts_with("impossible"))
        {
            let correct = first.expect(&one_game, games);
            if let Some((best, others)) =
                explain(&self.rulebook, self.visited, games, &correct)?.split_first()
            {
                findings = [self.name(best, &correct)?, self.plain_findings(steps, best.numbering)?].concat();
                judgement.notes.extend(rivals(others.iter().map(|other| self.in_brief(other))));
            }
        } else {
            findings.extend(too_good(self.closeness(&one_game, games)?, self.alpha));
        }

        judgement.verdict = conclude(counts, tested.fit, findings, self.alpha);
        if judgement.verdict.is_consistent() {
            let on_paths = !self.visited.paths.is_empty();
            judgement.verdict.undetectable =
                power::blind_spots(&self.rulebook, &one_game, games, on_paths, self.alpha)?;
            judgement.reading = Some(self.rulebook.options(tested.reading));
            if tested.counts_start && counts.total == Total::Right {
                judgement.notes.push(
                    "The starting square of each game is counted too. That is not held against it.".into(),
                );
            }
        }
        let mut evidence = self.evidence(&tested.expectation.shares, Numbering::Right);
        evidence.set_std_errors(&tested.expectation);
        Ok(Judgement { evidence: Some(evidence), ..judgement })
    }

    fn plain_findings(&self, steps: Option<u64>, numbering: Numbering) -> Result<Vec<Finding>> {
        let readings = self.rulebook.reading_outlines()?;
        let readings: Vec<_> = readings.iter().map(AsRef::as_ref).collect();
        Ok(self.visited.plain_findings(&self.rulebook.game().board, &readings, steps, numbering))
    }

    fn test(&self, games: Pooled) -> Result<Tested> {
        let observations = self.visited.observations(Numbering::Right);
        let p_value = |fit: Option<Fit>| fit.map_or(1.0, |fit| fit.p_value);
        let under = |reading| -> Result<Tested> {
            let theory = self.rulebook.theory(&Variant::correct(reading))?;
            let expectation = theory.expect(&theory.visits(games.steps)?, games);
            let as_printed = expectation.test(&observations[0]);
            let fails = as_printed.is_some_and(|fit| !passes(&fit, self.alpha));
            let without_starts =
                observations.get(1).filter(|_| fails).and_then(|observed| expectation.test(observed));
            let better = without_starts.filter(|fit| fit.p_value > p_value(as_printed));
            Ok(Tested { reading, expectation, fit: better.or(as_printed), counts_start: better.is_some() })
        };
        let mut best = under(0)?;
        for reading in 1..self.rulebook.readings.len() {
            if p_value(best.fit) >= GOOD_FIT.max(self.alpha) {
                break;
            }
            best = std::cmp::max_by(under(reading)?, best, |a, b| p_value(a.fit).total_cmp(&p_value(b.fit)));
        }
        Ok(best)
    }

    /// The chance of coming this close to any reading's long run. The decks' allowance plays no part.
    fn closeness(&self, one_game: &Visits, games: Pooled) -> Result<f64> {
        let observed = self.visited.observations(Numbering::Right).swap_remove(0);
        let readings = self.rulebook.reading_outlines()?;
        let closeness = readings.iter().filter_map(|reading| {
            let samples = games.steps as f64 * games.count;
            Expectation::correlated(reading.shares.clone(), &one_game.covariance / games.count, samples)
                .test(&observed)
        });
        Ok(readings.len() as f64 * closeness.map(|fit| fit.closeness(LEAST_SCATTER)).fold(1.0, f64::min))
    }

    fn evidence(&self, exact: &[f64], numbering: Numbering) -> Evidence {
        let board = &self.rulebook.game().board;
        let evidence = Evidence::new(
            "Square",
            (0..board.size()).collect(),
            Names::Numbered(0),
            exact,
            &self.visited.shares(numbering),
        );
        Evidence { names: Some(board.names()), ..evidence }
    }

    fn name(&self, explanation: &Explanation, correct: &Expectation) -> Result<Vec<Finding>> {
        let mut evidence = self.evidence(&correct.shares, explanation.numbering);
        evidence.set_std_errors(correct);
        let mut findings = Vec::from_iter(explanation.numbering.finding(&self.rulebook.game().board));
        for &index in &explanation.variant.mistakes {
            let (mistake, outline) =
                (&self.rulebook.mistakes[index], self.rulebook.outline(&Variant::mistaken(index))?);
            findings.push(evidence.finding(mistake.id, &mistake.explanation, &outline.shares));
        }
        Ok(findings)
    }

    fn in_brief(&self, explanation: &Explanation) -> String {
        let mistakes = explanation.variant.mistakes.iter().map(|&index| &self.rulebook.mistakes[index]);
        let shifted = (explanation.numbering != Numbering::Right).then(|| "shifted-by-one".into());
        let parts =
            mistakes.map(|mistake| format!("{} ({})", mistake.id, mistake.explanation.trim_end_matches('.')));
        shifted.into_iter().chain(parts).collect::<Vec<_>>().join(" with ")
    }
}
