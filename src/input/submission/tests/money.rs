//! Ledgers and standings.

use super::*;

const SQUARES: [i64; 9] = [0, 4, 12, 21, 29, 39, 6, 14, 20];
const CHANGES: [i64; 9] = [0, -200, 0, 0, 0, -2000, 200, 0, 0];
const COLORS: [&str; 3] = ["Blue", "Light Blue", "Red"];

fn rolls(print: impl Fn(usize, i64, i64) -> String) -> String {
    joined(0..9, "\n", |roll| print(roll, SQUARES[roll], CHANGES[roll]))
}

#[test]
fn a_ledger_reads_alike_in_every_form() {
    let balance = |roll: usize| 5000 + CHANGES[..=roll].iter().sum::<i64>();
    for text in [
        format!("position change\n{}", rolls(|_, square, change| format!("{square} {change}"))),
        format!("  position wealth\n{}", rolls(|roll, square, change| format!("{roll} {square} {change}"))),
        format!("money,square\n{}", rolls(|_, square, change| format!("{change},{square}"))),
        rolls(|_, square, change| format!("{} ${change}", short_name(square))),
        rolls(|roll, square, change| {
            format!("{square},{}", if roll > 0 { change.to_string() } else { "".into() })
        }),
        rolls(|_, square, change| match change {
            ..0 => format!("{square},(${})", -change),
            _ => format!("{square},{change}"),
        }),
        rolls(|_, square, change| format!("{square};{change}").replace("2000", "2.000")),
        rolls(|roll, square, change| {
            format!("{roll} {square} {change} {}", if change < 0 { "paid" } else { "" })
        }),
        rolls(|roll, square, _| format!("{square} {}", balance(roll))),
        format!(
            "pos change total\n{}",
            rolls(|roll, square, change| format!("{square} {change} {}", balance(roll)))
        ),
        format!("$positions\n{}\n\n$money\n{}", r_vector(&SQUARES, 5), r_vector(&CHANGES, 4)),
        format!("[[1]]\n{}\n\n[[2]]\n{}", r_vector(&SQUARES, 20), r_vector(&CHANGES[1..], 20)),
        joined([0..5, 5..9], "\n", |part| {
            let row = |values: &[i64]| joined(&values[part.clone()], " ", i64::to_string);
            let heading = joined(part.clone(), " ", |column| format!("[,{}]", column + 1));
            format!("{heading}\n[1,] {}\n[2,] {}", row(&SQUARES), row(&CHANGES))
        }),
        format!("{{\"changes\": {CHANGES:?}, \"squares\": {SQUARES:?}}}"),
    ] {
        let ledger = read_ledger(text.as_bytes(), &board()).unwrap().expect(&text).sample;
        let read: Vec<_> =
            ledger.payments.iter().map(|paid| (paid.first_roll, paid.from, paid.to, paid.change)).collect();
        let expected: Vec<_> = (1..9)
            .map(|roll| (roll as u64, SQUARES[roll - 1], SQUARES[roll], CHANGES[roll] as f64))
            .collect();
        assert_eq!((ledger.path.length, read), (9, expected), "{text}");
    }
}

#[test]
fn a_balance_without_its_opening_leaves_the_first_roll_unchecked() {
    let balances: Vec<i64> = (1..9).map(|roll| 5000 + CHANGES[..=roll].iter().sum::<i64>()).collect();
    for text in [
        format!("$pos\n{}\n\n$money\n{}", r_vector(&SQUARES, 5), r_vector(&balances, 5)),
        format!("0\n{}", joined(1..9, "\n", |roll| format!("{} {}", SQUARES[roll], balances[roll - 1]))),
    ] {
        let ledger = read_ledger(text.as_bytes(), &board()).unwrap().expect(&text).sample;
        let read: Vec<_> = ledger.payments.iter().map(|paid| (paid.first_roll, paid.change as i64)).collect();
        assert_eq!(read, Vec::from_iter((2..).zip(CHANGES[2..].iter().copied())), "{text}");
    }
}

#[test]
fn a_ledger_needs_one_column_of_money() {
    let cause = |text: &str, board: Vocabulary| {
        read_ledger(text.as_bytes(), &board).unwrap().err().map(|why| why.cause)
    };
    let two = rolls(|_, square, change| format!("{square} {change} {}", 2 * change));
    assert_eq!(cause(&two, board()).unwrap(), "there are 2 columns of money from line 1");
    assert_eq!(cause(&two, board().column(Some("2"))), None);
    assert_eq!(cause(&r_vector(&SQUARES, 5), board()).unwrap(), "no path with changes in money was found");
}

#[test]
fn a_ledger_is_found_after_a_long_list_of_squares() {
    let text = "7\n".repeat(100_000) + &rolls(|_, square, change| format!("{square} {change}"));
    assert_eq!(read_ledger(text.as_bytes(), &board()).unwrap().unwrap().sample.path.length, 9);
}

#[test]
fn standings_take_their_columns_from_the_headings() {
    let read = |text: &str| {
        let red = read_standings(text.as_bytes(), &COLORS).unwrap().expect(text).sample[0];
        assert_eq!(red.color, 2);
        (red.wins, red.losses, red.ties, red.win_rate.map(|rate| (rate.share, rate.resolution)))
    };
    let all = (Some(50), Some(150), None, Some((0.25, 0.01)));
    assert_eq!(
        read("  color win lost win %\n1 Red 50 150 25%\n2 Light Blue 100 100 50%\n3 Blue 150 50 75%"),
        all
    );
    assert_eq!(
        read("Colour,Win Pct,Losses,Wins\nRED,0.25,150,50\nlight_blue,0.5,100,100\nblue,0.75,50,150"),
        all
    );
    assert_eq!(read("Red 50 150 0.25\nLightBlue 100 100 0.5\nBlue 150 50 0.75"), all);
    assert_eq!(read("Red: 50 wins, 2 ties\nBlue: 9 wins, 0 ties"), (Some(50), None, Some(2), None));
    assert_eq!(
        read("Red Light Blue Blue\nW 50.00 100.00 150.00\nL 150.00 100.00 50.00\nPct 0.25 0.50 0.75"),
        all
    );
    assert_eq!(read("Red Light Blue Blue\n50 100 150"), (Some(50), None, None, None));
    assert_eq!(read("{'Red': 0.25, 'Blue': 0.75}"), (None, None, None, Some((0.25, 0.01))));
}

#[test]
fn standings_for_several_lengths_of_game_are_refused() {
    let text = "n = 25\nRed 1 2\nBlue 2 1\nn = 50\nRed 0 3\nBlue 3 0";
    let why = read_standings(text.as_bytes(), &COLORS).unwrap().unwrap_err();
    assert_eq!(why.cause, "there are several standings, on lines 2 to 3 and lines 5 to 6");
}
