//! The `chain` model, and the export of any model's chain.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::arguments::Verb;
use super::options::{MILLION, Options};
use super::output::Destination;
use super::values::whole;
use crate::diagnose::chain::ChainJudge;
use crate::diagnose::{Claim, Judge};
use crate::exact::chain::classes;
use crate::input::chain::{self as input, Labels};
use crate::input::number::FromText;
use crate::model::prose::{counted, listed, quoted};
use crate::model::{Chain, Error, Fraction, Number, Result};
use crate::present::chain::{self as present, extras, shares, target};
use crate::present::export::{Form, write_labels};
use crate::report::{Fact, Format, Report, terminal_safe};
use crate::study::chain::outcomes::Design;
use crate::study::chain::{ChainFile, Target};

#[derive(Args, Clone)]
#[command(next_help_heading = "Chain options")]
pub(super) struct ChainArgs {
    /// The chain: a matrix or an edge list (CSV, TSV or spaces), Matrix Market, or a .tra file
    #[arg(help_heading = "Arguments")]
    pub(super) matrix: PathBuf,

    /// Where it starts, by name or label [default: the state labelled init, or the first]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,

    /// Asks for the chance of reaching these states or labels, and the steps that it takes
    #[arg(long, value_name = "STATES", allow_hyphen_values = true)]
    target: Vec<String>,

    /// Counts the target only if it is reached in at most N steps
    #[arg(long, value_name = "N", requires = "target", value_parser = whole(0..=u64::MAX), allow_negative_numbers = true)]
    within: Option<u64>,

    /// Asks for the distribution after N steps, in place of the long run
    #[arg(long, value_name = "N", conflicts_with = "target", value_parser = whole(0..=u64::MAX), allow_negative_numbers = true)]
    after: Option<u64>,

    /// Names for sets of states [default: the .lab file beside a .tra file]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,

    /// Asks for the reward on the way to the target; lines of `state reward` or `from to reward`
    #[arg(long, value_name = "FILE", requires = "target", conflicts_with = "within")]
    rewards: Option<PathBuf>,

    /// The columns are the starting states
    #[arg(long)]
    transpose: bool,

    /// The entries are counts or weights: divides each by the sum of its row
    #[arg(long)]
    normalize: bool,

    /// With solve: adds the fundamental matrix
    #[arg(long)]
    fundamental: bool,

    /// With solve: adds the mean first-passage and return times
    #[arg(long)]
    passage_times: bool,

    /// With solve: adds the spectral gap and the mixing time, in floats
    #[arg(long)]
    mixing: bool,

    /// With solve: adds the seconds spent on reading and on solving
    #[arg(long)]
    timings: bool,
}

/// A file, with the start and the target that the options chose.
struct Question<P> {
    chain: Chain<P>,
    target: Option<Target<P>>,
    labels: Labels,
    notes: Vec<String>,
}

impl ChainArgs {
    pub(super) fn answer(&self, verb: Verb, options: &Options) -> Result<Report> {
        if !matches!(verb, Verb::Solve) {
            self.refuse_extras()?;
        }
        match (verb, options.fractions) {
            (Verb::Solve, false) => self.solve::<f64>(options),
            (Verb::Solve, true) => self.solve::<Fraction>(options),
            (Verb::Compare, false) => self.compare(self.read()?, None, options),
            (Verb::Compare, true) => {
                let exact = self.read::<Fraction>()?;
                self.compare(exact.to_floats()?, Some(&exact), options)
            }
            (Verb::Simulate, _) => self.simulate(options),
            (Verb::Converge, _) => self.converge(options),
        }
    }

    fn read<P: FromText>(&self) -> Result<Question<P>> {
        let (transpose, normalize, labels, rewards) =
            (self.transpose, self.normalize, self.labels.clone(), self.rewards.clone());
        let file = ChainFile::<P>(input::read(
            &self.matrix,
            &input::Options { transpose, normalize, labels, rewards },
        )?);
        let in_file = |error: Error| error.in_file(self.matrix.display());
        // A name may itself hold a comma.
        let names = self.target.iter().flat_map(|list| match file.states([list]) {
            Ok(_) => vec![list.as_str()],
            Err(_) => list.split(',').map(str::trim).collect(),
        });
        let target = (!self.target.is_empty()).then(|| file.target(names)).transpose().map_err(in_file)?;
        let start = self.start.as_ref().map(|name| match file.states([name])?[..] {
            [state] => Ok(state),
            ref states => Err(Error::invalid(format!(
                "the label {} marks {}",
                quoted(name),
                counted(states.len() as u64, "state")
            ))
            .help("give --start one state")),
        });
        let start = start.transpose().map_err(in_file)?.unwrap_or(file.chain().start());
        let input::Contents { chain, labels, notes, .. } = file.0;
        let target = target.map(|target| Target { within: self.within, ..target });
        Ok(Question { chain: chain.starting_at(start)?, target, labels, notes })
    }

    fn heading<P: Number>(&self, Question { chain, target, notes, .. }: &Question<P>) -> Report {
        let mut report = present::heading(&self.matrix.display().to_string(), chain, notes);
        target.iter().for_each(|target| target::add_question(&mut report, chain, target));
        report
    }

    fn solve<P: FromText>(&self, options: &Options) -> Result<Report> {
        let started = Instant::now();
        let question = self.read::<P>()?;
        let (read_seconds, chain, mut report) =
            (started.elapsed().as_secs_f64(), &question.chain, self.heading(&question));
        present::add_diagram(&mut report, chain);
        self.add_extras(&mut report, chain)?;
        let started = Instant::now();
        let solve_seconds;
        if let Some(target) = &question.target {
            let reach = chain.reach(target)?;
            solve_seconds = started.elapsed().as_secs_f64();
            target::add_reach(&mut report, chain, &reach);
        } else if let Some(steps) = self.after {
            let chances = chain.after(steps)?;
            solve_seconds = started.elapsed().as_secs_f64();
            shares::add_after(&mut report, chain, &classes(chain), steps, &chances.0);
        } else {
            let solved = chain.long_run()?;
            solve_seconds = started.elapsed().as_secs_f64();
            shares::add_long_run(&mut report, chain, &solved.0);
        }
        if self.timings {
            report.fact(Fact::new("read_seconds", "Seconds reading", read_seconds)).fact(Fact::new(
                "solve_seconds",
                "Seconds solving",
                solve_seconds,
            ));
        }
        if options.samples.or(options.runs).is_some() {
            report.note("Nothing is simulated, so -n and -k change nothing. --after N gives the distribution after N steps.");
        }
        Ok(report)
    }

    /// They come first, so that CSV gives the table that was asked for.
    fn add_extras<P: Number>(&self, report: &mut Report, chain: &Chain<P>) -> Result<()> {
        if self.mixing {
            extras::add_mixing(report, chain.to_floats().mixing()?);
        }
        if self.fundamental {
            extras::add_fundamental(report, chain, chain.fundamental_matrix()?);
        }
        if self.passage_times {
            extras::add_passage_times(report, chain, &chain.passage_times()?);
        }
        Ok(())
    }

    fn simulate(&self, options: &Options) -> Result<Report> {
        options.refuse_fractions("a simulation")?;
        let question = self.read::<f64>()?;
        let (chain, sampling, mut report) =
            (&question.chain, options.sampling(MILLION, 1)?, self.heading(&question));
        if options.path {
            let mut path =
                chain.path(self.after.or(self.within).unwrap_or(sampling.samples), sampling.seed)?;
            let is_target = |state| {
                question.target.as_ref().is_some_and(|target| target.states.binary_search(state).is_ok())
            };
            path.truncate(path.iter().position(is_target).map_or(path.len(), |arrival| arrival + 1));
            present::add_path(
                &mut report,
                chain,
                &sampling.part(path.len() as u64 - 1, 1, sampling.seed),
                &path,
            );
        } else if let Some(target) = &question.target {
            target::add_runs(&mut report, &sampling);
            target::add_estimate(&mut report, &chain.simulate_reach(target, &sampling)?, None, chain.start());
        } else {
            let design = Design::of(chain, self.after);
            shares::add_simulated(
                &mut report,
                chain,
                design,
                &sampling,
                &chain.simulate_by(design, &sampling)?,
            );
        }
        present::add_diagram(&mut report, chain);
        Ok(report)
    }

    fn compare(
        &self,
        question: Question<f64>,
        exact: Option<&Question<Fraction>>,
        options: &Options,
    ) -> Result<Report> {
        let (chain, sampling, mut report) =
            (&question.chain, options.sampling(MILLION, 1)?, self.heading(&question));
        if let Some(target) = &question.target {
            let fractions = exact.and_then(|exact| Some((&exact.chain, exact.target.as_ref()?)));
            let fractions = fractions.map(|(chain, target)| Ok((chain, chain.reach(target)?))).transpose()?;
            let compared = chain.compare_reach(target, &sampling)?;
            target::add_runs(&mut report, &sampling);
            match fractions {
                Some((chain, reach)) => target::add_reach(&mut report, chain, &reach),
                None => target::add_reach(&mut report, chain, &compared.exact),
            }
            if let Some(estimate) = &compared.estimate {
                target::add_estimate(&mut report, estimate, Some(&compared.exact), chain.start());
            }
            report.fact(Fact::new("alpha", "False-alarm rate", sampling.alpha)).verdict(compared.verdict);
        } else {
            let design = Design::of(chain, self.after);
            if design == Design::Paths && sampling.runs > 1 {
                options.refuse_fractions("paths of a fixed length, only for the long run")?;
            }
            let fractions = exact.map(|Question { chain, .. }| match self.after {
                Some(steps) => chain.after(steps),
                None => Ok(chain.long_run()?.distribution()),
            });
            let (fractions, compared) = (fractions.transpose()?, chain.compare_by(design, &sampling)?);
            shares::add_compared(&mut report, chain, design, &sampling, &compared, fractions.as_ref());
        }
        present::add_diagram(&mut report, chain);
        Ok(report)
    }

    fn converge(&self, options: &Options) -> Result<Report> {
        options.refuse_fractions("a convergence study")?;
        let question = self.read::<f64>()?;
        let (chain, sampling) = (&question.chain, options.rising_sampling()?);
        let convergence = match &question.target {
            Some(target) => chain.converge_reach(target, &sampling)?,
            None => chain.converge_by(Design::of(chain, self.after), &sampling)?,
        };
        Ok(crate::present::converge::add(self.heading(&question), &sampling, &convergence))
    }

    pub(super) fn export(&self, options: &Options) -> Result<()> {
        self.refuse_extras()?;
        if !self.target.is_empty() || self.after.is_some() {
            return Err(
                Error::invalid("export writes the chain alone").help("leave out --target and --after")
            );
        }
        let form = form(options)?;
        match options.fractions {
            true => write(&self.read::<Fraction>()?, form, options.output.as_deref()),
            false => write(&self.read::<f64>()?, form, options.output.as_deref()),
        }
    }

    pub(super) fn judge(&self, claim: Claim) -> Result<Box<dyn Judge>> {
        self.refuse_extras()?;
        if !self.target.is_empty() {
            return Err(Error::invalid("a table or a path is judged against the whole chain")
                .help("leave out --target"));
        }
        let Question { chain, notes, .. } = self.read()?;
        print_notes(&notes);
        Ok(Box::new(ChainJudge::new(chain, &self.matrix.display().to_string(), self.after, claim)?))
    }

    fn refuse_extras(&self) -> Result<()> {
        if self.fundamental || self.passage_times || self.mixing || self.timings {
            return Err(Error::invalid(
                "--fundamental, --passage-times, --mixing and --timings go with `solve`",
            )
            .help("use `longrun solve chain`, or leave them out"));
        }
        Ok(())
    }
}

impl Question<Fraction> {
    fn to_floats(&self) -> Result<Question<f64>> {
        let chain = self.chain.to_floats();
        if chain.transitions() < self.chain.transitions() {
            return Err(Error::invalid(
                "a probability is too small for a float, so the chain cannot be simulated",
            )
            .help("use `longrun solve`"));
        }
        let target = self.target.as_ref().map(Target::to_floats);
        Ok(Question { chain, target, labels: Labels::new(), notes: self.notes.clone() })
    }
}

pub(super) fn export_game(
    options: &Options,
    floats: impl FnOnce() -> Result<Chain>,
    fractions: impl FnOnce() -> Result<Chain<Fraction>>,
) -> Result<()> {
    fn bare<P>(chain: Chain<P>) -> Question<P> {
        Question { chain, target: None, labels: Labels::new(), notes: Vec::new() }
    }
    let form = form(options)?;
    match options.fractions {
        true => write(&bare(fractions()?), form, options.output.as_deref()),
        false => write(&bare(floats()?), form, options.output.as_deref()),
    }
}

fn form(options: &Options) -> Result<Form> {
    let extension = options.output.as_ref().and_then(|path| path.extension());
    let named =
        |(known, _): &(&str, Form)| extension.is_some_and(|extension| extension.eq_ignore_ascii_case(known));
    match (options.format, Form::EXTENSIONS.into_iter().find(named)) {
        (None, Some((_, form))) => Ok(form),
        (None, None) if extension.is_none() => Ok(Form::Csv),
        (Some(Format::Csv), None | Some((_, Form::Csv))) => Ok(Form::Csv),
        _ => {
            let extensions = listed(Form::EXTENSIONS.map(|(extension, _)| format!(".{extension}")), "or");
            Err(Error::invalid("a chain is not exported in that format")
                .help(format!("leave out --format, and give -o a file that ends in {extensions}")))
        }
    }
}

/// A `.tra` file gets a `.lab` file beside it if there are labels, or a start other than the first state.
fn write<P: Number>(
    Question { chain, labels, notes, .. }: &Question<P>,
    form: Form,
    path: Option<&Path>,
) -> Result<()> {
    let mut notes: Vec<String> = notes.iter().cloned().chain(form.lost_start(chain)).collect();
    Destination::open(path)?.write(|out| form.write(chain, out))?;
    if let Some(beside) = path.filter(|_| form == Form::Tra).map(|path| path.with_extension("lab")) {
        if chain.start() > 0 || !labels.is_empty() {
            Destination::open(Some(&beside))?.write(|out| write_labels(labels, chain.start(), out))?;
            notes.push(format!("the start and any labels are in {}", beside.display()));
        } else if beside.exists() {
            notes.push(format!("{} was there before, and will be read with this chain", beside.display()));
        }
    }
    print_notes(&notes);
    Ok(())
}

/// For notes on the chain's file, where the report is about something else.
fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| anstream::eprintln!("note: {}", terminal_safe(note)));
}
