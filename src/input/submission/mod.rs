//! Reads whatever someone's simulator printed. It reports what a file says, and judges nothing.

mod sample;
mod vocabulary;

use std::io::BufRead;

pub(crate) use sample::*;
pub(crate) use vocabulary::Vocabulary;

use crate::model::{Error, Result};

/// The one table or sequence in decoded text. An error is the system's; add the file's name to it.
pub(crate) fn read(_text: impl BufRead, _vocabulary: &Vocabulary) -> Result<Reading> {
    Err(Error::unsure("submissions cannot be read yet"))
}

/// A path of squares with each roll's change in money.
pub(crate) fn read_ledger(_text: impl BufRead, _board: &Vocabulary) -> Result<Reading<Ledger>> {
    Err(Error::unsure("ledgers cannot be read yet"))
}

/// The standings of the given colours, in the file's order. Colours that it lacks are left out.
pub(crate) fn read_standings(_text: impl BufRead, _colors: &[&str]) -> Result<Reading<Vec<Standing>>> {
    Err(Error::unsure("standings cannot be read yet"))
}
