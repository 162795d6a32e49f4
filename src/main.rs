fn main() -> std::process::ExitCode {
    puzzle_solve::main()
}
