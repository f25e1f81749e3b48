//! Holds a simulation of where a chain is against the exact answer, with the test that suits its [`Design`].

use super::means::{Mean, Total};
use super::outcomes::{Design, Simulated};
use crate::compare::tails::least_of;
use crate::compare::{Comparison, Expectation, Observation};
use crate::diagnose::chain::PathLaw;
use crate::exact::chain::{Classes, LongRun, Method, classes, long_run, reach, visit_covariance};
use crate::exact::visits::Visits;
use crate::model::prose::counted;
use crate::model::{Chain, Distribution, Error, ErrorKind, Result, Sampling, Status, Tally, Verdict};
use crate::study::converge::Convergence;

/// The share of the runs that may end in classes where the path is too short for a test.
const MOST_UNTESTED: f64 = 0.01;

/// A [`Comparison`], with what only some designs have.
#[derive(Clone, Debug)]
pub(crate) struct Compared {
    /// Its tally is empty if the runs did not finish.
    pub(crate) comparison: Comparison,
    pub(crate) classes: Classes,
    /// `None` is by powers of the matrix.
    pub(crate) method: Option<Method>,
    pub(crate) run_sd: Option<Vec<f64>>,
    /// Whether the exact shares are those of the first steps, and not of the long run.
    pub(crate) is_opening: bool,
    /// The steps until a closed class: exact and simulated.
    pub(crate) steps: Option<(f64, Mean)>,
}

impl Chain {
    /// Simulates, and holds the counts against the long run. The test allows for the correlation
    /// along a path, and the verdict is inconclusive if the path is too short to mix.
    ///
    /// ```
    /// use longrun::{Chain, Sampling, Status};
    ///
    /// let sticky = Chain::from_matrix([[0.999, 0.001], [0.002, 0.998]])?;
    /// let status = |steps| Ok(sticky.compare(&Sampling::new(steps)?.with_seed(7))?.verdict().status);
    /// assert_eq!([status(10_000)?, status(1_000_000)?], [Status::Inconclusive, Status::Consistent]);
    /// # Ok::<(), longrun::Error>(())
    /// ```
    pub fn compare(&self, sampling: &Sampling) -> Result<Comparison> {
        Ok(self.compare_by(Design::of(self, None), sampling)?.comparison)
    }

    /// Plays a run of so many steps for each sample, and holds their ends against [`after`](Self::after).
    pub fn compare_after(&self, steps: u64, sampling: &Sampling) -> Result<Comparison> {
        Ok(self.compare_by(Design::After(steps), sampling)?.comparison)
    }

    /// The error of [`simulate`](Self::simulate) at sample sizes rising to that of `sampling`. The
    /// predicted error is NaN if a closed class has more than 2,000 states.
    pub fn converge(&self, sampling: &Sampling) -> Result<Convergence> {
        self.converge_by(Design::of(self, None), sampling)
    }

    pub(crate) fn compare_by(&self, design: Design, sampling: &Sampling) -> Result<Compared> {
        let samples = sampling.total() as f64;
        if let Design::After(steps) = design {
            let exact = self.after(steps)?;
            let expectation = Expectation::independent(exact.0.clone(), samples);
            let comparison = match self.simulate_by(design, sampling) {
                Ok(simulated) => Comparison::new(exact, simulated.tally, &expectation, sampling.alpha),
                Err(error) => unfinished(exact.0, error)?,
            };
            return Ok(Compared::new(comparison, classes(self), None));
        }
        let solved = long_run(self)?;
        let compared = |comparison| Compared::new(comparison, solved.classes.clone(), Some(solved.method));
        match self.simulate_by(design, sampling) {
            Ok(Simulated { tally, run_sd, .. }) if design == Design::Paths => {
                let (comparison, is_opening) = self.compare_paths(&solved, tally, sampling)?;
                Ok(Compared { run_sd, is_opening, ..compared(comparison) })
            }
            Ok(simulated) => {
                let (verdict, steps) = self.judge_absorption(&solved, &simulated, sampling)?;
                let variances = self.variances(&solved);
                Ok(Compared {
                    steps,
                    ..compared(comparison(&solved.shares, &variances, simulated.tally, verdict))
                })
            }
            Err(error) => Ok(compared(unfinished(solved.shares.clone(), error)?)),
        }
    }

    /// Also says whether the runs were short enough to be held against the exact law of their first steps.
    fn compare_paths(
        &self,
        solved: &LongRun<f64>,
        tally: Tally,
        sampling: &Sampling,
    ) -> Result<(Comparison, bool)> {
        let (steps, runs, observed) =
            (sampling.samples as f64, sampling.runs as f64, Observation::from(&tally));
        let law = PathLaw::new(self, solved);
        if let Some(Visits { shares, covariance, .. }) =
            law.as_ref().ok().and_then(|law| law.opening(sampling.samples, sampling.runs))
        {
            let expectation = Expectation::correlated(shares.clone(), covariance / runs, steps * runs);
            return Ok((Comparison::new(Distribution(shares), tally, &expectation, sampling.alpha), true));
        }
        let variances = law.as_ref().map_or(vec![f64::NAN; self.states()], PathLaw::variances);
        let verdict = match law.and_then(|law| law.test(&observed, steps, runs)) {
            Ok(Ok(fit)) => Verdict::of_test(fit.p_value, sampling.alpha),
            Ok(Err(too_short)) => too_short.verdict(),
            Err(error) => declined(error)?,
        };
        Ok((comparison(&solved.shares, &variances, tally, verdict), false))
    }

    /// Tests which class caught the runs, how long they took, and the path within each class.
    fn judge_absorption(
        &self,
        solved: &LongRun<f64>,
        simulated: &Simulated,
        sampling: &Sampling,
    ) -> Result<(Verdict, Option<(f64, Mean)>)> {
        let (closed, runs) = (solved.classes.closed_ahead(self), sampling.total() as f64);
        let by_class = |value: &dyn Fn(usize) -> f64| -> Vec<f64> {
            closed.iter().map(|members| members.iter().map(|&state| value(state as usize)).sum()).collect()
        };
        let mut p_values = Vec::new();
        if closed.len() > 1 {
            let catches = Observation::exactly(by_class(&|state| simulated.entries.count(state) as f64));
            let expected = Expectation::independent(by_class(&|state| solved.shares[state]), runs);
            p_values.push(expected.test(&catches).map(|fit| fit.p_value));
        }

        let stops = solved.classes.closed_states(self);
        let means = reach(self, &stops, None)?.steps;
        let total = Total::new(self, &stops, |_| 1.0, &means)?;
        let steps = simulated.steps.map(|steps| Mean { std_error: total.std_error(runs), ..steps });
        p_values.extend(steps.map(|steps| total.test(steps.estimate, runs, sampling.alpha)));

        let mut untested = 0;
        for members in closed.iter().filter(|members| members.len() > 1) {
            let (inside, catch) = self.entered(members, &simulated.entries);
            let visits = members.iter().map(|&state| simulated.tally.count(state as usize) as f64).collect();
            let law = PathLaw::new(&inside, &long_run(&inside)?);
            match law.and_then(|law| law.test(&Observation::exactly(visits), catch as f64, 1.0)) {
                Ok(Ok(fit)) => p_values.push(Some(fit.p_value)),
                _ => untested += catch,
            }
        }
        p_values.extend((untested as f64 > MOST_UNTESTED * runs).then_some(None));
        Ok((combined(&p_values, sampling), means[self.start].zip(steps)))
    }

    pub(crate) fn converge_by(&self, design: Design, sampling: &Sampling) -> Result<Convergence> {
        let (variances, exact) = match design {
            Design::After(steps) => (vec![1.0; self.states()], self.after(steps)?),
            _ => long_run(self).map(|solved| (self.variances(&solved), Distribution(solved.shares)))?,
        };
        Convergence::measure(&exact, sampling, |part| {
            let square = |(&variance, &share): (&f64, &f64)| {
                let of_one_draw = share * (1.0 - share).max(0.0);
                // However short a path is, its share varies no more than one draw does.
                let of_one_run = match design {
                    Design::After(_) => of_one_draw / part.samples as f64,
                    _ => (variance / part.samples as f64).clamp(0.0, of_one_draw),
                };
                of_one_run / part.runs as f64
            };
            Ok((self.simulate_by(design, part)?.tally, variances.iter().zip(&exact.0).map(square).collect()))
        })
    }

    /// The limit of n times the variance of each share, which varies with its class's catch and with the
    /// path inside the class.
    fn variances(&self, solved: &LongRun<f64>) -> Vec<f64> {
        let mut variances = vec![0.0; self.states()];
        for members in solved.classes.closed_ahead(self) {
            let catch = members.iter().map(|&state| solved.shares[state as usize]).sum::<f64>().min(1.0);
            let class = solved.classes.of(members[0] as usize);
            let covariance = (members.len() > 1).then(|| visit_covariance(self, solved, class));
            for (place, &state) in members.iter().enumerate() {
                let inside = match &covariance {
                    None => 0.0,
                    Some(Ok(covariance)) => covariance[(place, place)].max(0.0),
                    Some(Err(_)) => f64::NAN,
                };
                variances[state as usize] =
                    catch * (inside + (1.0 - catch) * solved.stationary[state as usize].powi(2));
            }
        }
        variances
    }
}

impl Compared {
    fn new(comparison: Comparison, classes: Classes, method: Option<Method>) -> Self {
        Self { comparison, classes, method, run_sd: None, is_opening: false, steps: None }
    }
}

fn comparison(exact: &[f64], variances: &[f64], tally: Tally, verdict: Verdict) -> Comparison {
    let samples = tally.total() as f64;
    let std_errors = variances.iter().map(|variance| (variance / samples).sqrt()).collect();
    Comparison { exact: Distribution(exact.to_vec()), tally, std_errors, verdict }
}

fn unfinished(exact: Vec<f64>, error: Error) -> Result<Comparison> {
    Ok(comparison(&exact, &vec![f64::NAN; exact.len()], Tally::empty(exact.len()), declined(error)?))
}

/// The verdict where the simulator or a solver has given up. Any other error is passed on.
pub(super) fn declined(error: Error) -> Result<Verdict> {
    if error.kind() != ErrorKind::Unsure {
        return Err(error);
    }
    let remedy = error.remedy().map_or(String::new(), |remedy| format!(" To get one, {remedy}."));
    Ok(Verdict::new(Status::Inconclusive, format!("There is no verdict, since {}.{remedy}", error.cause())))
}

/// One verdict from several tests of independent runs. A test that had too few runs is `None`.
pub(super) fn combined(p_values: &[Option<f64>], sampling: &Sampling) -> Verdict {
    let verdict = Verdict::of_test(least_of(p_values.iter().flatten().copied()), sampling.alpha);
    if verdict.is_consistent() && p_values.contains(&None) {
        let runs = counted(sampling.total(), "run");
        let summary =
            format!("The answer hangs on events too rare or too slow to be judged from {runs}. Use more.");
        return Verdict::new(Status::Inconclusive, summary);
    }
    verdict
}
