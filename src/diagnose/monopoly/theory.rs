//! What a correct simulator of one game gives, at any sample size.

use crate::compare::Expectation;
use crate::exact::monopoly::{Blueprint, ShuffleGap, Walk};
use crate::exact::visits::Visits;
use crate::model::{Board, DeckRule, Distribution, Monopoly, Result, Sampling};

/// Small decks, or many card squares, move a short game's mean further than the standard ones do. Divided by
/// the game's steps, this is the square of the bias that is allowed for, in standard deviations.
const OTHER_BOARDS_BIAS: f64 = 0.5;

/// A game's chain, solved once.
pub(crate) struct Theory {
    walk: Walk,
    by_state: Vec<f64>,
    /// Present where the decks are shuffled, so that the chain is only a reference.
    gap: Option<ShuffleGap>,
    deck_rule: DeckRule,
    is_standard_board: bool,
}

impl Theory {
    pub(crate) fn of(game: &Monopoly) -> Result<Self> {
        Self::bent(game, &Blueprint::new(game))
    }

    /// The game with its rules laid out as in `blueprint`.
    pub(super) fn bent(game: &Monopoly, blueprint: &Blueprint) -> Result<Self> {
        let gap = (!game.has_exact_answer()).then(|| ShuffleGap::new(blueprint)).transpose()?;
        let walk = Walk::new(blueprint, game.fixed_orders().is_some());
        Ok(Self {
            by_state: walk.solve()?.shares,
            walk,
            gap,
            deck_rule: game.deck_rule,
            is_standard_board: game.board == Board::default(),
        })
    }

    pub(crate) fn long_run(&self) -> Distribution {
        self.walk.by_square(&self.by_state)
    }

    /// The visits in one game of so many steps.
    pub(crate) fn visits(&self, steps: u64) -> Result<Visits> {
        self.walk.visits(&self.by_state, steps)
    }

    /// The shares in all of `games`, each of which has these visits.
    pub(crate) fn expect(&self, one_game: &Visits, games: Pooled) -> Expectation {
        let mut covariance = &one_game.covariance / games.count;
        if let Some(gap) = &self.gap {
            covariance +=
                gap.allowance(one_game, (self.deck_rule == DeckRule::Cycled).then_some(games.shuffles));
            if !self.is_standard_board {
                covariance += &one_game.covariance * (OTHER_BOARDS_BIAS / games.steps as f64);
            }
        }
        Expectation::correlated(one_game.shares.clone(), covariance, games.steps as f64 * games.count)
    }
}

/// The games that a sample pools.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pooled {
    pub(crate) steps: u64,
    /// A fraction stands for a sample that is so many times as large.
    pub(crate) count: f64,
    /// How many separate shuffles they were played with.
    pub(crate) shuffles: u64,
}

impl Pooled {
    /// Games that each have fresh decks.
    pub(crate) fn fresh(sampling: &Sampling) -> Self {
        Self { steps: sampling.samples, count: sampling.runs as f64, shuffles: sampling.runs }
    }
}
