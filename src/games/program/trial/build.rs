//! Builds the trial of one candidate, along every route to it, and sees that the routes agree.

use super::assemble::{Asked, Draft};
use super::flow::Flow;
use super::inline::invented_call;
use super::library::ANSWERS;
use super::names::{Fresh, base, bound_by};
use super::pass::{leak_names, leaks, pass};
use super::prune::{Parts, pruned};
use super::question::{Quantity, QuantityKind, Trial};
use super::quote::span;
use super::route::{Route, Target, routes};
use super::script::{script, without_drivers};
use super::setup::{settings_for, subject, values_for};
use super::survey::{Definition, Loop, Survey};
use super::syntax::{Node, edit_expressions, edit_statements, evaluated, results};
use crate::model::{Error, Result};
use crate::python::ast::{ExprKind, Stmt, StmtKind};

pub(super) struct Builder<'b, 'a> {
    pub(super) asked: &'b Asked<'b>,
    pub(super) survey: &'b Survey<'b, 'a>,
    pub(super) fresh: Fresh,
}

impl<'a> Builder<'_, 'a> {
    /// There is no trial if a pass adds to no tally.
    pub(super) fn repetition(&mut self, repetition: &Loop<'a>) -> Result<Option<Trial>> {
        let survey = self.survey;
        let place = match repetition.comprehension {
            Some(_) => format!("the comprehension on line {}", repetition.line()),
            None => format!("the loop on {}", span(repetition.statement)),
        };
        let mut found = self.routes_to_loop(survey.program, 0, repetition)?;
        if found.is_empty() {
            let mut callers = survey.outermost();
            callers.extend(survey.definitions.iter().filter(|definition| definition.is_visible()));
            let caller = callers.iter().find(|caller| survey.leads_to(caller, repetition.statement));
            let Some(caller) = caller else { return Ok(None) };
            let (program, start) = self.with_call(caller);
            found = self.routes_to_loop(&program, start, repetition)?;
        }
        let mut trials = Vec::new();
        for route in found {
            let trial = pass(self.asked, route, &place, &mut self.fresh)?;
            trials.extend(trial.map(|trial| Trial { line: repetition.line(), ..trial }));
        }
        agreed(trials, repetition.line())
    }

    fn routes_to_loop(&mut self, program: &[Stmt], start: usize, repetition: &Loop) -> Result<Vec<Route>> {
        let flow = Flow::of(&[program])?;
        let Some(statement) = twin(program, repetition.statement) else { return Ok(Vec::new()) };
        let target = match repetition
            .comprehension
            .and_then(|wanted| evaluated(statement).into_iter().find(|expr| *expr == wanted))
        {
            Some(comprehension) => Target::Comprehension(statement, comprehension),
            None => Target::Loop(statement),
        };
        Ok(routes(&flow, program, start, target, &mut self.fresh))
    }

    /// The file with a call of the function at its end, in place of any that it has. Also says where the call
    /// starts.
    fn with_call(&mut self, definition: &Definition<'a>) -> (Vec<Stmt>, usize) {
        let calls = |statement: &&'a Stmt| {
            self.survey
                .flow
                .whole_statement(statement)
                .callees
                .iter()
                .any(|callee| callee.function == Node(definition.function))
        };
        let mut program: Vec<Stmt> =
            self.survey.program.iter().filter(|statement| !calls(statement)).cloned().collect();
        let start = program.len();
        program.extend(invented_call(definition, &self.survey.definitions, &mut self.fresh));
        (program, start)
    }

    /// What the function returns, or else what it prints. The arguments are the file's, or else the defaults.
    pub(super) fn function(&mut self, definition: &Definition<'a>) -> Result<Trial> {
        let (program, start) = self.with_call(definition);
        if results(definition.function).is_empty() {
            let is_sole = self.survey.is_called(definition)
                && self.calls(self.survey.program, 0, definition)?.len() == 1;
            let is_last =
                self.survey.main.iter().rfind(|statement| self.survey.flow.whole_statement(statement).draws);
            let is_direct = is_last.is_some_and(|last| {
                self.survey
                    .flow
                    .own(last)
                    .callees
                    .iter()
                    .any(|callee| callee.function == Node(definition.function))
            });
            let program = without_drivers(
                if is_sole && is_direct { self.survey.program } else { &program },
                &mut self.fresh,
            )?;
            if let Some(trial) = script(self.asked, &program, &mut self.fresh)? {
                return Ok(trial);
            }
        }
        let as_called = self.called(self.survey.program, 0, definition);
        if let Ok(Some(trial)) = as_called {
            return Ok(trial);
        }
        let by_default =
            if definition.is_visible() { self.called(&program, start, definition) } else { Ok(None) };
        // A default does not stand in for a value that the file asks for.
        let is_asked = as_called
            .as_ref()
            .is_err_and(|error| !error.remedy().is_some_and(|remedy| remedy.starts_with(CHOOSE)));
        match (as_called, by_default) {
            (_, Ok(Some(trial))) if !is_asked => Ok(trial),
            (Err(error), _) | (_, Err(error)) => Err(error),
            _ => Err(Error::invalid(format!(
                "`{}` cannot be called from the top level of the file",
                definition.name()
            ))
            .at_line(definition.statement.line.into())
            .help("name the function that holds it")),
        }
    }

    fn calls(&mut self, program: &[Stmt], start: usize, definition: &Definition) -> Result<Vec<Route>> {
        let flow = Flow::of(&[program])?;
        match twin(program, definition.statement).map(|statement| &statement.kind) {
            Some(StmtKind::Function(function)) => {
                Ok(routes(&flow, program, start, Target::Function(function), &mut self.fresh))
            }
            _ => Ok(Vec::new()),
        }
    }

    fn called(&mut self, program: &[Stmt], start: usize, definition: &Definition) -> Result<Option<Trial>> {
        let mut trials = Vec::new();
        for route in self.calls(program, start, definition)? {
            let name = base(&definition.function.name);
            let mut draft = Draft {
                description: format!(
                    "One trial is a call of {}(), {}.",
                    definition.name(),
                    span(definition.statement)
                ),
                line: definition.statement.line,
                quantities: vec![Quantity {
                    name: name.into(),
                    kind: QuantityKind::Returned(member_names(definition)),
                }],
                ..Draft::default()
            };
            let parts = self.asked.prepare(
                Parts { setup: route.before, trial: vec![route.trial] },
                &mut draft,
                &mut self.fresh,
            )?;
            let played = pruned(parts, &[])?;
            let mut leaks = leaks(&played)?;
            leaks.retain(|(name, _)| name != ANSWERS);
            draft.hazards.leaks = !leaks.is_empty();
            if !leaks.is_empty() {
                draft.notes.push(format!(
                    "A call changes {}, which leaks into the next call. The answer is about the first.",
                    leak_names(&leaks)
                ));
            }
            let assembled = self.asked.assemble(&played, draft)?;
            if let (Some(line), true) = (assembled.drawn_before, route.is_nested) {
                let names: Vec<&str> = definition
                    .function
                    .parameters
                    .iter()
                    .skip(usize::from(definition.class.is_some()))
                    .map(|parameter| parameter.name.as_str())
                    .collect();
                return Err(Error::invalid(format!(
                    "`{}` is called in the middle of a game, and depends on what was drawn here",
                    definition.name()
                ))
                .at_line(line.into())
                .help(format!("{CHOOSE} with {}", settings_for(&names)))
                .needing(values_for(&names)));
            }
            trials.push(assembled.trial);
        }
        agreed(trials, definition.statement.line)
    }

    pub(super) fn top_level(&mut self, program: &[Stmt]) -> Result<Option<Trial>> {
        script(self.asked, program, &mut self.fresh)
    }
}

/// How a remedy begins when the file has several values.
const CHOOSE: &str = "choose one value";

/// The same statement in a copy of the program.
fn twin<'p>(program: &'p [Stmt], wanted: &Stmt) -> Option<&'p Stmt> {
    let mut found = None;
    for statement in program {
        statement.walk(&mut |inner| {
            if inner.line == wanted.line && inner == wanted {
                found = Some(inner);
            }
        });
    }
    found
}

/// The names in `return a, b, c`, where every `return` that has a name at a place has the same.
fn member_names(definition: &Definition) -> Vec<String> {
    let mut names: Vec<Option<&str>> = Vec::new();
    for result in results(definition.function) {
        let ExprKind::Tuple(members) = &result.kind else { continue };
        names.resize(members.len(), None);
        for (name, member) in names.iter_mut().zip(members) {
            if let ExprKind::Name(own) | ExprKind::Attribute(_, own) = &member.kind {
                *name = Some(if name.is_none_or(|earlier| earlier == base(own)) { base(own) } else { "" });
            }
        }
    }
    let label = |(place, name): (usize, &Option<&str>)| match name
        .filter(|own| !own.is_empty() && names.iter().filter(|other| *other == name).count() == 1)
    {
        Some(name) => name.into(),
        None => format!("{}[{place}]", base(&definition.function.name)),
    };
    names.iter().enumerate().map(label).collect()
}

/// The trial, if every route gives the same.
fn agreed(trials: Vec<Trial>, line: u32) -> Result<Option<Trial>> {
    let without_lines = |trial: &Trial| {
        let mut body: Vec<Stmt> = trial.modules.iter().flat_map(|module| module.body.clone()).collect();
        edit_expressions(&mut body, &mut |expr| {
            expr.line = 0;
        });
        edit_statements(&mut body, &mut |statement| (statement.line, statement.last_line) = (0, 0));
        body
    };
    let bodies: Vec<Vec<Stmt>> = trials.iter().map(without_lines).collect();
    let Some(other) = bodies.iter().find(|body| **body != bodies[0]) else {
        return Ok(trials.into_iter().next());
    };
    let is_assignment = |statement: &&Stmt| matches!(statement.kind, StmtKind::Assign { .. });
    let differing = other.iter().filter(is_assignment).filter(|statement| !bodies[0].contains(statement));
    let assigned: Vec<&str> = bodies[0].iter().flat_map(bound_by).collect();
    let names: Vec<&str> = differing
        .flat_map(bound_by)
        .filter(|name| assigned.contains(name))
        .map(|name| name.trim_end_matches('\''))
        .collect();
    Err(Error::invalid(format!(
        "the file comes to this trial more than once, with {} not the same each time",
        subject(&names)
    ))
    .at_line(line.into())
    .help(format!("{CHOOSE} with {}", settings_for(&names)))
    .needing(values_for(&names)))
}
