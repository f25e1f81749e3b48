//! The `money` and `duels` models.

use clap::Args;

use super::arguments::Verb;
use super::options::Options;
use crate::diagnose::{Claim, Judge};
use crate::model::{Error, Result};
use crate::report::Report;

#[derive(Args, Clone)]
pub(super) struct MoneyArgs {}

impl MoneyArgs {
    pub(super) fn answer(&self, _: Verb, _: &Options) -> Result<Report> {
        Err(Error::unsure("not built yet"))
    }

    pub(super) fn judge(&self, _: Claim) -> Result<Box<dyn Judge>> {
        Err(Error::unsure("not built yet"))
    }
}

#[derive(Args, Clone)]
pub(super) struct DuelsArgs {}

impl DuelsArgs {
    pub(super) fn answer(&self, _: Verb, _: &Options) -> Result<Report> {
        Err(Error::unsure("not built yet"))
    }

    pub(super) fn judge(&self, _: Claim) -> Result<Box<dyn Judge>> {
        Err(Error::unsure("not built yet"))
    }
}

#[derive(Args)]
pub(super) struct CourseArgs {}

impl CourseArgs {
    pub(super) fn run(&self, _: &Options) -> Result<Report> {
        Err(Error::unsure("not built yet"))
    }
}
