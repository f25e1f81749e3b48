//! Solves Markov chains exactly, simulates them, and reports how far the simulation is from the truth.

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod cli;
mod compare;
mod diagnose;
mod exact;
#[cfg(feature = "cli")]
mod grade;
mod input;
mod model;
#[cfg(feature = "cli")]
mod present;
#[cfg(feature = "cli")]
mod report;
mod simulate;
mod study;
pub mod testing;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use compare::Comparison;
pub use model::{
    BackThree, Board, Chain, DeckRule, Distribution, Doubles, Error, ErrorKind, Finding, Fraction, Jail,
    Monopoly, Number, Per, Pig, Result, Salary, Sampling, Status, Tally, Undetectable, Verdict,
};
pub use model::{Color, DuelRecord, Properties};
pub use simulate::money::LedgerEntry;
pub use study::chain::{
    ChainFile, ChainReader, Class, Fundamental, LongRun, Mean, Mixing, Reach, Target, TargetComparison,
    TargetEstimate,
};
pub use study::converge::{Convergence, ErrorAt};
pub use study::duels::{Duels, DuelsComparison};
pub use study::money::{MoneyComparison, MoneyTotal};
pub use study::monopoly::{Games, GamesComparison, Opening};
