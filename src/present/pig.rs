//! Reports on a turn of Pig.

use super::outcomes::{Outcomes, conclude};
use crate::compare::{Comparison, Expectation};
use crate::model::prose::listed;
use crate::model::{Distribution, Fraction, Names, Pig, Sampling, Tally};
use crate::report::{Fact, Report};

pub(crate) fn heading(pig: &Pig) -> Report {
    let mut report = Report::new(pig.to_string());
    report.fact(Fact::data("hold", pig.hold)).fact(Fact::data("sides", pig.sides));
    report
}

pub(crate) fn solved(pig: &Pig, exact: &Distribution, fractions: Option<&Distribution<Fraction>>) -> Report {
    let (mut report, scores) = (heading(pig), scores(pig));
    let exact = &fractions.map_or_else(|| exact.clone(), Distribution::to_floats);
    add_exact_facts(&mut report, pig, exact, fractions);
    report
        .chart(scores.chart(Some(("Exact", &exact.0)), None))
        .table(scores.exact_table("Exact", &exact.0, fractions));
    report
}

pub(crate) fn simulated(pig: &Pig, sampling: &Sampling, tally: &Tally) -> Report {
    let (mut report, scores, shares) = (heading(pig), scores(pig), tally.shares());
    let scatter = Expectation::independent(shares.clone(), sampling.total() as f64);
    let std_errors: Vec<f64> = (0..shares.len()).map(|score| scatter.std_error(score)).collect();
    super::add_sampling(&mut report, sampling, "turn");
    report
        .fact(Fact::new("estimated_mean", "Mean score", Distribution(shares.clone()).mean()))
        .chart(scores.chart(None, Some((&shares, &std_errors))))
        .table(scores.estimate_table(tally, &std_errors));
    report
}

pub(crate) fn compared(
    pig: &Pig,
    sampling: &Sampling,
    compared: &Comparison,
    fractions: Option<&Distribution<Fraction>>,
) -> Report {
    let (mut report, scores) = (heading(pig), scores(pig));
    super::add_sampling(&mut report, sampling, "turn");
    add_exact_facts(&mut report, pig, &compared.exact, fractions);
    report
        .fact(Fact::data("estimated_mean", Distribution(compared.tally.shares()).mean()))
        .chart(scores.comparison_chart("Exact", compared))
        .table(scores.comparison_table("Exact", compared, fractions));
    conclude(&mut report, compared, sampling.alpha);
    report
}

/// The table that the course asks for: only the scores that occurred, to six decimals.
pub(crate) fn course_table(scores: &Tally) -> String {
    let rows = scores.shares().into_iter().enumerate().filter(|&(_, share)| share > 0.0);
    rows.fold("Score\tEstimated Probability\n".into(), |table, (score, share)| {
        table + &format!("{score}\t{share:.6}\n")
    })
}

fn scores(pig: &Pig) -> Outcomes {
    Outcomes { noun: "Score", rows: pig.scores(), ids: Names::Numbered(0), names: None }
}

fn add_exact_facts(
    report: &mut Report,
    pig: &Pig,
    exact: &Distribution,
    fractions: Option<&Distribution<Fraction>>,
) {
    let best = pig.best_holds();
    report
        .fact(Fact::new("mean", "Mean score", exact.mean()))
        .fact(fractions.and_then(|fractions| Fact::fraction("mean", "As a fraction", &fractions.mean())))
        .fact(Fact::new("sd", "Standard deviation", exact.std_dev()))
        .fact(
            Fact::new("best_hold", "Best hold value", *best.start())
                .worded(format!("{} tie", listed(best.clone(), "and"))),
        )
        .fact(Fact::data("last_best_hold", *best.end()));
    if pig.scores().iter().any(|&score| exact.0[score] < f64::MIN_POSITIVE) {
        report.note("Some scores can occur but are too unlikely for a float, which shows 0. --fractions has them exactly.");
    }
}
