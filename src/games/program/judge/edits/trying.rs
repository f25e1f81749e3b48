//! Tries edits within a budget of work, which runs out at the same edit on every machine.

use rayon::prelude::*;

use super::Edit;
use crate::games::program::judge::files::{Files, expressions};
use crate::model::Budget;
use crate::model::prose::grouped;

pub(in crate::games::program::judge) const RAN_OUT: &str = "The search for one edit ran out of its budget";
/// So many are tried at a time, whatever the threads, so that the budget runs out at the same edit.
const AT_A_TIME: usize = 16;
/// Once an edit is found, its rivals are sought for so much more work.
const FOR_RIVALS: u64 = 12_000_000;
/// The work of finding and compiling a trial, for each expression of the program.
const WORK_PER_EXPRESSION: u64 = 2_000;

/// The work of finding the trial of an edited program.
pub(in crate::games::program::judge) fn work_of_finding(files: &Files) -> u64 {
    WORK_PER_EXPRESSION * expressions(&files.0).len() as u64
}

/// What came of trying edits.
pub(in crate::games::program::judge) struct Tried<T> {
    pub(in crate::games::program::judge) found: Vec<(Edit, T)>,
    pub(in crate::games::program::judge) tried: usize,
    pub(in crate::games::program::judge) listed: usize,
    pub(in crate::games::program::judge) ran_out: bool,
    pub(in crate::games::program::judge) spent: u64,
}

/// Tries the edits in order until `allowed` work is spent. `try_one` says what it found, and the work that took.
/// Once a result `is_enough`, only a little more is spent.
pub(in crate::games::program::judge) fn try_edits<T: Send>(
    edits: Vec<Edit>,
    (allowed, budget): (u64, &Budget),
    is_enough: impl Fn(&T) -> bool,
    try_one: impl Fn(&Edit) -> (Option<T>, u64) + Sync,
) -> Tried<T> {
    let mut outcome = Tried { found: Vec::new(), tried: 0, listed: edits.len(), ran_out: false, spent: 0 };
    // The work that was spent when an edit was first enough.
    let mut first_found: Option<u64> = None;
    for some in edits.chunks(AT_A_TIME) {
        let spent = outcome.spent;
        if first_found.is_some_and(|spent_then| spent > allowed.min(spent_then + FOR_RIVALS)) {
            break;
        }
        if spent > allowed || budget.is_spent() {
            outcome.ran_out = true;
            break;
        }
        let results: Vec<_> = some.par_iter().map(&try_one).collect();
        for (edit, (found, work)) in some.iter().zip(results) {
            outcome.spent += work;
            first_found = first_found.or(found.as_ref().is_some_and(&is_enough).then_some(outcome.spent));
            outcome.found.extend(found.map(|found| (edit.clone(), found)));
        }
        outcome.tried += some.len();
    }
    outcome
}

impl<T> Tried<T> {
    pub(in crate::games::program::judge) fn note_on_the_budget(&self) -> Option<String> {
        let [tried, listed] = [self.tried, self.listed].map(grouped);
        self.ran_out.then(|| format!("{RAN_OUT} after the likeliest {tried} of {listed}."))
    }
}
