//! Turns a student's files into the words that start their program.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::entry::starts_a_program;
use super::file::{File, Language, Role};
use super::process::{End, first_lines, installed, opening};
use super::scratch::{Scratch, argument};
use super::setback::Setback;
use super::source::JavaNames;
use crate::model::Status;

/// A compiler's time is not the student's, so `--timeout` does not apply.
const TIME_LIMIT: Duration = Duration::from_secs(120);

pub(super) struct Built {
    /// To be run in the entry's folder.
    pub(super) words: Vec<OsString>,
    /// Holds what the compiler made.
    _scratch: Option<Scratch>,
}

pub(super) fn build(entry: &File, files: &[&File]) -> Result<Built, Setback> {
    let script = argument(entry.name.file_name().unwrap_or_default());
    let words = match entry.language() {
        Some(Language::C) => {
            return native(installed(&["gcc", "clang", "cc"], "gcc or clang")?, None, entry, files);
        }
        Some(Language::Cpp) => {
            let compiler = installed(&["g++", "clang++", "c++"], "g++ or clang++")?;
            return native(compiler, Some("-std=gnu++2a"), entry, files);
        }
        Some(Language::Java) => return java(entry, files),
        Some(Language::Python) => vec![installed(&["python3", "python"], "Python 3")?, script],
        Some(Language::R | Language::RMarkdown) => vec![rscript()?, "--vanilla".into(), script],
        Some(Language::Executable) => vec![script],
        Some(Language::Other) | None => {
            return Err(Setback::not_run(format!("Say how to run {} with --command.", entry.name.display())));
        }
    };
    Ok(Built { words, _scratch: None })
}

pub(super) fn rscript() -> Result<OsString, Setback> {
    installed(&["Rscript"], "R (on Debian and Ubuntu, r-base-core)")
}

/// The entry, then the files in its language that start no program of their own.
fn sources<'a>(entry: &'a File, files: &[&'a File]) -> Vec<&'a File> {
    let is_helper = |file: &&File| *file != entry && file.role == entry.role && !starts_a_program(file);
    [entry].into_iter().chain(files.iter().copied().filter(is_helper)).collect()
}

/// Compiles without optimising, as students do: an optimiser makes more of their undefined behaviour show.
fn native(
    compiler: OsString,
    standard: Option<&str>,
    entry: &File,
    files: &[&File],
) -> Result<Built, Setback> {
    let scratch = Scratch::with(files)?;
    let program = scratch.private().join("program");
    let headers = files.iter().filter(|file| file.role == Role::Header);
    let header_folders: BTreeSet<&Path> = headers.filter_map(|file| file.name.parent()).collect();
    let compile_these = |sources: &[&File]| {
        let mut words = vec![compiler.clone(), "-w".into(), "-o".into(), program.clone().into()];
        words.extend(standard.map(OsString::from));
        words.extend(header_folders.iter().flat_map(|folder| ["-iquote".into(), argument(folder)]));
        for source in sources {
            let language = if standard.is_some() { "c++" } else { "c" };
            words.extend(["-x".into(), language.into(), argument(&source.name)]);
        }
        words.push("-lm".into());
        compile(&words, &scratch)
    };
    // A helper may be a leftover, or be included in the entry already.
    let sources = sources(entry, files);
    compile_these(&sources).or_else(|setback| match sources.len() {
        1 => Err(setback),
        _ => compile_these(&[entry]).map_err(|_| setback),
    })?;
    Ok(Built { words: vec![program.into()], _scratch: Some(scratch) })
}

fn java(entry: &File, files: &[&File]) -> Result<Built, Setback> {
    let [javac, java] =
        ["javac", "java"].map(|tool| installed(&[tool], "a Java development kit (default-jdk)"));
    let (javac, java) = (javac?, java?);
    // Java insists that a file be named after its public class, and files get renamed after their students.
    let renamed = |file: &&File| {
        let class = JavaNames::of(&file.text()?).public_class;
        let name = class.map_or_else(|| file.name.clone(), |class| file.name.with_file_name(class + ".java"));
        Ok(File { name, alias: None, ..(*file).clone() })
    };
    let others = files.iter().filter(|file| file.role == entry.role && **file != entry);
    let all: Vec<File> = others.chain([&entry]).map(renamed).collect::<std::io::Result<_>>()?;
    let all: Vec<&File> = all.iter().collect();
    let scratch = Scratch::with(&all)?;
    let classes = scratch.private().join("classes");
    let compile_these = |sources: &[&File]| {
        let mut words = vec![javac.clone()];
        words.extend(JAVA_OPTIONS.map(|option| format!("-J{option}").into()));
        words.extend(["-nowarn", "-proc:none", "-encoding", "UTF-8", "-d"].map(OsString::from));
        words.push(classes.clone().into());
        words.extend(sources.iter().map(|source| argument(&source.name)));
        compile(&words, &scratch)
    };
    compile_these(&all).or_else(|setback| match &all[..] {
        [_, .., entry] => compile_these(&[entry]).map_err(|_| setback),
        _ => Err(setback),
    })?;
    let no_main =
        || Setback::new(Status::BuildError, format!("{} has no main method.", entry.name.display()));
    let main_class = JavaNames::of(&entry.text()?).main_class.ok_or_else(no_main)?;
    let mut words = vec![java];
    words.extend(JAVA_OPTIONS.map(OsString::from));
    words.extend(["-cp".into(), classes.into(), main_class.into()]);
    Ok(Built { words, _scratch: Some(scratch) })
}

/// A heap that fits the memory limit, and a quick start.
const JAVA_OPTIONS: [&str; 5] =
    ["-Xms32m", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];

fn compile(words: &[OsString], scratch: &Scratch) -> Result<(), Setback> {
    let ran = scratch.run(words, "", &scratch.folder(), TIME_LIMIT)?;
    let summary = match ran.end {
        End::Exited(0) => return Ok(()),
        End::Exited(_) => "The program did not compile.",
        _ => "The compiler did not finish within its limits.",
    };
    Err(scratch.tidied(Setback::new(Status::BuildError, summary).showing(first_lines(&opening(&ran.stderr)))))
}
