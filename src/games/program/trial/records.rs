//! Rewrites other ways of recording a pass as plain appends, which are tallies.

use rustc_hash::FxHashMap;

use super::mute::as_output;
use super::names::{Fresh, base, bound_by, is_local};
use super::prune::Parts;
use super::syntax::{
    Node, as_assignment, as_list, as_method_call, as_subscript, assign, call_method, evaluate, evaluated,
    int, list, mentions, name, running, subscript, with_expressions, with_statements,
};
use crate::model::Result;
use crate::python::ast::{Expr, ExprKind, Stmt, StmtKind};

/// The list and the item of `path.append(item)`.
fn as_append(statement: &Stmt) -> Option<(&str, &Expr)> {
    let StmtKind::Expr(call) = &statement.kind else { return None };
    let (list, "append", [item]) = as_method_call(call)? else { return None };
    Some((list.as_name().filter(|list| !is_local(list))?, item))
}

fn append(line: u32, list: &str, item: Expr) -> Stmt {
    evaluate(call_method(name(line, list), "append", vec![item]))
}

/// Where a walk goes on from `path[-1]`, that item gets a variable, and the path is only added to.
pub(super) fn with_last_items(parts: Parts, fresh: &mut Fresh) -> Result<Parts> {
    let flow = parts.flow()?;
    let own = running(&parts.trial);
    let is_last_of = |expr: &Expr, path: &str| {
        as_subscript(expr)
            .is_some_and(|(list, index)| list.as_name() == Some(path) && index.kind == ExprKind::Int(-1))
    };
    let is_walked = |&(path, _): &(&str, &Expr)| {
        let objects = flow.variable(path).into_iter().flat_map(|cell| flow.held(cell));
        let cells = objects.flat_map(|&list| flow.parts(list)).chain(flow.variable(path)).collect();
        let appends = |statement: &Stmt| {
            as_append(statement).is_some_and(|(list, _)| list == path)
                && own.iter().any(|own| Node(*own) == Node(statement))
        };
        let only_grows = flow
            .reached(&parts.trial)
            .into_iter()
            .all(|statement| appends(statement) || flow.own(statement).writes.is_disjoint(&cells));
        // A list that starts empty has no last item.
        let start = parts.setup.iter().rfind(|statement| bound_by(statement).contains(&path));
        let items = start.and_then(as_assignment).and_then(|(_, value)| as_list(value));
        let starts_filled = items.is_some_and(|items| !items.is_empty());
        only_grows
            && starts_filled
            && own.iter().flat_map(|statement| evaluated(statement)).any(|expr| is_last_of(expr, path))
    };
    let Some((path, _)) = own.iter().filter_map(|statement| as_append(statement)).find(is_walked) else {
        return Ok(parts.clone());
    };
    let last = fresh.name(&format!("{}[-1]", base(path)));
    let trial =
        with_expressions(&parts.trial, &mut |expr| is_last_of(expr, path).then(|| name(expr.line, &last)));
    let trial = with_statements(&trial, &mut |statement| {
        let (_, item) = as_append(statement).filter(|(list, _)| *list == path)?;
        Some(vec![
            assign(statement.line, &last, item.clone()),
            append(statement.line, path, name(statement.line, &last)),
        ])
    });
    let start = assign(0, &last, subscript(name(0, path), int(-1)));
    Ok(Parts { setup: [&parts.setup[..], &[start]].concat(), trial })
}

/// `rows.append({"game": i, "total": t})` becomes a list for each column but the number of the pass.
pub(super) fn with_rows_apart(parts: &Parts, counters: &[String], fresh: &mut Fresh) -> Result<Parts> {
    let flow = parts.flow()?;
    let statements = flow.reached(&parts.trial);
    let mut columns: FxHashMap<String, String> = FxHashMap::default();
    let mut setup = parts.setup.clone();
    let trial = with_statements(&parts.trial, &mut |statement| {
        let (rows, row) = as_append(statement)
            .filter(|_| running(&parts.trial).into_iter().any(|own| Node(own) == Node(statement)))?;
        let cells = flow.own(statement).writes;
        let touches =
            |other: &&Stmt| !flow.own(other).reads.is_disjoint(&cells) || bound_by(other).contains(&rows);
        let is_only_record = statements
            .iter()
            .copied()
            .filter(touches)
            .all(|other| Node(other) == Node(statement) || as_output(&flow, other).is_some());
        let is_counter = |value: &Expr| {
            counters.iter().any(|counter| mentions(value, counter))
                && flow.whole_expression(value).reads.len() == 1
        };
        let mut appends = Vec::new();
        for (label, value) in cells_of(row).filter(|_| is_only_record && !mentions(row, rows))? {
            if !is_counter(value) {
                let column = columns.entry(label).or_insert_with_key(|label| {
                    let column = fresh.name(&label.replace('@', " "));
                    setup.push(assign(0, &column, list(Vec::new())));
                    column
                });
                appends.push(append(statement.line, column, value.clone()));
            }
        }
        Some(appends)
    });
    Ok(Parts { setup, trial })
}

/// The named cells of a row: a dict with constant keys, or a list of variables.
fn cells_of(row: &Expr) -> Option<Vec<(String, &Expr)>> {
    match &row.kind {
        ExprKind::Dict(entries) => (entries.iter())
            .map(|(key, value)| match &key.as_ref()?.kind {
                ExprKind::Str(label) => Some((label.clone(), value)),
                _ => None,
            })
            .collect(),
        ExprKind::List(items) => {
            items.iter().map(|item| Some((base(item.as_name()?).into(), item))).collect()
        }
        _ => None,
    }
}

/// For a pass with no tally, the variables that it draws and then prints.
pub(super) fn with_printed(parts: &Parts, fresh: &mut Fresh) -> Result<Option<Parts>> {
    let flow = parts.flow()?;
    let mut drawn: Vec<&str> = Vec::new();
    let mut changed = Parts { setup: parts.setup.clone(), trial: Vec::new() };
    for statement in &parts.trial {
        changed.trial.push(statement.clone());
        let reads =
            |variable: &&str| evaluated(statement).into_iter().any(|expr| expr.as_name() == Some(variable));
        if as_output(&flow, statement).is_some() {
            for variable in drawn.extract_if(.., |variable| reads(&&**variable)) {
                let printed = fresh.name(variable);
                changed.setup.push(assign(0, &printed, list(Vec::new())));
                changed.trial.push(append(statement.line, &printed, name(statement.line, variable)));
            }
        } else if flow.whole_statement(statement).draws || drawn.iter().any(reads) {
            let bound = bound_by(statement).into_iter().filter(|_| statement.blocks().is_empty());
            let new: Vec<&str> = bound.filter(|variable| !drawn.contains(variable)).collect();
            drawn.extend(new);
        }
    }
    Ok((changed.setup.len() > parts.setup.len()).then_some(changed))
}
