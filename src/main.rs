//! The `longrun` command.

#[cfg(target_os = "linux")]
mod huge_pages;

fn main() -> std::process::ExitCode {
    longrun::command_line()
}
