//! Running a contestant's program.
