fn main() -> std::process::ExitCode {
    primeplay::main()
}
