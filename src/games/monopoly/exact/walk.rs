//! The chain of one token, with the square that each of its states is counted as.

use super::{Blueprint, Place};
use crate::exact::chain::{LongRun, long_run};
use crate::games::monopoly::rules::{Board, Monopoly};
use crate::model::{Budget, Chain, Distribution, Names, Number, Result};

/// One step of the chain is one counted step of the game: a roll, or a whole turn.
#[derive(Clone, Debug)]
pub(crate) struct Walk<P = f64> {
    pub(crate) chain: Chain<P>,
    pub(crate) square_of: Vec<usize>,
    pub(crate) squares: usize,
    /// Which of the blueprint's states the token is in. They repeat for each position of cycled decks.
    tokens: Vec<usize>,
    /// How many positions the decks have.
    pub(super) positions: usize,
}

impl<P: Number> Walk<P> {
    /// The walk with its decks cycled if the game fixes their order, and with independent draws if not.
    pub(crate) fn of(game: &Monopoly) -> Self {
        Self::new(&Blueprint::new(game), game.fixed_orders().is_some())
    }

    pub(crate) fn independent(blueprint: &Blueprint) -> Self {
        Self::new(blueprint, false)
    }

    /// Cycled decks are in the order of the blueprint.
    pub(crate) fn new(blueprint: &Blueprint, cycled: bool) -> Self {
        let (states, total) = (blueprint.states(), blueprint.total_weight());
        let [chance_cards, chest_cards] = if cycled { blueprint.deck_sizes() } else { [1, 1] };
        let positions = chance_cards * chest_cards;
        // Whole weights are added up first, so that each float is rounded only once.
        let (mut weights, mut reached) = (vec![0; positions * states], Vec::new());
        let rows = (0..positions * states).map(|state| {
            let tops = [state / states / chest_cards, state / states % chest_cards];
            let next = [(tops[0] + 1) % chance_cards, (tops[1] + 1) % chest_cards];
            blueprint.branches(state % states, tops.map(|top| cycled.then_some(top)), &mut |branch| {
                let [chance, chest] =
                    [0, 1].map(|deck| branch.drawn_at[deck].map_or(tops[deck], |_| next[deck]));
                let to = (chance * chest_cards + chest) * states + branch.to;
                reached.extend((weights[to] == 0).then_some(to));
                weights[to] += branch.weight as i64;
            });
            reached.drain(..).map(|to| (to, P::ratio(std::mem::take(&mut weights[to]), total))).collect()
        });
        let counted: Vec<bool> =
            (0..positions * states).map(|state| blueprint.is_counted(state % states)).collect();
        let tokens: Vec<usize> =
            (0..counted.len()).filter(|&state| counted[state]).map(|state| state % states).collect();
        Self {
            chain: censored(Chain::from_trusted_rows(rows), &counted),
            square_of: tokens.iter().map(|&token| blueprint.square(token)).collect(),
            squares: blueprint.squares(),
            tokens,
            positions,
        }
    }

    pub(crate) fn solve(&self, budget: &Budget) -> Result<LongRun<P>> {
        long_run(&self.chain, budget)
    }

    /// Adds up a distribution over the states into one over the squares.
    pub(crate) fn by_square(&self, states: &[P]) -> Distribution<P> {
        let mut squares = vec![P::zero(); self.squares];
        self.square_of.iter().zip(states).for_each(|(&square, share)| squares[square] += share);
        Distribution::of(squares)
    }

    /// The long-run share of each square.
    pub(crate) fn long_run(&self) -> Result<Distribution<P>> {
        Ok(self.by_square(&self.solve(&Budget::USUAL)?.shares))
    }

    /// The chain with its states named like `D3/2`: the square, then the doubles in a row. A name ends in
    /// `/held1` in jail, and for cycled decks in the number of their position, such as `/decks17`.
    pub(crate) fn named(self, blueprint: &Blueprint, board: &Board) -> Chain<P> {
        let in_a_position = self.tokens.len() / self.positions;
        let names = self.tokens.iter().enumerate().map(|(state, &token)| {
            let square = &board.squares[blueprint.square(token)].name;
            let decks =
                if self.positions > 1 { format!("/decks{}", state / in_a_position) } else { String::new() };
            match blueprint.place(token) {
                Place::Free { streak, .. } => format!("{square}/{streak}{decks}"),
                Place::Held { failures } => format!("{square}/held{failures}{decks}"),
            }
        });
        Chain { names: Names::Given(names.collect()), ..self.chain }
    }
}

/// The chain as seen only in its counted states. The others are a turn's first and second doubles, so
/// the recursion is at most three rolls deep.
fn censored<P: Number>(rolls: Chain<P>, counted: &[bool]) -> Chain<P> {
    fn follow<P: Number>(
        rolls: &Chain<P>,
        numbers: &[Option<usize>],
        from: usize,
        chance: &P,
        arrive: &mut impl FnMut(usize, P),
    ) {
        for (to, step) in rolls.row(from) {
            let chance = chance.clone() * step;
            match numbers[to] {
                Some(number) => arrive(number, chance),
                None => follow(rolls, numbers, to, &chance, arrive),
            }
        }
    }
    if !counted.contains(&false) {
        return rolls;
    }
    let mut next_number = 0..;
    let numbers: Vec<Option<usize>> =
        counted.iter().map(|&counted| counted.then(|| next_number.next()).flatten()).collect();
    // A turn can go thousands of ways to a few dozen states, so they are added up as they come.
    let mut sums = vec![P::zero(); counted.len()];
    Chain::from_trusted_rows((0..counted.len()).filter(|&state| counted[state]).map(|state| {
        let mut reached = Vec::new();
        follow(&rolls, &numbers, state, &P::one(), &mut |to, chance| {
            if sums[to].is_zero() {
                reached.push(to);
            }
            sums[to] += &chance;
        });
        reached.into_iter().map(|to| (to, std::mem::replace(&mut sums[to], P::zero()))).collect()
    }))
}
