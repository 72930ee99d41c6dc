//! The `digitsort` command.

#[global_allocator]
static ALLOCATOR: digitsort::cli::Allocator = digitsort::cli::Allocator;

fn main() -> std::process::ExitCode {
    digitsort::cli::main()
}
