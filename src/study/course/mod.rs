//! The Monopoly assignment: its six questions at the course's sizes, with its cycled decks.
//!
//! Each simulated answer comes with its reference value, and with the range that holds a correct student's
//! answer 99 times in 100. Each simulation has a seed of its own, drawn from the one that is reported.

mod hotels;
mod squares;

pub(crate) use hotels::{Earnings, Season};
pub(crate) use squares::{Dice, JailError, Reading};

use rand::Rng;

use crate::compare::tails::least_of;
use crate::exact::shuffled::Allowance;
use crate::model::{BackThree, Choice, DeckRule, Doubles, Monopoly, Properties, Result, Sampling, Verdict};
use crate::simulate::money::LedgerEntry;
use crate::simulate::{Stream, Streams};

/// The rolls in a game that estimates the shares of the squares.
pub(crate) const LONG_ROLLS: u64 = 10_000;
/// The rolls in a game with money.
pub(crate) const MONEY_ROLLS: u64 = 100;
/// The games in a question that repeats them.
pub(crate) const GAMES: u64 = 1_000;
/// The duels of each pair.
pub(crate) const DUELS: u64 = 100;
/// The games that stand in for an exact spread where the decks allow none.
pub(crate) const REFERENCE_GAMES: u64 = 10_000;

const SIDES: [u32; 4] = [3, 4, 5, 6];
const DUEL_ROLLS: [u64; 3] = [25, 50, 100];
const PATH_ROLLS: u64 = 20;

/// The chance of falling outside a [`Range`] on one side, and the same in standard deviations.
const TAIL: f64 = 0.005;
const TAIL_Z: f64 = 2.576;

/// Where a correct student's answer falls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Range {
    /// For an answer that is about normal, whose mean lies from `least` to `most`.
    fn around(least: f64, most: f64, sd: f64) -> Self {
        Self { low: least - TAIL_Z * sd, high: most + TAIL_Z * sd }
    }

    fn of_share(self) -> Self {
        Self { low: self.low.max(0.0), high: self.high.min(1.0) }
    }

    fn spanning(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether two separate answers can come out in either order.
    pub(crate) fn rivals(self, other: Self) -> bool {
        ((self.low + self.high) - (other.low + other.high)).abs()
            < (self.high - self.low).hypot(other.high - other.low)
    }
}

/// The answers, in the order of the questions.
pub(crate) struct Course {
    pub(crate) game: Monopoly,
    pub(crate) properties: Properties,
    pub(crate) sampling: Sampling,
    pub(crate) path: Vec<usize>,
    /// For dice of 3 to 6 sides.
    pub(crate) dice: Vec<Dice>,
    pub(crate) jail_errors: Vec<JailError>,
    /// One game against the last colour.
    pub(crate) ledger: Vec<LedgerEntry>,
    /// Under each salary rule.
    pub(crate) earnings: Vec<Earnings>,
    pub(crate) seasons: Vec<Season>,
    /// On all the simulations that have a test.
    pub(crate) verdict: Verdict,
}

impl Course {
    /// The rolls that are simulated, for a progress bar.
    pub(crate) fn rolls(properties: &Properties) -> u64 {
        let duels = 2 * properties.pairs.len() as u64 * DUELS * DUEL_ROLLS.iter().sum::<u64>();
        LONG_ROLLS * (GAMES * (2 * SIDES.len() as u64 + 3) + 2 * REFERENCE_GAMES)
            + 3 * MONEY_ROLLS * GAMES
            + duels
    }

    /// Only the seed and the alpha of `sampling` matter.
    pub(crate) fn answer(game: Monopoly, properties: Properties, sampling: &Sampling) -> Result<Self> {
        let game = game.with_decks(DeckRule::Cycled);
        properties.check_duels(&game, MONEY_ROLLS)?;
        let mut parts = Parts { sampling, seeds: Streams::new(sampling.seed).fresh() };
        let seasons = DUEL_ROLLS.map(|rolls| Season::play(&game, &properties, &parts.next(rolls, DUELS)));
        let seasons: Vec<Season> = seasons.into_iter().collect::<Result<_>>()?;
        let earnings =
            Earnings::under_each_salary(&game, &properties.colors, &parts.next(MONEY_ROLLS, GAMES))?;
        let dice: Vec<Dice> = SIDES
            .iter()
            .map(|&sides| Dice::roll(&game, sides, &parts.next(LONG_ROLLS, GAMES)))
            .collect::<Result<_>>()?;

        let verdicts = (dice.iter().map(|dice| &dice.games.comparison.verdict))
            .chain(earnings.iter().map(|earnings| &earnings.compared.verdict))
            .chain(seasons.iter().map(|season| &season.compared.verdict));
        let verdict =
            Verdict::of_test(least_of(verdicts.filter_map(|verdict| verdict.p_value)), sampling.alpha);
        Ok(Self {
            path: game.path(PATH_ROLLS, sampling.seed)?,
            jail_errors: DeckRule::all()
                .map(|rule| JailError::measure(&game, rule, &mut parts))
                .collect::<Result<_>>()?,
            ledger: game.ledger(
                &properties.colors[properties.colors.len() - 1],
                MONEY_ROLLS,
                sampling.seed,
            )?,
            verdict: Allowance::of(&game, MONEY_ROLLS).qualify(verdict),
            sampling: sampling.clone(),
            dice,
            earnings,
            seasons,
            game,
            properties,
        })
    }
}

/// Hands out a simulation for each part of the assignment.
struct Parts<'a> {
    sampling: &'a Sampling,
    seeds: Stream,
}

impl Parts<'_> {
    fn next(&mut self, rolls: u64, games: u64) -> Sampling {
        self.sampling.part(rolls, games, self.seeds.next_u64())
    }
}

/// The game with independent draws, and then with each other accepted reading of how the token moves.
fn readings(game: &Monopoly) -> Vec<Monopoly> {
    let game = game.clone().with_decks(DeckRule::Independent);
    let doubles =
        Doubles::all().filter(|&rule| rule != Doubles::Off).flat_map(|rule| game.clone().with_doubles(rule));
    doubles.chain([game.clone().with_back_three(BackThree::Stays)]).collect()
}

#[cfg(test)]
mod tests;
