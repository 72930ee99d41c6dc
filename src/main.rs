//! The `digitsort` command.

#[global_allocator]
static ALLOCATOR: digitsort::cli::Allocator = digitsort::cli::Allocator;

// SAFETY: the function needs only the C library, which is ready by then.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_THE_RUNTIME: extern "C" fn() = digitsort::cli::before_the_runtime;

/// Scripts sort in loops, and each shared library takes a tenth of a small sort's time to load.
/// With these two linked in, the C library is the only one.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod linked_in {
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    unsafe extern "C" {}

    /// Only the progress bar calls it.
    // SAFETY: it has the signature and the meaning of the C function.
    #[unsafe(no_mangle)]
    extern "C" fn pow(base: f64, exponent: f64) -> f64 {
        libm::pow(base, exponent)
    }
}

fn main() -> std::process::ExitCode {
    digitsort::cli::main()
}
