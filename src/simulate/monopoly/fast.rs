//! Monopoly without branches: several games interleaved, each roll two table look-ups.
//!
//! Each lane rolls real dice and draws from its own decks, under any deck rule. A roll looks at the
//! top card of both decks, and the table says which of them it drew.

use multiversion::multiversion;

use super::player::Player;
use super::tables::{Ending, Tables};
use crate::model::DeckRule;
use crate::simulate::splice::LANES;
use crate::simulate::{LaneRng, Stream};

/// Rolls for each lane between visits to the decks. It is below 256, so that a count of cards fits
/// a byte.
const ROLLS: usize = 224;

pub(crate) struct Lanes<'a> {
    tables: &'a Tables,
    pub(super) players: [Player; LANES],
    lane_rng: LaneRng,
    pub(super) stream: Stream,
    dice: [[u16; LANES]; ROLLS],
    /// Independent draws need no piles: each roll is simply given a random card of each deck.
    independent: bool,
    tops: [[u16; LANES]; ROLLS],
    /// Otherwise, for each lane and deck, the cards to come, as offsets into the table of endings.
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
            independent: player.piles[0].rule == DeckRule::Independent,
            tops: [[0; LANES]; ROLLS],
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
            let numbers = (rolls * LANES).next_multiple_of(LaneRng::WIDTH);
            self.lane_rng.fill_below(self.tables.pairs as u16, &mut self.dice.as_flattened_mut()[..numbers]);
            if self.independent {
                let offsets = &self.tables.offsets[..];
                self.lane_rng.fill_below(offsets.len() as u16, &mut self.tops.as_flattened_mut()[..numbers]);
                let on_top = |roll: usize, lane: usize, _| offsets[usize::from(self.tops[roll][lane])];
                follow(self.tables, &mut tokens, &self.dice[..rolls], on_top, &mut visit);
            } else {
                self.follow_piles(&mut tokens, rolls, &mut visit);
            }
        }
        self.players
            .iter_mut()
            .zip(tokens)
            .for_each(|(player, token)| player.token = self.tables.token(token));
    }

    /// Lays out as many cards as the rolls could draw, plays them, and takes those drawn off the piles.
    fn follow_piles(
        &mut self,
        tokens: &mut [u16; LANES],
        rolls: usize,
        visit: &mut impl FnMut(usize, &Ending),
    ) {
        for (player, cards) in self.players.iter_mut().zip(&mut self.cards) {
            for ((pile, cards), stride) in
                player.piles.iter_mut().zip(cards).zip([1, self.tables.chance_faces as u16])
            {
                spread(pile.peek(rolls, &mut self.stream), stride, cards);
            }
        }
        let on_top = |_, lane: usize, drawn: u16| {
            let [chance, chest] = drawn.to_le_bytes().map(usize::from);
            self.cards[lane][0][chance].wrapping_add(self.cards[lane][1][chest])
        };
        let drawn = follow(self.tables, tokens, &self.dice[..rolls], on_top, visit);
        for (player, drawn) in self.players.iter_mut().zip(drawn) {
            player
                .piles
                .iter_mut()
                .zip(drawn.to_le_bytes())
                .for_each(|(pile, cards)| pile.discard(cards.into()));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn spread(cards: &[u8], stride: u16, offsets: &mut [u16]) {
    offsets.iter_mut().zip(cards).for_each(|(offset, &card)| *offset = u16::from(card).wrapping_mul(stride));
}

/// The inner loop. `on_top` takes a roll, a lane and the cards that the lane has drawn, packed as in
/// [`Ending::drawn`], and gives the offset for the top cards. Returns the cards drawn in the end.
#[inline(always)]
fn follow(
    tables: &Tables,
    tokens: &mut [u16; LANES],
    dice: &[[u16; LANES]],
    on_top: impl Fn(usize, usize, u16) -> u16,
    visit: &mut impl FnMut(usize, &Ending),
) -> [u16; LANES] {
    let (landings, endings, pairs) = (&tables.landings[..], &tables.endings[..], tables.pairs);
    let mut drawn = [0u16; LANES];
    for (roll, dice) in dice.iter().enumerate() {
        let mut ended = [&endings[0]; LANES];
        for lane in 0..LANES {
            let landing = landings[usize::from(tokens[lane]) * pairs + usize::from(dice[lane])] as usize;
            ended[lane] = &endings[landing + usize::from(on_top(roll, lane, drawn[lane]))];
            tokens[lane] = ended[lane].token;
            drawn[lane] = drawn[lane].wrapping_add(ended[lane].drawn);
        }
        // Visits come last: some CPUs hold every load until earlier stores know their addresses, and a
        // count's address is known only when its roll is over.
        let ended = ended.map(|ending| *ending);
        (0..LANES).for_each(|lane| visit(lane, &ended[lane]));
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Choice, Deck, Monopoly};
    use crate::simulate::Streams;
    use crate::simulate::monopoly::play_roll;

    #[test]
    fn each_lane_rolls_what_the_plain_player_rolls_with_the_same_dice_and_cards() {
        for game in Monopoly::variants() {
            DeckRule::all().for_each(|rule| race_the_plain_player(&game.clone().with_decks(rule)));
        }
    }

    fn race_the_plain_player(game: &Monopoly) {
        let (tables, mut stream) = (Tables::new(game), Streams::new(5).fresh());
        let mut lanes = Lanes::new(&tables, &Player::new(game, &mut stream), stream.clone());
        // Dealing every card in advance lets the plain players be given the same ones.
        for pile in lanes.players.iter_mut().flat_map(|player| &mut player.piles) {
            pile.peek(3 * ROLLS, &mut stream);
        }
        let mut plain = lanes.players.clone();
        for rolls in [ROLLS, 1, 77] {
            let mut seen = vec![Vec::new(); LANES];
            lanes.roll(rolls as u64, |lane, ending| seen[lane].push(*ending));
            for (lane, player) in plain.iter_mut().enumerate() {
                for (index, ending) in seen[lane].iter().enumerate() {
                    let (pair, tops) =
                        (u32::from(lanes.dice[index][lane]), usize::from(lanes.tops[index][lane]));
                    let dice = [pair / game.sides + 1, pair % game.sides + 1];
                    let chance_cards = game.board.cards(Deck::Chance).len();
                    let given = |deck| {
                        game.board.cards(deck)[[tops % chance_cards, tops / chance_cards][deck as usize]]
                    };
                    let roll = if lanes.independent {
                        play_roll(game, player.token, dice, given)
                    } else {
                        player.play(game, dice, &mut stream)
                    };
                    player.token = roll.token;
                    assert_eq!((tables.token(ending.token), ending.salaries), (roll.token, roll.salaries));
                    assert_eq!(usize::from(ending.counted_as) == roll.token.square, roll.counts(game));
                }
                assert_eq!((seen[lane].len(), player.renewal()), (rolls, lanes.players[lane].renewal()));
            }
        }
    }
}
