//! The verbs and models of `longrun VERB MODEL [options]`, with their help.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, Args, Parser, Subcommand, value_parser};

use super::check::CheckArgs;
use super::grade::GradeArgs;
use super::options::Options;
use crate::games::fit::options::FitArgs;
use crate::games::listing::Listing;
use crate::games::monopoly::course::options::CourseArgs;
use crate::games::pig::options::PigArgs;

/// The id of the argument that names the work to judge.
pub(super) const WORK: &str = "work";

const EXAMPLES: &str = "\
Examples:
  longrun compare monopoly                     exact and simulated, side by side
  longrun compare pig --hold 20 -n 1e9         a billion turns of Pig
  longrun solve craps.py --fractions           the exact answer to your own simulator
  longrun solve chain weather.csv --fractions  your own chain, in fractions
  longrun fit customers.csv --after 1..12      a forecast from observations
  longrun check pig output.txt -n 1e6          is this simulator right?
  longrun grade pig submissions --execute      build, run and judge a class
  longrun assignment monopoly -o key.html      the whole answer key

Exit codes: 0 consistent, 1 inconsistent, 2 bad input, 3 inconclusive, 4 unreadable";

/// Solves Markov chains exactly, simulates them, and reports how far the simulation is from the truth.
#[derive(Parser)]
#[command(name = "longrun", version, after_help = EXAMPLES, max_term_width = 100, subcommand_value_name = "VERB")]
#[command(subcommand_help_heading = "Verbs", disable_help_subcommand = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    #[command(flatten)]
    pub(super) options: Options,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// The exact answer
    #[command(after_help = "Examples:
  longrun solve pig --hold 25 --fractions
  longrun solve monopoly --sides 4
  longrun solve chain board.csv --target 100")]
    Solve,
    /// The Monte Carlo estimate; with --path, one game step by step
    #[command(after_help = "Examples:
  longrun simulate pig -n 1e8 --seed 7
  longrun simulate monopoly --deck cycled -n 1e4 -k 1000
  longrun simulate money --group Blue --path")]
    Simulate,
    /// Exact and simulated side by side, with the error and a verdict
    #[command(after_help = "Examples:
  longrun compare monopoly
  longrun compare pig --hold 20 -n 1e9
  longrun compare duels -n 25 -o standings.html")]
    Compare,
    /// The error at growing sample sizes, against the error that theory predicts
    #[command(after_help = "Examples:
  longrun converge monopoly -n 1e8
  longrun converge pig -o convergence.svg")]
    Converge,
    /// A chain from observed sequences, with an interval on every answer
    #[command(after_help = "-n is the number of resamples behind the intervals [default: 2,000].

Examples:
  longrun fit customers.csv --save chain.csv
  longrun fit customers.csv --start latest --after 1..12 -o forecast.html
  longrun fit log.csv --id who --time when --state page --layout events --target checkout")]
    Fit(Box<FitArgs>),
    /// The transition matrix as .csv, .mtx, .tra or .dot; for monopoly, as .toml, a starter for --rules
    #[command(after_help = "Examples:
  longrun export pig -o pig.csv
  longrun export monopoly -o rules.toml")]
    Export,
    /// A verdict on someone else's simulator
    #[command(after_help = "Examples:
  longrun check pig output.txt --hold 20 -n 1e6
  longrun check monopoly path.txt --sides 6
  longrun check monopoly hw3.R --execute")]
    Check(CheckArgs),
    /// A verdict for every student in a folder or a zip
    #[command(after_help = "Examples:
  longrun grade pig outputs --hold 20 -n 1e6
  longrun grade monopoly submissions --execute --feedback feedback
  longrun grade pig submissions.zip --execute --roster roster.csv --points 10 --format canvas")]
    Grade(GradeArgs),
    /// A course assignment in full
    #[command(after_help = "Examples:
  longrun assignment pig
  longrun assignment pig -o key.html
  longrun assignment monopoly -o key.html")]
    Assignment {
        #[command(subcommand)]
        course: Assignment,
    },
    /// A script that completes longrun's arguments in a shell
    #[command(
        after_help = "Example:\n  longrun completions bash > ~/.local/share/bash-completion/completions/longrun"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Gives a verb a subcommand for each game that has it.
pub(super) fn with_models(verb: clap::Command, games: &[Listing]) -> clap::Command {
    let model = |game: &Listing| {
        let model = (game.add_options)(clap::Command::new(game.name)).long_about(None);
        let model = hide_refused(model, verb.get_name(), game.refuses);
        let model = model.hide(game.refuses.contains(&verb.get_name()));
        match verb.get_name() {
            "solve" | "simulate" | "compare" | "converge" => Some(model.about(game.help.question)),
            "export" => Some(model.about(game.help.chain?)),
            "check" | "grade" => {
                Some(model.about(game.help.work).arg(work()).args(game.work_options.clone()))
            }
            _ => None,
        }
    };
    let models: Vec<_> = games.iter().filter_map(model).collect();
    let name = verb.get_name().to_owned();
    let verb = hide_refused(verb, &name, &[]);
    if models.is_empty() {
        return verb;
    }
    verb.subcommands(models)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand_value_name("MODEL")
        .subcommand_help_heading("Models")
}

/// Leaves out of the help what a verb would refuse: the options in `refused`, and those whose help opens
/// `With solve:` or the like for another verb. They still parse, so that the refusal can say why.
fn hide_refused(command: clap::Command, verb: &str, refused: &[&str]) -> clap::Command {
    let is_refused = |option: &Arg| {
        let help = option.get_help().map(ToString::to_string).unwrap_or_default();
        let only_with = help.strip_prefix("With ").and_then(|rest| rest.split_once(':'));
        [format!("{verb} {}", option.get_id()), option.get_id().to_string()]
            .iter()
            .any(|id| refused.contains(&id.as_str()))
            || only_with.is_some_and(|(verbs, _)| !verbs.starts_with('-') && !verbs.contains(verb))
    };
    // A command's own copy of a common option takes the place of the original.
    let common = Options::augment_args(clap::Command::new(""));
    let hidden = common.get_arguments().filter(|option| is_refused(option)).cloned();
    command.args(hidden).mut_args(|option| if is_refused(&option) { option.hide(true) } else { option })
}

/// Where a file stands in the place of a model, the model that reads it is put in.
pub(super) fn with_implied_model(
    arguments: Vec<OsString>,
    grammar: impl Fn() -> clap::Command,
    games: &[Listing],
) -> Vec<OsString> {
    let reader = |argument: &OsString| {
        let extension = Path::new(argument).extension()?.to_ascii_lowercase();
        games.iter().find(|game| game.extensions.iter().any(|known| extension == *known))
    };
    let Some(game) = arguments.iter().find_map(reader) else { return arguments };
    let is_model = |argument: &OsString| games.iter().any(|game| argument == game.name);
    let verbs = grammar();
    let takes_it = |argument: &OsString| {
        verbs.find_subcommand(argument).is_some_and(|verb| verb.find_subcommand(game.name).is_some())
    };
    match arguments.iter().position(takes_it) {
        Some(verb) if verbs.clone().try_get_matches_from(&arguments).is_err() => {
            let mut before_file = arguments[verb..].iter().take_while(|argument| reader(argument).is_none());
            let name = (!before_file.any(is_model)).then(|| game.name.into());
            arguments[..=verb]
                .iter()
                .cloned()
                .chain(name)
                .chain(arguments[verb + 1..].iter().cloned())
                .collect()
        }
        _ => arguments,
    }
}

fn work() -> Arg {
    Arg::new(WORK)
        .required(true)
        .value_name("PATH")
        .value_parser(value_parser!(PathBuf))
        .help("The work to judge: for check a file, or - for standard input; for grade a folder or a zip")
        .help_heading("Arguments")
}

#[derive(Subcommand)]
#[command(subcommand_value_name = "MODEL", subcommand_help_heading = "Models")]
pub(super) enum Assignment {
    /// The C++ course's dialogue and its output.txt, on srand(333); with -o key.html, its answer key
    Pig(PigArgs),
    /// The R course's whole report
    Monopoly(CourseArgs),
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_arguments_clash() {
        super::Arguments::command().debug_assert();
    }
}
