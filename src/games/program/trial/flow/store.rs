//! The state of the analysis, and the steps that reading and writing any value are made of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::names::targets;
use super::super::syntax::{Node, as_call, contains};
use super::facts::{
    CLASS, Cell, CellId, Cells, Effects, Flow, Manner, Object, ObjectId, Objects, Shape, Site,
};
use crate::python::ast::{ComprehensionKind, Expr, ExprKind, Function};

/// The item of a dict that holds its keys, where they are objects.
pub(super) const KEYS: &str = "<keys>";
/// A key that stands for every item but that.
pub(super) const ANY_VALUE: &str = "<any>";

#[derive(Default)]
pub(super) struct Analysis<'a> {
    pub(super) flow: Flow<'a>,
    /// Something was learned in this round, so there must be another.
    pub(super) has_grown: bool,
    pub(super) work: usize,
    /// The functions that may be called, in the order in which they were found.
    pub(super) called: Vec<Node<'a, Function>>,
    /// The functions that are being gone through, the innermost last.
    pub(super) stack: Vec<&'a Function>,
    /// Every method of every class, by its name.
    pub(super) methods: FxHashMap<&'a str, Vec<&'a Function>>,
    pub(super) bound: FxHashSet<&'a str>,
    /// The modules from which `*` is imported.
    pub(super) starred: Vec<&'a str>,
    /// The tag of each module beside the file, by its name.
    pub(super) modules: FxHashMap<&'a str, &'a str>,
    /// All else is known, so a receiver that still has no object never will.
    pub(super) is_settled: bool,
}

impl<'a> Analysis<'a> {
    pub(super) fn one(&mut self, object: Object<'a>) -> Objects {
        Objects::from([self.flow.objects.number(object)])
    }

    pub(super) fn cell(&mut self, cell: Cell<'a>) -> CellId {
        let owner = cell.owner();
        let cell = self.flow.cells.number(cell);
        if let Some(owner) = owner {
            self.has_grown |= self.flow.parts.entry(owner).or_default().insert(cell);
        }
        cell
    }

    pub(super) fn effects(&mut self, site: Site<'a>) -> &mut Effects<'a> {
        self.flow.effects.entry(site).or_default()
    }

    pub(super) fn hold(&mut self, cell: Cell<'a>, values: &Objects) -> CellId {
        let cell = self.cell(cell);
        let held = self.flow.held.entry(cell).or_default();
        let before = held.len();
        held.extend(values);
        self.has_grown |= held.len() > before;
        self.work += 1 + values.len();
        cell
    }

    pub(super) fn write(&mut self, site: Site<'a>, cell: Cell<'a>, values: &Objects) {
        let cell = self.hold(cell, values);
        self.effects(site).writes.insert(cell);
    }

    pub(super) fn read(&mut self, site: Site<'a>, cell: Cell<'a>) -> Objects {
        let cell = self.cell(cell);
        self.effects(site).reads.insert(cell);
        self.work += 1 + self.flow.held(cell).len();
        self.flow.held(cell).clone()
    }

    /// A new collection with these items.
    pub(super) fn make(&mut self, expr: &'a Expr, shape: Shape, items: &Objects) -> ObjectId {
        let made = self.flow.objects.number(Object::Made(Node(expr), shape));
        self.hold(Cell::Item(made, None), items);
        made
    }

    /// Those of the objects that the program made.
    pub(super) fn made(&self, objects: &Objects) -> Vec<ObjectId> {
        objects.iter().copied().filter(|&object| self.flow.shape(object).is_some()).collect()
    }

    /// Reads the items under a key, or all of them. What comes from a library has only more of the same.
    pub(super) fn items(&mut self, site: Site<'a>, containers: &Objects, key: Option<&str>) -> Objects {
        let is_external = |object: &ObjectId| matches!(self.flow.object(*object), Object::External(_));
        let mut items: Objects = containers.iter().copied().filter(is_external).collect();
        for container in self.made(containers) {
            let wanted =
                self.flow.parts(container).map(|part| self.flow.cell(part)).filter(|cell| match cell {
                    Cell::Item(_, Some(own)) => {
                        key.is_none_or(|key| key == own || key == ANY_VALUE && own != KEYS)
                    }
                    other => matches!(other, Cell::Item(..)),
                });
            for cell in wanted.cloned().collect::<Vec<_>>() {
                items.extend(self.read(site, cell));
            }
            // An iterator that is used where it is made cannot be used again.
            if let Object::Made(maker, Shape::Lazy) = *self.flow.object(container)
                && site != Site::Expr(maker)
            {
                self.write(site, Cell::Item(container, None), &Objects::new());
                self.do_deferred(site, maker.0);
            }
        }
        items
    }

    /// A generator expression or a `map` does its work when it is gone through, and not when it is made.
    fn do_deferred(&mut self, site: Site<'a>, maker: &'a Expr) {
        let defers = |part: &Expr| match &part.kind {
            ExprKind::Comprehension(all) => all.kind == ComprehensionKind::Generator,
            _ => matches!(as_call(part), Some(("map" | "filter", _))),
        };
        let mut deferred = Effects::default();
        let mut own = Cells::new();
        maker.walk(&mut |part| {
            deferred.add(self.flow.at(part));
            if let ExprKind::Comprehension(all) = &part.kind {
                let variables = all.clauses.iter().flat_map(|clause| targets(&clause.target));
                own.extend(variables.filter_map(|variable| self.flow.variable(variable)));
            }
        });
        // Its own variables are part of the iterator.
        deferred.reads = &deferred.reads - &own;
        deferred.writes = &deferred.writes - &own;
        // An iterator over another has taken on that one's work, and uses it up.
        if contains(maker, &defers) || !deferred.writes.is_empty() {
            deferred.callees.iter_mut().for_each(|callee| callee.manner = Manner::Implicit);
            self.effects(site).add(&deferred);
        }
    }

    /// The classes of those of the objects that are instances.
    pub(super) fn classes_of(&mut self, site: Site<'a>, objects: &Objects) -> Objects {
        let instances = objects.iter().filter(|&&one| self.flow.shape(one) == Some(Shape::Instance));
        let cells: Vec<Cell> = instances.map(|&instance| Cell::Attribute(instance, CLASS)).collect();
        cells.into_iter().flat_map(|cell| self.read(site, cell)).collect()
    }

    /// Adds to collections, or removes or moves their items.
    pub(super) fn change(&mut self, site: Site<'a>, containers: &Objects, added: &Objects) {
        for container in self.made(containers) {
            if self.flow.shape(container) != Some(Shape::Tuple) {
                self.write(site, Cell::Item(container, None), added);
            }
        }
    }

    /// The classes of an object or the class itself, nearest first.
    pub(super) fn lineage(&mut self, object: ObjectId) -> Vec<ObjectId> {
        let mut lineage = vec![object];
        let mut next = 0;
        while let Some(&heir) = lineage.get(next) {
            if let Some(cell) = self.flow.cells.find(&Cell::Attribute(heir, CLASS)) {
                let parents = self.flow.held(cell).iter().filter(|parent| !lineage.contains(parent));
                lineage.extend(parents.copied().collect::<Vec<_>>());
            }
            next += 1;
        }
        self.work += lineage.len();
        lineage.retain(|&class| matches!(self.flow.object(class), Object::Class(_)));
        lineage
    }
}
