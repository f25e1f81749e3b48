//! Tests of the command, as a user runs it.

mod chain;
mod check;
mod games;
mod grade;
mod json_names;
mod manual;
mod money;
mod programs;
mod support;
