//! Puts the values of `--set` and the answers of `--input` into the program.

use rustc_hash::FxHashSet;

use super::count::Size;
use super::flow::{Flow, as_module};
use super::inline::{one_by_one, spelled_out_prompts};
use super::library::{ANSWERS, ARGV, CHECK, Role, SET, UNANSWERED};
use super::names::{Fresh, base, bound_by, is_local, tag};
use super::prune::Parts;
use super::question::Question;
use super::route::is_mark;
use super::syntax::{
    Node, as_assignment, as_call, assign, builds_on_itself, call, call_method, edit_expressions, evaluated,
    int, is_literal, list, move_to_line, name, running, string, subscript, with_expressions, with_statements,
};
use crate::model::prose::{listed, quoted};
use crate::model::{Error, Result};
use crate::python::ast::{Expr, ExprKind, Stmt, StmtKind};
use crate::python::parse_expression;

/// Prompts are spelled out from this many functions deep.
const MOST_HELPERS: usize = 3;
/// An error lists this many of the names that can be set.
const MOST_NAMES: usize = 12;

pub(super) struct Setting {
    pub(super) name: String,
    pub(super) value: Expr,
}

impl Setting {
    /// A bare word is a string, unless the file has a function or a class of that name.
    pub(super) fn new(name: &str, typed: &str, program: &[Stmt]) -> Result<Self> {
        let is_defined = |word: &str| {
            program.iter().any(|statement| {
                matches!(statement.kind, StmtKind::Function(_) | StmtKind::Class(_))
                    && bound_by(statement).contains(&word)
            })
        };
        let is_open = typed.starts_with(['(', '[', '{', '"', '\'']);
        let mut value = match parse_expression(typed) {
            Ok(value) if is_open || is_literal(&value) || matches!(value.kind, ExprKind::Call { .. }) => {
                value
            }
            Ok(value) if is_defined(typed.trim().split('.').next().unwrap_or(typed)) => value,
            Err(error) if is_open => {
                return Err(Error::invalid(format!(
                    "--set {name}: {} is not a Python value ({})",
                    quoted(typed),
                    error.cause()
                ))
                .help("close its brackets and quotes"));
            }
            _ => string(typed),
        };
        if matches!(&value.kind, ExprKind::Str(word) if word == typed && ["true", "false"].contains(&typed)) {
            return Err(Error::invalid(format!(
                "--set {name}={typed} would be a string, which always counts as true"
            ))
            .help("write True or False, as Python does"));
        }
        move_to_line(&mut value, 0);
        Ok(Self { name: name.trim().into(), value })
    }

    pub(super) fn size(&self) -> Size {
        match self.value.kind {
            ExprKind::Int(whole) => Size::Known(whole as f64),
            ExprKind::Float(real) => Size::Known(real),
            _ => Size::Unknown,
        }
    }

    /// The value, marked so that it can be seen whether the trial uses it.
    fn marked(&self, line: u32) -> Expr {
        call(name(line, SET), vec![self.value.clone(), string(&self.name)])
    }
}

/// The value and the name of a setting that is marked.
pub(super) fn as_setting(expr: &Expr) -> Option<(&Expr, &str)> {
    let (SET, [value, Expr { kind: ExprKind::Str(name), .. }]) = as_call(expr)? else { return None };
    Some((value, name))
}

pub(super) fn with_values(
    mut parts: Parts,
    question: &Question,
    settings: &[Setting],
    fresh: &mut Fresh,
) -> Result<Parts> {
    for _ in 0..MOST_HELPERS {
        let flow = Flow::of(&[&parts.setup])?;
        let spelled = |statement| {
            spelled_out_prompts(&flow, statement, fresh).unwrap_or_else(|| vec![statement.clone()])
        };
        let setup: Vec<Stmt> = parts.setup.iter().flat_map(spelled).flat_map(one_by_one).collect();
        if std::mem::replace(&mut parts.setup, setup) == parts.setup {
            break;
        }
    }
    for setting in settings {
        parts = match with_variable(&parts, setting)? {
            Some(changed) => changed,
            None => with_constant(&parts, setting)?.ok_or_else(|| unknown(&parts, setting))?,
        };
    }
    if question.inputs.is_empty() { Ok(parts) } else { with_answers(&parts, &question.inputs) }
}

/// Sets a variable wherever it is assigned before the trial, if it is anywhere.
fn with_variable(parts: &Parts, setting: &Setting) -> Result<Option<Parts>> {
    let flow = parts.flow()?;
    let setup = set_in(&flow, &parts.setup, setting);
    Ok((setup != parts.setup).then(|| Parts { setup, trial: parts.trial.clone() }))
}

fn set_in<'a>(flow: &Flow<'a>, block: &'a [Stmt], setting: &Setting) -> Vec<Stmt> {
    let mut changed = Vec::new();
    for statement in block {
        let is_named = |variable: &&str| base(variable) == setting.name;
        let mut variables: Vec<&str> = Vec::new();
        if !matches!(statement.kind, StmtKind::Function(_) | StmtKind::Class(_))
            && as_module(statement).is_none()
        {
            let written = flow
                .whole_statement(statement)
                .writes
                .into_iter()
                .filter_map(|cell| flow.variable_name(cell));
            variables
                .extend(written.filter(|variable| !is_local(variable) && !tag(variable).starts_with('m')));
            variables.extend(
                running(std::slice::from_ref(statement))
                    .into_iter()
                    .flat_map(bound_by)
                    .filter(|variable| is_local(variable) || tag(variable).starts_with('m')),
            );
        }
        variables.retain(is_named);
        variables.dedup();
        // A prompt that is replaced takes no answer.
        let is_replaced = match as_assignment(statement) {
            Some(([only], _)) => only.as_name().is_some_and(|only| is_named(&only)),
            _ => false,
        };
        if !is_replaced {
            let mut kept = statement.clone();
            if !matches!(statement.kind, StmtKind::Function(_)) && !is_mark(statement) {
                for (old, new) in statement.blocks().into_iter().zip(kept.blocks_mut()) {
                    *new = set_in(flow, old, setting);
                }
            }
            changed.push(kept);
        }
        changed.extend(
            variables.iter().map(|variable| assign(statement.line, variable, setting.marked(statement.line))),
        );
    }
    changed
}

/// Replaces a default, a constant argument, or the one value that a function gives to a variable or an
/// attribute.
fn with_constant(parts: &Parts, setting: &Setting) -> Result<Option<Parts>> {
    let flow = parts.flow()?;
    let replaced: FxHashSet<Node<Expr>> = constants(&flow, parts)
        .into_iter()
        .filter(|(name, _)| *name == setting.name)
        .map(|(_, value)| Node(value))
        .collect();
    let changed = parts.map(|block| {
        with_expressions(block, &mut |expr| replaced.contains(&Node(expr)).then(|| setting.marked(expr.line)))
    });
    Ok((!replaced.is_empty()).then_some(changed))
}

fn constants<'a>(flow: &Flow<'a>, parts: &'a Parts) -> Vec<(&'a str, &'a Expr)> {
    let in_trial = flow.reached(&parts.trial);
    let statements = [flow.reached(&parts.setup), in_trial.clone()].concat();
    let is_given = |value: &'a Expr| is_literal(value) || flow.whole_expression(value).asks;
    let mut constants = Vec::new();
    for &statement in &statements {
        if let StmtKind::Assign { targets, value } = &statement.kind
            && let [target @ Expr { kind: ExprKind::Name(name) | ExprKind::Attribute(_, name), .. }] =
                &targets[..]
            && is_given(value)
        {
            let reassigns = |other: &&'a Stmt| {
                Node(*other) != Node(statement)
                    && matches!(other.kind, StmtKind::Assign { .. })
                    && !flow.own(other).writes.is_disjoint(&flow.at(target).writes)
            };
            if !is_literal(value)
                || !in_trial.iter().any(|other| reassigns(other) && !builds_on_itself(other))
            {
                constants.push((base(name), value));
            }
        }
        for site in evaluated(statement) {
            for callee in &flow.at(site).callees {
                let given = callee.arguments(site).unwrap_or_default();
                for (place, parameter) in callee.function.0.parameters.iter().enumerate() {
                    let value = given
                        .get(place)
                        .copied()
                        .flatten()
                        .filter(|argument| is_given(argument))
                        .into_iter()
                        .chain(&parameter.default);
                    constants.extend(value.map(|value| (base(&parameter.name), value)));
                }
            }
        }
    }
    constants
}

fn unknown(parts: &Parts, setting: &Setting) -> Error {
    let assignments =
        parts.setup.iter().filter(|statement| matches!(statement.kind, StmtKind::Assign { .. }));
    let mut names: Vec<&str> = assignments.flat_map(bound_by).map(base).collect();
    names.extend(parts.flow().iter().flat_map(|flow| constants(flow, parts)).map(|(name, _)| name));
    let mut seen = FxHashSet::default();
    names.retain(|name| {
        name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') && seen.insert(*name)
    });
    names.truncate(MOST_NAMES);
    let error = Error::invalid(format!(
        "--set names {}, which is not given a value before the trial",
        quoted(&setting.name)
    ));
    error.help(if names.is_empty() {
        "leave it out: this trial has nothing to set".into()
    } else {
        format!("set {}", listed(names, "or"))
    })
}

/// Each prompt takes the next answer when it runs, so one that is asked again or not at all is in step.
fn with_answers(parts: &Parts, answers: &[String]) -> Result<Parts> {
    let flow = parts.flow()?;
    let is_prompt = |expr| flow.at(expr).has(Role::Prompt);
    let next = |line, form| {
        let answer = subscript(call_method(name(line, ANSWERS), "pop", vec![int(0)]), int(form));
        let [test, body, orelse] =
            [name(line, ANSWERS), answer, call(name(line, UNANSWERED), Vec::new())].map(Box::new);
        Expr::new(line, ExprKind::If { test, body, orelse })
    };
    let mut pauses = FxHashSet::default();
    for statement in parts.setup.iter().chain(&parts.trial) {
        statement.walk(&mut |inner| match &inner.kind {
            StmtKind::Expr(pause) => _ = pauses.insert(Node(pause)),
            _ if as_module(statement).is_some() => pauses.extend(evaluated(inner).into_iter().map(Node)),
            _ => {}
        });
    }
    let mut answered = parts.map(|block| {
        with_expressions(block, &mut |expr| match as_call(expr) {
            _ if pauses.contains(&Node(expr)) => None,
            Some(("eval", [prompt])) if is_prompt(prompt) && !pauses.contains(&Node(prompt)) => {
                Some(next(expr.line, 1))
            }
            _ => is_prompt(expr).then(|| next(expr.line, 0)),
        })
    });
    let both_forms = |text: &String| {
        let mut value = parse_expression(text).ok().filter(is_literal).unwrap_or_else(|| string(text));
        move_to_line(&mut value, 0);
        Expr::new(0, ExprKind::Tuple(vec![string(text), value]))
    };
    answered.setup.insert(0, assign(0, ANSWERS, list(answers.iter().map(both_forms).collect())));
    Ok(answered)
}

/// The block as the interpreter takes it: with no marks, and with no arguments on the command line.
pub(super) fn unmarked<'a>(flow: &Flow<'a>, block: &'a [Stmt], file: &str) -> Vec<Stmt> {
    let is_argv = |expr: &'a Expr| {
        matches!(&expr.kind, ExprKind::Attribute(_, last) | ExprKind::Name(last) if last == "argv")
            && flow.is_external(expr, |path| path == ARGV)
    };
    let block = with_expressions(block, &mut |expr| is_argv(expr).then(|| list(vec![string(file)])));
    let mut block = with_statements(&block, &mut |statement| {
        matches!(&statement.kind, StmtKind::ImportFrom { name, .. } if name == "argv").then(Vec::new)
    });
    edit_expressions(&mut block, &mut |expr| match as_call(expr) {
        Some((SET | CHECK, [value, ..])) => *expr = value.clone(),
        Some((UNANSWERED, _)) => *expr = call(name(expr.line, "input"), Vec::new()),
        _ => {}
    });
    block
}
