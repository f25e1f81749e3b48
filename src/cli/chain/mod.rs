//! The `chain` model: its options, and which verb goes where.

mod answers;
mod export;
mod question;

use std::path::PathBuf;

use clap::Args;

pub(super) use export::export_game;

use super::arguments::Verb;
use super::options::Options;
use super::values::whole;
use crate::diagnose::chain::ChainJudge;
use crate::diagnose::{Claim, Judge};
use crate::model::{Error, Fraction, Result};
use crate::report::{Report, terminal_safe};
use question::Question;

#[derive(Args, Clone)]
#[command(next_help_heading = "Chain options")]
pub(super) struct ChainArgs {
    /// The chain: a matrix or an edge list (CSV, TSV or spaces), Matrix Market, or a .tra file
    #[arg(help_heading = "Arguments")]
    pub(super) matrix: PathBuf,

    /// Where it starts, by name or label [default: the state labelled init, or the first]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,

    /// Asks for the chance of reaching these states or labels, and the steps that it takes
    #[arg(long, value_name = "STATES", allow_hyphen_values = true)]
    target: Vec<String>,

    /// Counts the target only if it is reached in at most N steps
    #[arg(long, value_name = "N", requires = "target", value_parser = whole(0..=u64::MAX), allow_negative_numbers = true)]
    within: Option<u64>,

    /// Asks for the distribution after N steps, in place of the long run
    #[arg(long, value_name = "N", conflicts_with = "target", value_parser = whole(0..=u64::MAX), allow_negative_numbers = true)]
    after: Option<u64>,

    /// Names for sets of states [default: the .lab file beside a .tra file]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,

    /// Asks for the reward on the way to the target; lines of `state reward` or `from to reward`
    #[arg(long, value_name = "FILE", requires = "target", conflicts_with = "within")]
    rewards: Option<PathBuf>,

    /// The columns are the starting states
    #[arg(long)]
    transpose: bool,

    /// The entries are counts or weights: divides each by the sum of its row
    #[arg(long)]
    normalize: bool,

    /// With solve: adds the fundamental matrix
    #[arg(long)]
    fundamental: bool,

    /// With solve: adds the mean first-passage and return times
    #[arg(long)]
    passage_times: bool,

    /// With solve: adds the spectral gap and the mixing time, in floats
    #[arg(long)]
    mixing: bool,

    /// With solve: adds the seconds spent on reading and on solving
    #[arg(long)]
    timings: bool,
}

impl ChainArgs {
    pub(super) fn answer(&self, verb: Verb, options: &Options) -> Result<Report> {
        if !matches!(verb, Verb::Solve) {
            self.refuse_extras()?;
        }
        match (verb, options.fractions) {
            (Verb::Solve, false) => self.solve::<f64>(options),
            (Verb::Solve, true) => self.solve::<Fraction>(options),
            (Verb::Compare, false) => self.compare(&self.read()?, None, options),
            (Verb::Compare, true) => {
                let exact = self.read::<Fraction>()?;
                self.compare(&exact.to_floats()?, Some(&exact), options)
            }
            (Verb::Simulate, _) => self.simulate(options),
            (Verb::Converge, _) => self.converge(options),
        }
    }

    pub(super) fn judge(&self, claim: Claim) -> Result<Box<dyn Judge>> {
        self.refuse_extras()?;
        if !self.target.is_empty() {
            return Err(Error::invalid("a table or a path is judged against the whole chain")
                .help("leave out --target"));
        }
        let Question { chain, notes, .. } = self.read()?;
        print_notes(&notes);
        Ok(Box::new(ChainJudge::new(chain, &self.matrix.display().to_string(), self.after, claim)?))
    }

    fn refuse_extras(&self) -> Result<()> {
        if self.fundamental || self.passage_times || self.mixing || self.timings {
            return Err(Error::invalid(
                "--fundamental, --passage-times, --mixing and --timings go with `solve`",
            )
            .help("use `longrun solve chain`, or leave them out"));
        }
        Ok(())
    }
}

/// For notes on the chain's file, where the report is about something else.
fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| anstream::eprintln!("note: {}", terminal_safe(note)));
}
