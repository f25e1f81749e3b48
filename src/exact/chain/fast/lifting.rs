//! Solves a block of whole numbers exactly, by Dixon's lifting.
//!
//! The block is eliminated once, modulo a prime p. Each solve with those factors gives one more digit of the
//! answer in base p, and enough digits determine the fractions. They are guessed from time to time, so short
//! answers come early, and a guess counts only once it satisfies every equation exactly.

use dashu_int::ops::{BitTest, DivRem};
use dashu_int::{IBig, UBig};

use super::assembly::Unknown;
use super::equation::Equation;
use super::factors::Factors;
use super::plan::{Plan, is_dense, is_tangled};
use super::residue::{PRIME, Residue};
use crate::exact::chain::block::Block;
use crate::exact::chain::effort::{fraction_seconds, fractions_too_long};
use crate::model::{Budget, Error, Result};

/// The seconds spent looking for a short answer where the longest possible would take hours.
const GLANCE: f64 = 2.0;
/// With fronts of this size, the elimination alone would take hours.
const TANGLED: usize = 10_000;
/// Each digit of each state takes 8 bytes, the fractions as much again, and half is left for the rest.
const BYTES_OF_A_DIGIT: f64 = 32.0;
/// A guess must be this many bits shorter than the digits could bear, which wrong ones seldom are.
const MARGIN: usize = 16;

/// Fractions over one denominator, not in lowest terms.
pub(super) struct Ratios<N> {
    pub(super) numerators: Vec<N>,
    pub(super) denominator: UBig,
}

/// Solves for each of the `given` lists, or refuses if that would take hours.
pub(super) fn solve(
    block: &Block<IBig>,
    unknown: Unknown,
    given: Vec<Ratios<IBig>>,
    budget: &Budget,
) -> Result<Vec<Ratios<UBig>>> {
    budget.check()?;
    let is_hopeless = !is_dense(block) && is_tangled(block, TANGLED);
    let plan = if is_hopeless { None } else { Plan::by_degree(block, budget.bytes) }
        .ok_or_else(fractions_too_long)?;
    let system = System::new(block, unknown);
    let most_digits = system.affordable_digits(&plan, &given, budget).ok_or_else(fractions_too_long)?;
    let factors = Factors::new(&block.map(|_, weight| Residue::new(weight)), &plan, unknown, budget)?;
    if !factors.are_regular() {
        return Err(Error::unsure(format!(
            "the exact solver works modulo {PRIME}, which divides a pivot of this chain"
        ))
        .help("leave out --fractions, or list the states in another order"));
    }
    let solve = |given: Ratios<IBig>| {
        let solved = system.lift(&factors, &given.numerators, most_digits).ok_or_else(fractions_too_long)?;
        Ok(Ratios { denominator: solved.denominator * given.denominator, ..solved })
    };
    given.into_iter().map(solve).collect()
}

/// For each state, `given + sum of weight * value = 0`, where its own weight is negative.
struct System {
    equations: Vec<Equation>,
    /// The bits of the product of the states' own weights.
    diagonal_bits: usize,
    links: usize,
}

impl System {
    fn new(block: &Block<IBig>, unknown: Unknown) -> Self {
        let mut equations = vec![Equation::new(block.states()); block.states()];
        let mut diagonal_bits = 0;
        for from in 0..block.states() {
            let mut moving = block.exits[from].clone();
            for (to, weight) in block.moves(from) {
                moving += weight;
                match unknown {
                    Unknown::Visits => equations[to].add(from, weight),
                    Unknown::Totals => equations[from].add(to, weight),
                }
            }
            diagonal_bits += moving.bit_len();
            equations[from].add(from, &-moving);
        }
        Self { equations, diagonal_bits, links: block.targets.len() }
    }

    /// The digits that are sure to be enough if there is time for them, and else those that a glance allows.
    fn affordable_digits(&self, plan: &Plan, given: &[Ratios<IBig>], budget: &Budget) -> Option<usize> {
        // By Cramer's rule the answers are ratios of minors, none greater than the product of the diagonal.
        let longest_given =
            given.iter().flat_map(|list| &list.numerators).map(BitTest::bit_len).max().unwrap_or(0);
        let bits = self.diagonal_bits + longest_given + 32 + MARGIN;
        let enough = 2 * bits / PRIME.ilog2() as usize + 2;

        let states = self.equations.len() as f64;
        let limbs: usize = self.equations.iter().map(Equation::limbs).sum();
        let digit_seconds =
            2e-9 * (2.0 * plan.entries + limbs as f64) + states * (2e-7 + 1e-10 * longest_given as f64);
        let fits = |digits: usize, seconds: f64| {
            let (digits, links) = (digits as f64, self.links as f64);
            let each = digits * digit_seconds + fraction_seconds(2.0 * states + 30.0, links, 31.0 * digits);
            digits * states * BYTES_OF_A_DIGIT <= budget.bytes
                && plan.seconds::<Residue>() + each * given.len() as f64 <= seconds
        };
        if fits(enough, budget.seconds) {
            return Some(enough);
        }
        (1..enough.ilog2()).rev().map(|power| 1 << power).find(|&digits| fits(digits, GLANCE))
    }

    fn lift(&self, factors: &Factors<Residue>, given: &[IBig], most_digits: usize) -> Option<Ratios<UBig>> {
        // Invariant: `remainders` is what the digits so far leave of `given`, over p to their number.
        let mut remainders = given.to_vec();
        let mut digits: Vec<Vec<u64>> = Vec::new();
        let mut next_guess = 2;
        while digits.len() < most_digits {
            let residues: Vec<Residue> = remainders.iter().map(Residue::new).collect();
            let digit: Vec<u64> = factors.solve(&residues).into_iter().map(Residue::value).collect();
            for (remainder, equation) in remainders.iter_mut().zip(&self.equations) {
                *remainder = (equation.times(&digit) + &*remainder) / PRIME;
            }
            digits.push(digit);
            if digits.len() == next_guess.min(most_digits) {
                next_guess += next_guess.div_ceil(4);
                if let Some(guess) = guess(&digits).filter(|guess| self.is_solved_by(guess, given)) {
                    return Some(guess);
                }
            }
        }
        None
    }

    /// Works through the numerators a few bytes at a time, which needs no long multiplication.
    fn is_solved_by(&self, Ratios { numerators, denominator }: &Ratios<UBig>, given: &[IBig]) -> bool {
        const BYTES: usize = 7;
        let numerators: Vec<Box<[u8]>> = numerators.iter().map(UBig::to_le_bytes).collect();
        let longest = numerators.iter().map(|bytes| bytes.len()).max().unwrap_or(0);
        let mut carries: Vec<IBig> = given.iter().map(|given| given * denominator).collect();
        for start in (0..longest).step_by(BYTES) {
            let digit = |bytes: &[u8]| {
                bytes.iter().skip(start).take(BYTES).rfold(0, |higher, &byte| higher << 8 | u64::from(byte))
            };
            let digits: Vec<u64> = numerators.iter().map(|bytes| digit(bytes)).collect();
            for (carry, equation) in carries.iter_mut().zip(&self.equations) {
                *carry += equation.times(&digits);
                if carry.trailing_zeros().is_some_and(|zeros| zeros < 8 * BYTES) {
                    return false;
                }
                *carry >>= 8 * BYTES;
            }
        }
        carries.iter().all(IBig::is_zero)
    }
}

/// Short fractions that have these digits, if there are any. They mostly share their denominator, so once
/// it is known, the next costs only a multiplication.
fn guess(digits: &[Vec<u64>]) -> Option<Ratios<UBig>> {
    let modulus = UBig::from(PRIME).pow(digits.len());
    let most_bits = modulus.bit_len() / 2 - MARGIN;
    let squares = std::iter::successors(Some(UBig::from(PRIME)), |power| Some(power.sqr()));
    let squares: Vec<UBig> = squares.take(digits.len().ilog2() as usize + 1).collect();
    let mut denominator = UBig::ONE;
    let mut found = Vec::new();
    for state in 0..digits[0].len() {
        let scaled = from_digits(digits, state, &squares) * &denominator % &modulus;
        let (numerator, more) = short_fraction(scaled, &modulus, most_bits);
        denominator *= &more;
        (denominator.bit_len() <= most_bits).then(|| found.push((numerator, more)))?;
    }
    // Earlier numerators have yet to learn of the factors that were found after them.
    let mut later = UBig::ONE;
    for (numerator, more) in found.iter_mut().rev() {
        *numerator *= &later;
        later *= &*more;
    }
    Some(Ratios { numerators: found.into_iter().map(|(numerator, _)| numerator).collect(), denominator })
}

/// One state's number, from its digits, lowest first. `squares[k]` is p to the power 2^k.
fn from_digits(digits: &[Vec<u64>], state: usize, squares: &[UBig]) -> UBig {
    if digits.len() <= 64 {
        // Two digits at a time are still one short multiplication.
        let pair = |pair: &[Vec<u64>]| {
            pair.iter().rfold(0, |higher, digit| higher * u128::from(PRIME) + u128::from(digit[state]))
        };
        return digits.chunks(2).rfold(UBig::ZERO, |higher, two| higher * &squares[1] + pair(two));
    }
    let level = (digits.len() - 1).ilog2() as usize;
    let (low, high) = digits.split_at(1 << level);
    from_digits(high, state, squares) * &squares[level] + from_digits(low, state, squares)
}

/// Euclid's algorithm, stopped half way: a numerator of at most `most_bits`, and the least denominator
/// that makes it, up to its sign, equal to `value` under the modulus.
fn short_fraction(value: UBig, modulus: &UBig, most_bits: usize) -> (UBig, UBig) {
    let (mut earlier, mut latest) = ((modulus.clone(), UBig::ZERO), (value, UBig::ONE));
    while latest.0.bit_len() > most_bits {
        let (quotient, remainder) = earlier.0.div_rem(&latest.0);
        let next = (remainder, earlier.1 + quotient * &latest.1);
        earlier = std::mem::replace(&mut latest, next);
    }
    latest
}
