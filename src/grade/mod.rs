//! Builds, runs and judges programs.
