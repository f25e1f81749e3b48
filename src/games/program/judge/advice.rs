//! What the search for an edit tells the author: the edits that make the work right, or else where to look.

use super::attempt::Candidate;
use super::edits::{Edit, RAN_OUT, Rank, Tried, one_for_each_line};
use super::files::Files;
use super::key::Key;
use super::pointer::{MOST_LINES, Pointer};
use super::rehearsal::Fault;
use super::repair::{Outcome, Repair, Search, Subject};
use crate::diagnose::Judgement;
use crate::games::program::trial::{Question, Trial};
use crate::model::Finding;
use crate::model::prose::counted;

const NO_EDIT: &str = "makes it right. Its mistake is larger, or there are several.";

pub(super) struct Advice {
    /// One for each line, the likeliest first.
    repairs: Vec<(Edit, Repair)>,
    /// Whether a likely slip accounts for the difference.
    pub(super) shows_a_slip: bool,
    pointer: Option<Pointer>,
    notes: Vec<String>,
}

impl Advice {
    pub(super) fn new(key: &Key, files: &Files, subject: Subject, fault: Fault) -> Self {
        let on_the_whole = || Self::of(&Search::new(key, files, subject, fault));
        // No edit makes a whole experiment, such as the share of 100 games, into the game.
        let has_such_a_loop = key.program.as_ref().is_some_and(|(game, _)| game.inner_repetition.is_some());
        let loop_line = subject.trial().and_then(|trial| trial.inner_repetition).filter(|_| !has_such_a_loop);
        let question = Question { function: None, loop_line, ..subject.question().clone() };
        let Some(one_pass) = loop_line.and_then(|_| Candidate::new(files, question).ok()) else {
            return on_the_whole();
        };
        let advice = Self::of(&Search::new(key, files, Subject::Unsolved(&one_pass), Fault::Mishap));
        if advice.has_an_edit() {
            advice
        } else {
            Some(on_the_whole()).filter(Self::has_an_edit).unwrap_or(advice)
        }
    }

    fn of(search: &Search) -> Self {
        let tried = search.run();
        let mut notes = Vec::from_iter(tried.note_on_the_budget());
        let Tried { found, tried, ran_out, .. } = tried;
        let mut repairs = Vec::new();
        let mut others = Vec::new();
        for (edit, outcome) in found {
            match outcome {
                Outcome::Right(repair) => repairs.push((edit, repair)),
                outcome => others.push((edit, outcome)),
            }
        }
        if !repairs.is_empty() {
            let shows_a_slip = repairs.iter().any(|(edit, _)| is_a_slip(edit));
            let mut repairs = worth_naming(repairs);
            if repairs.len() > MOST_LINES {
                let more = counted((repairs.len() - MOST_LINES) as u64, "other line");
                notes.push(format!("A less likely edit of {more} would give the same answer."));
                repairs.truncate(MOST_LINES);
            }
            return Self { repairs, shows_a_slip, pointer: None, notes };
        }
        if !ran_out && !others.iter().any(|(_, outcome)| matches!(outcome, Outcome::Fits(_))) {
            let edits = counted(tried as u64, "single edit");
            notes.push(format!("None of {edits} {NO_EDIT}"));
        }
        Self { repairs, shows_a_slip: false, pointer: Pointer::new(search, others), notes }
    }

    /// Whether it has an edit that is right, or that fits.
    pub(super) fn has_an_edit(&self) -> bool {
        !self.repairs.is_empty() || self.pointer.as_ref().is_some_and(|pointer| pointer.has_an_edit)
    }

    pub(super) fn repaired(&self) -> Option<&Trial> {
        self.repairs.first().map(|(_, repair)| &*repair.trial)
    }

    pub(super) fn add_to(&self, judgement: &mut Judgement, files: &Files) {
        let verdict = &mut judgement.verdict;
        // It replaces earlier advice, and the edits of the game, whose lines would be taken for the work's.
        if !self.repairs.is_empty() || self.pointer.is_some() {
            verdict.findings.retain(|finding| !["one-edit", "likely-line"].contains(&finding.id));
            judgement.edits_of_the_game = None;
        }
        for (place, (edit, _)) in self.repairs.iter().enumerate() {
            let line = edit.site().in_words(files);
            let opening = if place == 0 { line.replacen('l', "L", 1) } else { format!("Or {line}") };
            let message = format!("{opening}: with {}, it is exactly right.", edit.change);
            verdict.findings.push(Finding::new("one-edit", message));
            verdict.lines.extend(edit.file(files).is_none().then_some(u64::from(edit.line)));
        }
        if let Some(pointer) = &self.pointer {
            pointer.add_to(verdict, files);
        }
        judgement.notes.extend(self.notes.iter().cloned());
    }
}

/// Whether a note says that a search for an edit came to nothing.
pub(super) fn is_on_the_search(note: &str) -> bool {
    note.ends_with(NO_EDIT) || note.starts_with(RAN_OUT)
}

/// An unlikely edit may fit by luck, and a new line may only say what the work's answer is.
fn is_a_slip(edit: &Edit) -> bool {
    edit.rank <= if edit.writes_a_line() { Rank::Common } else { Rank::Rare }
}

/// The likeliest edit of each line, without those that leave more loose ends than another does.
fn worth_naming(mut repairs: Vec<(Edit, Repair)>) -> Vec<(Edit, Repair)> {
    let fewest = repairs.iter().map(|(_, repair)| repair.loose_ends).min();
    repairs.retain(|(_, repair)| Some(repair.loose_ends) == fewest);
    // Where a common slip is enough, a new line would only make up for it.
    if repairs
        .iter()
        .any(|(edit, _)| edit.rank <= Rank::Common && !edit.writes_a_line() && !edit.is_borrowed())
    {
        repairs.retain(|(edit, _)| !edit.writes_a_line());
    }
    let mut repairs = one_for_each_line(repairs);
    // An edit that has the game's chances but not its plays may have them by luck.
    repairs.sort_by_key(|(_, repair)| !repair.nearness.is_in_step());
    repairs
}
