//! Turns the typed results of studies into reports. All the wording for people is here.

pub(crate) mod chain;
pub(crate) mod check;
pub(crate) mod converge;
pub(crate) mod course;
pub(crate) mod duels;
pub(crate) mod export;
pub(crate) mod grade;
pub(crate) mod money;
pub(crate) mod monopoly;
pub(crate) mod outcomes;
pub(crate) mod pig;

use crate::model::Sampling;
use crate::model::prose::counted;
use crate::report::{Fact, Report};

/// Says how much was simulated, and from which seed. `noun` is what one sample is called.
pub(crate) fn add_sampling(report: &mut Report, sampling: &Sampling, noun: &str) {
    let size = match sampling.runs {
        1 => counted(sampling.samples, noun),
        runs => format!("{} of {}", counted(runs, "run"), counted(sampling.samples, noun)),
    };
    report
        .fact(
            Fact::new("samples", "Simulated", sampling.samples)
                .worded(format!("{size}, seed {}", sampling.seed)),
        )
        .fact(Fact::data("runs", sampling.runs))
        .fact(Fact::data("seed", sampling.seed.to_string()));
}
