//! Finds the updates of what outlives a pass, and groups those of the same cells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::carried::Lifetimes;
use super::super::flow::{Cell, Cells, Flow, as_module};
use super::super::library::PROBE;
use super::super::names::{Fresh, is_local};
use super::super::prune::Parts;
use super::super::question::Quantity;
use super::super::quote::quote;
use super::super::syntax::{Node, call_method, evaluate, is_literal, jump, name, running, running_blocks};
use super::updates::{Gain, Update, update};
use crate::python::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};

/// Updates of the same cells. It is a tally unless the game turns out to read it.
pub(crate) struct Candidate<'a> {
    pub(crate) updates: Vec<Update<'a>>,
    pub(super) cells: Cells,
    /// Each quantity with the variable that gathers it. There are none if its gain is no single value.
    pub(crate) gatherers: Vec<(Quantity, String)>,
    pub(crate) rewritten: FxHashMap<Node<'a, Stmt>, Vec<Stmt>>,
}

impl Candidate<'_> {
    pub(crate) fn name(&self) -> String {
        quote(self.updates[0].holder)
    }

    pub(crate) fn is_list(&self) -> bool {
        self.updates
            .iter()
            .any(|update| matches!(update.gain, Gain::Append(_) | Gain::Extend(_) | Gain::Store(_)))
    }

    /// A statement that writes what the update writes, and is needed only if something reads that.
    pub(crate) fn probe(update: &Update, number: usize) -> Stmt {
        let probe = name(0, &format!("{PROBE}{number}"));
        match update.gain {
            Gain::Add(_) | Gain::Store(_) => {
                Stmt::new(0, StmtKind::Assign { targets: vec![update.target.clone()], value: probe })
            }
            _ => evaluate(call_method(update.holder.clone(), "append", vec![probe])),
        }
    }
}

pub(super) struct Search<'s, 'a> {
    pub(super) flow: &'s Flow<'a>,
    pub(super) parts: &'a Parts,
    pub(super) life: Lifetimes<'a>,
    pub(super) counters: &'s [String],
    pub(super) fresh: &'s mut Fresh,
}

impl<'a> Search<'_, 'a> {
    pub(super) fn groups(&self) -> Vec<Candidate<'a>> {
        // A module beside the file cannot see the variables that would gather its gains.
        let mut passed = FxHashSet::default();
        for module in self.parts.setup.iter().filter(|statement| as_module(statement).is_some()) {
            module.walk(&mut |inner| _ = passed.insert(Node(inner)));
        }
        let is_pure = |cell: &usize| self.life.writers[cell].iter().all(|writer| self.is_update(writer));
        let pure: Cells = self.life.carried.iter().copied().filter(is_pure).collect();
        // What a pass makes and then appends to a tally is not itself one.
        let lists = pure
            .iter()
            .copied()
            .filter(|&cell| matches!(self.flow.cell(cell), Cell::Item(_, None)))
            .collect();
        let lasting = &self.flow.rooted_short_of(&self.life.needed, &lists) & &self.life.carried;
        let mut updating = FxHashSet::default();
        let mut groups: Vec<Candidate> = Vec::new();
        for statement in self.flow.reached(&self.parts.trial) {
            let Some(mut update) = update(self.flow, statement, self.counters)
                .filter(|_| !passed.contains(&Node(statement)) && !updating.contains(&Node(statement)))
            else {
                continue;
            };
            updating.extend(running(std::slice::from_ref(statement)).into_iter().map(Node));
            let mut cells = &self.flow.at(update.target).writes & &lasting;
            // `x += y` also assigns `x`, which must itself last.
            let is_inside = |cell: &usize| {
                self.flow.cell(*cell).owner().is_some_and(|owner| {
                    // An item of an array is taken for a view of it, so the array itself is among its values.
                    let is_holder =
                        !update.keys.is_empty() && self.flow.values(update.holder).contains(&owner);
                    self.flow.values(update.target).contains(&owner) && !is_holder
                })
            };
            let is_assigned = matches!(update.gain, Gain::Add(_));
            if cells.is_empty() || !cells.is_subset(&pure) || is_assigned && cells.iter().all(is_inside) {
                continue;
            }
            self.settle_gain(&mut update, &cells);
            // The constant keys of one dict belong together.
            let containers = self.flow.values(update.holder).iter().filter(|_| !update.keys.is_empty());
            let whole = containers
                .flat_map(|&container| self.flow.parts(container))
                .filter(|&part| matches!(self.flow.cell(part), Cell::Item(_, None)));
            cells.extend(whole);
            let mut merged = Candidate {
                updates: Vec::new(),
                cells,
                gatherers: Vec::new(),
                rewritten: FxHashMap::default(),
            };
            let own = merged.cells.clone();
            for earlier in groups.extract_if(.., |group| !group.cells.is_disjoint(&own)) {
                merged.updates.extend(earlier.updates);
                merged.cells.extend(earlier.cells);
            }
            merged.updates.push(update);
            groups.push(merged);
        }
        groups
    }

    /// Whether the statement is an update, or part of one.
    pub(super) fn is_update(&self, writer: &'a Stmt) -> bool {
        let holds = |outer: &'a Stmt| {
            running(std::slice::from_ref(outer)).into_iter().any(|inner| Node(inner) == Node(writer))
        };
        let is_whole = |statement| update(self.flow, statement, self.counters).is_some();
        is_whole(writer)
            || self.flow.reached(&self.parts.trial).into_iter().any(|outer| holds(outer) && is_whole(outer))
    }

    /// The values that the set-up gives to these cells, or to the holder of a collection.
    pub(super) fn starts(&self, cells: &Cells) -> Vec<&'a Expr> {
        let start = |statement: &'a Stmt| match &statement.kind {
            StmtKind::Assign { targets, value }
                if targets.iter().any(|target| !self.flow.at(target).writes.is_disjoint(cells)) =>
            {
                Some(value)
            }
            _ => None,
        };
        self.flow.reached(&self.parts.setup).into_iter().filter_map(start).collect()
    }

    /// `+=` appends if the tally is a list or a string.
    pub(super) fn settle_gain(&self, update: &mut Update<'a>, cells: &Cells) {
        let Gain::Add(amount) = &update.gain else { return };
        let starts = self.starts(cells);
        let is_text = starts.iter().any(|start| matches!(start.kind, ExprKind::Str(_)));
        let is_list =
            update.keys.is_empty() && starts.iter().any(|start| matches!(start.kind, ExprKind::List(_)));
        if is_text || is_list || matches!(amount.kind, ExprKind::List(_)) {
            update.gain = if is_text { Gain::Append(amount.clone()) } else { Gain::Extend(amount.clone()) };
            update.holder = update.target;
            update.keys.clear();
        }
    }

    /// Whether every pass runs exactly one of the updates, going by the block that has them all.
    pub(super) fn is_once(&self, updates: &[&Update<'a>]) -> bool {
        let is_wanted =
            |statement: &Stmt| updates.iter().any(|update| Node(update.statement) == Node(statement));
        let callees = self.flow.whole(&self.parts.trial).callees;
        let mut blocks = callees.iter().map(|callee| &callee.function.0.body).chain([&self.parts.trial]);
        blocks.any(|block| {
            running(block).into_iter().filter(|inner| is_wanted(inner)).count() == updates.len()
                && times(block, &is_wanted) == Some(1)
        })
    }

    /// Whether the update adds the same one each time.
    pub(super) fn counts(&self, update: &Update) -> bool {
        let is_fixed = |all: &Expr| match all.as_name() {
            Some(name) => {
                !self.counters.iter().any(|counter| counter == name)
                    && !is_local(name)
                    && self.flow.variable(name).is_some_and(|cell| !self.life.writers.contains_key(&cell))
            }
            None => is_literal(all),
        };
        matches!(&update.gain, Gain::Add(amount) if is_one(amount, &is_fixed))
    }
}

/// One, or one trial's share of them all.
fn is_one(amount: &Expr, is_fixed: &impl Fn(&Expr) -> bool) -> bool {
    match &amount.kind {
        ExprKind::Int(1) => true,
        ExprKind::Float(real) => *real == 1.0,
        ExprKind::Binary(one, BinaryOp::Div, all) => is_one(one, is_fixed) && is_fixed(all),
        _ => false,
    }
}

/// How many of the wanted statements the block runs, if that is always the same.
fn times(block: &[Stmt], is_wanted: &impl Fn(&Stmt) -> bool) -> Option<usize> {
    let mut total = 0;
    for (place, statement) in block.iter().enumerate() {
        let is_jump = |inner: &Stmt| matches!(inner.kind, StmtKind::Return(_));
        let inner = running(std::slice::from_ref(statement));
        let may_leave = inner.iter().any(|inner| is_jump(inner))
            || jump(std::slice::from_ref(statement), &StmtKind::Continue).is_some();
        if may_leave && running(&block[place + 1..]).into_iter().any(is_wanted) {
            return None;
        }
        total += match &statement.kind {
            _ if is_wanted(statement) => 1,
            StmtKind::If { body, orelse, .. } => {
                Some(times(body, is_wanted)?).filter(|&taken| Some(taken) == times(orelse, is_wanted))?
            }
            _ if running_blocks(statement)
                .into_iter()
                .any(|block| running(block).into_iter().any(is_wanted)) =>
            {
                return None;
            }
            _ => 0,
        };
    }
    Some(total)
}
