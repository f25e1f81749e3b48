//! The report on one student.

use super::{Graded, Part};
use crate::model::Verdict;
use crate::model::prose::listed;
use crate::report::{Column, Fact, Report, Style, Table};
use crate::verbs::check::add_judgement;

/// `command` repeats the verdict.
pub(crate) fn student(title: String, graded: &Graded, seed: Option<u64>, command: Option<&str>) -> Report {
    let mut report = Report::new(title);
    report.verdict_first = true;
    report.verdict(graded.verdict());
    if !graded.lines.is_empty() {
        report.preformatted(&graded.lines).fact(Fact::data("lines", graded.lines.clone()));
    }
    report
        .fact(graded.file.clone().map(|file| Fact::new("file", "File", file)))
        .fact(seed.map(|seed| Fact::new("seed", "Seed", seed.to_string())));
    report.fact(graded.required_run().map(|&(_, is_it)| Fact::data("required_seed", is_it)));
    match graded.deciding_part() {
        Some(part) => {
            // A pass needs no table of forty squares to justify it.
            let mut judgement = part.judgement.clone();
            judgement.evidence =
                judgement.evidence.filter(|_| command.is_none() || !judgement.verdict.is_consistent());
            judgement.edits_of_the_game = judgement.edits_of_the_game.filter(|_| command.is_none());
            add_judgement(&mut report, &judgement, graded.alpha);
        }
        None if graded.alpha == 0.0 => {}
        None => _ = report.fact(Fact::new("alpha", "False-alarm rate", graded.alpha)),
    }
    if graded.parts.len() > 1 {
        report.table(runs(&graded.parts));
    }
    if let Some(command) = command {
        report.paragraph("This command repeats the check:").preformatted(command);
    }
    for note in notes(graded) {
        report.note(note);
    }
    report
}

/// A student's mark, out of so many points.
pub(crate) fn points(mark: Option<f64>, points: f64) -> Fact {
    let wording = mark.map_or("left for the grader".into(), |mark| format!("{mark} of {points}"));
    Fact::new("points", "Points", mark).worded(wording)
}

fn runs(parts: &[Part]) -> Table {
    let verdicts = || parts.iter().map(|part| &part.judgement.verdict);
    Table::new("runs", "Every run")
        .column(Column::new("run", "Run", parts.iter().map(|part| part.name.clone())))
        .column(Column::new("samples", "Samples", parts.iter().map(|part| part.judgement.samples)))
        .column(Column::new("status", "Status", verdicts().map(|verdict| verdict.status)))
        .column(Column::new("finding", "Finding", verdicts().map(|verdict| findings_cell(verdict, " "))))
        .column(p_values(verdicts()))
}

/// People are not shown the column if no verdict rests on a test.
pub(super) fn p_values<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> Column {
    let p_values: Vec<Option<f64>> = verdicts.map(|verdict| verdict.p_value).collect();
    let is_empty = p_values.iter().all(Option::is_none);
    let column = Column::new("p_value", "p", p_values).style(Style::PValue);
    if is_empty { column.data_only() } else { column }
}

pub(super) fn notes(graded: &Graded) -> Vec<String> {
    let mut notes = graded.deciding_part().map_or_else(Vec::new, |part| part.judgement.notes.clone());
    notes.extend(graded.notes.iter().cloned());
    notes.extend(departures(graded).map(|how| {
        format!("The format departs from the assignment, which does not affect the verdict. {how}")
    }));
    notes.extend(
        (!graded.ignored.is_empty()).then(|| format!("Ignored: {}.", listed(&graded.ignored, "and"))),
    );
    notes
}

pub(super) fn departures(graded: &Graded) -> Option<String> {
    (!graded.departures.is_empty()).then(|| graded.departures.join(" "))
}

/// The ids of a verdict's findings, each once.
pub(super) fn finding_ids(verdict: &Verdict) -> Vec<&'static str> {
    let mut ids: Vec<_> = verdict.findings.iter().map(|finding| finding.id).collect();
    ids.dedup();
    ids
}

/// The same as one cell of a table.
pub(super) fn findings_cell(verdict: &Verdict, separator: &str) -> Option<String> {
    (!verdict.findings.is_empty()).then(|| finding_ids(verdict).join(separator))
}
