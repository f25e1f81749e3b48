//! Reads the chain's file, and finds the start and the target that the options name.

use super::ChainArgs;
use crate::input::chain::{self as input, Labels};
use crate::input::number::FromText;
use crate::model::prose::{counted, quoted};
use crate::model::{Chain, Error, Fraction, Number, Result};
use crate::study::chain::{ChainFile, Target};

/// A file, with the start and the target that the options chose.
pub(super) struct Question<P> {
    pub(super) chain: Chain<P>,
    pub(super) target: Option<Target<P>>,
    pub(super) labels: Labels,
    pub(super) notes: Vec<String>,
}

impl ChainArgs {
    pub(super) fn read<P: FromText>(&self) -> Result<Question<P>> {
        let options = input::Options {
            transpose: self.transpose,
            normalize: self.normalize,
            labels: self.labels.clone(),
            rewards: self.rewards.clone(),
        };
        let file = ChainFile::<P>(input::read(&self.matrix, &options)?);
        let in_file = |error: Error| error.in_file(self.matrix.display());
        let (start, target) = (self.start(&file).map_err(in_file)?, self.target(&file).map_err(in_file)?);
        let input::Contents { chain, labels, notes, .. } = file.0;
        Ok(Question { chain: chain.starting_at(start)?, target, labels, notes })
    }

    fn start<P: Number>(&self, file: &ChainFile<P>) -> Result<usize> {
        let Some(name) = &self.start else { return Ok(file.chain().start()) };
        match file.states([name])?[..] {
            [state] => Ok(state),
            ref states => {
                let (label, states) = (quoted(name), counted(states.len() as u64, "state"));
                Err(Error::invalid(format!("the label {label} marks {states}"))
                    .help("give --start one state"))
            }
        }
    }

    fn target<P: Number>(&self, file: &ChainFile<P>) -> Result<Option<Target<P>>> {
        if self.target.is_empty() {
            return Ok(None);
        }
        // A name may itself hold a comma.
        let names = self.target.iter().flat_map(|list| match file.states([list]) {
            Ok(_) => vec![list.as_str()],
            Err(_) => list.split(',').map(str::trim).collect(),
        });
        Ok(Some(Target { within: self.within, ..file.target(names)? }))
    }
}

impl<P> From<Chain<P>> for Question<P> {
    fn from(chain: Chain<P>) -> Self {
        Self { chain, target: None, labels: Labels::new(), notes: Vec::new() }
    }
}

impl Question<Fraction> {
    pub(super) fn to_floats(&self) -> Result<Question<f64>> {
        let chain = self.chain.to_floats();
        if chain.transitions() < self.chain.transitions() {
            let cause = "a probability is too small for a float, so the chain cannot be simulated";
            return Err(Error::invalid(cause).help("use `longrun solve`"));
        }
        let target = self.target.as_ref().map(Target::to_floats);
        Ok(Question { target, notes: self.notes.clone(), ..chain.into() })
    }
}
