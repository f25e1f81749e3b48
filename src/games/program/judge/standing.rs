//! Pairs what some work reports with the game's quantities, and sees whether floats can tell them apart.

use super::key::{Expected, Reading};
use super::shares::Shares;
use super::views::{Angle, View};
use super::words::{Matching, sense};

/// Work resembles the game if so much of it lies on the game's outcomes.
const ON_TARGET: f64 = 0.5;

/// One view of the work, beside one quantity of the game.
pub(super) struct Pairing<'k> {
    pub(super) expected: &'k Expected,
    pub(super) view: View,
    pub(super) matching: Matching,
    /// The view's, in the game's words.
    pub(super) shares: Shares,
    pub(super) fits: bool,
    pub(super) distance: f64,
}

impl<'k> Pairing<'k> {
    pub(super) fn new(view: &View, expected: &'k Expected) -> Self {
        let matching = Matching::new(&view.shares, &expected.shares);
        let shares = matching.applied(&view.shares);
        // Some of several tallies may well add up to a simple fraction.
        let is_by_luck = view.angle == Angle::Which
            && shares.rows.len() < view.shares.rows.len()
            && matching.vague_words() > 1;
        let fits = expected.shares.agrees_with(&shares) && !view.is_stuck && !is_by_luck;
        let distance = expected.shares.distance(&shares);
        Self { expected, view: view.clone(), matching, shares, fits, distance }
    }

    /// Whether the two seem to be about the same thing, right or wrong.
    pub(super) fn resembles(&self) -> bool {
        let game = &self.expected.shares;
        let known = game.chances();
        let on_target = self.shares.rows.iter().filter(|row| known.contains_key(row.key.as_str()));
        let is_of_a_size = match self.matching.0.len() {
            0 => !self.shares.is_binary() || game.rows.len() <= 3 || self.shares.rows.len() == 1,
            _ => self.view.shares.rows.len().abs_diff(game.rows.len()) <= game.rows.len() / 4,
        };
        is_of_a_size && on_target.map(|row| row.chance).sum::<f64>() >= ON_TARGET
    }

    /// Whether the work leaves nothing to chance.
    pub(super) fn is_constant(&self) -> bool {
        self.shares.rows.len() == 1
    }

    fn rank(&self) -> f64 {
        let is_guess = self.view.angle != Angle::Plain;
        match self.fits {
            true => -2.0 + f64::from(self.matching.is_contrary(&self.expected.shares)),
            false => self.distance + f64::from(is_guess) + 3.0 * f64::from(!self.resembles()),
        }
    }
}

/// How some work stands to one reading.
pub(super) struct Standing<'k> {
    pub(super) reading: &'k Reading,
    /// One for each of the game's quantities that the work has, the main one first.
    pub(super) pairings: Vec<Pairing<'k>>,
    /// A view that is right, though the one that has the likelier name is not.
    pub(super) rival: Option<String>,
}

impl<'k> Standing<'k> {
    pub(super) fn new(views: &[View], reading: &'k Reading) -> Option<Self> {
        let closest = |views: &[&View], expected| {
            let pairings = views.iter().map(|view| Pairing::new(view, expected));
            pairings.min_by(|one, other| one.rank().total_cmp(&other.rank()))
        };
        let all: Vec<&View> = views.iter().collect();
        let main = &reading.quantities[0];
        let best = closest(&all, main)?;
        let presumed =
            closest(&presumed(views, &main.shares), main).filter(|one| one.fits || one.resembles());
        let rival =
            presumed.as_ref().filter(|one| !one.fits && best.fits).map(|_| best.view.shares.name.clone());
        let mut pairings = vec![presumed.unwrap_or(best)];
        for other in &reading.quantities[1..] {
            let namesake = || {
                views
                    .iter()
                    .find(|view| is_namesake(view, &other.shares))
                    .map(|view| Pairing::new(view, other))
            };
            pairings.extend(closest(&all, other).filter(|one| one.fits).or_else(namesake));
        }
        Some(Self { reading, pairings, rival })
    }

    fn fault(&self) -> Option<&Pairing<'k>> {
        self.pairings.iter().find(|pairing| !pairing.fits)
    }

    pub(super) fn is_right(&self) -> bool {
        self.fault().is_none()
    }

    /// Whether its words say the opposite of the outcomes that they are taken for.
    pub(super) fn is_contrary(&self) -> bool {
        let main = &self.pairings[0];
        main.matching.is_contrary(&main.expected.shares)
    }

    pub(super) fn resembles(&self) -> bool {
        self.pairings[0].resembles()
    }

    /// The first pairing that does not fit, or else the main one.
    pub(super) fn shown(&self) -> &Pairing<'k> {
        self.fault().unwrap_or(&self.pairings[0])
    }

    /// The lower the better.
    pub(super) fn rank(&self) -> f64 {
        self.pairings[0].rank() + self.fault().map_or(0.0, |fault| 1.5 + fault.distance / 10.0)
    }
}

fn is_namesake(view: &View, game: &Shares) -> bool {
    view.angle == Angle::Plain && view.shares.name.eq_ignore_ascii_case(&game.name)
}

/// The view that has the quantity's name, or else the only one whose name begins like it, or counts successes.
fn presumed<'v>(views: &'v [View], game: &Shares) -> Vec<&'v View> {
    let is_about_success = game.is_binary() && sense(&game.name) != Some(false);
    let hints: [&dyn Fn(&View) -> bool; 3] = [
        &|view| is_namesake(view, game),
        &|view| {
            stem(&view.shares.name) == stem(&game.name)
                && view.shares.is_binary() == game.is_binary()
                && sense(&view.shares.name) != Some(false)
        },
        &|view| is_about_success && sense(&view.shares.name) == Some(true),
    ];
    let hinted = |hint: &dyn Fn(&View) -> bool| {
        Vec::from_iter(views.iter().filter(|view| view.angle == Angle::Plain && hint(view)))
    };
    hints.into_iter().map(hinted).find(|views| views.len() == 1).unwrap_or_default()
}

/// As much of a name as `switch` and `switching_wins` share.
pub(super) fn stem(name: &str) -> String {
    name.to_lowercase().chars().take(5).collect()
}
