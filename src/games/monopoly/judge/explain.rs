//! Finds the known mistakes that would give a sample.
//!
//! There are some 700 single mistakes and 250,000 pairs. They are screened by adding up each one's shift
//! of the shares, under one covariance. Only the best few are solved, and only the best of those tested.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::rulebook::{Outline, Rulebook, Variant};
use super::sample::{Numbering, Visited};
use crate::compare::{Correlated, Expectation};
use crate::diagnose::conclusion::EXPLAINS;
use crate::games::monopoly::theory::Pooled;
use crate::model::Result;

const SOLVED: usize = 24;
const TESTED: usize = 4;
/// A rival is worth a test only if its score is within this of the best that fits.
const CLOSE_RIVAL: f64 = 8.0;
/// A variant that is this far off, under the screening covariance, cannot fit under its own.
const HOPELESS: f64 = 400.0;
/// One that does not fit is still mentioned if it leaves no more than this part of the squared distance.
const NEAR: f64 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Explanation {
    pub(super) numbering: Numbering,
    pub(super) variant: Variant,
    /// The squared distance from the sample, plus a penalty for being one of many guesses.
    score: f64,
}

#[derive(Default)]
pub(super) struct Diagnosis {
    /// The explanations with the fewest mistakes that fit, the best first.
    pub(super) fitting: Vec<Explanation>,
    /// If none fits, one that comes near.
    pub(super) nearest: Option<Explanation>,
}

pub(super) fn explain(
    rulebook: &Rulebook,
    visited: &Visited,
    games: Pooled,
    correct: &Expectation,
) -> Result<Diagnosis> {
    let Some(screen) = Screen::new(rulebook, visited, games, correct)? else {
        return Ok(Diagnosis::default());
    };
    let (mut nearest, mut to_beat) =
        (None, screen.views.first().map_or(0.0, |view| NEAR * view.residual.norm_squared()));
    for size in 0..=3 {
        let mut solved = Vec::new();
        for guess in screen.best_guesses(size) {
            solved.extend(screen.solve(&guess, 0..0)?);
        }
        solved.sort_by(|a, b| a.score.total_cmp(&b.score));
        let mut fitting: Vec<Explanation> = Vec::new();
        for guess in solved.iter().take(TESTED) {
            if fitting.first().is_none_or(|best| guess.score < best.score + CLOSE_RIVAL) {
                let best_reading = screen.solve(guess, 0..rulebook.readings.len())?;
                fitting.extend(best_reading.filter(|explanation| screen.fits(explanation)));
            }
        }
        if !fitting.is_empty() {
            fitting.sort_by(|a, b| a.score.total_cmp(&b.score));
            return Ok(Diagnosis { fitting, nearest: None });
        }
        // Among hundreds of ways to misdirect a card, one always comes near by luck.
        let is_plain =
            |guess: &Explanation| guess.variant.mistakes.iter().all(|&each| screen.penalties[each] == 0.0);
        if let Some(guess) = solved.into_iter().find(is_plain).filter(|guess| guess.score < to_beat) {
            (to_beat, nearest) = (guess.score / 2.0, Some(guess));
        }
    }
    Ok(Diagnosis { fitting: Vec::new(), nearest })
}

/// A sample under one way of numbering the squares.
struct View {
    numbering: Numbering,
    /// Its whitened distance from the first reading.
    residual: DVector<f64>,
    moves: Vec<u128>,
}

struct Screen<'a> {
    rulebook: &'a Rulebook,
    visited: &'a Visited<'a>,
    games: Pooled,
    whitening: Correlated,
    samples: f64,
    base: Arc<Outline>,
    views: Vec<View>,
    /// The whitened shift of each reading, and of each mistake, as columns.
    readings: DMatrix<f64>,
    mistakes: DMatrix<f64>,
    outlines: Vec<Arc<Outline>>,
    penalties: &'a [f64],
}

impl<'a> Screen<'a> {
    fn new(
        rulebook: &'a Rulebook,
        visited: &'a Visited,
        games: Pooled,
        correct: &Expectation,
    ) -> Result<Option<Self>> {
        let rounding = visited.observations(Numbering::Right).swap_remove(0).rounding;
        let Some(whitening) = correct.with_every_outcome_possible().whitening(&rounding) else {
            return Ok(None);
        };
        let (samples, base) = (correct.samples, rulebook.outline(&Variant::default())?);
        let view = |numbering| {
            let counts = visited.observations(numbering).swap_remove(0).counts;
            let errors: Vec<f64> =
                counts.iter().zip(&correct.shares).map(|(count, share)| count - share * samples).collect();
            View { numbering, residual: whitening.whiten(&errors), moves: visited.moves(numbering) }
        };
        let views =
            Numbering::ALL.into_iter().filter(|&numbering| visited.can_be(numbering)).map(view).collect();
        let outlines = rulebook.outlines((0..rulebook.mistakes.len()).map(Variant::mistaken))?;
        let shifts = |outlines: &[Arc<Outline>]| {
            DMatrix::from_columns(
                &outlines
                    .iter()
                    .map(|outline| shift(&whitening, &base, outline, samples))
                    .collect::<Vec<_>>(),
            )
        };
        let (readings, mistakes) = (shifts(&rulebook.reading_outlines()?), shifts(&outlines));
        Ok(Some(Self {
            rulebook,
            visited,
            games,
            whitening,
            samples,
            base,
            views,
            readings,
            mistakes,
            outlines,
            penalties: &rulebook.penalties,
        }))
    }

    /// The best few sets of so many mistakes, each under its best reading, if shifts simply added up.
    fn best_guesses(&self, size: usize) -> Vec<Explanation> {
        let mut best: Vec<Explanation> = Vec::new();
        let overlaps = (size > 1).then(|| self.mistakes.transpose() * &self.mistakes * 2.0);
        for view in self.views.iter().filter(|view| size > 0 || view.numbering != Numbering::Right) {
            let (distances, gains) = self.gains(view);
            let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
            let best_gains: Vec<f64> = gains.column_iter().map(|gain| gain.min()).collect();
            self.for_each_set(size, &mut |set| {
                let pairs = (1..size).flat_map(|b| (0..b).map(move |a| (set[a], set[b])));
                let overlap =
                    overlaps.as_ref().map_or(0.0, |overlaps| pairs.map(|pair| overlaps[pair]).sum());
                // Most sets fall short even if each part has the reading that suits it best.
                let at_best = set.iter().fold(nearest + overlap, |sum, &mistake| sum + best_gains[mistake]);
                if best.get(SOLVED - 1).is_some_and(|last| at_best >= last.score) {
                    return;
                }
                let (mut reading, mut score) = (0, f64::INFINITY);
                for (each, distance) in distances.iter().enumerate() {
                    let sum =
                        set.iter().fold(distance + overlap, |sum, &mistake| sum + gains[(each, mistake)]);
                    (reading, score) = if sum < score { (each, sum) } else { (reading, score) };
                }
                if best.get(SOLVED - 1).is_none_or(|last| score < last.score)
                    && self.might_allow(set, &view.moves)
                {
                    let variant = Variant { reading, mistakes: set.to_vec() };
                    let place = best.partition_point(|other| other.score <= score);
                    best.insert(place, Explanation { numbering: view.numbering, variant, score });
                    best.truncate(SOLVED);
                }
            });
        }
        best
    }

    /// The score of each reading, and in a row for each, what each mistake alone adds to that.
    fn gains(&self, view: &View) -> (Vec<f64>, DMatrix<f64>) {
        let residuals = DMatrix::from_columns(
            &self.readings.column_iter().map(|shift| &view.residual - shift).collect::<Vec<_>>(),
        );
        let mut gains = residuals.transpose() * &self.mistakes * -2.0;
        for (mistake, mut gain) in gains.column_iter_mut().enumerate() {
            gain.add_scalar_mut(self.mistakes.column(mistake).norm_squared() + self.penalties[mistake]);
        }
        (residuals.column_iter().map(|residual| residual.norm_squared()).collect(), gains)
    }

    /// Three mistakes out of hundreds would fit almost anything, so a triple has only those that can be
    /// made in one way.
    fn for_each_set(&self, size: usize, visit: &mut impl FnMut(&[usize])) {
        let pool: Vec<usize> =
            (0..self.penalties.len()).filter(|&mistake| size < 3 || self.penalties[mistake] == 0.0).collect();
        let pairs = |below: usize| (0..below).flat_map(|b| (0..b).map(move |a| (a, b)));
        match size {
            0 => visit(&[]),
            1 => pool.iter().for_each(|&mistake| visit(&[mistake])),
            2 => pairs(pool.len()).for_each(|(a, b)| visit(&[pool[a], pool[b]])),
            _ => {
                (0..pool.len()).for_each(|c| pairs(c).for_each(|(a, b)| visit(&[pool[a], pool[b], pool[c]])))
            }
        }
    }

    fn might_allow(&self, mistakes: &[usize], moves: &[u128]) -> bool {
        let allowed = |from: usize| {
            mistakes
                .iter()
                .fold(self.base.moves[from], |bits, &mistake| bits | self.outlines[mistake].moves[from])
        };
        moves.iter().enumerate().all(|(from, seen)| seen & !allowed(from) == 0)
    }

    /// Scores a guess by solving its chain, under its own reading or the best of `others`.
    fn solve(&self, guess: &Explanation, others: Range<usize>) -> Result<Option<Explanation>> {
        let Some(view) = self.views.iter().find(|view| view.numbering == guess.numbering) else {
            return Ok(None);
        };
        let penalty: f64 = guess.variant.mistakes.iter().map(|&mistake| self.penalties[mistake]).sum();
        let mut best: Option<Explanation> = None;
        for reading in std::iter::once(guess.variant.reading).chain(others) {
            let variant = Variant { reading, ..guess.variant.clone() };
            let outline = self.rulebook.outline(&variant)?;
            let score = (&view.residual - shift(&self.whitening, &self.base, &outline, self.samples))
                .norm_squared()
                + penalty;
            let allows = view.moves.iter().zip(&outline.moves).all(|(seen, allowed)| seen & !allowed == 0);
            if allows && best.as_ref().is_none_or(|best| score < best.score) {
                best = Some(Explanation { numbering: guess.numbering, variant, score });
            }
        }
        Ok(best)
    }

    /// The full test, under the variant's own covariance. One that cannot be solved explains nothing.
    fn fits(&self, explanation: &Explanation) -> bool {
        let test = || -> Result<bool> {
            let theory = self.rulebook.theory(&explanation.variant)?;
            let expectation = theory.expect(&theory.visits(self.games.steps)?, self.games);
            let observations = self.visited.observations(explanation.numbering);
            Ok(observations
                .iter()
                .filter_map(|observed| expectation.test(observed))
                .any(|fit| fit.p_value >= EXPLAINS))
        };
        explanation.score < HOPELESS && test().unwrap_or(false)
    }
}

fn shift(whitening: &Correlated, from: &Outline, to: &Outline, samples: f64) -> DVector<f64> {
    whitening.whiten(
        &to.shares.iter().zip(&from.shares).map(|(to, from)| (to - from) * samples).collect::<Vec<_>>(),
    )
}
