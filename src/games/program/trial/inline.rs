//! Spells a call out at the top level, as assignments to its parameters followed by its body.

use rustc_hash::FxHashMap;

use super::flow::{Callee, Flow, Manner};
use super::library::MISSING;
use super::names::{Fresh, base, locals};
use super::survey::Definition;
use super::syntax::{as_call, as_method_call, assign, call, contains, evaluate, mentions, name, running};
use crate::python::ast::{Class, Expr, ExprKind, Function, Parameter, ParameterKind, Stmt, StmtKind};

/// Assigns each parameter, under its new name, its argument or its default.
pub(super) fn parameters(
    site: &Expr,
    callee: Callee,
    lifted: &FxHashMap<String, String>,
    fresh: &mut Fresh,
) -> Vec<Stmt> {
    let given = callee.arguments(site);
    let mut assignments = Vec::new();
    for (place, parameter) in callee.function.0.parameters.iter().enumerate() {
        let value = match (&site.kind, as_method_call(site)) {
            _ if place > 0 || callee.receiver.is_none() => {
                given.as_ref().and_then(|given| given[place].or(parameter.default.as_ref())).cloned()
            }
            (ExprKind::Call { function: class, .. }, _) if callee.manner == Manner::Construct => {
                let blank = fresh.name("Blank");
                assignments.push(blank_heir(&blank, class));
                Some(call(name(0, &blank), Vec::new()))
            }
            (_, Some((receiver, ..))) if callee.manner == Manner::Direct => Some(receiver.clone()),
            _ => None,
        };
        let value = value.unwrap_or_else(|| name(site.line, MISSING));
        assignments.push(assign(value.line, &lifted[&parameter.name], value));
    }
    assignments
}

/// A class whose instances are those of another before `__init__` has run.
fn blank_heir(heir: &str, class: &Expr) -> Stmt {
    let parameters =
        vec![Parameter { name: "self@fblank".into(), kind: ParameterKind::Ordinary, default: None }];
    let body = vec![Stmt::new(0, StmtKind::Pass)];
    let nothing = Function { name: "__init__@fblank".into(), parameters, decorators: Vec::new(), body };
    let body = vec![Stmt::new(0, StmtKind::Function(Box::new(nothing)))];
    let heir = Class {
        name: heir.into(),
        bases: vec![class.clone()],
        decorators: Vec::new(),
        fields: Vec::new(),
        body,
    };
    Stmt::new(0, StmtKind::Class(Box::new(heir)))
}

/// The one function of the file that a call spells out the arguments of.
pub(super) fn sole_callee<'a>(flow: &Flow<'a>, site: &'a Expr) -> Option<Callee<'a>> {
    let [callee] = flow.at(site).callees[..] else { return None };
    let is_in_file = as_call(site).is_some() && flow.is_in_main_file(callee.function.0);
    (is_in_file && callee.manner == Manner::Direct && callee.arguments(site).is_some()).then_some(callee)
}

/// The call spelled out. Its `return` statements are still there.
pub(super) fn spelled_out(site: &Expr, callee: Callee, fresh: &mut Fresh) -> Vec<Stmt> {
    let mut body = callee.function.0.body.clone();
    let lifted = fresh.lift(&locals(callee.function.0), &mut body);
    [parameters(site, callee, &lifted, fresh), body].concat()
}

/// Spells out `a, b, n = get_inputs()`, so that each value can be needed or not on its own.
pub(super) fn spelled_out_prompts<'a>(
    flow: &Flow<'a>,
    statement: &'a Stmt,
    fresh: &mut Fresh,
) -> Option<Vec<Stmt>> {
    let (StmtKind::Assign { value: site, .. } | StmtKind::Expr(site)) = &statement.kind else { return None };
    let callee = sole_callee(flow, site).filter(|callee| callee.function.0.decorators.is_empty())?;
    let (last, earlier) = callee.function.0.body.split_last()?;
    let is_return = |inner: &Stmt| matches!(inner.kind, StmtKind::Return(_));
    let returns_early = running(earlier)
        .into_iter()
        .chain(running(std::slice::from_ref(last)).into_iter().skip(1))
        .any(is_return);
    if returns_early || !flow.whole(&callee.function.0.body).asks {
        return None;
    }
    let mut body = spelled_out(site, callee, fresh);
    let result = match body.pop_if(|last| is_return(last)).map(|last| last.kind) {
        Some(StmtKind::Return(Some(result))) => result,
        _ => Expr::new(site.line, ExprKind::None),
    };
    body.push(match &statement.kind {
        StmtKind::Assign { targets, .. } => {
            Stmt::new(statement.line, StmtKind::Assign { targets: targets.clone(), value: result })
        }
        _ => evaluate(result),
    });
    Some(body)
}

/// `a, b = x, y` as two statements, where that means the same.
pub(super) fn one_by_one(statement: Stmt) -> Vec<Stmt> {
    if let StmtKind::Assign { targets, value } = &statement.kind
        && let [Expr { kind: ExprKind::Tuple(variables), .. }] = targets.as_slice()
        && let ExprKind::Tuple(values) = &value.kind
        && let Some(variables) = variables.iter().map(Expr::as_name).collect::<Option<Vec<_>>>()
        && variables.len() == values.len()
    {
        let may_read_anything = |part: &Expr| match part.kind {
            ExprKind::Call { .. } => !matches!(as_call(part), Some(("int" | "float" | "eval" | "input", _))),
            ExprKind::Starred(_) => true,
            _ => false,
        };
        let is_apart = |(place, value): (usize, &Expr)| {
            !contains(value, &may_read_anything)
                && !variables[..place].iter().any(|earlier| mentions(value, earlier))
        };
        if values.iter().enumerate().skip(1).all(is_apart)
            && !values.iter().any(|value| matches!(value.kind, ExprKind::Starred(_)))
        {
            return variables
                .iter()
                .zip(values)
                .map(|(variable, value)| assign(statement.line, variable, value.clone()))
                .collect();
        }
    }
    vec![statement]
}

/// A call of a function that the file does not call. Parameters with no default are missing.
pub(super) fn invented_call(definition: &Definition, all: &[Definition], fresh: &mut Fresh) -> Vec<Stmt> {
    let mut statements = Vec::new();
    let mut calling = |function: Expr, parameters: &[Parameter]| {
        let mut arguments = Vec::new();
        let mut keywords = Vec::new();
        for parameter in parameters.iter().filter(|parameter| parameter.default.is_none()) {
            let variable = fresh.name(&parameter.name);
            statements.push(assign(function.line, &variable, name(function.line, MISSING)));
            match parameter.kind {
                ParameterKind::KeywordOnly => {
                    keywords.push((Some(base(&variable).into()), name(function.line, &variable)))
                }
                ParameterKind::Ordinary | ParameterKind::PositionalOnly => {
                    arguments.push(name(function.line, &variable))
                }
                ParameterKind::Rest | ParameterKind::Keywords => {}
            }
        }
        Expr::new(function.line, ExprKind::Call { function: Box::new(function), arguments, keywords })
    };
    let line = definition.statement.line;
    let function = definition.function;
    let site = match definition.class {
        None => calling(name(line, &function.name), &function.parameters),
        Some(class) => {
            let is_initialiser = |other: &&Definition| {
                other.class.is_some_and(|own| own.name == class.name)
                    && base(&other.function.name) == "__init__"
            };
            let needs = all
                .iter()
                .find(is_initialiser)
                .and_then(|initialiser| initialiser.function.parameters.get(1..));
            let instance = calling(name(line, &class.name), needs.unwrap_or_default());
            let is_static =
                function.decorators.iter().any(|decorator| decorator.as_name() == Some("staticmethod"));
            match base(&function.name) {
                "__init__" => instance,
                method => {
                    let method = Expr::new(line, ExprKind::Attribute(Box::new(instance), method.into()));
                    calling(method, function.parameters.get(usize::from(!is_static)..).unwrap_or_default())
                }
            }
        }
    };
    statements.push(evaluate(site));
    statements
}
