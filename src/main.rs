//! The `longrun` command.

fn main() -> std::process::ExitCode {
    longrun::command_line()
}
