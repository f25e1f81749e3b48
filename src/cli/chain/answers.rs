//! The report of each verb: on a target if there is one, and otherwise on where the chain is.

use std::time::Instant;

use super::{ChainArgs, Question};
use crate::cli::options::{MILLION, Options};
use crate::exact::chain::classes;
use crate::input::number::FromText;
use crate::model::prose::quoted;
use crate::model::{Chain, Fraction, Number, Result};
use crate::present::chain::{self as present, extras, shares, target};
use crate::present::converge;
use crate::report::{Fact, Report};
use crate::study::chain::outcomes::Design;

impl ChainArgs {
    fn heading<P: Number>(&self, Question { chain, target, notes, .. }: &Question<P>) -> Report {
        let mut report = present::heading(&self.matrix.display().to_string(), chain, notes);
        target.iter().for_each(|target| target::add_question(&mut report, chain, target));
        if self.start.is_none() && chain.states() > 1 && chain.is_absorbing(chain.start()) {
            let start = quoted(&chain.name(chain.start()));
            report.note(format!(
                "The chain starts at {start}, which it never leaves. --start picks another state."
            ));
        }
        report
    }

    pub(super) fn solve<P: FromText>(&self, options: &Options) -> Result<Report> {
        let (question, read_seconds) = timed(|| self.read::<P>())?;
        let (chain, mut report) = (&question.chain, self.heading(&question));
        present::add_diagram(&mut report, chain);
        self.add_extras(&mut report, chain)?;
        let solve_seconds = if let Some(target) = &question.target {
            let (reach, seconds) = timed(|| chain.reach(target))?;
            target::add_reach(&mut report, chain, &reach);
            seconds
        } else if let Some(steps) = self.after {
            let (chances, seconds) = timed(|| chain.after(steps))?;
            shares::add_after(&mut report, chain, &classes(chain), steps, &chances.0);
            seconds
        } else {
            let (solved, seconds) = timed(|| chain.long_run())?;
            shares::add_long_run(&mut report, chain, &solved.0);
            seconds
        };
        if self.timings {
            report.fact(Fact::new("read_seconds", "Seconds reading", read_seconds));
            report.fact(Fact::new("solve_seconds", "Seconds solving", solve_seconds));
        }
        if options.samples.or(options.runs).is_some() {
            report.note("Nothing is simulated, so -n and -k change nothing. --after N gives the distribution after N steps.");
        }
        Ok(report)
    }

    /// They come first, so that CSV gives the table that was asked for.
    fn add_extras<P: Number>(&self, report: &mut Report, chain: &Chain<P>) -> Result<()> {
        if self.mixing {
            extras::add_mixing(report, chain.to_floats().mixing()?);
        }
        if self.fundamental {
            extras::add_fundamental(report, chain, chain.fundamental_matrix()?);
        }
        if self.passage_times {
            extras::add_passage_times(report, chain, &chain.passage_times()?);
        }
        Ok(())
    }

    pub(super) fn simulate(&self, options: &Options) -> Result<Report> {
        options.refuse_fractions("a simulation")?;
        let question = self.read::<f64>()?;
        let (chain, sampling) = (&question.chain, options.sampling(MILLION, 1)?);
        let mut report = self.heading(&question);
        if options.path {
            let steps = self.after.or(self.within).unwrap_or(sampling.samples);
            let mut path = chain.path(steps, sampling.seed)?;
            let targets = question.target.as_ref().map_or(&[][..], |target| &target.states);
            if let Some(arrival) = path.iter().position(|state| targets.binary_search(state).is_ok()) {
                path.truncate(arrival + 1);
            }
            let played = sampling.part(path.len() as u64 - 1, 1, sampling.seed);
            present::add_path(&mut report, chain, &played, &path);
        } else if let Some(target) = &question.target {
            target::add_runs(&mut report, &sampling);
            target::add_estimate(&mut report, &chain.simulate_reach(target, &sampling)?, None, chain.start());
        } else {
            let design = Design::of(chain, self.after);
            let simulated = chain.simulate_by(design, &sampling)?;
            shares::add_simulated(&mut report, chain, design, &sampling, &simulated);
        }
        present::add_diagram(&mut report, chain);
        Ok(report)
    }

    /// `exact` is the same question in fractions, if they were asked for.
    pub(super) fn compare(
        &self,
        question: &Question<f64>,
        exact: Option<&Question<Fraction>>,
        options: &Options,
    ) -> Result<Report> {
        let (chain, sampling, mut report) =
            (&question.chain, options.sampling(MILLION, 1)?, self.heading(question));
        if let Some(target) = &question.target {
            let fractions = exact.and_then(|exact| Some((&exact.chain, exact.target.as_ref()?)));
            let fractions = fractions.map(|(chain, target)| Ok((chain, chain.reach(target)?))).transpose()?;
            let compared = chain.compare_reach(target, &sampling)?;
            target::add_runs(&mut report, &sampling);
            match fractions {
                Some((chain, reach)) => target::add_reach(&mut report, chain, &reach),
                None => target::add_reach(&mut report, chain, &compared.exact),
            }
            if let Some(estimate) = &compared.estimate {
                target::add_estimate(&mut report, estimate, Some(&compared.exact), chain.start());
            }
            report.fact(Fact::new("alpha", "False-alarm rate", sampling.alpha)).verdict(compared.verdict);
        } else {
            let design = Design::of(chain, self.after);
            if design == Design::Paths && sampling.runs > 1 {
                options.refuse_fractions("paths of a fixed length, only for the long run")?;
            }
            let fractions = exact.map(|Question { chain, .. }| match self.after {
                Some(steps) => chain.after(steps),
                None => Ok(chain.long_run()?.distribution()),
            });
            let (fractions, compared) = (fractions.transpose()?, chain.compare_by(design, &sampling)?);
            shares::add_compared(&mut report, chain, design, &sampling, &compared, fractions.as_ref());
        }
        present::add_diagram(&mut report, chain);
        Ok(report)
    }

    pub(super) fn converge(&self, options: &Options) -> Result<Report> {
        options.refuse_fractions("a convergence study")?;
        let question = self.read::<f64>()?;
        let (chain, sampling) = (&question.chain, options.rising_sampling()?);
        let convergence = match &question.target {
            Some(target) => chain.converge_reach(target, &sampling)?,
            None => chain.converge_by(Design::of(chain, self.after), &sampling)?,
        };
        Ok(converge::add(self.heading(&question), &sampling, &convergence))
    }
}

/// A result, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed().as_secs_f64()))
}
