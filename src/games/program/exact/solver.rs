//! Solving a trial. The reductions are optimistic: where the program shows that a counter steers it, or that
//! a constant changes, that is remembered and the exploration begins again.

use std::ops::RangeInclusive;

use super::counts::Rewards;
use super::explore::Explorer;
use super::failures::{Failure, Likelihood};
use super::frontier::Extent;
use super::graph::{Chance, Graph, Setback};
use super::law::{Law, Solved};
use super::passes::between_passes;
use crate::exact::chain::{classes, long_run};
use crate::games::program::faults::explain;
use crate::games::program::observation::{Reader, chosen};
use crate::games::program::trial::Trial;
use crate::model::{Budget, Chain, Error, Fraction, Result};
use crate::python::{Instruments, MAX_STEPS, Machine, Mode, Place, Stop, compile};

/// The size of a graph, in bytes, at which the chance of going beyond it is first worked out.
const FIRST_WEIGHING: usize = 3_000_000;
/// The most states in which the chance of a failure is found as a fraction, and its shortest draws sought.
const STATES_FOR_A_FRACTION: usize = 2_000;
const STATES_FOR_A_WITNESS: usize = 300_000;

/// The ways in which a chain is kept small. None changes the answer.
#[derive(Clone, Copy, Debug)]
pub(in crate::games::program) struct Reductions {
    /// Runs that come to the same state go on as one.
    pub(in crate::games::program) merging: bool,
    /// A variable that will not be read again is no part of a state.
    pub(in crate::games::program) liveness: bool,
    /// What is only added to is a reward on the moves.
    pub(in crate::games::program) counters: bool,
    /// A pure function is solved once for each argument.
    pub(in crate::games::program) summaries: bool,
    /// A card is drawn only when it is looked at.
    pub(in crate::games::program) lazy_shuffles: bool,
}

impl Reductions {
    const ALL: Self =
        Self { merging: true, liveness: true, counters: true, summaries: true, lazy_shuffles: true };
}

#[derive(Clone)]
pub(in crate::games::program) struct Solver<'a> {
    trial: &'a Trial,
    quantity: Option<&'a str>,
    budget: &'a Budget,
    mode: Mode,
    instruments: Instruments,
    extent: Extent,
    /// Whether a returned tuple gives a quantity for each member.
    pub(in crate::games::program) splits: bool,
    /// Whether the law of a long run should have the chain from pass to pass.
    pub(in crate::games::program) wants_passes: bool,
    /// A count whose mean lies outside these gets its moments and no outcomes, which is far quicker.
    pub(in crate::games::program) wanted_means: RangeInclusive<f64>,
    /// Whether a failure is worth the search for its fraction and its draws.
    pub(in crate::games::program) explains: bool,
    /// The work that exploring has taken so far.
    pub(in crate::games::program) spent: u64,
    /// Present once a trial has been found to raise, or never to end.
    pub(in crate::games::program) mishap: Option<Mishap>,
}

#[derive(Clone, Debug)]
pub(in crate::games::program) struct Mishap {
    pub(in crate::games::program) is_exception: bool,
    /// The shortest that lead to it.
    pub(in crate::games::program) draws: Option<Vec<(Place, String)>>,
}

impl<'a> Solver<'a> {
    /// `seed` deals what is shuffled once before a long run.
    pub(in crate::games::program) fn new(
        trial: &'a Trial,
        quantity: Option<&'a str>,
        max_states: usize,
        seed: u64,
        budget: &'a Budget,
    ) -> Self {
        let solver = Self {
            trial,
            quantity,
            budget,
            mode: Mode { dealer: trial.long_run.then_some(seed), ..Mode::default() },
            instruments: Instruments { coverage: true, ..Instruments::default() },
            extent: Extent {
                max_states,
                max_work: u64::MAX,
                first_weighing: FIRST_WEIGHING,
                stops_at_exception: false,
                may_be_a_part: false,
            },
            splits: true,
            wants_passes: false,
            wanted_means: f64::NEG_INFINITY..=f64::INFINITY,
            explains: true,
            spent: 0,
            mishap: None,
        };
        solver.with(Reductions::ALL)
    }

    pub(in crate::games::program) fn with(mut self, reductions: Reductions) -> Self {
        self.mode.pauses = reductions.merging;
        self.mode.keeps_dead = !reductions.liveness;
        self.mode.summarises = reductions.summaries;
        self.mode.lazy_shuffles = reductions.lazy_shuffles;
        self.instruments.counts = reductions.counters;
        self
    }

    /// Goes on for longer before an unlikely frontier is left unexplored, since that rules out fractions.
    pub(in crate::games::program) fn patient(mut self) -> Self {
        self.extent.first_weighing *= 10;
        self
    }

    /// Makes do with as much of the chain as can be built. Each outcome then has at least the chance that it is given.
    pub(in crate::games::program) fn in_part(mut self) -> Self {
        self.extent.may_be_a_part = true;
        self.explains = false;
        // A count's rewards are worked back from every end.
        self.instruments.counts = false;
        self
    }

    /// Gives up after so much work, in units of about 10 ns.
    pub(in crate::games::program) fn within(mut self, work: u64) -> Self {
        self.extent.max_work = work;
        self.mode.set_up_steps = Some((work / 2) as i64);
        self
    }

    /// In fractions, call this only once floats have shown that the chain is finite.
    pub(in crate::games::program) fn law<P: Chance>(&mut self) -> Result<Law<P>> {
        let Self { trial, quantity, budget, wants_passes, .. } = *self;
        let wanted_means = &self.wanted_means.clone();
        self.sound(|explorer, graph: &Graph<P>, chain| {
            let observations = &graph.observations.values;
            if observations.iter().any(|one| !one.is_shaped_like(&observations[0])) {
                return Err(Setback::Ragged);
            }
            let names = observations.first().map_or(Vec::new(), |first| first.names(trial));
            let chosen = chosen(&names, quantity)?;
            let solved = long_run(&chain, budget)?;
            let first = explorer.machine.start().1;
            let mut law = Solved { graph, chain: &chain, long_run: &solved, first, wanted_means, budget }
                .law(names, chosen)?;
            law.record = explorer.machine.record.clone();
            if law.unexplored.is_none() {
                law.idle_lines = explorer.machine.idle_lines();
            }
            if trial.long_run && wants_passes {
                law.passes = between_passes(graph, &law);
            }
            Ok(law)
        })
    }

    /// The chain itself. A count is left out of it only if it has no bound.
    pub(in crate::games::program) fn chain<P: Chance>(&mut self) -> Result<Chain<P>> {
        self.sound(|explorer, graph: &Graph<P>, chain| {
            if graph.unexplored.is_some() {
                let error = Error::invalid("the chain has endless states, so it cannot be written");
                return Err(error.help("bound the game, or use `longrun solve`").into());
            }
            let classes = classes(&chain);
            let quantities = graph.observations.values.iter().map(|one| one.quantities()).min().unwrap_or(0);
            for quantity in 0..quantities {
                let rewards = Rewards::of(graph, quantity, explorer.machine.start().1)?;
                if let Some(bounded) = rewards.filter(|rewards| rewards.is_bounded(graph, &classes)) {
                    return Err(Setback::Steers(bounded.counter));
                }
            }
            Ok(explorer.named(graph, chain))
        })
    }

    /// Gives `finish` the graph and the chain of a trial that always ends well.
    fn sound<P: Chance, T>(
        &mut self,
        mut finish: impl FnMut(&mut Explorer, &Graph<P>, Chain<P>) -> Result<T, Setback>,
    ) -> Result<T> {
        let Self { trial, budget, .. } = *self;
        let found = self.explored(|explorer, graph: Graph<P>| {
            let chain = graph.chain(trial.long_run);
            let Some(failure) = explorer.failure(&graph, &classes(&chain)) else {
                return finish(explorer, &graph, chain).map(Ok);
            };
            let chance = chance_of(&failure, &graph, budget).map(|chance| chance.to_f64());
            let is_least = graph.unexplored.is_some_and(|unexplored| unexplored > 1e-9);
            Ok(Err((failure, Likelihood { chance, fraction: None, is_least })))
        })?;
        found.map_err(|(failure, mut likelihood)| {
            let is_exception = failure.is_exception();
            likelihood.fraction = self.explains.then(|| self.fraction_of_failure()).flatten();
            let draws = self.explains.then(|| self.witness(is_exception)).flatten();
            let error = failure.error(trial, &likelihood, draws.as_deref());
            self.mishap = Some(Mishap { is_exception, draws });
            error
        })
    }

    fn fraction_of_failure(&self) -> Option<Fraction> {
        let mut small = self.clone();
        small.extent.max_states = STATES_FOR_A_FRACTION.min(self.extent.max_states);
        let found = small.explored(|explorer, graph: Graph<Fraction>| {
            let failure = explorer
                .failure(&graph, &classes(&graph.chain(false)))
                .filter(|_| graph.unexplored.is_none());
            Ok(failure.and_then(|failure| {
                chance_of(&failure, &graph, &Budget { seconds: 1.0, ..self.budget.clone() })
            }))
        });
        found.ok().flatten()
    }

    /// The shortest draws to the failure. A summary would hide those that it stands for.
    fn witness(&self, is_exception: bool) -> Option<Vec<(Place, String)>> {
        let mut plain = self.clone();
        plain.mode.summarises = false;
        plain.extent.max_states = STATES_FOR_A_WITNESS;
        plain.extent.stops_at_exception = is_exception;
        let found = plain.explored(|explorer, mut graph: Graph<f64>| {
            let failure = explorer.failure(&graph, &classes(&graph.chain(false)));
            let path = failure.map(|failure| graph.path_to(failure.nodes[0]));
            Ok(path.map(|path| explorer.retrace(&mut graph, &path)))
        });
        found.ok().flatten()
    }

    /// Explores until nothing that was assumed turns out to be false.
    fn explored<P: Chance, T>(
        &mut self,
        mut finish: impl FnMut(&mut Explorer, Graph<P>) -> Result<T, Setback>,
    ) -> Result<T> {
        let extent = Extent {
            first_weighing: self.extent.first_weighing * if P::EXACT { 1_000 } else { 1 },
            ..self.extent
        };
        loop {
            let program = compile(&self.trial.modules, &self.instruments)?;
            let counter = match Machine::load(&program, self.mode) {
                Ok(mut machine) => loop {
                    machine.records_offers = true;
                    let reader = Reader { splits: self.splits, counts: !self.trial.long_run };
                    let mut explorer = Explorer::new(&mut machine, self.trial, reader, self.budget);
                    let found = explorer.explore(extent).and_then(|graph| finish(&mut explorer, graph));
                    self.spent += explorer.work;
                    match found {
                        Ok(found) => return Ok(found),
                        Err(Setback::Failed(error)) => return Err(error.in_file(self.file())),
                        Err(Setback::Ragged) => self.splits = false,
                        Err(Setback::Steers(counter)) => break counter,
                        Err(Setback::Thaw(object)) => {
                            if let Err(stop) = machine.thaw(object) {
                                break self.steering(&stop, machine.stopped_at())?;
                            }
                        }
                    }
                },
                Err((stop, place)) => self.steering(&stop, place)?,
            };
            self.instruments.steering.insert(program.counters[usize::from(counter)].clone());
        }
    }

    /// The counter that a stop shows to steer, or else the error that it is.
    fn steering(&self, stop: &Stop, place: Place) -> Result<u16> {
        match *stop {
            Stop::Inspected(counter) => Ok(counter),
            _ => Err(explain(stop, self.trial, place, MAX_STEPS)),
        }
    }

    fn file(&self) -> &str {
        self.trial.modules.last().map_or("", |main| &main.file)
    }
}

fn chance_of<P: Chance>(failure: &Failure, graph: &Graph<P>, budget: &Budget) -> Option<P> {
    let shares = long_run(&graph.chain(false), budget).ok()?.shares;
    Some(P::total(failure.nodes.iter().map(|&node| &shares[node])))
}
