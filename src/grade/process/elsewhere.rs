//! Without process groups and resource limits, nothing is run.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::End;

pub(crate) struct Interrupts;

impl Interrupts {
    pub(crate) fn defer() -> io::Result<Self> {
        Err(io::Error::other("programs can be run only on Linux, macOS and other Unix systems"))
    }
}

pub(crate) fn is_interrupted() -> bool {
    false
}

pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(super) fn supervise(_: Command, _: &[File], _: Duration) -> io::Result<End> {
    Err(io::ErrorKind::Unsupported.into())
}
