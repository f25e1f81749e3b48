//! The names and types in each command's JSON, which scripts rely on.
//!
//! A name may be added to the snapshot, but never changed or taken out.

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
assignment monopoly";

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

#[test]
fn every_command_keeps_its_names() {
    let scratch = Scratch::new();
    scratch.run("simulate money --group Blue --path --seed 1 -o ledger.csv");
    scratch.run("simulate duels -n 10 --seed 1 -o standings.csv");
    scratch.write("weather.csv", "Rain,4000\nNice,2050\nSnow,3950\n");
    let mut names = String::new();
    for command in COMMANDS.lines() {
        let mut types = Types::new();
        note_types("", &scratch.json(&format!("{command} --seed 1")), &mut types);
        names += &format!("\n{command}\n");
        for (path, types) in types {
            names += &format!("  {path}: {}\n", Vec::from_iter(types).join(" or "));
        }
    }
    insta::assert_snapshot!("names", names);
}
