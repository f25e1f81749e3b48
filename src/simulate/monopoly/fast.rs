//! Monopoly without branches: several games interleaved, each roll two table look-ups.
//!
//! Each lane rolls real dice and draws from its own decks, under any deck rule. A roll looks at the
//! top card of both decks, and the table says which of them it drew.

use super::player::Player;
use super::tables::{Ending, Tables};
use crate::simulate::splice::LANES;
use crate::simulate::{LaneRng, Stream};

/// Rolls for each lane between visits to the decks. It is below 256, so that a count of cards fits
/// a byte.
const ROLLS: usize = 252;

pub(crate) struct Lanes<'a> {
    tables: &'a Tables,
    pub(super) players: [Player; LANES],
    lane_rng: LaneRng,
    pub(super) stream: Stream,
    dice: [[u16; LANES]; ROLLS],
    /// For each lane and deck, the cards to come, as offsets into the table of endings.
    cards: [[[u16; 256]; 2]; LANES],
}

impl<'a> Lanes<'a> {
    /// Every lane starts as a copy of `player`.
    pub(super) fn new(tables: &'a Tables, player: &Player, mut stream: Stream) -> Self {
        Self {
            tables,
            players: std::array::from_fn(|_| player.branch()),
            lane_rng: LaneRng::split_from(&mut stream),
            stream,
            dice: [[0; LANES]; ROLLS],
            cards: [[[0; 256]; 2]; LANES],
        }
    }

    /// Plays a new game of `steps` counted steps in each lane, and shows `visit` each of its rolls.
    pub(crate) fn play_games(&mut self, steps: u64, all_count: bool, mut visit: impl FnMut(usize, &Ending)) {
        self.players.iter_mut().for_each(|player| player.new_game(&mut self.stream));
        if all_count {
            return self.roll(steps, visit);
        }
        let mut left = [steps; LANES];
        while let Some(&most @ 1..) = left.iter().max() {
            self.roll(most, |lane, ending| {
                if left[lane] > 0 {
                    left[lane] -= u64::from(ending.counted_as != Ending::NOT_COUNTED);
                    visit(lane, ending);
                }
            });
        }
    }

    /// Plays so many more rolls in each lane, and shows `visit` the lane and the ending of each.
    pub(super) fn roll(&mut self, rolls: u64, mut visit: impl FnMut(usize, &Ending)) {
        let mut tokens = self.players.each_ref().map(|player| self.tables.index_of(player.token));
        for done in (0..rolls).step_by(ROLLS) {
            let rolls = (rolls - done).min(ROLLS as u64) as usize;
            self.deal(rolls);
            let drawn = follow(self.tables, &mut tokens, &self.dice[..rolls], &self.cards, &mut visit);
            for (player, drawn) in self.players.iter_mut().zip(drawn) {
                player
                    .piles
                    .iter_mut()
                    .zip(drawn.to_le_bytes())
                    .for_each(|(pile, cards)| pile.discard(cards.into()));
            }
        }
        self.players
            .iter_mut()
            .zip(tokens)
            .for_each(|(player, token)| player.token = self.tables.token(token));
    }

    /// Lays out the dice for so many rolls, and as many cards as they could draw.
    fn deal(&mut self, rolls: usize) {
        let dice = &mut self.dice.as_flattened_mut()[..(rolls * LANES).next_multiple_of(LaneRng::WIDTH)];
        self.lane_rng.fill_below(self.tables.pairs as u16, dice);
        for (player, cards) in self.players.iter_mut().zip(&mut self.cards) {
            for ((pile, cards), stride) in
                player.piles.iter_mut().zip(cards).zip([1, self.tables.chance_faces as u16])
            {
                let coming = pile.peek(rolls, &mut self.stream);
                cards
                    .iter_mut()
                    .zip(coming)
                    .for_each(|(offset, &card)| *offset = u16::from(card).wrapping_mul(stride));
            }
        }
    }
}

/// The inner loop. Returns the cards that each lane drew, packed as in [`Ending::drawn`].
fn follow(
    tables: &Tables,
    tokens: &mut [u16; LANES],
    dice: &[[u16; LANES]],
    cards: &[[[u16; 256]; 2]; LANES],
    visit: &mut impl FnMut(usize, &Ending),
) -> [u16; LANES] {
    let (landings, endings, pairs) = (&tables.landings[..], &tables.endings[..], tables.pairs);
    let mut drawn = [0u16; LANES];
    for dice in dice {
        for lane in 0..LANES {
            let landing = landings[usize::from(tokens[lane]) * pairs + usize::from(dice[lane])] as usize;
            let [chance, chest] = drawn[lane].to_le_bytes().map(usize::from);
            let ending =
                &endings[landing + usize::from(cards[lane][0][chance]) + usize::from(cards[lane][1][chest])];
            tokens[lane] = ending.token;
            drawn[lane] = drawn[lane].wrapping_add(ending.drawn);
            visit(lane, ending);
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{DeckRule, Monopoly};
    use crate::simulate::Streams;

    #[test]
    fn each_lane_rolls_what_the_plain_player_rolls_with_the_same_dice_and_cards() {
        for game in Monopoly::variants() {
            for rule in [DeckRule::Independent, DeckRule::Cycled, DeckRule::Reshuffled] {
                let game = game.clone().with_decks(rule);
                let (tables, mut stream) = (Tables::new(&game), Streams::new(5).fresh());
                let mut lanes = Lanes::new(&tables, &Player::new(&game, &mut stream), stream.clone());
                // Dealing every card in advance lets the plain players be given the same ones.
                for pile in lanes.players.iter_mut().flat_map(|player| &mut player.piles) {
                    pile.peek(3 * ROLLS, &mut stream);
                }
                let mut plain = lanes.players.clone();
                for rolls in [ROLLS, 1, 77] {
                    let mut seen = vec![Vec::new(); LANES];
                    lanes.roll(rolls as u64, |lane, ending| seen[lane].push(*ending));
                    for (lane, player) in plain.iter_mut().enumerate() {
                        for (ending, dice) in seen[lane].iter().zip(&lanes.dice) {
                            let pair = u32::from(dice[lane]);
                            let roll = player.play(
                                &game,
                                [pair / game.sides + 1, pair % game.sides + 1],
                                &mut stream,
                            );
                            assert_eq!(
                                (tables.token(ending.token), ending.salaries),
                                (roll.token, roll.salaries)
                            );
                            assert_eq!(
                                usize::from(ending.counted_as) == roll.token.square,
                                roll.counts(&game)
                            );
                        }
                        assert_eq!(
                            (seen[lane].len(), player.renewal()),
                            (rolls, lanes.players[lane].renewal())
                        );
                    }
                }
            }
        }
    }
}
