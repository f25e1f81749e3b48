//! The command: arguments in, a report out, and an exit code.
//!
//! Each model has a file with its options and what each verb does with them.

mod arguments;
mod chain;
mod check;
mod dialogue;
mod grade;
mod money;
mod monopoly;
mod options;
mod output;
mod pig;
mod progress;
mod values;

use std::io::Write;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Assignment, Command, Exported, Model, Verb};
use self::options::Options;
use self::output::Destination;
use crate::model::{Error, ErrorKind, Result, Status};
use crate::report::{Report, terminal_safe};

/// Runs the command with this process's arguments.
pub fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let outcome = start_threads(&options).and_then(|()| run(command, &options));
    options.progress.finish();
    ExitCode::from(match outcome {
        Ok(status) => exit_code(status),
        Err(error) => complain(&error),
    })
}

fn run(command: Command, options: &Options) -> Result<Status> {
    options.refuse_path_unless(matches!(command, Command::Simulate { .. }))?;
    match command {
        Command::Solve { model } => publish(options, || answer(Verb::Solve, &model, options)),
        Command::Simulate { model } => publish(options, || answer(Verb::Simulate, &model, options)),
        Command::Compare { model } => publish(options, || answer(Verb::Compare, &model, options)),
        Command::Converge { model } => publish(options, || answer(Verb::Converge, &model, options)),
        Command::Export { model } => export(&model, options).map(|()| Status::Consistent),
        Command::Check(check) => publish(options, || check.run(options)),
        // A class has one exit code for anything short of a clean pass.
        Command::Grade(grade) => publish(options, || grade.run(options))
            .map(|status| if status == Status::Consistent { status } else { Status::Inconsistent }),
        Command::Assignment { course: Assignment::Pig(pig) } => {
            dialogue::run(&pig, options).map(|()| Status::Consistent)
        }
        Command::Assignment { course: Assignment::Monopoly(course) } => {
            publish(options, || course.run(options))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "longrun", &mut script);
            Destination::open(options.output.as_deref())?.write(|out| out.write_all(&script))?;
            Ok(Status::Consistent)
        }
    }
}

fn answer(verb: Verb, model: &Model, options: &Options) -> Result<Report> {
    match model {
        Model::Pig(pig) => pig.answer(verb, options),
        Model::Monopoly(monopoly) => monopoly.answer(verb, options),
        Model::Money(money) => money.answer(verb, options),
        Model::Duels(duels) => duels.answer(verb, options),
        Model::Chain(chain) => chain.answer(verb, options),
    }
}

fn export(model: &Exported, options: &Options) -> Result<()> {
    match model {
        Exported::Pig(pig) => pig.export(options),
        Exported::Monopoly(monopoly) => monopoly.export(options),
        Exported::Chain(chain) => chain.export(options),
    }
}

/// Finds a bad destination before the work starts, and then writes the report there.
fn publish(options: &Options, work: impl FnOnce() -> Result<Report>) -> Result<Status> {
    let (format, destination) = (options.report_format()?, Destination::open(options.output.as_deref())?);
    options.progress.start();
    let report = work()?;
    options.progress.finish();
    let status = report.verdict.as_ref().map_or(Status::Consistent, |verdict| verdict.status);
    destination.write_report(report, format)?;
    Ok(status)
}

fn start_threads(options: &Options) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0) as usize);
    pool.build_global()
        .map_err(|error| Error::invalid(format!("cannot start threads: {error}")).help("lower --threads"))
}

fn exit_code(status: Status) -> u8 {
    match status {
        Status::Consistent => 0,
        Status::Inconsistent | Status::BuildError | Status::Crashed | Status::TimedOut => 1,
        Status::Inconclusive | Status::NotRun => 3,
        Status::Unreadable => 4,
    }
}

/// Prints an error and returns its exit code.
fn complain(error: &Error) -> u8 {
    let (label, code) = if error.kind() == ErrorKind::Unsure { ("unsure", 3) } else { ("error", 2) };
    tell(label, AnsiColor::Red, &error.located_cause());
    error.remedy().inspect(|remedy| tell("help", AnsiColor::Cyan, remedy));
    code
}

/// Writes one labelled message to standard error.
fn tell(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", terminal_safe(message));
}
