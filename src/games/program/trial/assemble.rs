//! Puts the set-up before the trial, and says which values went into it.

use rustc_hash::FxHashSet;

use super::flow::{Flow, as_module};
use super::library::{ANSWERS, Role};
use super::mute::{muted, unseeded};
use super::names::{Fresh, base, untag};
use super::parameters::Parameter;
use super::prune::Parts;
use super::question::{Hazards, Quantity, Question, Trial};
use super::quote::quote;
use super::setup::needed_setup;
use super::syntax::{Node, edit_statements, evaluated, with_statements};
use super::values::{Setting, as_setting, unmarked, with_values};
use crate::model::Result;
use crate::model::prose::listed;
use crate::python::ast::{Expr, ExprKind, Module, Stmt, StmtKind};

/// A note lists this many of the file's values.
const MOST_VALUES: usize = 8;
/// Most values that change nothing were meant as the number of trials.
const SAMPLES: &str = "The number of trials is -n.";

/// What is the same for every candidate.
pub(super) struct Asked<'a> {
    pub(super) file: &'a str,
    pub(super) question: &'a Question,
    pub(super) settings: Vec<Setting>,
}

/// A trial that is not yet assembled.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) description: String,
    pub(super) line: u32,
    pub(super) quantities: Vec<Quantity>,
    pub(super) long_run: bool,
    pub(super) notes: Vec<String>,
    pub(super) hazards: Hazards,
}

pub(super) struct Assembled {
    pub(super) trial: Trial,
    /// The first line of the set-up that draws.
    pub(super) drawn_before: Option<u32>,
}

impl Asked<'_> {
    /// Gives the program its values, and mutes it.
    pub(super) fn prepare(&self, parts: Parts, draft: &mut Draft, fresh: &mut Fresh) -> Result<Parts> {
        let parts = with_values(parts, self.question, &self.settings, fresh)?;
        let flow = parts.flow()?;
        let seeds = |expr: &&Expr| {
            let effects = flow.at(expr);
            effects.has(Role::Seed) || effects.has(Role::Generator) && expr.children().len() > 1
        };
        if let Some(seed) = flow.reached(&parts.trial).into_iter().flat_map(evaluated).find(seeds) {
            let is_number = |argument: &&Expr| matches!(argument.kind, ExprKind::Int(_));
            draft.hazards.fixed_seed = seed.children().iter().any(is_number).then_some(seed.line);
            draft.notes.push(format!(
                "The generator is seeded inside the trial, on line {}. With a fixed seed, Python \
                 plays the same trial every time; longrun ignores seeds.",
                seed.line
            ));
        }
        let parts = parts.map(|block| unseeded(&flow, block));
        let flow = parts.flow()?;
        Ok(parts.map(|block| muted(&flow, block)))
    }

    pub(super) fn assemble(&self, parts: &Parts, mut draft: Draft) -> Result<Assembled> {
        let flow = parts.flow()?;
        let setup = needed_setup(&flow, parts, self.question.inputs.len())?;
        let drawn_before =
            setup.kept.iter().rev().find(|kept| flow.whole_statement(kept).draws).map(|kept| kept.line);
        let mut parameters: Vec<Parameter> =
            setup.statements.iter().filter_map(Parameter::assigned_by).collect();
        let mut body = setup.statements;
        if draft.long_run {
            let test = Expr::new(0, ExprKind::Bool(true));
            body.push(Stmt::new(0, StmtKind::While { test, body: parts.trial.clone(), orelse: Vec::new() }));
        } else {
            body.extend_from_slice(&parts.trial);
        }
        let body = without_idle_methods(&body)?;
        let mut notes = self.notes_on_values(&body, &parameters);
        notes.append(&mut draft.notes);
        let Draft { description, line, quantities, long_run, hazards, .. } = draft;
        let flow = Flow::of(&[&body])?;
        if self.question.lists_arguments {
            parameters.extend(Parameter::passed_in(&flow, &body));
        }
        let modules = self.modules(unmarked(&flow, &body, self.file));
        Ok(Assembled {
            trial: Trial {
                modules,
                long_run,
                quantities,
                description,
                line,
                inner_repetition: None,
                notes,
                hazards,
                parameters,
            },
            drawn_before,
        })
    }

    fn modules(&self, mut body: Vec<Stmt>) -> Vec<Module> {
        edit_statements(&mut body, &mut |statement| {
            if let Some(first) = statement.blocks_mut().into_iter().next().filter(|first| first.is_empty()) {
                first.push(Stmt::new(0, StmtKind::Pass));
            }
        });
        // The top level of a function that was spelled out may still declare its globals.
        body.retain(|statement| !matches!(statement.kind, StmtKind::Global(_) | StmtKind::Nonlocal(_)));
        untag(&mut body);
        let beside = body.iter().filter_map(as_module);
        let mut modules: Vec<Module> = beside
            .map(|(name, _, body)| Module {
                name: name.into(),
                file: format!("{name}.py"),
                body: body.clone(),
            })
            .collect();
        body.retain(|statement| as_module(statement).is_none());
        modules.push(Module { name: "__main__".into(), file: self.file.into(), body });
        modules
    }

    fn notes_on_values(&self, body: &[Stmt], from_file: &[Parameter]) -> Vec<String> {
        let mut used = FxHashSet::default();
        let mut takes_answers = false;
        for statement in body {
            statement.walk_expressions(&mut |expr| {
                used.extend(as_setting(expr).map(|(_, name)| name));
                takes_answers |= expr.as_name() == Some(ANSWERS);
            });
        }
        let (set, idle): (Vec<&Setting>, Vec<&Setting>) =
            self.settings.iter().partition(|setting| used.contains(setting.name.as_str()));
        let mut values: Vec<String> = set
            .iter()
            .map(|setting| format!("{} = {} (--set)", setting.name, quote(&setting.value)))
            .collect();
        let located = |Parameter { name, value, line }: &Parameter| format!("{name} = {value} (line {line})");
        values.extend(from_file.iter().take(MOST_VALUES).map(located));
        let mut notes = Vec::new();
        if !values.is_empty() {
            notes.push(format!("The trial starts with {}.", listed(values, "and")));
        }
        if !idle.is_empty() {
            let names = listed(idle.iter().map(|setting| format!("`{}`", setting.name)), "or");
            notes.push(format!(
                "One trial does not depend on {names}, so setting it changes nothing. {SAMPLES}"
            ));
        }
        if !takes_answers && !self.question.inputs.is_empty() {
            notes.push(format!("One trial depends on no prompt, so --input changes nothing. {SAMPLES}"));
        }
        notes
    }
}

/// A method that nothing calls would be reported as lines that can never run.
fn without_idle_methods(body: &[Stmt]) -> Result<Vec<Stmt>> {
    let flow = Flow::of(&[body])?;
    let called: FxHashSet<_> = flow.whole(body).callees.iter().map(|callee| callee.function).collect();
    let mut mentioned = FxHashSet::default();
    let mut idle = FxHashSet::default();
    for statement in flow.reached(body) {
        mentioned.extend(evaluated(statement).into_iter().filter_map(|expr| match &expr.kind {
            ExprKind::Attribute(_, name) | ExprKind::Name(name) | ExprKind::Str(name) => Some(base(name)),
            _ => None,
        }));
        if let StmtKind::Class(class) = &statement.kind {
            idle.extend(class.body.iter().map(Node));
        }
    }
    Ok(with_statements(body, &mut |statement| match &statement.kind {
        StmtKind::Function(method) if idle.contains(&Node(statement)) && !called.contains(&Node(method)) => {
            (!method.name.starts_with("__") && !mentioned.contains(base(&method.name))).then(Vec::new)
        }
        _ => None,
    }))
}
