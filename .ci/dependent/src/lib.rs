#[test]
fn a_die_is_fair() {
    let fair = longrun::Distribution::new(vec![0.25; 4]).unwrap();
    longrun::testing::Check::against(&fair).samples(100_000).assert_matches(|rng| rng.roll(4) - 1);
}
