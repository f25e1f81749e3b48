//! Which loops are counted, and whether the count is large enough to make one a repetition.

use rustc_hash::FxHashMap;

use super::flow::{CellId, Flow};
use super::library::{ARGV, MISSING, Role};
use super::names::{base, bound_by};
use super::syntax::{
    Node, as_call, as_method_call, builds_on_itself, evaluated, is_same, jump, mentions, results, running,
};
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, Function, Stmt, StmtKind};

/// A loop of fewer passes is part of the game.
pub(super) const LEAST_REPETITION: f64 = 1000.0;
/// How many assignments and calls a count is followed back through.
const MOST_STEPS: usize = 400;

/// What makes a loop a counted one.
pub(super) struct Counted<'a> {
    pub(super) count: &'a Expr,
    /// The statement that steps the counter of a `while`.
    pub(super) step: Option<&'a Stmt>,
    /// The `if` that ends a `while True`.
    pub(super) exit: Option<&'a Stmt>,
}

/// The body of a loop, without the test that ends it at its count.
pub(super) fn one_pass(statement: &Stmt) -> &[Stmt] {
    let (StmtKind::For { body, .. } | StmtKind::While { body, .. }) = &statement.kind else { return &[] };
    match counted(statement).and_then(|counted| counted.exit) {
        Some(exit) if Node(exit) == Node(&body[0]) => &body[1..],
        Some(_) => &body[..body.len() - 1],
        None => body,
    }
}

pub(super) fn is_endless(statement: &Stmt) -> bool {
    let StmtKind::While { test, .. } = &statement.kind else { return false };
    matches!(test.kind, ExprKind::Bool(true) | ExprKind::Int(1))
}

/// The end of the `range` that a `for` goes through, or its start if it counts down.
pub(super) fn count_of(iter: &Expr) -> Option<&Expr> {
    let (called, arguments) = as_call(iter)?;
    match (base(called), arguments) {
        ("range", [start, _, Expr { kind: ExprKind::Int(..0), .. }]) => Some(start),
        ("range" | "arange", [end] | [_, end] | [_, end, _]) | ("repeat", [_, end]) => Some(end),
        _ => None,
    }
}

pub(super) fn counted(statement: &Stmt) -> Option<Counted<'_>> {
    match &statement.kind {
        StmtKind::For { iter, .. } => Some(Counted { count: count_of(iter)?, step: None, exit: None }),
        StmtKind::While { body, .. } if is_endless(statement) => {
            [body.first()?, body.last()?].into_iter().find_map(|exit| {
                let StmtKind::If { test, body: leaving, orelse } = &exit.kind else { return None };
                let only_leaves =
                    matches!(leaving[..], [Stmt { kind: StmtKind::Break, .. }]) && orelse.is_empty();
                Some(Counted { exit: Some(exit), ..counted_while(test, body).filter(|_| only_leaves)? })
            })
        }
        StmtKind::While { test, body, .. } => counted_while(test, body),
        _ => None,
    }
}

/// `while done < n` with one `done += 1` in every pass, or the same counting down.
fn counted_while<'a>(test: &'a Expr, body: &'a [Stmt]) -> Option<Counted<'a>> {
    let sides = match &test.kind {
        ExprKind::Name(_) => vec![(test, test)],
        ExprKind::Compare(left, rest) => match rest.as_slice() {
            [(op, right)] if !matches!(op, CompareOp::In | CompareOp::NotIn) => {
                vec![(&**left, right), (right, &**left)]
            }
            _ => return None,
        },
        _ => return None,
    };
    sides.into_iter().find_map(|(counter, bound)| {
        let place = body.iter().position(|statement| step_of(statement, counter).is_some())?;
        let step = &body[place];
        let changes = |inner: &&Stmt| {
            step_of(inner, counter).is_some() || bound_by(inner).iter().any(|name| mentions(test, name))
        };
        let is_steady = running(body).into_iter().filter(changes).count() == 1
            && jump(&body[..place], &StmtKind::Continue).is_none();
        let count = if step_of(step, counter) == Some(BinaryOp::Add) { bound } else { counter };
        is_steady.then_some(Counted { count, step: Some(step), exit: None })
    })
}

/// Whether the statement adds one to the counter or takes one from it.
fn step_of(statement: &Stmt, counter: &Expr) -> Option<BinaryOp> {
    let (op, amount) = match &statement.kind {
        StmtKind::AugAssign { target, op, value } if is_same(target, counter) => (*op, value),
        StmtKind::Assign { targets, value } if is_same(&targets[0], counter) => match &value.kind {
            ExprKind::Binary(left, op, right) if is_same(left, counter) => (*op, &**right),
            _ => return None,
        },
        StmtKind::Expr(appending) => {
            let (("len", [measured]), (list, "append", _)) = (as_call(counter)?, as_method_call(appending)?)
            else {
                return None;
            };
            return is_same(measured, list).then_some(BinaryOp::Add);
        }
        _ => return None,
    };
    (amount.kind == ExprKind::Int(1) && matches!(op, BinaryOp::Add | BinaryOp::Sub)).then_some(op)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Unknown,
    Known(f64),
    /// From a prompt or the command line.
    Asked,
    /// A parameter with no value.
    Open,
}

impl Size {
    pub(super) fn is_repetition(self) -> bool {
        matches!(self, Self::Asked | Self::Open)
            || matches!(self, Self::Known(count) if count >= LEAST_REPETITION)
    }

    /// Of a variable with several values, the one that makes most of a repetition.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(one), Self::Known(other)) => Self::Known(one.max(other)),
            (Self::Unknown, _) | (_, Self::Asked | Self::Open) => other,
            _ => self,
        }
    }
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Value(&'a Expr),
    /// The member at this place of a tuple.
    Member(&'a Expr, usize),
    /// Any item of a collection.
    Item(&'a Expr),
    Given(Size),
    /// It is added to, as a score is.
    Updated(&'a Stmt),
}

/// Where each variable and attribute gets its values.
pub(super) struct Sizes<'f, 'a> {
    flow: &'f Flow<'a>,
    sources: FxHashMap<CellId, Vec<Source<'a>>>,
}

impl<'f, 'a> Sizes<'f, 'a> {
    /// A setting gives a value to a parameter of a function that nothing calls.
    pub(super) fn new(
        flow: &'f Flow<'a>,
        program: &'a [Stmt],
        uncalled: &[&'a Function],
        settings: &FxHashMap<&str, Size>,
    ) -> Self {
        let mut sizes = Self { flow, sources: FxHashMap::default() };
        for statement in program {
            statement.walk(&mut |inner| sizes.statement(inner));
        }
        for parameter in uncalled.iter().flat_map(|function| &function.parameters) {
            let source = match (&parameter.default, settings.get(base(&parameter.name))) {
                (Some(default), _) => Source::Value(default),
                (None, size) => Source::Given(size.copied().unwrap_or(Size::Open)),
            };
            sizes.add(flow.variable(&parameter.name), source);
        }
        sizes
    }

    fn add(&mut self, cells: impl IntoIterator<Item = CellId>, source: Source<'a>) {
        for cell in cells {
            self.sources.entry(cell).or_default().push(source);
        }
    }

    fn store(&mut self, target: &'a Expr, source: Source<'a>) {
        match (&target.kind, source) {
            (ExprKind::Tuple(parts) | ExprKind::List(parts), Source::Value(value)) => {
                for (place, part) in parts.iter().enumerate() {
                    self.store(part, Source::Member(value, place));
                }
            }
            _ => self.add(self.flow.at(target).writes.clone(), source),
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Assign { targets, .. } if builds_on_itself(statement) => {
                self.store(&targets[0], Source::Updated(statement))
            }
            StmtKind::Assign { targets, value } => {
                targets.iter().for_each(|target| self.store(target, Source::Value(value)))
            }
            StmtKind::AugAssign { target, op: BinaryOp::Add | BinaryOp::Sub, .. } => {
                self.store(target, Source::Updated(statement))
            }
            StmtKind::For { target, iter, .. } => self.store(target, Source::Item(iter)),
            _ => {}
        }
        for expr in evaluated(statement) {
            match &expr.kind {
                ExprKind::Comprehension(all) => all
                    .clauses
                    .iter()
                    .for_each(|clause| self.store(&clause.target, Source::Item(&clause.iter))),
                ExprKind::Dict(entries) => self.entries(expr, entries),
                _ => self.arguments(expr),
            }
        }
    }

    fn entries(&mut self, dict: &'a Expr, entries: &'a [(Option<Expr>, Expr)]) {
        for (key, value) in entries {
            if let Some(Expr { kind: ExprKind::Str(key), .. }) = key {
                let flow = self.flow;
                self.add(
                    flow.values(dict).iter().filter_map(|&made| flow.item(made, key)),
                    Source::Value(value),
                );
            }
        }
    }

    fn arguments(&mut self, call: &'a Expr) {
        for callee in &self.flow.at(call).callees {
            let function = callee.function.0;
            let given = callee.arguments(call);
            for (place, parameter) in function.parameters.iter().enumerate() {
                let value = given.as_ref().and_then(|given| given[place]).or(parameter.default.as_ref());
                let unspelled = if given.is_none() && self.flow.whole_expression(call).asks {
                    Size::Asked
                } else {
                    Size::Unknown
                };
                self.add(
                    self.flow.variable(&parameter.name),
                    value.map_or(Source::Given(unspelled), Source::Value),
                );
            }
        }
    }

    pub(super) fn of(&self, counted: &Counted<'a>) -> Size {
        Search { sizes: self, step: counted.step.map(Node), open: Vec::new(), steps: 0 }.value(counted.count)
    }
}

struct Search<'s, 'f, 'a> {
    sizes: &'s Sizes<'f, 'a>,
    step: Option<Node<'a, Stmt>>,
    open: Vec<CellId>,
    steps: usize,
}

impl<'a> Search<'_, '_, 'a> {
    fn value(&mut self, expr: &'a Expr) -> Size {
        let flow = self.sizes.flow;
        self.steps += 1;
        match &expr.kind {
            _ if self.steps > MOST_STEPS => Size::Unknown,
            ExprKind::Int(whole) => Size::Known(*whole as f64),
            ExprKind::Float(real) => Size::Known(*real),
            ExprKind::Name(name) if name == MISSING => Size::Asked,
            _ if flow.at(expr).has(Role::Prompt) || flow.is_external(expr, |path| path == ARGV) => {
                Size::Asked
            }
            ExprKind::Subscript(container, key) if !matches!(key.kind, ExprKind::Str(_)) => {
                self.source(Source::Item(container))
            }
            ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Subscript(..) => {
                self.variable(expr, |source| source)
            }
            ExprKind::Binary(left, op, right) => arithmetic(self.value(left), *op, self.value(right)),
            ExprKind::If { body, orelse, .. } => self.value(body).or(self.value(orelse)),
            ExprKind::Or(choices) => {
                choices.iter().fold(Size::Unknown, |size, choice| size.or(self.value(choice)))
            }
            ExprKind::Call { .. } => self.call(expr, Source::Value),
            _ => Size::Unknown,
        }
    }

    fn variable(&mut self, expr: &'a Expr, part: impl Fn(Source<'a>) -> Source<'a>) -> Size {
        let mut size = Size::Unknown;
        for &cell in &self.sizes.flow.at(expr).reads {
            let sources = self.sizes.sources.get(&cell).map_or(&[][..], Vec::as_slice);
            if self.open.contains(&cell)
                || sources
                    .iter()
                    .any(|source| matches!(source, Source::Updated(by) if Some(Node(*by)) != self.step))
            {
                continue;
            }
            self.open.push(cell);
            size = sources.iter().fold(size, |size, &source| size.or(self.source(part(source))));
            self.open.pop();
        }
        size
    }

    fn call(&mut self, call: &'a Expr, part: impl Fn(&'a Expr) -> Source<'a>) -> Size {
        let flow = self.sizes.flow;
        let returned: Vec<&Expr> =
            flow.at(call).callees.iter().flat_map(|callee| results(callee.function.0)).collect();
        match (as_call(call), as_method_call(call)) {
            _ if !returned.is_empty() => {
                returned.into_iter().fold(Size::Unknown, |size, value| size.or(self.source(part(value))))
            }
            (Some(("int" | "float" | "eval" | "round" | "abs" | "list", [inner])), _)
            | (Some(("map", [_, inner])), _) => self.source(part(inner)),
            (_, Some((text, "strip" | "split" | "replace", _))) => self.value(text),
            _ if flow.at(call).has(Role::Prompt) => Size::Asked,
            _ => Size::Unknown,
        }
    }

    fn source(&mut self, source: Source<'a>) -> Size {
        self.steps += 1;
        let (collection, place) = match source {
            _ if self.steps > MOST_STEPS => return Size::Unknown,
            Source::Value(value) => return self.value(value),
            Source::Given(size) => return size,
            Source::Updated(_) => return Size::Unknown,
            Source::Member(collection, place) => (collection, Some(place)),
            Source::Item(collection) => (collection, None),
        };
        let part = |whole| place.map_or(Source::Item(whole), |place| Source::Member(whole, place));
        match &collection.kind {
            _ if self.sizes.flow.is_external(collection, |path| path == ARGV) => Size::Asked,
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let chosen =
                    items.iter().enumerate().filter(|(at, _)| place.is_none_or(|place| place == *at));
                chosen.fold(Size::Unknown, |size, (_, item)| size.or(self.value(item)))
            }
            ExprKind::Binary(repeated, BinaryOp::Mul, _) => self.source(part(repeated)),
            ExprKind::Comprehension(comprehension) => self.value(&comprehension.element),
            ExprKind::Name(_) => self.variable(collection, |source| {
                if let Source::Value(whole) = source { part(whole) } else { Source::Given(Size::Unknown) }
            }),
            // The numbers of a range that the user bounds are not themselves the user's.
            _ => match count_of(collection) {
                Some(end) => Some(self.value(end))
                    .filter(|size| matches!(size, Size::Known(_)))
                    .unwrap_or(Size::Unknown),
                None => self.call(collection, part),
            },
        }
    }
}

fn arithmetic(left: Size, op: BinaryOp, right: Size) -> Size {
    match (left, op, right) {
        (Size::Known(left), BinaryOp::Add, Size::Known(right)) => Size::Known(left + right),
        (Size::Known(left), BinaryOp::Sub, Size::Known(right)) => Size::Known(left - right),
        (Size::Known(left), BinaryOp::Mul, Size::Known(right)) => Size::Known(left * right),
        (Size::Known(left), BinaryOp::Div | BinaryOp::FloorDiv, Size::Known(right)) => {
            Size::Known(left / right)
        }
        (Size::Known(left), BinaryOp::Pow, Size::Known(right)) => Size::Known(left.powf(right)),
        (Size::Known(left), BinaryOp::LShift, Size::Known(right)) => Size::Known(left * right.exp2()),
        // A count may be shared among processors.
        (_, BinaryOp::Div | BinaryOp::FloorDiv, Size::Unknown) => left,
        (Size::Asked | Size::Open, _, Size::Known(_) | Size::Asked | Size::Open) => left,
        (Size::Known(_), BinaryOp::Add | BinaryOp::Mul | BinaryOp::Pow, Size::Asked | Size::Open) => right,
        _ => Size::Unknown,
    }
}
