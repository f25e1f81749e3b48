//! The exact answers for any chain, in floats or in fractions.

use super::Target;
use crate::exact::chain as exact;
use crate::model::{Chain, Distribution, Number, Result};

/// A set of states that can all reach each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// Its states, in rising order.
    pub states: Vec<usize>,
    /// Whether the chain, once here, never leaves.
    pub closed: bool,
    /// The greatest common divisor of the lengths of its cycles, if it has any.
    pub period: Option<usize>,
}

/// Where a chain spends its time. See [`Chain::long_run`].
#[derive(Clone, Debug)]
pub struct LongRun<P = f64>(pub(crate) exact::LongRun<P>);

impl<P: Number> LongRun<P> {
    /// The [`shares`](Self::shares), as a distribution that a simulator can be checked against.
    pub fn distribution(&self) -> Distribution<P> {
        Distribution(self.0.shares.clone())
    }

    /// The long-run share of each state, from the start. For an absorbing state that is the chance of
    /// ending there, and for a periodic chain it is the average over a period.
    pub fn shares(&self) -> &[P] {
        &self.0.shares
    }

    /// The stationary vectors of all the closed classes side by side: each state's share once the
    /// chain is in its class, or 0 if that class is not closed.
    pub fn stationary(&self) -> &[P] {
        &self.0.stationary
    }

    /// A bound on the relative error, if the chain was too large for anything but iteration.
    pub fn error_bound(&self) -> Option<f64> {
        self.0.method.error()
    }
}

/// The way to a [`Target`], from every state. See [`Chain::reach`].
///
/// Each method panics if there is no such state.
#[derive(Clone, Debug)]
pub struct Reach<P = f64> {
    pub(crate) probability: Vec<P>,
    /// These are absent under a limit on the steps. Within them, `None` is infinite.
    pub(crate) steps: Option<Vec<Option<P>>>,
    pub(crate) reward: Option<Vec<Option<P>>>,
    pub(crate) method: Option<exact::Method>,
}

impl<P: Number> Reach<P> {
    /// The chance of reaching the target.
    pub fn probability(&self, from: usize) -> P {
        self.probability[from].clone()
    }

    /// The expected steps to the target. `None` if it may be missed, or the target limits the steps.
    pub fn steps(&self, from: usize) -> Option<P> {
        self.steps.as_ref()?[from].clone()
    }

    /// The expected reward on the way, where there are rewards and [`steps`](Self::steps).
    pub fn reward(&self, from: usize) -> Option<P> {
        self.reward.as_ref()?[from].clone()
    }

    /// A bound on the relative error, if the chain was too large for anything but iteration.
    pub fn error_bound(&self) -> Option<f64> {
        self.method?.error()
    }
}

/// Kemeny and Snell's fundamental matrix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fundamental<P = f64> {
    /// If true, this is N = (I - Q)⁻¹ over the transient states: the expected visits to each from
    /// each. If false, it is Z = (I - P + 1w)⁻¹ for a chain of one class with stationary vector w.
    pub absorbing: bool,
    /// The state of each row and column.
    pub states: Vec<usize>,
    /// The entries.
    pub rows: Vec<Vec<P>>,
}

/// How fast a chain forgets its start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mixing {
    /// 1 less the second-largest modulus of an eigenvalue.
    pub spectral_gap: f64,
    /// The fewest steps that bring every start within 1/4 of the long run in total variation. It is
    /// infinite if the chain is periodic or has several closed classes.
    pub time: f64,
}

impl<P: Number> Chain<P> {
    /// The communicating classes, in the order of their first states.
    pub fn classes(&self) -> Vec<Class> {
        let classes = exact::classes(self);
        let class = |class| Class {
            states: classes.members(class).iter().map(|&state| state as usize).collect(),
            closed: classes.is_closed(class),
            period: classes.period(class),
        };
        (0..classes.count()).map(class).collect()
    }

    /// The long-run distribution from the start, for any chain: periodic and reducible ones too.
    ///
    /// Even a tiny share keeps nearly full relative precision. An answer that cannot be vouched for
    /// is an error of the kind [`Unsure`](crate::ErrorKind::Unsure).
    ///
    /// ```
    /// let oz = longrun::ChainReader::new().read_fractions("data/chains/oz.csv")?.into_chain();
    /// assert_eq!(format!("{:?}", oz.long_run()?.shares()), "[2/5, 1/5, 2/5]");
    /// # Ok::<(), longrun::Error>(())
    /// ```
    pub fn long_run(&self) -> Result<LongRun<P>> {
        exact::long_run(self).map(LongRun)
    }

    /// The distribution after so many steps from the start. A huge number goes by squaring.
    pub fn after(&self, steps: u64) -> Result<Distribution<P>> {
        exact::after(self, steps).map(Distribution)
    }

    /// The chance of reaching a target, the expected steps and the expected reward, from every state.
    ///
    /// ```
    /// use longrun::{Chain, Target};
    ///
    /// // The last two flips of a coin, until both are heads.
    /// let flips = Chain::from_matrix([[0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.0, 0.0, 1.0]])?;
    /// assert_eq!(flips.reach(&Target::new([2]))?.steps(0), Some(6.0));
    /// assert_eq!(flips.reach(&Target::new([2]).within(3))?.probability(0), 0.375);
    /// # Ok::<(), longrun::Error>(())
    /// ```
    pub fn reach(&self, target: &Target<P>) -> Result<Reach<P>> {
        let marks = target.marks(self)?;
        if let Some(steps) = target.within {
            let probability = exact::reach_within(self, &marks, steps)?;
            return Ok(Reach { probability, steps: None, reward: None, method: None });
        }
        let rewards = target.rewards.as_ref().map(|rewards| rewards.by_state(self));
        let exact::Reach { probability, steps, reward, method } =
            exact::reach(self, &marks, rewards.as_deref())?;
        Ok(Reach { probability, steps: Some(steps), reward, method: Some(method) })
    }

    /// The fundamental matrix, for up to 500 states, or 120 in fractions.
    pub fn fundamental_matrix(&self) -> Result<Fundamental<P>> {
        Ok(match exact::fundamental(self)? {
            exact::Fundamental::Ergodic(rows) => {
                Fundamental { absorbing: false, states: (0..rows.len()).collect(), rows }
            }
            exact::Fundamental::Absorbing { transient, visits } => {
                Fundamental { absorbing: true, states: transient, rows: visits }
            }
        })
    }

    /// The mean steps from each state (row) until it is next at each state (column), for up to 500
    /// states, or 120 in fractions. The diagonal holds the mean return times, and `None` is infinite.
    pub fn passage_times(&self) -> Result<Vec<Vec<Option<P>>>> {
        let exact::Passage { mut first, returns } = exact::passage_times(self)?;
        returns.into_iter().enumerate().for_each(|(state, time)| first[state][state] = time);
        Ok(first)
    }
}

impl Chain {
    /// The spectral gap and the mixing time, for up to 500 states.
    pub fn mixing(&self) -> Result<Mixing> {
        let exact::Mixing { spectral_gap, time } = exact::mixing(self)?;
        Ok(Mixing { spectral_gap, time: time.unwrap_or(f64::INFINITY) })
    }
}
