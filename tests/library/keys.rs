//! The stored key format.
