//! Edits that bring in another variable: in place of a value, in a test, or to keep a result.

use super::expressions::{Proposals, rewrite};
use super::proposal::{Proposal, Rank};
use super::statements;
use crate::games::program::trial::quote;
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, Stmt, StmtKind};

/// So many variables are tried in one place.
const MOST: usize = 12;

/// The variables that are at hand in a block, and the attributes of `self` among them.
#[derive(Clone, Default)]
pub(super) struct Variables(Vec<Expr>);

impl Variables {
    pub(super) fn all(&self) -> &[Expr] {
        &self.0
    }

    pub(super) fn add(&mut self, variable: &Expr) {
        if self.0.iter().all(|known| quote(known) != quote(variable)) {
            self.0.push(variable.clone());
        }
    }

    /// Adds those that a block assigns, but not those of the functions in it.
    pub(super) fn bind(&mut self, block: &[Stmt]) {
        for statement in block {
            let targets = match &statement.kind {
                StmtKind::Assign { targets, .. } => &targets[..],
                StmtKind::AugAssign { target, .. } | StmtKind::For { target, .. } => {
                    std::slice::from_ref(target)
                }
                StmtKind::Function(_) | StmtKind::Class(_) => continue,
                _ => &[],
            };
            for target in targets {
                target
                    .members()
                    .iter()
                    .filter(|member| is_variable(member))
                    .for_each(|member| self.add(member));
            }
            statement.blocks().into_iter().for_each(|inner| self.bind(inner));
        }
    }

    /// Adds those of an outer block, after its own. From a method, only attributes can be reached.
    pub(super) fn inherit(&mut self, outer: &Self, only_attributes: bool) {
        outer
            .0
            .iter()
            .filter(|one| !only_attributes || one.as_name().is_none())
            .for_each(|one| self.add(one));
    }

    pub(super) fn for_expression(&self, expr: &Expr) -> Proposals {
        let own = quote(expr);
        let others = || self.0.iter().take(MOST).filter(|other| quote(other) != own);
        let instead = |rank| others().map(move |other| rewrite(rank, "a variable", expr, other.kind.clone()));
        let constant = |number| rewrite(Rank::Rare, "a variable", expr, ExprKind::Int(number));
        match &expr.kind {
            _ if is_variable(expr) && self.0.iter().any(|known| quote(known) == own) => {
                instead(Rank::Rare).chain([0, 1].map(constant)).collect()
            }
            // A draw that is made again where the first should have been used, or a number that should vary.
            ExprKind::Call { .. } | ExprKind::Int(_) => instead(Rank::Remote).collect(),
            // A test that should be made of one more variable, on either side.
            ExprKind::Compare(subject, compared) if compared.len() == 1 => {
                let (op, value) = &compared[0];
                let test = |left: &Expr, right: &Expr| {
                    Expr::new(
                        expr.line,
                        ExprKind::Compare(Box::new(left.clone()), vec![(*op, right.clone())]),
                    )
                };
                let mut tests = Vec::new();
                for other in others() {
                    tests
                        .extend(matches!(op, CompareOp::Eq | CompareOp::NotEq).then(|| test(subject, other)));
                    tests.extend(
                        (is_variable(subject) && quote(subject) != quote(other)).then(|| test(other, value)),
                    );
                }
                let longer = |also: Expr| {
                    let change = |word| format!("`{word} {}` added", quote(&also));
                    let both = || vec![expr.clone(), also.clone()];
                    [(change("or"), ExprKind::Or(both())), (change("and"), ExprKind::And(both()))]
                        .map(|(change, with)| Proposal { rank: Rank::Remote, kind: "a test", change, with })
                };
                tests.into_iter().flat_map(longer).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A test that should first ask whether there is anything left.
    pub(super) fn guards(&self, test: &Expr) -> Proposals {
        let guarded = |guard: &Expr| Proposal {
            rank: Rank::Remote,
            kind: "a test",
            change: format!("`{} and` put before the test", quote(guard)),
            with: ExprKind::And(vec![guard.clone(), test.clone()]),
        };
        self.0.iter().take(MOST).map(guarded).collect()
    }

    /// A value that lacks a term.
    pub(super) fn terms(&self, expr: &Expr) -> Proposals {
        let is_a_number = matches!(
            expr.kind,
            ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Binary(..) | ExprKind::Call { .. }
        );
        let mut found = Vec::new();
        for other in self.0.iter().take(MOST).filter(|_| is_a_number) {
            for op in [BinaryOp::Add, BinaryOp::Sub] {
                let with = ExprKind::Binary(Box::new(expr.clone()), op, Box::new(other.clone()));
                found.push(rewrite(Rank::Remote, "a term", expr, with));
            }
        }
        found
    }

    /// A result that is thrown away.
    pub(super) fn for_statement(&self, block: &[Stmt], place: usize) -> statements::Proposals {
        let own = &block[place];
        let mut found = Vec::new();
        if let StmtKind::Expr(result) = &own.kind {
            for variable in self.0.iter().take(MOST) {
                let with = vec![Stmt {
                    kind: StmtKind::Assign { targets: vec![variable.clone()], value: result.clone() },
                    ..*own
                }];
                let change = format!("`{} =` put before it", quote(variable));
                found.push((
                    own.line,
                    place..place + 1,
                    Proposal { rank: Rank::Rare, kind: "a line", change, with },
                ));
            }
        }
        found
    }
}

fn is_variable(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => name != "_" && name != "self",
        ExprKind::Attribute(owner, _) => owner.as_name() == Some("self"),
        _ => false,
    }
}
