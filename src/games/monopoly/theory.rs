//! What a correct simulator of one game gives, at any sample size.

use super::exact::{Blueprint, ShuffleGap, Walk};
use super::rules::{Board, DeckRule, Monopoly};
use crate::compare::{Comparison, Expectation, Fit, Observation};
use crate::diagnose::memo::Memo;
use crate::diagnose::{Compared, Opening, Theory};
use crate::exact::visits::Visits;
use crate::model::{Budget, Distribution, Result, Sampling, Tally};

/// Small decks, or many card squares, move a short game's mean further than the standard ones do. Divided by
/// the game's steps, this is the square of the bias that is allowed for, in standard deviations.
const OTHER_BOARDS_BIAS: f64 = 0.5;

/// A game's chain, solved once.
pub(crate) struct Solved {
    walk: Walk,
    by_state: Vec<f64>,
    long_run: Distribution,
    /// Present where the decks are shuffled, so that the chain is only a reference.
    gap: Option<ShuffleGap>,
    deck_rule: DeckRule,
    is_standard_board: bool,
    /// By the number of steps, which a whole class mostly shares.
    visits: Memo<u64, Result<Visits>>,
}

impl Solved {
    pub(crate) fn of(game: &Monopoly, budget: &Budget) -> Result<Self> {
        Self::bent(game, &Blueprint::new(game), budget)
    }

    /// The game with its rules laid out as in `blueprint`.
    pub(crate) fn bent(game: &Monopoly, blueprint: &Blueprint, budget: &Budget) -> Result<Self> {
        let gap = (!game.has_exact_answer()).then(|| ShuffleGap::new(blueprint)).transpose()?;
        let walk = Walk::new(blueprint, game.fixed_orders().is_some());
        let by_state = walk.solve(budget)?.shares;
        Ok(Self {
            long_run: Distribution(walk.by_square(&by_state).0, game.board.names()),
            by_state,
            walk,
            gap,
            deck_rule: game.deck_rule,
            is_standard_board: game.board == Board::default(),
            visits: Memo::default(),
        })
    }

    /// The visits in one game of so many steps.
    pub(crate) fn visits(&self, steps: u64) -> Result<Visits> {
        Result::clone(&self.visits.get(steps, || self.walk.visits(&self.by_state, steps)))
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

    /// One game is held against the long run, and several against their opening, which is also returned.
    pub(super) fn compare_games(&self, tally: Tally, sampling: &Sampling) -> Result<(Comparison, Opening)> {
        let visits = self.visits(sampling.samples)?;
        let opening = Opening::new(&visits, &self.long_run);
        let exact = if sampling.runs > 1 { &opening.shares } else { &self.long_run };
        let expectation = self.expect(&visits, Pooled::fresh(sampling));
        Ok((Comparison::new(exact.clone(), tally, &expectation, sampling.alpha), opening))
    }
}

impl Theory for Solved {
    fn shares(&self) -> &Distribution {
        &self.long_run
    }

    fn start(&self) -> Option<usize> {
        Some(0)
    }

    fn fit(&self, observed: &Observation, steps: f64, runs: u64) -> Option<Fit> {
        let games = Pooled { steps: steps as u64, count: runs as f64, shuffles: runs };
        self.expect(&self.visits(games.steps).ok()?, games).test(observed)
    }

    fn compare(&self, tally: Tally, sampling: &Sampling) -> Result<Compared> {
        let (comparison, opening) = self.compare_games(tally, sampling)?;
        let heading = if self.gap.is_some() { "Reference" } else { "Exact" };
        Ok(Compared { comparison, opening: (sampling.runs > 1).then_some(opening), heading })
    }

    fn squared_errors(&self, sampling: &Sampling) -> Result<Vec<f64>> {
        let expectation = self.expect(&self.visits(sampling.samples)?, Pooled::fresh(sampling));
        Ok(expectation.squared_errors(&self.long_run.0))
    }

    fn caveat(&self) -> Option<&'static str> {
        self.gap
            .as_ref()
            .map(|_| "the exact answer for independent draws, so they level off at the decks' gap")
    }

    fn opening(&self, steps: u64) -> Result<Opening> {
        Ok(Opening::new(&self.visits(steps)?, &self.long_run))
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
