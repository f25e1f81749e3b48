//! Edits that take a line from the game, for work that is written much as the game is.
//!
//! They say where, and never what: the line is the game's source.

use rustc_hash::FxHashSet;

use super::proposal::{Proposal, Rank, is_only_for_show};
use super::statements::Proposals;
use crate::games::program::judge::files::statements;
use crate::games::program::trial::quote;
use crate::python::ast::{Expr, Module, Stmt, StmtKind};

/// Work that lacks more of the game's lines, or over half of them, is written in another way.
const MOST_LACKING: usize = 8;

/// A line of the game that the work does not have.
struct Lacking {
    line: Stmt,
    /// The shape of the line before it.
    after: String,
    /// Which of that line's blocks it opens, if it is not its neighbour.
    opens: Option<usize>,
}

pub(super) struct Borrowed {
    known: FxHashSet<String>,
    lacking: Vec<Lacking>,
}

impl Borrowed {
    pub(super) fn new(work: &[Module], game: &[Module]) -> Self {
        let mut own: Vec<String> = statements(work).into_iter().map(shape).collect();
        let mut lacking = Vec::new();
        let outer = statements(game).into_iter().flat_map(|parent| {
            parent
                .blocks()
                .into_iter()
                .enumerate()
                .map(move |(number, block)| (block, Some((parent, number))))
        });
        for (block, parent) in game.iter().map(|module| (&module.body, None)).chain(outer) {
            for (place, line) in block.iter().enumerate().filter(|(_, line)| !is_only_for_show(line)) {
                if let Some(twin) = own.iter().position(|known| *known == shape(line)) {
                    own.swap_remove(twin);
                    continue;
                }
                let neighbour = place.checked_sub(1).map(|before| (shape(&block[before]), None));
                let (after, opens) = neighbour
                    .or(parent.map(|(parent, number)| (shape(parent), Some(number))))
                    .unwrap_or_default();
                lacking.push(Lacking { line: line.clone(), after, opens });
            }
        }
        lacking.retain(|one| !matches!(one.line.kind, StmtKind::Class(_)));
        let steps = statements(game).into_iter().filter(|line| !is_only_for_show(line)).count();
        if lacking.len() > MOST_LACKING.min(steps / 2) {
            lacking.clear();
        }
        Self { known: statements(game).into_iter().map(shape).collect(), lacking }
    }

    pub(super) fn proposals(&self, block: &[Stmt], place: usize) -> Proposals {
        let own = &block[place];
        let own_shape = shape(own);
        let mut found = Vec::new();
        let mut propose = |line, change: &str, with| {
            found.push((
                line,
                place..place + 1,
                Proposal { rank: Rank::Common, kind: "a line", change: change.into(), with },
            ));
        };
        for Lacking { line, after, opens } in &self.lacking {
            if !self.known.contains(&own_shape) && line.blocks().len() == own.blocks().len() {
                let mut with = on_line(line, own.line);
                with.last_line = own.last_line;
                with.blocks_mut().into_iter().zip(own.blocks()).for_each(|(new, old)| new.clone_from(old));
                propose(first_difference(own, line), BORROWED[0], vec![with]);
            }
            // A jump in the middle of a block would only hide the lines after it.
            let is_a_jump = matches!(line.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue);
            let inner = opens.and_then(|number| own.blocks().into_iter().nth(number));
            let is_last = inner.map_or(place + 1 == block.len(), Vec::is_empty);
            if *after == own_shape && (is_last || !is_a_jump) {
                let mut with = vec![own.clone()];
                let last = inner
                    .and_then(|inner| inner.first())
                    .map_or(own.last_line, |first| first.line.saturating_sub(1).max(own.line));
                match opens.and_then(|number| with[0].blocks_mut().into_iter().nth(number)) {
                    Some(inner) => inner.insert(0, on_line(line, last)),
                    None => with.push(on_line(line, last)),
                }
                propose(last, BORROWED[1], with);
            }
        }
        found
    }
}

pub(super) const BORROWED: [&str; 2] = ["this one line rewritten", "one more statement after this line"];

/// The line on which a statement, which may take several, first departs from another.
fn first_difference(own: &Stmt, other: &Stmt) -> u32 {
    let spelled = |statement: &Stmt| {
        let mut leaves = Vec::new();
        for expr in statement.expressions() {
            expr.walk(&mut |part| {
                leaves.extend(part.children().is_empty().then(|| (part.line, quote(part))))
            });
        }
        leaves
    };
    let differing = spelled(own).into_iter().zip(spelled(other)).find(|(own, other)| own.1 != other.1);
    differing.map_or(own.line, |((line, _), _)| line)
}

/// What a line says, wherever it stands and whatever its blocks hold.
fn shape(statement: &Stmt) -> String {
    let mut head = statement.clone();
    head.blocks_mut().into_iter().for_each(Vec::clear);
    format!("{:?}", on_line(&head, 0).kind)
}

pub(super) fn on_line(statement: &Stmt, line: u32) -> Stmt {
    fn move_expression(expr: &mut Expr, line: u32) {
        expr.line = line;
        expr.children_mut().into_iter().for_each(|child| move_expression(child, line));
    }
    let mut moved = Stmt::new(line, statement.kind.clone());
    moved.expressions_mut().into_iter().for_each(|expr| move_expression(expr, line));
    for inner in moved.blocks_mut().into_iter().flatten() {
        *inner = on_line(inner, line);
    }
    moved
}
