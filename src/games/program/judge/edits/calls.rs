//! Edits of calls: the wrong function, a wrong bound, and an argument that is missing or out of order.

use super::expressions::{Proposals, off_by_one, rewrite, swap};
use super::proposal::{Proposal, Rank, called};
use crate::games::program::trial::{is_literal, quote};
use crate::python::ast::{BinaryOp, Expr, ExprKind};

/// Functions that are taken for one another.
const ALIKE: [&[&str]; 8] = [
    &["min", "max", "sum", "len"],
    &["any", "all"],
    &["randint", "randrange"],
    &["floor", "ceil"],
    &["int", "round"],
    &["startswith", "endswith"],
    &["append", "extend", "remove"],
    &["count", "index"],
];
/// Functions whose arguments are bounds.
const BOUNDED: [&str; 4] = ["range", "randrange", "randint", "integers"];
/// Keywords that get forgotten, each with the functions that take it.
const FORGOTTEN: [(&str, bool, &[&str]); 2] =
    [("reverse", true, &["sorted", "sort"]), ("replace", false, &["choice"])];
/// Draws that are even if their weights are forgotten, each with the keyword for them.
const WEIGHTED: [(&str, &str); 2] = [("choices", "weights"), ("choice", "p")];

#[derive(Clone)]
struct Call {
    function: Expr,
    arguments: Vec<Expr>,
    keywords: Vec<(Option<String>, Expr)>,
}

impl Call {
    fn with(&self, change: impl FnOnce(&mut Self)) -> ExprKind {
        let mut changed = self.clone();
        change(&mut changed);
        let Self { function, arguments, keywords } = changed;
        ExprKind::Call { function: Box::new(function), arguments, keywords }
    }

    fn rename(&mut self, name: &str) {
        if let ExprKind::Name(own) | ExprKind::Attribute(_, own) = &mut self.function.kind {
            *own = name.into();
        }
    }
}

pub(super) fn proposals(expr: &Expr, variables: &[Expr]) -> Proposals {
    let (ExprKind::Call { function, arguments, keywords }, Some(name)) = (&expr.kind, called(expr)) else {
        return Vec::new();
    };
    let call =
        Call { function: (**function).clone(), arguments: arguments.clone(), keywords: keywords.clone() };
    let mut proposals = Vec::new();
    for &other in ALIKE
        .iter()
        .filter(|alike| alike.contains(&name))
        .flat_map(|alike| *alike)
        .filter(|&&other| other != name)
    {
        proposals.push(swap(Rank::Common, "a function", [other, name], call.with(|call| call.rename(other))));
    }
    if BOUNDED.contains(&name) {
        proposals.extend(bounds(expr, &call));
    }
    if ["randrange", "randint", "int"].contains(&name) {
        proposals.extend(off_by_one(expr).map(|with| rewrite(Rank::Rare, "a value", expr, with)));
    }
    for second in 1..arguments.len() {
        let swapped = call.with(|call| call.arguments.swap(second - 1, second));
        proposals.push(rewrite(Rank::Rare, "an order", expr, swapped));
    }
    if let [only] = &arguments[..] {
        proposals.push(rewrite(Rank::Remote, "a function", expr, only.kind.clone()));
    }
    proposals.extend(replacement(expr, &call, name));
    let mut propose =
        |rank, change, with| proposals.push(Proposal { rank, kind: "an argument", change, with });
    for (keyword, truth, _) in FORGOTTEN.iter().filter(|(.., functions)| functions.contains(&name)) {
        let value = Expr::new(expr.line, ExprKind::Bool(*truth));
        let change = format!("`{keyword}={}` added", quote(&value));
        propose(Rank::Common, change, call.with(|call| call.keywords.push((Some((*keyword).into()), value))));
    }
    for (_, keyword) in WEIGHTED.iter().filter(|(function, _)| *function == name && arguments.len() == 1) {
        for weights in variables {
            let change = format!("`{keyword}={}` added", quote(weights));
            propose(
                Rank::Remote,
                change,
                call.with(|call| call.keywords.push((Some((*keyword).into()), weights.clone()))),
            );
        }
    }
    for (place, keyword) in
        keywords.iter().enumerate().filter_map(|(place, (keyword, _))| Some((place, keyword.as_ref()?)))
    {
        propose(
            Rank::Rare,
            format!("`{keyword}` left out"),
            call.with(|call| _ = call.keywords.remove(place)),
        );
    }
    proposals
}

/// A value that should have gone through a function.
pub(super) fn wrapped(expr: &Expr, function: &str) -> Proposal<ExprKind> {
    let function = Box::new(Expr::new(expr.line, ExprKind::Name(function.into())));
    let with = ExprKind::Call { function, arguments: vec![expr.clone()], keywords: Vec::new() };
    rewrite(Rank::Remote, "a function", expr, with)
}

fn bounds(expr: &Expr, call: &Call) -> Proposals {
    let number = |number| Expr::new(expr.line, ExprKind::Int(number));
    let mut options = Vec::new();
    for (place, bound) in call.arguments.iter().enumerate().filter(|(_, bound)| !is_literal(bound)) {
        options.extend(off_by_one(bound).map(|moved| call.with(|call| call.arguments[place].kind = moved)));
    }
    match Vec::from_iter(call.arguments.iter().map(|bound| &bound.kind))[..] {
        [_] => options.push(call.with(|call| call.arguments.insert(0, number(1)))),
        // One draw from 2 to 12 is not two dice.
        [&ExprKind::Int(2), &ExprKind::Int(top)] => {
            let die = call.with(|call| call.arguments = vec![number(1), number(top / 2 + top % 2)]);
            let die = || Box::new(Expr::new(expr.line, die.clone()));
            options.push(ExprKind::Binary(die(), BinaryOp::Add, die()));
        }
        [&ExprKind::Int(1), _] => options.push(call.with(|call| call.arguments[0] = number(0))),
        _ => {}
    }
    options.into_iter().map(|with| rewrite(Rank::Common, "a bound", expr, with)).collect()
}

/// Drawing with replacement where it should be without, or the other way round.
fn replacement(expr: &Expr, call: &Call, name: &str) -> Option<Proposal<ExprKind>> {
    let with = match (name, &call.arguments[..], &call.keywords[..]) {
        ("choices", [_], [_]) => call.with(|call| call.rename("sample")),
        ("sample", [_, _], []) => call.with(|call| {
            call.rename("choices");
            call.keywords.extend(call.arguments.pop().map(|count| (Some("k".into()), count)));
        }),
        ("choice", [deck], []) => call.with(|call| {
            call.function.kind = ExprKind::Attribute(Box::new(deck.clone()), "pop".into());
            call.arguments.clear();
        }),
        _ => return None,
    };
    Some(rewrite(Rank::Common, "a function", expr, with))
}
