//! Judges the standings of the duels.
//!
//! Solving one reading of the rules is the costly step. So the first is solved, and only if it does not fit
//! are the others screened by a normal approximation and the nearest of them solved too. The known mistakes
//! change nothing but the colours' costs, so they need no solving of their own.

mod standings;
#[cfg(test)]
mod tests;

use std::io::BufRead;

use rayon::prelude::*;

use self::standings::{Standings, duels_shown};
use super::conclusion::{EXPLAINS, rivals, undetectable};
use super::memo::Memo;
use super::monopoly::Unsettled;
use super::{Claim, Judge, Judgement};
use crate::compare::tails::normal_beyond;
use crate::exact::duels::Leads;
use crate::exact::money::Moments;
use crate::exact::shuffled::Allowance;
use crate::input::submission::{Standing, read_standings};
use crate::model::prose::counted;
use crate::model::{
    BackThree, Choice, Color, DeckRule, Doubles, Monopoly, Properties, Record, Result, Salary, Status,
    Verdict,
};

/// What a colour is taken to cost.
type Cost = fn(&Color) -> i64;

const TRUE_COST: Cost = |color| color.cost.into();

/// Each known mistake: its id, its explanation, and the costs that it charges.
const MISTAKES: [(&str, &str, Cost); 2] = [
    ("no-hotel-cost", "The players never pay for their hotels.", |_| 0),
    (
        "cost-summed-over-rows",
        "The cost is added up over a colour's rows, though each row already holds the price of the whole colour.",
        |color| i64::from(color.cost) * color.rents.len() as i64,
    ),
];

/// How many readings besides the first are solved.
const NEAREST: usize = 2;
/// The dice that are tried when `--sides` was left out.
const OTHER_SIDES: [u32; 6] = [3, 4, 5, 8, 10, 12];

pub(crate) struct DuelsJudge {
    /// The accepted readings, then the first of them with other dice.
    games: Vec<Monopoly>,
    readings: usize,
    properties: Properties,
    allowance: Allowance,
    claim: Claim,
    /// By the place in `games`, and the rolls.
    solved: Memo<(usize, u64), Result<Leads>>,
}

impl Judge for DuelsJudge {
    fn judge_text(&self, text: &mut dyn BufRead, alpha: f64) -> Result<Judgement> {
        let players: Vec<usize> = self.properties.players().collect();
        let names: Vec<&str> = players.iter().map(|&color| self.properties.colors[color].name()).collect();
        Judgement::of_reading(self.model(), read_standings(text, &names)?, |mut rows| {
            rows.iter_mut().for_each(|row| row.color = players[row.color]);
            self.judge(&rows, alpha)
        })
    }
}

impl DuelsJudge {
    pub(crate) fn new(
        game: Monopoly,
        properties: Properties,
        unsettled: Unsettled,
        any_salary: bool,
        claim: Claim,
    ) -> Result<Self> {
        properties.check_duels(&game, claim.samples.unwrap_or(1))?;
        let may_be_shuffled = unsettled.deck && game.deck_rule == DeckRule::Independent;
        let as_played =
            if may_be_shuffled { game.clone().with_decks(DeckRule::Cycled) } else { game.clone() };
        let allowance = Allowance::of(&as_played, claim.samples.unwrap_or(1));
        let game = game.reference()?;
        let mut games = vec![game.clone()];
        for doubles in
            Doubles::all().filter(|&rule| unsettled.doubles && rule != Doubles::Off && rule != game.doubles())
        {
            games.extend(game.clone().with_doubles(doubles));
        }
        if unsettled.back_three {
            games = games
                .iter()
                .flat_map(|game| BackThree::all().map(|rule| game.clone().with_back_three(rule)))
                .collect();
        }
        if any_salary {
            games = games
                .iter()
                .flat_map(|game| Salary::all().map(|rule| game.clone().with_salary(rule)))
                .collect();
        }
        let readings = games.len();
        games.extend(
            OTHER_SIDES.iter().filter(|_| unsettled.sides).flat_map(|&sides| game.clone().with_sides(sides)),
        );
        Ok(Self { games, readings, properties, allowance, claim, solved: Memo::default() })
    }

    fn model(&self) -> String {
        let rolls = self.claim.samples.map(|rolls| format!(" of {}", counted(rolls, "roll")));
        format!("Duels{} in {}", rolls.unwrap_or_default(), self.games[0])
    }

    fn judge(&self, rows: &[Standing], alpha: f64) -> Result<Judgement> {
        let unsure = |summary| Ok(Judgement::new(self.model(), Verdict::new(Status::Inconclusive, summary)));
        let (rolls, duels) =
            match (self.claim.samples, self.claim.runs.or(duels_shown(rows, &self.properties))) {
                (Some(rolls), Some(duels)) => (rolls, duels),
                (None, Some(_)) => {
                    return unsure("Standings do not say how often each player rolled. Give that with -n.");
                }
                (Some(_), None) => {
                    return unsure(
                        "These standings do not say how many duels each pair played. Give that with -k.",
                    );
                }
                (None, None) => {
                    return unsure(
                        "Give the rolls of each player with -n, and the duels of each pair with -k.",
                    );
                }
            };
        let standings =
            Standings { properties: &self.properties, rows, duels, allowance: self.allowance, suspects: &[] };
        let mut judgement = match standings.bad_total() {
            None => {
                let trial = Trial { judge: self, standings, rolls, alpha };
                let suspects = &trial.suspects()?;
                Trial { standings: Standings { suspects, ..standings }, ..trial }.judge()?
            }
            Some(finding) => {
                let verdict =
                    Verdict::new(Status::Inconsistent, "These counts cannot have come from so many duels.");
                Judgement::new(self.model(), Verdict { findings: vec![finding], ..verdict })
            }
        };
        judgement.samples = Some(duels);
        let source = if self.claim.runs.is_some() { "" } else { " Their number was taken from the counts." };
        judgement.notes.push(format!(
            "The samples are the duels of each pair, and the shares are of duels won.{source}"
        ));
        Ok(judgement)
    }
}

/// Standings of a known size, held against the readings.
struct Trial<'a> {
    judge: &'a DuelsJudge,
    standings: Standings<'a>,
    rolls: u64,
    alpha: f64,
}

impl Trial<'_> {
    fn judge(&self) -> Result<Judgement> {
        let mut tried = vec![0];
        if self.best(&tried, TRUE_COST)?.1 < self.alpha {
            tried.extend(self.nearest(1..self.judge.readings)?.into_iter().take(NEAREST));
        }
        let (reading, p_value) = self.best(&tried, TRUE_COST)?;
        let (game, chances) = (&self.judge.games[reading], self.chances(reading, TRUE_COST)?);
        let mut judgement = Judgement::new(self.judge.model(), Verdict::of_test(p_value, self.alpha));
        judgement.evidence = Some(self.standings.evidence(&chances));
        judgement.notes.extend(self.standings.note_on_ties(&chances));
        if !judgement.verdict.is_consistent() {
            return self.explain(&tried, judgement);
        }
        let (doubles, back_three, salary) =
            (game.doubles().name(), game.back_three.name(), game.salary.name());
        judgement.reading = Some(format!("--doubles {doubles} --back-three {back_three} --salary {salary}"));
        let mut needs = Vec::new();
        for (id, _, cost) in MISTAKES {
            needs.push((
                id,
                self.standings.duels_to_show(&self.chances(reading, cost)?, &chances, self.alpha),
            ));
        }
        judgement.verdict.undetectable = undetectable(needs, self.standings.duels as f64);
        Ok(judgement)
    }

    /// For each known mistake, how it moves the win rate of each colour that has a row.
    fn suspects(&self) -> Result<Vec<Vec<f64>>> {
        let rates = |cost| self.chances(0, cost).map(|chances| self.standings.evidence(&chances).exact);
        let correct = rates(TRUE_COST)?;
        let shifts =
            |&(.., cost): &(_, _, Cost)| Ok(rates(cost)?.iter().zip(&correct).map(|(a, b)| a - b).collect());
        MISTAKES.iter().map(shifts).collect()
    }

    /// Names the mistake in standings that no reading fits, or else doubts what the user left out.
    fn explain(&self, tried: &[usize], mut judgement: Judgement) -> Result<Judgement> {
        let mut fitting = Vec::new();
        for mistake @ (.., cost) in MISTAKES {
            fitting.extend(
                Some((self.best(tried, cost)?, mistake)).filter(|((_, p_value), _)| *p_value >= EXPLAINS),
            );
        }
        fitting.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
        if let (Some(&((reading, _), (id, explanation, cost))), Some(evidence)) =
            (fitting.first(), &judgement.evidence)
        {
            let mistaken = self.standings.evidence(&self.chances(reading, cost)?).exact;
            judgement.verdict.findings.push(evidence.finding(id, explanation, &mistaken));
            judgement.notes.extend(rivals(fitting[1..].iter().map(|(_, (id, ..))| id.to_string())));
            return Ok(judgement);
        }
        if let Some(&other) = self.nearest(self.judge.readings..self.judge.games.len())?.first()
            && self.best(&[other], TRUE_COST).is_ok_and(|(_, p_value)| p_value >= self.alpha)
        {
            let sides = self.judge.games[other].sides;
            let summary = format!(
                "This does not fit the default dice; this fits --sides {sides}. Give the value that was asked for."
            );
            return Ok(Judgement { verdict: Verdict::new(Status::Inconclusive, summary), ..judgement });
        }
        judgement.verdict.summary += " None of the known mistakes fits.";
        Ok(Judgement { verdict: self.judge.allowance.qualify(judgement.verdict), ..judgement })
    }

    fn chances(&self, game: usize, cost: Cost) -> Result<Vec<Record<f64>>> {
        let DuelsJudge { games, properties, solved, .. } = self.judge;
        let leads = solved.get((game, self.rolls), || Leads::solve(&games[game], properties, self.rolls));
        Ok(Result::as_ref(&leads).map_err(Clone::clone)?.chances(properties, cost))
    }

    /// Which of these games fits best, and its p-value.
    fn best(&self, games: &[usize], cost: Cost) -> Result<(usize, f64)> {
        games.iter().try_fold((0, -1.0), |best, &game| {
            let p_value = self.standings.p_value(&self.chances(game, cost)?);
            Ok(if p_value > best.1 { (game, p_value) } else { best })
        })
    }

    /// These games, the nearest to the standings first, with or without a mistake. Each is given the first
    /// reading's exact chances, moved by as much as the normal approximation moves between the two.
    fn nearest(&self, games: std::ops::Range<usize>) -> Result<Vec<usize>> {
        let properties = &self.judge.properties;
        let moments = |game: usize| Leads::moments(&self.judge.games[game], properties, self.rolls);
        let (first, mut baselines) = (moments(0)?, Vec::new());
        for cost in MISTAKES.map(|(.., cost)| cost).into_iter().chain([TRUE_COST]) {
            baselines.push((cost, self.chances(0, cost)?));
        }
        let misfit = |moments: &[Moments], (cost, exact): &(Cost, Vec<Record<f64>>)| {
            let moved = properties.pairs.iter().zip(exact).map(|(&pair, &Record { wins, losses, ties })| {
                let head_start = cost(&properties.colors[pair[1]]) - cost(&properties.colors[pair[0]]);
                let shift = roughly(moments, pair, head_start) - roughly(&first, pair, head_start);
                Record {
                    wins: (wins + shift).clamp(0.0, 1.0),
                    losses: (losses - shift).clamp(0.0, 1.0),
                    ties,
                }
            });
            self.standings.misfit(&moved.collect::<Vec<_>>())
        };
        let screen = |game| {
            let moments = moments(game)?;
            Ok((
                baselines.iter().map(|baseline| misfit(&moments, baseline)).fold(f64::INFINITY, f64::min),
                game,
            ))
        };
        let mut screened: Vec<(f64, usize)> = games.into_par_iter().map(screen).collect::<Result<_>>()?;
        screened.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(screened.into_iter().map(|(_, game)| game).collect())
    }
}

/// The chance that a pair's first colour wins, if the leads were normal.
fn roughly(leads: &[Moments], [first, second]: [usize; 2], head_start: i64) -> f64 {
    let (own, other) = (leads[second], leads[first]);
    let z = (head_start as f64 + own.mean - other.mean) / (own.variance + other.variance).sqrt().max(1.0);
    0.5 + (0.5 - normal_beyond(z) / 2.0).copysign(z)
}
