//! The ways from the top of a file to its trial, each laid out flat: what runs before it, and then the trial.
//!
//! A branch on the way is taken for granted. A loop on the way leaves a mark, which holds all else that the
//! loop does: a trial that needs anything from there has no one set of values.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::flow::{Callee, Flow, Manner};
use super::inline;
use super::library::VARIES;
use super::names::{Fresh, base, locals, targets};
use super::syntax::{
    Node, as_call, assign, call, call_method, contains, evaluate, evaluated, for_each, int, list, name,
    only_if, with_expressions,
};
use crate::python::ast::{
    BinaryOp, Comprehension, ComprehensionKind, Expr, ExprKind, Function, ParameterKind, Stmt, StmtKind,
};

/// The most calls deep that a trial is looked for.
const MOST_CALLS: usize = 8;
/// The most ways to one trial that are compared.
const MOST_ROUTES: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Loop(&'a Stmt),
    Comprehension(&'a Stmt, &'a Expr),
    Function(&'a Function),
}

pub(super) struct Route {
    pub(super) before: Vec<Stmt>,
    /// The loop, or an `Observe` of the call.
    pub(super) trial: Stmt,
    after: Vec<Stmt>,
    /// It leads into a branch, a loop or another function.
    pub(super) is_nested: bool,
}

impl Route {
    fn new(before: Vec<Stmt>, trial: Stmt) -> Self {
        Self { before, trial, after: Vec::new(), is_nested: false }
    }

    fn prepend(&mut self, statements: Vec<Stmt>) {
        self.before.splice(..0, statements);
    }

    fn lift(&mut self, variables: &BTreeSet<&str>, fresh: &mut Fresh) -> FxHashMap<String, String> {
        let mut all = [&self.before[..], std::slice::from_ref(&self.trial), &self.after].concat();
        let lifted = fresh.lift(variables, &mut all);
        self.after = all.split_off(self.before.len() + 1);
        self.trial = all.remove(self.before.len());
        self.before = all;
        lifted
    }

    fn mark_loop(&mut self, target: Expr, iter: &Expr) {
        let varying = call(name(iter.line, VARIES), vec![iter.clone()]);
        let mark = for_each(iter.line, target, varying, [&self.before[..], &self.after].concat());
        self.prepend(vec![evaluate(iter.clone()), mark]);
        self.is_nested = true;
    }
}

pub(super) fn is_mark(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::For { iter, .. } if matches!(as_call(iter), Some((VARIES, _))))
}

/// The routes that start at one of the statements from `start` on.
pub(super) fn routes<'a>(
    flow: &Flow<'a>,
    program: &'a [Stmt],
    start: usize,
    target: Target<'a>,
    fresh: &mut Fresh,
) -> Vec<Route> {
    let mut routes = Finder { flow, target, fresh, open: Vec::new(), found: 0 }.block(&program[start..]);
    for route in &mut routes {
        route.prepend(program[..start].to_vec());
    }
    routes
}

struct Finder<'f, 'a> {
    flow: &'f Flow<'a>,
    target: Target<'a>,
    fresh: &'f mut Fresh,
    open: Vec<Node<'a, Function>>,
    found: usize,
}

impl<'a> Finder<'_, 'a> {
    fn block(&mut self, block: &'a [Stmt]) -> Vec<Route> {
        let mut routes = Vec::new();
        for (place, statement) in block.iter().enumerate() {
            for mut route in self.statement(statement) {
                route.prepend(block[..place].to_vec());
                route.after.extend_from_slice(&block[place + 1..]);
                routes.push(route);
            }
        }
        routes
    }

    fn statement(&mut self, statement: &'a Stmt) -> Vec<Route> {
        if self.found >= MOST_ROUTES || matches!(statement.kind, StmtKind::Function(_) | StmtKind::Class(_)) {
            return Vec::new();
        }
        if matches!(self.target, Target::Loop(target) if Node(target) == Node(statement)) {
            self.found += 1;
            return vec![Route::new(Vec::new(), statement.clone())];
        }
        let mut routes = Vec::new();
        for site in evaluated(statement) {
            for mut route in self.expression(statement, site) {
                self.leave_statement(&mut route, statement, site);
                routes.push(route);
            }
        }
        for (place, block) in statement.blocks().into_iter().enumerate() {
            for mut route in self.block(block) {
                leave_block(&mut route, statement, place);
                routes.push(route);
            }
        }
        routes
    }

    fn expression(&mut self, statement: &'a Stmt, site: &'a Expr) -> Vec<Route> {
        if let (Target::Comprehension(_, target), ExprKind::Comprehension(comprehension)) =
            (self.target, &site.kind)
            && Node(target) == Node(site)
        {
            self.found += 1;
            return vec![as_loop(statement, site, comprehension, self.fresh)];
        }
        let mut routes = Vec::new();
        for &callee in &self.flow.at(site).callees {
            routes.extend(self.call(site, callee));
        }
        routes
    }

    fn call(&mut self, site: &'a Expr, callee: Callee<'a>) -> Vec<Route> {
        let function = callee.function.0;
        if matches!(self.target, Target::Function(target) if Node(target) == callee.function) {
            self.found += 1;
            return observed_call(site, callee, self.fresh).into_iter().collect();
        }
        // A decorator's wrapper hides the arguments, and the function within is a callee too.
        let is_wrapper = function.parameters.iter().any(|parameter| parameter.kind == ParameterKind::Rest);
        if is_wrapper
            || self.open.contains(&callee.function)
            || self.open.len() >= MOST_CALLS
            || !self.leads_on(function)
        {
            return Vec::new();
        }
        self.open.push(callee.function);
        let mut routes = self.block(&function.body);
        self.open.pop();
        for route in &mut routes {
            let lifted = route.lift(&locals(function), self.fresh);
            route.prepend(inline::parameters(site, callee, &lifted, self.fresh));
            route.is_nested = true;
        }
        routes
    }

    fn leads_on(&self, function: &'a Function) -> bool {
        let wanted = match self.target {
            Target::Loop(statement) | Target::Comprehension(statement, _) => Some(statement),
            Target::Function(target) => target.body.first(),
        };
        self.flow.is_in_main_file(function)
            && self
                .flow
                .reached(&function.body)
                .into_iter()
                .any(|reached| Some(Node(reached)) == wanted.map(Node))
    }

    /// What else the statement does comes after, and a comprehension round the site is a loop on the way.
    fn leave_statement(&mut self, route: &mut Route, statement: &'a Stmt, site: &'a Expr) {
        let is_site = |expr: &Expr| Node(expr) == Node(site);
        route.after.extend(with_expressions(std::slice::from_ref(statement), &mut |expr| {
            is_site(expr).then(|| int(0))
        }));
        for outer in evaluated(statement)
            .into_iter()
            .rev()
            .filter(|outer| !is_site(outer) && contains(outer, &is_site))
        {
            if let ExprKind::Comprehension(comprehension) = &outer.kind {
                for clause in
                    comprehension.clauses.iter().rev().filter(|clause| !contains(&clause.iter, &is_site))
                {
                    route.mark_loop(clause.target.clone(), &clause.iter);
                    route.lift(&targets(&clause.target).into_iter().collect(), self.fresh);
                }
            }
        }
        if let StmtKind::While { .. } = statement.kind {
            route.mark_loop(name(0, "<pass>"), &int(0));
        }
    }
}

fn leave_block(route: &mut Route, statement: &Stmt, place: usize) {
    match &statement.kind {
        StmtKind::For { target, iter, .. } if place == 0 => route.mark_loop(target.clone(), iter),
        StmtKind::While { test, .. } if place == 0 => route.mark_loop(name(0, "<pass>"), test),
        // The test may take a prompt's answer.
        StmtKind::If { test, .. } => route.prepend(vec![evaluate(test.clone())]),
        StmtKind::With { items, .. } => {
            let entered = items.iter().map(|(context, target)| {
                Stmt::new(
                    context.line,
                    StmtKind::Assign {
                        targets: target.iter().cloned().chain([name(0, "<context>")]).collect(),
                        value: context.clone(),
                    },
                )
            });
            route.prepend(entered.collect());
        }
        StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::Try { .. } if place > 0 => {
            let mut earlier = statement.clone();
            earlier.blocks_mut()[place].clear();
            route.prepend(vec![earlier]);
        }
        _ => {}
    }
    route.is_nested = true;
}

/// The call, with a variable for each parameter.
fn observed_call(site: &Expr, callee: Callee, fresh: &mut Fresh) -> Option<Route> {
    let ExprKind::Call { function, .. } = &site.kind else { return None };
    let observe = |call| Stmt::new(0, StmtKind::Observe(vec![call]));
    if callee.manner == Manner::Implicit {
        return None;
    }
    if callee.manner == Manner::Construct || callee.arguments(site).is_none() {
        return Some(Route::new(Vec::new(), observe(site.clone())));
    }
    let all = &callee.function.0.parameters;
    let lifted = all.iter().map(|parameter| (parameter.name.clone(), fresh.name(&parameter.name))).collect();
    let skipped = usize::from(callee.receiver.is_some());
    let before = inline::parameters(site, callee, &lifted, fresh).into_iter().skip(skipped).collect();
    let mut arguments = Vec::new();
    let mut keywords = Vec::new();
    for parameter in all.iter().skip(skipped) {
        let value = name(0, &lifted[&parameter.name]);
        match parameter.kind {
            ParameterKind::KeywordOnly => keywords.push((Some(base(&parameter.name).into()), value)),
            _ => arguments.push(value),
        }
    }
    Some(Route::new(
        before,
        observe(Expr::new(site.line, ExprKind::Call { function: function.clone(), arguments, keywords })),
    ))
}

/// A comprehension as a loop that adds to a tally.
fn as_loop(statement: &Stmt, site: &Expr, comprehension: &Comprehension, fresh: &mut Fresh) -> Route {
    let line = site.line;
    let consumer = evaluated(statement)
        .into_iter()
        .filter_map(as_call)
        .find(|(_, arguments)| arguments.first().map(Node) == Some(Node(site)));
    let element = match comprehension.kind {
        ComprehensionKind::Dict => comprehension.element.children()[1],
        _ => &comprehension.element,
    };
    let tally = fresh.name(&tally_name(statement, comprehension));
    let add = |amount| {
        Stmt::new(line, StmtKind::AugAssign { target: name(line, &tally), op: BinaryOp::Add, value: amount })
    };
    let is_filtered = comprehension.clauses.iter().any(|clause| !clause.conditions.is_empty());
    let (start, mut inner) = match consumer.map(|(called, _)| called) {
        Some("len") if is_filtered => (int(0), add(int(1))),
        Some("sum") => (int(0), add(element.clone())),
        // A list of ones is only ever counted.
        _ if is_filtered && matches!(element.kind, ExprKind::Int(1) | ExprKind::Bool(true)) => {
            (int(0), add(int(1)))
        }
        _ => (list(Vec::new()), evaluate(call_method(name(line, &tally), "append", vec![element.clone()]))),
    };
    for clause in comprehension.clauses.iter().rev() {
        let filtered = clause
            .conditions
            .iter()
            .rev()
            .fold(inner, |inner, condition| only_if(condition.clone(), vec![inner]));
        inner = for_each(line, clause.target.clone(), clause.iter.clone(), vec![filtered]);
    }
    let mut route = Route::new(vec![assign(line, &tally, start)], inner);
    route.lift(&comprehension.clauses.iter().flat_map(|clause| targets(&clause.target)).collect(), fresh);
    route
}

/// The variable that is assigned, or else the function that plays.
fn tally_name(statement: &Stmt, comprehension: &Comprehension) -> String {
    if let StmtKind::Assign { targets, .. } = &statement.kind
        && let ExprKind::Name(variable) | ExprKind::Attribute(_, variable) = &targets[0].kind
    {
        return variable.clone();
    }
    let played = comprehension
        .clauses
        .iter()
        .flat_map(|clause| &clause.conditions)
        .next()
        .unwrap_or(&comprehension.element);
    as_call(played).map_or("result", |(called, _)| called).into()
}
