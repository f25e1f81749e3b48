//! What every generator of edits gives, and what it looks past.

use crate::games::program::trial::last_name;
use crate::python::ast::{Expr, ExprKind, Stmt, StmtKind};

/// The kind of an edit that brings a statement of its own.
pub(super) const NEW_LINE: &str = "a new line";

/// How likely an edit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::games::program::judge) enum Rank {
    /// It puts back a constant of the game.
    Telling,
    Common,
    Rare,
    /// One of very many, each of which is unlikely.
    Remote,
}

/// An edit, before it is known where in the tree it lies.
pub(super) struct Proposal<T> {
    pub(super) rank: Rank,
    pub(super) kind: &'static str,
    pub(super) change: String,
    pub(super) with: T,
}

/// The name of the function that an expression calls.
pub(super) fn called(expr: &Expr) -> Option<&str> {
    if let ExprKind::Call { function, .. } = &expr.kind { last_name(function) } else { None }
}

pub(super) fn is_only_for_show(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Expr(expr) => called(expr) == Some("print") || matches!(expr.kind, ExprKind::Str(_)),
        StmtKind::Import { .. } | StmtKind::ImportFrom { .. } | StmtKind::Global(_) => true,
        _ => false,
    }
}
