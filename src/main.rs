fn main() -> std::process::ExitCode {
    hare::main()
}
