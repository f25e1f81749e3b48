//! Gives every variable a name that no other has, and later takes the tags off again.
//!
//! A local `n` becomes `n@f3`, a global of a neighbouring module `n@m1`, and a variable that has been moved
//! to the top level `n@t7`. The file's own globals keep their names. With that, nothing else in this
//! folder needs Python's rules of scope, and code can be moved without one variable capturing another.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{edit_expressions, edit_statements, evaluated, running};
use crate::python::ast::{Expr, ExprKind, Function, Pattern, Stmt, StmtKind};

/// The name as it was typed.
pub(super) fn base(name: &str) -> &str {
    name.split_once('@').map_or(name, |(base, _)| base)
}

pub(super) fn tag(name: &str) -> &str {
    name.split_once('@').map_or("", |(_, tag)| tag)
}

/// Whether the variable belongs to a function, a class body or a comprehension.
pub(super) fn is_local(name: &str) -> bool {
    tag(name).starts_with('f')
}

fn is_moved(name: &str) -> bool {
    tag(name).starts_with('t')
}

/// The variables that a target such as `a, (b, *c)` binds.
pub(super) fn targets(target: &Expr) -> Vec<&str> {
    match &target.kind {
        ExprKind::Name(name) => vec![name],
        ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Starred(_) => {
            target.children().into_iter().flat_map(targets).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn captures(pattern: &Pattern) -> Vec<&str> {
    match pattern {
        Pattern::Value(_) => Vec::new(),
        Pattern::Sequence(parts) | Pattern::Or(parts) => parts.iter().flat_map(captures).collect(),
        Pattern::As(inner, name) => {
            inner.iter().flat_map(|inner| captures(inner)).chain(name.as_deref()).collect()
        }
    }
}

/// The variables that the statement itself binds.
pub(super) fn bound_by(statement: &Stmt) -> Vec<&str> {
    let mut bound: Vec<&str> = match &statement.kind {
        StmtKind::Assign { targets: all, .. } | StmtKind::Delete(all) => {
            all.iter().flat_map(targets).collect()
        }
        StmtKind::AugAssign { target, .. } | StmtKind::For { target, .. } => targets(target),
        StmtKind::With { items, .. } => {
            items.iter().flat_map(|(_, target)| target).flat_map(targets).collect()
        }
        StmtKind::Try { handlers, .. } => {
            handlers.iter().filter_map(|handler| handler.name.as_deref()).collect()
        }
        StmtKind::Match { cases, .. } => cases.iter().flat_map(|case| captures(&case.pattern)).collect(),
        StmtKind::Function(function) => vec![&function.name],
        StmtKind::Class(class) => vec![&class.name],
        StmtKind::Import { alias: Some(alias), .. } | StmtKind::ImportFrom { alias: Some(alias), .. } => {
            vec![alias]
        }
        StmtKind::Import { module, .. } => module.split('.').take(1).collect(),
        StmtKind::ImportFrom { name, .. } if name != "*" => vec![name],
        _ => Vec::new(),
    };
    for expr in evaluated(statement) {
        if let ExprKind::Walrus(name, _) = &expr.kind {
            bound.push(name);
        }
    }
    bound
}

/// The statements of one scope, without those of the functions and classes that it defines.
fn in_scope(block: &[Stmt]) -> Vec<&Stmt> {
    let mut found = Vec::new();
    for statement in block {
        found.push(statement);
        if !matches!(statement.kind, StmtKind::Function(_) | StmtKind::Class(_)) {
            found.extend(statement.blocks().into_iter().flat_map(|inner| in_scope(inner)));
        }
    }
    found
}

/// The variables that belong to the scope with this body.
pub(super) fn own(block: &[Stmt]) -> BTreeSet<&str> {
    let statements = in_scope(block);
    let mut own: BTreeSet<&str> = statements.iter().flat_map(|statement| bound_by(statement)).collect();
    for statement in statements {
        if let StmtKind::Global(names) | StmtKind::Nonlocal(names) = &statement.kind {
            own.retain(|name| !names.iter().any(|declared| declared == name));
        }
    }
    own
}

pub(super) fn locals(function: &Function) -> BTreeSet<&str> {
    let mut locals = own(&function.body);
    locals.retain(|name| !is_moved(name));
    locals.extend(function.parameters.iter().map(|parameter| parameter.name.as_str()));
    locals
}

/// The names in the statement itself that are not expressions.
fn rename_in_statement(statement: &mut Stmt, rename: &mut impl FnMut(&mut String)) {
    fn in_pattern(pattern: &mut Pattern, rename: &mut impl FnMut(&mut String)) {
        match pattern {
            Pattern::Value(_) => {}
            Pattern::Sequence(parts) | Pattern::Or(parts) => {
                parts.iter_mut().for_each(|part| in_pattern(part, rename))
            }
            Pattern::As(inner, name) => {
                inner.iter_mut().for_each(|inner| in_pattern(inner, rename));
                name.iter_mut().for_each(rename);
            }
        }
    }
    match &mut statement.kind {
        StmtKind::Function(function) => rename(&mut function.name),
        StmtKind::Class(class) => rename(&mut class.name),
        StmtKind::Global(names) | StmtKind::Nonlocal(names) => names.iter_mut().for_each(rename),
        StmtKind::Try { handlers, .. } => {
            handlers.iter_mut().flat_map(|handler| &mut handler.name).for_each(rename)
        }
        StmtKind::Match { cases, .. } => {
            cases.iter_mut().for_each(|case| in_pattern(&mut case.pattern, rename))
        }
        StmtKind::Import { module, alias } => {
            if alias.is_none() {
                // `import a.b` binds `a`.
                module.truncate(module.find('.').unwrap_or(module.len()));
            }
            rename(alias.get_or_insert_with(|| module.clone()));
        }
        StmtKind::ImportFrom { name, alias, .. } if name != "*" => {
            rename(alias.get_or_insert_with(|| name.clone()))
        }
        _ => {}
    }
}

/// Passes every name of a variable in the block to `rename`.
pub(super) fn rename_all(block: &mut [Stmt], rename: &mut impl FnMut(&mut String)) {
    edit_statements(block, &mut |statement| {
        rename_in_statement(statement, rename);
        if let StmtKind::Function(function) = &mut statement.kind {
            function.parameters.iter_mut().for_each(|parameter| rename(&mut parameter.name));
        }
    });
    edit_expressions(block, &mut |expr| match &mut expr.kind {
        ExprKind::Name(name) | ExprKind::Walrus(name, _) => rename(name),
        ExprKind::Lambda(function) => {
            function.parameters.iter_mut().for_each(|parameter| rename(&mut parameter.name))
        }
        _ => {}
    });
}

#[derive(Default)]
struct Scope {
    tag: String,
    own: FxHashSet<String>,
    globals: FxHashSet<String>,
    is_class: bool,
}

/// Tags the variables of one file after another.
#[derive(Default)]
pub(super) struct Tagger {
    scopes: Vec<Scope>,
    opened: usize,
}

impl Tagger {
    /// The file's globals get `tag`, which is empty for the main file.
    pub(super) fn file(&mut self, body: &mut [Stmt], tag: &str) {
        let mut own: FxHashSet<String> = own(body).into_iter().map(String::from).collect();
        for statement in &*body {
            statement.walk(&mut |inner| {
                if let StmtKind::Global(names) = &inner.kind {
                    own.extend(names.iter().cloned());
                }
            });
        }
        self.scopes = vec![Scope { tag: tag.into(), own, ..Scope::default() }];
        self.block(body);
    }

    fn open(&mut self, own: BTreeSet<&str>, body: &[Stmt], is_class: bool) {
        self.opened += 1;
        let declared = in_scope(body).into_iter().flat_map(|statement| match &statement.kind {
            StmtKind::Global(names) => names.clone(),
            _ => Vec::new(),
        });
        let own = own.into_iter().map(String::from).collect();
        self.scopes.push(Scope {
            tag: format!("f{}", self.opened),
            own,
            globals: declared.collect(),
            is_class,
        });
    }

    fn resolve(&self, name: &mut String) {
        // A class body's variables are hidden from the functions inside it.
        let visible =
            self.scopes.iter().rev().enumerate().filter(|(depth, scope)| *depth == 0 || !scope.is_class);
        let mut deciding = visible
            .map(|(_, scope)| scope)
            .filter(|scope| scope.own.contains(name) || scope.globals.contains(name));
        let scope =
            deciding.next().map(|scope| if scope.own.contains(name) { scope } else { &self.scopes[0] });
        if let Some(scope) = scope.filter(|scope| !scope.tag.is_empty()) {
            *name = format!("{name}@{}", scope.tag);
        }
    }

    fn block(&mut self, block: &mut [Stmt]) {
        let mut assigned = FxHashSet::default();
        for statement in block {
            // In a class body, `size = size` reads the global.
            let hidden: Vec<String> = match (self.scopes.last(), &statement.kind) {
                (Some(scope), StmtKind::Assign { .. }) if scope.is_class => bound_by(statement)
                    .into_iter()
                    .map(String::from)
                    .filter(|name| !assigned.contains(name))
                    .collect(),
                _ => Vec::new(),
            };
            assigned.extend(bound_by(statement).into_iter().map(String::from));
            for (place, expr) in statement.expressions_mut().into_iter().enumerate() {
                self.hiding(if place == 0 { &hidden } else { &[] }, expr);
            }
            rename_in_statement(statement, &mut |name| self.resolve(name));
            match &mut statement.kind {
                StmtKind::Function(function) => self.function(function),
                StmtKind::Class(class) => {
                    self.open(own(&class.body), &class.body, true);
                    self.block(&mut class.body);
                    self.scopes.pop();
                }
                _ => statement.blocks_mut().into_iter().for_each(|inner| self.block(inner)),
            }
        }
    }

    fn hiding(&mut self, hidden: &[String], expr: &mut Expr) {
        let innermost = self.scopes.len() - 1;
        let hidden: Vec<String> =
            hidden.iter().filter_map(|name| self.scopes[innermost].own.take(name)).collect();
        self.expression(expr);
        self.scopes[innermost].own.extend(hidden);
    }

    fn function(&mut self, function: &mut Function) {
        self.open(locals(function), &function.body, false);
        for parameter in &mut function.parameters {
            self.resolve(&mut parameter.name);
        }
        self.block(&mut function.body);
        self.scopes.pop();
    }

    fn expression(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Name(name) => self.resolve(name),
            ExprKind::Walrus(name, value) => {
                self.resolve(name);
                self.expression(value);
            }
            ExprKind::Lambda(function) => {
                for default in function.parameters.iter_mut().flat_map(|parameter| &mut parameter.default) {
                    self.expression(default);
                }
                self.function(function);
            }
            ExprKind::Comprehension(comprehension) => {
                // The first iterable is evaluated outside.
                self.expression(&mut comprehension.clauses[0].iter);
                self.open(
                    comprehension.clauses.iter().flat_map(|clause| targets(&clause.target)).collect(),
                    &[],
                    false,
                );
                for child in expr.children_mut().into_iter().skip(1) {
                    self.expression(child);
                }
                self.scopes.pop();
            }
            _ => expr.children_mut().into_iter().for_each(|child| self.expression(child)),
        }
    }
}

/// Makes names for variables at the top level.
#[derive(Clone, Default)]
pub(super) struct Fresh(usize);

impl Fresh {
    pub(super) fn name(&mut self, like: &str) -> String {
        self.0 += 1;
        format!("{}@t{}", base(like), self.0)
    }

    /// Moves these variables to the top level, wherever the block has them.
    pub(super) fn lift(
        &mut self,
        variables: &BTreeSet<&str>,
        block: &mut [Stmt],
    ) -> FxHashMap<String, String> {
        let lifted: FxHashMap<String, String> =
            variables.iter().map(|&name| (name.into(), self.name(name))).collect();
        rename_all(block, &mut |name| {
            if let Some(new) = lifted.get(name) {
                name.clone_from(new);
            }
        });
        lifted
    }
}

/// Takes the tags off. A moved variable keeps primes where its plain name would mean another.
pub(super) fn untag(block: &mut [Stmt]) {
    declare_moved(block);
    let mut groups: Vec<BTreeSet<String>> = Vec::new();
    for statement in block.iter_mut() {
        let mut group = BTreeSet::new();
        rename_all(std::slice::from_mut(statement), &mut |name| _ = group.insert(name.clone()));
        groups.push(group);
    }
    let all: BTreeSet<&String> = groups.iter().flatten().collect();
    let mut taken: FxHashSet<String> =
        all.iter().filter(|name| tag(name).is_empty()).map(|&name| name.clone()).collect();
    let mut plain = FxHashMap::default();
    for &moved in all.iter().filter(|name| is_moved(name)) {
        let mut beside = groups.iter().filter(|group| group.contains(moved)).flatten();
        let is_shadowed = beside.any(|other| is_local(other) && base(other) == base(moved));
        let mut name = format!("{}{}", base(moved), if is_shadowed { "'" } else { "" });
        while !taken.insert(name.clone()) {
            name.push('\'');
        }
        plain.insert(moved, name);
    }
    rename_all(block, &mut |name| *name = plain.get(name).cloned().unwrap_or_else(|| base(name).into()));
}

/// A function that assigns a moved variable must call it global.
fn declare_moved(block: &mut [Stmt]) {
    edit_statements(block, &mut |statement| match &mut statement.kind {
        StmtKind::Nonlocal(names) => {
            names.retain(|name| !is_moved(name));
            if names.is_empty() {
                statement.kind = StmtKind::Pass;
            }
        }
        StmtKind::Function(function) => {
            let bound = running(&function.body).into_iter().flat_map(bound_by);
            let moved: BTreeSet<String> = bound.filter(|name| is_moved(name)).map(String::from).collect();
            if !moved.is_empty() {
                function.body.insert(0, Stmt::new(0, StmtKind::Global(moved.into_iter().collect())));
            }
        }
        _ => {}
    });
}
