//! Snakes and Ladders as a chain, built from its first square and the rule for one turn.
//!
//! Run it with `cargo run --example snakes_and_ladders`.

use longrun::{Chain, Fraction, Result, Sampling, Target};

const LAST: u32 = 100;
const LADDERS: [(u32, u32); 9] =
    [(1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100)];
const SNAKES: [(u32, u32); 10] =
    [(16, 6), (47, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78)];

/// Where a roll takes the token. One that would pass the last square is lost.
fn moved(square: u32, roll: u32) -> u32 {
    let landed = if square + roll > LAST { square } else { square + roll };
    LADDERS.iter().chain(&SNAKES).find(|&&(from, _)| from == landed).map_or(landed, |&(_, to)| to)
}

fn main() -> Result<()> {
    let sixth = Fraction::new(1, 6)?;
    let (game, squares) =
        Chain::explore(0, |&square| [1, 2, 3, 4, 5, 6].map(|roll| (moved(square, roll), sixth.clone())))?;
    let finish = Target::new(squares.iter().position(|&square| square == LAST));

    let turns = game.reach(&finish)?.steps(game.start()).expect("every game ends");
    println!("A token can rest on {} squares, counting the start.", game.states());
    println!("A game takes {:.4} turns on average, or exactly\n{turns}.", turns.to_f64());
    for limit in [6, 7, 30, 100] {
        let chance = game.reach(&finish.clone().within(limit))?.probability(game.start());
        println!("The chance to finish within {limit} turns is {:.6}.", chance.to_f64());
    }

    let compared =
        game.to_floats().compare_reach(&finish.to_floats(), &Sampling::new(1_000_000)?.with_seed(7))?;
    if let Some(turns) = compared.estimate.and_then(|estimate| estimate.steps) {
        println!("A million games took {:.4} ± {:.4} turns.", turns.estimate, turns.std_error);
    }
    println!("{}", compared.verdict.summary);
    Ok(())
}
