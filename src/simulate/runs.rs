//! Totals over many runs, kept as integers so that the order of merging cannot matter.

use crate::model::Tally;

/// For each outcome, the sum over the runs of its count, and of the square of its count.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RunSums {
    pub(crate) runs: u64,
    pub(crate) tally: Tally,
    squares: Vec<u128>,
}

impl RunSums {
    pub(crate) fn empty(outcomes: usize) -> Self {
        Self { runs: 0, tally: Tally::empty(outcomes), squares: vec![0; outcomes] }
    }

    pub(crate) fn add_run(&mut self, counts: impl IntoIterator<Item = u64>) {
        self.runs += 1;
        for ((sum, square), count) in self.tally.0.iter_mut().zip(&mut self.squares).zip(counts) {
            *sum += count;
            *square += u128::from(count) * u128::from(count);
        }
    }

    pub(crate) fn merged(mut self, other: Self) -> Self {
        self.squares.iter_mut().zip(other.squares).for_each(|(sum, more)| *sum += more);
        Self { runs: self.runs + other.runs, tally: self.tally.merged(other.tally), squares: self.squares }
    }

    /// For each outcome, the sample standard deviation of one run's share. One run has none.
    pub(crate) fn run_sd(&self) -> Option<Vec<f64>> {
        (self.runs > 1).then(|| {
            let (runs, samples) = (self.runs as f64, (self.tally.total() / self.runs) as f64);
            let spread = |(&sum, &square): (&u64, &u128)| {
                let scaled = u128::from(self.runs) * square - u128::from(sum).pow(2);
                (scaled as f64 / (runs * (runs - 1.0))).sqrt() / samples
            };
            self.tally.0.iter().zip(&self.squares).map(spread).collect()
        })
    }
}
