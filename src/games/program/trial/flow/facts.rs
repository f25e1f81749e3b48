//! What each part of a program may read, change and call.
//!
//! Values are followed as [`Object`]s, one for each place in the source that makes one, and are kept in
//! [`Cell`]s. Every set here may hold too much, but never too little.

use std::collections::BTreeSet;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::library::Role;
use super::super::syntax::{Node, arguments_of, evaluated, operands, running};
use crate::python::ast::{Class, Expr, ExprKind, Function, Stmt};

pub(crate) type ObjectId = usize;
/// Cells are numbered in the order in which the program first touches them.
pub(crate) type CellId = usize;
pub(crate) type Objects = BTreeSet<ObjectId>;
pub(crate) type Cells = BTreeSet<CellId>;

/// The attribute that holds an instance's class, or a class's bases.
pub(super) const CLASS: &str = "<class>";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Object<'a> {
    Made(Node<'a, Expr>, Shape),
    Function(Node<'a, Function>),
    /// A function with its `self`.
    Method(Node<'a, Function>, ObjectId),
    /// A built-in method with its collection.
    Builtin(&'a str, ObjectId),
    Class(Node<'a, Class>),
    /// A module beside the file, by its tag.
    Module(&'a str),
    /// Anything else that is imported or built in, by its path.
    External(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// A list or a dict that is written out, and raises for a key that it lacks.
    Plain,
    Tuple,
    /// An iterator, which reading uses up.
    Lazy,
    /// A `defaultdict`, which reading may add to.
    Inserting,
    Instance,
    /// The result of a library, which may be an array, whose slices share its items.
    Array,
    Other,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Cell<'a> {
    Variable(String),
    Attribute(ObjectId, &'a str),
    /// The item under a constant string or at a place in a tuple, or with no key all the others.
    Item(ObjectId, Option<String>),
    Result(Node<'a, Function>),
}

impl Cell<'_> {
    pub(crate) fn owner(&self) -> Option<ObjectId> {
        match self {
            Self::Attribute(owner, _) | Self::Item(owner, _) => Some(*owner),
            Self::Variable(_) | Self::Result(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Callee<'a> {
    pub(crate) function: Node<'a, Function>,
    pub(crate) receiver: Option<ObjectId>,
    pub(crate) manner: Manner,
}

impl Callee<'_> {
    /// Each parameter's argument at this site, if the site spells them out.
    pub(crate) fn arguments<'e>(&self, site: &'e Expr) -> Option<Vec<Option<&'e Expr>>> {
        let skipped = usize::from(self.receiver.is_some());
        arguments_of(self.function.0, site, skipped).filter(|_| self.manner != Manner::Implicit)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// The expression is the call, and has its arguments.
    Direct,
    /// The same, for the `__init__` of a new object.
    Construct,
    /// Python or a library calls it, as it does a `key` or an `__eq__`, any number of times.
    Implicit,
}

/// What one node does itself, or several together.
#[derive(Clone, Default)]
pub(crate) struct Effects<'a> {
    pub(crate) reads: Cells,
    pub(crate) writes: Cells,
    pub(crate) callees: Vec<Callee<'a>>,
    /// The roles of the library functions that it calls.
    pub(crate) roles: Vec<Role>,
    pub(crate) draws: bool,
    /// It needs a prompt's answer, a command-line argument or a missing value.
    pub(crate) asks: bool,
}

impl<'a> Effects<'a> {
    pub(crate) fn add(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        for &callee in &other.callees {
            self.add_callee(callee);
        }
        for &role in &other.roles {
            self.add_role(role);
        }
        self.draws |= other.draws;
        self.asks |= other.asks;
    }

    pub(super) fn add_callee(&mut self, callee: Callee<'a>) {
        if !self.callees.contains(&callee) {
            self.callees.push(callee);
        }
    }

    pub(super) fn add_role(&mut self, role: Role) {
        if !self.has(role) {
            self.roles.push(role);
        }
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site<'a> {
    Expr(Node<'a, Expr>),
    Stmt(Node<'a, Stmt>),
}

/// Numbers things in the order in which they come.
pub(super) struct Numbered<T> {
    pub(super) all: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { all: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub(super) fn number(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.all.push(thing.clone());
            self.all.len() - 1
        })
    }

    pub(super) fn find(&self, thing: &T) -> Option<usize> {
        self.numbers.get(thing).copied()
    }
}

#[derive(Default)]
pub(crate) struct Flow<'a> {
    pub(super) objects: Numbered<Object<'a>>,
    pub(super) cells: Numbered<Cell<'a>>,
    pub(super) held: FxHashMap<CellId, Objects>,
    /// The attributes and items of each object.
    pub(super) parts: FxHashMap<ObjectId, Cells>,
    pub(super) values: FxHashMap<Node<'a, Expr>, Objects>,
    pub(super) effects: FxHashMap<Site<'a>, Effects<'a>>,
    /// The functions of the modules beside the file.
    pub(super) beside: FxHashSet<Node<'a, Function>>,
    /// The expressions that the set-up evaluates once.
    pub(super) once: FxHashSet<Node<'a, Expr>>,
    /// The expressions whose every result goes into a list, each with that list.
    pub(super) listed: FxHashMap<Node<'a, Expr>, &'a Expr>,
    nothing: Effects<'a>,
    no_objects: Objects,
}

impl<'a> Flow<'a> {
    pub(crate) fn object(&self, object: ObjectId) -> &Object<'a> {
        &self.objects.all[object]
    }

    pub(crate) fn cell(&self, cell: CellId) -> &Cell<'a> {
        &self.cells.all[cell]
    }

    pub(crate) fn variable(&self, name: &str) -> Option<CellId> {
        self.cells.find(&Cell::Variable(name.into()))
    }

    pub(crate) fn item(&self, container: ObjectId, key: &str) -> Option<CellId> {
        self.cells.find(&Cell::Item(container, Some(key.into())))
    }

    pub(crate) fn is_in_main_file(&self, function: &'a Function) -> bool {
        !self.beside.contains(&Node(function))
    }

    pub(crate) fn variable_name(&self, cell: CellId) -> Option<&str> {
        if let Cell::Variable(name) = self.cell(cell) { Some(name) } else { None }
    }

    pub(crate) fn held(&self, cell: CellId) -> &Objects {
        self.held.get(&cell).unwrap_or(&self.no_objects)
    }

    pub(crate) fn parts(&self, object: ObjectId) -> impl Iterator<Item = CellId> {
        self.parts.get(&object).into_iter().flatten().copied()
    }

    /// The objects that an expression may give. Numbers and strings are not objects.
    pub(crate) fn values(&self, expr: &'a Expr) -> &Objects {
        self.values.get(&Node(expr)).unwrap_or(&self.no_objects)
    }

    pub(crate) fn shape(&self, object: ObjectId) -> Option<Shape> {
        if let Object::Made(_, shape) = self.object(object) { Some(*shape) } else { None }
    }

    /// Whether the object stands for no more than one of Python's.
    pub(crate) fn is_single(&self, object: ObjectId) -> bool {
        matches!(self.object(object), Object::Made(maker, _) if self.once.contains(maker))
    }

    /// The objects that are surely among the items of a list, with all of Python's that they stand for.
    pub(crate) fn members(&self, list: &'a Expr, objects_of: &impl Fn(&'a Expr) -> Objects) -> Objects {
        let Some(&whole) = objects_of(list).first().filter(|_| objects_of(list).len() == 1) else {
            return Objects::new();
        };
        let Object::Made(maker, _) = self.object(whole) else { return Objects::new() };
        let mut members = Objects::new();
        let is_written_out = Node(list) == *maker;
        if !is_written_out && !self.is_single(whole) {
            return members;
        }
        if let ExprKind::List(items) | ExprKind::Tuple(items) = &maker.0.kind {
            let values = items
                .iter()
                .map(|item| if is_written_out { objects_of(item) } else { self.values(item).clone() });
            members.extend(
                values.filter(|values| values.len() == 1).flatten().filter(|&one| self.is_single(one)),
            );
        }
        let is_listed = |held: &ObjectId| match self.object(*held) {
            Object::Made(maker, _) => {
                self.listed.get(maker).is_some_and(|list| *self.values(list) == Objects::from([whole]))
            }
            _ => false,
        };
        members.extend(self.parts(whole).flat_map(|part| self.held(part)).copied().filter(is_listed));
        members
    }

    /// Whether the expression may be something from a library whose path passes the test.
    pub(crate) fn is_external(&self, expr: &'a Expr, test: impl Fn(&str) -> bool) -> bool {
        self.values(expr)
            .iter()
            .any(|&value| matches!(self.object(value), Object::External(path) if test(path)))
    }

    /// What the node does, apart from its operands.
    pub(crate) fn at(&self, expr: &'a Expr) -> &Effects<'a> {
        self.effects.get(&Site::Expr(Node(expr))).unwrap_or(&self.nothing)
    }

    /// What the statement does, apart from its expressions and blocks.
    pub(crate) fn at_statement(&self, statement: &'a Stmt) -> &Effects<'a> {
        self.effects.get(&Site::Stmt(Node(statement))).unwrap_or(&self.nothing)
    }

    /// What the statement and its expressions do, apart from its blocks and the functions that it calls.
    pub(crate) fn own(&self, statement: &'a Stmt) -> Effects<'a> {
        let mut effects = self.at_statement(statement).clone();
        for expr in evaluated(statement) {
            effects.add(self.at(expr));
        }
        effects
    }

    /// The statements of the block and of every function that it may come to call.
    pub(crate) fn reached(&self, block: &'a [Stmt]) -> Vec<&'a Stmt> {
        self.reached_from(running(block))
    }

    pub(crate) fn reached_from(&self, mut statements: Vec<&'a Stmt>) -> Vec<&'a Stmt> {
        let mut entered = FxHashSet::default();
        let mut next = 0;
        while let Some(&statement) = statements.get(next) {
            let own = evaluated(statement)
                .into_iter()
                .map(|expr| self.at(expr))
                .chain([self.at_statement(statement)]);
            for callee in own.flat_map(|effects| &effects.callees) {
                if entered.insert(callee.function) {
                    statements.extend(running(&callee.function.0.body));
                }
            }
            next += 1;
        }
        statements
    }

    /// All that running the block may do.
    pub(crate) fn whole(&self, block: &'a [Stmt]) -> Effects<'a> {
        let mut effects = Effects::default();
        for statement in self.reached(block) {
            effects.add(&self.own(statement));
        }
        effects
    }

    pub(crate) fn whole_statement(&self, statement: &'a Stmt) -> Effects<'a> {
        self.whole(std::slice::from_ref(statement))
    }

    /// All that evaluating the expression may do.
    pub(crate) fn whole_expression(&self, expr: &'a Expr) -> Effects<'a> {
        let mut effects = self.at(expr).clone();
        for callee in &self.at(expr).callees {
            effects.add(&self.whole(&callee.function.0.body));
        }
        for operand in operands(expr) {
            effects.add(&self.whole_expression(operand));
        }
        effects
    }

    /// The variables among these cells, and those of the others that can be reached from them.
    pub(crate) fn rooted(&self, cells: &Cells) -> Cells {
        self.rooted_short_of(cells, &Cells::new())
    }

    /// The same, without looking into what the `ends` hold.
    pub(crate) fn rooted_short_of(&self, cells: &Cells, ends: &Cells) -> Cells {
        let is_root =
            |cell: &CellId| self.cell(*cell).owner().is_none_or(|owner| self.shape(owner).is_none());
        let mut pending: Vec<CellId> = cells.iter().copied().filter(is_root).collect();
        let mut rooted: Cells = pending.iter().copied().collect();
        while let Some(cell) = pending.pop() {
            for &held in self.held(cell).iter().filter(|_| !ends.contains(&cell)) {
                let owner = match self.object(held) {
                    Object::Method(_, owner) | Object::Builtin(_, owner) => *owner,
                    _ => held,
                };
                pending.extend(self.parts(owner).filter(|part| cells.contains(part) && rooted.insert(*part)));
            }
        }
        rooted
    }
}
