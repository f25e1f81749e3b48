//! `grade`, and `check --execute`.

mod feedback;
mod trials;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glob::Pattern;

use self::feedback::{Feedback, repeating_command};
use super::check::Subject;
use super::options::Options;
use crate::grade::{Grader, Method, Plan, Template};
use crate::model::{Error, Result, Sampling};
use crate::present;
use crate::report::Report;

const TIME_LIMIT: Duration = Duration::from_secs(20);

// Global, since they come after the model.
#[derive(Args)]
#[command(next_help_heading = "Running programs")]
pub(super) struct ExecuteArgs {
    /// Builds and runs programs, instead of reading their saved output. This is not a sandbox
    #[arg(long, global = true)]
    pub(super) execute: bool,

    /// The time for each run of a program [default: 20]
    #[arg(long, global = true, value_name = "SECONDS", requires = "execute", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// Which of a student's files to run or read, such as 'pig*.cpp'
    #[arg(long, global = true, value_name = "GLOB", value_parser = Pattern::new)]
    entry: Option<Pattern>,

    /// Runs each file this way, such as 'node {file} {n} {sides}'; also {hold}, {matrix} and {seed}
    #[arg(long, global = true, value_name = "TEMPLATE", requires = "execute")]
    command: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "give a number of seconds from 0.01 to 86400".into())
}

impl ExecuteArgs {
    pub(super) fn check(&self, subject: &Subject, column: Option<&str>, options: &Options) -> Result<Report> {
        if subject.path() == "-" {
            return Err(Error::invalid("--execute cannot run standard input")
                .help("name the program's file or folder"));
        }
        let (grader, seed) = self.grader(subject, column, options)?;
        let graded = grader.grade_one(subject.path(), options.alpha)?;
        Ok(present::grade::student(format!("Check of {}", graded.name), &graded, seed, None))
    }

    /// With the seed that programs are given, if they take one.
    fn grader(
        &self,
        subject: &Subject,
        column: Option<&str>,
        options: &Options,
    ) -> Result<(Grader, Option<u64>)> {
        let entry = self.entry.clone();
        if !self.execute {
            return Ok((Grader { method: Method::Read(subject.judge(column, options)?), entry }, None));
        }
        let command =
            self.command.as_deref().map(|text| Template::parse(text, trials::places(subject))).transpose()?;
        let plan = Plan {
            trials: trials::trials(subject, command.as_ref(), column, options)?,
            command,
            time_limit: self.timeout.unwrap_or(TIME_LIMIT),
            seed: options.seed.unwrap_or(Sampling::new(1)?.seed),
        };
        let seed = plan.is_seeded().then_some(plan.seed);
        Ok((Grader { method: Method::Run(plan), entry }, seed))
    }
}

#[derive(Args)]
pub(super) struct GradeArgs {
    #[command(subcommand)]
    subject: Subject,

    /// Writes a page for each student there: Markdown, or HTML if the class's report is
    #[arg(long, global = true, value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// The column of values to read, by name or by number from 1; labels and row numbers do not count
    #[arg(long, global = true, value_name = "COLUMN")]
    column: Option<String>,

    #[command(flatten)]
    running: ExecuteArgs,
}

impl GradeArgs {
    pub(super) fn run(&self, options: &Options) -> Result<Report> {
        options.refuse_fractions("a verdict")?;
        let (folder, format) = (self.subject.path(), options.report_format()?);
        let (grader, seed) = self.running.grader(&self.subject, self.column.as_deref(), options)?;
        let feedback =
            self.feedback.as_deref().map(|pages| Feedback::open(pages, folder, format)).transpose()?;
        let class = grader.grade_class(folder, options.alpha, |students| {
            options.progress.expect(students);
            options.progress.counter()
        })?;
        let arguments: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let command = |graded: &_| repeating_command(&arguments, folder, graded, seed);
        if let Some(mut feedback) = feedback {
            for graded in &class.students {
                let title = format!("Feedback for {}", graded.name);
                feedback.write(
                    &graded.name,
                    present::grade::student(title, graded, seed, command(graded).as_deref()),
                )?;
            }
        }
        Ok(present::grade::class(format!("Grades for {}", folder.display()), &class, seed, command))
    }
}
