//! Edits of constants, and of the lists and tables that are made of them.

use super::proposal::{Proposal, Rank};
use crate::games::program::judge::files::expressions;
use crate::games::program::trial::{is_literal, quote};
use crate::python::ast::{CompareOp, Expr, ExprKind, Module};

/// With more pairs than this, the two programs are too unlike for their constants to tell much.
const MOST_TELLING: usize = 40;
/// A constant is swapped for so many others at most, and no longer a list loses items.
const MOST_OTHERS: usize = 12;
const LONGEST_LIST: usize = 64;

/// Every number and word, and each entry of a table as a pair.
pub(in crate::games::program::judge) fn constants_of(modules: &[Module]) -> Vec<Expr> {
    let mut constants = Vec::new();
    for expr in expressions(modules).into_iter().filter(|expr| expr.line > 0) {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Str(_) => constants.push(expr.clone()),
            ExprKind::Dict(entries) if is_literal(expr) => {
                let pair = |(key, value): &(Option<Expr>, Expr)| {
                    Some(ExprKind::Tuple(vec![key.clone()?, value.clone()]))
                };
                constants.extend(entries.iter().filter_map(pair).map(|pair| Expr::new(0, pair)));
            }
            _ => {}
        }
    }
    constants
}

pub(super) struct Constants {
    /// Those that the game has more often than the program, each once.
    lacking: Vec<Expr>,
    /// Those that the program has more often than the game, as they are quoted.
    surplus: Vec<String>,
    /// Those of either, each once.
    all: Vec<Expr>,
}

impl Constants {
    pub(super) fn new(own: Vec<Expr>, wanted: &[Expr]) -> Self {
        let lacking = beyond(wanted, &own);
        let surplus = beyond(&own, wanted).iter().map(quote).collect();
        Self { all: beyond(&[&lacking[..], wanted, &own].concat(), &[]), lacking, surplus }
    }

    pub(super) fn lacking(&self) -> &[Expr] {
        &self.lacking
    }

    pub(super) fn proposals(&self, expr: &Expr) -> Vec<Proposal<ExprKind>> {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Str(_) | ExprKind::Bool(_) => {
                self.for_constant(expr)
            }
            ExprKind::List(items) => self.for_items(items, ExprKind::List),
            ExprKind::Tuple(items) => self.for_items(items, ExprKind::Tuple),
            ExprKind::Set(items) => self.for_items(items, ExprKind::Set),
            ExprKind::Compare(subject, compared) => self.for_comparison(expr, subject, compared),
            ExprKind::Dict(entries) if is_literal(expr) && entries.len() <= LONGEST_LIST => {
                self.for_entries(entries)
            }
            _ => Vec::new(),
        }
    }

    /// The rank of an edit that brings in one of the constants that are lacking.
    fn rank_of_lacking(&self) -> Rank {
        if self.lacking.len() * self.surplus.len() <= MOST_TELLING { Rank::Telling } else { Rank::Rare }
    }

    fn for_constant(&self, expr: &Expr) -> Vec<Proposal<ExprKind>> {
        let old = quote(expr);
        let has_many = self.all.len() > MOST_OTHERS;
        let is_alike =
            |other: &&Expr| std::mem::discriminant(&other.kind) == std::mem::discriminant(&expr.kind);
        let mut options: Vec<(Rank, ExprKind)> = Vec::new();
        if self.surplus.contains(&old) {
            let lacking = self.lacking.iter().filter(is_alike).take(MOST_OTHERS);
            options.extend(lacking.map(|other| (self.rank_of_lacking(), other.kind.clone())));
        }
        match expr.kind {
            ExprKind::Bool(truth) => options.push((Rank::Common, ExprKind::Bool(!truth))),
            ExprKind::Str(ref digits) => {
                options.extend(digits.parse().ok().map(|whole| (Rank::Common, ExprKind::Int(whole))))
            }
            ExprKind::Int(whole) => {
                let moved = |rank, by: i64| (rank, ExprKind::Int(whole.saturating_add(by)));
                options.extend([
                    moved(Rank::Common, 1),
                    moved(Rank::Common, -1),
                    moved(Rank::Remote, 2),
                    moved(Rank::Remote, -2),
                ]);
                let swapped = (10..100).contains(&whole).then(|| whole % 10 * 10 + whole / 10);
                options.extend(swapped.map(|swapped| (Rank::Rare, ExprKind::Int(swapped))));
            }
            ExprKind::Float(real) => {
                options.extend([1.0 - real, real + 0.1, real - 0.1].map(|other| (Rank::Common, tidy(other))));
                options.extend(
                    [real + 0.01, real - 0.01, real * 10.0, real / 10.0]
                        .map(|other| (Rank::Rare, tidy(other))),
                );
            }
            _ => {}
        }
        options.extend(
            self.all
                .iter()
                .filter(is_alike)
                .take(MOST_OTHERS)
                .map(|other| (if has_many { Rank::Remote } else { Rank::Rare }, other.kind.clone())),
        );
        options.extend(self.worked_out(expr).into_iter().map(|with| (Rank::Remote, with)));
        // A chance is never negative, and a count of trials is no slip for a single one.
        options.retain(|(_, with)| {
            !matches!(
                (with, &expr.kind),
                (ExprKind::Float(..0.0), ExprKind::Float(0.0..))
                    | (ExprKind::Int(..=1), ExprKind::Int(100..))
            )
        });
        options.sort_by_key(|&(rank, _)| rank);
        let mut proposals: Vec<Proposal<ExprKind>> = Vec::new();
        for (rank, with) in options {
            if with != expr.kind && proposals.iter().all(|known| known.with != with) {
                let change = format!("{} in place of {old}", quote(&Expr::new(0, with.clone())));
                proposals.push(Proposal { rank, kind: "a constant", change, with });
            }
        }
        proposals
    }

    /// A part that was taken for the whole, a chance for a running total, or a percentage for a share.
    fn worked_out(&self, expr: &Expr) -> Vec<ExprKind> {
        // A board's many squares are not worked out from one another.
        let others =
            || self.all.iter().filter(|_| self.all.len() <= 2 * MOST_OTHERS).map(|other| &other.kind);
        let mut options = Vec::new();
        for other in others() {
            match (&expr.kind, other) {
                (ExprKind::Int(own), &ExprKind::Int(other @ 3..)) => {
                    let both = [own.saturating_add(other), own.saturating_sub(other)];
                    options.extend(both.into_iter().filter(|&whole| whole > 0).map(ExprKind::Int));
                }
                (ExprKind::Float(own), ExprKind::Float(other)) => {
                    options.extend([own + other, own - other].map(tidy))
                }
                (&ExprKind::Int(own), &ExprKind::Float(other)) if tidy(100.0 * other) == tidy(own as f64) => {
                    options.push(ExprKind::Float(other));
                }
                _ => {}
            }
        }
        options
    }

    /// A test that leaves out one of the values that it is for.
    fn for_comparison(
        &self,
        expr: &Expr,
        subject: &Expr,
        compared: &[(CompareOp, Expr)],
    ) -> Vec<Proposal<ExprKind>> {
        let [(CompareOp::Eq, value)] = compared else { return Vec::new() };
        let longer = |other: &Expr| {
            let also = Expr::new(
                expr.line,
                ExprKind::Compare(Box::new(subject.clone()), vec![(CompareOp::Eq, other.clone())]),
            );
            let change = format!("`or {}` added", quote(&also));
            Proposal {
                rank: Rank::Rare,
                kind: "a test",
                change,
                with: ExprKind::Or(vec![expr.clone(), also]),
            }
        };
        let is_alike =
            |other: &&Expr| std::mem::discriminant(&other.kind) == std::mem::discriminant(&value.kind);
        self.lacking.iter().filter(is_alike).take(MOST_OTHERS).map(longer).collect()
    }

    fn for_items(&self, items: &[Expr], build: fn(Vec<Expr>) -> ExprKind) -> Vec<Proposal<ExprKind>> {
        let Some(first) =
            items.first().filter(|_| items.len() <= LONGEST_LIST && items.iter().all(is_literal))
        else {
            return Vec::new();
        };
        let mut proposals = Vec::new();
        let mut propose = |rank, change, items| {
            proposals.push(Proposal { rank, kind: "a list", change, with: build(items) })
        };
        for (place, item) in
            items.iter().enumerate().filter(|&(place, item)| place == 0 || items[place - 1].kind != item.kind)
        {
            let rank = if self.surplus.contains(&quote(item)) { Rank::Common } else { Rank::Rare };
            propose(
                rank,
                format!("{} left out", quote(item)),
                [&items[..place], &items[place + 1..]].concat(),
            );
            propose(
                Rank::Rare,
                format!("one more {}", quote(item)),
                [&items[..=place], &items[place..]].concat(),
            );
        }
        let is_alike =
            |other: &&Expr| std::mem::discriminant(&other.kind) == std::mem::discriminant(&first.kind);
        let rank = self.rank_of_lacking().max(Rank::Common);
        let lacking = self.lacking.iter().filter(is_alike).map(|item| (rank, item.clone()));
        let next = match items[items.len() - 1].kind {
            ExprKind::Int(last) => {
                Some((Rank::Rare, Expr::new(first.line, ExprKind::Int(last.saturating_add(1)))))
            }
            _ => None,
        };
        for (rank, item) in each_once(lacking.take(MOST_OTHERS).chain(next)) {
            propose(rank, format!("{} added", quote(&item)), [items, &[item]].concat());
        }
        proposals
    }

    fn for_entries(&self, entries: &[(Option<Expr>, Expr)]) -> Vec<Proposal<ExprKind>> {
        let shown = |key: &Expr, value: &Expr| format!("`{}: {}`", quote(key), quote(value));
        let mut proposals = Vec::new();
        let mut propose = |rank, change, entries| {
            proposals.push(Proposal { rank, kind: "a table", change, with: ExprKind::Dict(entries) })
        };
        for (place, (key, value)) in entries.iter().enumerate() {
            let Some(key) = key else { continue };
            let with =
                |entry: &[(Option<Expr>, Expr)]| [&entries[..place], entry, &entries[place + 1..]].concat();
            propose(Rank::Rare, format!("{} left out", shown(key, value)), with(&[]));
            let turned = format!("{} in place of {}", shown(value, key), shown(key, value));
            propose(Rank::Rare, turned, with(&[(Some(value.clone()), key.clone())]));
        }
        for lacking in &self.lacking {
            if let ExprKind::Tuple(pair) = &lacking.kind
                && entries.iter().all(|(key, _)| key.as_ref().is_none_or(|key| key.kind != pair[0].kind))
            {
                let longer = [entries, &[(Some(pair[0].clone()), pair[1].clone())]].concat();
                propose(self.rank_of_lacking(), format!("{} added", shown(&pair[0], &pair[1])), longer);
            }
        }
        proposals
    }
}

/// A float as it would be typed.
fn tidy(real: f64) -> ExprKind {
    ExprKind::Float(format!("{real:.12}").parse().unwrap_or(real))
}

/// What `some` has more often than `others` do, each once.
fn beyond(some: &[Expr], others: &[Expr]) -> Vec<Expr> {
    let mut excess: rustc_hash::FxHashMap<String, i64> = rustc_hash::FxHashMap::default();
    for (constant, count) in some.iter().map(|one| (one, 1)).chain(others.iter().map(|one| (one, -1))) {
        *excess.entry(quote(constant)).or_default() += count;
    }
    some.iter().filter(|one| excess.remove(&quote(one)).is_some_and(|count| count > 0)).cloned().collect()
}

/// Each constant once, with its first rank.
fn each_once(options: impl Iterator<Item = (Rank, Expr)>) -> Vec<(Rank, Expr)> {
    let mut seen = rustc_hash::FxHashSet::default();
    options.filter(|(_, item)| seen.insert(quote(item))).collect()
}
