//! Exact answers for a block of fractions.
//!
//! Each row is multiplied by its common denominator. That changes how long the chain dwells in a state but
//! not where it goes next, and leaves a system in whole numbers for [`lifting`](super::lifting).

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::assembly::Unknown;
use super::lifting::{Ratios, solve};
use crate::exact::chain::block::Block;
use crate::exact::chain::plain::Plain;
use crate::exact::chain::solver::{Method, Solver};
use crate::model::{Budget, Fraction, Result};

/// Up to this many states, plain elimination is the faster.
const TINY: usize = 4;

pub(crate) struct Fractions(pub(super) Budget);

impl Solver<Fraction> for Fractions {
    fn stationary(&self, mut block: Block<Fraction>) -> Result<(Vec<Fraction>, Method)> {
        if block.states() <= TINY {
            return Plain.stationary(block);
        }
        let arrivals = block.open_at(0);
        let (visits, _) = visits(&block, &arrivals, &self.0)?;
        let total: UBig = visits.iter().sum();
        Ok((visits.into_iter().map(|visits| fraction(visits, &total)).collect(), Method::Lifting))
    }

    fn departures(&self, block: Block<Fraction>, arrivals: Vec<Fraction>) -> Result<(Vec<Fraction>, Method)> {
        if block.states() <= TINY {
            return Plain.departures(block, arrivals);
        }
        let (visits, denominator) = visits(&block, &arrivals, &self.0)?;
        let departure = |(visits, Fraction(exit)): (UBig, &Fraction)| {
            Fraction(RBig::from_parts(visits * exit.numerator(), &denominator * exit.denominator()))
        };
        Ok((visits.into_iter().zip(&block.exits).map(departure).collect(), Method::Lifting))
    }

    fn totals(
        &self,
        block: Block<Fraction>,
        gains: Vec<Vec<Fraction>>,
    ) -> Result<(Vec<Vec<Fraction>>, Method)> {
        if block.states() <= TINY {
            return Plain.totals(block, gains);
        }
        let (weights, scales) = in_whole_numbers(&block);
        let scaled = |gains: Vec<Fraction>| {
            let gains: Vec<Fraction> =
                gains.into_iter().zip(&scales).map(|(gain, scale)| Fraction(gain.0 * scale)).collect();
            over_common_denominator(&gains)
        };
        let totals = solve(&weights, Unknown::Totals, gains.into_iter().map(scaled).collect(), &self.0)?;
        let fractions = |Ratios { numerators, denominator }| {
            numerators.into_iter().map(|top| fraction(top, &denominator)).collect()
        };
        Ok((totals.into_iter().map(fractions).collect(), Method::Lifting))
    }
}

/// The expected visits to each state, over one denominator.
fn visits(block: &Block<Fraction>, arrivals: &[Fraction], budget: &Budget) -> Result<(Vec<UBig>, UBig)> {
    let (weights, scales) = in_whole_numbers(block);
    let solved =
        solve(&weights, Unknown::Visits, vec![over_common_denominator(arrivals)], budget)?.swap_remove(0);
    let visits = solved.numerators.into_iter().zip(scales).map(|(top, scale)| top * scale);
    Ok((visits.collect(), solved.denominator))
}

/// The block with each row multiplied by its common denominator, and those denominators.
fn in_whole_numbers(block: &Block<Fraction>) -> (Block<IBig>, Vec<UBig>) {
    let row = |state: usize| block.rates[block.span(state)].iter().chain([&block.exits[state]]);
    let scales: Vec<UBig> = (0..block.states()).map(|state| common_denominator(row(state))).collect();
    (block.map(|state, rate| times(rate, &scales[state])), scales)
}

fn over_common_denominator(values: &[Fraction]) -> Ratios<IBig> {
    let denominator = common_denominator(values);
    Ratios { numerators: values.iter().map(|value| times(value, &denominator)).collect(), denominator }
}

fn common_denominator<'a>(values: impl IntoIterator<Item = &'a Fraction>) -> UBig {
    values.into_iter().map(|value| value.0.denominator()).fold(UBig::ONE, |common, next| {
        if (&common % next).is_zero() { common } else { next / (&common).gcd(next) * common }
    })
}

/// A fraction times a multiple of its denominator.
fn times(value: &Fraction, multiple: &UBig) -> IBig {
    value.0.numerator() * (multiple / value.0.denominator())
}

fn fraction(numerator: UBig, denominator: &UBig) -> Fraction {
    Fraction(RBig::from_parts(numerator.into(), denominator.clone()))
}
