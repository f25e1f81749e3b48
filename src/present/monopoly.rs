//! Reports on where a token rests.

use super::outcomes::{Outcomes, conclude};
use crate::model::prose::{counted, listed};
use crate::model::{Choice, Deck, DeckRule, Distribution, Fraction, Monopoly, Names, Sampling, largest};
use crate::report::{Chart, Column, Fact, Line, Report, Style, Table};
use crate::study::converge::Convergence;
use crate::study::monopoly::{Games, GamesComparison, Opening};

const REFERENCE: &str = "Decks that are shuffled anew have no exact answer, so the reference is the exact answer for \
    independent draws. The standard errors and the verdict allow for the difference.";
const FIRST_ORDER: &str = "With cycled decks the shares are exact, but the spread of a game this long is from the \
    long-run covariance, which is right to first order in 1/n.";

/// Says which rules were played: the deck rule always, and any other that is not the default.
pub(crate) fn add_rules(report: &mut Report, game: &Monopoly) {
    report.fact(Fact::data("sides", game.sides)).fact(rule("deck", "Decks", game.deck_rule, true));
    for (deck, key) in Deck::BOTH.into_iter().zip(["chance", "chest"]) {
        let names = |order: &Vec<_>| {
            order.iter().map(|&card| game.board.card_name(card)).collect::<Vec<_>>().join(",")
        };
        report.fact(
            game.orders[deck as usize].as_ref().map(|order| Fact::new(key, format!("--{key}"), names(order))),
        );
    }
    report
        .fact(rule("doubles", "Doubles", game.doubles(), false))
        .fact(rule("back_three", "Back three", game.back_three, false))
        .fact(rule("jail", "Jail", game.jail, false))
        .fact(rule("per", "Counting", game.per, false));
}

/// A rule by its name, which people see with its meaning.
pub(crate) fn rule<T: Choice + Default>(key: &str, label: &str, value: T, even_if_default: bool) -> Fact {
    if value == T::default() && !even_if_default {
        return Fact::data(key, value.name());
    }
    Fact::new(key, label, value.name()).worded(format!("{}: {}", value.name(), value.meaning()))
}

pub(crate) fn solved(
    game: &Monopoly,
    exact: &Distribution,
    fractions: Option<&Distribution<Fraction>>,
) -> Report {
    let (mut report, squares) = (heading(game), squares(game));
    report
        .fact(top_three(game, &exact.0))
        .chart(board_chart(game, &exact.0))
        .chart(squares.chart(Some(("Exact", &exact.0)), None))
        .table(squares.exact_table("Exact", &exact.0, fractions));
    report
}

pub(crate) fn opening(game: &Monopoly, steps: u64, opening: &Opening) -> Report {
    let (mut report, squares, shares) = (heading(game), squares(game), &opening.shares.0);
    let span =
        format!("the first {} from GO, the starting square not counted", counted(steps, game.step_noun()));
    let spread = squares.column("exact_run_sd", "SD of one game", &opening.run_sd, Style::Error);
    report
        .fact(Fact::new("samples", "Expected over", steps).worded(span))
        .fact(top_three(game, shares))
        .chart(board_chart(game, shares))
        .table(squares.exact_table("Exact", shares, None).column(spread));
    if !opening.run_sd_is_exact {
        report.note(FIRST_ORDER);
    }
    report
}

pub(crate) fn simulated(game: &Monopoly, sampling: &Sampling, games: &Games, std_errors: &[f64]) -> Report {
    let (mut report, squares, shares) = (heading(game), squares(game), games.tally.shares());
    let spread = games.run_sd.as_ref().map(|sd| squares.column("run_sd", "SD of one game", sd, Style::Error));
    super::add_sampling(&mut report, sampling, game.step_noun());
    report
        .fact(top_three(game, &shares))
        .chart(squares.chart(None, Some((&shares, std_errors))))
        .chart(board_chart(game, &shares))
        .table(squares.estimate_table(&games.tally, std_errors).column(spread));
    if games.run_sd.is_none() && game.deck_rule != DeckRule::Independent {
        report.note("The standard errors are those of independent draws. With -k they come from the games themselves.");
    }
    report
}

pub(crate) fn compared(
    sampling: &Sampling,
    result: &GamesComparison,
    fractions: Option<&Distribution<Fraction>>,
) -> Report {
    let GamesComparison { game, comparison, opening, run_sd, is_reference } = result;
    let (mut report, squares) = (heading(game), squares(game));
    let exact = if *is_reference { "Reference" } else { "Exact" };
    let mut table = squares.comparison_table(exact, comparison, fractions);
    if let Some(run_sd) = run_sd {
        let theory = if *is_reference { "Ref. SD" } else { "Exact SD" };
        table = table
            .column(squares.column("exact_run_sd", theory, &opening.run_sd, Style::Error))
            .column(squares.column("run_sd", "Game SD", run_sd, Style::Error));
        report.note("The shares are over each game from GO, and SD is the spread of one game's share.");
    }
    super::add_sampling(&mut report, sampling, game.step_noun());
    report
        .fact(Fact::data("reference", *is_reference))
        .chart(squares.comparison_chart(exact, comparison))
        .chart(board_chart(game, &comparison.exact.0))
        .table(table);
    conclude(&mut report, comparison, sampling.alpha);
    if *is_reference {
        report.note(REFERENCE);
    } else if run_sd.is_some() && !opening.run_sd_is_exact {
        report.note(FIRST_ORDER);
    }
    report
}

pub(crate) fn converged(game: &Monopoly, sampling: &Sampling, convergence: &Convergence) -> Report {
    let mut report = super::converge::add(heading(game), sampling, convergence);
    if !game.has_exact_answer() {
        report.note("The errors are from the exact answer for independent draws, so they level off at the decks' gap.");
    }
    report
}

pub(crate) fn path(game: &Monopoly, sampling: &Sampling, path: &[usize]) -> Report {
    const STEPS_IN_THE_CHART: usize = 101;
    let mut report = heading(game);
    let points =
        (0..).zip(path).take(STEPS_IN_THE_CHART).map(|(step, &square)| (f64::from(step), square as f64));
    super::add_sampling(&mut report, sampling, game.step_noun());
    report
        .chart(Chart::lines("The opening of the game", [Line::new("Token", points)]).axes("Step", "Square"))
        .table(path_table(game, path));
    report
}

pub(crate) fn path_table(game: &Monopoly, path: &[usize]) -> Table {
    Table::new("path", "")
        .column(Column::new("step", "Step", 0..path.len() as u64))
        .column(Column::picked("outcome", "Square", Names::Numbered(0), path.iter().copied()))
        .column(Column::picked("name", "Name", game.board.names(), path.iter().copied()))
}

pub(crate) fn squares(game: &Monopoly) -> Outcomes {
    Outcomes {
        noun: "Square",
        rows: (0..game.board.size()).collect(),
        ids: Names::Numbered(0),
        names: Some(game.board.names()),
    }
}

pub(crate) fn board_chart(game: &Monopoly, shares: &[f64]) -> Chart {
    let names = game.board.squares.iter().map(|square| &square.name);
    Chart::board("The board, shaded by probability", names, shares.iter().copied()).axes("Probability", "")
}

fn heading(game: &Monopoly) -> Report {
    let mut report = Report::new(game.to_string());
    add_rules(&mut report, game);
    report
}

fn top_three(game: &Monopoly, shares: &[f64]) -> Fact {
    Fact::shown(
        "Top three",
        listed(largest(shares, 3).into_iter().map(|square| game.board.mention(square)), "and"),
    )
}
