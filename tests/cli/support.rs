//! Runs the command in a scratch folder that has a copy of `data/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("data"), &folder.path().join("data"));
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split as a shell would split them.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_longrun"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        let output = command.write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn json(&self, arguments: &str) -> Value {
        let run = self.run(&format!("{arguments} --format json"));
        serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("no JSON from {arguments}: {}", run.err))
    }

    /// Asserts exit code 2, nothing on standard output, and a message with these words.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &str) {
        let run = self.run(arguments);
        assert!(
            run.code == 2 && run.out.is_empty() && run.err.contains(words),
            "{arguments}: {} {}",
            run.code,
            run.err
        );
    }
}

/// One column of a table in a JSON report.
pub fn column(report: &Value, table: &str, name: &str) -> Vec<Value> {
    report["tables"][table].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

/// The ids of a JSON report's findings.
pub fn findings(report: &Value) -> Vec<&str> {
    report["verdict"]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["id"].as_str().unwrap())
        .collect()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
