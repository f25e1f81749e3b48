//! Finds the trial in a simulator as its author left it, and cuts away the driver round it.
//!
//! The file is [`load`]ed into one tree, whose [`flow`] of values is then known. A [`survey`] lists its loops
//! and functions, of which [`choose`] takes one. Each [`route`] to it is laid out flat. For a loop,
//! [`tallies`] become observed gains, and what is [`carried`] from pass to pass makes it a long run. Last,
//! [`prune`] and [`setup`] keep only what the trial needs. A file that draws all its trials at once, as
//! [`columns`], is first written as a loop.
//!
//! Every analysis errs towards keeping a statement and towards a long run, which cost time but not truth.

mod assemble;
mod build;
mod carried;
mod choose;
mod columns;
mod count;
mod flow;
mod inline;
mod library;
mod load;
mod mute;
mod names;
mod notebook;
mod parameters;
mod pass;
mod prune;
mod question;
mod quote;
mod records;
mod route;
mod script;
mod setup;
mod survey;
mod syntax;
mod tallies;
mod values;

pub(crate) use choose::DRAWS_NOTHING;
pub(crate) use load::{is_notebook, tree};
pub(crate) use notebook::code as notebook_code;
pub(crate) use question::{QuantityKind, Question, Trial};
pub(crate) use quote::quote;
pub(crate) use syntax::{is_literal, last_name};

use crate::model::prose::quoted;
use crate::model::{Error, Result};
use crate::python::ast::Stmt;

/// `file` is what messages call the source, and ends in `.ipynb` for a notebook. `neighbour("dice")` is the
/// source of a `dice.py` beside it.
pub(crate) fn find(
    file: &str,
    source: &str,
    question: &Question,
    neighbour: &dyn Fn(&str) -> Option<String>,
) -> Result<Trial> {
    let parsed = |module: &str| neighbour(module).map(|source| tree(&format!("{module}.py"), &source));
    find_in(file, tree(file, source)?, question, &parsed)
}

/// The same in statements that are already parsed, and may have been edited.
pub(crate) fn find_in(
    file: &str,
    body: Vec<Stmt>,
    question: &Question,
    neighbour: load::Neighbour,
) -> Result<Trial> {
    let mut trial = search(file, body, question, neighbour).map_err(|error| error.in_file(file))?;
    if load::is_notebook(file) {
        trial.notes.push("Lines are counted through the notebook's code cells.".into());
    }
    Ok(trial)
}

fn search(file: &str, body: Vec<Stmt>, question: &Question, neighbour: load::Neighbour) -> Result<Trial> {
    let mut fresh = names::Fresh::default();
    let program = load::load(body, neighbour, &mut fresh)?;
    let mut settings: Vec<values::Setting> = Vec::new();
    for (name, typed) in &question.settings {
        if settings.iter().any(|earlier| earlier.name == name.trim()) {
            return Err(
                Error::invalid(format!("--set gives {} twice", quoted(name))).help("give it one value")
            );
        }
        settings.push(values::Setting::new(name, typed, &program)?);
    }
    let asked = assemble::Asked { file, question, settings };
    let flow = flow::Flow::of_everything(&program)?;
    let survey = survey::Survey::new(&flow, &program);
    let looped = columns::looped(&program, &mut fresh);
    let mut builder = build::Builder { asked: &asked, survey: &survey, fresh };
    match choose::drawn_at_once(&builder, &looped)? {
        Some(trial) => Ok(trial),
        None => choose::trial(&mut builder),
    }
}
