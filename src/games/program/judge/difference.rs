//! Says which outcomes are off, and by how much.

use super::shares::{Row, outcomes_of, slack_of_mean};
use super::standing::Pairing;
use crate::diagnose::Evidence;
use crate::diagnose::counts::Share;
use crate::model::prose::{counted, listed, rounded};
use crate::model::{Finding, largest};

/// The outcomes that are quoted. Where a mean is, one is enough.
const QUOTED: usize = 3;
/// An outcome that is less likely than this on both sides gets no row, if there are very many.
const WORTH_A_ROW: f64 = 1e-6;
const MANY_ROWS: usize = 100;
const STUCK: &str =
    "Every trial comes out as the first did. Look for a variable that is not reset between trials.";

/// Two numbers, with the digits that it takes to tell them apart.
pub(super) fn apart(one: f64, other: f64) -> [String; 2] {
    let hidden = (one.abs().max(other.abs()) / (one - other).abs()).log10();
    let digits = (hidden.ceil() + 1.0).clamp(4.0, 16.0) as usize;
    [one, other].map(|number| rounded(number, digits))
}

impl Pairing<'_> {
    pub(super) fn finding(&self) -> Finding {
        let game = &self.expected.shares;
        if self.view.is_stuck {
            return Finding::new("same-every-time", STUCK);
        }
        let mut pairs = game.beside(&self.shares);
        // Of two outcomes, the second says all there is.
        pairs.drain(..usize::from(pairs.len() == 2 && game.rows.len() == 2));
        let is_off = |[right, own]: [f64; 2]| (right - own).abs() > game.slack(&self.shares, right.max(own));
        pairs.retain(|&(_, chances)| is_off(chances));
        let gaps: Vec<f64> = pairs.iter().map(|(_, [right, own])| (right - own).abs()).collect();
        let mut sentences = Vec::new();
        if let Some((right, own)) = game.mean.zip(self.shares.mean).filter(|_| game.rows.len() > 2)
            && (right - own).abs() > slack_of_mean(right)
        {
            let [own, right] = apart(own, right);
            sentences.push(format!("The mean of `{}` is {own}, not {right}.", self.shares.name));
        }
        let quoted = if sentences.is_empty() { QUOTED } else { 1 };
        let more = (pairs.len() > quoted)
            .then(|| format!("is off in {}", counted((pairs.len() - quoted) as u64, "other outcome")));
        let clauses: Vec<String> =
            largest(&gaps, quoted).into_iter().map(|row| self.clause(pairs[row])).chain(more).collect();
        let subject = if sentences.is_empty() { format!("`{}`", self.shares.name) } else { "It".into() };
        sentences.extend((!clauses.is_empty()).then(|| format!("{subject} {}.", listed(clauses, "and"))));
        Finding::new("differs", sentences.join(" "))
    }

    pub(super) fn evidence(&self) -> Evidence {
        let mut pairs = self.expected.shares.beside(&self.shares);
        if pairs.len() > MANY_ROWS {
            pairs.retain(|(_, [right, own])| right.max(*own) >= WORTH_A_ROW);
        }
        if pairs.iter().all(|(row, _)| row.amount.is_some()) {
            pairs.sort_by(|one, other| one.0.amount.unwrap_or(0.0).total_cmp(&other.0.amount.unwrap_or(0.0)));
        }
        let exact: Vec<f64> = pairs.iter().map(|(_, [right, _])| *right).collect();
        let own: Vec<Share> = pairs.iter().map(|&(_, [_, value])| Share { value, rounding: 0.0 }).collect();
        Evidence::new(
            outcomes_of(&self.expected.shares.name, pairs.iter().map(|(row, _)| *row)),
            &exact,
            &own,
        )
    }

    fn clause(&self, (row, [right, own]): (&Row, [f64; 2])) -> String {
        let named = row.name.as_ref().map(|name| format!("{name} ({})", row.label));
        let outcome = named.unwrap_or_else(|| self.matching.word_for(&row.key).unwrap_or(row).label.clone());
        let [own_text, right_text] = apart(own, right);
        if own == 0.0 {
            format!("never gives {outcome} (it should, with probability {right_text})")
        } else if right == 0.0 {
            format!("gives {outcome} with probability {own_text} (it never should)")
        } else {
            format!("gives {outcome} with probability {own_text} (not {right_text})")
        }
    }
}
