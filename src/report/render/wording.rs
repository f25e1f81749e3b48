//! The words that every renderer for people shares: facts, and a verdict with its reasons.

use crate::model::prose::{listed, rounded};
use crate::model::{Status, Verdict};
use crate::report::Style;
use crate::report::document::Fact;
use crate::report::escape::one_line;
use crate::report::value::Value;

/// What a status means for the author of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Pass,
    Fail,
    /// Neither a pass nor the author's fault.
    Unsure,
}

impl Tone {
    pub(super) fn of(status: Status) -> Self {
        match status {
            Status::Consistent => Self::Pass,
            Status::Inconclusive | Status::NotRun => Self::Unsure,
            Status::Inconsistent
            | Status::Unreadable
            | Status::BuildError
            | Status::Crashed
            | Status::Missing
            | Status::TimedOut => Self::Fail,
        }
    }
}

/// The label and the value of each fact that people see.
pub(super) fn facts(facts: &[Fact]) -> Vec<(String, String)> {
    let worded = |fact: &Fact| fact.wording.clone().unwrap_or_else(|| fact.style.show(&fact.value));
    (facts.iter().filter(|fact| fact.audience.has_people()))
        .map(|fact| (one_line(&fact.label), one_line(&worded(fact))))
        .filter(|(_, value)| !value.is_empty())
        .collect()
}

/// `Verdict: consistent (p = 0.41)`.
pub(super) fn headline(verdict: &Verdict) -> String {
    if verdict.is_exact {
        return format!("Verdict: {} (exact: no sampling)", verdict.status);
    }
    let p_value = verdict.p_value.filter(|p| !p.is_nan()).map(|p| Style::PValue.show(&Value::Float(p)));
    let evidence = p_value.map_or_else(String::new, |p| match p.strip_prefix('<') {
        Some(bound) => format!(" (p < {bound})"),
        None => format!(" (p = {p})"),
    });
    format!("Verdict: {}{evidence}", verdict.status)
}

/// Each finding, with the id that the manual lists it under.
pub(super) fn findings(verdict: &Verdict) -> Vec<String> {
    verdict.findings.iter().map(|finding| format!("{} [{}]", finding.message, finding.id)).collect()
}

/// What a pass could have missed, and the samples that would show it.
pub(super) fn blind_spots(verdict: &Verdict) -> Option<String> {
    let mistakes = verdict.undetectable.iter().enumerate().map(|(place, mistake)| {
        let needed = rounded(mistake.samples_needed, 2);
        let (id, object) = match mistake.id {
            "one-edit" => ("small edits of the game", "them all"),
            "misfit" => ("a small misfit", "it"),
            id => (id, "it"),
        };
        let is_never_shown = mistake.samples_needed.is_infinite();
        match place {
            _ if is_never_shown && mistake.id == "misfit" => {
                "any mistake that leaves this figure as it is".into()
            }
            _ if is_never_shown => format!("{id} (no number of samples would show {object})"),
            0 => format!("{id} (about {needed} samples would show {object})"),
            _ => format!("{id} ({needed})"),
        }
    });
    (!verdict.undetectable.is_empty())
        .then(|| format!("This sample could have missed {}.", listed(mistakes, "or")))
}
