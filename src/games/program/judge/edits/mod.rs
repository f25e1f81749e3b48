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
mod variables;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use self::borrowed::{BORROWED, Borrowed};
use self::constants::Constants;
pub(super) use self::constants::constants_of;
use self::lines::{Line, Lines, NEW_LINE};
pub(super) use self::proposal::Rank;
use self::proposal::{Proposal, called, is_only_for_show};
pub(super) use self::shortcut::Shortcut;
use self::variables::Variables;
use super::files::{Files, expressions, functions, statements};
use super::key::Key;
use crate::model::Budget;
use crate::model::prose::grouped;
use crate::python::ast::{BinaryOp, Expr, ExprKind, Module, Stmt, StmtKind};

pub(super) const RAN_OUT: &str = "The search for one edit ran out of its budget";
/// No more are even listed.
const MOST_EDITS: usize = 20_000;
/// So many are tried at a time, whatever the threads, so that the budget runs out at the same edit.
const AT_A_TIME: usize = 16;
/// Once an edit is found, its rivals are sought for this part of the budget.
const FOR_RIVALS: u64 = 3;
/// The work of finding and compiling a trial, for each expression of the program.
const WORK_PER_EXPRESSION: u64 = 2_000;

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

    /// Whether it is one of the very many that bring a statement of their own.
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

/// The work of finding the trial of an edited program.
pub(super) fn work_of_finding(files: &Files) -> u64 {
    WORK_PER_EXPRESSION * expressions(&files.0).len() as u64
}

/// The edits of what a trial runs, the likeliest first, down to the rank `last`.
pub(super) fn edits(files: &Files, trial: &[Module], key: &Key, last: Rank) -> Vec<Edit> {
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
    found.retain(|edit| edit.rank <= last);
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
            // Most functions that the trial does without are for something else, so only their likely slips are tried.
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

/// What came of trying edits.
pub(super) struct Tried<T> {
    pub(super) found: Vec<(Edit, T)>,
    pub(super) tried: usize,
    pub(super) listed: usize,
    pub(super) ran_out: bool,
    pub(super) spent: u64,
}

/// Tries the edits in order until `allowed` work is spent. `try_one` says what it found, and the work that took.
/// Once a result `is_enough`, only a little more is spent.
pub(super) fn try_edits<T: Send>(
    edits: Vec<Edit>,
    (allowed, budget): (u64, &Budget),
    is_enough: impl Fn(&T) -> bool,
    try_one: impl Fn(&Edit) -> (Option<T>, u64) + Sync,
) -> Tried<T> {
    let mut outcome = Tried { found: Vec::new(), tried: 0, listed: edits.len(), ran_out: false, spent: 0 };
    // The work that was spent when an edit was first enough.
    let mut first_found: Option<u64> = None;
    for some in edits.chunks(AT_A_TIME) {
        let spent = outcome.spent;
        if first_found.is_some_and(|spent_then| spent > allowed.min(spent_then + allowed / FOR_RIVALS)) {
            break;
        }
        if spent > allowed || budget.is_spent() {
            outcome.ran_out = true;
            break;
        }
        let results: Vec<_> = some.par_iter().map(&try_one).collect();
        for (edit, (found, work)) in some.iter().zip(results) {
            outcome.spent += work;
            first_found = first_found.or(found.as_ref().is_some_and(&is_enough).then_some(outcome.spent));
            outcome.found.extend(found.map(|found| (edit.clone(), found)));
        }
        outcome.tried += some.len();
    }
    outcome
}

impl<T> Tried<T> {
    pub(super) fn note_on_the_budget(&self) -> Option<String> {
        let [tried, listed] = [self.tried, self.listed].map(grouped);
        self.ran_out.then(|| format!("{RAN_OUT} after the likeliest {tried} of {listed}."))
    }
}
