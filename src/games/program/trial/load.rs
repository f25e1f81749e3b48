//! Reads the file and the modules beside it into one tree, in which each thing has one spelling.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::flow::MODULE;
use super::library::MISSING;
use super::names::{Fresh, Tagger, base, bound_by, is_local, own};
use super::notebook;
use super::syntax::{
    as_call, as_method_call, assign, call, contains, edit_expressions, edit_statements, last_name, name,
    only_if, running, string,
};
use crate::model::{Error, Result};
use crate::python::ast::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind, Stmt, StmtKind};
use crate::python::parse;

const MOST_MODULES: usize = 50;

pub(super) type Neighbour<'a> = &'a dyn Fn(&str) -> Option<Result<Vec<Stmt>>>;

pub(crate) fn is_notebook(file: &str) -> bool {
    file.to_lowercase().ends_with(".ipynb")
}

/// The statements of a file, or of a notebook's code cells.
pub(crate) fn tree(file: &str, source: &str) -> Result<Vec<Stmt>> {
    let body =
        if is_notebook(file) { notebook::code(source).and_then(|code| parse(&code)) } else { parse(source) };
    body.map_err(|error| error.in_file(file))
}

/// The neighbouring modules come first, each as one statement.
pub(super) fn load(body: Vec<Stmt>, neighbour: Neighbour, fresh: &mut Fresh) -> Result<Vec<Stmt>> {
    let mut loader =
        Loader { neighbour, tagger: Tagger::default(), exported: FxHashMap::default(), modules: Vec::new() };
    let mut body = loader.file(body, "")?;
    lower_arguments(&mut body, fresh);
    let body = hoist_defaults(body, fresh);
    let mut program = [loader.modules, body].concat();
    simplify(&mut program, fresh);
    Ok(program)
}

struct Loader<'a> {
    neighbour: Neighbour<'a>,
    tagger: Tagger,
    /// The globals of each module that was looked for.
    exported: FxHashMap<String, Vec<String>>,
    modules: Vec<Stmt>,
}

impl Loader<'_> {
    fn file(&mut self, body: Vec<Stmt>, tag: &str) -> Result<Vec<Stmt>> {
        refuse_python_2(&body)?;
        let mut body = without_main_guard(body, tag.is_empty());
        let mut imported = Vec::new();
        edit_statements(&mut body, &mut |statement| {
            if let StmtKind::Import { module, .. } | StmtKind::ImportFrom { module, .. } = &statement.kind {
                imported.push(module.clone());
            }
        });
        for module in imported {
            self.module(&module)?;
        }
        let mut body: Vec<Stmt> =
            body.into_iter().flat_map(|statement| self.without_star(statement)).collect();
        self.tagger.file(&mut body, tag);
        Ok(body)
    }

    fn module(&mut self, module: &str) -> Result<()> {
        if module == "random" || self.exported.contains_key(module) || self.exported.len() >= MOST_MODULES {
            return Ok(());
        }
        let Some(body) = (self.neighbour)(module) else { return Ok(()) };
        self.exported.insert(module.into(), Vec::new());
        let tag = format!("m{}", self.exported.len());
        let body = body.and_then(|body| self.file(body, &tag));
        let body = body.map_err(|error| error.in_file(format!("{module}.py")))?;
        let public = own(&body).into_iter().map(base).filter(|name| !name.starts_with('_'));
        self.exported.insert(module.into(), public.map(String::from).collect());
        self.modules.push(only_if(string(&format!("{MODULE}{module}@{tag}")), body));
        Ok(())
    }

    fn without_star(&self, statement: Stmt) -> Vec<Stmt> {
        match &statement.kind {
            StmtKind::ImportFrom { module, name, .. }
                if name == "*" && self.exported.contains_key(module) =>
            {
                let import = |name: &String| StmtKind::ImportFrom {
                    module: module.clone(),
                    name: name.clone(),
                    alias: None,
                };
                self.exported[module].iter().map(|name| Stmt::new(statement.line, import(name))).collect()
            }
            _ => vec![statement],
        }
    }
}

/// A file that parses may still be Python 2, whose division means something else.
fn refuse_python_2(body: &[Stmt]) -> Result<()> {
    let mut bound = BTreeSet::new();
    let mut uses = Vec::new();
    for statement in body {
        statement.walk(&mut |inner| bound.extend(bound_by(inner)));
        statement.walk_expressions(&mut |expr| {
            uses.extend(
                as_call(expr)
                    .filter(|(called, _)| ["xrange", "raw_input"].contains(called))
                    .map(|(called, _)| (called, expr.line)),
            );
        });
    }
    match uses.into_iter().find(|(called, _)| !bound.contains(called)) {
        Some((called, line)) => {
            Err(Error::invalid(format!("`{called}` is Python 2, and only Python 3 is read"))
                .at_line(line.into())
                .help("convert the file to Python 3, as the tool 2to3 does"))
        }
        None => Ok(()),
    }
}

fn without_main_guard(body: Vec<Stmt>, is_main: bool) -> Vec<Stmt> {
    let is_guard = |test: &Expr| {
        let ExprKind::Compare(left, rest) = &test.kind else { return false };
        let [(op, right)] = rest.as_slice() else { return false };
        let is_pair = |name: &Expr, text: &Expr| {
            name.as_name() == Some("__name__") && text.kind == ExprKind::Str("__main__".into())
        };
        op.symbol() == "==" && (is_pair(left, right) || is_pair(right, left))
    };
    let unguarded = |statement: Stmt| match statement.kind {
        StmtKind::If { test, body, orelse } if is_guard(&test) => {
            if is_main {
                body
            } else {
                orelse
            }
        }
        _ => vec![statement],
    };
    body.into_iter().flat_map(unguarded).collect()
}

/// Each option of `argparse` becomes a variable, which has its default or else is missing.
fn lower_arguments(body: &mut [Stmt], fresh: &mut Fresh) {
    let mut options = FxHashMap::default();
    let mut has_parser = false;
    edit_statements(body, &mut |statement| {
        if let StmtKind::Expr(declaration) = &statement.kind
            && let Some((option, default)) = declared_option(declaration)
        {
            let variable = options.entry(option).or_insert_with_key(|option| fresh.name(option));
            *statement = assign(statement.line, variable, default);
            has_parser = true;
        }
    });
    if !has_parser {
        return;
    }
    let holders = holders_of_options(body);
    edit_expressions(body, &mut |expr| match &expr.kind {
        ExprKind::Attribute(owner, option)
            if owner.as_name().is_some_and(|owner| holders.contains(base(owner))) =>
        {
            if let Some(variable) = options.get(option) {
                *expr = name(expr.line, variable);
            }
        }
        _ if matches!(as_method_call(expr), Some((_, "ArgumentParser" | "parse_args", _))) => {
            expr.kind = ExprKind::None;
        }
        _ => {}
    });
}

/// The plain names of the variables that are given the result of `parse_args`, or of a function that calls it.
fn holders_of_options(body: &[Stmt]) -> BTreeSet<String> {
    let mut parsers = BTreeSet::from(["parse_args"]);
    for statement in body {
        if let StmtKind::Function(function) = &statement.kind {
            statement.walk_expressions(&mut |expr| {
                if matches!(as_call(expr), Some(("parse_args", _))) {
                    parsers.insert(&function.name);
                }
            });
        }
    }
    let mut holders = BTreeSet::from(["args".to_string()]);
    for statement in body {
        statement.walk(&mut |inner| {
            if let StmtKind::Assign { value, .. } = &inner.kind
                && as_call(value).is_some_and(|(called, _)| parsers.contains(called))
            {
                holders.extend(bound_by(inner).into_iter().map(|holder| base(holder).to_string()));
            }
        });
    }
    holders
}

fn declared_option(declaration: &Expr) -> Option<(String, Expr)> {
    let (_, "add_argument", flags) = as_method_call(declaration)? else { return None };
    let ExprKind::Call { keywords, .. } = &declaration.kind else { return None };
    let keyword = |wanted: &str| {
        keywords.iter().find(|(keyword, _)| keyword.as_deref() == Some(wanted)).map(|(_, value)| value)
    };
    let text = |expr: &Expr| if let ExprKind::Str(text) = &expr.kind { Some(text.clone()) } else { None };
    let flags: Vec<String> = flags.iter().filter_map(text).collect();
    let flag = flags.iter().find(|flag| flag.starts_with("--")).or(flags.first())?;
    let option =
        keyword("dest").and_then(text).unwrap_or_else(|| flag.trim_start_matches('-').replace('-', "_"));
    let is_required = !flag.starts_with('-') || keyword("required").is_some();
    let default = match (keyword("default"), keyword("type"), keyword("action").and_then(text).as_deref()) {
        (Some(default), Some(convert), _) if text(default).is_some() => {
            call(convert.clone(), vec![default.clone()])
        }
        (Some(default), ..) => default.clone(),
        (None, _, Some(action @ ("store_true" | "store_false"))) => {
            Expr::new(declaration.line, ExprKind::Bool(action == "store_false"))
        }
        (None, ..) if is_required => name(declaration.line, MISSING),
        (None, ..) => Expr::new(declaration.line, ExprKind::None),
    };
    Some((option, default))
}

/// A default has the value of the time of its `def`, wherever a call of the function is later spelled out.
fn hoist_defaults(body: Vec<Stmt>, fresh: &mut Fresh) -> Vec<Stmt> {
    let mut hoisted = Vec::new();
    for mut statement in body {
        let functions: Vec<&mut Stmt> = match &mut statement.kind {
            StmtKind::Class(class) => class.body.iter_mut().collect(),
            _ => vec![&mut statement],
        };
        for definition in functions {
            let StmtKind::Function(function) = &mut definition.kind else { continue };
            for parameter in &mut function.parameters {
                if let Some(default) = &mut parameter.default
                    && contains(default, &|part| part.as_name().is_some())
                    && !contains(default, &|part| part.as_name().is_some_and(is_local))
                {
                    let variable = fresh.name(&format!("default of {}", base(&parameter.name)));
                    let value = std::mem::replace(default, name(default.line, &variable));
                    hoisted.push(assign(value.line, &variable, value));
                }
            }
        }
        hoisted.push(statement);
    }
    hoisted
}

/// Takes away what only makes a loop quicker or shows its progress.
fn simplify(program: &mut [Stmt], fresh: &mut Fresh) {
    let defined: BTreeSet<String> = running(program)
        .into_iter()
        .filter(|statement| matches!(statement.kind, StmtKind::Function(_)))
        .flat_map(bound_by)
        .map(String::from)
        .collect();
    edit_expressions(program, &mut |expr| {
        let Some((called, arguments)) = as_call(expr).filter(|(called, _)| !defined.contains(*called)) else {
            return;
        };
        match (base(called), arguments) {
            ("tqdm" | "track", [inner, ..]) if as_call(inner).is_some() || base(called) == "tqdm" => {
                *expr = inner.clone()
            }
            ("submit", [function, rest @ ..]) if as_method_call(expr).is_some() => {
                *expr = call(function.clone(), rest.to_vec())
            }
            ("trange" | "prange", _) => *expr = call(name(expr.line, "range"), arguments.to_vec()),
            ("map" | "imap" | "imap_unordered", [function, items])
                if as_method_call(expr).is_some() || matches!(as_call(items), Some(("range", _))) =>
            {
                let item = name(expr.line, &fresh.name("item").replace("@t", "@fmap"));
                let clauses =
                    vec![Clause { target: item.clone(), iter: items.clone(), conditions: Vec::new() }];
                let kind = if as_method_call(expr).is_some() {
                    ComprehensionKind::List
                } else {
                    ComprehensionKind::Generator
                };
                let element = call(function.clone(), vec![item]);
                expr.kind = ExprKind::Comprehension(Box::new(Comprehension { kind, element, clauses }));
            }
            _ => {}
        }
    });
    edit_statements(program, &mut |statement| {
        if let StmtKind::Function(function) = &mut statement.kind {
            let is_compiler = |part: &Expr| matches!(last_name(part), Some("jit" | "njit"));
            function.decorators.retain(|decorator| !contains(decorator, &is_compiler));
        }
    });
}
