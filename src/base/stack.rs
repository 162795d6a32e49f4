//! Grows the stack for recursion whose depth depends on the user's input.

/// In bytes: as much as a main thread has.
pub const STACK: usize = 8 << 20;

/// Runs `descend` with room on the stack for one whole expression, which is at most 250 levels deep.
pub fn with_stack<T>(descend: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, STACK, descend)
}
