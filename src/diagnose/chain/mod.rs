//! Judges a sample of a user's own chain.

mod visits;

pub(crate) use visits::PathLaw;

use crate::exact::chain::Classes;
use crate::model::Chain;

impl Classes {
    /// The members of each closed class that the chain's start leads to.
    pub(crate) fn closed_ahead(&self, chain: &Chain) -> Vec<&[u32]> {
        let reachable = chain.reachable();
        self.closed()
            .map(|class| self.members(class))
            .filter(|members| reachable[members[0] as usize])
            .collect()
    }

    /// Whether each of the chain's states is in a closed class.
    pub(crate) fn closed_states(&self, chain: &Chain) -> Vec<bool> {
        (0..chain.states()).map(|state| self.is_closed(self.of(state))).collect()
    }
}
