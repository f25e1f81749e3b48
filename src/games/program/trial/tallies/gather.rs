//! Rewrites each update so that it adds to a variable of the pass's own, whose value is then observed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::super::flow::{Cell, Cells, Shape};
use super::super::library::CHECK;
use super::super::names::{base, bound_by, is_local};
use super::super::question::{Quantity, QuantityKind};
use super::super::quote::quote;
use super::super::syntax::{
    Node, as_assignment, as_call, as_list, assign, call, call_method, evaluate, for_each, int, is_literal,
    list, mentions, name, only_if, subscript,
};
use super::search::{Candidate, Search};
use super::updates::{Gain, Update};
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, Stmt, StmtKind};

/// The most keys of one tally that each have a quantity.
const MOST_KEYS: i64 = 20;

impl<'a> Search<'_, 'a> {
    pub(super) fn rewrite(&mut self, candidate: &mut Candidate<'a>) -> Option<()> {
        let updates = candidate.updates.clone();
        let mut by_place: BTreeMap<String, Vec<&Update<'a>>> = BTreeMap::new();
        for update in &updates {
            let places: Vec<_> = self.life.places.get(&Node(update.holder))?.iter().collect();
            // A variable that the pass assigns may stand for a different tally each time.
            let is_own = |name: &str| {
                is_local(name)
                    || self.flow.variable(name).is_some_and(|cell| {
                        self.life.exposed.contains_key(&cell)
                            && self
                                .life
                                .writers
                                .get(&cell)
                                .is_none_or(|writers| writers.iter().all(|writer| self.is_update(writer)))
                    })
            };
            let ([Some(place)], true) = (&places[..], update.holder.as_name().is_none_or(is_own)) else {
                return self.by_owner(candidate, &updates);
            };
            by_place.entry(place.clone()).or_default().push(update);
        }
        for (place, updates) in by_place {
            let (idle, updates): (Vec<_>, Vec<_>) =
                updates.into_iter().partition(|update| matches!(update.gain, Gain::Nothing));
            candidate.rewritten.extend(idle.iter().map(|update| (Node(update.statement), Vec::new())));
            let is_keyed = !updates.first()?.keys.is_empty();
            if updates.iter().any(|update| update.keys.is_empty() == is_keyed) {
                return None;
            }
            let label = untagged(&place);
            if is_keyed {
                self.by_key(candidate, &label, &updates)
            } else {
                self.plain(candidate, &label, &updates)
            }?;
        }
        Some(())
    }

    fn gatherer(&mut self, candidate: &mut Candidate, label: &str, kind: QuantityKind) -> String {
        let variable = self.fresh.name(&label.replace('@', " "));
        candidate.gatherers.push((Quantity { name: label.into(), kind }, variable.clone()));
        variable
    }

    fn plain(&mut self, candidate: &mut Candidate<'a>, label: &str, updates: &[&Update<'a>]) -> Option<()> {
        let variable = self.gatherer(candidate, label, kind_of(updates)?);
        candidate
            .rewritten
            .extend(updates.iter().map(|update| (Node(update.statement), gather(update, &variable))));
        Some(())
    }

    fn by_key(&mut self, candidate: &mut Candidate<'a>, label: &str, updates: &[&Update<'a>]) -> Option<()> {
        let is_number_of_pass = |key: &Expr| self.counters.iter().any(|counter| is_offset_of(key, counter));
        let is_by_pass = |update: &&Update| matches!(update.keys[..], [key] if is_number_of_pass(key));
        if updates.iter().all(is_by_pass) {
            return self.by_pass(candidate, label, updates);
        }
        let counts = updates.iter().all(|update| self.counts(update));
        let has_fixed_keys = updates.iter().all(|update| update.keys.iter().all(|key| is_literal(key)));
        if has_fixed_keys && !(counts && updates.len() > 1 && self.is_once(updates)) {
            let mut variables = FxHashMap::default();
            for update in updates {
                let key = if let ExprKind::Str(key) = &update.keys[0].kind {
                    format!("{label}.{key}")
                } else {
                    format!("{label}[{}]", quote(update.keys[0]))
                };
                let variable = variables
                    .entry(key)
                    .or_insert_with_key(|key| self.gatherer(candidate, key, QuantityKind::Value));
                candidate.rewritten.insert(Node(update.statement), gather(update, variable));
            }
            return Some(());
        }
        if !counts {
            return self.by_known_key(candidate, label, updates);
        }
        let variable = self.gatherer(candidate, label, QuantityKind::Each);
        let is_checked =
            updates.len() == candidate.updates.len() && updates.iter().all(|update| self.can_check(update));
        for update in updates {
            candidate.rewritten.insert(Node(update.statement), self.count(update, &variable, is_checked));
        }
        Some(())
    }

    /// Whether a missing key raises, and the interpreter can make the tally to see if it does.
    fn can_check(&self, update: &Update<'a>) -> bool {
        let is_plain = |&value: &_| self.flow.shape(value) == Some(Shape::Plain);
        let is_flat_zeros = |start: &&Expr| {
            let ExprKind::Call { keywords, .. } = &start.kind else { return false };
            matches!(as_call(start), Some(("zeros", [size])) if !matches!(size.kind, ExprKind::Tuple(_) | ExprKind::List(_)))
                && keywords.iter().all(|(_, kind)| kind.as_name().is_some())
        };
        let is_flat_array = || {
            let starts = self.starts(&self.flow.at(update.holder).reads);
            update.keys.len() == 1 && !starts.is_empty() && starts.iter().all(is_flat_zeros)
        };
        update.needs_key && (self.flow.values(update.holder).iter().all(is_plain) || is_flat_array())
    }

    /// `totals[player] += points` has a quantity for each key that the set-up writes out.
    fn by_known_key(
        &mut self,
        candidate: &mut Candidate<'a>,
        label: &str,
        updates: &[&Update<'a>],
    ) -> Option<()> {
        let [start] = self
            .starts(&self.flow.at(updates[0].holder).reads)
            .into_iter()
            .filter(|start| !self.flow.values(start).is_empty())
            .collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let keys = written_keys(start)?;
        let name_of = |key: &Expr| {
            if let ExprKind::Str(key) = &key.kind {
                format!("{label}.{key}")
            } else {
                format!("{label}[{}]", quote(key))
            }
        };
        let variables: Vec<String> =
            keys.iter().map(|key| self.gatherer(candidate, &name_of(key), QuantityKind::Value)).collect();
        for update in updates {
            let (Gain::Add(amount), [key], true) = (&update.gain, &update.keys[..], update.needs_key) else {
                return None;
            };
            let line = update.statement.line;
            let [held, gain] = ["key", "gain"].map(|like| self.fresh.name(like));
            // A list of the keys' places raises as the tally would, and takes negative indices.
            let places = keys.iter().zip(0..).map(|(key, place)| (Some(key.clone()), int(place)));
            let places = if matches!(start.kind, ExprKind::Dict(_)) {
                Expr::new(line, ExprKind::Dict(places.collect()))
            } else {
                list(keys.clone())
            };
            let mut statements = vec![
                assign(line, &held, subscript(Expr { line, ..places }, (*key).clone())),
                assign(line, &gain, amount.clone()),
            ];
            for (variable, place) in variables.iter().zip(0..) {
                let is_own = ExprKind::Compare(Box::new(name(0, &held)), vec![(CompareOp::Eq, int(place))]);
                statements
                    .push(only_if(Expr::new(0, is_own), vec![add(0, name(0, variable), name(0, &gain))]));
            }
            candidate.rewritten.insert(Node(update.statement), statements);
        }
        Some(())
    }

    /// `results[i] = x`. A pass that stores nothing leaves what was there, which is known only if it is zero.
    fn by_pass(&mut self, candidate: &mut Candidate<'a>, label: &str, updates: &[&Update<'a>]) -> Option<()> {
        let is_zeros = |start: &&Expr| match &start.kind {
            ExprKind::Binary(one, BinaryOp::Mul, _) => {
                matches!(as_list(one), Some([Expr { kind: ExprKind::Int(0) | ExprKind::Bool(false), .. }]))
            }
            _ => matches!(as_call(start), Some(("zeros", _))),
        };
        let starts = self.starts(&self.flow.at(updates[0].holder).reads);
        let is_stored =
            self.is_once(updates) && updates.iter().all(|update| matches!(update.gain, Gain::Store(_)));
        (is_stored || !starts.is_empty() && starts.iter().all(is_zeros)).then_some(())?;
        let variable = self.gatherer(candidate, label, QuantityKind::Value);
        candidate
            .rewritten
            .extend(updates.iter().map(|update| (Node(update.statement), gather(update, &variable))));
        Some(())
    }

    /// `seen[x] += 1` as `seen.append(x)`, which still raises if `seen` has no place for `x`.
    fn count(&mut self, update: &Update, variable: &str, is_checked: bool) -> Vec<Stmt> {
        let line = update.statement.line;
        let mut statements = Vec::new();
        let mut keys = Vec::new();
        for &key in &update.keys {
            let held =
                if key.as_name().is_some() || is_literal(key) { None } else { Some(self.fresh.name("key")) };
            statements.extend(held.iter().map(|held| assign(line, held, key.clone())));
            keys.push(held.map_or_else(|| key.clone(), |held| name(line, &held)));
        }
        if is_checked {
            statements.push(evaluate(call(
                name(line, CHECK),
                vec![keys.iter().cloned().fold(update.holder.clone(), subscript)],
            )));
        }
        let key = if keys.len() == 1 { keys.remove(0) } else { Expr::new(line, ExprKind::Tuple(keys)) };
        statements.push(evaluate(call_method(name(line, variable), "append", vec![key])));
        statements
    }

    /// `winner.wins += 1` has a quantity for each object that has a name, or else counts places in a list.
    fn by_owner(&mut self, candidate: &mut Candidate<'a>, updates: &[Update<'a>]) -> Option<()> {
        let kind = kind_of(&updates.iter().collect::<Vec<_>>())
            .filter(|_| updates.iter().all(|update| update.keys.is_empty()))?;
        let owner_of = |update: &Update<'a>| match &update.holder.kind {
            ExprKind::Attribute(owner, attribute) => (&**owner, format!(".{attribute}")),
            _ => (update.holder, String::new()),
        };
        let (_, attribute) = owner_of(&updates[0]);
        let owners: Cells =
            updates.iter().flat_map(|update| self.flow.values(owner_of(update).0).clone()).collect();
        let named = self.steady_variables(|held| !held.is_disjoint(&owners));
        let lists = self.steady_variables(|held| {
            held.iter().flat_map(|&list| self.flow.parts(list)).any(|part| {
                matches!(self.flow.cell(part), Cell::Item(_, None))
                    && self.flow.held(part).is_superset(&owners)
            })
        });
        let counts = updates.iter().all(|update| self.counts(update));
        let gatherers: Vec<String> = match (&named[..], lists.first()) {
            ([], Some(list)) if counts && !owners.is_empty() => {
                vec![self.gatherer(candidate, &format!("{}{attribute}", base(list)), QuantityKind::Each)]
            }
            ([], _) => return None,
            _ => named
                .iter()
                .map(|owner| self.gatherer(candidate, &format!("{}{attribute}", base(owner)), kind.clone()))
                .collect(),
        };
        for update in updates {
            let line = update.statement.line;
            let owner = self.fresh.name("owner");
            let is_owner = |other: &str| {
                Expr::new(
                    line,
                    ExprKind::Compare(Box::new(name(line, &owner)), vec![(CompareOp::Is, name(line, other))]),
                )
            };
            let mut statements = vec![assign(line, &owner, owner_of(update).0.clone())];
            if named.is_empty() {
                let [place, member] = ["place", "member"].map(|like| self.fresh.name(like));
                let pair = Expr::new(line, ExprKind::Tuple(vec![name(line, &place), name(line, &member)]));
                let found = only_if(
                    is_owner(&member),
                    vec![evaluate(call_method(
                        name(line, &gatherers[0]),
                        "append",
                        vec![name(line, &place)],
                    ))],
                );
                statements.push(for_each(
                    line,
                    pair,
                    call(name(line, "enumerate"), vec![name(line, lists[0])]),
                    vec![found],
                ));
            } else {
                // The amount is evaluated once, whoever gains it.
                let mut gaining = update.clone();
                if let Gain::Add(amount) | Gain::Append(amount) | Gain::Extend(amount) = &mut gaining.gain {
                    let held = self.fresh.name("gain");
                    statements.push(assign(line, &held, std::mem::replace(amount, name(line, &held))));
                }
                statements.extend(
                    named
                        .iter()
                        .zip(&gatherers)
                        .map(|(other, variable)| only_if(is_owner(other), gather(&gaining, variable))),
                );
            }
            candidate.rewritten.insert(Node(update.statement), statements);
        }
        Some(())
    }

    /// The variables that the set-up makes and the pass never assigns, and whose objects pass the test.
    fn steady_variables(&self, test: impl Fn(&Cells) -> bool) -> Vec<&'a str> {
        let is_alias =
            |statement: &&Stmt| as_assignment(statement).is_none_or(|(_, value)| value.as_name().is_some());
        let mut variables = Vec::new();
        for variable in self.parts.setup.iter().filter(|statement| !is_alias(statement)).flat_map(bound_by) {
            let is_wanted = |cell| !self.life.writers.contains_key(&cell) && test(self.flow.held(cell));
            if !variables.contains(&variable) && self.flow.variable(variable).is_some_and(is_wanted) {
                variables.push(variable);
            }
        }
        variables
    }
}

fn kind_of(updates: &[&Update]) -> Option<QuantityKind> {
    match updates.iter().filter(|update| matches!(update.gain, Gain::Add(_))).count() {
        0 => Some(QuantityKind::Each),
        adding => (adding == updates.len()).then_some(QuantityKind::Value),
    }
}

fn gather(update: &Update, variable: &str) -> Vec<Stmt> {
    let line = update.statement.line;
    let gatherer = name(line, variable);
    match update.gain.clone() {
        Gain::Add(amount) => vec![add(line, gatherer, amount)],
        Gain::Append(item) => vec![evaluate(call_method(gatherer, "append", vec![item]))],
        Gain::Extend(items) => vec![evaluate(call_method(gatherer, "extend", vec![items]))],
        Gain::Store(value) => vec![assign(line, variable, value)],
        Gain::Nothing => Vec::new(),
    }
}

/// The keys of a small dict or list that is written out.
fn written_keys(start: &Expr) -> Option<Vec<Expr>> {
    let keys: Vec<Expr> = match &start.kind {
        ExprKind::Dict(entries) => entries.iter().map(|(key, _)| key.clone()).collect::<Option<_>>()?,
        ExprKind::List(items) => (0..items.len() as i64).map(int).collect(),
        ExprKind::Binary(one, BinaryOp::Mul, times) => match (&one.kind, &times.kind) {
            (ExprKind::List(one), &ExprKind::Int(times @ ..=MOST_KEYS)) if one.len() == 1 => {
                (0..times).map(int).collect()
            }
            _ => return None,
        },
        _ => return None,
    };
    (!keys.is_empty() && keys.len() as i64 <= MOST_KEYS).then_some(keys)
}

fn add(line: u32, target: Expr, value: Expr) -> Stmt {
    Stmt::new(line, StmtKind::AugAssign { target, op: BinaryOp::Add, value })
}

fn is_offset_of(key: &Expr, counter: &str) -> bool {
    match &key.kind {
        ExprKind::Binary(left, BinaryOp::Add | BinaryOp::Sub, right) => {
            left.as_name() == Some(counter) && is_literal(right)
        }
        _ => key.as_name().is_some() && mentions(key, counter),
    }
}

/// A place such as `sim@t3.wins` or `stats['wins']`, with dots and without its tag.
fn untagged(place: &str) -> String {
    let (root, tagged) = place.split_once('@').unwrap_or((place, ""));
    format!("{root}{}", tagged.trim_start_matches(char::is_alphanumeric)).replace("['", ".").replace("']", "")
}
