//! A user's own chain, from the command line.

use serde_json::{Value, json};

use crate::support::{Scratch, column, findings};

#[test]
fn the_long_run_comes_with_its_classes() {
    let scratch = Scratch::new();
    let oz = scratch.json("solve chain data/chains/oz.csv --fractions");
    assert_eq!(column(&oz, "outcomes", "outcome"), ["Rain", "Nice", "Snow"]);
    assert_eq!(column(&oz, "outcomes", "exact_fraction"), ["2/5", "1/5", "2/5"]);
    assert_eq!(scratch.json("solve chain data/chains/ehrenfest.mtx")["facts"]["period"], 2);

    assert!(scratch.run("solve chain data/chains/ruin.csv").out.contains("which it never leaves"));

    scratch.write("split.csv", "0,.25,.75,0\n0,1,0,0\n0,0,0,1\n0,0,1,0\n");
    let split = scratch.json("solve chain split.csv");
    assert_eq!(column(&split, "outcomes", "exact"), [0.0, 0.25, 0.375, 0.375]);
    assert_eq!(column(&split, "outcomes", "stationary"), [0.0, 1.0, 0.5, 0.5]);
    assert_eq!(column(&split, "classes", "closed"), [false, true, true]);
    assert_eq!(column(&split, "classes", "period"), [Value::Null, json!(1), json!(2)]);
}

#[test]
fn targets_go_by_name_or_label() {
    let scratch = Scratch::new();
    let facts = |options: &str| {
        scratch.json(&format!("solve chain data/chains/die.tra --fractions {options}"))["facts"].clone()
    };
    assert_eq!(facts("--target done --rewards data/chains/die.srew")["reward_fraction"], "11/3");
    assert_eq!(facts("--target even,7")["probability_fraction"], "2/3");
    assert_eq!(facts("--target six --start 2")["steps"], "inf");
    assert_eq!(facts("--target done --within 3")["probability_fraction"], "3/4");
    scratch.write("grid.csv", "from,to,p\n\"0,0\",\"0,1\",1\n\"0,1\",-1,1\n");
    assert_eq!(scratch.json("solve chain grid.csv --target 0,1")["facts"]["steps"], 1.0);
    assert_eq!(scratch.json("solve chain grid.csv --target -1")["facts"]["steps"], 2.0);
}

#[test]
fn more_answers_come_on_request() {
    let scratch = Scratch::new();
    let oz = scratch
        .json("solve chain data/chains/oz.csv --fractions --fundamental --passage-times --mixing --timings");
    assert_eq!(column(&oz, "fundamental", "value_fraction")[..3], ["86/75", "1/25", "-14/75"]);
    assert_eq!(column(&oz, "passage", "steps_fraction")[..3], ["5/2", "4", "10/3"]);
    assert!((oz["facts"]["spectral_gap"].as_f64().unwrap() - 0.75).abs() < 1e-9);
    assert!(oz["facts"]["read_seconds"].is_f64() && oz["facts"]["solve_seconds"].is_f64());
    let far = scratch.json("solve chain data/chains/ehrenfest.mtx --after 1000000000000000001");
    assert_eq!(column(&far, "outcomes", "exact"), [0.0, 0.5, 0.0, 0.5, 0.0]);
}

#[test]
fn every_question_is_cross_checked() {
    let scratch = Scratch::new();
    for question in
        ["oz.csv", "oz.csv --after 2", "queue.csv -k 4", "ruin.csv --start 2", "die.tra --target six"]
    {
        let run = |verb: &str| scratch.json(&format!("{verb} chain data/chains/{question} -n 1e5 --seed 1"));
        assert_eq!(run("compare")["verdict"]["status"], "consistent", "{question}");
        assert_eq!(run("simulate")["facts"]["seed"], "1");
        assert!(run("converge")["facts"]["slope"].as_f64().unwrap() < -0.2, "{question}");
    }
    assert_eq!(scratch.run("compare chain data/chains/oz.csv -n 10").code, 3);
}

#[test]
fn a_simulated_path_passes_its_own_chain_and_fails_another() {
    let scratch = Scratch::new();
    scratch.run("simulate chain data/chains/oz.csv --path -n 3000 --seed 1 -o path.csv");
    scratch.write("other.csv", ",Rain,Nice,Snow\nRain,.5,.25,.25\nNice,.5,0,.5\nSnow,.15,.35,.5\n");
    assert_eq!(scratch.run("check chain data/chains/oz.csv path.csv").code, 0);
    assert_eq!(findings(&scratch.json("check chain other.csv path.csv")), ["wrong-row"]);
    let flips = scratch.json("simulate chain data/chains/die.tra --path --target done --seed 1");
    assert_eq!(column(&flips, "path", "outcome").len() % 2, 0);
}

#[test]
fn exports_read_back_to_the_same_answers() {
    let scratch = Scratch::new();
    let shares = |file: &str| column(&scratch.json(&format!("solve chain {file}")), "outcomes", "exact");
    for model in ["pig", "pig --hold 600", "monopoly", "monopoly --sides 3 --fractions"] {
        let [csv, mtx, tra] = ["a.csv", "a.mtx", "a.tra"].map(|file| {
            assert_eq!(scratch.run(&format!("export {model} -o {file}")).code, 0);
            let mut shares: Vec<f64> = shares(file).iter().map(|share| share.as_f64().unwrap()).collect();
            shares.sort_by(f64::total_cmp);
            shares
        });
        assert_eq!(mtx, tra, "{model}");
        approx::assert_relative_eq!(&csv[..], &tra[..], max_relative = 1e-12);
    }
    scratch.run("export pig --fractions -o pig.csv");
    let bust = &scratch.json("solve pig --fractions")["tables"]["outcomes"][0]["exact_fraction"];
    assert!(
        column(&scratch.json("solve chain pig.csv --fractions"), "outcomes", "exact_fraction").contains(bust)
    );
}

#[test]
fn an_export_keeps_the_start_the_labels_and_awkward_names() {
    let scratch = Scratch::new();
    scratch.run("export chain data/chains/die.tra --start 2 -o copy.tra");
    assert_eq!(
        scratch.json("solve chain copy.tra --target six --fractions")["facts"]["probability_fraction"],
        "1/3"
    );
    scratch.write("names.csv", "from,to,p\n=A1,\"a \"\"b\"\";\",1\n\"a \"\"b\"\";\",=A1,1\n");
    scratch.run("export chain names.csv --start 1 -o copy.csv");
    assert!(scratch.read("copy.csv").contains("\n'=A1,"));
    assert_eq!(column(&scratch.json("solve chain copy.csv"), "outcomes", "outcome"), ["a \"b\";", "=A1"]);
    scratch.run("export chain names.csv -o copy.dot");
    assert!(scratch.read("copy.dot").contains("  1 [label=\"a \\\"b\\\";\"];\n  0 -> 1 [label=\"1\"];"));
}

#[test]
fn a_small_chain_is_drawn() {
    let page = Scratch::new().run("solve chain data/chains/oz.csv --fractions --format html").out;
    assert!(page.matches("<svg").count() == 2 && page.contains(">1/4<"));
}

#[test]
fn mistakes_are_refused_with_a_remedy() {
    let scratch = Scratch::new();
    scratch.write("columns.csv", ".5,.25\n.5,.75\n").write("book.csv", "PK\x03\x04");
    scratch.refuses("solve chain columns.csv", "columns.csv, line 1: the row for \"0\" sums to 0.75, not 1");
    assert_eq!(scratch.run("solve chain columns.csv --transpose").code, 0);
    scratch.refuses("solve chain book.csv", "save the sheet as CSV");
    scratch.refuses("solve chain data/chains/die.tra --target seven", "the labels are \"done\"");
    scratch.refuses("solve chain data/chains/die.tra --start even", "marks 3 states");
    scratch.refuses("solve chain data/chains/oz.csv --within 3", "--target");
    scratch.refuses("compare chain data/chains/oz.csv --mixing", "go with `solve`");
    scratch.refuses("export chain data/chains/oz.csv -o oz.xlsx", ".mtx");
}

#[test]
fn a_share_that_the_rules_fix_has_no_z() {
    let scratch = Scratch::new();
    scratch.write("cycle.txt", "0 1 0\n0 0 1\n1 0 0\n");
    let report = scratch.json("compare chain cycle.txt -n 1000 --seed 1");
    assert_eq!(column(&report, "outcomes", "z"), [Value::Null, Value::Null, Value::Null]);
}
