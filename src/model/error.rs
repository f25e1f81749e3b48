//! The one error type: where it went wrong, why, and what to do about it.

use std::fmt;

/// The result of anything that can refuse its input or decline to vouch for an answer.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong, or past a stated limit.
    Invalid,
    /// The input is fine, but no answer can be vouched for.
    Unsure,
}

/// A refusal, with its cause and, where they are known, the file, the line and a remedy.
///
/// ```
/// let error = "1/0".parse::<longrun::Fraction>().unwrap_err();
/// assert_eq!(error.kind(), longrun::ErrorKind::Invalid);
/// assert_eq!(error.cause(), r#""1/0" divides by zero"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    remedy: Option<String>,
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, file: None, line: None, cause: cause.into(), remedy: None }
    }

    pub(crate) fn unsure(cause: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unsure, ..Self::invalid(cause) }
    }

    pub(crate) fn help(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// Says which key, option or part of the input the cause is about.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        Self { cause: format!("{subject}: {}", self.cause), ..self }
    }

    /// Lines count from 1.
    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the file, unless a reader further in has already named one.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Whether the input was at fault, or the answer is in doubt.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that was being read.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line that was being read, from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref()
    }

    /// The cause, after its file and line.
    pub(crate) fn located_cause(&self) -> String {
        let place = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        place + &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.located_cause())?;
        self.remedy.as_ref().map_or(Ok(()), |remedy| write!(f, "\nhelp: {remedy}"))
    }
}

impl std::error::Error for Error {}
