//! What scripts and people rely on: the names, types and values in each command's JSON, and the help.
//!
//! A name may be added to a snapshot, but never changed or taken out. A value changes only if it was wrong.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::Scratch;

const COMMANDS: &str = "\
solve pig --fractions
simulate pig -n 1e4
compare pig -n 1e4 --fractions
converge pig -n 1e4
check pig data/class/pig/holds_late.txt --hold 20 -n 1e6
check pig data/class/pig/no_table.txt
grade pig data/class/pig --hold 20 -n 1e6
solve monopoly --fractions
solve monopoly -n 100
simulate monopoly -n 1e3 -k 10
simulate monopoly -n 10 --path --deck cycled
compare monopoly -n 1e4
compare monopoly -n 1e3 -k 10 --deck cycled
converge monopoly -n 1e4
check monopoly data/class/monopoly/beta.txt --sides 6
solve money
simulate money -k 10
simulate money --group Blue --path
compare money -k 100
check money ledger.csv --group Blue
solve duels -n 10
simulate duels -n 10
compare duels -n 10
check duels standings.csv -n 10
solve chain data/chains/oz.csv --fractions --fundamental --passage-times --mixing
solve chain data/chains/oz.csv --after 3
solve chain data/chains/die.tra --target done --rewards data/chains/die.srew --fractions
solve chain data/chains/die.tra --target done --within 3
simulate chain data/chains/oz.csv -n 1e4
simulate chain data/chains/oz.csv -n 10 --path
compare chain data/chains/oz.csv -n 1e4
compare chain data/chains/die.tra --target done -n 1e4
converge chain data/chains/oz.csv -n 1e4
check chain data/chains/oz.csv weather.csv
solve chain data/chains/oz.csv --start Rain=1,Snow=3 --after 1..3 --describe --fractions
solve chain data/chains/ruin.csv --start 2 --target 5 --avoid 1
fit data/chains/customers.csv --after 1,6 --rewards data/chains/fees.txt -n 200
fit data/chains/customers.csv --target gone -n 200
assignment monopoly";

/// These add the names that the commands above do not give. Their values are held by other tests, or are times.
const FOR_NAMES_ONLY: &str = "\
solve pig --hold 18..22 --fractions
assignment pig -n 1e4
grade money ledgers --group Blue
grade duels standings -n 10
solve chain data/chains/oz.csv --timings
solve chain classes.csv --fundamental
solve chain tangled.csv --rewards fee.txt --discount 0.9
check pig crashes.sh --execute --command 'sh {file} {n} {hold}'
check pig fixed.sh --execute --command 'sh {file} {n} {hold}'
grade pig broken --execute --command 'sh {file} {n} {hold}'
solve chain data/chains/oz.csv --rewards rewards.txt --fractions
solve chain data/chains/oz.csv --rewards rewards.txt --discount 0.9 --fractions
compare chain data/chains/oz.csv --rewards rewards.txt --after 1..3 -n 1e4
compare chain data/chains/oz.csv --describe -n 1e4
simulate chain data/chains/ruin.csv --start 2 --target 0,5 -n 1e4
fit data/chains/customers.csv --describe --fractions -n 200
solve data/programs/monty_hall.py --fractions -n 1e3
solve data/programs/tennis.py
solve data/programs/queue_length.py
solve items.py
simulate data/programs/craps.py -n 1e3
simulate data/programs/craps.py --path
compare data/programs/craps.py -n 1e3
converge data/programs/craps.py -n 1e3
check data/programs/craps.py data/class/craps/eleven_loses.py
check data/programs/pig_turn.py stops_early.py
check data/programs/craps.py data/class/craps/estimate.txt -n 1e5
grade data/tutorial/repeat.py data/tutorial/class";

/// A simulator in which a pass may append nothing.
const ITEMS: &str = "\
import random
seen = []
for _ in range(1000):
    if random.randint(1, 6) == 6:
        seen.append(random.randint(1, 2))
print(seen)";

/// A chain so interlinked that it is solved by iteration.
fn tangled() -> String {
    const STATES: usize = 30_011;
    let moves = |from: usize| {
        [1, 3, 401, 2_999]
            .map(|factor| format!("{from},{},0.25\n", (from * factor + factor / 2 + 1) % STATES))
    };
    let rows: String = (0..STATES).flat_map(moves).collect();
    format!("from,to,p\n{rows}")
}

type Types = BTreeMap<String, BTreeSet<&'static str>>;

/// Notes the type of each value under its dotted path. The items of a list share one.
fn note_types(path: &str, value: &Value, types: &mut Types) {
    let name = match value {
        Value::Object(members) if !path.ends_with("samples_needed") => {
            return members
                .iter()
                .for_each(|(key, member)| note_types(&format!("{path}.{key}"), member, types));
        }
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            return items.iter().for_each(|item| note_types(&format!("{path}[]"), item, types));
        }
        Value::Object(_) => "object",
        Value::Array(_) => "list",
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    types.entry(path.into()).or_default().insert(name);
}

/// Each command with its report, from a fixed seed.
fn reports() -> impl Iterator<Item = (&'static str, Value)> {
    let scratch = Scratch::new();
    scratch.run("simulate money --group Blue --path --seed 1 -o ledger.csv");
    scratch.run("simulate duels -n 10 --seed 1 -o standings.csv");
    scratch.write("weather.csv", "Rain,4000\nNice,2050\nSnow,3950\n");
    scratch.write("ledgers/alpha.csv", scratch.read("ledger.csv"));
    scratch.write("standings/alpha.csv", scratch.read("standings.csv"));
    scratch.write("classes.csv", "from,to,p\na,b,0.5\na,d,0.5\nb,c,1\nc,b,1\nd,d,1\n");
    scratch.write("rewards.txt", "Nice 10\n");
    scratch.write("items.py", ITEMS);
    let turn = scratch.read("data/programs/pig_turn.py");
    scratch.write("stops_early.py", turn.replace("score < hold", "score < hold - 1"));
    scratch.write("tangled.csv", tangled());
    scratch.write("fee.txt", "1 10\n");
    scratch.write("crashes.sh", "echo broken >&2; exit 1\n");
    scratch.write("broken/alpha.sh", scratch.read("crashes.sh"));
    scratch.write("fixed.sh", "echo 0 0.6; echo 20 0.4\n");
    let commands = COMMANDS.lines().chain(FOR_NAMES_ONLY.lines());
    commands.map(move |command| (command, scratch.json(&format!("{command} --seed 1"))))
}

/// A value with its floats cut to the digits that every processor agrees on.
fn steady(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap();
            let shown = if float.abs() < 1e-12 { 0.0 } else { float };
            format!("{shown:.6e}").parse::<f64>().unwrap().into()
        }
        Value::Array(items) => items.iter().map(steady).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), steady(member))).collect(),
        other => other.clone(),
    }
}

/// A line for each part of a report, with the first rows and the last of each table.
fn values_in(report: &Value) -> String {
    const FIRST_ROWS: usize = 3;
    let mut lines = String::new();
    for part in ["facts", "verdict", "notes"] {
        lines += &format!("  {part}: {}\n", steady(&report[part]));
    }
    for (name, rows) in report["tables"].as_object().unwrap() {
        let rows = rows.as_array().unwrap();
        lines += &format!("  {name}: {} rows\n", rows.len());
        for row in rows.iter().take(FIRST_ROWS).chain(rows.iter().skip(FIRST_ROWS).last()) {
            lines += &format!("    {}\n", steady(row));
        }
    }
    lines
}

#[test]
fn every_command_keeps_its_names_and_values() {
    let mut names = String::new();
    let mut values = String::new();
    for (command, report) in reports() {
        let mut types = Types::new();
        note_types("", &report, &mut types);
        names += &format!("\n{command}\n");
        for (path, types) in types {
            names += &format!("  {path}: {}\n", Vec::from_iter(types).join(" or "));
        }
        if COMMANDS.lines().any(|held| held == command) {
            values += &format!("\n{command}\n{}", values_in(&report));
        }
    }
    insta::assert_snapshot!("names", names);
    insta::assert_snapshot!("values", values);
}

#[test]
fn the_help_stays_as_it_is() {
    let scratch = Scratch::new();
    let verbs = ["", "solve", "simulate", "compare", "converge", "export", "check", "grade", "assignment"];
    let models = ["solve pig", "simulate monopoly", "compare money", "compare duels", "solve chain"];
    let others = ["export chain", "check pig", "grade monopoly", "assignment monopoly", "fit"];
    let mut pages = String::new();
    for command in verbs.into_iter().chain(models).chain(others) {
        let help = scratch.run(&format!("{command} --help")).out;
        pages += &format!("\n$ longrun {command} --help\n{}", help.replace("longrun.exe", "longrun"));
    }
    insta::assert_snapshot!("help", pages);
}
