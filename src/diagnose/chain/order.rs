//! A vector without labels is read in the chain's order, but R's `table` and NumPy's `unique` sort the states.

use super::{ChainJudge, unsure};
use crate::diagnose::Judgement;
use crate::input::submission::{Row, Sample, Table};
use crate::model::Result;

impl ChainJudge {
    /// An inconclusive judgement, if the table would pass with its states sorted.
    pub(super) fn judge_sorted(&self, table: &Table, alpha: f64) -> Result<Option<Judgement>> {
        let mut printed = vec![0; self.chain.states()];
        self.states.iter().for_each(|(&number, &state)| printed[state] = number);
        for (order, states) in self.sorted_orders() {
            let moved =
                |row: &Row| Some(Row { outcome: printed[states[*self.states.get(&row.outcome)?]], ..*row });
            let mut rows: Vec<Row> = table.rows.iter().filter_map(moved).collect();
            rows.sort_by_key(|row| row.outcome);
            let judgement = self.judge_numbered(&Sample::Table(Table { rows, ..*table }), alpha)?;
            if judgement.verdict.is_consistent() {
                let verdict = unsure(&format!(
                    "The values have no labels, and fit only if the states are in {order} order, not the chain's. Print each state beside its value."
                ));
                return Ok(Some(Judgement { verdict, ..judgement }));
            }
        }
        Ok(None)
    }

    /// The states as programs sort them, where that is not the chain's order.
    fn sorted_orders(&self) -> Vec<(&'static str, Vec<usize>)> {
        let names: Vec<_> = (0..self.chain.states()).map(|state| self.chain.name(state)).collect();
        let [mut by_letter, mut by_code, mut by_number] = [(); 3].map(|()| Vec::from_iter(0..names.len()));
        by_letter.sort_by_cached_key(|&state| names[state].to_lowercase());
        by_code.sort_by_key(|&state| &names[state]);
        by_number.sort_by_cached_key(|&state| names[state].parse::<i64>().ok());
        let mut orders =
            vec![("numerical", by_number), ("alphabetical", by_letter), ("alphabetical", by_code)];
        orders.retain(|(_, states)| !states.is_sorted());
        orders.dedup();
        orders
    }
}
