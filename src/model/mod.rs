//! The bottom layer: rules as inert data, and the types that every other layer speaks in.

mod chain;
mod error;
mod fraction;
mod number;
pub(crate) mod prose;
mod verdict;

pub use chain::Chain;
pub(crate) use chain::Names;
pub use error::{Error, ErrorKind, Result};
pub use fraction::Fraction;
pub(crate) use number::Arithmetic;
pub use number::Number;
pub use verdict::{Finding, Status, Undetectable, Verdict};
