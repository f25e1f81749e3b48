//! Goes through a program, and places what each generator proposes.

use std::collections::BTreeSet;

use super::borrowed::Borrowed;
use super::constants::{Constants, constants_of};
use super::lines::{Line, Lines};
use super::proposal::{Proposal, Rank, called, is_only_for_show};
use super::variables::Variables;
use super::{Edit, Patch, Path, calls, expressions, statements};
use crate::games::program::judge::files::{Files, expressions, functions, statements};
use crate::games::program::judge::key::Key;
use crate::python::ast::{BinaryOp, Expr, ExprKind, Module, Stmt, StmtKind};

/// No more are even listed.
const MOST_EDITS: usize = 20_000;

/// The edits of what a trial runs, the likeliest first, down to the rank `last`.
/// New lines come only with the remote edits.
pub(in crate::games::program::judge) fn edits(
    files: &Files,
    trial: &[Module],
    key: &Key,
    last: Rank,
) -> Vec<Edit> {
    let constants = Constants::new(constants_of(trial), &key.constants);
    let borrowed = Borrowed::new(&files.0, &key.source);
    let bare = functions(&files.0)
        .into_iter()
        .filter(|one| {
            one.parameters.iter().all(|parameter| parameter.name == "self" || parameter.default.is_some())
        })
        .map(|one| one.name.as_str())
        .collect();
    let mut found = Vec::new();
    let mut new_lines = Vec::new();
    for (module, source) in files.0.iter().enumerate() {
        let run = trial.iter().find(|run| run.file == source.file).map_or(&[][..], std::slice::from_ref);
        let lines = statements(run).into_iter().map(|statement| statement.line);
        let lines: BTreeSet<u32> = lines.chain(expressions(run).into_iter().map(|expr| expr.line)).collect();
        let possible =
            Lines::new(std::slice::from_ref(source), constants.lacking(), |line| lines.contains(&line));
        let mut walk = Walk {
            module,
            lines,
            constants: &constants,
            borrowed: &borrowed,
            bare: &bare,
            block: Vec::new(),
            found: &mut found,
        };
        let scope = Scope::of_file(&source.body);
        walk.visit(&source.body, &scope);
        if last == Rank::Remote {
            let in_scope = possible.with(scope.variables.all(), false);
            walk.write_lines(&source.body, None, (&scope, &in_scope), &possible, &mut new_lines);
        }
    }
    found.retain(|edit| last == Rank::Remote || edit.rank <= last && !edit.writes_a_line());
    // To change an item says more than to add one.
    found.sort_by_key(|edit| (edit.rank, edit.kind == "a list"));
    // The likeliest line is tried in every block before the next is in any.
    new_lines.sort_by_key(|&(likelihood, _)| likelihood);
    found.extend(new_lines.into_iter().map(|(_, edit)| edit));
    found.sort_by_key(|edit| edit.rank);
    found
}

/// What the place of a block allows.
#[derive(Clone)]
struct Scope {
    variables: Variables,
    is_in_loop: bool,
    is_in_class: bool,
    is_in_function: bool,
}

impl Scope {
    fn of_file(body: &[Stmt]) -> Self {
        let mut variables = Variables::default();
        variables.bind(body);
        Self { variables, is_in_loop: false, is_in_class: false, is_in_function: false }
    }

    fn inside(&self, statement: &Stmt, block: usize) -> Self {
        let mut variables = Variables::default();
        match &statement.kind {
            StmtKind::Function(function) => {
                let named = function.parameters.iter().filter(|parameter| parameter.name != "self");
                named.for_each(|one| {
                    variables.add(&Expr::new(statement.line, ExprKind::Name(one.name.clone())))
                });
                variables.bind(&function.body);
                variables.inherit(&self.variables, self.is_in_class);
                Self { variables, is_in_loop: false, is_in_class: false, is_in_function: true }
            }
            StmtKind::Class(class) => {
                class.body.iter().flat_map(Stmt::blocks).for_each(|method| variables.bind(method));
                Self { variables, is_in_loop: false, is_in_class: true, is_in_function: false }
            }
            StmtKind::For { .. } | StmtKind::While { .. } if block == 0 => {
                Self { is_in_loop: true, ..self.clone() }
            }
            _ => self.clone(),
        }
    }
}

struct Walk<'a> {
    module: usize,
    /// Those that the trial runs.
    lines: BTreeSet<u32>,
    constants: &'a Constants,
    borrowed: &'a Borrowed,
    /// The functions that need no arguments, and so may have lost their brackets.
    bare: &'a BTreeSet<&'a str>,
    block: Path,
    found: &'a mut Vec<Edit>,
}

impl Walk<'_> {
    fn visit(&mut self, block: &[Stmt], scope: &Scope) {
        for (place, statement) in block.iter().enumerate() {
            if let Some(proposal) = statements::returned(statement).filter(|_| scope.is_in_function) {
                self.add(statement.line, proposal, |with| Patch::Statements(place..place + 1, with));
            }
            // A mistake may be the very reason why a line does not matter.
            let matters = !self.block.is_empty()
                || self.lines.range(statement.line..=statement.last_line).next().is_some();
            let is_a_definition = matches!(statement.kind, StmtKind::Function(_) | StmtKind::Class(_));
            if !matters && !is_a_definition || is_only_for_show(statement) || self.found.len() >= MOST_EDITS {
                continue;
            }
            let first_edit = self.found.len();
            let is_test = matches!(statement.kind, StmtKind::If { .. } | StmtKind::While { .. });
            for (first, expr) in statement.expressions().into_iter().enumerate() {
                let is_value =
                    first == 0 && matches!(statement.kind, StmtKind::Assign { .. } | StmtKind::Return(_));
                let mut whole = expressions::of_whole(expr, is_test, is_value);
                if is_test {
                    whole.extend(scope.variables.guards(expr));
                }
                if is_value {
                    whole.extend(scope.variables.terms(expr));
                    whole.push(calls::wrapped(expr, "sorted"));
                }
                self.add_all(place, &[first], expr.line, whole);
                self.visit_expression(place, &mut vec![first], expr, scope);
            }
            let mut whole = statements::proposals(block, place, scope.is_in_loop);
            whole.extend(scope.variables.for_statement(block, place));
            whole.extend(self.borrowed.proposals(block, place));
            for (line, range, proposal) in whole {
                self.add(line, proposal, |with| Patch::Statements(range, with));
            }
            for (inner, body) in statement.blocks().into_iter().enumerate() {
                self.block.push([place, inner]);
                self.visit(body, &scope.inside(statement, inner));
                self.block.pop();
            }
            // A function that the trial does without is mostly for something else, so only likely slips are tried.
            if !matters {
                let likely =
                    self.found.split_off(first_edit).into_iter().filter(|edit| edit.rank <= Rank::Common);
                self.found.extend(likely.map(|edit| Edit { rank: Rank::Rare, ..edit }));
            }
        }
    }

    /// Adds the edits that write a line of their own, each with its place among the lines of its scope.
    fn write_lines(
        &mut self,
        block: &[Stmt],
        parent: Option<&Stmt>,
        (scope, in_scope): (&Scope, &[Line]),
        possible: &Lines,
        found: &mut Vec<(usize, Edit)>,
    ) {
        let is_a_class = parent.is_some_and(|parent| matches!(parent.kind, StmtKind::Class(_)));
        let room =
            if is_a_class { 0 } else { MOST_EDITS.saturating_sub(found.len()) / (2 * block.len() + 1) };
        for (likelihood, new) in in_scope.iter().enumerate().take(room) {
            for (line, range, proposal) in new.proposals(block, parent) {
                if parent.is_some() || self.lines.contains(&line) {
                    found
                        .push((likelihood, self.edit(line, proposal, |with| Patch::Statements(range, with))));
                }
            }
        }
        for (place, statement) in block.iter().enumerate() {
            if self.lines.range(statement.line..=statement.last_line).next().is_none() {
                continue;
            }
            for (inner, body) in statement.blocks().into_iter().enumerate() {
                let inside = scope.inside(statement, inner);
                let is_a_scope = matches!(statement.kind, StmtKind::Function(_));
                let own = is_a_scope.then(|| possible.with(inside.variables.all(), true));
                self.block.push([place, inner]);
                self.write_lines(
                    body,
                    Some(statement),
                    (&inside, own.as_deref().unwrap_or(in_scope)),
                    possible,
                    found,
                );
                self.block.pop();
            }
        }
    }

    fn visit_expression(&mut self, statement: usize, path: &mut Vec<usize>, expr: &Expr, scope: &Scope) {
        if matches!(expr.kind, ExprKind::FString(_))
            || called(expr) == Some("input")
            || self.found.len() >= MOST_EDITS
        {
            return;
        }
        let mut proposals = expressions::proposals(expr);
        proposals.extend(calls::proposals(expr, scope.variables.all()));
        if matches!(expr.kind, ExprKind::Binary(_, BinaryOp::Sub, _)) {
            proposals.push(calls::wrapped(expr, "abs"));
        }
        proposals.extend(self.constants.proposals(expr));
        proposals.extend(scope.variables.for_expression(expr));
        if matches!(&expr.kind, ExprKind::Name(name) | ExprKind::Attribute(_, name) if self.bare.contains(name.as_str()))
        {
            let call = ExprKind::Call {
                function: Box::new(expr.clone()),
                arguments: Vec::new(),
                keywords: Vec::new(),
            };
            proposals.push(expressions::rewrite(Rank::Common, "a call", expr, call));
        }
        // In a test of several lines, the word that joins two parts begins the second.
        let line = match &expr.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                parts.get(1).map_or(expr.line, |second| second.line)
            }
            _ => expr.line,
        };
        self.add_all(statement, path, line, proposals);
        let is_plain_call =
            matches!(&expr.kind, ExprKind::Call { function, .. } if function.as_name().is_some());
        for (place, child) in expr.children().into_iter().enumerate().skip(is_plain_call.into()) {
            path.push(place);
            self.visit_expression(statement, path, child, scope);
            path.pop();
        }
    }

    fn add_all(&mut self, statement: usize, path: &[usize], line: u32, proposals: Vec<Proposal<ExprKind>>) {
        for proposal in proposals {
            self.add(line, proposal, |with| Patch::Expr(statement, path.to_vec(), Expr::new(line, with)));
        }
    }

    fn add<T>(&mut self, line: u32, proposal: Proposal<T>, patch: impl FnOnce(T) -> Patch) {
        let edit = self.edit(line, proposal, patch);
        self.found.push(edit);
    }

    fn edit<T>(&self, line: u32, proposal: Proposal<T>, patch: impl FnOnce(T) -> Patch) -> Edit {
        let Proposal { rank, kind, change, with } = proposal;
        Edit { rank, line, kind, change, module: self.module, block: self.block.clone(), patch: patch(with) }
    }
}
