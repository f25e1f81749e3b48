//! Pig and Monopoly from the command line: the tables, the course's dialogue, and bad input.

use std::process::{Command, Stdio};

use crate::support::{Scratch, column};

#[test]
fn a_seed_gives_the_same_counts_on_every_machine() {
    let scratch = Scratch::new();
    let counts = ["pig", "monopoly", "monopoly --deck cycled", "monopoly --deck reshuffled", "monopoly -k 9"]
        .map(|model| {
            let [one, three] = [1, 3].map(|threads| {
                scratch.json(&format!("simulate {model} -n 3e6 --seed 7 --threads {threads}"))
            });
            assert_eq!(one, three);
            column(&one, "outcomes", "count")[0].clone()
        });
    assert_eq!(counts, [1_874_455, 92_755, 93_245, 92_697, 837_070]);
}

#[test]
fn a_fresh_seed_is_reported_and_repeats_the_run() {
    let scratch = Scratch::new();
    let first = scratch.json("simulate monopoly -n 1000 --deck cycled");
    let seed = first["facts"]["seed"].as_str().unwrap();
    assert_eq!(scratch.json(&format!("simulate monopoly -n 1000 --deck cycled --seed {seed}")), first);
}

#[test]
fn text_fits_a_hundred_columns_and_has_no_colour_in_a_pipe() {
    for command in
        ["compare monopoly -n 1e3 -k 100 --deck cycled", "solve monopoly --fractions", "compare pig"]
    {
        let run = Scratch::new().run(&format!("{command} --seed 1"));
        assert_eq!((run.code, run.err.as_str()), (0, ""));
        assert!(
            run.out.lines().all(|line| line.chars().count() <= 100 && !line.contains('\x1b')),
            "{}",
            run.out
        );
    }
}

#[test]
fn the_extremes_of_pig_are_solved() {
    let scratch = Scratch::new();
    for (hold, sides) in [(1, 2), (10_000, 2), (10_000, 100)] {
        let solved = scratch.json(&format!("solve pig --hold {hold} --sides {sides}"));
        let total: f64 = column(&solved, "outcomes", "exact").iter().map(|p| p.as_f64().unwrap()).sum();
        assert!((total - 1.0).abs() < 1e-12, "{solved}");
    }
}

#[test]
fn a_bad_value_gets_its_allowed_range() {
    let scratch = Scratch::new();
    scratch.refuses("solve pig --hold 0", "from 1 to 10,000");
    scratch.refuses("solve pig --hold 1000000000000", "from 1 to 10,000");
    scratch.refuses("compare pig -n many", "from 1 to 10,000,000,000,000");
    scratch.refuses("solve monopoly --sides -1", "from 2 to 100");
    scratch.refuses("simulate monopoly -n 1e13 -k 1e13", "over all runs");
    scratch.refuses("simulate monopoly -n 1e9 --path", "1 to 10,000,000");
    scratch.refuses("compare pig --alpha 1", "above 0 and below 1");
}

#[test]
fn options_that_contradict_each_other_are_refused() {
    let scratch = Scratch::new();
    scratch.refuses("solve monopoly --jail stay --doubles sliding", "use --doubles jail-resets");
    scratch.refuses("solve monopoly --deck cycled", "--seed");
    scratch.refuses("solve monopoly --deck reshuffled", "no exact answer");
    scratch.refuses("solve monopoly --chest go,jail", "has 2 cards, not 16");
    scratch.refuses("simulate pig --fractions", "no fractions for a simulation");
}

#[test]
fn a_dealt_order_can_be_given_back() {
    let scratch = Scratch::new();
    let dealt = scratch.json("solve monopoly --deck cycled --seed 3");
    let [chance, chest] = ["chance", "chest"].map(|deck| dealt["facts"][deck].as_str().unwrap());
    assert_eq!(scratch.json(&format!("solve monopoly --chance {chance} --chest {chest}")), dealt);
}

#[test]
fn the_starter_rules_are_the_standard_game_until_they_are_changed() {
    let scratch = Scratch::new();
    scratch.run("export monopoly -o rules.toml");
    assert_eq!(scratch.json("solve monopoly --rules rules.toml"), scratch.json("solve monopoly"));
    let rules = scratch.read("rules.toml");
    scratch.write("rules.toml", rules.replace(", kind = \"go-to-jail\"", ""));
    let changed = scratch.json("compare monopoly --rules rules.toml --seed 1");
    assert!(column(&changed, "outcomes", "exact")[30].as_f64().unwrap() > 0.02);
    assert_eq!(changed["verdict"]["status"], "consistent");
    scratch.write("rules.toml", rules.replace("\"C1\", \"E3\"", "\"C9\", \"E3\""));
    scratch.refuses("solve monopoly --rules rules.toml", "rules.toml, line 19");
}

const COURSE_TABLE: &str =
    "Score\tEstimated Probability\n0\t0.400000\n20\t0.100000\n21\t0.200000\n22\t0.100000\n23\t0.200000\n";

#[test]
fn the_dialogue_is_the_courses() {
    let scratch = Scratch::new();
    let run = scratch.run_with_input("assignment pig", "20\n10\n");
    assert_eq!(
        run.out,
        format!("What value should we hold at? Hold-at-N turn simulations? \n{COURSE_TABLE}")
    );
    assert_eq!((scratch.read("output.txt").as_str(), run.err.as_str()), (COURSE_TABLE, ""));
    let again = scratch.run("assignment pig --hold 20 -n 10");
    assert!(again.out == COURSE_TABLE && again.err.contains("replaced output.txt"));
}

#[test]
fn a_failure_leaves_the_output_file_alone() {
    let scratch = Scratch::new();
    scratch.write("output.txt", "mine");
    for typed in ["", "20\n", "twenty\n10\n", "20\n-1\n"] {
        assert_eq!(scratch.run_with_input("assignment pig", typed).code, 2);
    }
    scratch.refuses("solve monopoly --deck cycled -o output.txt", "order");
    assert_eq!(scratch.read("output.txt"), "mine");
    // This would take hours if the path were not tried first.
    scratch.refuses("simulate pig -n 1e13 -o missing/table.csv", "cannot write there");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_longrun"));
    command
        .args(["simulate", "monopoly", "--path", "--format", "csv"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn completions_know_the_options() {
    let scratch = Scratch::new();
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| scratch.run(&format!("completions {shell}")).out.contains("back-three"))
    );
    assert_eq!(scratch.run("--version").out.trim(), concat!("longrun ", env!("CARGO_PKG_VERSION")));
}
