//! Decides which of a file's loops and functions is its trial.

use rustc_hash::FxHashMap;

use super::assemble::Asked;
use super::build::Builder;
use super::columns::Looped;
use super::count::{Size, counted, is_endless, one_pass};
use super::flow::{Flow, as_module};
use super::library::Role;
use super::names::base;
use super::question::Trial;
use super::quote::span;
use super::script::without_drivers;
use super::survey::{Definition, Loop, Survey};
use super::syntax::{Node, early_exit, results, running};
use crate::model::prose::{listed, quoted};
use crate::model::{Error, Need, Result};
use crate::python::ast::{Function, Stmt, StmtKind};

pub(crate) const DRAWS_NOTHING: &str = "the file draws nothing at random";
/// An error lists this many candidates.
const MOST_LISTED: usize = 12;

pub(super) fn trial(builder: &mut Builder) -> Result<Trial> {
    let question = builder.asked.question;
    let loops = builder.survey.loops(&sizes(builder.asked));
    match (&question.function, question.loop_line) {
        (Some(_), Some(_)) => {
            Err(Error::invalid("--function and --loop each choose the trial").help("give only one of them"))
        }
        (Some(name), None) => named_function(builder, name),
        (None, Some(line)) => named_loop(builder, &loops, line),
        (None, None) => match repetition(builder, &loops)? {
            Some(trial) => Ok(trial),
            None => unrepeated(builder, &loops),
        },
    }
}

fn sizes<'a>(asked: &'a Asked) -> FxHashMap<&'a str, Size> {
    asked.settings.iter().map(|setting| (setting.name.as_str(), setting.size())).collect()
}

fn repeats<'a>(survey: &Survey<'_, 'a>, found: &Loop<'a>) -> bool {
    // Where running the file draws, what it never runs is left over from earlier work.
    found.draws && found.size.is_repetition() && (survey.is_live(found.statement) || !survey.file_draws)
}

/// One item of arrays that hold all the trials, if the file has no other repetition or `--loop` names their line.
pub(super) fn drawn_at_once(builder: &Builder, looped: &[Looped]) -> Result<Option<Trial>> {
    let Builder { asked, survey, .. } = *builder;
    if looped.is_empty() || asked.question.function.is_some() {
        return Ok(None);
    }
    let is_taken = |found: &Loop| asked.question.loop_line.is_some_and(|line| line == found.line());
    let has_own = survey.loops(&sizes(asked)).iter().any(|found| match asked.question.loop_line {
        Some(_) => is_taken(found),
        None => repeats(survey, found),
    });
    for Looped { program, line } in looped.iter().filter(|_| !has_own) {
        let flow = Flow::of_everything(program)?;
        let survey = Survey::new(&flow, program);
        let loops = survey.loops(&sizes(asked));
        let is_it = |found: &&Loop| found.line() == *line && found.comprehension.is_none();
        let Some(found) = loops.iter().find(is_it) else { continue };
        if !is_taken(found) && (asked.question.loop_line.is_some() || !repeats(&survey, found)) {
            continue;
        }
        let trial = Builder { asked, survey: &survey, fresh: builder.fresh.clone() }.repetition(found)?;
        let description = format!("One trial is one item of what is drawn all at once on line {line}.");
        return Ok(trial.map(|trial| Trial { description, ..trial }));
    }
    Ok(None)
}

fn named_function(builder: &mut Builder, name: &str) -> Result<Trial> {
    let survey = builder.survey;
    let name = name.trim().trim_end_matches("()");
    let mut named: Vec<Definition> =
        survey.definitions.iter().copied().filter(|definition| definition.name() == name).collect();
    if named.is_empty() {
        named.extend(survey.definitions.iter().filter(|definition| base(&definition.function.name) == name));
    }
    match &named[..] {
        // A later definition replaces an earlier one.
        [.., last] if named.iter().all(|other| other.name() == last.name()) => builder.function(last),
        [] => {
            let drawing = survey
                .definitions
                .iter()
                .filter(|definition| survey.flow.whole(&definition.function.body).draws);
            let names: Vec<String> = drawing.map(Definition::name).take(MOST_LISTED).collect();
            let remedy = if names.is_empty() {
                "leave --function out".into()
            } else {
                format!("name {}", listed(names, "or"))
            };
            Err(Error::invalid(format!("the file has no function {}", quoted(name))).help(remedy))
        }
        _ => Err(several(named.iter().map(function_option))),
    }
}

fn named_loop<'a>(builder: &mut Builder<'_, 'a>, loops: &[Loop<'a>], line: u32) -> Result<Trial> {
    let at_line = |error: Error| error.at_line(line.into());
    let on_line = || loops.iter().filter(|found| found.line() == line || found.statement.line == line);
    let Some(chosen) = on_line().find(|found| found.draws).or(on_line().next()) else {
        let lines: Vec<u32> =
            loops.iter().filter(|found| found.draws).map(Loop::line).take(MOST_LISTED).collect();
        let remedy = if lines.is_empty() {
            "leave --loop out".into()
        } else {
            format!("name line {}", listed(lines, "or"))
        };
        return Err(at_line(Error::invalid("no loop starts here")).help(remedy));
    };
    if chosen.comprehension.is_none() {
        let has_test =
            matches!(chosen.statement.kind, StmtKind::While { .. }) && !is_endless(chosen.statement);
        if early_exit(one_pass(chosen.statement)).is_some() || has_test && counted(chosen.statement).is_none()
        {
            return Err(at_line(Error::invalid(
                "this loop ends when the game does, so its passes are not trials",
            ))
            .help("name the loop that repeats the game, or the game's function with --function"));
        }
    }
    builder.repetition(chosen)?.ok_or_else(|| {
        at_line(Error::invalid("a pass of this loop adds to no tally"))
            .help("count something in it, as with `wins += 1` or `results.append(x)`, or use --function")
    })
}

/// The one repetition that has a tally and is in no other, if there is any.
fn repetition<'a>(builder: &mut Builder<'_, 'a>, loops: &[Loop<'a>]) -> Result<Option<Trial>> {
    let survey = builder.survey;
    let mut pending: Vec<&Loop> = loops.iter().filter(|found| repeats(survey, found)).collect();
    let mut found = Vec::new();
    while !pending.is_empty() {
        let is_outermost =
            |inner: &&Loop<'a>| !pending.iter().any(|outer| outer.encloses(inner) && !inner.encloses(outer));
        let outermost = pending.remove(pending.iter().position(is_outermost).unwrap_or(0));
        if let Some(trial) = builder.repetition(outermost).transpose() {
            pending.retain(|inner| !outermost.encloses(inner));
            found.push((outermost, trial));
        }
    }
    if found.len() > 1 {
        found.sort_by_key(|(repetition, _)| repetition.line());
        let option = |repetition: &Loop| {
            let holder = survey.definitions.iter().rfind(|definition| {
                running(&definition.function.body)
                    .into_iter()
                    .any(|inner| Node(inner) == Node(repetition.statement))
            });
            let holder = holder.map(Definition::name);
            let within = holder.as_ref().map_or(String::new(), |name| format!(" (in {name})"));
            let line = repetition.line();
            let option = format!("--loop {line}{within}");
            (option, Need::Loop { line, holder })
        };
        return Err(several(found.iter().map(|(repetition, _)| option(repetition))));
    }
    let Some((repetition, trial)) = found.pop() else { return Ok(None) };
    let mut trial = trial?;
    if repetition.size == Size::Open {
        trial.notes.push(
            "The file gives that loop no count, so it is taken to repeat the trial. If it is part \
                 of one, give the count with --set."
                .into(),
        );
    }
    Ok(Some(trial))
}

fn unrepeated<'a>(builder: &mut Builder<'_, 'a>, loops: &[Loop<'a>]) -> Result<Trial> {
    let survey = builder.survey;
    let top = without_drivers(survey.program, &mut builder.fresh)?;
    let flow = Flow::of(&[&top])?;
    let players = players(builder, &flow, &top);
    let mut trial = None;
    if players.is_empty() || is_game(&flow, &top) {
        trial = builder.top_level(&top)?;
    }
    let mut trial = match (trial, &players[..]) {
        (Some(trial), _) => trial,
        (None, [only]) => builder.function(only)?,
        (None, []) => return driver_or_nothing(builder),
        (None, _) => return Err(several(players.iter().map(function_option))),
    };
    let is_small = |found: &&Loop<'a>| {
        found.draws
            && matches!(found.size, Size::Known(count) if count >= 100.0)
            && survey.is_live(found.statement)
    };
    if let Some(small) = loops.iter().find(is_small).filter(|small| !small.size.is_repetition()) {
        trial.inner_repetition = Some(small.line());
        trial.notes.push(format!("For one pass of the loop on line {0}, add --loop {0}.", small.line()));
    }
    Ok(trial)
}

/// The functions that draw and that no other calls, but for a `main` that only drives them.
fn players<'a, 't>(builder: &Builder<'_, 'a>, flow: &Flow<'t>, top: &'t [Stmt]) -> Vec<Definition<'a>> {
    let survey = builder.survey;
    let draws = |definition: &Definition<'a>| survey.flow.whole(&definition.function.body).draws;
    if !survey.file_draws {
        let mut players = survey.outermost();
        players.retain(draws);
        let all = players.clone();
        players.retain(|earlier| {
            !all.iter()
                .any(|later| later.name() == earlier.name() && later.statement.line > earlier.statement.line)
        });
        return players;
    }
    let called: Vec<_> = running(top)
        .into_iter()
        .flat_map(|statement| flow.own(statement).callees)
        .map(|callee| callee.function.0)
        .collect();
    let mut players: Vec<Definition> = survey
        .definitions
        .iter()
        .copied()
        .filter(|definition| draws(definition) && called.iter().any(|function| is_twin(function, definition)))
        .collect();
    let all = players.clone();
    let calls = |caller: &Definition<'a>, callee: &Definition<'a>| {
        callee.function.body.first().is_some_and(|first| survey.leads_to(caller, first))
    };
    players.retain(|inner| !all.iter().any(|outer| calls(outer, inner) && !calls(inner, outer)));
    players
}

/// A function within a `main` that was spelled out has another name, but the same lines.
fn is_twin(function: &Function, definition: &Definition) -> bool {
    let first_line = |body: &[Stmt]| body.first().map(|first| first.line);
    base(&function.name) == base(&definition.function.name)
        && first_line(&function.body) == first_line(&definition.function.body)
}

/// Whether the top level plays, and does not merely call a function that does.
fn is_game<'t>(flow: &Flow<'t>, top: &'t [Stmt]) -> bool {
    running(top).into_iter().any(|statement| {
        let own = flow.own(statement);
        let is_open_loop = matches!(statement.kind, StmtKind::While { .. })
            && counted(statement).is_none()
            && !flow.whole_statement(statement).has(Role::Prompt);
        let moves = own
            .callees
            .iter()
            .any(|callee| results(callee.function.0).is_empty() && flow.whole(&callee.function.0.body).draws);
        own.draws || moves || is_open_loop && flow.whole_statement(statement).draws
    })
}

fn driver_or_nothing(builder: &mut Builder) -> Result<Trial> {
    let survey = builder.survey;
    let drawing =
        survey.flow.reached(survey.main).into_iter().find(|statement| survey.flow.own(statement).draws);
    let modules = survey.program.iter().filter_map(as_module);
    let beside: Vec<String> = modules.map(|(name, ..)| format!("{name}.py")).collect();
    Err(match drawing {
        Some(_)
            if !running(survey.main).into_iter().any(|statement| survey.flow.own(statement).draws)
                && !beside.is_empty() =>
        {
            Error::invalid("the trial is not in this file")
                .help(format!("name the file that has it: {}", listed(beside, "or")))
        }
        Some(statement) => {
            Error::invalid("this draws, but the file counts, returns and prints nothing that depends on it")
                .at_line(statement.line.into())
                .help("print the result at the end, or return it from a function")
        }
        None => {
            Error::invalid(DRAWS_NOTHING).help("use `random` or `numpy.random`, as in `random.randint(1, 6)`")
        }
    })
}

fn function_option(definition: &Definition) -> (String, Need) {
    let name = definition.name();
    let option = format!("--function {name} ({})", span(definition.statement));
    (option, Need::Function { name, line: definition.statement.line })
}

/// Each trial comes as the option that chooses it, and as data.
fn several(trials: impl Iterator<Item = (String, Need)>) -> Error {
    let (options, needs): (Vec<String>, Vec<Need>) = trials.take(MOST_LISTED).unzip();
    Error::invalid("the file has more than one trial")
        .help(format!("choose one with {}", listed(options, "or")))
        .needing(needs)
}
