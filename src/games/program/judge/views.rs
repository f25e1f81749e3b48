//! The ways to read an answer off the quantities of a trial.

use super::shares::{Row, Shares};
use super::words::sense;
use crate::games::program::exact::{Chance, Law};
use crate::games::program::observation::{Observation, amount};
use crate::games::program::trial::Trial;
use crate::python::Datum;

const NONE_OF_THEM: &str = "none of them";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Angle {
    Plain,
    /// Whether a tally of failures did not gain.
    Opposite,
    /// Which of several tallies gained.
    Which,
    /// The items of a tally, and another tally for the trials that have none.
    WithRest,
}

#[derive(Clone)]
pub(super) struct View {
    /// Its place among the laws.
    pub(super) law: usize,
    pub(super) angle: Angle,
    /// Whether every trial only repeats the first, whatever the chances of that one are.
    pub(super) is_stuck: bool,
    pub(super) shares: Shares,
}

pub(super) fn views(laws: &[Law], is_tallied: bool, is_stuck: bool) -> Vec<View> {
    let others = if is_tallied { &[Angle::Opposite, Angle::Which, Angle::WithRest][..] } else { &[] };
    let angles = [Angle::Plain].into_iter().chain(others.iter().copied());
    let pairs = angles.flat_map(|angle| (0..laws.len()).map(move |law| (law, angle)));
    pairs
        .filter_map(|(law, angle)| Some(View { law, angle, is_stuck, shares: angle.of(&laws[law])? }))
        .collect()
}

/// Whether a quantity of this name is a tally of failures, where the game is about success.
pub(super) fn counts_failures(trial: &Trial, name: &str, game: &Shares) -> bool {
    trial.is_tallied() && sense(name) == Some(false) && game.is_binary() && sense(&game.name) != Some(false)
}

impl Angle {
    /// What one trial gives from this angle. `names` are those of its quantities.
    pub(super) fn items(self, observation: &Observation, quantity: usize, names: &[String]) -> Vec<Datum> {
        let items =
            |quantity| if quantity < observation.quantities() { observation.items(quantity) } else { &[] };
        let has_gained = |quantity| matches!(items(quantity), [only] if amount(only) == Some(1.0));
        match self {
            Self::Plain => items(quantity).to_vec(),
            Self::Opposite => vec![Datum::Bool(!has_gained(quantity))],
            Self::WithRest if !items(quantity).is_empty() => items(quantity).to_vec(),
            Self::Which | Self::WithRest => {
                let gained = (0..names.len()).find(|&tally| has_gained(tally));
                vec![Datum::Text(gained.map_or(NONE_OF_THEM, |tally| &names[tally]).into())]
            }
        }
    }

    pub(super) fn of<P: Chance>(self, law: &Law<P>) -> Option<Shares<P>> {
        let plain = Shares::of_law(law);
        let is_indicator = |&quantity: &usize| {
            let moments = &law.moments[quantity];
            let spread = |mean: &P| (mean.to_f64() * (1.0 - mean.to_f64())).sqrt();
            moments
                .mean
                .as_ref()
                .zip(moments.sd)
                .is_some_and(|(mean, sd)| sd > 0.0 && (spread(mean) - sd).abs() < 1e-9)
        };
        let indicators = (0..law.names.len()).filter(is_indicator);
        let mut gains: Vec<(Datum, P)> = indicators
            .filter_map(|one| Some((Datum::Text(law.names[one].clone()), law.moments[one].mean.clone()?)))
            .collect();
        let mut left = P::one() - &P::total(gains.iter().map(|(_, chance)| chance));
        match self {
            Self::Plain => return Some(plain),
            Self::Opposite if plain.is_binary() && sense(&plain.name) == Some(false) => {
                let opposite = |row: &Row<P>| (Datum::Int((row.key == "0").into()), row.chance.clone());
                gains = plain.rows.iter().rev().map(opposite).collect();
                left = P::zero();
            }
            Self::Which if law.chosen == 0 && gains.len() > 1 && left.to_f64() > -1e-12 => {}
            Self::WithRest if law.items.is_some_and(|items| (items - left.to_f64()).abs() < 1e-12) => {
                gains.extend(
                    law.outcomes.iter().map(|(outcome, share)| (outcome.clone(), share.clone() * &left)),
                );
                left = P::zero();
            }
            _ => return None,
        }
        gains.extend((left.to_f64() > 1e-12).then(|| (Datum::Text(NONE_OF_THEM.into()), left)));
        let name = match self {
            Self::Opposite => format!("not {}", plain.name),
            Self::Which => "tally".into(),
            _ => plain.name.clone(),
        };
        let turned = Shares::new(&name, gains.iter().map(|(outcome, chance)| (outcome, chance.clone())));
        Some(Shares { unlisted: plain.unlisted, error: plain.error, ..turned })
    }
}
