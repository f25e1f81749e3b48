//! The accepted readings and the known mistakes for one pair of dice, each solved when first needed.
//!
//! A [`Variant`] is a reading together with any mistakes. It has a quick [`Outline`], for screening, and
//! a full [`Solved`], for a test.

use std::sync::Arc;

use rayon::prelude::*;

use super::dice::PlainMoves;
use crate::diagnose::memo::Memo;
use crate::games::monopoly::exact::{Blueprint, Walk};
use crate::games::monopoly::mistakes::{Mistake, catalogue};
use crate::games::monopoly::rules::{BackThree, Choice, DeckRule, Doubles, Monopoly};
use crate::games::monopoly::theory::Solved;
use crate::model::{Budget, Result};

/// The disputed points that the user has not settled, on which any accepted reading will do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unsettled {
    pub(crate) sides: bool,
    pub(crate) deck: bool,
    pub(crate) doubles: bool,
    pub(crate) back_three: bool,
}

impl Unsettled {
    /// The game with cycled decks, if any will do. Their allowance covers the other two rules as well.
    pub(crate) fn widest(self, game: &Monopoly) -> Monopoly {
        let any_deck = self.deck && game.deck_rule != DeckRule::Cycled;
        if any_deck { game.clone().with_decks(DeckRule::Cycled) } else { game.clone() }
    }

    /// The game under each accepted way to count doubles and to go back three.
    pub(crate) fn readings(self, game: &Monopoly) -> Vec<Monopoly> {
        let doubles = Doubles::all()
            .filter(|&rule| if self.doubles { rule != Doubles::Off } else { rule == game.doubles() });
        let back_three = BackThree::all().filter(|&rule| self.back_three || rule == game.back_three);
        let pairs =
            doubles.flat_map(|doubles| back_three.clone().map(move |back_three| (doubles, back_three)));
        pairs
            .filter_map(|(doubles, back_three)| {
                game.clone().with_back_three(back_three).with_doubles(doubles).ok()
            })
            .collect()
    }
}

/// A reading and mistakes, by their places in a [`Rulebook`]'s lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) reading: usize,
    pub(super) mistakes: Vec<usize>,
}

impl Variant {
    pub(super) fn correct(reading: usize) -> Self {
        Self { reading, mistakes: Vec::new() }
    }

    pub(super) fn mistaken(mistake: usize) -> Self {
        Self { reading: 0, mistakes: vec![mistake] }
    }
}

/// A variant with independent draws, in the long run.
pub(super) struct Outline {
    pub(super) shares: Vec<f64>,
    /// For each square, the squares that one step can lead to, as bits.
    pub(super) moves: Vec<u128>,
    /// The share of the steps that the first reading could not make.
    pub(super) foreign_steps: f64,
}

pub(super) struct Rulebook {
    pub(super) readings: Vec<Monopoly>,
    pub(super) mistakes: Vec<Mistake>,
    /// Twice the log of the number of mistakes with the same id, as in a likelihood with an even prior on ids.
    pub(super) penalties: Vec<f64>,
    pub(super) plain_moves: PlainMoves,
    outlines: Memo<Variant, Result<Arc<Outline>>>,
    theories: Memo<Variant, Result<Arc<Solved>>>,
}

impl Rulebook {
    pub(super) fn new(game: &Monopoly, unsettled: Unsettled) -> Self {
        let game = unsettled.widest(game);
        let mistakes = catalogue(&game, !unsettled.sides);
        let penalty = |mistake: &Mistake| {
            let is_alike = |other: &&Mistake| other.id == mistake.id && (other.typical || !mistake.typical);
            2.0 * (mistakes.iter().filter(is_alike).count() as f64).ln()
        };
        Self {
            readings: unsettled.readings(&game),
            penalties: mistakes.iter().map(penalty).collect(),
            mistakes,
            plain_moves: PlainMoves::of(&game),
            outlines: Memo::default(),
            theories: Memo::default(),
        }
    }

    pub(super) fn game(&self) -> &Monopoly {
        &self.readings[0]
    }

    /// A reading as the options that ask for it.
    pub(super) fn options(&self, reading: usize) -> [String; 2] {
        let game = &self.readings[reading];
        [format!("--doubles {}", game.doubles().name()), format!("--back-three {}", game.back_three.name())]
    }

    pub(super) fn theory(&self, variant: &Variant) -> Result<Arc<Solved>> {
        let solve = || {
            Solved::bent(&self.readings[variant.reading], &self.blueprint(variant), &Budget::USUAL)
                .map(Arc::new)
        };
        Result::clone(&self.theories.get(variant.clone(), solve))
    }

    pub(super) fn outline(&self, variant: &Variant) -> Result<Arc<Outline>> {
        Result::clone(&self.outlines.get(variant.clone(), || self.draw_outline(variant).map(Arc::new)))
    }

    pub(super) fn outlines(&self, variants: impl IntoIterator<Item = Variant>) -> Result<Vec<Arc<Outline>>> {
        Vec::from_iter(variants).par_iter().map(|variant| self.outline(variant)).collect()
    }

    pub(super) fn reading_outlines(&self) -> Result<Vec<Arc<Outline>>> {
        self.outlines((0..self.readings.len()).map(Variant::correct))
    }

    fn blueprint(&self, variant: &Variant) -> Blueprint {
        let mut blueprint = Blueprint::new(&self.readings[variant.reading]);
        variant.mistakes.iter().for_each(|&mistake| self.mistakes[mistake].bend(&mut blueprint));
        blueprint
    }

    fn draw_outline(&self, variant: &Variant) -> Result<Outline> {
        let first =
            (*variant != Variant::default()).then(|| self.outline(&Variant::default())).transpose()?;
        let walk = Walk::<f64>::new(&self.blueprint(variant), false);
        let by_state = walk.solve(&Budget::USUAL)?.shares;
        let (mut moves, mut foreign_steps) = (vec![0; walk.squares], 0.0);
        let reachable = walk.chain.reachable();
        for state in (0..reachable.len()).filter(|&state| reachable[state]) {
            let from = walk.square_of[state];
            for (to, chance) in walk.chain.row(state) {
                let bit = 1 << walk.square_of[to];
                moves[from] |= bit;
                if first.as_ref().is_some_and(|first| first.moves[from] & bit == 0) {
                    foreign_steps += by_state[state] * chance;
                }
            }
        }
        Ok(Outline { shares: walk.by_square(&by_state).0, moves, foreign_steps })
    }
}
