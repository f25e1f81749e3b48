//! Judges work against a game: Python by solving it too, and output from any language by a test.
//!
//! A [`key`] says what is right. In the [`case`] of Python work, each likely trial is given the game's [`values`],
//! solved in an [`attempt`], and has its [`standing`]. The [`verdict`] comes with a [`witness`], and with
//! [`advice`]: the [`edits`] that pass a [`rehearsal`] and then [`repair`] the work, or else a
//! [`pointer`](mod@pointer) to a line.
//!
//! Where the [`game`] is a program too, [`output`] judges [`tables`] and [`estimates`], and the same
//! edits, made to the game, are its catalogue of [`mistakes`].

mod advice;
mod attempt;
mod bounds;
mod case;
mod difference;
mod edits;
mod estimates;
mod files;
mod game;
mod key;
mod loose_ends;
mod mistakes;
mod output;
mod pointer;
mod rehearsal;
mod repair;
mod replay;
mod results;
mod scatter;
mod shares;
mod simulated;
mod standing;
mod tables;
mod tail_calls;
mod unused;
mod values;
mod verdict;
mod views;
mod witness;
mod worded;
mod words;

pub(crate) use key::{Key, Reading};
pub(super) use output::ProgramJudge;
pub(crate) use values::Parameter;
