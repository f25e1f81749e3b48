//! Finds one class of a large chain ahead of the depth-first search, in the hope that it is most of the chain.
//!
//! That search waits for memory at every step, since each state decides the next. A class is also the states
//! that both reach one root and are reached from it, and those two sets can be found without such waits.

/// With fewer states, the chain fits the cache and there is nothing to gain.
const LARGE: usize = 50_000;
/// The most passes, counted in whole chains, before the search for what reaches the root is given up.
const MOST_PASSES: usize = 20;

pub(in super::super) struct Giant {
    /// Each member, with its distance from the root.
    pub(in super::super) members: Vec<(u32, u32)>,
    /// The states of other classes that it leads to.
    pub(in super::super) downstream: Vec<u32>,
}

impl Giant {
    pub(in super::super) fn find<'a>(states: usize, successors: impl Fn(usize) -> &'a [u32]) -> Option<Self> {
        if states < LARGE {
            return None;
        }
        let onward = |state: usize, step: usize| {
            let row = successors(state);
            row.get(step % row.len().max(1)).map_or(state, |&to| to as usize)
        };
        let root = (0..100).fold(0, onward);
        let returns = reaching(root, states, &successors)?;
        let mut members = reached(root, states, &successors);
        let downstream = members.extract_if(.., |&mut (state, _)| !returns[state as usize]);
        Some(Self { downstream: downstream.map(|(state, _)| state).collect(), members })
    }
}

/// Which states can reach the root, by passing over the others until no more turn out to.
fn reaching<'a>(root: usize, states: usize, successors: impl Fn(usize) -> &'a [u32]) -> Option<Vec<bool>> {
    let mut reaches = vec![false; states];
    reaches[root] = true;
    let mut undecided: Vec<u32> = (0..states as u32).filter(|&state| state as usize != root).collect();
    let mut allowance = MOST_PASSES * states;
    loop {
        let before = undecided.len();
        allowance = allowance.checked_sub(before)?;
        undecided.retain(|&state| {
            reaches[state as usize] = successors(state as usize).iter().any(|&to| reaches[to as usize]);
            !reaches[state as usize]
        });
        if undecided.len() == before {
            return Some(reaches);
        }
    }
}

/// The states that the root reaches, with their distances from it.
fn reached<'a>(root: usize, states: usize, successors: impl Fn(usize) -> &'a [u32]) -> Vec<(u32, u32)> {
    let mut seen = vec![false; states];
    seen[root] = true;
    let (mut found, mut level, mut next) = (Vec::new(), vec![root as u32], Vec::new());
    for distance in 0..states as u32 {
        // In rising order, the rows are read much faster.
        level.sort_unstable();
        for from in level.drain(..) {
            found.push((from, distance));
            next.extend(successors(from as usize));
        }
        level.extend(next.drain(..).filter(|&to: &u32| !std::mem::replace(&mut seen[to as usize], true)));
    }
    found
}
