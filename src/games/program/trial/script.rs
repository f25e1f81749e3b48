//! A bare script as a trial, whose quantities are what it prints at the end.

use rustc_hash::FxHashMap;

use super::assemble::{Asked, Draft};
use super::flow::{Callee, Cells, Flow, as_module};
use super::inline::{sole_callee, spelled_out};
use super::library::Role;
use super::load::is_notebook;
use super::mute::as_output;
use super::names::{Fresh, base, is_local};
use super::prune::{Parts, pruned};
use super::question::{Quantity, QuantityKind, Trial};
use super::quote::{quote, span};
use super::syntax::{
    Node, as_call, as_method_call, assign, contains, name, operands, results, running, running_blocks,
    string, with_statements,
};
use crate::model::Result;
use crate::model::prose::listed;
use crate::python::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};

/// `main()` may call `play()`, and so on, this many times.
const MOST_DRIVERS: usize = 4;

/// Where the last statement that draws calls a function that returns nothing, its body becomes the top level.
pub(super) fn without_drivers(program: &[Stmt], fresh: &mut Fresh) -> Result<Vec<Stmt>> {
    let mut program = program.to_vec();
    for _ in 0..MOST_DRIVERS {
        let flow = Flow::of(&[&program])?;
        let Some(last) = program.iter().rposition(|statement| flow.whole_statement(statement).draws) else {
            break;
        };
        let StmtKind::Expr(site) = &program[last].kind else { break };
        let is_driver =
            |callee: &Callee| results(callee.function.0).iter().all(|result| result.kind == ExprKind::Int(0));
        let Some(callee) = sole_callee(&flow, site).filter(is_driver) else { break };
        let returns = running(&callee.function.0.body)
            .into_iter()
            .any(|inner| matches!(inner.kind, StmtKind::Return(_)));
        let rest = if returns { &[] } else { &program[last + 1..] };
        program = [&program[..last], &spelled_out(site, callee, fresh), rest].concat();
    }
    Ok(program)
}

/// There is no trial if nothing that is printed depends on a draw.
pub(super) fn script(asked: &Asked, program: &[Stmt], fresh: &mut Fresh) -> Result<Option<Trial>> {
    let flow = Flow::of(&[program])?;
    let draws = |statement| as_module(statement).is_none() && flow.whole_statement(statement).draws;
    let (Some(first), Some(last)) = (program.iter().position(draws), program.iter().rposition(draws)) else {
        return Ok(None);
    };
    let mut search = Search {
        flow: &flow,
        random: random_cells(&flow, &program[first..]),
        printed: Vec::new(),
        captures: FxHashMap::default(),
        fresh,
    };
    search.block(&program[last + 1..], is_notebook(asked.file));
    if search.printed.is_empty() {
        search.messages(&program[last + 1..]);
    }
    if search.printed.is_empty() {
        search.block(&program[last..=last], is_notebook(asked.file));
    }
    if search.printed.is_empty() {
        search.messages(&program[last..=last]);
    }
    let Search { printed, captures, .. } = search;
    if printed.is_empty() {
        return Ok(None);
    }
    let observe =
        Stmt::new(0, StmtKind::Observe(printed.iter().map(|(_, variable)| name(0, variable)).collect()));
    let top: Vec<Node<Stmt>> = running(&program[first..]).into_iter().map(Node).collect();
    let mut trial = with_statements(&program[first..], &mut |statement| {
        let ends = matches!(statement.kind, StmtKind::Return(_))
            || matches!(statement.kind, StmtKind::Expr(_)) && flow.own(statement).has(Role::Exit);
        if ends && top.contains(&Node(statement)) {
            Some(vec![observe.clone()])
        } else {
            captures.get(&Node(statement)).cloned()
        }
    });
    trial.push(observe);
    let lines = program[first..=last].iter().filter(|statement| statement.line > 0);
    let whole = Stmt {
        line: program[first].line,
        last_line: lines.map(|statement| statement.last_line).max().unwrap_or(0),
        kind: StmtKind::Pass,
    };
    let mut draft = Draft {
        description: format!(
            "One trial is one run of {}, for the {} that it prints.",
            span(&whole),
            listed(printed.iter().map(|(label, _)| format!("`{label}`")), "and")
        ),
        line: whole.line,
        quantities: printed
            .iter()
            .map(|(label, _)| Quantity { name: label.clone(), kind: QuantityKind::Value })
            .collect(),
        ..Draft::default()
    };
    let mut setup = program[..first].to_vec();
    setup.extend(
        printed
            .iter()
            .filter(|(label, _)| label == MESSAGE)
            .map(|(_, variable)| assign(0, variable, string(""))),
    );
    let parts = asked.prepare(Parts { setup, trial }, &mut draft, fresh)?;
    Ok(Some(asked.assemble(&pruned(parts, &[])?, draft)?.trial))
}

/// The quantity of a script that prints only words, such as "You win".
const MESSAGE: &str = "message";

/// The statements of a block from its end, each before those that it holds.
fn last_first(block: &[Stmt]) -> Vec<&Stmt> {
    let mut found = Vec::new();
    for statement in block.iter().rev() {
        found.push(statement);
        found.extend(running_blocks(statement).into_iter().rev().flat_map(|inner| last_first(inner)));
    }
    found
}

/// What may depend on a draw.
fn random_cells<'a>(flow: &Flow<'a>, trial: &'a [Stmt]) -> Cells {
    let mut random = Cells::new();
    for effects in trial.iter().map(|statement| flow.whole_statement(statement)) {
        if effects.draws || !effects.reads.is_disjoint(&random) {
            random.extend(effects.writes);
        }
    }
    random
}

struct Search<'s, 'a> {
    flow: &'s Flow<'a>,
    random: Cells,
    /// Each quantity's name and variable.
    printed: Vec<(String, String)>,
    /// What takes the place of a print of something other than a variable.
    captures: FxHashMap<Node<'a, Stmt>, Vec<Stmt>>,
    fresh: &'s mut Fresh,
}

impl<'a> Search<'_, 'a> {
    fn arguments(&self, statement: &'a Stmt) -> &'a [Expr] {
        match as_output(self.flow, statement).and_then(as_call) {
            Some(("print" | "display" | "pprint", arguments)) => arguments,
            _ => &[],
        }
    }

    fn block(&mut self, block: &'a [Stmt], is_notebook: bool) {
        for statement in block {
            let mut parts: Vec<&Expr> = Vec::new();
            match &statement.kind {
                StmtKind::Expr(displayed) if is_notebook && as_call(displayed).is_none() => {
                    self.fields(displayed, &mut parts)
                }
                // A function such as `report(turns)`.
                StmtKind::Expr(site)
                    if sole_callee(self.flow, site).is_some() && !self.flow.whole_expression(site).draws =>
                {
                    operands(site).into_iter().skip(1).for_each(|argument| self.fields(argument, &mut parts));
                }
                _ => self.arguments(statement).iter().for_each(|argument| self.fields(argument, &mut parts)),
            }
            for part in parts {
                self.add(part, Some(statement));
            }
            // A loop after the last draw only lays out a table.
            if !matches!(statement.kind, StmtKind::For { .. }) || self.flow.whole_statement(statement).draws {
                self.nested(statement);
            }
        }
    }

    /// A print in a branch or a loop gives only its variables, as they are at the end.
    fn nested(&mut self, statement: &'a Stmt) {
        let mut parts = Vec::new();
        for inner in last_first(std::slice::from_ref(statement)) {
            if !parts.is_empty() && self.flow.whole_statement(inner).draws {
                break;
            }
            self.arguments(inner).iter().for_each(|argument| self.fields(argument, &mut parts));
        }
        for part in parts {
            self.add(part, None);
        }
    }

    /// The values in a message that depend on a draw, without their formatting.
    fn fields(&self, expr: &'a Expr, parts: &mut Vec<&'a Expr>) {
        let effects = self.flow.whole_expression(expr);
        if !effects.draws && effects.reads.is_disjoint(&self.random) {
            return;
        }
        let is_text = |part: &Expr| {
            matches!(part.kind, ExprKind::Str(_) | ExprKind::FString(_))
                || matches!(as_call(part), Some(("str", _)))
        };
        let is_formatting = match (&expr.kind, as_call(expr), as_method_call(expr)) {
            (ExprKind::FString(_) | ExprKind::Formatted { .. } | ExprKind::Tuple(_), ..) => true,
            (ExprKind::Binary(_, BinaryOp::Add | BinaryOp::Mod, _), ..) if contains(expr, &is_text) => true,
            // `100 * wins / games` is about `wins`.
            (ExprKind::Binary(left, BinaryOp::Mul | BinaryOp::Div, right), ..) => {
                [left, right].iter().any(|side| {
                    let effects = self.flow.whole_expression(side);
                    !effects.draws && effects.reads.is_disjoint(&self.random)
                })
            }
            (_, Some(("str" | "round" | "format" | "repr" | "float", _)), _) => true,
            _ => false,
        };
        if is_formatting {
            operands(expr).into_iter().for_each(|operand| self.fields(operand, parts));
        } else {
            parts.push(expr);
        }
    }

    fn add(&mut self, part: &'a Expr, print: Option<&'a Stmt>) {
        let label = quote(part);
        if self.printed.iter().any(|(earlier, _)| *earlier == label)
            && !self.flow.whole_expression(part).draws
        {
            return;
        }
        match (part.as_name().filter(|variable| !is_local(variable)), print) {
            (Some(variable), _) => self.printed.push((base(variable).into(), variable.into())),
            (None, Some(print)) => {
                let variable = self.fresh.name("printed");
                self.captures.entry(Node(print)).or_default().push(assign(
                    print.line,
                    &variable,
                    part.clone(),
                ));
                let is_taken = self.printed.iter().any(|(earlier, _)| *earlier == label);
                self.printed.push((
                    if is_taken { format!("{label} #{}", self.printed.len() + 1) } else { label },
                    variable,
                ));
            }
            (None, None) => {}
        }
    }

    /// The last message that is printed in a branch.
    fn messages(&mut self, block: &'a [Stmt]) {
        let variable = self.fresh.name(MESSAGE);
        let is_random = |statement: &&'a Stmt| {
            let effects = self.flow.whole_statement(statement);
            effects.draws || !effects.reads.is_disjoint(&self.random)
        };
        for statement in block
            .iter()
            .filter(is_random)
            .flat_map(|outer| running(std::slice::from_ref(outer)).into_iter().skip(1))
        {
            if let [message @ Expr { kind: ExprKind::Str(_), .. }] = self.arguments(statement) {
                self.captures
                    .insert(Node(statement), vec![assign(statement.line, &variable, message.clone())]);
            }
        }
        if !self.captures.is_empty() {
            self.printed.push((MESSAGE.into(), variable));
        }
    }
}
