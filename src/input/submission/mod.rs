//! What a student's program printed.
