//! What the user asks of a file, and the trial that is found in it.

use super::parameters::Parameter;
use crate::python::ast::Module;

/// The options that choose a trial and give it values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Question {
    pub(crate) function: Option<String>,
    pub(crate) loop_line: Option<u32>,
    /// Each name with its value as typed, where a bare word is a string.
    pub(crate) settings: Vec<(String, String)>,
    /// The answers to the prompts, in order.
    pub(crate) inputs: Vec<String>,
    /// Whether the trial's `parameters` take in those of its functions, which costs time.
    pub(crate) lists_arguments: bool,
}

/// A script that plays one trial, or the passes of a long run, and observes the quantities.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    /// What is needed of the modules beside the file, and last the file itself.
    pub(crate) modules: Vec<Module>,
    pub(crate) long_run: bool,
    /// One for each expression of an `Observe`, in order.
    pub(crate) quantities: Vec<Quantity>,
    /// A sentence that says what was taken for one trial, by line.
    pub(crate) description: String,
    /// The line of its function or its loop, or else the first that it runs.
    pub(crate) line: u32,
    /// The line of a loop in it that is too short to be taken for the repetition, but may be one.
    pub(crate) inner_repetition: Option<u32>,
    pub(crate) notes: Vec<String>,
    pub(crate) hazards: Hazards,
    pub(crate) parameters: Vec<Parameter>,
}

impl Trial {
    /// Whether its quantities are what a pass adds or prints, and not what a function returns.
    pub(crate) fn is_tallied(&self) -> bool {
        self.quantities.iter().all(|quantity| !matches!(quantity.kind, QuantityKind::Returned(_)))
    }

    /// Whether a quantity may have any number of items.
    pub(crate) fn is_pooled(&self, quantity: usize) -> bool {
        self.quantities.get(quantity).is_some_and(|one| one.kind == QuantityKind::Each)
    }
}

/// What can make Python's own trials unlike the first, which is the one that is solved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hazards {
    /// The line on which every trial seeds the generator with one and the same number.
    pub(crate) fixed_seed: Option<u32>,
    /// The line of a draw before a loop that makes none of its own.
    pub(crate) drawn_once: Option<u32>,
    /// Whether a call changes something that the next call reads.
    pub(crate) leaks: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantity {
    pub(crate) name: String,
    pub(crate) kind: QuantityKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum QuantityKind {
    /// The observed value is the outcome: a tally's gain, or a printed variable.
    Value,
    /// The observed value is a list of what the pass appended or counted.
    Each,
    /// What a function returned, with the names of the members if it returns a tuple.
    Returned(Vec<String>),
}
