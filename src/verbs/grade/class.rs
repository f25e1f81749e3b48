//! The report on a whole class.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::gradebook::{Marking, gradebook};
use super::graded::{is_fault, severity};
use super::student::{departures, finding_ids, findings_cell, notes, p_values};
use super::{Graded, GradedClass};
use crate::model::prose::{counted, listed};
use crate::model::{Status, Verdict};
use crate::report::{Chart, Column, Estimates, Fact, Report, Style, Table};

/// The whole class, worst first. `command` gives what repeats a student's verdict.
pub(crate) fn class(
    title: String,
    class: &GradedClass,
    marking: Option<&Marking>,
    seed: Option<u64>,
    command: impl Fn(&Graded) -> Option<String>,
) -> Report {
    let mut students: Vec<(&Graded, Verdict)> =
        class.students.iter().map(|one| (one, one.verdict())).collect();
    students.sort_by(|(one, ours), (other, theirs)| {
        let p_value = |verdict: &Verdict| verdict.p_value.filter(|_| !verdict.is_consistent()).unwrap_or(0.0);
        (severity(theirs.status).cmp(&severity(ours.status)))
            .then(p_value(ours).total_cmp(&p_value(theirs)))
            .then(one.name.cmp(&other.name))
    });
    let mut report = Report::new(title);
    report
        .fact(Fact::new("students", "Students", students.len()))
        .fact(
            Fact::new("alpha", "False-alarm rate", class.alpha)
                .worded(format!("{} for the whole class", class.alpha)),
        )
        .fact(Fact::data("student_alpha", class.student_alpha))
        .fact(seed.map(|seed| Fact::new("seed", "Seed", seed.to_string())))
        .table(submissions(&students, marking));
    report.gradebook = marking.map(|marking| gradebook(&class.students, marking));
    add_mistakes(&mut report, &students);
    add_reasons(&mut report, &students);
    add_ignored(&mut report, class);
    if let Some(note) = off_roster(class) {
        report.note(note);
    }
    for (graded, verdict) in &students {
        let details = [graded.lines.clone()].into_iter().chain(notes(graded)).chain(command(graded));
        // An autograder knows a case by its status alone.
        let status = if graded.may_have_work { Status::Inconclusive } else { verdict.status };
        report.case(
            &graded.name,
            Verdict { status, ..verdict.clone() },
            details.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
        );
    }
    report.verdict(overall(&students));
    report
}

/// What a gradebook cannot say of itself.
pub(crate) fn left_to_do(class: &GradedClass, marking: &Marking) -> Vec<String> {
    let unmarked = names_of(class, |graded| graded.mark(marking.points).is_none());
    let unknown = names_of(class, |graded| graded.enrolled.is_none());
    let notes = [
        unmarked.map(|names| format!("left for you to mark: {names}; another --format says why")),
        unknown.map(|names| format!("with no Canvas id, and so for you to match when you import: {names}")),
    ];
    notes.into_iter().flatten().collect()
}

fn off_roster(class: &GradedClass) -> Option<String> {
    names_of(class, |graded| graded.is_off_roster).map(|names| format!("Not matched to the roster: {names}."))
}

fn names_of(class: &GradedClass, is_one: impl Fn(&Graded) -> bool) -> Option<String> {
    let names: Vec<&String> = class.students.iter().filter(|one| is_one(one)).map(|one| &one.name).collect();
    (!names.is_empty()).then(|| some_of(&names))
}

fn submissions(students: &[(&Graded, Verdict)], marking: Option<&Marking>) -> Table {
    let (graded, verdicts) = (|| students.iter().map(|one| one.0), || students.iter().map(|one| &one.1));
    let first_ids = verdicts().map(|verdict| verdict.findings.first().map(|finding| finding.id));
    let findings = |separator| verdicts().map(move |verdict| findings_cell(verdict, separator));
    let counts = graded()
        .map(|one| (!one.departures.is_empty()).then(|| counted(one.departures.len() as u64, "departure")));
    let marks = || graded().map(|one| marking.and_then(|marking| one.mark(marking.points)));
    let seeded = || graded().map(|one| one.required_run().map(|&(_, is_it)| is_it));
    // People see a column only if it has something to say.
    let shown = |heading: &str, cells: Vec<Option<String>>| {
        cells.iter().any(Option::is_some).then(|| Column::new("", heading, cells).people_only())
    };
    let ticks = |flags: Vec<Option<bool>>| {
        flags.iter().map(|&flag| (flag == Some(true)).then(|| "yes".into())).collect()
    };
    let required = graded().find_map(Graded::required_run).map_or("", |(run, _)| run);
    Table::new("submissions", "")
        .column(Column::new("name", "Student", graded().map(|one| one.name.clone())))
        .column(shown("Id", graded().map(|one| one.id.clone()).collect()))
        .column(shown("Late", ticks(graded().map(|one| one.is_late).collect())))
        .column(marking.map(|_| {
            Column::new("", "Points", marks().map(|mark| mark.map(|mark| mark.to_string())))
                .style(Style::Decimals(0))
                .people_only()
        }))
        .column(Column::new("status", "Status", verdicts().map(|verdict| verdict.status)))
        .column(Column::new("finding", "", first_ids).data_only())
        .column(Column::new("", "Finding", findings(", ")).people_only())
        .column(p_values(verdicts()))
        .column(shown("Format", counts.collect()))
        .column(shown(required, ticks(seeded().collect())))
        .column(Column::new("findings", "", findings(" ")).data_only())
        .column(Column::new("summary", "", verdicts().map(|verdict| verdict.summary.clone())).data_only())
        .column(Column::new("format", "", graded().map(departures)).data_only())
        .column(Column::new("file", "", graded().map(|one| one.file.clone())).data_only())
        .column(Column::new("id", "", graded().map(|one| one.id.clone())).data_only())
        .column(Column::new("late", "", graded().map(|one| one.is_late)).data_only())
        .column(Column::new("points", "", marks()).data_only())
        .column(Column::new("required_seed", "", seeded()).data_only())
        .uncut()
}

fn add_mistakes(report: &mut Report, students: &[(&Graded, Verdict)]) {
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    for id in students.iter().flat_map(|(_, verdict)| causes(verdict)) {
        *counts.entry(id.into()).or_default() += 1;
    }
    let mut counts: Vec<(String, u64)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let (ids, counts): (Vec<String>, Vec<u64>) = counts.into_iter().unzip();
    let table = Table::new("mistakes", "The commonest mistakes")
        .column(Column::new("finding", "Mistake", ids.iter().cloned()))
        .column(Column::new("students", "Students", &counts));
    if ids.is_empty() {
        report.table(table.data_only());
    } else {
        let students: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        report.side_by_side(
            table,
            Chart::bars("Students with each mistake", Estimates::of(ids).estimate("", students))
                .axes("Students", "Mistake"),
        );
    }
}

/// An impossible outcome or move is only a symptom, where its cause was found.
fn causes(verdict: &Verdict) -> Vec<&'static str> {
    let (symptoms, causes): (Vec<_>, Vec<_>) = finding_ids(verdict)
        .into_iter()
        .filter(|&id| id != "likely-line")
        .partition(|id| id.starts_with("impossible"));
    if causes.is_empty() { symptoms } else { causes }
}

/// Says why, where a status has no finding to explain it. Students with one reason share a line.
fn add_reasons(report: &mut Report, students: &[(&Graded, Verdict)]) {
    let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
    let is_unexplained = |verdict: &Verdict| !verdict.is_consistent() && causes(verdict).is_empty();
    for (graded, verdict) in students.iter().filter(|(_, verdict)| is_unexplained(verdict)) {
        let error = error_line(&graded.lines).map(|line| format!(" ({line})"));
        let reason = verdict.summary.clone() + &error.unwrap_or_default();
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(&graded.name),
            None => reasons.push((reason, vec![&graded.name])),
        }
    }
    if !reasons.is_empty() {
        report
            .heading("Why")
            .bullets(reasons.iter().map(|(reason, names)| format!("{}: {reason}", some_of(names))));
    }
    let shown = || students.iter().map(|one| one.0).filter(|graded| !graded.lines.is_empty());
    let lines = Table::new("setbacks", "")
        .column(Column::new("name", "", shown().map(|graded| graded.name.clone())))
        .column(Column::new("lines", "", shown().map(|graded| graded.lines.clone())));
    report.table(lines.data_only());
}

/// The line in which a compiler or an interpreter says what is wrong.
fn error_line(lines: &str) -> Option<&str> {
    let marks = ["error:", "Error:", "Error in ", "Exception in ", ": unexpected ", "undefined reference"];
    lines.lines().map(str::trim).find(|line| marks.iter().any(|mark| line.contains(mark)))
}

fn add_ignored(report: &mut Report, class: &GradedClass) {
    let own = |one: &Graded| -> Vec<String> {
        one.ignored.iter().map(|file| format!("{}/{file}", one.name)).collect()
    };
    let mut files: Vec<String> =
        class.ignored.iter().cloned().chain(class.students.iter().flat_map(own)).collect();
    files.sort();
    if !files.is_empty() {
        report.note(format!("Ignored: {}.", some_of(&files)));
    }
    report.table(Table::new("ignored", "").column(Column::new("file", "", files)).data_only());
}

fn some_of(names: &[impl ToString]) -> String {
    const MOST: usize = 12;
    let more = (names.len() > MOST).then(|| format!("{} more", names.len() - MOST));
    listed(names.iter().take(MOST).map(ToString::to_string).chain(more), "and")
}

fn overall(students: &[(&Graded, Verdict)]) -> Verdict {
    let groups = students.chunk_by(|one, other| one.1.status == other.1.status).rev();
    let counts = listed(groups.map(|group| format!("{} {}", group.len(), group[0].1.status)), "and");
    let status = match students.first().map(|(_, worst)| worst.status) {
        Some(worst) if is_fault(worst) => Status::Inconsistent,
        Some(Status::Consistent) => Status::Consistent,
        _ => Status::Inconclusive,
    };
    Verdict::new(status, format!("Of {}: {counts}.", counted(students.len() as u64, "student")))
}
