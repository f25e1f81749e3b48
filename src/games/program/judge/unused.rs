//! Signs that a file does not use its trial as it was read, so that a right trial is no reason to pass it.

use super::files::{expressions, functions, statements};
use crate::games::program::trial::{QuantityKind, Trial};
use crate::python::ast::{Expr, ExprKind, Module, StmtKind};

/// The line to look at, and what is amiss there. `quantity` is the one that was held against the game's.
pub(super) fn misuse(file: &[Module], trial: &Trial, quantity: &str) -> Option<(u32, String)> {
    tested_uncalled(file, trial).or_else(|| never_reset(file, trial, quantity))
}

fn mentions(file: &[Module], name: &str) -> usize {
    expressions(file).into_iter().filter(|expr| expr.as_name() == Some(name)).count()
}

/// `if play:` where `if play():` was meant.
fn tested_uncalled(file: &[Module], trial: &Trial) -> Option<(u32, String)> {
    let name = statements(file).into_iter().find_map(|statement| match &statement.kind {
        StmtKind::Function(function) if statement.line == trial.line => Some(function.name.as_str()),
        _ => None,
    })?;
    let mut tested: Vec<&Expr> = Vec::new();
    for statement in statements(file) {
        if let StmtKind::If { test, .. } = &statement.kind {
            tested.push(if let ExprKind::Compare(subject, _) = &test.kind { subject } else { test });
        }
    }
    tested.retain(|expr| expr.as_name() == Some(name));
    let mut parameters = functions(file).into_iter().flat_map(|function| &function.parameters);
    let is_only_tested = mentions(file, name) == tested.len() && parameters.all(|one| one.name != name);
    let line = tested.first().filter(|_| is_only_tested)?.line;
    Some((line, format!("`{name}` is tested but never called. Write `{name}()` to play a trial.")))
}

/// A count that grows from trial to trial, and is used only to be appended as each trial's result.
fn never_reset(file: &[Module], trial: &Trial, name: &str) -> Option<(u32, String)> {
    trial.quantities.iter().find(|quantity| quantity.name == name && quantity.kind == QuantityKind::Value)?;
    let is_it = |expr: &Expr| expr.as_name() == Some(name);
    let appended = expressions(file).into_iter().find(|expr| match &expr.kind {
        ExprKind::Call { function, arguments, .. } => {
            matches!(&function.kind, ExprKind::Attribute(_, method) if method == "append")
                && arguments.iter().any(is_it)
        }
        _ => false,
    })?;
    // The mentions by which it is started, and by which it grows.
    let mut kept_up = 0;
    for statement in statements(file) {
        kept_up += match &statement.kind {
            StmtKind::AugAssign { target, .. } if is_it(target) => 1,
            StmtKind::Assign { targets, value } if targets.iter().any(is_it) => {
                1 + usize::from(matches!(&value.kind, ExprKind::Binary(left, ..) if is_it(left)))
            }
            _ => 0,
        };
    }
    let message = format!(
        "`{name}` is never set back between trials, so this appends a running total. Start it afresh in each trial."
    );
    (mentions(file, name) == kept_up + 1).then_some((appended.line, message))
}
