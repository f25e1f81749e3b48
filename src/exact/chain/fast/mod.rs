//! The fast solvers. Each gives what [`plain`](super::plain) gives, and tests hold them equal.
//!
//! There is one elimination: a [`plan`] groups the states into dense [`front`]s, and [`factors`] carries it
//! out in any [`weight`].
//! - [`floats`] runs it in `f64`, with a fast block [`product`], or in [`wide`] numbers where those would
//!   underflow. Where it would fill in, it turns to [`iteration`], by [`sweeps`].
//! - [`fractions`] runs it modulo a prime, in [`residue`]s, and finds the exact answer by [`lifting`].
//!
//! Apart from these, [`crowded`] takes a dense class straight to its front, and [`giant`] gives the search
//! for classes a head start.

mod crowded;
mod factors;
mod floats;
mod fractions;
mod front;
mod giant;
mod iteration;
mod lifting;
mod plan;
mod product;
mod residue;
mod sweeps;
#[cfg(test)]
mod tests;
mod weight;
mod wide;

pub(super) use floats::Floats;
pub(super) use fractions::Fractions;
pub(super) use giant::Giant;
