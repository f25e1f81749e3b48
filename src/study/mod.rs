//! One file a question. Each joins the exact side, the simulator and the comparison, and returns
//! typed results.

pub(crate) mod chain;
pub(crate) mod converge;
#[cfg(feature = "cli")]
pub(crate) mod course;
pub(crate) mod duels;
pub(crate) mod money;
pub(crate) mod monopoly;
mod pig;

#[cfg(test)]
mod cross_check;
