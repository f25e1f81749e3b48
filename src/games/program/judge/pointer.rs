//! Guesses where the mistake lies, when no edit is known to make the work right.
//!
//! The best sign is an edit that is too large to solve, but plays as the game does. Failing that, a line is suspect
//! if an edit of it changes just the plays that go wrong, and puts some of them right. That is mutation-based fault
//! localisation, with the game as the oracle.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::edits::{Edit, Rank, Site, one_for_each_line};
use super::files::{Files, statements};
use super::rehearsal::{Nearness, Showing};
use super::repair::{Outcome, Search};
use crate::model::prose::{grouped, listed};
use crate::model::{Finding, Verdict};
use crate::python::Place;

/// A longer list is no help.
pub(super) const MOST_LINES: usize = 3;
/// So many edits of each of so many lines are played again, for longer.
const EDITS_OF_A_LINE: usize = 3;
const LINES_REPLAYED: usize = 16;
const PLAYS: usize = 1_024;
const WORK_OF_A_REPLAY: u64 = 250_000;

// These are added to the suspicion of a line, which is at most 2 from its edits alone.
/// Among many unlikely edits, one comes near by luck. A new line counts as twice as unlikely.
const UNLIKELY_EDIT: f64 = -0.2;
/// For the logarithm of the number of its edits, as a line that says more can go wrong in more ways.
const LENGTH: f64 = 0.1;
const RAISES: f64 = 0.3;
const GUARDS_AN_IDLE_LINE: f64 = 0.4;
/// The work is the game's own source, but for so few lines.
const UNLIKE_THE_GAME: f64 = 2.0;

pub(super) struct Pointer {
    /// The likeliest first.
    sites: Vec<Site>,
    reason: String,
    /// Whether it rests on an edit that fits.
    pub(super) has_an_edit: bool,
}

impl Pointer {
    pub(super) fn new(search: &Search, tried: Vec<(Edit, Outcome)>) -> Option<Self> {
        let mut fitting = Vec::new();
        let mut wrong = Vec::new();
        for (edit, outcome) in tried {
            match outcome {
                Outcome::Fits(nearness) => fitting.push((edit, nearness)),
                Outcome::PutOff(nearness) | Outcome::Wrong(nearness) => wrong.push((edit, nearness)),
                Outcome::Right(_) => {}
            }
        }
        Self::by_fitting(fitting).or_else(|| Self::by_suspicion(search, &wrong))
    }

    fn by_fitting(mut fitting: Vec<(Edit, Nearness)>) -> Option<Self> {
        if fitting.iter().any(|(_, nearness)| nearness.is_in_step()) {
            fitting.retain(|(_, nearness)| nearness.is_in_step());
        }
        let mut named = one_for_each_line(fitting);
        named.truncate(MOST_LINES);
        let (edit, nearness) = named.first()?;
        let there = if named.len() > 1 { " on the first of them" } else { "" };
        let reason = format!(
            "With {}{there}, it fits the game in {} simulated trials. That is no proof, as it is too large to solve.",
            edit.change,
            grouped(nearness.plays)
        );
        Some(Self { sites: named.iter().map(|(edit, _)| edit.site()).collect(), reason, has_an_edit: true })
    }

    fn by_suspicion(search: &Search, wrong: &[(Edit, Nearness)]) -> Option<Self> {
        let mut suspicions = by_edits(search, wrong);
        let least = suspicions.values().copied().reduce(f64::min).unwrap_or(0.0);
        for (site, more) in other_signs(search) {
            *suspicions.entry(site).or_insert(least) += more;
        }
        let mut ranked = Vec::from_iter(suspicions);
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        let sites: Vec<Site> = ranked.into_iter().map(|(site, _)| site).take(MOST_LINES).collect();
        let reason = "That is a guess, from what changes there do to the trials that go wrong.".into();
        (!sites.is_empty()).then_some(Self { sites, reason, has_an_edit: false })
    }

    pub(super) fn add_to(&self, verdict: &mut Verdict, files: &Files) {
        let is_a_failure = verdict.status.credit().is_some();
        let opening = if is_a_failure { "Look" } else { "If that is a mistake, look" };
        let lines = listed(self.sites.iter().map(|site| site.in_words(files)), "or");
        verdict.findings.push(Finding::new("likely-line", format!("{opening} at {lines}. {}", self.reason)));
        verdict
            .lines
            .extend(self.sites.iter().filter(|site| site.module == 0).map(|site| u64::from(site.line)));
    }
}

/// The suspicion of each line is that of its most telling edit.
fn by_edits(search: &Search, wrong: &[(Edit, Nearness)]) -> BTreeMap<Site, f64> {
    if !search.yardstick.shows_the_fault() {
        return BTreeMap::new();
    }
    let mut by_line: BTreeMap<Site, Vec<(&Edit, f64)>> = BTreeMap::new();
    for (edit, nearness) in wrong {
        by_line.entry(edit.site()).or_default().push((edit, suspicion(edit, nearness)));
    }
    let mut lines = Vec::from_iter(by_line);
    for (_, edits) in &mut lines {
        edits.sort_by(|one, other| other.1.total_cmp(&one.1));
    }
    lines.sort_by(|one, other| other.1[0].1.total_cmp(&one.1[0].1));
    lines.truncate(LINES_REPLAYED);

    // Most edits were ruled out in a few plays, which say little of how near they come.
    let replayed = |edit: &Edit| {
        let rehearsal = search.yardstick.measure(&search.edited(edit)?, PLAYS, WORK_OF_A_REPLAY);
        (rehearsal.showing != Showing::Useless).then(|| suspicion(edit, &rehearsal.nearness))
    };
    let of_line = |(site, edits): &(Site, Vec<(&Edit, f64)>)| {
        let most =
            edits.iter().take(EDITS_OF_A_LINE).filter_map(|(edit, _)| replayed(edit)).reduce(f64::max)?;
        let length = edits.iter().filter(|(edit, _)| !edit.writes_a_line()).count();
        Some((*site, most + LENGTH * (length as f64).ln_1p()))
    };
    lines.par_iter().filter_map(of_line).collect()
}

fn suspicion(edit: &Edit, nearness: &Nearness) -> f64 {
    let unlikeliness = u8::from(edit.rank == Rank::Remote) + u8::from(edit.writes_a_line());
    nearness.suspicion + UNLIKELY_EDIT * f64::from(unlikeliness)
}

/// What needs no edit to be seen.
fn other_signs(search: &Search) -> Vec<(Site, f64)> {
    let site = |place: &Place| {
        let file = &search.subject.trial()?.modules.get(usize::from(place.file))?.file;
        let module = search.files.0.iter().position(|module| module.file == *file)?;
        (place.line > 0).then_some(Site { module, line: place.line })
    };
    let mut signs =
        Vec::from_iter(search.yardstick.mishap.iter().filter_map(site).map(|site| (site, RAISES)));
    for idle in search.subject.law().into_iter().flat_map(|law| &law.idle_lines).filter_map(site) {
        let around = statements(&search.files.0[idle.module..=idle.module]);
        let guard = around.into_iter().rfind(|outer| outer.line < idle.line && idle.line <= outer.last_line);
        signs.extend(guard.map(|guard| (Site { line: guard.line, ..idle }, GUARDS_AN_IDLE_LINE)));
    }
    if search.unlike_the_game.len() <= MOST_LINES {
        signs.extend(search.unlike_the_game.iter().map(|&site| (site, UNLIKE_THE_GAME)));
    }
    signs
}
