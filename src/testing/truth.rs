//! The exact answers that a check can be held against, each with the judge that the command uses.

use crate::compare::{Expectation, Fit, Observation};
use crate::diagnose::chain::{ChainJudge, PathLaw};
use crate::diagnose::conclusion::conclude;
use crate::diagnose::counts::{Counts, Samples, observe};
use crate::diagnose::monopoly::{MonopolyJudge, Pooled, Theory, Unsettled};
use crate::diagnose::pig::{LeftOut, PigJudge};
use crate::diagnose::{Claim, Evidence, Judgement};
use crate::exact::chain::long_run;
use crate::input::submission::Sample;
use crate::model::{Chain, Distribution, Monopoly, Names, Pig, Result};

/// What a [`Check`](super::Check) can be held against. No other type can implement it.
///
/// A [`Pig`] or a [`Monopoly`] also has its known mistakes named, and a [`Chain`] the row that is off.
pub trait Exact: Solved {}

/// Not exported, which seals [`Exact`].
pub trait Solved {
    #[doc(hidden)]
    fn truth(&self) -> Result<Truth>;
}

type JudgeOf = Box<dyn Fn(Sample, f64) -> Result<Judgement> + Send + Sync>;
type FitOf = Box<dyn Fn(&Observation, f64) -> Option<Fit> + Send + Sync>;

pub struct Truth {
    pub(super) shares: Vec<f64>,
    /// Where a path starts. Independent samples have no start.
    pub(super) start: Option<usize>,
    /// The number that the judge knows each outcome by, where that is not its index.
    labels: Option<Vec<i64>>,
    judge: JudgeOf,
    fit: FitOf,
}

impl Truth {
    fn independent(shares: Vec<f64>, judge: JudgeOf) -> Self {
        let exact = shares.clone();
        let fit = move |observed: &Observation, samples| {
            Expectation::independent(exact.clone(), samples).test(observed)
        };
        Self { shares, start: None, labels: None, judge, fit: Box::new(fit) }
    }

    pub(super) fn of_game(game: &Monopoly, unsettled: Unsettled) -> Result<Self> {
        let (theory, judge) = (
            Theory::of(&unsettled.widest(game))?,
            MonopolyJudge::new(game.clone(), unsettled, Claim::default()),
        );
        let shares = theory.long_run().0;
        let fit = move |observed: &Observation, samples: f64| {
            let game = Pooled { steps: samples as u64, count: 1.0, shuffles: 1 };
            theory.expect(&theory.visits(game.steps).ok()?, game).test(observed)
        };
        let judge = Box::new(move |sample, alpha| judge.judge(&[sample], None, alpha));
        Ok(Self { shares, start: Some(0), labels: None, judge, fit: Box::new(fit) })
    }

    pub(super) fn label(&self, outcome: i64) -> i64 {
        let Some(labels) = &self.labels else { return outcome };
        usize::try_from(outcome).ok().and_then(|index| labels.get(index)).copied().unwrap_or(i64::MAX)
    }

    pub(super) fn judge(&self, sample: Sample, alpha: f64) -> Result<Judgement> {
        (self.judge)(sample, alpha)
    }

    /// The test of the counts alone, if there are enough for one.
    pub(super) fn fit(&self, observed: &Observation, samples: f64) -> Option<Fit> {
        (self.fit)(observed, samples)
    }
}

impl Exact for Distribution {}
impl Solved for Distribution {
    fn truth(&self) -> Result<Truth> {
        let exact = self.clone();
        Ok(Truth::independent(
            self.0.clone(),
            Box::new(move |sample, alpha| Ok(judge_independent(&exact, &sample, alpha))),
        ))
    }
}

impl Exact for Pig {}
impl Solved for Pig {
    fn truth(&self) -> Result<Truth> {
        let judge = PigJudge::new(*self, LeftOut::default(), Claim::default());
        Ok(Truth::independent(
            self.distribution().0,
            Box::new(move |sample, alpha| judge.judge(&[sample], None, alpha)),
        ))
    }
}

impl Exact for Monopoly {}
impl Solved for Monopoly {
    fn truth(&self) -> Result<Truth> {
        Truth::of_game(self, Unsettled::default())
    }
}

impl Exact for Chain {}
impl Solved for Chain {
    fn truth(&self) -> Result<Truth> {
        let (solved, judge) =
            (long_run(self)?, ChainJudge::new(self.clone(), "the chain", None, Claim::default())?);
        // With several closed classes ahead, one path's shares converge to no single answer.
        let law = (solved.classes.closed_ahead(self).len() == 1)
            .then(|| PathLaw::new(self, &solved))
            .transpose()?;
        Ok(Truth {
            shares: solved.shares,
            start: Some(self.start()),
            labels: (0..self.states()).map(|state| self.name(state).parse().ok()).collect(),
            judge: Box::new(move |sample, alpha| judge.judge(&sample, alpha)),
            fit: Box::new(move |observed, samples| law.as_ref()?.test(observed, samples, 1.0).ok()?.ok()),
        })
    }
}

fn judge_independent(exact: &Distribution, sample: &Sample, alpha: f64) -> Judgement {
    let counts = match sample {
        Sample::Table(table) => Counts::of_table(table, &Claim::default(), Samples::Independent),
        _ => Counts::of_sequences(sample.sequence(), Samples::Independent),
    };
    let (index, samples) = (|outcome| usize::try_from(outcome).ok(), counts.samples.unwrap_or(0));
    let (shares, expectation) =
        (counts.arranged(exact.0.len(), index), Expectation::independent(exact.0.clone(), samples as f64));
    let impossible = counts.impossible(
        "Outcome",
        |outcome| index(outcome).is_some_and(|at| exact.probability(at) > 0.0),
        "",
    );
    let rows = (0..shares.len()).filter(|&at| exact.0[at] > 0.0 || shares[at].value > 0.0).collect();
    let mut evidence = Evidence::new("Outcome", rows, Names::Numbered(0), &exact.0, &shares);
    evidence.set_std_errors(&expectation);
    let verdict =
        conclude(&counts, expectation.test(&observe(&shares, samples)), Vec::from_iter(impossible), alpha);
    Judgement {
        samples: counts.samples,
        evidence: Some(evidence),
        ..Judgement::new("the distribution", verdict)
    }
}
