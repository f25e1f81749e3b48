//! Judges a table or a path from someone else's simulator of a user's own chain.
//!
//! A table holds the visits along a path if the start leads to one closed class, and otherwise where
//! independent runs ended. A path is also tested row by row, which needs no mixing and says where to look.

mod moves;
#[cfg(test)]
mod tests;
mod visits;

use std::collections::HashMap;
use std::io::BufRead;

use nalgebra::DVector;

pub(crate) use visits::PathLaw;

use super::conclusion::{conclude, passes, too_good};
use super::counts::{Counts, Samples, Total, observe, percent};
use super::{Claim, Evidence, Judge, Judgement};
use crate::compare::tails::least_of;
use crate::compare::{Expectation, Fit, Observation};
use crate::exact::chain::{Classes, after, long_run};
use crate::exact::visits::Visits;
use crate::input::submission::{self, Sample, Sequence, Vocabulary};
use crate::model::prose::{counted, listed, quoted};
use crate::model::{Chain, Finding, Names, Result, Status, Verdict, largest};

/// What a table of this chain should hold.
enum Expected {
    Visits(Box<PathLaw>),
    /// The states after a number of steps.
    Ends,
    /// The absorbing states that runs ended in.
    Absorptions,
    /// Several closed classes, not all of them single states: one path and many runs give different tables.
    Ambiguous,
}

pub(crate) struct ChainJudge {
    chain: Chain,
    model: String,
    claim: Claim,
    exact: Vec<f64>,
    expected: Expected,
    /// The state that each printed number stands for.
    states: HashMap<i64, usize>,
}

impl Judge for ChainJudge {
    fn judge_text(&self, text: &mut dyn BufRead, alpha: f64) -> Result<Judgement> {
        let vocabulary = match &self.chain.names {
            Names::Numbered(first) => Vocabulary::numbered_states(self.chain.states(), *first as i64),
            Names::Given(names) => Vocabulary::named_states(names),
        };
        let reading = submission::read(text, &vocabulary.column(self.claim.column.as_deref()))?;
        Judgement::of_reading(&self.model, reading, |sample| self.judge(&sample, alpha))
    }
}

impl ChainJudge {
    /// `name` is that of the chain's file. With `steps`, a sample is of the states after so many.
    pub(crate) fn new(chain: Chain, name: &str, steps: Option<u64>, claim: Claim) -> Result<Self> {
        let mut model = format!("{name}, from {}", quoted(&chain.name(chain.start())));
        let (expected, exact) = if let Some(steps) = steps {
            model += &format!(", after {}", counted(steps, "step"));
            (Expected::Ends, after(&chain, steps)?)
        } else {
            let solved = long_run(&chain)?;
            let expected = match &solved.classes.closed_ahead(&chain)[..] {
                closed if closed.iter().all(|members| members.len() == 1) => Expected::Absorptions,
                [_] => Expected::Visits(Box::new(PathLaw::new(&chain, &solved)?)),
                _ => Expected::Ambiguous,
            };
            (expected, solved.shares)
        };
        let by_name = (0..chain.states()).map(|state| Some((chain.name(state).parse().ok()?, state)));
        let states = by_name.collect::<Option<_>>().unwrap_or_else(|| (0..).zip(0..chain.states()).collect());
        Ok(Self { chain, model, claim, exact, expected, states })
    }

    /// R counts states from 1 and Python from 0, so numbers that are all off by one are no mistake.
    pub(crate) fn judge(&self, sample: &Sample, alpha: f64) -> Result<Judgement> {
        let counts = match sample {
            Sample::Table(table) => Counts::of_table(table, &self.claim, self.kind(sample)),
            _ => Counts::of_sequences(sample.sequence(), self.kind(sample)),
        };
        let as_printed = self.judge_shifted(sample, &counts, 0, alpha)?;
        let shift = if self.states.contains_key(&0) { -1 } else { 1 };
        let fits = |shift: i64| {
            counts.seen().all(|printed| self.states.contains_key(&printed.saturating_add(shift)))
        };
        if as_printed.verdict.is_consistent() || !fits(shift) {
            return Ok(as_printed);
        }
        let mut shifted = self.judge_shifted(sample, &counts, shift, alpha)?;
        shifted.notes.push(format!("The states are taken to be numbered from {}.", i64::from(shift < 0)));
        Ok(if shifted.verdict.is_consistent() || !fits(0) { shifted } else { as_printed })
    }

    /// A sequence is a path, unless it can only be a list of where runs ended.
    fn kind(&self, sample: &Sample) -> Samples {
        let is_list = |sequence: &Sequence| {
            sequence.counts.len() > 1 && sequence.counts.values().all(|&count| count > 1)
        };
        let are_ends = |shift: i64, sequence: &Sequence| {
            let state = |printed: &i64| self.states.get(&printed.saturating_add(shift));
            sequence.counts.keys().all(|printed| state(printed).is_some_and(|&state| self.exact[state] > 0.0))
        };
        match (&self.expected, sample.sequence()) {
            (Expected::Ends, _) | (Expected::Absorptions, None) => Samples::Independent,
            (Expected::Absorptions, Some(list))
                if is_list(list) && (-1..=1).any(|shift| are_ends(shift, list)) =>
            {
                Samples::Independent
            }
            _ => Samples::AlongPaths,
        }
    }

    fn judge_shifted(&self, sample: &Sample, counts: &Counts, shift: i64, alpha: f64) -> Result<Judgement> {
        let state = |printed: i64| self.states.get(&printed.saturating_add(shift)).copied();
        let shares = counts.arranged(self.chain.states(), state);
        let rows = (0..shares.len()).filter(|&state| self.exact[state] > 0.0 || shares[state].value > 0.0);
        let mut evidence =
            Evidence::new("State", rows.collect(), self.chain.names.clone(), &self.exact, &shares);
        let mut findings = Vec::from_iter(counts.total.finding());
        findings.extend(counts.impossible(
            "State",
            |printed| state(printed).is_some(),
            "The chain has no such state.",
        ));
        let mut notes = Vec::from_iter(if let Total::WithStart(note) = &counts.total {
            Some(note.clone())
        } else {
            None
        });

        let table_test = match counts.samples {
            Some(samples) => {
                self.test_shares(&observe(&shares, samples), samples, counts.runs, &mut evidence)?
            }
            None => Err(None),
        };
        let verdict = match sample.sequence().filter(|_| self.kind(sample) == Samples::AlongPaths) {
            Some(_) if self.claim.runs > Some(1) => {
                unsure("Paths that follow one another cannot be told apart. Give one path, without -k.")
            }
            Some(path) => {
                let moves = moves::test(&self.chain, path, self.claim.samples, state);
                findings.extend(moves.faults);
                notes.extend(moves.notes);
                let visits = table_test.ok().filter(|_| {
                    state(path.first) == Some(self.chain.start())
                        && matches!(self.expected, Expected::Visits(_))
                });
                let fit = moves.fit.map(|mut fit| {
                    fit.p_value =
                        least_of(visits.map(|visits| visits.p_value).into_iter().chain([fit.p_value]));
                    fit
                });
                if fit.is_some_and(|fit| !passes(&fit, alpha)) {
                    findings.extend(moves.worst_rows);
                }
                conclude(counts, fit, findings, alpha)
            }
            None => self.conclude_table(counts, table_test, findings, &evidence, alpha),
        };
        Ok(Judgement {
            samples: counts.samples,
            evidence: Some(evidence),
            notes,
            ..Judgement::new(&self.model, verdict)
        })
    }

    /// The fit of the shares, or else the verdict that says why there is none, if there is more to say
    /// than that the samples are too few.
    fn test_shares(
        &self,
        observed: &Observation,
        samples: u64,
        runs: u64,
        evidence: &mut Evidence,
    ) -> Result<Result<Fit, Option<Verdict>>> {
        let expectation = match &self.expected {
            Expected::Ambiguous => return Ok(Err(None)),
            Expected::Ends | Expected::Absorptions => {
                Expectation::independent(self.exact.clone(), samples as f64)
            }
            Expected::Visits(law) => match law.opening(samples / runs, runs) {
                Some(opening) => {
                    with_start_in_doubt(opening, self.chain.start(), (samples / runs) as f64, runs as f64)
                }
                None => {
                    let std_errors =
                        law.variances().into_iter().map(|variance| (variance / samples as f64).sqrt());
                    evidence.std_errors = Some(std_errors.collect());
                    let tested = law.test(observed, (samples / runs) as f64, runs as f64)?;
                    return Ok(tested.map_err(|too_short| Some(too_short.verdict())));
                }
            },
        };
        evidence.exact.clone_from(&expectation.shares);
        evidence.set_std_errors(&expectation);
        Ok(expectation.test(observed).ok_or(None))
    }

    fn conclude_table(
        &self,
        counts: &Counts,
        tested: Result<Fit, Option<Verdict>>,
        mut findings: Vec<Finding>,
        evidence: &Evidence,
        alpha: f64,
    ) -> Verdict {
        let seen = || (0..self.exact.len()).filter(|&state| evidence.estimate[state] > 0.0);
        let reachable = self.chain.reachable();
        findings.extend(seen().find(|&state| !reachable[state]).map(|state| {
            let message =
                format!("{} occurs, but the start never leads to it.", quoted(&self.chain.name(state)));
            Finding::new("impossible-outcome", message)
        }));
        match (&self.expected, tested) {
            (_, tested) if !findings.is_empty() => conclude(counts, tested.ok(), findings, alpha),
            (Expected::Ambiguous, _) => unsure(
                "The chain has several closed classes, so its table depends on how it was simulated. Give the path, or the states --after N steps.",
            ),
            (Expected::Absorptions, _) if seen().any(|state| self.exact[state] == 0.0) => unsure(
                "The table has states that a run only passes through. Give where the runs ended, the path, or the states --after N steps.",
            ),
            (Expected::Absorptions, _) if evidence.rows.len() == 1 => {
                unsure("Every run ends in the same state, so the table shows nothing. Give the path.")
            }
            (_, Err(Some(verdict))) => verdict,
            (_, tested) => {
                let fit = tested.ok();
                // The allowances for a path's start widen its expected scatter.
                let scatter = if matches!(self.expected, Expected::Visits(_)) { 0.25 } else { 1.0 };
                findings.extend(
                    fit.filter(|_| counts.runs == 1).and_then(|fit| too_good(fit.closeness(scatter), alpha)),
                );
                findings.extend(fit.filter(|fit| !passes(fit, alpha)).map(|_| furthest_off(evidence)));
                conclude(counts, fit, findings, alpha)
            }
        }
    }
}

fn unsure(summary: &str) -> Verdict {
    Verdict::new(Status::Inconclusive, summary)
}

/// The shares of short runs, which may or may not count the start: it is given half a visit, give or take one.
fn with_start_in_doubt(
    Visits { shares, covariance, .. }: Visits,
    start: usize,
    steps: f64,
    runs: f64,
) -> Expectation {
    let shares = DVector::from_vec(shares);
    let mut doubt = -&shares / (steps + 1.0);
    doubt[start] += 1.0 / (steps + 1.0);
    let covariance = covariance / runs + &doubt * doubt.transpose();
    Expectation::correlated((shares + doubt / 2.0).data.into(), covariance, steps * runs)
}

fn furthest_off(evidence: &Evidence) -> Finding {
    let distance = |state: usize| {
        (evidence.estimate[state] - evidence.exact[state]).powi(2)
            / (evidence.estimate[state] + evidence.exact[state])
    };
    let distances: Vec<f64> = (0..evidence.exact.len()).map(distance).collect();
    let worst = largest(&distances, 2).into_iter().map(|state| {
        let (seen, expected) = (percent(evidence.estimate[state]), percent(evidence.exact[state]));
        format!("{} has {seen} for an expected {expected}", quoted(&evidence.ids.of(state)))
    });
    Finding::new(
        "wrong-shares",
        format!("{}. The path itself would show which row is off.", listed(worst, "and")),
    )
}

impl Classes {
    /// The members of each closed class that the chain's start leads to.
    pub(crate) fn closed_ahead(&self, chain: &Chain) -> Vec<&[u32]> {
        let reachable = chain.reachable();
        self.closed()
            .map(|class| self.members(class))
            .filter(|members| reachable[members[0] as usize])
            .collect()
    }

    /// Whether each of the chain's states is in a closed class.
    pub(crate) fn closed_states(&self, chain: &Chain) -> Vec<bool> {
        (0..chain.states()).map(|state| self.is_closed(self.of(state))).collect()
    }
}
