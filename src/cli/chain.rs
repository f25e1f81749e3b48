//! The `chain` model.

use std::path::PathBuf;

use clap::Args;

use super::arguments::Verb;
use super::options::Options;
use crate::diagnose::{Claim, Judge};
use crate::model::{Chain, Error, Fraction, Result};
use crate::report::Report;

#[derive(Args, Clone)]
pub(super) struct ChainArgs {
    /// The transition matrix
    matrix: PathBuf,
}

impl ChainArgs {
    pub(super) fn answer(&self, _: Verb, _: &Options) -> Result<Report> {
        Err(Error::unsure("chains are not built yet"))
    }

    pub(super) fn export(&self, _: &Options) -> Result<()> {
        Err(Error::unsure("chains are not built yet"))
    }

    pub(super) fn judge(&self, _: Claim) -> Result<Box<dyn Judge>> {
        Err(Error::unsure("chains are not built yet"))
    }
}

pub(super) fn export_game(
    _: &Options,
    _floats: impl FnOnce() -> Result<Chain>,
    _fractions: impl FnOnce() -> Result<Chain<Fraction>>,
) -> Result<()> {
    Err(Error::unsure("chains are not built yet"))
}
