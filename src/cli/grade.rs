//! `grade`, and `check --execute`.

use clap::Args;

use super::check::Subject;
use super::options::Options;
use crate::model::{Error, Result};
use crate::report::Report;

/// Global, since they come after the model.
#[derive(Args)]
pub(super) struct ExecuteArgs {
    /// Builds and runs programs, instead of reading their saved output
    #[arg(long, global = true)]
    pub(super) execute: bool,
}

impl ExecuteArgs {
    pub(super) fn check(&self, _: &Subject, _column: Option<&str>, _: &Options) -> Result<Report> {
        Err(Error::unsure("not built yet"))
    }
}

#[derive(Args)]
pub(super) struct GradeArgs {
    #[command(subcommand)]
    subject: Subject,
}

impl GradeArgs {
    pub(super) fn run(&self, _: &Options) -> Result<Report> {
        Err(Error::unsure("not built yet"))
    }
}
