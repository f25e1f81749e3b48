//! Money and duels with decks that are shuffled anew, which have no exact answer.
//!
//! The answer for independent draws stands in as a reference. How far it can be off was measured on the
//! standard board, as docs/assignments.md describes.

use crate::model::{Board, DeckRule, Error, Monopoly, Result, Status, Verdict};

impl Monopoly {
    /// The game itself if it has an exact answer, and otherwise the same with independent draws.
    pub(crate) fn reference(&self) -> Result<Self> {
        match self.orders {
            _ if self.deck_rule == DeckRule::Independent => Ok(self.clone()),
            [Some(_), Some(_)] => Ok(self.clone()),
            [None, None] => Ok(self.clone().with_decks(DeckRule::Independent)),
            _ => Err(Error::invalid("with one deck in order and one shuffled, there is nothing to solve")
                .help("give both --chance and --chest, or neither, or use `simulate`")),
        }
    }

    pub(crate) fn require_exact_answer(&self) -> Result<()> {
        if self.reference()? == *self {
            return Ok(());
        }
        Err(Error::invalid("decks that are shuffled anew have no exact answer")
            .help("use independent draws as a reference, or give each deck an order"))
    }
}

/// How far a game's true answers may lie from those of its [reference](Monopoly::reference).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// 1 for dice of six sides or more, larger for smaller dice, and 0 where the reference is exact.
    scale: f64,
    is_measured: bool,
}

impl Allowance {
    /// Of a lap's stakes: the gap in the mean total that the opening of a game leaves, and that of each roll.
    const OPENING_BIAS: f64 = 0.002;
    const BIAS_OF_A_ROLL: f64 = 2e-5;
    /// Of a lap's stakes: the spread, from shuffle to shuffle, of the long-run change in a roll.
    const SHUFFLE_SD: f64 = 2e-4;
    /// The gap in a chance of one half.
    const CHANCE: f64 = 0.01;

    pub(crate) fn of(game: &Monopoly) -> Self {
        let is_exact = game.require_exact_answer().is_ok();
        let (board, standard) = (&game.board, Board::default());
        let kinds = |board: &Board| board.squares.iter().map(|square| square.kind).collect::<Vec<_>>();
        Self {
            scale: if is_exact { 0.0 } else { (6.0 / f64::from(game.sides)).max(1.0) },
            is_measured: is_exact || (board.decks == standard.decks && kinds(board) == kinds(&standard)),
        }
    }

    /// For the total over so many rolls: the most that its mean is off, and the spread that shuffles add.
    pub(crate) fn money(self, stakes: f64, rolls: u64) -> (f64, f64) {
        let (stakes, rolls) = (self.scale * stakes, rolls as f64);
        (stakes * (Self::OPENING_BIAS + Self::BIAS_OF_A_ROLL * rolls), stakes * Self::SHUFFLE_SD * rolls)
    }

    /// The least and the most that the chance of a win, a loss or a tie can be.
    pub(crate) fn chance(self, reference: f64) -> [f64; 2] {
        if self.scale == 0.0 {
            return [reference; 2];
        }
        // A fixed step in this angle is a fixed number of standard errors, however near the chance is to 0.
        let (angle, step) = (reference.sqrt().asin(), self.scale * Self::CHANCE);
        [angle - step, angle + step].map(|end| end.clamp(0.0, std::f64::consts::FRAC_PI_2).sin().powi(2))
    }

    /// A failed test proves nothing where the allowance was not measured.
    pub(crate) fn qualify(self, verdict: Verdict) -> Verdict {
        if self.is_measured || verdict.status != Status::Inconsistent {
            return verdict;
        }
        let doubt = "But on a changed board, shuffled decks may move the answer further than was allowed for; \
            --deck independent has an exact answer.";
        Verdict { status: Status::Inconclusive, summary: format!("{} {doubt}", verdict.summary), ..verdict }
    }
}
