//! The small edits that turn a program into its likeliest mistakes, or a mistake back into the program.
//!
//! They are made to the tree of the source, before the trial is looked for, so an edit means what it would mean
//! if it were typed.

mod borrowed;
mod calls;
mod constants;
mod expressions;
mod lines;
mod proposal;
mod shortcut;
mod statements;
mod trying;
mod variables;
mod walk;

use std::cmp::Reverse;
use std::ops::Range;

use self::borrowed::BORROWED;
pub(super) use self::constants::constants_of;
use self::proposal::NEW_LINE;
pub(super) use self::proposal::Rank;
pub(super) use self::shortcut::Shortcut;
pub(super) use self::trying::{RAN_OUT, Tried, try_edits, work_of_finding};
pub(super) use self::walk::edits;
use super::files::Files;
use crate::python::ast::{Expr, Stmt};

#[derive(Clone)]
pub(super) struct Edit {
    pub(super) rank: Rank,
    pub(super) line: u32,
    /// What is changed, such as "a comparison". It gives nothing of the source away.
    pub(super) kind: &'static str,
    /// What follows "with", such as "12 in place of 11".
    pub(super) change: String,
    module: usize,
    block: Path,
    patch: Patch,
}

/// For each step down to a block, a statement and one of its blocks.
type Path = Vec<[usize; 2]>;

/// A line of one of the files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub(super) module: usize,
    pub(super) line: u32,
}

impl Site {
    /// `line 12`, or `line 3 of dice.py`.
    pub(super) fn in_words(self, files: &Files) -> String {
        match self.module {
            0 => format!("line {}", self.line),
            module => format!("line {} of {}", self.line, files.0[module].file),
        }
    }
}

#[derive(Clone)]
enum Patch {
    /// The statement, which of its expressions, and then which child at each step.
    Expr(usize, Vec<usize>, Expr),
    Statements(Range<usize>, Vec<Stmt>),
}

impl Patch {
    fn apply(&self, body: &mut Vec<Stmt>, path: &Path) {
        let mut block = body;
        for &[statement, inner] in path {
            block = block[statement].blocks_mut().swap_remove(inner);
        }
        match self {
            Self::Expr(statement, path, with) => {
                let outermost = block[*statement].expressions_mut().swap_remove(path[0]);
                *path[1..].iter().fold(outermost, |expr, &child| expr.children_mut().swap_remove(child)) =
                    with.clone();
            }
            Self::Statements(range, with) => _ = block.splice(range.clone(), with.iter().cloned()),
        }
    }
}

impl Edit {
    pub(super) fn applied(&self, files: &Files) -> Files {
        let mut edited = files.clone();
        self.patch.apply(&mut edited.0[self.module].body, &self.block);
        edited
    }

    /// Whether it takes a line from the game.
    pub(super) fn is_borrowed(&self) -> bool {
        BORROWED.contains(&self.change.as_str())
    }

    /// Whether it brings a statement of its own.
    pub(super) fn writes_a_line(&self) -> bool {
        self.kind == NEW_LINE
    }

    pub(super) fn site(&self) -> Site {
        Site { module: self.module, line: self.line }
    }

    /// The file, unless it is the program's own.
    pub(super) fn file<'f>(&self, files: &'f Files) -> Option<&'f str> {
        (self.module > 0).then(|| files.0[self.module].file.as_str())
    }
}

/// The likeliest edit of each line, the likeliest first. A new line is not named again for the place next to it.
pub(super) fn one_for_each_line<T>(mut found: Vec<(Edit, T)>) -> Vec<(Edit, T)> {
    // The game's own line shows where the mistake is, but cannot be quoted, so any other edit of it says more.
    let borrowed: Vec<Site> =
        found.iter().filter(|(edit, _)| edit.is_borrowed()).map(|(edit, _)| edit.site()).collect();
    found.sort_by_key(|(edit, _)| {
        // A line that is missing usually belongs just before the one that needs it.
        let lateness = if edit.writes_a_line() { edit.line } else { u32::MAX };
        (!borrowed.contains(&edit.site()), edit.is_borrowed(), edit.rank, Reverse(lateness))
    });
    let mut named: Vec<(Edit, T)> = Vec::new();
    for (edit, result) in found {
        let is_covered_by = |(known, _): &(Edit, T)| {
            let reach = u32::from(known.writes_a_line() && edit.writes_a_line());
            known.module == edit.module && known.line.abs_diff(edit.line) <= reach
        };
        if !named.iter().any(is_covered_by) {
            named.push((edit, result));
        }
    }
    named
}
