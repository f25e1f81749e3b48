//! What a program makes and never uses. A mistake often leaves such a loose end, and so does a senseless edit.

use rustc_hash::FxHashMap;

use super::files::{expressions, functions, statements};
use crate::python::ast::{Expr, ExprKind, Module, StmtKind};

/// A name, and whether it is an attribute.
type Name<'a> = (&'a str, bool);

fn name_of(expr: &Expr) -> Option<Name<'_>> {
    match &expr.kind {
        ExprKind::Name(name) => Some((name, false)),
        ExprKind::Attribute(_, name) => Some((name, true)),
        _ => None,
    }
}

/// The variables and parameters that nothing reads, with each line that sets one.
pub(super) fn unread(modules: &[Module]) -> Vec<(&str, u32)> {
    let mut reads: FxHashMap<Name, i64> = FxHashMap::default();
    for name in expressions(modules).into_iter().filter_map(name_of) {
        *reads.entry(name).or_default() += 1;
    }
    let mut writes: Vec<(Name, u32)> = Vec::new();
    for statement in statements(modules) {
        let targets = match &statement.kind {
            StmtKind::Assign { targets, .. } => &targets[..],
            StmtKind::AugAssign { target, .. } => std::slice::from_ref(target),
            _ => &[],
        };
        for target in targets {
            for name in target.members().iter().filter_map(name_of) {
                *reads.entry(name).or_default() -= 1;
                writes.push((name, statement.line));
            }
        }
        if let StmtKind::Function(function) = &statement.kind {
            writes.extend(function.parameters.iter().map(|one| ((one.name.as_str(), false), statement.line)));
        }
    }
    writes.retain(|(name, _)| {
        !["_", "self"].contains(&name.0) && reads.get(name).is_none_or(|&count| count <= 0)
    });
    writes.into_iter().map(|((name, _), line)| (name, line)).collect()
}

/// The functions and methods that nothing mentions.
pub(super) fn uncalled(modules: &[Module]) -> Vec<&str> {
    let mentioned: Vec<&str> =
        expressions(modules).into_iter().filter_map(|expr| Some(name_of(expr)?.0)).collect();
    let defined = functions(modules).into_iter().map(|function| function.name.as_str());
    defined.filter(|name| !name.starts_with("__") && !mentioned.contains(name)).collect()
}
