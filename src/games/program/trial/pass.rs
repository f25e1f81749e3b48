//! One pass of a repetition as a trial, or its passes as a long run.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::assemble::{Asked, Draft};
use super::carried::lifetimes;
use super::count::{counted, one_pass};
use super::flow::Flow;
use super::inline::one_by_one;
use super::library::ANSWERS;
use super::names::{Fresh, base, bound_by, is_local, targets};
use super::prune::{Parts, probed, pruned};
use super::question::{Quantity, QuantityKind, Trial};
use super::quote::quote;
use super::records::{with_last_items, with_printed, with_rows_apart};
use super::route::Route;
use super::syntax::{
    Node, as_call, assign, builds_on_itself, evaluate, evaluated, for_each, int, jump, list, name, running,
    with_statements,
};
use super::tallies::{Candidate, candidates};
use crate::model::prose::listed;
use crate::model::{Error, Result};
use crate::python::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};

/// The longest cycle of passes, as when two players take turns to start.
const LONGEST_CYCLE: i64 = 1000;

/// `place` names the loop. There is no trial if a pass adds to no tally.
pub(super) fn pass(asked: &Asked, route: Route, place: &str, fresh: &mut Fresh) -> Result<Option<Trial>> {
    let (parts, counter) = laid_out(route);
    let parts = with_rows_apart(&with_last_items(parts, fresh)?, &counter.variables, fresh)?;
    match tallied(asked, parts.clone(), &counter, place, fresh)? {
        Some(trial) => Ok(Some(trial)),
        None => with_printed(&parts, fresh)?
            .map_or(Ok(None), |parts| tallied(asked, parts, &counter, place, fresh)),
    }
}

fn tallied(
    asked: &Asked,
    parts: Parts,
    counter: &Counter,
    place: &str,
    fresh: &mut Fresh,
) -> Result<Option<Trial>> {
    let mut draft = Draft::default();
    let parts = asked.prepare(parts, &mut draft, fresh)?;
    let flow = parts.flow()?;
    let mut candidates = candidates(&flow, &parts, &counter.variables, fresh);
    candidates.retain(|candidate| !candidate.updates.iter().any(|update| counter.is_step(update.statement)));
    let tallies = Tallies { parts: &parts, candidates: &candidates, counter };
    let (chosen, mut played) = tallies.choose(&mut draft)?;
    if chosen.is_empty() {
        return Ok(None);
    }
    for &number in &chosen {
        refuse_if_unset(&flow, &parts, &candidates[number])?;
    }
    if let Some(reader) = counter.reader(&played)? {
        played = counter.cycled(played).ok_or_else(|| {
            Error::invalid(format!(
                "what a pass does depends on `{}`, which counts the passes, so no one pass stands for all",
                quote(&reader)
            ))
            .at_line(reader.line.into())
            .help("put one trial in a function, and name it with --function")
        })?;
    }
    draft.quantities = short_names(
        chosen
            .iter()
            .flat_map(|&number| &candidates[number].gatherers)
            .map(|(quantity, _)| quantity.clone())
            .collect(),
    );
    describe(&played, place, &mut draft)?;
    let mut assembled = asked.assemble(&played, draft)?;
    if let (Some(line), false) = (assembled.drawn_before, assembled.trial.long_run) {
        assembled.trial.hazards.drawn_once = (!played.flow()?.whole(&played.trial).draws).then_some(line);
        assembled.trial.notes.push(format!(
            "There is one draw before the loop, on line {line}. The answer is the average over that draw too."
        ));
    }
    Ok(Some(assembled.trial))
}

/// What counts the passes.
struct Counter {
    variables: Vec<String>,
    /// The statement that steps a `while`, unless it appends to a tally.
    step: Option<Stmt>,
    /// The first number of a `range` that goes up by one.
    start: Option<i64>,
}

fn laid_out(route: Route) -> (Parts, Counter) {
    let mut setup = route.before;
    let step = counted(&route.trial)
        .and_then(|counted| counted.step)
        .filter(|step| !matches!(step.kind, StmtKind::Expr(_)));
    let mut counter = Counter { variables: Vec::new(), step: step.cloned(), start: None };
    let trial = one_pass(&route.trial).to_vec();
    match route.trial.kind {
        StmtKind::For { target, iter, .. } => {
            counter.variables.extend(targets(&target).into_iter().map(String::from));
            counter.start = match as_call(&iter) {
                Some(("range", [_])) => Some(0),
                Some(("range", [Expr { kind: ExprKind::Int(start), .. }, _])) => Some(*start),
                _ => None,
            };
            // The count may take a prompt's answer.
            setup.push(evaluate(iter));
            setup.extend(counter.variables.iter().map(|variable| assign(0, variable, int(0))));
        }
        _ => counter.variables.extend(counter.step.iter().flat_map(bound_by).map(String::from)),
    }
    (Parts { setup, trial: trial.into_iter().flat_map(one_by_one).collect() }, counter)
}

impl Counter {
    fn is_step(&self, statement: &Stmt) -> bool {
        self.step.as_ref() == Some(statement)
    }

    /// Where the game reads the number of the pass.
    fn reader(&self, played: &Parts) -> Result<Option<Expr>> {
        let flow = played.flow()?;
        let life = lifetimes(&flow, &played.trial);
        let steps = flow.reached(&played.trial).into_iter().filter(|statement| self.is_step(statement));
        let mut cells = self
            .variables
            .iter()
            .filter_map(|variable| flow.variable(variable))
            .chain(steps.flat_map(|step| flow.own(step).writes));
        Ok(cells.find_map(|cell| life.exposed.get(&cell)).map(|&reader| reader.clone()))
    }

    /// If the number is only ever divided for its remainder, it may as well go round in a cycle.
    fn cycled(&self, mut played: Parts) -> Option<Parts> {
        let ([variable], Some(start)) = (&self.variables[..], self.start) else { return None };
        let flow = played.flow().ok()?;
        let expressions: Vec<&Expr> = flow.reached(&played.trial).into_iter().flat_map(evaluated).collect();
        let divisors: Vec<i64> = (expressions.iter())
            .filter_map(|expr| match &expr.kind {
                ExprKind::Binary(left, BinaryOp::Mod, right) if left.as_name() == Some(variable) => {
                    match right.kind {
                        ExprKind::Int(divisor @ 1..) => Some(divisor),
                        _ => None,
                    }
                }
                _ => None,
            })
            .collect();
        let uses = expressions.iter().filter(|expr| expr.as_name() == Some(variable)).count();
        let cycle = (1..=LONGEST_CYCLE)
            .find(|cycle| divisors.iter().all(|divisor| cycle % divisor == 0))
            .filter(|_| uses == divisors.len())?;
        let binary =
            |left, op, right| Expr::new(0, ExprKind::Binary(Box::new(left), op, Box::new(int(right))));
        played.setup.push(assign(0, variable, int(start.rem_euclid(cycle) - 1)));
        played.trial.insert(
            0,
            assign(0, variable, binary(binary(name(0, variable), BinaryOp::Add, 1), BinaryOp::Mod, cycle)),
        );
        Some(played)
    }
}

struct Tallies<'t, 'a> {
    parts: &'a Parts,
    candidates: &'t [Candidate<'a>],
    counter: &'t Counter,
}

struct Attempt {
    played: Parts,
    /// The candidates that the game reads.
    read: BTreeSet<usize>,
    reads_counter: bool,
}

impl Tallies<'_, '_> {
    /// The candidates that are tallies, and the trial that observes them.
    fn choose(&self, draft: &mut Draft) -> Result<(BTreeSet<usize>, Parts)> {
        let all: BTreeSet<usize> = (0..self.candidates.len()).collect();
        let (mut chosen, shapeless): (BTreeSet<usize>, BTreeSet<usize>) =
            all.iter().partition(|&&number| !self.candidates[number].gatherers.is_empty());
        let mut attempt = self.attempt(&chosen, &chosen)?;
        if !attempt.read.is_empty() || attempt.reads_counter {
            let running = self.running_records(&chosen)?;
            self.note(draft, &running, "records how the other tallies grow, and not one pass");
            chosen = &chosen - &running;
            attempt = self.attempt(&chosen, &chosen)?;
        }
        while !attempt.read.is_empty() {
            chosen = &chosen - &attempt.read;
            attempt = self.attempt(&chosen, &chosen)?;
        }
        if !shapeless.is_empty() {
            let unread = &shapeless - &self.attempt(&chosen, &shapeless)?.read;
            self.note(draft, &unread, "does not gain one value in a pass");
        }
        Ok((chosen, attempt.played))
    }

    fn note(&self, draft: &mut Draft, left_out: &BTreeSet<usize>, why: &str) {
        for candidate in left_out.iter().map(|&number| &self.candidates[number]) {
            draft.notes.push(format!(
                "`{}` (line {}) {why}, so it is left out.",
                candidate.name(),
                candidate.updates[0].statement.line
            ));
        }
    }

    /// Lists such as `estimates.append(wins / game)`, which would turn a tally into state.
    fn running_records(&self, all: &BTreeSet<usize>) -> Result<BTreeSet<usize>> {
        let (lists, sums): (BTreeSet<usize>, BTreeSet<usize>) =
            all.iter().partition(|&&number| self.candidates[number].is_list());
        let without = self.attempt(&sums, all)?;
        let mut running = BTreeSet::new();
        for list in lists {
            let own = BTreeSet::from([list]);
            let with = self.attempt(&(&sums | &own), all)?;
            if !(&with.read - &own).is_subset(&without.read) || with.reads_counter && !without.reads_counter {
                running.insert(list);
            }
        }
        let is_anything_left = !(&(all - &running) - &without.read).is_empty();
        Ok(if is_anything_left { running } else { BTreeSet::new() })
    }

    /// Observes the chosen candidates, and sees which of the probed ones are read.
    fn attempt(&self, chosen: &BTreeSet<usize>, probes: &BTreeSet<usize>) -> Result<Attempt> {
        let mut replacements: FxHashMap<Node<Stmt>, Vec<Stmt>> = FxHashMap::default();
        for number in chosen | probes {
            let candidate = &self.candidates[number];
            for update in &candidate.updates {
                let statement = Node(update.statement);
                let mut replacement = if chosen.contains(&number) {
                    candidate.rewritten[&statement].clone()
                } else {
                    vec![update.statement.clone()]
                };
                replacement.extend(probes.contains(&number).then(|| Candidate::probe(update, number)));
                replacements.insert(statement, replacement);
            }
        }
        let Parts { setup, trial } = self.parts.map(|block| {
            with_statements(block, &mut |statement| replacements.get(&Node(statement)).cloned())
        });
        let gatherers: Vec<_> =
            chosen.iter().flat_map(|&number| &self.candidates[number].gatherers).collect();
        let empty =
            |quantity: &Quantity| if quantity.kind == QuantityKind::Each { list(Vec::new()) } else { int(0) };
        let resets: Vec<Stmt> =
            gatherers.iter().map(|(quantity, variable)| assign(0, variable, empty(quantity))).collect();
        let observe = Stmt::new(
            0,
            StmtKind::Observe(gatherers.iter().map(|(_, variable)| name(0, variable)).collect()),
        );
        let trial = match jump(&trial, &StmtKind::Continue) {
            Some(_) => {
                vec![for_each(0, name(0, "<pass>"), Expr::new(0, ExprKind::Tuple(vec![int(0)])), trial)]
            }
            None => trial,
        };
        // The set-up may call a function that the pass calls, and so add to a gatherer.
        let parts =
            Parts { setup: [resets.clone(), setup].concat(), trial: [resets, trial, vec![observe]].concat() };
        let played = pruned(parts, &self.counter.variables)?;
        let read = played.flow()?.reached(&played.trial).into_iter().filter_map(probed).collect();
        let reads_counter =
            self.counter.reader(&played)?.is_some() && self.counter.cycled(played.clone()).is_none();
        Ok(Attempt { played, read, reads_counter })
    }
}

fn refuse_if_unset<'a>(flow: &Flow<'a>, parts: &'a Parts, tally: &Candidate<'a>) -> Result<()> {
    let update = &tally.updates[0];
    let is_direct = |name: &&str| {
        !is_local(name)
            && !running(&parts.trial).into_iter().any(|other| {
                Node(other) != Node(update.statement)
                    && matches!(other.kind, StmtKind::For { .. } | StmtKind::Assign { .. })
                    && !builds_on_itself(other)
                    && bound_by(other).contains(name)
            })
    };
    match update.holder.as_name().filter(is_direct).and_then(|name| flow.variable(name)) {
        Some(cell) if !flow.whole(&parts.setup).writes.contains(&cell) => {
            Err(Error::invalid(format!("NameError: `{}` is added to before it has a value", tally.name()))
                .at_line(update.statement.line.into())
                .help("give it a value before the loop"))
        }
        _ => Ok(()),
    }
}

/// `sim.wins` is called `wins`, unless another quantity is too.
fn short_names(mut quantities: Vec<Quantity>) -> Vec<Quantity> {
    let is_plain = |name: &str| !name.contains(['(', ' ']);
    let short: Vec<String> = quantities
        .iter()
        .map(|quantity| {
            quantity
                .name
                .rsplit('.')
                .next()
                .filter(|_| is_plain(&quantity.name))
                .unwrap_or(&quantity.name)
                .into()
        })
        .collect();
    for (quantity, own) in quantities.iter_mut().zip(&short) {
        if short.iter().filter(|other| *other == own).count() == 1 {
            quantity.name.clone_from(own);
        }
    }
    quantities
}

/// What the trial hands on to the next, as the source spells it, with the line that reads it.
pub(super) fn leaks(played: &Parts) -> Result<Vec<(String, u32)>> {
    let flow = played.flow()?;
    let life = lifetimes(&flow, &played.trial);
    let set_up = flow.whole(&played.setup).writes;
    let mut leaks: Vec<(String, u32)> = Vec::new();
    for cell in &life.carried {
        // A variable that has no value before the first pass cannot be read in it, so no pass reads an old one.
        let has_value = flow.variable_name(*cell).is_none_or(|name| is_local(name) || set_up.contains(cell));
        let reader = life.exposed[cell];
        let name = flow.variable_name(*cell).map_or_else(|| quote(reader), |name| base(name).into());
        if has_value && leaks.iter().all(|(earlier, _)| *earlier != name) {
            leaks.push((name, reader.line));
        }
    }
    Ok(leaks)
}

pub(super) fn leak_names(leaks: &[(String, u32)]) -> String {
    let named = |(name, line): &(String, u32)| format!("`{name}` (line {line})");
    listed(leaks.iter().map(named), "and")
}

fn describe(played: &Parts, place: &str, draft: &mut Draft) -> Result<()> {
    let mut leaks = leaks(played)?;
    if let Some((_, line)) = leaks.iter().find(|(name, _)| name == ANSWERS) {
        return Err(Error::invalid("this prompt is inside the loop, so its answers would run out")
            .at_line((*line).into())
            .help("give its variable one value with --set NAME=VALUE"));
    }
    draft.long_run = !leaks.is_empty();
    draft.description = format!("One trial is one pass of {place}.");
    if draft.long_run {
        draft.description = format!("One trial is an average pass of {place}, in the long run.");
    }
    // The number of the pass is carried only where it was made to go round in a cycle.
    leaks.retain(|(_, line)| *line > 0);
    if !leaks.is_empty() {
        draft.notes.push(format!(
            "Each pass starts from what the last one left in {}. If passes should be independent, \
                 that is a leak: reset it inside the loop.",
            leak_names(&leaks)
        ));
    }
    Ok(())
}
