//! One file a question.

pub(crate) mod chain;
