//! `export`, for a user's chain and for those of the games.

use std::path::Path;

use super::{ChainArgs, Question, print_notes};
use crate::cli::options::Options;
use crate::cli::output::Destination;
use crate::model::prose::listed;
use crate::model::{Chain, Error, Fraction, Number, Result};
use crate::present::export::{Form, write_labels};
use crate::report::Format;

impl ChainArgs {
    pub(in crate::cli) fn export(&self, options: &Options) -> Result<()> {
        self.refuse_extras()?;
        if !self.target.is_empty() || self.after.is_some() {
            return Err(
                Error::invalid("export writes the chain alone").help("leave out --target and --after")
            );
        }
        export(options, || self.read(), || self.read())
    }
}

pub(in crate::cli) fn export_game(
    options: &Options,
    floats: impl FnOnce() -> Result<Chain>,
    fractions: impl FnOnce() -> Result<Chain<Fraction>>,
) -> Result<()> {
    export(options, || floats().map(Question::from), || fractions().map(Question::from))
}

fn export(
    options: &Options,
    floats: impl FnOnce() -> Result<Question<f64>>,
    fractions: impl FnOnce() -> Result<Question<Fraction>>,
) -> Result<()> {
    let (form, path) = (form(options)?, options.output.as_deref());
    if options.fractions { write(&fractions()?, form, path) } else { write(&floats()?, form, path) }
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
