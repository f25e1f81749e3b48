//! The plain roll, remembered: what it does for every token, pair of dice and pair of top cards.
//!
//! The tables are filled by playing [`Roll`]s, never from the exact matrix.

use std::collections::HashMap;
use std::hash::Hash;

use super::pile::faces;
use super::roll::{Roll, Token};
use crate::model::{Deck, Monopoly};

/// How a roll ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(8))]
pub(crate) struct Ending {
    /// The index of the token afterwards.
    pub(super) token: u16,
    /// The cards drawn: from Chance in the low byte, and from Community Chest in the high one.
    pub(super) drawn: u16,
    pub(crate) square: u8,
    /// The square again if it is counted, and [`Ending::NOT_COUNTED`] in the middle of a turn.
    pub(crate) counted_as: u8,
    pub(crate) salaries: u8,
}

impl Ending {
    pub(crate) const NOT_COUNTED: u8 = u8::MAX;
}

pub(super) struct Tables {
    tokens: Numbering<Token>,
    /// The pairs of dice. Pair `(first - 1) * sides + (second - 1)` has that index.
    pub(super) pairs: usize,
    /// At `token * pairs + pair`: where in `endings` to go on, once the dice have been followed.
    pub(super) landings: Vec<u32>,
    pub(super) chance_faces: usize,
    /// At `chest card * chance cards + chance card`, by their places in the board's decks: how far past
    /// a landing the ending is with those two on top.
    pub(super) offsets: Vec<u16>,
    /// At `landing + chest card * chance_faces + chance card`, for the cards on top of the decks.
    pub(super) endings: Vec<Ending>,
}

impl Tables {
    pub(super) fn new(game: &Monopoly) -> Self {
        let [chance, chest] = Deck::BOTH.map(|deck| faces(game, deck));
        let tops: Vec<_> =
            chest.iter().flat_map(|&chest| chance.iter().map(move |&chance| [chance, chest])).collect();
        let pairs: Vec<_> =
            (1..=game.sides).flat_map(|first| (1..=game.sides).map(move |second| [first, second])).collect();
        let (mut tokens, mut landed) = (Numbering::new(), Numbering::new());
        let (mut landings, mut endings) = (Vec::new(), Vec::new());
        tokens.number(Token::default());
        while let Some(&token) = tokens.items.get(landings.len() / pairs.len()) {
            for &dice in &pairs {
                let landing = Roll::follow_dice(game, token, dice);
                let start = landed.number(landing) * tops.len();
                landings.push(start as u32);
                if start < endings.len() {
                    continue;
                }
                endings.extend(tops.iter().map(|top| {
                    let mut drawn = [0; 2];
                    let roll = landing.follow_cards(game, |deck| {
                        drawn[deck as usize] += 1;
                        top[deck as usize]
                    });
                    let square = roll.token.square as u8;
                    Ending {
                        token: tokens.number(roll.token) as u16,
                        drawn: u16::from_le_bytes(drawn),
                        square,
                        counted_as: if roll.counts(game) { square } else { Ending::NOT_COUNTED },
                        salaries: roll.salaries,
                    }
                }));
            }
        }
        let [chance_cards, chest_cards] = &game.board.decks;
        let cards =
            chest_cards.iter().flat_map(|&chest| chance_cards.iter().map(move |&chance| [chance, chest]));
        let offsets =
            cards.map(|cards| tops.iter().take_while(|&&top| top != cards).count() as u16).collect();
        Self { tokens, pairs: pairs.len(), landings, chance_faces: chance.len(), offsets, endings }
    }

    pub(super) fn token(&self, index: u16) -> Token {
        self.tokens.items[usize::from(index)]
    }

    pub(super) fn index_of(&self, token: Token) -> u16 {
        // Every game starts here, and short games start often.
        if token == Token::default() { 0 } else { self.tokens.numbers[&token] as u16 }
    }
}

/// Numbers things in the order in which they are first met.
struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}
