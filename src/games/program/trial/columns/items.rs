//! What one trial's item of a column is, for the ways in which NumPy works on all of them at once.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::super::names::base;
use super::super::syntax::{
    as_call, as_method_call, call, call_method, contains, evaluated, int, is_same, name, running, subscript,
};
use crate::python::ast::{BinaryOp, CompareOp, Expr, ExprKind, Stmt, StmtKind, UnaryOp};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Value {
        is_boolean: bool,
    },
    /// Each trial has an array, which lies along this axis.
    Row {
        axis: i64,
    },
    /// A plain list, on which operators do not work item by item.
    Listed,
}

const NUMBER: Shape = Shape::Value { is_boolean: false };
const TRUTH: Shape = Shape::Value { is_boolean: true };

/// The keyword that has the size of a draw, and its place among the arguments.
fn size_parameter(function: &str) -> Option<(&'static str, usize)> {
    Some(match function {
        "random" | "random_sample" | "rand" => ("size", 0),
        "choice" | "exponential" => ("size", 1),
        "randint" | "integers" | "binomial" | "uniform" | "normal" => ("size", 2),
        "choices" => ("k", usize::MAX),
        _ => return None,
    })
}

/// The one or two sizes of an array of independent draws. `defined` has the file's own functions.
pub(super) fn dimensions<'a>(expr: &'a Expr, defined: &BTreeSet<&str>) -> Option<Vec<&'a Expr>> {
    let (function, arguments) = as_call(expr).filter(|(function, _)| !defined.contains(function))?;
    let ExprKind::Call { keywords, .. } = &expr.kind else { return None };
    let keyword =
        |wanted| keywords.iter().find(|(given, _)| given.as_deref() == Some(wanted)).map(|pair| &pair.1);
    let (size, place) = size_parameter(function)?;
    let replace = keyword("replace").or(arguments.get(2).filter(|_| function == "choice"));
    if replace.is_some_and(|replace| replace.kind != ExprKind::Bool(true)) {
        return None;
    }
    let size = keyword(size).or(arguments.get(place))?;
    let sizes: Vec<&Expr> = match &size.kind {
        _ if function == "rand" => arguments.iter().collect(),
        ExprKind::Tuple(sizes) | ExprKind::List(sizes) => sizes.iter().collect(),
        _ => vec![size],
    };
    Some(sizes).filter(|sizes| matches!(sizes.len(), 1 | 2))
}

pub(super) struct Columns<'a> {
    /// The number of trials.
    pub(super) count: &'a Expr,
    defined: &'a BTreeSet<&'a str>,
    shapes: FxHashMap<&'a str, Shape>,
    /// The variables that get their values after the loop, which a trial therefore cannot use.
    pub(super) later: BTreeSet<&'a str>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(count: &'a Expr, defined: &'a BTreeSet<&'a str>) -> Self {
        Self { count, defined, shapes: FxHashMap::default(), later: BTreeSet::new() }
    }

    pub(super) fn forget(&mut self, variable: &'a str) {
        self.shapes.remove(variable);
        self.later.insert(variable);
    }

    pub(super) fn has_column(&self, expr: &Expr) -> bool {
        contains(expr, &|part| part.as_name().is_some_and(|variable| self.shapes.contains_key(variable)))
    }

    pub(super) fn draws(&self, expr: &Expr) -> bool {
        contains(expr, &|part| dimensions(part, self.defined).is_some())
    }

    pub(super) fn calls_own(&self, statement: &Stmt) -> bool {
        let expressions = running(std::slice::from_ref(statement)).into_iter().flat_map(evaluated);
        expressions.filter_map(as_call).any(|(function, _)| self.defined.contains(base(function)))
    }

    /// Whether it is known before the loop, and the same for every trial.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        let varies = |part: &Expr| match &part.kind {
            ExprKind::Name(variable) => self.later.contains(variable.as_str()),
            ExprKind::Call { .. } => {
                !matches!(as_call(part), Some(("range" | "arange" | "list" | "len" | "int" | "array", _)))
            }
            _ => false,
        };
        !self.has_column(expr) && !contains(expr, &varies)
    }

    /// The variable and its item, if the statement gives a variable a column.
    pub(super) fn assigned(&mut self, statement: &'a Stmt) -> Option<(&'a str, Expr)> {
        let (variable, (item, shape)) = match &statement.kind {
            // Two names for one array would not stay alike.
            StmtKind::Assign { targets, value } if targets.len() == 1 && value.as_name().is_none() => {
                (targets[0].as_name()?, self.item(value)?)
            }
            StmtKind::AugAssign { target, op, value } if self.has_column(target) => {
                (target.as_name()?, self.binary(target, *op, value)?)
            }
            _ => return None,
        };
        self.later.remove(variable);
        self.shapes.insert(variable, shape);
        Some((variable, item))
    }

    /// One trial's item, if the expression is a column.
    pub(super) fn item(&self, expr: &Expr) -> Option<(Expr, Shape)> {
        let like = |kind| Expr::new(expr.line, kind);
        match &expr.kind {
            ExprKind::Name(variable) => Some((expr.clone(), *self.shapes.get(variable.as_str())?)),
            ExprKind::Binary(left, op, right) => self.binary(left, *op, right),
            ExprKind::Compare(left, rest) => {
                let [(op, right)] = &rest[..] else { return None };
                let is_elementwise =
                    !matches!(op, CompareOp::Is | CompareOp::IsNot | CompareOp::In | CompareOp::NotIn);
                let ([left, right], shape) = self.together([left, right]).filter(|_| is_elementwise)?;
                let shape = if shape == NUMBER { TRUTH } else { shape };
                Some((like(ExprKind::Compare(Box::new(left), vec![(*op, right)])), shape))
            }
            ExprKind::Unary(op, operand) => {
                let ([operand], shape) = self.together([operand]).filter(|_| *op != UnaryOp::Not)?;
                let op = if (*op, shape) == (UnaryOp::Invert, TRUTH) { UnaryOp::Not } else { *op };
                Some((like(ExprKind::Unary(op, Box::new(operand))), shape))
            }
            ExprKind::Subscript(rows, at) => self.part(rows, at),
            ExprKind::Call { keywords, .. } => match dimensions(expr, self.defined) {
                Some(sizes) => self.draw(expr, &sizes),
                None if keywords.is_empty() => self.elementwise(expr),
                None => self.along_rows(expr),
            },
            _ => None,
        }
    }

    /// The items of operands that are columns of one shape, or else fixed.
    fn together<const N: usize>(&self, operands: [&Expr; N]) -> Option<([Expr; N], Shape)> {
        let mut shape = None;
        let mut items = Vec::new();
        for operand in operands {
            let Some((item, own)) = self.item(operand) else {
                items.push(Some(operand.clone()).filter(|operand| self.is_fixed(operand))?);
                continue;
            };
            shape = Some(match (shape.unwrap_or(own), own) {
                (_, Shape::Listed) => return None,
                (earlier, own) if earlier == own => own,
                (Shape::Value { .. }, Shape::Value { .. }) => NUMBER,
                _ => return None,
            });
            items.push(item);
        }
        Some((items.try_into().ok()?, shape?))
    }

    fn binary(&self, left: &Expr, op: BinaryOp, right: &Expr) -> Option<(Expr, Shape)> {
        use BinaryOp::*;
        let is_logical = matches!(op, BitAnd | BitOr | BitXor);
        // Where Python raises for an item, NumPy goes on.
        let is_alike = is_logical || matches!(op, Add | Sub | Mul) || op != MatMul && self.is_fixed(right);
        let ([one, other], shape) = self.together([left, right]).filter(|_| is_alike)?;
        let shape = if shape == TRUTH && !is_logical { NUMBER } else { shape };
        Some((Expr::new(left.line, ExprKind::Binary(Box::new(one), op, Box::new(other))), shape))
    }

    /// The same draw, of one item or one row. It stays an array, so that its numbers are known for NumPy's.
    fn draw(&self, expr: &Expr, sizes: &[&Expr]) -> Option<(Expr, Shape)> {
        let trials = sizes.iter().position(|size| is_same(size, self.count))?;
        let size = if sizes.len() == 2 { sizes[1 - trials].clone() } else { int(1) };
        let function = as_call(expr)?.0;
        let (keyword, place) = size_parameter(function)?;
        let mut single = expr.clone();
        let ExprKind::Call { arguments, keywords, .. } = &mut single.kind else { return None };
        if function == "rand" {
            arguments.truncate(1);
        }
        let named = keywords.iter_mut().find(|(given, _)| given.as_deref() == Some(keyword));
        *named.map(|pair| &mut pair.1).or(arguments.get_mut(place))? = size;
        if !arguments.iter().chain(keywords.iter().map(|pair| &pair.1)).all(|given| self.is_fixed(given)) {
            return None;
        }
        Some(match sizes.len() {
            2 => (single, Shape::Row { axis: 1 - trials as i64 }),
            _ => (subscript(single, int(0)), if function == "choices" { Shape::Listed } else { NUMBER }),
        })
    }

    /// `rolls[:, 0]` and `rolls[:, 1:]`, or `rolls[0]` where each trial lies down the array.
    fn part(&self, rows: &Expr, at: &Expr) -> Option<(Expr, Shape)> {
        let (row, shape @ Shape::Row { axis }) = self.item(rows)? else { return None };
        let is_all =
            |part: &Expr| matches!(part.kind, ExprKind::Slice { lower: None, upper: None, step: None });
        let within = match &at.kind {
            ExprKind::Tuple(parts) if parts.len() == 2 && is_all(&parts[1 - axis as usize]) => {
                &parts[axis as usize]
            }
            _ if axis == 0 => at,
            _ => return None,
        };
        let shape = match within.kind {
            ExprKind::Int(_) => NUMBER,
            ExprKind::Slice { .. } if self.is_fixed(within) => shape,
            _ => return None,
        };
        Some((subscript(row, within.clone()), shape))
    }

    /// `rolls.sum(axis=1)`, `np.sort(rolls, axis=1)` and the like.
    fn along_rows(&self, expr: &Expr) -> Option<(Expr, Shape)> {
        let (receiver, method, arguments) = as_method_call(expr)?;
        let ExprKind::Call { keywords, .. } = &expr.kind else { return None };
        let [(Some(keyword), Expr { kind: ExprKind::Int(along @ -2..2), .. })] = &keywords[..] else {
            return None;
        };
        let (row, shape @ Shape::Row { axis }) = self.item(arguments.first().unwrap_or(receiver))? else {
            return None;
        };
        let shape = match method {
            _ if keyword != "axis" || along.rem_euclid(2) != axis || arguments.len() > 1 => return None,
            "sum" | "max" | "min" | "mean" | "argmax" | "argmin" | "count_nonzero" => NUMBER,
            "any" | "all" => TRUTH,
            "cumsum" => shape,
            "sort" if arguments.len() == 1 => shape,
            _ => return None,
        };
        Some(match arguments {
            [] => (call_method(row, method, Vec::new()), shape),
            _ => (call_method(receiver.clone(), method, vec![row]), shape),
        })
    }

    /// NumPy's functions that work on each item.
    fn elementwise(&self, expr: &Expr) -> Option<(Expr, Shape)> {
        let like = |kind| Expr::new(expr.line, kind);
        let builtin = |function, arguments| call(name(expr.line, function), arguments);
        let (function, arguments) = as_call(expr).filter(|(function, _)| !self.defined.contains(function))?;
        let (item, shape) = match (function, arguments) {
            ("abs", [value]) => {
                return self.together([value]).map(|(items, shape)| (builtin("abs", items.into()), shape));
            }
            ("maximum" | "minimum", [one, other]) => self
                .together([one, other])
                .map(|(items, shape)| (builtin(&function[..3], items.into()), shape))?,
            ("logical_and" | "logical_or", [one, other]) => {
                let (items, shape) = self.together([one, other])?;
                let truths = items.map(|item| builtin("bool", vec![item])).into();
                let joined =
                    if function == "logical_or" { ExprKind::Or(truths) } else { ExprKind::And(truths) };
                (like(joined), if shape == NUMBER { TRUTH } else { shape })
            }
            ("where", [test, chosen, other]) => {
                let (items, shape) = self.together([test, chosen, other])?;
                let [test, body, orelse] = items.map(Box::new);
                (like(ExprKind::If { test, body, orelse }), if shape == TRUTH { NUMBER } else { shape })
            }
            ("astype", [kind]) if kind.as_name() == Some("int") => {
                let (items, shape) = self.together([as_method_call(expr)?.0])?;
                (builtin("int", items.into()), if shape == TRUTH { NUMBER } else { shape })
            }
            _ => return None,
        };
        matches!(shape, Shape::Value { .. }).then_some((item, shape))
    }
}
