//! Edits of whole lines: one that is missing or extra, indented wrongly, or begun with the wrong word.

use std::collections::BTreeSet;
use std::ops::Range;

use super::expressions::mistaken_for;
use super::proposal::{NEW_LINE, Proposal, Rank, called, is_only_for_show};
use crate::games::program::judge::files::as_binding;
use crate::games::program::trial::{is_literal, quote};
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, Stmt, StmtKind};

/// Each with its line, and the statements of the block that it replaces.
pub(super) type Proposals = Vec<(u32, Range<usize>, Proposal<Vec<Stmt>>)>;

/// The edits of one statement of a block, and of how it lies among its neighbours.
pub(super) fn proposals(block: &[Stmt], place: usize, is_in_loop: bool) -> Proposals {
    let mut proposer = Proposer { block, place, found: Vec::new() };
    proposer.first_word(is_in_loop);
    proposer.results();
    proposer.order();
    proposer.indentation();
    proposer.resets();
    proposer.declarations();
    proposer.resets_of_globals();
    if is_in_loop {
        proposer.jumps();
    }
    proposer.found
}

/// A function prints what it should return.
pub(super) fn returned(statement: &Stmt) -> Option<Proposal<Vec<Stmt>>> {
    let StmtKind::Expr(printing @ Expr { kind: ExprKind::Call { arguments, .. }, .. }) = &statement.kind
    else {
        return None;
    };
    let value = arguments.last().filter(|_| called(printing) == Some("print") && arguments.len() == 1)?;
    let with = vec![Stmt { kind: StmtKind::Return(Some(value.clone())), ..*statement }];
    let change = "`return` in place of `print`".into();
    (!matches!(value.kind, ExprKind::FString(_))).then_some(Proposal {
        rank: Rank::Rare,
        kind: NEW_LINE,
        change,
        with,
    })
}

struct Proposer<'a> {
    block: &'a [Stmt],
    place: usize,
    found: Proposals,
}

impl Proposer<'_> {
    fn own(&self) -> &Stmt {
        &self.block[self.place]
    }

    /// Replaces so many statements from this one on.
    fn add(
        &mut self,
        line: u32,
        count: usize,
        (rank, kind): (Rank, &'static str),
        change: String,
        with: Vec<Stmt>,
    ) {
        self.found.push((line, self.place..self.place + count, Proposal { rank, kind, change, with }));
    }

    fn swap(&mut self, rank: Rank, kind: &'static str, [new, old]: [&str; 2], with: StmtKind) {
        let with = vec![Stmt { kind: with, ..*self.own() }];
        self.add(self.own().line, 1, (rank, kind), format!("`{new}` in place of `{old}`"), with);
    }

    fn first_word(&mut self, is_in_loop: bool) {
        let own = self.own().clone();
        let assigning = |op: BinaryOp| format!("{}=", op.symbol());
        match own.kind.clone() {
            StmtKind::Break => self.swap(Rank::Common, "a jump", ["continue", "break"], StmtKind::Continue),
            StmtKind::Continue => self.swap(Rank::Common, "a jump", ["break", "continue"], StmtKind::Break),
            StmtKind::AugAssign { target, op, value } => {
                for &(rank, other) in mistaken_for(op) {
                    let with =
                        StmtKind::AugAssign { target: target.clone(), op: other, value: value.clone() };
                    self.swap(rank, "an operator", [&assigning(other), &assigning(op)], with);
                }
                self.swap(
                    Rank::Common,
                    "an operator",
                    ["=", &assigning(op)],
                    StmtKind::Assign { targets: vec![target], value },
                );
            }
            StmtKind::Assign { targets, value } if targets.len() == 1 => {
                for op in [BinaryOp::Add, BinaryOp::Sub] {
                    let rank = if is_in_loop && op == BinaryOp::Add { Rank::Common } else { Rank::Remote };
                    let with = StmtKind::AugAssign { target: targets[0].clone(), op, value: value.clone() };
                    self.swap(rank, "an operator", [&assigning(op), "="], with);
                }
            }
            StmtKind::While { test, body, orelse } => {
                self.swap(Rank::Rare, "a loop", ["if", "while"], StmtKind::If { test, body, orelse })
            }
            StmtKind::If { test, body, orelse } if orelse.is_empty() => {
                self.swap(
                    Rank::Rare,
                    "a loop",
                    ["while", "if"],
                    StmtKind::While { test: test.clone(), body: body.clone(), orelse },
                );
                if let Some(next @ Stmt { kind: StmtKind::If { .. }, .. }) = self.block.get(self.place + 1) {
                    let joined =
                        Stmt { kind: StmtKind::If { test, body, orelse: vec![next.clone()] }, ..own };
                    self.add(
                        next.line,
                        2,
                        (Rank::Common, "a branch"),
                        "`elif` in place of `if`".into(),
                        vec![joined],
                    );
                }
            }
            StmtKind::If { test, body, orelse } => {
                if let [next @ Stmt { kind: StmtKind::If { .. }, .. }] = &orelse[..] {
                    let first = Stmt { kind: StmtKind::If { test, body, orelse: Vec::new() }, ..own };
                    self.add(
                        next.line,
                        1,
                        (Rank::Common, "a branch"),
                        "`if` in place of `elif`".into(),
                        vec![first, next.clone()],
                    );
                }
            }
            _ => {}
        }
        if own.blocks().is_empty() && own.kind != StmtKind::Pass {
            let rank = if matches!(own.kind, StmtKind::Break | StmtKind::Continue) {
                Rank::Common
            } else {
                Rank::Rare
            };
            self.add(
                own.line,
                1,
                (rank, "a line"),
                "this line left out".into(),
                vec![Stmt::new(own.line, StmtKind::Pass)],
            );
        }
    }

    /// A value is worked out and then lost, or kept where there is none.
    fn results(&mut self) {
        let own = self.own().clone();
        let (change, kind) = match &own.kind {
            StmtKind::Expr(value) => match &value.kind {
                ExprKind::Compare(target, compared)
                    if compared.len() == 1 && compared[0].0 == CompareOp::Eq =>
                {
                    (
                        "`=` in place of `==`",
                        StmtKind::Assign { targets: vec![(**target).clone()], value: compared[0].1.clone() },
                    )
                }
                ExprKind::Binary(target, op, value) => (
                    "`=` after the operator",
                    StmtKind::AugAssign { target: (**target).clone(), op: *op, value: (**value).clone() },
                ),
                _ => ("`return` put before it", StmtKind::Return(Some(value.clone()))),
            },
            StmtKind::Assign { value, .. } if matches!(value.kind, ExprKind::Call { .. }) => {
                ("only the call, and no assignment", StmtKind::Expr(value.clone()))
            }
            _ => return,
        };
        self.add(own.line, 1, (Rank::Common, "a line"), change.into(), vec![Stmt { kind, ..own }]);
    }

    fn order(&mut self) {
        let is_a_step = |one: &&Stmt| {
            !is_only_for_show(one) && !matches!(one.kind, StmtKind::Function(_) | StmtKind::Class(_))
        };
        let Some(next) = self.block.get(self.place + 1).filter(is_a_step).filter(|_| is_a_step(&self.own()))
        else {
            return;
        };
        // A line is more often misplaced than a whole block.
        let own = self.own().clone();
        let (line, change) = match own.blocks().is_empty() && !next.blocks().is_empty() {
            true => (own.line, format!("this moved after the block that ends on line {}", next.last_line)),
            false => (next.line, format!("this moved before line {}", own.line)),
        };
        self.add(line, 2, (Rank::Rare, "an order"), change, vec![next.clone(), own]);
    }

    /// The last line of a block moves out of it, or the line after it moves in.
    fn indentation(&mut self) {
        let mut own = self.own().clone();
        let is_control =
            matches!(own.kind, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For { .. });
        let Some(last) = own.blocks().iter().rposition(|block| !block.is_empty()).filter(|_| is_control)
        else {
            return;
        };
        if let Some(next) = self.block.get(self.place + 1).filter(|next| !is_only_for_show(next)) {
            let mut longer = own.clone();
            longer.blocks_mut()[last].push(next.clone());
            self.add(
                next.line,
                2,
                (Rank::Common, "an indentation"),
                "this line indented one step more".into(),
                vec![longer],
            );
        }
        if own.blocks()[last].len() > 1
            && let Some(moved) = own.blocks_mut()[last].pop()
        {
            self.add(
                moved.line,
                1,
                (Rank::Common, "an indentation"),
                "this line indented one step less".into(),
                vec![own, moved],
            );
        }
    }

    /// A variable is set up inside a loop when it should be before it, or the other way round.
    fn resets(&mut self) {
        let own = self.own().clone();
        let (StmtKind::While { body, .. } | StmtKind::For { body, .. }) = &own.kind else { return };
        let is_assignment = |statement: &&Stmt| matches!(statement.kind, StmtKind::Assign { .. });
        for earlier in self.block[..self.place].iter().filter(is_assignment) {
            let mut reset = own.clone();
            reset.blocks_mut()[0].insert(0, earlier.clone());
            let rank = if earlier.expressions().first().is_some_and(|value| is_literal(value)) {
                Rank::Common
            } else {
                Rank::Rare
            };
            let change = format!("{} set again at the start of each pass of this loop", target(earlier));
            self.add(own.line, 1, (rank, "a reset"), change, vec![reset]);
        }
        for (place, inner) in
            body.iter().enumerate().filter(|(_, inner)| is_assignment(inner) && body.len() > 1)
        {
            let mut shorter = own.clone();
            shorter.blocks_mut()[0].remove(place);
            let change = format!("{} set once, before the loop on line {}", target(inner), own.line);
            self.add(inner.line, 1, (Rank::Rare, "a reset"), change, vec![inner.clone(), shorter]);
        }
    }

    /// A function assigns a global without declaring it.
    fn declarations(&mut self) {
        let own = self.own().clone();
        let StmtKind::Function(function) = &own.kind else { return };
        let mut assigned = Vec::new();
        own.walk(&mut |inner| match &inner.kind {
            StmtKind::AugAssign { target, .. } => assigned.extend(target.as_name()),
            _ => assigned.extend(as_binding(inner).map(|(name, _)| name)),
        });
        let is_local =
            |name: &&str| assigned.contains(name) && function.parameters.iter().all(|one| one.name != *name);
        let globals: BTreeSet<&str> =
            self.block.iter().filter_map(as_binding).map(|(name, _)| name).filter(is_local).collect();
        for name in globals {
            let mut declaring = own.clone();
            declaring.blocks_mut()[0].insert(0, Stmt::new(own.line, StmtKind::Global(vec![name.into()])));
            self.add(
                own.line,
                1,
                (Rank::Common, "a line"),
                format!("`global {name}` after this line"),
                vec![declaring],
            );
        }
    }

    /// A function goes on from where its last call left a global.
    fn resets_of_globals(&mut self) {
        let own = self.own().clone();
        let StmtKind::Function(function) = &own.kind else { return };
        let Some(declared) = function.body.iter().position(|inner| matches!(inner.kind, StmtKind::Global(_)))
        else {
            return;
        };
        let StmtKind::Global(names) = &function.body[declared].kind else { return };
        let is_declared = |other: &&Stmt| {
            as_binding(other).is_some_and(|(name, _)| names.iter().any(|global| global == name))
        };
        for first in self.block.iter().filter(is_declared) {
            let mut reset = own.clone();
            reset.blocks_mut()[0].insert(declared + 1, first.clone());
            let change = format!("{} set again after this line", target(first));
            self.add(function.body[declared].line, 1, (Rank::Common, "a reset"), change, vec![reset]);
        }
    }

    /// A branch goes on where it should leave the loop, or the pass.
    fn jumps(&mut self) {
        let own = self.own().clone();
        if !matches!(own.kind, StmtKind::If { .. }) {
            return;
        }
        for (branch, block) in own.blocks().into_iter().enumerate() {
            let goes_on = |last: &&Stmt| {
                !matches!(
                    last.kind,
                    StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::If { .. }
                )
            };
            let Some(last) = block.last().filter(goes_on) else { continue };
            for (rank, word, jump) in
                [(Rank::Common, "break", StmtKind::Break), (Rank::Rare, "continue", StmtKind::Continue)]
            {
                let mut longer = own.clone();
                longer.blocks_mut()[branch].push(Stmt::new(last.last_line, jump));
                self.add(
                    last.last_line,
                    1,
                    (rank, "a jump"),
                    format!("`{word}` after this line"),
                    vec![longer],
                );
            }
        }
    }
}

fn target(assignment: &Stmt) -> String {
    assignment.expressions().last().map_or(String::new(), |target| format!("`{}`", quote(target)))
}
