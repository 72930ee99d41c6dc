//! The natural order.
