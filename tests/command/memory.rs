//! The memory budget, on shapes that are made to break it.
