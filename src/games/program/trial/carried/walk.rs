//! The state of a walk through a block: the places that have surely been written, and what was read before
//! that.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::super::flow::{Cell, CellId, Cells, Flow, Objects};
use super::super::names::is_local;
use super::super::syntax::Node;
use crate::python::ast::{Expr, ExprKind, Function, Stmt};

/// Begins the name of the present item of a `for`.
pub(super) const EACH: &str = "<each>";

/// The places that have surely been written, such as `game.square`. There are none where play cannot come.
pub(super) type Written = Option<BTreeSet<String>>;

pub(super) fn meet(one: Written, other: Written) -> Written {
    match (one, other) {
        (Some(one), Some(other)) => Some(&one & &other),
        (one, other) => one.or(other),
    }
}

#[derive(Default)]
pub(crate) struct Lifetimes<'a> {
    /// What must be set up before the block.
    pub(crate) needed: Cells,
    /// Each with an expression that reads it.
    pub(crate) exposed: BTreeMap<CellId, &'a Expr>,
    pub(crate) carried: Cells,
    pub(crate) writers: FxHashMap<CellId, Vec<&'a Stmt>>,
    /// The variables that the block surely assigns.
    pub(crate) assigned: Cells,
    /// For each expression, the places that it may stand for. `None` is one that may differ from run to run.
    pub(crate) places: FxHashMap<Node<'a, Expr>, BTreeSet<Option<String>>>,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) function: Option<Node<'a, Function>>,
    /// The place and the objects of each parameter that is never assigned.
    pub(super) parameters: FxHashMap<&'a str, (Option<String>, Objects)>,
    pub(super) at_return: Written,
    pub(super) at_break: Vec<Written>,
}

pub(super) struct Walk<'f, 'a> {
    pub(super) flow: &'f Flow<'a>,
    pub(super) changing: Cells,
    pub(super) found: Lifetimes<'a>,
    pub(super) shuffled: BTreeMap<CellId, &'a Expr>,
    pub(super) written: Written,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) statement: Option<&'a Stmt>,
    pub(super) steps: usize,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the block itself has a frame")
    }

    pub(super) fn parameter(&self, expr: &Expr) -> Option<&(Option<String>, Objects)> {
        self.frames.last()?.parameters.get(expr.as_name()?)
    }

    /// The objects that the expression may give in this call.
    pub(super) fn objects(&self, expr: &'a Expr) -> Objects {
        self.parameter(expr).map_or(self.flow.values(expr), |(_, objects)| objects).clone()
    }

    /// A name for the object, if the expression gives the same one all through the block.
    pub(super) fn object(&self, expr: &'a Expr) -> Option<String> {
        if let Some((place, _)) = self.parameter(expr) {
            return place.clone();
        }
        let holders = self.flow.at(expr).reads.iter().filter(|&&cell| {
            self.flow.cell(cell).owner().is_none_or(|owner| !self.flow.values(expr).contains(&owner))
        });
        let mut holders: Vec<&CellId> = holders.collect();
        if let ExprKind::Subscript(container, _) = &expr.kind {
            holders.extend(&self.flow.at(container).reads);
        }
        let is_steady = holders.into_iter().all(|cell| !self.changing.contains(cell));
        self.place(expr).filter(|_| is_steady && expr.as_name().is_none_or(|name| !is_local(name)))
    }

    /// A name for the variable, attribute or item itself.
    pub(super) fn place(&self, expr: &'a Expr) -> Option<String> {
        match &expr.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Attribute(owner, name) => Some(format!("{}.{name}", self.object(owner)?)),
            ExprKind::Subscript(owner, key) => match &key.kind {
                ExprKind::Str(key) => Some(format!("{}['{key}']", self.object(owner)?)),
                ExprKind::Int(index @ 0..) => Some(format!("{}[{index}]", self.object(owner)?)),
                ExprKind::Slice { lower: None, upper: None, step: None } => self.items(owner),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn items(&self, expr: &'a Expr) -> Option<String> {
        Some(format!("{}[]", self.object(expr)?))
    }

    pub(super) fn is_written(&self, place: Option<String>) -> bool {
        self.written.as_ref().is_none_or(|written| place.is_some_and(|place| written.contains(&place)))
    }

    pub(super) fn mark(&mut self, place: Option<String>) {
        self.written.iter_mut().for_each(|written| written.extend(place.clone()));
    }

    /// `self.wins` is not the attribute of any other object for which the method is called.
    pub(super) fn concerns(&self, expr: &'a Expr, cell: CellId) -> bool {
        let (ExprKind::Attribute(owner, _), Cell::Attribute(object, _)) = (&expr.kind, self.flow.cell(cell))
        else {
            return true;
        };
        self.flow.shape(*object).is_none()
            || self.parameter(owner).is_none_or(|(_, objects)| objects.contains(object))
    }

    pub(super) fn read(&mut self, expr: &'a Expr) {
        for &cell in &self.flow.at(expr).reads {
            let is_fresh = match (self.flow.cell(cell), &expr.kind) {
                (Cell::Variable(name), _) => self.is_written(Some(name.clone())),
                (Cell::Item(owner, _), _) if self.flow.values(expr).contains(owner) => {
                    self.is_written(self.items(expr))
                }
                (Cell::Attribute(owner, name), ExprKind::Attribute(_, own)) if name == own => {
                    self.is_written(self.place(expr)) || self.is_written(Some(format!("#{owner}.{name}")))
                }
                (Cell::Item(owner, _), ExprKind::Subscript(container, _))
                    if self.flow.values(container).contains(owner) =>
                {
                    self.is_written(self.place(expr)) || self.is_written(self.items(container))
                }
                _ => self.written.is_none(),
            };
            if !is_fresh && self.concerns(expr, cell) {
                self.found.needed.insert(cell);
                self.found.exposed.entry(cell).or_insert(expr);
            }
        }
    }

    pub(super) fn write(&mut self, cells: impl IntoIterator<Item = CellId>, statement: Option<&'a Stmt>) {
        for cell in cells {
            self.found.writers.entry(cell).or_default().extend(statement);
        }
    }

    /// Goes through something that may not run.
    pub(super) fn perhaps(&mut self, walk: impl FnOnce(&mut Self)) -> Written {
        let before = self.written.clone();
        walk(self);
        std::mem::replace(&mut self.written, before)
    }
}
