//! Python work that can be run but not solved is simulated in the interpreter, and its sample is judged.

use super::attempt::{Candidate, is_endless, is_too_deep, sample};
use super::bounds::excess;
use super::key::Key;
use super::shares::{Row, Shares};
use super::standing::Pairing;
use super::verdict::DIFFERS;
use super::views::{Angle, View, counts_failures};
use super::words::LONGEST_LABEL;
use crate::diagnose::Judgement;
use crate::games::program::simulate::Sample;
use crate::games::program::trial::Trial;
use crate::model::{Error, Result, Status, Verdict};

const USUAL_TRIALS: u64 = 300_000;
const USUAL_PASSES: u64 = 1_000_000;
/// Enough to see what a trial is about.
const PILOT: u64 = 200;
/// So many of a file's trials are simulated in full.
const MOST_SIMULATED: usize = 4;
/// A fixed seed lets the verdict be repeated. The game's own simulation has another.
const SEED: u64 = 2;

/// How a sample of some work is judged.
pub(super) struct SampleTest<'a> {
    /// The size that the user asked for.
    pub(super) samples: Option<u64>,
    /// Judges printed output, of so many samples.
    pub(super) judge: &'a dyn Fn(&str, u64) -> Result<Judgement>,
}

/// Judges the usual trial under each set of values, or else the others. One that passes is enough.
/// `why` says why nothing was solved. The verdict comes with the trial that it is about, if there is any.
pub(super) fn simulated<'c>(
    key: &Key,
    usual: &'c [Candidate],
    others: &'c [Candidate],
    why: &str,
    test: &SampleTest,
) -> Result<Option<(Judgement, &'c Candidate)>> {
    if let [only] = usual
        && let Err(error) = closest(key, &only.trial)
    {
        return Ok(Some((failed(key, error), only)));
    }
    let on_topic = |candidates: &'c [Candidate]| {
        let with_quantity = |one: &'c Candidate| Some((one, closest(key, &one.trial).ok()??));
        candidates.iter().filter_map(with_quantity).take(MOST_SIMULATED).collect::<Vec<_>>()
    };
    let trials =
        Some(on_topic(usual)).filter(|trials| !trials.is_empty()).unwrap_or_else(|| on_topic(others));
    let mut first = None;
    for (candidate, quantity) in trials {
        let trial = &candidate.trial;
        let mut judgement = by_part_or_sample(key, trial, &quantity, why, test)?;
        judgement.read_as = Some(trial.description.clone());
        judgement.notes.splice(1..1, key.notes_on(trial));
        if judgement.verdict.is_consistent() {
            return Ok(Some((judgement, candidate)));
        }
        first = first.or(Some((judgement, candidate)));
    }
    let doubt =
        "It cannot be solved, and its outcomes are so unlike the game's that it may report something else.";
    let unlike =
        |candidate| (Judgement::new(&key.model, Verdict::new(Status::Inconclusive, doubt)), candidate);
    Ok(first.or_else(|| usual.first().or(others.first()).map(unlike)))
}

/// A proof is better than a sample. The first note says which it was.
fn by_part_or_sample(
    key: &Key,
    trial: &Trial,
    quantity: &str,
    why: &str,
    test: &SampleTest,
) -> Result<Judgement> {
    let proof = excess(key, trial, quantity).map(|finding| {
        let verdict = Verdict {
            is_exact: true,
            findings: vec![finding],
            ..Verdict::new(Status::Inconsistent, DIFFERS)
        };
        let notes =
            vec![format!("Only a part of it was solved, since {why}. No rest could make up for that part.")];
        Judgement { method: Some("exact"), notes, ..Judgement::new(&key.model, verdict) }
    });
    // Of several quantities, the one that was taken is only a guess until its sample has failed too.
    let is_the_only = sample(trial, None, 1, SEED, &key.budget).is_ok_and(|one| one.names.len() == 1);
    if let Some(proof) = proof.as_ref().filter(|_| is_the_only) {
        return Ok(proof.clone());
    }
    let mut judgement = judge(key, trial, quantity, test)?;
    judgement.method = Some("simulation");
    judgement.notes.insert(0, format!("It was simulated and not solved, since {why}."));
    Ok(proof.filter(|_| judgement.verdict.status == Status::Inconsistent).unwrap_or(judgement))
}

fn judge(key: &Key, trial: &Trial, quantity: &str, test: &SampleTest) -> Result<Judgement> {
    let size = test.samples.unwrap_or(if trial.long_run { USUAL_PASSES } else { USUAL_TRIALS });
    match sample(trial, Some(quantity), size, SEED, &key.budget) {
        Ok(sample) => {
            let items = sample.gauges[sample.chosen].blocks.items;
            (test.judge)(&printed(key, trial, &sample, items), items as u64)
        }
        Err(error) => Ok(failed(key, error)),
    }
}

fn failed(key: &Key, error: Error) -> Judgement {
    let status = match error.cause() {
        cause if cause.starts_with("the program raises") || is_too_deep(&error) => Status::Crashed,
        _ if is_endless(&error) => Status::TimedOut,
        _ => Status::NotRun,
    };
    key.stopped_by(status, error)
}

/// The quantity that looks most like the game's, if any does.
pub(super) fn closest(key: &Key, trial: &Trial) -> Result<Option<String>> {
    let expected = &key.readings[0].quantities[0];
    let game = &expected.shares;
    let mut found = Vec::new();
    for name in sample(trial, None, 1, SEED, &key.budget)?.names {
        let pilot =
            |size| sample(trial, Some(&name), size, SEED, &key.budget).map(|run| Shares::of_sample(&run));
        if pilot(1)?.rows.iter().any(|row| row.label.len() > LONGEST_LABEL) {
            continue;
        }
        let shares = pilot(PILOT)?;
        let distance = if game.rows.is_empty() {
            // Floats never repeat, so only their means can be compared.
            game.mean.zip(shares.mean).map(|(right, own)| (right - own).abs() / (right.abs() + own.abs()))
        } else {
            let view = View { law: 0, angle: Angle::Plain, is_stuck: false, shares };
            Some(Pairing::new(&view, expected)).filter(Pairing::resembles).map(|pairing| pairing.distance)
        };
        // Of a tally of wins and one of losses, the name tells more than a few trials do.
        let is_unlikely =
            game.is_binary() && game.rows.last().is_some_and(|row| row.contradicts(&name, game));
        found.extend(distance.map(|distance| (name, distance + f64::from(is_unlikely))));
    }
    Ok(found.into_iter().min_by(|one, other| one.1.total_cmp(&other.1)).map(|(name, _)| name))
}

/// The sample as a program would print it.
fn printed(key: &Key, trial: &Trial, sample: &Sample, items: f64) -> String {
    let game = key.readings[0].shares();
    let mut shares = Shares::of_sample(sample);
    if shares.is_binary() && counts_failures(trial, &shares.name, game) {
        for row in &mut shares.rows {
            row.key = u8::from(row.key == "0").to_string();
        }
    }
    if let Some(mean) = shares.mean.filter(|_| game.rows.is_empty() || shares.rows.is_empty()) {
        return format!("mean: {mean:.12}\n");
    }
    let has_words = shares.rows.iter().any(|own| own.amount.is_none());
    let known = game.chances();
    // The game's own words would be more outcomes beside those of the work.
    let has_own_words = has_words && shares.rows.iter().any(|own| !known.contains_key(own.key.as_str()));
    // A 2 among True and False would look like another table.
    let is_binary = game.is_binary();
    let line = |(row, [_, share]): (&Row, [f64; 2])| {
        let label = if row.amount.is_some() && is_binary { &row.key } else { &row.label };
        (share > 0.0 || !has_own_words).then(|| format!("{label}\t{}\n", (share * items).round()))
    };
    game.beside(&shares).into_iter().filter_map(line).collect()
}
