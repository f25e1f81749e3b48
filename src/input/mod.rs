//! Readers of users' files. They report what a file says, and judge nothing.

pub(crate) mod chain;
pub(crate) mod decode;
pub(crate) mod submission;
