//! `check` and `grade` on Python work, and against a game that is a program.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Scratch, column, findings};

const CRAPS: &str = "data/programs/craps.py";
const TURN: &str = "data/programs/pig_turn.py";

/// A verdict, with everything that it says.
struct Checked {
    report: Value,
    status: String,
    text: String,
}

fn check(game: &str, file: &str, work: &str, options: &str) -> Checked {
    let report = Scratch::new().write(file, work).json(&format!("check {game} {file} {options}"));
    Checked { status: report["verdict"]["status"].as_str().unwrap().into(), text: report.to_string(), report }
}

/// The sample game of Pig with some of its text replaced.
fn turn(changes: &[(&str, &str)]) -> String {
    let source = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(TURN)).unwrap();
    changes.iter().fold(source, |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    })
}

#[track_caller]
fn assert_says(checked: &Checked, status: &str, words: &str) {
    assert!(checked.status == status && checked.text.contains(words), "{}", checked.text);
}

#[test]
fn every_correct_rewrite_passes() {
    let scratch = Scratch::new();
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/judging");
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for game in entries(&corpus).filter(|path| path.is_dir()) {
        for work in entries(&game).filter(|path| path.extension().is_some_and(|extension| extension == "py"))
        {
            let run = scratch.run(&format!("check '{}/game.py' '{}'", game.display(), work.display()));
            assert_eq!(run.code, 0, "{}", run.out);
            checked += 1;
        }
    }
    assert!(checked >= 70);
}

#[test]
fn an_edit_is_named_with_its_line_and_the_witness_shows_the_difference() {
    let late = check("pig", "late.py", &turn(&[("score < hold", "score <= hold")]), "");
    assert_says(&late, "inconsistent", "Line 8: with `<` in place of `<=`, it is exactly right.");
    assert_eq!(late.report["facts"]["method"], "exact");
    assert_eq!(findings(&late.report)[0], "differs");
    let rolls: Vec<u64> = column(&late.report, "witness", "value")
        .iter()
        .map(|roll| roll.as_str().unwrap().parse().unwrap())
        .collect();
    assert!(rolls.len() == 5 && rolls[..4].iter().sum::<u64>() == 20, "{rolls:?}");

    let no_break = check(TURN, "no_break.py", &turn(&[("            break\n", "")]), "");
    assert_says(&no_break, "inconsistent", "Line 11: with `break` after this line");
}

/// Checks a program of `tests/judging`, with some of its text replaced, against its game.
fn check_mistake(game: &str, file: &str, old: &str, new: &str) -> Checked {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/judging").join(game);
    let source = fs::read_to_string(folder.join(file)).unwrap();
    assert!(source.contains(old), "{old}");
    check(&format!("'{}/game.py'", folder.display()), "work.py", &source.replace(old, new), "")
}

#[test]
fn a_missing_line_is_written_out() {
    let missing = check_mistake("coupon_collector", "list_of_flags.py", "            have[toy] = True\n", "");
    assert_says(&missing, "inconsistent", "Line 14: with `have[toy] = True` after");
    assert_eq!(findings(&missing.report), ["differs", "one-edit"]);
}

#[test]
fn a_mistake_that_no_edit_undoes_gets_a_guess_at_its_line() {
    let overshoots =
        check_mistake("chutes", "parallel_lists.py", "place = place - spinner", "place = 200 - place");
    assert_says(&overshoots, "inconsistent", "line 14");
    assert_says(&overshoots, "inconsistent", "That is a guess");
    assert_eq!(findings(&overshoots.report), ["differs", "likely-line"]);
}

#[test]
fn work_that_is_too_large_is_failed_by_a_part_and_its_edit_is_not_called_exact() {
    let first_roll = check_mistake("pig_turn", "list_of_rolls.py", "rolls[-1]", "rolls[0]");
    assert_says(&first_roll, "inconsistent", "with probability at least");
    assert_eq!(first_roll.report["facts"]["method"], "exact");
    assert_says(&first_roll, "inconsistent", "Look at line 8. With -1 in place of 0");
    assert!(!first_roll.text.contains("exactly right"), "{}", first_roll.text);
}

#[test]
fn a_tally_of_losses_that_is_too_large_to_solve_passes() {
    let work = "import random\nlosses = 0\nfor game in range(10000):\n    flips = ''\n    while not flips.endswith(('HHT', 'HTT')):\n        flips += random.choice('HT')\n    if flips.endswith('HTT'):\n        losses += 1\nprint(losses)\n";
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/judging/penney/game.py");
    let checked = check(&format!("'{}'", game.display()), "work.py", work, "-n 1e4 --max-states 100");
    assert_says(&checked, "consistent", "simulated and not solved");
}

#[test]
fn a_mistake_that_leaves_the_file_without_a_trial_is_found() {
    let unshuffled = check_mistake("hearts_in_hand", "shuffle_and_pop.py", "    random.shuffle(deck)\n", "");
    assert_says(&unshuffled, "inconsistent", "`random.shuffle(deck)`");
    let worked_out = check(CRAPS, "formula.py", "chance = 244 / 495\nprint(chance)\n", "");
    assert_says(&worked_out, "not-run", "draws nothing");
}

#[test]
fn a_draw_before_the_loop_is_not_a_draw_in_each_trial() {
    let work = "import random\nroll = random.randint(1, 6)\nsixes = 0\nfor _ in range(10000):\n    if roll == 6:\n        sixes += 1\nprint(sixes / 10000)\n";
    let scratch = Scratch::new();
    scratch
        .write("game.py", "import random\ndef six():\n    return random.randint(1, 6) == 6\n")
        .write("work.py", work);
    assert_eq!(findings(&scratch.json("check game.py work.py")), ["same-every-time"]);
}

#[test]
fn a_slip_in_monopoly_that_plays_cannot_show_is_found_by_solving() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/programs/monopoly.py");
    let work = fs::read_to_string(path).unwrap().replace("square - 3", "square - 2");
    assert_says(&check("monopoly", "work.py", &work, ""), "inconsistent", "Line 15: with 3 in place of 2");
}

#[test]
fn a_simple_answer_gets_a_short_list_of_edits() {
    let skips = check_mistake("monty_hall", "shuffled_goats.py", "for j in range(3)", "for j in range(1, 3)");
    assert_says(&skips, "crashed", "ine 13: with");
    assert!(findings(&skips.report).len() <= 3, "{}", skips.text);
}

#[test]
fn a_draw_that_the_work_leaves_out_has_a_line_in_the_witness() {
    let early = check(TURN, "early.py", &turn(&[("score < hold", "score < hold - 1")]), "");
    assert_eq!(column(&early.report, "witness", "drawn").last().unwrap(), "no, but it should be");
    assert!(column(&early.report, "witness", "line").iter().all(|line| line == 9), "{}", early.text);
}

#[test]
fn a_difference_that_floats_cannot_show_is_found_in_fractions() {
    let rare =
        "    for _ in range(13):\n        if randint(1, 10) > 1:\n            return score\n    return 0";
    assert_says(
        &check("pig", "rare.py", &turn(&[("    return score", rare)]), ""),
        "inconsistent",
        "only fractions show",
    );
}

#[test]
fn parameters_get_the_games_values_by_name_or_by_position() {
    let renamed = turn(&[("hold=20", "faces, goal"), ("< hold", "< goal"), ("(1, 6)", "(1, faces)")]);
    assert_says(&check("pig", "renamed.py", &renamed, "--hold 25"), "consistent", "goal = 25 (the game's)");
    assert_says(&check(TURN, "same.py", &turn(&[]), "--set hold=17"), "consistent", "hold = 17");
    let fixed = turn(&[("def turn_score(hold=20)", "HOLD = 25\ndef turn_score()"), ("< hold", "< HOLD")]);
    assert_says(&check("pig", "fixed.py", &fixed, ""), "inconclusive", "exactly right for --hold 25");
}

#[test]
fn each_way_to_go_wrong_has_its_status() {
    let status = |changes: &[(&str, &str)]| check("pig", "work.py", &turn(changes), "");
    let crash = status(&[("score += roll", "score += [0, 1, 2, 3, 4, 5][roll]")]);
    assert_says(&crash, "crashed", "IndexError");
    assert_eq!(column(&crash.report, "witness", "value"), ["6"]);
    assert_says(
        &status(&[("randint(1, 6)", "randint(2, 6)"), ("+= roll", "+= 0")]),
        "timed-out",
        "never ends",
    );
    assert_says(&status(&[("roll == 1:", "roll == 1")]), "build-error", "line 10");
    assert_says(&status(&[("    return score", "    print score")]), "not-run", "Python 2");
    let seeded = [("import randint", "import randint, seed"), ("    while", "    seed(4)\n    while")];
    assert_says(&status(&seeded), "inconsistent", "same-every-time");
}

#[test]
fn a_tally_of_the_other_outcome_is_not_failed() {
    let source = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(CRAPS)).unwrap();
    let counting = |name: &str| {
        source
            .replace("if shooter_wins", "if not shooter_wins")
            .replace("\nwins", &format!("\n{name}"))
            .replace("  wins", &format!("  {name}"))
            .replace("{wins", &format!("{{{name}"))
    };
    assert_eq!(check(CRAPS, "work.py", &counting("losses"), "").status, "consistent");
    assert_eq!(check(CRAPS, "work.py", &counting("count"), "").status, "inconclusive");
    assert_eq!(check(CRAPS, "work.py", &counting("wins"), "").status, "inconsistent");
}

#[test]
fn an_estimate_is_read_in_the_words_that_people_use() {
    for (printed, options, status) in [
        ("Out of 100,000 games the player won 49.2%.", "-n 1e5", "consistent"),
        ("You won 2466 out of 5000 games", "", "consistent"),
        ("Games: 5000\nWins: 2466\nLosses: 2534\nWin rate: 0.4932", "", "consistent"),
        ("Probability of losing: 0.5066", "-n 1e5", "consistent"),
        ("0.49", "-n 1e7", "consistent"),
        ("0.4941", "", "inconclusive"),
        ("Wins: 50707\nLosses: 49293", "", "inconclusive"),
        ("House edge: 1.41%", "-n 1e5", "unreadable"),
        ("Simulated: 0.4700\nExact: 0.4929", "-n 1e5", "inconsistent"),
        ("Wins: 47180\nLosses: 52820", "", "inconsistent"),
    ] {
        let checked = check(CRAPS, "out.txt", printed, options);
        assert_eq!(checked.status, status, "{printed}: {}", checked.text);
    }
}

#[test]
fn a_sample_is_explained_by_an_edit_of_the_game_that_no_student_is_shown() {
    let scratch = Scratch::new();
    scratch.write("class/late.txt", "0 32058\n21 4750\n22 4540\n23 3541\n24 2591\n25 1690\n26 830\n");
    let report = scratch.json(&format!("check {TURN} class/late.txt"));
    assert!(findings(&report).contains(&"one-edit"));
    assert!(column(&report, "edits", "edit").contains(&"`<=` in place of `<`".into()));

    assert_eq!(scratch.run(&format!("grade {TURN} class --feedback pages")).code, 1);
    let page =
        fs::read_to_string(fs::read_dir(scratch.path("pages")).unwrap().next().unwrap().unwrap().path())
            .unwrap();
    assert!(page.contains("a comparison on line 8") && !page.contains("in place of"), "{page}");
}

#[test]
fn a_pass_lists_the_edits_that_it_could_have_missed() {
    let small = check(CRAPS, "out.txt", "Wins: 490\nLosses: 510", "");
    let needed = column(&small.report, "edits", "samples_needed");
    assert!(
        needed.len() > 5
            && needed.iter().all(|samples| samples.as_f64().is_none_or(|samples| samples >= 1000.0))
    );
    assert_eq!(small.report["verdict"]["undetectable"][0], "one-edit");
}

#[test]
fn a_game_that_is_too_large_is_its_own_reference() {
    let game = "import random\ndef shared(people=23):\n    days = [random.randint(1, 365) for _ in range(people)]\n    return len(set(days)) < people\n";
    let scratch = Scratch::new();
    scratch
        .write("game.py", game)
        .write("class/right.py", game)
        .write("class/wrong.py", game.replace("365", "300"));
    scratch.write("class/saved.txt", "0.5102");
    let report = scratch.json("grade game.py class -n 1e4 --max-states 1000");
    assert_eq!(column(&report, "submissions", "status"), ["inconsistent", "consistent", "consistent"]);
}

#[cfg(unix)]
#[test]
fn a_program_that_ignores_n_is_not_failed_for_its_smaller_sample() {
    let script = |body: &str| format!("#!/bin/sh\nread n\n{body}\n");
    let fixed = check(CRAPS, "fixed", &script("echo 'probability: 0.470'"), "--execute");
    assert_says(&fixed, "inconclusive", "did not use the n");
    let listens = script("[ $n = 1 ] && echo 'probability: 1.0' || echo 'probability: 0.470'");
    assert_says(&check(CRAPS, "listens", &listens, "--execute"), "inconsistent", "wrong-probability");
}

#[test]
fn a_right_trial_that_the_file_misuses_does_not_pass() {
    let coin = "import random\ndef heads():\n    return random.random() < 0.5\n";
    let wait = "import random\ndef wait():\n    n = 1\n    while random.random() < 0.5:\n        n += 1\n    return n\n";
    let uncalled =
        format!("{coin}won = 0\nfor _ in range(9999):\n    if heads:\n        won += 1\nprint(won / 9999)\n");
    let unreset = "import random\nall = []\nn = 0\nfor _ in range(9999):\n    n += 1\n    \
        while random.random() < 0.5:\n        n += 1\n    all.append(n)\nprint(sum(all) / 9999)\n";
    let plotted = unreset.replace("print(sum(all)", "print(n");
    let judged = |game: &str, work: &str| {
        let report =
            Scratch::new().write("game.py", game).write("work.py", work).json("check game.py work.py");
        (report["verdict"]["status"].as_str().unwrap().to_owned(), findings(&report).join(" "))
    };
    let doubted = ("inconclusive".into(), "misused-trial".into());
    assert_eq!(judged(coin, &uncalled), doubted);
    assert_eq!(judged(wait, unreset), doubted);
    assert_eq!(judged(wait, &plotted).0, "consistent");
}
