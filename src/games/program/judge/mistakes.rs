//! The catalogue of mistakes that nobody had to write: every small edit of the game, solved.
//!
//! A finding names the line and the kind of edit. Only the table `edits` quotes the source, and no student sees it.

use super::attempt::solver;
use super::edits::{Edit, Rank, Tried, edits, try_edits, work_of_finding};
use super::estimates::Tested;
use super::game::Game;
use super::key::Effort;
use super::shares::Shares;
use super::tables::{Cells, Codes, path_judge};
use crate::compare::tails::normal_beyond;
use crate::compare::{Expectation, Fit};
use crate::diagnose::conclusion::{EXPLAINS, samples_to_show};
use crate::diagnose::counts::{Counts, Share, observe};
use crate::diagnose::{Claim, Judgement, SampleJudge};
use crate::games::program::exact::Law;
use crate::input::submission::Sample;
use crate::model::prose::{counted, listed, rounded};
use crate::model::{Finding, Undetectable};
use crate::report::{Column, Style, Table};

/// An edit that moves the mean of a count by more standard deviations than this is not listed outcome by outcome.
const NEAR: f64 = 3.0;
/// The work of listing a count's outcomes, for each state and each outcome.
const WORK_OF_LISTING: u64 = 20;
/// So many of the nearest edits are held against a path.
const PATHS_TRIED: usize = 8;
/// The catalogue may take so many times the work of solving the game, but within these bounds.
const SOLVES: u64 = 130;
const LEAST_WORK: u64 = 40_000_000;
const MOST_WORK: u64 = 85_000_000;
const LINES_NAMED: usize = 6;

pub(super) struct Mistake {
    law: Law,
    shares: Shares,
}

/// Which of the game's edits are solved, and how far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Depth {
    /// Without this, a count gets only its mean, which is far quicker.
    pub(super) lists: bool,
    /// The rare edits are tried only on a table that no common one fits.
    pub(super) is_rare: bool,
}

pub(super) struct Mistakes(Tried<Mistake>);

impl Mistakes {
    pub(super) fn of(game: &Game, Depth { lists, is_rare }: Depth) -> Option<Self> {
        let right = game.laws.first()?;
        let usual = game.key.usual.work;
        let allowed = usual.saturating_mul(SOLVES).clamp(LEAST_WORK, MOST_WORK);
        // An edit that takes far longer has made the game endless.
        let work = usual.saturating_mul(4).saturating_add(100_000).min(game.key.effort.work);
        let effort = Effort { work, ..game.key.effort };
        let finding = work_of_finding(&game.files);
        let budget = effort.budget(&game.key.budget);
        let try_one = |edit: &Edit| {
            let edited = edit.applied(&game.files);
            let Some(trial) =
                edited.trial(&game.question).ok().filter(|trial| trial.modules != game.trial.modules)
            else {
                return (None, finding);
            };
            let mut solver = solver(&trial, Some(&right.names[right.chosen]), effort, &budget);
            solver.explains = false;
            solver.wants_passes = right.passes.is_some() && lists;
            let moments = &right.moments[right.chosen];
            if let Some((mean, sd)) = moments.mean.zip(moments.sd).filter(|_| !game.shares().is_binary()) {
                let reach = if lists { NEAR * sd } else { -1.0 };
                solver.wanted_means = mean - reach..=mean + reach;
            }
            let law: Option<Law> = solver.law().ok().filter(|law: &Law| law.names == right.names);
            let listing = law
                .iter()
                .filter(|law| law.tail.is_some())
                .map(|law| (law.states * law.outcomes.len()) as u64);
            let work = finding + solver.spent + WORK_OF_LISTING * listing.sum::<u64>();
            (law.map(|law| Mistake { shares: Shares::of_law(&law), law }), work)
        };
        let mut edits = edits(&game.files, &game.trial.modules, &game.key, Rank::Rare);
        edits.retain(|edit| (edit.rank == Rank::Rare) == is_rare);
        Some(Self(try_edits(edits, (allowed, &game.key.budget), |_| false, try_one)))
    }

    pub(super) fn ran_out(&self) -> bool {
        self.0.ran_out
    }

    /// Those that are listed and are not the game itself.
    fn listed<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = &'a (Edit, Mistake)> {
        self.0
            .found
            .iter()
            .filter(|(_, one)| !one.shares.rows.is_empty() && !one.shares.agrees_with(game.shares()))
    }

    /// Names the edits that fit a failed sample of independent trials.
    pub(super) fn explain_counts(
        &self,
        game: &Game,
        codes: &Codes,
        counts: &Counts,
        judgement: &mut Judgement,
    ) {
        let Some(samples) = counts.samples else { return };
        let keys: Vec<String> = counts.shares.keys().map(|&code| codes.key(code)).collect();
        let seen: Vec<Share> = counts.shares.values().copied().chain([Share::default()]).collect();
        let observed = observe(&seen, samples);
        let p_value = |mistake: &Mistake| {
            Some(
                Expectation::independent(arranged(&mistake.shares, &keys), samples as f64)
                    .test(&observed)?
                    .p_value,
            )
        };
        self.explain(
            game,
            self.listed(game).filter_map(|(edit, mistake)| Some((edit, p_value(mistake)?))).collect(),
            judgement,
        );
    }

    /// The same for a path, or for the visits along one.
    pub(super) fn explain_path(
        &self,
        game: &Game,
        sample: &Sample,
        claim: &Claim,
        judgement: &mut Judgement,
    ) {
        let Some(evidence) = &judgement.evidence else { return };
        let distance = |mistake: &Mistake| {
            let share = |row: usize| {
                mistake
                    .shares
                    .rows
                    .iter()
                    .find(|own| own.label == evidence.outcomes.ids.of(row))
                    .map_or(0.0, |own| own.chance)
            };
            (0..evidence.estimate.len()).map(|row| (share(row) - evidence.estimate[row]).abs()).sum::<f64>()
        };
        // A name is read as its place among the outcomes.
        let labels = |shares: &Shares| {
            Vec::from_iter(
                shares
                    .rows
                    .iter()
                    .filter(|row| row.label.parse::<i64>().is_err())
                    .map(|row| row.label.clone()),
            )
        };
        let readable =
            self.0.found.iter().filter(|(_, mistake)| labels(&mistake.shares) == labels(game.shares()));
        let mut nearest: Vec<_> =
            readable.map(|(edit, mistake)| (distance(mistake), edit, mistake)).collect();
        nearest.sort_by(|one, other| one.0.total_cmp(&other.0));
        let p_value = |mistake: &Mistake| {
            let verdict = path_judge(&mistake.law, "", claim)?.judge(sample, EXPLAINS).ok()?.verdict;
            verdict.p_value.filter(|_| verdict.is_consistent())
        };
        let fitting = nearest
            .into_iter()
            .take(PATHS_TRIED)
            .filter_map(|(_, edit, mistake)| Some((edit, p_value(mistake)?)));
        self.explain(game, fitting.collect(), judgement);
    }

    pub(super) fn explain_figure(&self, game: &Game, tested: &Tested, judgement: &mut Judgement) {
        let std_error = tested.unit_error / tested.samples.sqrt();
        let p_value =
            |value: f64| normal_beyond((value.clamp(tested.span[0], tested.span[1]) - value) / std_error);
        self.explain(
            game,
            self.values(tested).map(|(edit, value)| (edit, p_value(value))).collect(),
            judgement,
        );
    }

    /// What each edit makes of the thing that a figure estimates.
    fn values<'a>(&'a self, tested: &'a Tested) -> impl Iterator<Item = (&'a Edit, f64)> {
        let name = &tested.meaning.shares.name;
        let value = move |Mistake { law, shares }: &Mistake| match tested.meaning.row {
            Some(row) if shares.name == *name && !shares.rows.is_empty() => {
                Some(shares.chances().get(row.key.as_str()).map_or(0.0, |&&chance| chance))
            }
            Some(_) => None,
            None => law.moments[law.names.iter().position(|own| own == name)?].mean,
        };
        let is_other = |value: &f64| (value - tested.meaning.exact).abs() > 1e-9 * tested.meaning.exact.abs();
        self.0.found.iter().filter_map(move |(edit, mistake)| Some((edit, value(mistake).filter(is_other)?)))
    }

    fn explain(&self, game: &Game, mut fitting: Vec<(&Edit, f64)>, judgement: &mut Judgement) {
        fitting.retain(|&(_, p_value)| p_value >= EXPLAINS);
        let note = self
            .0
            .note_on_the_budget()
            .filter(|_| !judgement.notes.iter().any(|note| note.contains("its budget")));
        judgement.notes.extend(note);
        if fitting.is_empty() {
            return;
        }
        // Edits that give one and the same law stay in the order of how likely they are.
        fitting.sort_by_key(|&(edit, p_value)| (edit.rank, (-p_value.log10() * 1e3) as i64));
        let mut places: Vec<String> = Vec::new();
        for (edit, _) in &fitting {
            let place = format!("{} on {}", edit.kind, edit.site().in_words(&game.files));
            places.extend((!places.contains(&place)).then_some(place));
        }
        let more =
            (places.len() > LINES_NAMED).then(|| counted((places.len() - LINES_NAMED) as u64, "other"));
        let places = listed(places.into_iter().take(LINES_NAMED).chain(more), "or");
        let verdict = &mut judgement.verdict;
        verdict.summary = verdict.summary.replace(" None of the known mistakes fits.", "");
        verdict.findings.push(Finding::new(
            "one-edit",
            format!("It fits the game with one small edit to the game's own source: {places}."),
        ));
        let p_values =
            Column::new("p_value", "p", fitting.iter().map(|&(_, p_value)| p_value)).style(Style::PValue);
        judgement.edits_of_the_game =
            Some(table("Edits of the game that fit", game, &fitting).column(p_values));
    }

    /// Lists the edits that a sample of independent trials was too small to show.
    pub(super) fn blind_spots_of_counts(
        &self,
        game: &Game,
        cells: &Cells,
        alpha: f64,
        judgement: &mut Judgement,
    ) {
        let Some(samples) = judgement.samples else { return };
        let right = arranged(game.shares(), &cells.keys);
        let needed = |mistake: &Mistake| {
            let mut wrong = arranged(&mistake.shares, &cells.keys);
            let impossible = if right.last() == Some(&0.0) { wrong.pop().unwrap_or(0.0) } else { 0.0 };
            let average = |size: f64| {
                crate::compare::Observation::exactly(wrong.iter().map(|share| share * size).collect())
            };
            let by_test = samples_to_show(samples as f64, alpha, |size| {
                Expectation::independent(right.clone(), size).test(&average(size))
            });
            by_test.min(Fit::samples_to_see(impossible))
        };
        self.add_blind_spots(
            game,
            self.listed(game).map(|(edit, mistake)| (edit, needed(mistake))).collect(),
            judgement,
        );
    }

    /// The same for a path. One share's own error bounds the test's statistic from below.
    pub(super) fn blind_spots_of_path(&self, game: &Game, alpha: f64, judgement: &mut Judgement) {
        let (Some(evidence), Some(samples)) = (&judgement.evidence, judgement.samples) else { return };
        let to_show = Fit::std_errors_to_show(evidence.exact.len().saturating_sub(1), alpha);
        let needed = |mistake: &Mistake| {
            let distance = |(row, [right, wrong]): (&super::shares::Row, [f64; 2])| {
                let place =
                    (0..evidence.exact.len()).find(|&place| evidence.outcomes.ids.of(place) == row.label);
                let std_error = place.and_then(|place| evidence.std_errors.as_ref()?.get(place).copied());
                (wrong - right).abs() / std_error.filter(|&error| error > 0.0).unwrap_or(1.0 / samples as f64)
            };
            let furthest =
                game.shares().beside(&mistake.shares).into_iter().map(distance).fold(0.0, f64::max);
            samples as f64 * (to_show / furthest).powi(2)
        };
        let needs = self.listed(game).map(|(edit, mistake)| (edit, needed(mistake))).collect();
        self.add_blind_spots(game, needs, judgement);
    }

    pub(super) fn blind_spots_of_figure(
        &self,
        game: &Game,
        tested: &Tested,
        alpha: f64,
        judgement: &mut Judgement,
    ) {
        let rounding = (tested.span[1] - tested.span[0]) / 2.0;
        let to_show = Fit::std_errors_to_show(1, alpha) * tested.unit_error;
        let needed =
            |value: f64| (to_show / ((value - tested.meaning.exact).abs() - rounding).max(0.0)).powi(2);
        self.add_blind_spots(
            game,
            self.values(tested).map(|(edit, value)| (edit, needed(value))).collect(),
            judgement,
        );
    }

    fn add_blind_spots(&self, game: &Game, mut needs: Vec<(&Edit, f64)>, judgement: &mut Judgement) {
        let all = needs.len();
        needs.retain(|&(_, needed)| needed > judgement.samples.unwrap_or(0) as f64);
        needs.sort_by(|one, other| one.1.total_cmp(&other.1));
        let missed = needs.len();
        let mut shown = rustc_hash::FxHashSet::default();
        needs.retain(|(edit, _)| shown.insert((edit.line, &edit.change)));
        judgement.notes.extend(self.0.note_on_the_budget());
        let Some(&(_, hardest)) = needs.last() else {
            return judgement.notes.extend((all > 0).then(|| {
                format!("It would have shown any of {} of the game.", counted(all as u64, "single edit"))
            }));
        };
        judgement
            .verdict
            .undetectable
            .insert(0, Undetectable { id: "one-edit", samples_needed: hardest.ceil() });
        judgement.notes.push(format!(
            "It could have missed {} of the {} that change the game's answer.",
            missed,
            counted(all as u64, "single edit")
        ));
        let two_digits = |needed: f64| rounded(needed, 2).replace(',', "").parse().unwrap_or(needed);
        let needed = needs.iter().map(|&(_, needed)| needed.is_finite().then(|| two_digits(needed)));
        let table = table("Edits of the game that it could have missed", game, &needs);
        judgement.edits_of_the_game =
            Some(table.column(Column::new("samples_needed", "Samples needed", needed)));
    }
}

/// The chance of each key, and last that of all the others.
fn arranged(shares: &Shares, keys: &[String]) -> Vec<f64> {
    let mut chances = shares.chances();
    let listed: Vec<f64> =
        keys.iter().map(|key| chances.remove(key.as_str()).map_or(0.0, |&chance| chance)).collect();
    let others =
        shares.rows.iter().filter(|row| chances.contains_key(row.key.as_str())).map(|row| row.chance);
    listed.into_iter().chain([others.sum::<f64>() + shares.unlisted]).collect()
}

fn table(caption: &str, game: &Game, edits: &[(&Edit, f64)]) -> Table {
    let files = || edits.iter().map(|(edit, _)| edit.file(&game.files));
    Table::new("edits", caption)
        .column(files().any(|file| file.is_some()).then(|| Column::new("file", "File", files())))
        .column(Column::new("line", "Line", edits.iter().map(|(edit, _)| u64::from(edit.line))))
        .column(Column::new("edit", "With", edits.iter().map(|(edit, _)| edit.change.as_str())))
}
