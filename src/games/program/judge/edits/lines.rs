//! The simple lines that a block may lack, or have in another form.
//!
//! They are the usual things to do with the variables at hand, and the program's own lines for another variable.

use rustc_hash::FxHashSet;

use super::borrowed::on_line;
use super::proposal::{NEW_LINE, Proposal, Rank, called, is_only_for_show};
use super::statements::Proposals;
use crate::games::program::judge::files::{expressions, functions, statements};
use crate::games::program::judge::loose_ends::uncalled;
use crate::games::program::trial::quote;
use crate::python::ast::{BinaryOp, Expr, ExprKind, Module, Stmt, StmtKind};
use crate::python::parse;

const MOST_NUMBERS: usize = 3;
/// So many variables of each sort are tried.
const MOST_VARIABLES: usize = 7;
/// In these, `$n` and `$m` are two plain variables, `$f` is a flag, `$c` a collection, and `$k` a number that the game
/// has and the work lacks. The likeliest come first.
const USUAL: [&str; 21] = [
    "$n += 1",
    "$n -= 1",
    "$n = 0",
    "$f = True",
    "$f = False",
    "$f = not $f",
    "$c.sort()",
    "$n += $k",
    "$n -= $k",
    "$n = $k",
    "$c.pop(0)",
    "$c.remove($n)",
    "$c.append($n)",
    "$c.add($n)",
    "$c[$n] = True",
    "$c.pop($n)",
    "$c[$n] += 1",
    "$n += $m",
    "$n -= $m",
    "$n = $m",
    "$n = $c[$n]",
];
/// These can only end a block of a function.
const RETURNS: [&str; 5] = ["return $n", "return $c", "return $f", "return True", "return False"];
/// Few lines are forgotten as often. `$d` is a collection that may be a deck.
const SHUFFLE: &str = "random.shuffle($d)";
const MAKE_COLLECTIONS: [&str; 9] =
    ["list", "set", "dict", "sorted", "deque", "copy", "sample", "choices", "zeros"];

/// A statement, and what a finding calls it.
pub(super) struct Line {
    statement: Stmt,
    words: String,
    rank: Rank,
}

pub(super) struct Lines<'a> {
    collections: FxHashSet<String>,
    /// The collections whose items are added to, which are no decks.
    tallies: FxHashSet<String>,
    flags: FxHashSet<String>,
    numbers: Vec<String>,
    /// The calls of the functions and methods that are never called, where `$o` is any object.
    uncalled: Vec<String>,
    own: Vec<&'a Stmt>,
}

impl<'a> Lines<'a> {
    /// `runs` says whether the trial runs a line.
    pub(super) fn new(modules: &'a [Module], lacking: &[Expr], runs: impl Fn(u32) -> bool) -> Self {
        let mut collections = FxHashSet::default();
        let mut flags = FxHashSet::default();
        let mut tallies = FxHashSet::default();
        for statement in statements(modules) {
            if let StmtKind::AugAssign { target: Expr { kind: ExprKind::Subscript(owner, _), .. }, .. } =
                &statement.kind
            {
                tallies.insert(quote(owner));
            }
            let StmtKind::Assign { targets, value } = &statement.kind else { continue };
            if is_collection(value) {
                collections.extend(targets.iter().map(quote));
            } else if matches!(value.kind, ExprKind::Bool(_)) {
                flags.extend(targets.iter().map(quote));
            }
        }
        for expr in expressions(modules) {
            match &expr.kind {
                ExprKind::Subscript(owner, _) => _ = collections.insert(quote(owner)),
                ExprKind::Call { arguments, .. } if matches!(called(expr), Some("len" | "sum")) => {
                    collections.extend(arguments.iter().map(quote));
                }
                _ => {}
            }
        }
        let is_a_step = |one: &&Stmt| {
            matches!(one.kind, StmtKind::Assign { .. } | StmtKind::AugAssign { .. } | StmtKind::Expr(_))
                && !is_only_for_show(one)
                && runs(one.line)
        };
        let idle = uncalled(modules);
        let uncalled = functions(modules).into_iter().filter(|function| {
            idle.contains(&function.name.as_str()) && !function.body.iter().any(|one| runs(one.line))
        });
        let uncalled = uncalled.filter_map(|function| match &function.parameters[..] {
            [] => Some(format!("{}()", function.name)),
            [only] if only.name == "self" => Some(format!("$o.{}()", function.name)),
            [_] => Some(format!("$n = {}($n)", function.name)),
            _ => None,
        });
        let own = statements(modules).into_iter().filter(is_a_step).collect();
        let numbers = lacking.iter().filter(|number| matches!(number.kind, ExprKind::Int(2..)));
        let numbers = numbers.take(MOST_NUMBERS).map(quote).collect();
        Self { collections, tallies, flags, numbers, uncalled: uncalled.collect(), own }
    }

    /// Those that can be written with these variables, the likeliest first.
    pub(super) fn with(&self, variables: &[Expr], is_in_function: bool) -> Vec<Line> {
        let names: Vec<String> = variables.iter().map(quote).collect();
        let of_sort = |is_it: &dyn Fn(&String) -> bool| {
            Vec::from_iter(names.iter().filter(|name| is_it(name)).take(MOST_VARIABLES).cloned())
        };
        let plain = of_sort(&|name| !self.collections.contains(name) && !self.flags.contains(name));
        let sorts = [
            ("$n", plain.clone()),
            ("$m", plain.clone()),
            ("$o", [plain, vec!["self".into()]].concat()),
            ("$k", self.numbers.clone()),
            ("$f", of_sort(&|name| self.flags.contains(name))),
            ("$d", of_sort(&|name| self.collections.contains(name) && !self.tallies.contains(name))),
            ("$c", of_sort(&|name| self.collections.contains(name))),
        ];
        let spelled = |pattern: &str, rank| {
            let mut texts = vec![pattern.to_string()];
            for (mark, names) in sorts.iter().filter(|(mark, _)| pattern.contains(mark)) {
                texts =
                    texts.iter().flat_map(|text| names.iter().map(|name| text.replace(mark, name))).collect();
            }
            texts.into_iter().filter_map(move |text| {
                Some(Line { statement: parse(&text).ok()?.pop()?, words: format!("`{text}`"), rank })
            })
        };
        let mut lines: Vec<Line> = spelled(SHUFFLE, Rank::Common).collect();
        lines.extend(self.uncalled.iter().flat_map(|pattern| spelled(pattern, Rank::Rare)));
        let returns = RETURNS.into_iter().filter(|_| is_in_function);
        lines.extend(returns.flat_map(|pattern| spelled(pattern, Rank::Rare)));
        lines.extend(USUAL.into_iter().flat_map(|pattern| spelled(pattern, Rank::Remote)));
        lines.extend(self.own.iter().flat_map(|own| self.copies(own, variables)));
        let mut seen = FxHashSet::default();
        lines.retain(|line| {
            let statement = on_line(&line.statement, 0);
            let is_idle = matches!(statement.expressions()[..], [one, other] if one == other);
            !is_idle && !sets_a_constant(&statement) && seen.insert(format!("{statement:?}"))
        });
        lines
    }

    /// The line itself, and the line with another variable in place of the one that it changes.
    fn copies(&self, own: &Stmt, variables: &[Expr]) -> Vec<Line> {
        let Some(changed) = changed(own).map(quote) else { return Vec::new() };
        if variables.iter().all(|variable| quote(variable) != changed) {
            return Vec::new();
        }
        let is_alike =
            |other: &&Expr| self.collections.contains(&quote(other)) == self.collections.contains(&changed);
        let copy = |other: &Expr| {
            let mut statement = own.clone();
            for expr in statement.expressions_mut() {
                rename(expr, &changed, other);
            }
            let words = match quote(other) {
                name if name == changed => format!("a copy of line {}", own.line),
                name => format!("a copy of line {}, for `{name}`,", own.line),
            };
            Line { statement, words, rank: Rank::Remote }
        };
        variables.iter().filter(is_alike).take(MOST_VARIABLES).map(copy).collect()
    }
}

impl Line {
    /// This line at each place in a block, and in place of each line that sets the same variable.
    pub(super) fn proposals(&self, block: &[Stmt], parent: Option<&Stmt>) -> Proposals {
        let mut found = Vec::new();
        let mut propose = |line, range, place: &str| {
            let change = format!("{} {place}", self.words);
            let with = vec![on_line(&self.statement, line)];
            found.push((line, range, Proposal { rank: self.rank, kind: NEW_LINE, change, with }));
        };
        let is_a_step = |one: &Stmt| {
            !is_only_for_show(one) && !matches!(one.kind, StmtKind::Function(_) | StmtKind::Class(_))
        };
        let returns = matches!(self.statement.kind, StmtKind::Return(_));
        let last = block.iter().rposition(is_a_step);
        match (block.iter().position(is_a_step), parent) {
            (Some(first), Some(_)) if !returns => {
                propose(block[first].line, first..first, "before this line")
            }
            (None, Some(parent @ Stmt { kind: StmtKind::If { .. }, .. })) if block.is_empty() => {
                propose(parent.last_line, 0..0, "in an `else` after this line");
            }
            _ => {}
        }
        for (place, own) in block.iter().enumerate().filter(|(_, own)| is_a_step(own)) {
            let goes_on = !matches!(own.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue);
            if goes_on && (!returns || Some(place) == last) {
                let is_plain = own.blocks().is_empty();
                let after = if is_plain { "after this line" } else { "after the block that ends here" };
                propose(own.last_line, place + 1..place + 1, after);
            }
            if changed(own).is_some() && changed(own).map(quote) == changed(&self.statement).map(quote) {
                propose(own.line, place..place + 1, "in place of this line");
            }
        }
        found
    }
}

/// The variable that a statement sets, sets an item of, or calls a method of.
pub(super) fn changed(statement: &Stmt) -> Option<&Expr> {
    let target = match &statement.kind {
        StmtKind::Assign { targets, .. } => targets.first()?,
        StmtKind::AugAssign { target, .. } => target,
        StmtKind::Expr(Expr { kind: ExprKind::Call { function, .. }, .. }) => {
            let ExprKind::Attribute(owner, _) = &function.kind else { return None };
            owner
        }
        _ => return None,
    };
    Some(if let ExprKind::Subscript(owner, _) = &target.kind { owner } else { target })
}

fn sets_a_constant(statement: &Stmt) -> bool {
    let name = changed(statement).and_then(Expr::as_name);
    name.is_some_and(|name| name.len() > 1 && !name.contains(char::is_lowercase))
}

fn rename(expr: &mut Expr, old: &str, new: &Expr) {
    if matches!(expr.kind, ExprKind::Name(_) | ExprKind::Attribute(..)) && quote(expr) == old {
        *expr = new.clone();
        return;
    }
    for child in expr.children_mut() {
        rename(child, old, new);
    }
}

fn is_collection(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::List(_) | ExprKind::Set(_) | ExprKind::Dict(_) | ExprKind::Comprehension(_) => true,
        ExprKind::Binary(left, BinaryOp::Add | BinaryOp::Mul, _) => is_collection(left),
        _ => called(value).is_some_and(|name| MAKE_COLLECTIONS.contains(&name)),
    }
}
