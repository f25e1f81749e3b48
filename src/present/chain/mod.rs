//! Reports on a user's own chain. Each function adds to a report that [`heading`] has begun.

pub(crate) mod extras;
pub(crate) mod shares;
pub(crate) mod target;

use crate::exact::chain::{Classes, Method};
use crate::model::prose::{grouped, rounded};
use crate::model::{Chain, Number, Sampling};
use crate::report::{Chart, Column, Fact, Line, Report, Table};

/// The most states that are drawn as a diagram.
const MOST_DRAWN: usize = 15;

/// `file` names the chain, and `notes` say how it was read.
pub(crate) fn heading<P: Number>(file: &str, chain: &Chain<P>, notes: &[String]) -> Report {
    let mut report =
        Report::new(format!("The chain in {}", if file == "-" { "standard input" } else { file }));
    report
        .fact(Fact::new("states", "States", chain.states() as u64))
        .fact(Fact::new("transitions", "Transitions", chain.transitions() as u64))
        .fact(Fact::new("start", "Start", chain.name(chain.start()).into_owned()));
    for note in notes {
        report.note(note);
    }
    report
}

/// Adds the diagram of a small chain.
pub(crate) fn add_diagram<P: Number>(report: &mut Report, chain: &Chain<P>) {
    if chain.states() > MOST_DRAWN {
        return;
    }
    let label = |chance: &P| match chance.to_string() {
        short if short.len() <= 7 => short,
        _ => rounded(chance.to_f64(), 3),
    };
    let states = 0..chain.states();
    let arrows =
        states.clone().flat_map(|from| chain.row(from).map(move |(to, chance)| (from, to, label(chance))));
    report.chart(Chart::states("The chain", states.map(|state| chain.name(state)), arrows, chain.start()));
}

pub(crate) fn add_class_facts(report: &mut Report, classes: &Classes) {
    let closed: Vec<usize> = classes.closed().collect();
    report.fact(Fact::data("classes", classes.count() as u64)).fact(
        Fact::new("closed_classes", "Closed classes", closed.len() as u64).worded(format!(
            "{} of {}",
            grouped(closed.len()),
            grouped(classes.count())
        )),
    );
    if let [only] = closed[..] {
        report.fact(Fact::new("period", "Period", classes.period(only).map(|period| period as u64)));
    }
}

/// The classes are numbered from 1. People are spared the table if there is only one.
pub(crate) fn add_class_table<P: Number>(report: &mut Report, chain: &Chain<P>, classes: &Classes) {
    const LISTED: usize = 8;
    let members = |class| {
        let states = classes.members(class);
        let names = states.iter().take(LISTED).map(|&state| chain.name(state as usize));
        names.chain((states.len() > LISTED).then_some("…".into())).collect::<Vec<_>>().join(", ")
    };
    let all = || 0..classes.count();
    let table = Table::new("classes", "Communicating classes")
        .column(Column::new("class", "Class", 1..=classes.count() as u64))
        .column(Column::new("states", "States", all().map(|class| classes.members(class).len() as u64)))
        .column(Column::new("closed", "Closed", all().map(|class| classes.is_closed(class))))
        .column(Column::new(
            "period",
            "Period",
            all().map(|class| classes.period(class).map(|period| period as u64)),
        ))
        .column(Column::new("members", "Members", all().map(members)));
    report.table(if classes.count() == 1 { table.data_only() } else { table });
}

/// Says how the answer was found. `None` is by powers of the matrix.
fn add_method(report: &mut Report, method: Option<Method>) {
    let name = method.map_or("powers of the matrix".into(), |method| method.to_string());
    report.fact(Fact::new("method", "Method", name));
    if let Some(bound) = method.and_then(Method::error) {
        report.fact(Fact::data("error_bound", bound)).note(format!(
            "The chain is too large to eliminate, so these values are not exact: each is within a relative error of {}.",
            rounded(bound, 2)
        ));
    }
}

/// The heading of a column of answers, which are exact unless they were found by iteration.
fn exact_heading(method: Option<Method>) -> &'static str {
    if method.and_then(Method::error).is_some() { "Solved" } else { "Exact" }
}

pub(crate) fn add_path(report: &mut Report, chain: &Chain, sampling: &Sampling, path: &[usize]) {
    const STEPS_IN_THE_CHART: usize = 101;
    let points =
        (0..).zip(path).take(STEPS_IN_THE_CHART).map(|(step, &state)| (f64::from(step), state as f64));
    let table = Table::new("path", "")
        .column(Column::new("step", "Step", 0..path.len() as u64))
        .column(Column::picked("outcome", "State", chain.names.clone(), path.iter().copied()));
    super::add_sampling(report, sampling, "step");
    report
        .chart(
            Chart::lines("The opening of the path", [Line::new("Path", points)])
                .axes("Step", "Index of the state"),
        )
        .table(table);
}
