//! Proves that work differs from the game, though it is too large to solve.
//!
//! The part of its chain that can be built gives each outcome a least probability. If one of those is more than the
//! game's, the rest of the chain cannot put it right.

use super::attempt::solver;
use super::difference::apart;
use super::key::{Effort, Key};
use super::shares::Shares;
use super::views::counts_failures;
use crate::games::program::exact::Law;
use crate::games::program::trial::Trial;
use crate::model::Finding;

/// Far beyond rounding, and beyond what a cap on the rolls can make.
const PLAIN_EXCESS: f64 = 1e-9;

/// The finding `differs`, if this quantity is sure to give some outcome too often.
pub(super) fn excess(key: &Key, trial: &Trial, quantity: &str) -> Option<Finding> {
    // The shares of a long run, and of the items of a list, depend on all of the chain.
    let [reading] = &key.readings[..] else { return None };
    if !key.is_exact || key.is_long_run || trial.long_run {
        return None;
    }
    if counts_failures(trial, quantity, reading.shares()) {
        return None;
    }
    let effort = Effort::like(key.usual).within(key.effort);
    let budget = effort.budget(&key.budget);
    let law: Law = solver(trial, Some(quantity), effort, &budget).in_part().law().ok()?;
    let (game, least) = (reading.shares(), Shares::of_law(&law));
    // Which outcome a word stands for cannot be told from a part.
    let known = game.chances();
    let has_numbers = game.rows.iter().any(|row| row.amount.is_some());
    let has_words = least
        .rows
        .iter()
        .any(|row| !known.contains_key(row.key.as_str()) && (row.amount.is_none() || !has_numbers));
    if law.items.is_some() || has_words || game.rows.is_empty() {
        return None;
    }
    let slack = PLAIN_EXCESS + game.unlisted + game.error + least.error;
    let pairs = game.beside(&least).into_iter().filter(|(_, [right, own])| own - right > slack);
    let (row, [right, own]) =
        pairs.max_by(|(_, one), (_, other)| (one[1] - one[0]).total_cmp(&(other[1] - other[0])))?;
    let [own, right_text] = apart(own, right);
    let should = if right == 0.0 && game.unlisted == 0.0 {
        "it never should".into()
    } else {
        format!("not {right_text}")
    };
    let message = format!("`{quantity}` gives {} with probability at least {own} ({should}).", row.label);
    Some(Finding::new("differs", message))
}
