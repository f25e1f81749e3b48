//! Makes an edit to a trial that was already found, which is many times quicker than finding it again.
//!
//! That is done only where the trial has the statement as it was typed, and keeps all that the edit mentions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::changed;
use super::{Edit, Patch, Path};
use crate::games::program::judge::files::{Files, expressions, functions, statements};
use crate::games::program::judge::loose_ends::unread;
use crate::games::program::trial::Trial;
use crate::python::ast::{Expr, ExprKind, Stmt, StmtKind};

pub(in crate::games::program::judge) struct Shortcut<'a> {
    files: &'a Files,
    trial: &'a Trial,
    /// The statements of the trial, by their file and line.
    sites: FxHashMap<(&'a str, u32), Vec<Site<'a>>>,
    /// The names that the trial has dropped, has renamed, or does not keep up to date.
    lost: FxHashSet<&'a str>,
}

struct Site<'a> {
    module: usize,
    block: Path,
    place: usize,
    statement: &'a Stmt,
}

impl<'a> Shortcut<'a> {
    pub(in crate::games::program::judge) fn new(files: &'a Files, trial: &'a Trial) -> Self {
        let mut shortcut = Self { files, trial, sites: FxHashMap::default(), lost: lost(files, trial) };
        for (module, source) in trial.modules.iter().enumerate() {
            shortcut.add_sites(module, &source.body, &mut Vec::new());
        }
        shortcut
    }

    fn add_sites(&mut self, module: usize, block: &'a [Stmt], path: &mut Path) {
        let trial = self.trial;
        for (place, statement) in block.iter().enumerate() {
            let site = Site { module, block: path.clone(), place, statement };
            self.sites.entry((&trial.modules[module].file, statement.line)).or_default().push(site);
            for (inner, body) in statement.blocks().into_iter().enumerate() {
                path.push([place, inner]);
                self.add_sites(module, body, path);
                path.pop();
            }
        }
    }

    pub(in crate::games::program::judge) fn takes(&self, edit: &Edit) -> bool {
        self.moved(edit).is_some()
    }

    pub(in crate::games::program::judge) fn applied(&self, edit: &Edit) -> Option<Trial> {
        let (module, block, patch) = self.moved(edit)?;
        let mut trial = self.trial.clone();
        patch.apply(&mut trial.modules[module].body, &block);
        Some(trial)
    }

    /// The module, the block and the patch of the same edit in the trial.
    fn moved(&self, edit: &Edit) -> Option<(usize, Path, Patch)> {
        let source = &self.files.0[edit.module];
        let mut parent = None;
        let mut block = &source.body;
        for &[statement, inner] in &edit.block {
            parent = Some((&block[statement], inner));
            block = block[statement].blocks()[inner];
        }
        let on_line = |statement: &Stmt| self.sites.get(&(source.file.as_str(), statement.line));
        let twin = |statement: &Stmt| {
            let mut twins = on_line(statement)?.iter().filter(|site| is_twin(site.statement, statement));
            twins.next().filter(|_| twins.next().is_none())
        };
        match &edit.patch {
            Patch::Expr(statement, path, with) => {
                let site = twin(&block[*statement]).filter(|_| !self.mentions_lost(with))?;
                Some((site.module, site.block.clone(), Patch::Expr(site.place, path.clone(), with.clone())))
            }
            // A jump in a pass of the repetition is rewritten, as the loop is gone.
            Patch::Statements(..) if edit.kind == "a jump" => None,
            Patch::Statements(_, with) if self.writes_lost(with) => None,
            Patch::Statements(range, with) => {
                let at = |site: &Site, block, range| {
                    Some((site.module, block, Patch::Statements(range, with.clone())))
                };
                match (range.len(), range.start.checked_sub(1), block.first()) {
                    (0, Some(before), _) => {
                        // A tally's update is rewritten as several statements, perhaps one inside another.
                        let sites = on_line(&block[before])?;
                        let site = sites.iter().rfind(|site| site.block == sites[0].block)?;
                        at(site, site.block.clone(), site.place + 1..site.place + 1)
                    }
                    (0, None, Some(first)) => {
                        let site = on_line(first)?.first()?;
                        at(site, site.block.clone(), site.place..site.place)
                    }
                    (0, None, None) => {
                        let (parent, inner) = parent?;
                        let site = twin(parent)?;
                        at(site, [&site.block[..], &[[site.place, inner]]].concat(), 0..0)
                    }
                    (count, ..) => {
                        let site = twin(&block[range.start])?;
                        let own = &self.block_of(site).get(site.place..site.place + count)?;
                        let is_alike = **own == block[range.clone()];
                        at(site, site.block.clone(), site.place..site.place + count).filter(|_| is_alike)
                    }
                }
            }
        }
    }

    fn block_of(&self, site: &Site) -> &'a [Stmt] {
        let body = &self.trial.modules[site.module].body;
        site.block.iter().fold(body, |block, &[statement, inner]| block[statement].blocks()[inner])
    }

    fn writes_lost(&self, block: &[Stmt]) -> bool {
        let mut mentions = false;
        for statement in block {
            statement.walk(&mut |inner| {
                mentions |= inner.expressions().into_iter().any(|one| self.mentions_lost(one))
            });
        }
        mentions
    }

    fn mentions_lost(&self, expr: &Expr) -> bool {
        let mut mentions = false;
        expr.walk(&mut |part| mentions |= name_of(part).is_some_and(|name| self.lost.contains(name)));
        mentions
    }
}

/// A definition is no twin, since its defaults may have become the trial's arguments.
fn is_twin(one: &Stmt, other: &Stmt) -> bool {
    std::mem::discriminant(&one.kind) == std::mem::discriminant(&other.kind)
        && !matches!(one.kind, StmtKind::Function(_) | StmtKind::Class(_))
        && one.expressions() == other.expressions()
}

fn name_of(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Attribute(_, name) => Some(name),
        _ => None,
    }
}

fn lost<'a>(files: &'a Files, trial: &'a Trial) -> FxHashSet<&'a str> {
    let kept: FxHashSet<&str> = expressions(&trial.modules).into_iter().filter_map(name_of).collect();
    let renamed = kept.iter().filter(|name| name.ends_with('\'')).map(|name| name.trim_end_matches('\''));
    let mut lost: FxHashSet<&str> = renamed.collect();

    let typed = expressions(&files.0).into_iter().filter_map(|expr| match &expr.kind {
        ExprKind::Attribute(owner, _) if owner.as_name() != Some("self") => None,
        _ => name_of(expr),
    });
    let defined = functions(&files.0).into_iter().map(|function| function.name.as_str());
    lost.extend(typed.chain(defined).filter(|name| !kept.contains(name)));

    // What the trial does not read may have had its updates cut away, or its argument.
    let unread: FxHashSet<&str> = unread(&trial.modules).into_iter().map(|(name, _)| name).collect();
    let own = statements(&trial.modules);
    let is_cut = |typed: &&Stmt| !own.iter().any(|kept| kept.line == typed.line && is_twin(kept, typed));
    let cut = statements(&files.0).into_iter().filter(is_cut).filter_map(|typed| name_of(changed(typed)?));
    let parameters = functions(&files.0).into_iter().flat_map(|function| &function.parameters);
    lost.extend(cut.chain(parameters.map(|one| one.name.as_str())).filter(|name| unread.contains(name)));
    lost
}
