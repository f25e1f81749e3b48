//! Removes from a trial what only feeds its prints, its records and its progress reports.
//!
//! A statement is *needed* if a quantity, or whether play ends, may depend on it. One that is not needed
//! still stays, since it might raise, unless it feeds a print, or touches something that is no longer kept
//! up to date or that would grow for ever.

use rustc_hash::{FxHashMap, FxHashSet};

use super::carried::lifetimes;
use super::flow::{CellId, Cells, Effects, Flow};
use super::library::{CHECK, PROBE, Role};
use super::mute::{shown, without_shown};
use super::names::{base, is_local};
use super::route::is_mark;
use super::syntax::{
    Node, as_call, as_method_call, builds_on_itself, contains, evaluate, evaluated, running, running_blocks,
    with_expressions, with_statements,
};
use crate::model::Result;
use crate::python::ast::{Expr, ExprKind, Function, Stmt, StmtKind};

/// An unused argument may be passed on through this many functions.
const MOST_ROUNDS: usize = 6;

/// What runs once, and the trial.
#[derive(Clone)]
pub(super) struct Parts {
    pub(super) setup: Vec<Stmt>,
    pub(super) trial: Vec<Stmt>,
}

impl Parts {
    pub(super) fn flow(&self) -> Result<Flow<'_>> {
        Flow::of(&[&self.setup, &self.trial])
    }

    pub(super) fn map<'a>(&'a self, mut change: impl FnMut(&'a [Stmt]) -> Vec<Stmt>) -> Self {
        Self { setup: change(&self.setup), trial: change(&self.trial) }
    }
}

/// The number of the tally for which the statement is a probe.
pub(super) fn probed(statement: &Stmt) -> Option<usize> {
    evaluated(statement).into_iter().find_map(|expr| expr.as_name()?.strip_prefix(PROBE)?.parse().ok())
}

/// `counters` are the variables that count the passes.
pub(super) fn pruned(mut parts: Parts, counters: &[String]) -> Result<Parts> {
    for _ in 0..MOST_ROUNDS {
        let flow = parts.flow()?;
        let mut slice = Slice::new(&flow, &parts);
        slice.find_needed();
        let dropped = slice.dropped(counters);
        let lighter = parts.map(|block| {
            with_statements(block, &mut |statement| match shown(statement) {
                _ if dropped.contains(&Node(statement)) => Some(Vec::new()),
                Some(part) if slice.needed.contains(&Node(statement)) => Some(vec![evaluate(part.clone())]),
                _ => None,
            })
        });
        let flow = lighter.flow()?;
        let silent = lighter.map(|block| without_shown(&flow, block));
        let (lightest, is_final) = without_unused_arguments(&silent)?;
        parts = lightest;
        if is_final {
            break;
        }
    }
    Ok(parts)
}

/// Passes `None` for what a function no longer reads. Also says whether there was nothing to do.
fn without_unused_arguments(parts: &Parts) -> Result<(Parts, bool)> {
    let flow = parts.flow()?;
    let reads = &flow.whole(&parts.trial).reads | &flow.whole(&parts.setup).reads;
    let mut unused = FxHashSet::default();
    for site in flow.reached(&parts.trial).into_iter().chain(flow.reached(&parts.setup)).flat_map(evaluated) {
        let effects = flow.at(site);
        let Some((callee, others)) = effects.callees.split_first() else { continue };
        if others.iter().any(|other| other.function != callee.function) || !effects.roles.is_empty() {
            continue;
        }
        for (parameter, argument) in
            callee.function.0.parameters.iter().zip(callee.arguments(site).unwrap_or_default())
        {
            let acts = |part: &Expr| {
                matches!(part.kind, ExprKind::Call { .. } | ExprKind::Walrus(..) | ExprKind::Subscript(..))
            };
            let is_idle = |argument: &&Expr| {
                contains(argument, &|part| part.as_name().is_some()) && !contains(argument, &acts)
            };
            if flow.variable(&parameter.name).is_none_or(|cell| !reads.contains(&cell))
                && !is_captured(&callee.function.0.body, &parameter.name)
            {
                unused.extend(argument.filter(is_idle).map(Node));
            }
        }
    }
    let lighter = parts.map(|block| {
        with_expressions(block, &mut |expr| {
            unused.contains(&Node(expr)).then(|| Expr::new(expr.line, ExprKind::None))
        })
    });
    Ok((lighter, unused.is_empty()))
}

fn is_captured(body: &[Stmt], variable: &str) -> bool {
    let mut is_mentioned = false;
    for statement in body {
        statement.walk_expressions(&mut |expr| is_mentioned |= expr.as_name() == Some(variable));
    }
    is_mentioned
}

struct Slice<'f, 'a> {
    flow: &'f Flow<'a>,
    parts: &'a Parts,
    /// The statements that the trial may run, with what each does itself.
    statements: Vec<(&'a Stmt, Effects<'a>)>,
    /// The same for each statement with its blocks and all that it calls.
    whole: FxHashMap<Node<'a, Stmt>, Effects<'a>>,
    needed: FxHashSet<Node<'a, Stmt>>,
    relevant: Cells,
    /// The statements that may come to run one that matters whatever it writes.
    rooted: FxHashSet<Node<'a, Stmt>>,
    /// The locals that a closure assigns.
    shared: FxHashSet<&'a str>,
}

impl<'f, 'a> Slice<'f, 'a> {
    fn new(flow: &'f Flow<'a>, parts: &'a Parts) -> Self {
        let statements: Vec<_> = flow
            .reached(&parts.trial)
            .into_iter()
            .map(|statement| (statement, flow.own(statement)))
            .collect();
        let all = statements.iter().map(|(statement, _)| *statement).chain(&parts.setup);
        let whole = all.map(|statement| (Node(statement), flow.whole_statement(statement))).collect();
        let roots: FxHashSet<_> = statements
            .iter()
            .filter(|(statement, own)| is_root(statement, own))
            .map(|(statement, _)| Node(*statement))
            .collect();
        let has_root = |statement: &&'a Stmt| {
            flow.reached(std::slice::from_ref(statement))
                .into_iter()
                .any(|inner| roots.contains(&Node(inner)))
        };
        let rooted = statements.iter().map(|(statement, _)| *statement).filter(has_root).map(Node).collect();
        let declared = statements.iter().filter_map(|(statement, _)| {
            if let StmtKind::Nonlocal(names) = &statement.kind { Some(names) } else { None }
        });
        let shared = declared.flatten().map(String::as_str).collect();
        Self {
            flow,
            parts,
            statements,
            whole,
            needed: FxHashSet::default(),
            relevant: Cells::new(),
            rooted,
            shared,
        }
    }

    fn is_needed(&self, statement: &'a Stmt) -> bool {
        self.needed.contains(&Node(statement))
    }

    fn find_needed(&mut self) {
        let mut size = None;
        while size.replace((self.needed.len(), self.relevant.len()))
            != Some((self.needed.len(), self.relevant.len()))
        {
            for place in (0..self.statements.len()).rev() {
                let (statement, own) = &self.statements[place];
                let holds_needed =
                    running_blocks(statement).into_iter().flatten().any(|inner| self.is_needed(inner));
                let calls_needed = probed(statement).is_none()
                    && own.callees.iter().any(|callee| self.acts(callee.function.0));
                if holds_needed
                    || calls_needed
                    || !own.writes.is_disjoint(&self.relevant)
                    || is_root(statement, own)
                {
                    self.need(statement);
                }
            }
            // A function that the set-up shares with the trial must go on doing what the set-up needs.
            for statement in &self.parts.setup {
                let whole = &self.whole[&Node(statement)];
                if !whole.callees.is_empty()
                    && !whole.writes.is_disjoint(&self.relevant)
                    && !is_mark(statement)
                {
                    self.relevant.extend(&whole.reads);
                }
            }
        }
    }

    /// Whether a call of the function matters even if its result does not.
    fn acts(&self, function: &'a Function) -> bool {
        let outlives_call = |cell: &CellId| {
            self.flow.variable_name(*cell).is_none_or(|name| !is_local(name) || self.shared.contains(name))
        };
        let acts = |statement: &'a Stmt| {
            let whole = &self.whole[&Node(statement)];
            whole.writes.intersection(&self.relevant).any(outlives_call)
                || self.rooted.contains(&Node(statement))
        };
        function.body.iter().any(acts)
    }

    fn need(&mut self, statement: &'a Stmt) {
        let mut pending = vec![statement];
        while let Some(statement) = pending.pop() {
            if !self.needed.insert(Node(statement)) {
                continue;
            }
            let own = self.flow.own(statement);
            self.relevant.extend(&own.reads);
            let is_jump = |inner: &&Stmt| {
                matches!(inner.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
            };
            pending.extend(
                own.callees
                    .iter()
                    .flat_map(|callee| running(&callee.function.0.body))
                    .filter(|inner| matches!(inner.kind, StmtKind::Return(_))),
            );
            match &statement.kind {
                StmtKind::For { body, .. } | StmtKind::While { body, .. } => {
                    pending.extend(running(body).into_iter().filter(is_jump))
                }
                // Whatever may raise there steers the play.
                StmtKind::Try { body, handlers, .. } if !handlers.is_empty() => {
                    let may_raise = |inner: &&Stmt| shown(inner).is_none() && probed(inner).is_none();
                    pending.extend(self.flow.reached(body).into_iter().filter(may_raise));
                    pending.extend(running(std::slice::from_ref(statement)).into_iter().filter(is_jump));
                }
                _ => {}
            }
        }
    }

    /// The cells whose values the trial will not have: they come from outside, or only grow.
    fn spoiled(&self, counters: &[String]) -> (Cells, Cells) {
        let mut absent: Cells = counters.iter().filter_map(|counter| self.flow.variable(counter)).collect();
        for statement in &self.parts.setup {
            let whole = &self.whole[&Node(statement)];
            if is_outside(whole) || whole.draws || is_mark(statement) || !whole.reads.is_disjoint(&absent) {
                absent.extend(&whole.writes - &self.relevant);
            }
        }
        let mut stale = &lifetimes(self.flow, &self.parts.trial).carried - &self.relevant;
        let mut plainly_written = Cells::new();
        for (statement, own) in &self.statements {
            if only_adds(statement) { &mut stale } else { &mut plainly_written }
                .extend(&own.writes - &self.relevant);
        }
        // A local that is added to and never set must still raise.
        let is_unset = |cell: &usize| {
            self.flow.variable_name(*cell).is_some_and(|name| is_local(name) && !self.is_parameter(name))
                && !plainly_written.contains(cell)
        };
        let set_up = self.flow.whole(&self.parts.setup).writes;
        stale.retain(|cell| !is_unset(cell) || set_up.contains(cell));
        (absent, stale)
    }

    fn is_parameter(&self, name: &str) -> bool {
        let callees = self.statements.iter().flat_map(|(_, own)| &own.callees);
        callees.flat_map(|callee| &callee.function.0.parameters).any(|parameter| parameter.name == name)
    }

    fn dropped(&self, counters: &[String]) -> FxHashSet<Node<'a, Stmt>> {
        let (mut absent, stale) = self.spoiled(counters);
        let mut printed = Cells::new();
        let mut dropped = FxHashSet::default();
        // A function that only unneeded statements call stays or goes whole, with them.
        let entered = self
            .statements
            .iter()
            .filter(|(statement, _)| self.is_needed(statement))
            .flat_map(|(_, own)| &own.callees);
        let mut candidates = running(&self.parts.trial);
        candidates.extend(entered.flat_map(|callee| running(&callee.function.0.body)));
        candidates.retain(|statement| !self.is_needed(statement));
        let mut size = None;
        while size.replace(dropped.len()) != Some(dropped.len()) {
            for &statement in &candidates {
                // Of a branch or a loop, the head alone decides, unless nothing is left inside.
                let blocks = running_blocks(statement);
                let is_hollow = !blocks.is_empty()
                    && blocks.iter().copied().flatten().all(|inner| dropped.contains(&Node(inner)));
                let mut effects = self.flow.at_statement(statement).clone();
                statement
                    .expressions()
                    .into_iter()
                    .for_each(|expr| effects.add(&self.flow.whole_expression(expr)));
                let is_check = matches!(
                    statement.expressions().first().and_then(|first| as_call(first)),
                    Some((CHECK, _))
                );
                let touches =
                    |cells: &Cells| !effects.reads.is_disjoint(cells) || !effects.writes.is_disjoint(cells);
                let is_spoiled = !effects.reads.is_disjoint(&absent) || !is_check && touches(&stale);
                let only_shows =
                    is_hollow || effects.has(Role::Output) || !effects.writes.is_disjoint(&printed);
                // Without one of its jumps, a loop would run what it never does.
                let is_jump = |inner: &Stmt| matches!(inner.kind, StmtKind::Break | StmtKind::Continue);
                let lost = running(std::slice::from_ref(statement))
                    .into_iter()
                    .filter(|inner| dropped.contains(&Node(*inner)));
                let lost_jump = lost.flat_map(|inner| running(std::slice::from_ref(inner))).any(is_jump);
                if is_spoiled
                    || only_shows
                    || lost_jump
                    || is_outside(&effects)
                    || probed(statement).is_some()
                {
                    let whole = &self.whole[&Node(statement)];
                    dropped.insert(Node(statement));
                    absent.extend(&whole.writes - &stale);
                    if only_shows {
                        printed.extend(&whole.reads - &self.relevant);
                    }
                }
            }
        }
        dropped
    }
}

fn is_outside(effects: &Effects) -> bool {
    effects.asks || effects.has(Role::Foreign) || effects.has(Role::Unknown)
}

/// Whether the statement adds to something, as a counter or a log is added to.
fn only_adds(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::AugAssign { .. } => true,
        StmtKind::Assign { .. } => builds_on_itself(statement),
        StmtKind::Expr(growth) => as_method_call(growth)
            .is_some_and(|(_, method, _)| ["append", "extend", "add", "update"].contains(&base(method))),
        _ => false,
    }
}

/// Whether the statement matters whatever it writes.
fn is_root(statement: &Stmt, own: &Effects) -> bool {
    let opens = evaluated(statement).into_iter().any(|expr| matches!(as_call(expr), Some(("open", _))));
    match statement.kind {
        StmtKind::Observe(_)
        | StmtKind::While { .. }
        | StmtKind::Raise(_)
        | StmtKind::Assert { .. }
        | StmtKind::With { .. }
        | StmtKind::Unsupported(_) => true,
        _ if shown(statement).is_some() => false,
        StmtKind::Expr(_) if own.has(Role::Unknown) => true,
        _ => opens || own.has(Role::Exit),
    }
}
