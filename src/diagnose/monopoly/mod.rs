//! Judges a table of squares, or paths round the board.

mod dice;
mod explain;
mod mistakes;
mod power;
mod rulebook;
mod sample;
mod theory;
mod trial;

pub(crate) use rulebook::Unsettled;
pub(crate) use theory::{Pooled, Theory};

use std::io::BufRead;
use std::sync::Arc;

use rayon::prelude::*;

use self::rulebook::Rulebook;
use self::sample::{Numbering, Visited};
use self::trial::{Depth, Trial};
use super::conclusion::{as_if_given, is_unexplained, unless_left_out};
use super::memo::Memo;
use super::{Claim, Evidence, Judge, Judgement};
use crate::exact::monopoly::{Blueprint, Walk};
use crate::input::submission::{self, Sample, Vocabulary};
use crate::model::limits::SIDES;
use crate::model::{Board, Kind, Monopoly, Result, Status, Verdict};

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
        let judge = |sides, depth| {
            Trial { rulebook: self.rulebook(sides), visited: &visited, alpha }.judge(steps, depth)
        };
        if self.unsettled.sides {
            return self.judge_any_dice(&visited, alpha, judge);
        }
        judge(self.game.sides, Depth::Diagnosis)
    }

    /// Where `--sides` was left out: judges with the default dice, unless the sample suggests others.
    fn judge_any_dice(
        &self,
        visited: &Visited,
        alpha: f64,
        judge: impl Fn(u32, Depth) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let options = |sides| format!("--sides {sides}");
        let fits_the_moves =
            |sides| self.rulebook(sides).plain_moves.finding(&visited.paths, alpha).is_none();
        let by_moves = visited.likeliest_sides().filter(|_| !fits_the_moves(self.game.sides));
        if let Some(sides) = by_moves.filter(|&sides| fits_the_moves(sides)) {
            return Ok(as_if_given(&options(sides), judge(sides, Depth::Diagnosis)?));
        }
        let assumed = judge(self.game.sides, Depth::Verdict)?;
        if assumed.verdict.status != Status::Inconsistent {
            return Ok(assumed);
        }
        let misfit = |judgement: &Judgement| judgement.evidence.as_ref().map_or(0.0, Evidence::misfit);
        let others = self.other_dice(visited).into_iter();
        let others: Vec<_> =
            others.filter_map(|sides| Some((sides, judge(sides, Depth::Verdict).ok()?))).collect();
        let far_nearer =
            others.iter().find(|(_, other)| 2.0 * misfit(other) < misfit(&assumed)).map(|&(sides, _)| sides);
        let excused =
            unless_left_out(assumed, others.into_iter().map(|(sides, other)| (options(sides), other)));
        if excused.verdict.status != Status::Inconsistent {
            return Ok(excused);
        }
        let assumed = judge(self.game.sides, Depth::Diagnosis)?;
        let other = far_nearer.filter(|_| is_unexplained(&assumed.verdict));
        let other = other.and_then(|sides| Some((options(sides), judge(sides, Depth::Diagnosis).ok()?)));
        Ok(unless_left_out(assumed, other))
    }

    fn with_sides(&self, sides: u32) -> Monopoly {
        self.game.clone().with_sides(sides).unwrap_or_else(|_| self.game.clone())
    }

    fn rulebook(&self, sides: u32) -> Arc<Rulebook> {
        self.rulebooks.get(sides, || Rulebook::new(&self.with_sides(sides), self.unsettled))
    }

    /// The dice that suit the sample better than the assumed ones, the likeliest first.
    fn other_dice(&self, visited: &Visited) -> Vec<u32> {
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
        let by_shares = nearest.into_iter().map(|(_, sides)| sides).take(OTHER_DICE);
        visited
            .likeliest_sides()
            .into_iter()
            .chain(by_shares)
            .take_while(|&sides| sides != self.game.sides)
            .collect()
    }
}
