//! What to tell the user when a run stops short.

use super::trial::Trial;
use crate::model::prose::{grouped, listed};
use crate::model::{Error, Need};
use crate::python::{Place, Stop};

pub(super) const PAST_A_LIMIT: &str = "a limit was passed";
pub(super) const SIMULATE: &str = "`longrun simulate` gives an estimate";

pub(super) fn located(error: Error, trial: &Trial, place: Place) -> Error {
    let error = error.in_file(&trial.modules[usize::from(place.file)].file);
    if place.line > 0 { error.at_line(place.line.into()) } else { error }
}

/// `line 12`, with the file if it is not the main one.
pub(super) fn line(trial: &Trial, place: Place) -> String {
    match usize::from(place.file) {
        main if main + 1 == trial.modules.len() => format!("line {}", place.line),
        file => format!("line {} of {}", place.line, trial.modules[file].file),
    }
}

/// `IndexError: list index out of range`, on one short line.
pub(super) fn exception(class: &str, message: &str) -> String {
    const LONGEST: usize = 200;
    let message: String =
        message.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if message.is_empty() { class.into() } else { format!("{class} ({message})") }
}

/// Draws with their lines, such as `3, 4 (line 5) and 'H' (line 9)`.
pub(super) fn draws(trial: &Trial, log: &[(Place, String)]) -> String {
    const MOST: usize = 40;
    let runs = log[..log.len().min(MOST)].chunk_by(|one, next| one.0 == next.0).map(|run| {
        let values: Vec<&str> = run.iter().map(|(_, value)| value.as_str()).collect();
        format!("{} ({})", values.join(", "), line(trial, run[0].0))
    });
    listed(runs.chain((log.len() > MOST).then(|| format!("{} more", grouped(log.len() - MOST)))), "and")
}

/// The error for a stop in a run that could take so many steps.
pub(super) fn explain(stop: &Stop, trial: &Trial, place: Place, steps: i64) -> Error {
    let error = match stop {
        Stop::Exception(class, message) => {
            Error::invalid(format!("the program raises {}", exception(class, message))).help("correct this line")
        }
        Stop::Unsupported(construct) if construct == "`input`" => {
            Error::invalid("the trial asks for `input`")
                .help("add --input TEXT, or --set NAME=VALUE")
                .needing([Need::Input])
        }
        Stop::Unsupported(construct) => Error::invalid(format!("{construct} is not supported"))
            .help("write the trial without it; only what the trial needs is run, so the rest of the file may use anything"),
        Stop::Continuous(what) => Error::unsure(format!("{what} can be simulated, but not solved"))
            .help(format!("only compare `random()` with numbers, or round it; {SIMULATE}")),
        Stop::Limit(what) => Error::invalid(format!("{PAST_A_LIMIT}: {what}")).help("make the game smaller"),
        Stop::Endless => Error::invalid(format!("the trial is still running after {} steps", grouped(steps)))
            .help("check that the loop here can end"),
        Stop::TooManyDraws => Error::unsure("the draws here have too many results to go through")
            .help(format!("draw one value at a time, in a loop; {SIMULATE}")),
        Stop::Inspected(_) | Stop::Thaw(_) | Stop::Wanted(_) | Stop::Impure | Stop::Raised(_) => {
            Error::unsure("the interpreter cannot follow this line").help("write it more plainly")
        }
    };
    located(error, trial, place)
}

/// The error for a program that ran to its end and never came to what was to be observed.
pub(super) fn no_result(trial: &Trial, place: Place) -> Error {
    let error = Error::invalid("the program can end without finishing a trial")
        .help("choose the trial with --function or --loop");
    located(error, trial, place)
}
