//! The `pig` model.

use clap::Args;

use super::arguments::Verb;
use super::options::{MILLION, Options};
use super::values::whole;
use crate::diagnose::Claim;
use crate::diagnose::pig::{LeftOut, PigJudge};
use crate::model::limits::SIDES;
use crate::model::{Error, Fraction, Pig, Result};
use crate::present;
use crate::report::Report;

#[derive(Args, Clone)]
#[command(next_help_heading = "Pig options")]
pub(super) struct PigArgs {
    /// Stop rolling once the turn's total is at least this [default: 20]
    #[arg(long, value_name = "N", value_parser = whole(Pig::HOLDS), allow_negative_numbers = true)]
    pub(super) hold: Option<u64>,

    /// Sides of the die [default: 6]
    #[arg(long, value_name = "D", value_parser = whole(SIDES), allow_negative_numbers = true)]
    pub(super) sides: Option<u64>,
}

impl PigArgs {
    pub(super) fn pig(&self) -> Result<Pig> {
        let usual = Pig::default();
        Pig::hold_at(self.hold.map_or(usual.hold, |hold| hold as u32))?
            .with_sides(self.sides.map_or(usual.sides, |sides| sides as u32))
    }

    pub(super) fn answer(&self, verb: Verb, options: &Options) -> Result<Report> {
        let pig = self.pig()?;
        let fractions = || options.fractions.then(|| pig.fractions()).transpose();
        match verb {
            Verb::Solve => Ok(present::pig::solved(&pig, &pig.distribution(), fractions()?.as_ref())),
            Verb::Simulate if options.path => {
                Err(Error::invalid("turns of Pig are independent, so they have no path")
                    .help("leave out --path"))
            }
            Verb::Simulate => {
                options.refuse_fractions("a simulation")?;
                let sampling = options.sampling(MILLION, 1)?;
                Ok(present::pig::simulated(&pig, &sampling, &pig.simulate(&sampling)))
            }
            Verb::Compare => {
                let (fractions, sampling) = (fractions()?, options.sampling(MILLION, 1)?);
                Ok(present::pig::compared(&pig, &sampling, &pig.compare(&sampling), fractions.as_ref()))
            }
            Verb::Converge => {
                options.refuse_fractions("a convergence study")?;
                let sampling = options.rising_sampling()?;
                Ok(present::converge::add(present::pig::heading(&pig), &sampling, &pig.converge(&sampling)?))
            }
        }
    }

    pub(super) fn judge(&self, claim: Claim) -> Result<PigJudge> {
        Ok(PigJudge::new(
            self.pig()?,
            LeftOut { hold: self.hold.is_none(), sides: self.sides.is_none() },
            claim,
        ))
    }

    pub(super) fn export(&self, options: &Options) -> Result<()> {
        let pig = self.pig()?;
        super::chain::export_game(options, || Ok(pig.chain::<f64>()), || Ok(pig.chain::<Fraction>()))
    }
}
