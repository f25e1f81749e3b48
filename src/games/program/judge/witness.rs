//! The shortest draws on which two programs part.
//!
//! Both are given the same option of each draw, for as long as their draws have the same odds. The search goes
//! breadth first through pairs of paused states, each pair once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shares::key_of;
use super::words::Matching;
use crate::games::program::observation::{Observation, Reader};
use crate::games::program::tables::with_places;
use crate::games::program::trial::Trial;
use crate::python::{Dice, Event, Instruments, Machine, Mode, Odds, Place, Program, Script, Stop, compile};
use crate::report::{Column, Table};

const MOST_DRAWS: usize = 300;
const MOST_OPTIONS: usize = 400;
const STEPS_IN_A_RUN: i64 = 100_000;
/// So many pairs are followed at each depth, until the states that were met are so many. Then far fewer are.
const WIDE: usize = 3_000;
const STATES_WHILE_WIDE: usize = 20_000;
const NARROW: usize = 40;
const MOST_STATES: usize = 80_000;

/// A program, and what of it is compared.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) trial: &'a Trial,
    pub(super) quantity: usize,
    /// Whether a returned tuple has a quantity for each member.
    pub(super) splits: bool,
    pub(super) words: Option<&'a Matching>,
}

/// The table `witness`.
pub(super) fn table(caption: &str, trial: &Trial, draws: &[(Place, String)]) -> Table {
    let places: Vec<Place> = draws.iter().map(|(place, _)| *place).collect();
    let steps = Column::new("step", "Step", 1..=draws.len() as u64);
    with_places(Table::new("witness", caption).column(steps), trial, &places).column(Column::new(
        "value",
        "Value",
        draws.iter().map(|(_, value)| value.as_str()),
    ))
}

/// Nothing if the two do not draw alike, or part only very late.
pub(super) fn witness(work: Side, right: Side) -> Option<Table> {
    // What one trial leaves to the next shows only in a later one, which the other program does not play.
    if work.trial.long_run && !right.trial.long_run {
        return None;
    }
    let programs = [work, right].map(|side| compile(&side.trial.modules, &Instruments::default()).ok());
    let [Some(own), Some(other)] = &programs else { return None };
    let mut players = [Player::new(work, own)?, Player::new(right, other)?];
    let parting = loop {
        match search(&mut players) {
            Ok(parting) => break parting?,
            Err(Thawed) => players.iter_mut().for_each(Player::forget),
        }
    };
    let [own_draws, other_draws] = players.each_mut().map(|player| player.log(&parting.options));
    let [own, other] = parting.results;
    let opening = if parting.is_shortest { "The shortest draws" } else { "Some draws" };
    let caption = format!("{opening} on which it goes wrong: it gives {own}, and should give {other}");
    // Where the work stops too soon, it should have gone on at the line that made its draws of that kind.
    let mut draws = own_draws.clone();
    for (place, value) in other_draws.iter().skip(own_draws.len()) {
        let alike = own_draws.iter().zip(&other_draws).rfind(|(_, other)| other.0 == *place);
        let own_place = alike.map(|(own, _)| own).or(own_draws.last()).map(|own| own.0);
        draws.push((
            own_place.unwrap_or(Place { file: work.trial.modules.len() as u16 - 1, line: work.trial.line }),
            value.clone(),
        ));
    }
    let is_made =
        (0..draws.len()).map(|step| if step < own_draws.len() { "yes" } else { "no, but it should be" });
    let made = (draws.len() > own_draws.len()).then(|| Column::new("drawn", "Drawn", is_made));
    Some(table(&caption, work.trial, &draws).column(made))
}

struct Parting {
    options: Vec<u64>,
    results: [String; 2],
    is_shortest: bool,
}

/// A constant turned out to change, so every saved state is void.
struct Thawed;

fn search(players: &mut [Player; 2]) -> Result<Option<Parting>, Thawed> {
    let start = [players[0].spot(None, Vec::new())?, players[1].spot(None, Vec::new())?];
    let mut level = vec![(start, Vec::new())];
    let mut seen = FxHashSet::from_iter([start]);
    let mut is_shortest = true;
    for _ in 0..=MOST_DRAWS {
        let mut deeper = Vec::new();
        while let Some((pair, options)) = level.pop() {
            let odds = match [0, 1].map(|side| players[side].spots[pair[side]].next.clone()) {
                [Next::Result(own), Next::Result(other)] if own.key != other.key => {
                    return Ok(Some(Parting { options, results: [own.shown, other.shown], is_shortest }));
                }
                [Next::Result(own), Next::Result(other)] => {
                    let Some((own, other)) = own.then.zip(other.then) else { continue };
                    let onward =
                        [players[0].spot(Some(own), Vec::new())?, players[1].spot(Some(other), Vec::new())?];
                    level.extend(seen.insert(onward).then_some((onward, options)));
                    continue;
                }
                [Next::Draw(own), Next::Draw(other)] if are_alike(&own, &other) => own,
                [Next::Draw(odds), Next::Result(_)] | [Next::Result(_), Next::Draw(odds)] => odds,
                _ => continue,
            };
            for option in std::iter::successors(odds.first_from(0), |option| odds.first_from(option + 1))
                .take(MOST_OPTIONS)
            {
                let onward = [players[0].after(pair[0], option)?, players[1].after(pair[1], option)?];
                deeper.extend(seen.insert(onward).then(|| (onward, [&options[..], &[option]].concat())));
            }
            if players[0].spots.len() + players[1].spots.len() > MOST_STATES {
                return Ok(None);
            }
        }
        let width = if players[0].spots.len() > STATES_WHILE_WIDE { NARROW } else { WIDE };
        if deeper.len() > width {
            is_shortest = false;
            // An order that has nothing to do with the draws.
            deeper.sort_by_key(|&([own, other], _)| ((own ^ other << 16) as u32).wrapping_mul(0x9e37_79b9));
            deeper.truncate(width);
        }
        level = deeper.into_iter().rev().collect();
    }
    Ok(None)
}

fn are_alike(one: &Odds, other: &Odds) -> bool {
    match (one, other) {
        (Odds::Even(one), Odds::Even(other)) => one == other,
        (Odds::Weighted(one), Odds::Weighted(other)) => one.floats == other.floats,
        _ => false,
    }
}

/// A saved state, or the start, and the options that were taken since.
type Position = (Option<Vec<u8>>, Vec<u64>);

struct Spot {
    position: Position,
    next: Next,
}

#[derive(Clone)]
enum Next {
    Draw(Odds),
    Result(Observed),
    Stuck,
}

#[derive(Clone)]
struct Observed {
    key: String,
    shown: String,
    /// Where the next pass of a long run begins.
    then: Option<Vec<u8>>,
}

struct Player<'a> {
    side: Side<'a>,
    machine: Machine<'a>,
    spots: Vec<Spot>,
    numbers: FxHashMap<Position, usize>,
    results: FxHashMap<(String, Option<Vec<u8>>), usize>,
}

impl<'a> Player<'a> {
    fn new(side: Side<'a>, program: &'a Program) -> Option<Self> {
        let machine = Machine::load(program, Mode { pauses: true, ..Mode::default() }).ok()?;
        Some(Self {
            side,
            machine,
            spots: Vec::new(),
            numbers: FxHashMap::default(),
            results: FxHashMap::default(),
        })
    }

    fn forget(&mut self) {
        self.spots.clear();
        self.numbers.clear();
        self.results.clear();
    }

    /// One that has its result waits for the other.
    fn after(&mut self, spot: usize, option: u64) -> Result<usize, Thawed> {
        let Spot { position: (state, options), next: Next::Draw(_) } = &self.spots[spot] else {
            return Ok(spot);
        };
        self.spot(state.clone(), [&options[..], &[option]].concat())
    }

    fn spot(&mut self, state: Option<Vec<u8>>, options: Vec<u64>) -> Result<usize, Thawed> {
        let position = (state, options);
        if let Some(&known) = self.numbers.get(&position) {
            return Ok(known);
        }
        let event = self.run(&position);
        let mut saved = Vec::new();
        let next = match (self.machine.dice.script().choices().get(position.1.len()).cloned(), event) {
            (Some(choice), _) => Ok(Next::Draw(choice.odds)),
            (None, Ok(Event::Paused)) => match self.machine.save(&mut saved) {
                Ok(()) => {
                    let paused = self.spot(Some(saved), Vec::new())?;
                    self.numbers.insert(position, paused);
                    return Ok(paused);
                }
                Err(stop) => Err(stop),
            },
            (None, Ok(Event::Observed)) => self.observed().map(Next::Result),
            (None, stopped) => stopped.map(|_| Next::Stuck),
        };
        let next = match next.map_err(|stop| *stop) {
            Err(Stop::Thaw(object)) if self.machine.thaw(object).is_ok() => return Err(Thawed),
            next => next.unwrap_or(Next::Stuck),
        };
        let mut number = self.spots.len();
        if let Next::Result(Observed { key, then, .. }) = &next {
            number = *self.results.entry((key.clone(), then.clone())).or_insert(number);
        }
        self.numbers.insert(position.clone(), number);
        self.spots.extend((number == self.spots.len()).then_some(Spot { position, next }));
        Ok(number)
    }

    fn run(&mut self, (state, options): &Position) -> Result<Event, Box<Stop>> {
        self.machine.dice = Dice::Scripted(Script::taking(options));
        match state {
            Some(state) => self.machine.restore(state),
            None => self.machine.restart(),
        }
        self.machine.run(STEPS_IN_A_RUN)
    }

    fn observed(&mut self) -> Result<Observed, Box<Stop>> {
        let Side { trial, quantity, splits, words } = self.side;
        let mut observation = Observation::default();
        observation.read(&mut self.machine, trial, Reader { splits, counts: false })?;
        let items = if quantity < observation.quantities() { observation.items(quantity) } else { &[] };
        let matched =
            |key: String| words.and_then(|words| words.outcome_for(&key)).map_or(key, |row| row.key.clone());
        let key = Vec::from_iter(items.iter().map(key_of).map(matched)).join(", ");
        let shown = if items.is_empty() {
            "nothing".into()
        } else {
            Vec::from_iter(items.iter().map(ToString::to_string)).join(", ")
        };
        let mut state = Vec::new();
        if trial.long_run {
            self.machine.save(&mut state)?;
        }
        Ok(Observed { key, shown, then: trial.long_run.then_some(state) })
    }

    /// The draws that it makes with these options, each with its line.
    fn log(&mut self, options: &[u64]) -> Vec<(Place, String)> {
        let mut log = Vec::new();
        let mut position: Position = (None, Vec::new());
        let mut left = options.iter();
        for _ in 0..4 * MOST_DRAWS {
            self.machine.log = Some(Vec::new());
            let event = self.run(&position);
            let drawn = self.machine.log.take().unwrap_or_default();
            if self.machine.dice.script().choices().len() > position.1.len() {
                let Some(&option) = left.next() else { break };
                position.1.push(option);
                continue;
            }
            log.extend(drawn);
            let goes_on = matches!(event, Ok(Event::Paused)) || self.side.trial.long_run && event.is_ok();
            let mut state = Vec::new();
            if !goes_on || left.len() == 0 || self.machine.save(&mut state).is_err() {
                break;
            }
            position = (Some(state), Vec::new());
        }
        log
    }
}
