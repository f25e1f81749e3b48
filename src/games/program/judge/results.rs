//! What the plays of a [`Replay`] give, in the game's words, and how far that is from the game's chances.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attempt::MOST_QUANTITIES;
use super::replay::Replay;
use super::shares::{Shares, key_of};
use super::views::{Angle, counts_failures};
use super::words::Matching;
use crate::games::program::observation::amount;
use crate::games::program::trial::Trial;
use crate::python::Datum;

/// No outcome counts as less likely, since the game's shares may come from a simulation.
const LEAST_CHANCE: f64 = 1e-6;
/// So many passes of a long run count as one independent trial.
const PASSES_PER_TRIAL: f64 = 25.0;

/// The law of one of the game's quantities, ready for many comparisons.
pub(super) struct Target<'k> {
    shares: &'k Shares,
    places: FxHashMap<&'k str, usize>,
    /// The chance of the rows before each.
    before: Vec<f64>,
    has_numbers: bool,
}

/// One way to read each play's outcome.
#[derive(Clone)]
pub(super) struct Results {
    /// For each play, a number that is equal for equal outcomes, and 0 for a mishap.
    pub(super) outcomes: Vec<u64>,
    pub(super) draws: Vec<u64>,
    /// The largest gap from the game in the share of an outcome, or of all those up to one.
    pub(super) distance: f64,
    /// Right work strays so far in any one of those shares with a chance under `exp(-surprise)`, by Chernoff's bound.
    pub(super) surprise: f64,
}

impl<'k> Target<'k> {
    pub(super) fn new(shares: &'k Shares) -> Self {
        let mut before = vec![0.0];
        for row in &shares.rows {
            before.push(before[before.len() - 1] + row.chance);
        }
        Self {
            shares,
            places: shares.rows.iter().enumerate().map(|(place, row)| (row.key.as_str(), place)).collect(),
            before,
            has_numbers: shares.rows.is_empty() || shares.rows.iter().any(|row| row.amount.is_some()),
        }
    }

    /// An edit may change which quantity is the answer, so there are results for each that may be.
    pub(super) fn all_results(&self, trial: &Trial, replay: &Replay) -> Vec<Results> {
        let names = replay.observations.first().map_or(Vec::new(), |first| first.names(trial));
        let mut all = Vec::new();
        for (quantity, name) in names.iter().enumerate().take(MOST_QUANTITIES) {
            let mut angles =
                vec![if counts_failures(trial, name, self.shares) { Angle::Opposite } else { Angle::Plain }];
            if trial.is_tallied() && names.len() > 1 {
                angles.extend((quantity == 0).then_some(Angle::Which));
                angles.extend(trial.is_pooled(quantity).then_some(Angle::WithRest));
            }
            all.extend(angles.into_iter().map(|angle| self.results(trial, replay, quantity, angle)));
        }
        all
    }

    pub(super) fn results(&self, trial: &Trial, replay: &Replay, quantity: usize, angle: Angle) -> Results {
        let names = replay.observations.first().map_or(Vec::new(), |first| first.names(trial));
        let items: Vec<Vec<Datum>> =
            replay.observations.iter().map(|one| angle.items(one, quantity, &names)).collect();
        let mut counts = vec![0.0; items.len()];
        for observation in replay.plays.iter().filter_map(|play| play.observation) {
            counts[observation] += 1.0;
        }
        let counted =
            || items.iter().zip(&counts).flat_map(|(all, &count)| all.iter().map(move |one| (one, count)));
        let mishaps = replay.plays.len() as f64 - counts.iter().sum::<f64>();
        let total = counted().map(|(_, count)| count).sum::<f64>() + mishaps;
        let keys = self.keys(&items, counted().map(|(item, count)| (item, count / total)));

        let mut seen: Vec<(Option<usize>, f64)> = vec![(None, mishaps / total.max(1.0))];
        for (keys, count) in keys.iter().zip(&counts) {
            seen.extend(keys.iter().map(|key| (self.places.get(key.as_str()).copied(), count / total)));
        }
        let passes = if trial.long_run { PASSES_PER_TRIAL } else { 1.0 };
        let trials = total.min(replay.plays.len() as f64) / passes;
        let (distance, divergence) = match self.shares.rows.is_empty() {
            true => self.gap_in_means(counted().map(|(item, count)| (item, count / total))),
            false => self.gap_in_shares(seen),
        };
        let numbers: Vec<u64> = keys.iter().map(|keys| FxBuildHasher.hash_one(keys) | 1).collect();
        let outcomes = replay.plays.iter().map(|play| play.observation.map_or(0, |one| numbers[one]));
        Results {
            outcomes: outcomes.collect(),
            draws: replay.plays.iter().map(|play| play.draws).collect(),
            distance,
            surprise: trials * divergence,
        }
    }

    /// The key of each item, where a word that the game does not use has that of the outcome it is taken for.
    fn keys<'a>(
        &self,
        items: &[Vec<Datum>],
        shares: impl Iterator<Item = (&'a Datum, f64)>,
    ) -> Vec<Vec<String>> {
        let mut keys: Vec<Vec<String>> = items.iter().map(|all| all.iter().map(key_of).collect()).collect();
        let is_a_word = |(item, key): (&Datum, &String)| {
            (amount(item).is_none() || !self.has_numbers) && !self.places.contains_key(key.as_str())
        };
        if items.iter().flatten().zip(keys.iter().flatten()).any(is_a_word) {
            let matching = Matching::new(&Shares::new("", shares), self.shares);
            for key in keys.iter_mut().flatten() {
                if let Some(outcome) = matching.outcome_for(key) {
                    key.clone_from(&outcome.key);
                }
            }
        }
        keys
    }

    /// The largest gap, and the largest divergence. `seen` has shares by row, and no row for what is not the game's.
    fn gap_in_shares(&self, mut seen: Vec<(Option<usize>, f64)>) -> (f64, f64) {
        seen.sort_by_key(|&(row, _)| row);
        let mut pairs = Vec::new();
        let mut so_far = 0.0;
        for alike in seen.chunk_by(|one, next| one.0 == next.0) {
            let share: f64 = alike.iter().map(|(_, share)| share).sum();
            let Some(row) = alike[0].0 else {
                pairs.extend((share > 0.0).then_some((share, self.shares.unlisted)));
                continue;
            };
            pairs.push((share, self.shares.rows[row].chance));
            pairs.push((so_far, self.before[row]));
            so_far += share;
            pairs.push((so_far, self.before[row + 1]));
        }
        let gap = pairs.iter().map(|(share, chance)| (share - chance).abs()).fold(0.0, f64::max);
        (gap, pairs.iter().map(|&(share, chance)| divergence(share, chance)).fold(0.0, f64::max))
    }

    /// The same where outcomes are too many to list. A mean may be skewed, so half of its gap is forgiven.
    fn gap_in_means<'a>(&self, shares: impl Iterator<Item = (&'a Datum, f64)>) -> (f64, f64) {
        let amounts: Vec<(f64, f64)> =
            shares.filter_map(|(item, share)| Some((amount(item)?, share))).collect();
        let Some(right) = self.shares.mean else { return (0.0, 0.0) };
        let mean: f64 = amounts.iter().map(|(amount, share)| amount * share).sum();
        let square: f64 = amounts.iter().map(|(amount, share)| (amount - right).powi(2) * share).sum();
        let gap = if square > 0.0 { ((mean - right).abs() / square.sqrt()).min(1.0) } else { 1.0 };
        (gap, (gap / 2.0).powi(2) / 2.0)
    }
}

/// That of Kullback and Leibler, between two coins.
fn divergence(share: f64, chance: f64) -> f64 {
    let chance = chance.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
    let term = |share: f64, chance: f64| if share > 0.0 { share * (share / chance).ln() } else { 0.0 };
    term(share, chance) + term(1.0 - share, 1.0 - chance)
}

impl Results {
    /// The plays that both have, and on which their outcomes differ.
    pub(super) fn partings(&self, other: &Self) -> usize {
        self.outcomes.iter().zip(&other.outcomes).filter(|(one, other)| one != other).count()
    }

    /// Cohen's kappa: 1 if they give the same outcome on every play, and near 0 if they do so only by luck.
    pub(super) fn agreement(&self, other: &Self) -> f64 {
        let partings = self.partings(other) as f64;
        if partings == 0.0 {
            return 1.0;
        }
        let mut counts: FxHashMap<u64, [u64; 2]> = FxHashMap::default();
        for (&ours, &theirs) in self.outcomes.iter().zip(&other.outcomes) {
            counts.entry(ours).or_default()[0] += 1;
            counts.entry(theirs).or_default()[1] += 1;
        }
        let plays = self.outcomes.len().min(other.outcomes.len()) as f64;
        let alike_by_luck = counts.values().map(|[ours, theirs]| ours * theirs).sum::<u64>() as f64 / plays;
        1.0 - partings / (plays - alike_by_luck)
    }

    /// How much these results of an edit say that its line is where the work parts from the game, from 0 to 2.
    ///
    /// It is Ochiai's coefficient between the plays that the edit changes and those that go wrong, and the share of
    /// those that it puts right. A play goes wrong by its outcome, or by the number of its draws.
    pub(super) fn suspicion(&self, work: Option<&Self>, game: &Self) -> f64 {
        let play =
            |results: &Self, number: usize| Some((*results.outcomes.get(number)?, results.draws[number]));
        let [mut changed, mut wrong, mut both, mut put_right] = [0.0; 4];
        let plays =
            work.iter().chain([&game, &self]).map(|results| results.outcomes.len()).min().unwrap_or(0);
        for number in 0..plays {
            let before = work.and_then(|work| play(work, number));
            let is_changed = play(self, number) != before;
            let was_wrong = before != play(game, number);
            changed += f64::from(is_changed);
            wrong += f64::from(was_wrong);
            both += f64::from(is_changed && was_wrong);
            put_right += f64::from(was_wrong && play(self, number) == play(game, number));
        }
        if both > 0.0 { both / f64::sqrt(changed * wrong) + put_right / wrong } else { 0.0 }
    }
}
