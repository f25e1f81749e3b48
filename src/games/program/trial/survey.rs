//! The places in a file that could be its trial: its repetitions, and its functions that draw.

use rustc_hash::{FxHashMap, FxHashSet};

use super::count::{Counted, Size, Sizes, count_of, counted, is_endless, one_pass};
use super::flow::{Flow, as_module};
use super::library::Role;
use super::names::{base, is_local};
use super::syntax::{Node, contains, early_exit, evaluated, running};
use crate::python::ast::{Class, Expr, ExprKind, Function, Stmt, StmtKind};

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub(super) statement: &'a Stmt,
    pub(super) function: &'a Function,
    pub(super) class: Option<&'a Class>,
}

impl Definition<'_> {
    /// As `--function` spells it.
    pub(super) fn name(&self) -> String {
        let name = base(&self.function.name);
        self.class.map_or(name.into(), |class| format!("{}.{name}", base(&class.name)))
    }

    /// Whether the top level can call it by name.
    pub(super) fn is_visible(&self) -> bool {
        !is_local(self.class.map_or(&self.function.name, |class| &class.name))
    }
}

/// A loop or a comprehension.
#[derive(Clone)]
pub(super) struct Loop<'a> {
    pub(super) statement: &'a Stmt,
    pub(super) comprehension: Option<&'a Expr>,
    pub(super) size: Size,
    pub(super) draws: bool,
    /// The statements that a pass may run.
    inside: Vec<&'a Stmt>,
}

impl<'a> Loop<'a> {
    pub(super) fn line(&self) -> u32 {
        self.comprehension.map_or(self.statement.line, |comprehension| comprehension.line)
    }

    pub(super) fn encloses(&self, other: &Self) -> bool {
        let in_same_statement = |inner: &'a Expr| {
            self.comprehension.is_some_and(|outer| {
                Node(outer) != Node(inner) && contains(outer, &|part| Node(part) == Node(inner))
            })
        };
        self.inside.iter().any(|&statement| Node(statement) == Node(other.statement))
            || other.comprehension.is_some_and(in_same_statement)
    }
}

pub(super) struct Survey<'f, 'a> {
    pub(super) flow: &'f Flow<'a>,
    pub(super) program: &'a [Stmt],
    /// The file itself, without the modules beside it.
    pub(super) main: &'a [Stmt],
    pub(super) definitions: Vec<Definition<'a>>,
    /// What running the file may run.
    live: FxHashSet<Node<'a, Stmt>>,
    pub(super) file_draws: bool,
}

impl<'f, 'a> Survey<'f, 'a> {
    pub(super) fn new(flow: &'f Flow<'a>, program: &'a [Stmt]) -> Self {
        let main = &program[program.iter().take_while(|statement| as_module(statement).is_some()).count()..];
        let mut definitions = Vec::new();
        define(main, None, &mut definitions);
        let live = flow.reached(main).into_iter().map(Node).collect();
        Self { flow, program, main, definitions, live, file_draws: flow.whole(main).draws }
    }

    pub(super) fn is_live(&self, statement: &'a Stmt) -> bool {
        self.live.contains(&Node(statement))
    }

    pub(super) fn is_called(&self, definition: &Definition<'a>) -> bool {
        definition.function.body.first().is_some_and(|first| self.is_live(first))
    }

    pub(super) fn leads_to(&self, caller: &Definition<'a>, statement: &'a Stmt) -> bool {
        self.flow.reached(&caller.function.body).into_iter().any(|reached| Node(reached) == Node(statement))
    }

    /// The functions that no other function calls.
    pub(super) fn outermost(&self) -> Vec<Definition<'a>> {
        let callees = |caller: &Definition<'a>| -> FxHashSet<Node<'a, Function>> {
            self.flow.whole(&caller.function.body).callees.iter().map(|callee| callee.function).collect()
        };
        let all: Vec<_> =
            self.definitions.iter().map(|definition| (definition, callees(definition))).collect();
        let is_outermost = |(definition, own): &&(&Definition<'a>, FxHashSet<Node<'a, Function>>)| {
            // Functions that call each other are equally far out.
            let is_above = |(other, theirs): &(&Definition<'a>, FxHashSet<_>)| {
                theirs.contains(&Node(definition.function)) && !own.contains(&Node(other.function))
            };
            definition.is_visible() && !all.iter().any(is_above)
        };
        all.iter().filter(is_outermost).map(|(definition, _)| **definition).collect()
    }

    /// Every loop of the file, in the order of their lines.
    pub(super) fn loops(&self, settings: &FxHashMap<&str, Size>) -> Vec<Loop<'a>> {
        let uncalled: Vec<&Function> = self
            .outermost()
            .iter()
            .filter(|outer| !self.is_called(outer))
            .map(|outer| outer.function)
            .collect();
        let sizes = Sizes::new(self.flow, self.program, &uncalled, settings);
        let mut loops = Vec::new();
        for outer in self.main {
            outer.walk(&mut |statement| {
                loops.extend(self.as_loop(statement, &sizes));
                loops.extend(
                    evaluated(statement)
                        .into_iter()
                        .filter_map(|expr| self.as_comprehension(statement, expr, &sizes)),
                );
            });
        }
        loops
    }

    fn as_loop(&self, statement: &'a Stmt, sizes: &Sizes<'_, 'a>) -> Option<Loop<'a>> {
        let (StmtKind::For { body, .. } | StmtKind::While { body, .. }) = &statement.kind else {
            return None;
        };
        // A loop that can end early is a game with a limit on its length.
        let exits = running(body).into_iter().any(|inner| self.flow.own(inner).has(Role::Exit));
        let is_whole = early_exit(one_pass(statement)).is_none() && !exits;
        let size = match counted(statement).filter(|_| is_whole) {
            Some(counted) => sizes.of(&counted),
            // It reports as it goes, until the user stops it.
            None if is_whole && is_endless(statement) && self.only_reports(statement, body) => Size::Asked,
            None => Size::Unknown,
        };
        Some(Loop {
            statement,
            comprehension: None,
            size,
            draws: self.flow.whole(body).draws,
            inside: self.flow.reached(body),
        })
    }

    fn only_reports(&self, statement: &'a Stmt, body: &'a [Stmt]) -> bool {
        let effects = self.flow.whole(body);
        let may_leave = |inner: &Stmt| matches!(inner.kind, StmtKind::Raise(_));
        let stays = !effects.has(Role::Exit) && !self.flow.reached(body).into_iter().any(may_leave);
        self.is_live(statement) && effects.has(Role::Output) && !effects.has(Role::Prompt) && stays
    }

    fn as_comprehension(
        &self,
        statement: &'a Stmt,
        expr: &'a Expr,
        sizes: &Sizes<'_, 'a>,
    ) -> Option<Loop<'a>> {
        let ExprKind::Comprehension(comprehension) = &expr.kind else { return None };
        let size = count_of(&comprehension.clauses[0].iter)
            .map_or(Size::Unknown, |count| sizes.of(&Counted { count, step: None, exit: None }));
        let effects = self.flow.whole_expression(expr);
        let inside = effects.callees.iter().flat_map(|callee| running(&callee.function.0.body)).collect();
        Some(Loop { statement, comprehension: Some(expr), size, draws: effects.draws, inside })
    }
}

fn define<'a>(block: &'a [Stmt], class: Option<&'a Class>, definitions: &mut Vec<Definition<'a>>) {
    for statement in block {
        let mut inner_class = None;
        match &statement.kind {
            StmtKind::Function(function) => definitions.push(Definition { statement, function, class }),
            StmtKind::Class(class) => inner_class = Some(&**class),
            _ => {}
        }
        for inner in statement.blocks() {
            define(inner, inner_class, definitions);
        }
    }
}
