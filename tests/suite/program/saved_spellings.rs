//! Saved definitions and rules whose spellings are refused when they are typed.

use super::{FORMAT_1, Folder};

/// Written by a release that ran these spellings.
const SAVED: &str = include_str!("../../data/session-two-readings.json");

#[test]
fn they_open_mean_what_they_meant_and_are_saved_again() {
    let folder = Folder::new();
    folder.write("s.json", SAVED);
    let calls = "print reach(2010), share(100), bang(3), steps(11), tally(10), rsa(61, 53)
        print inverse(4), price(200); assert (odds rule vs pace to 30) == (odds hold 20 vs pace to 30)";
    for change in
        ["twice(p, q) = 2 * rsa(p, q); copy = rule", r#"save "t.json"; reset; load "t.json""#]
    {
        assert_eq!(folder.resume(calls), "17 0 3 2 10 2385\n0.25 185\n");
        folder.resume(change);
    }
    assert_eq!(folder.resume("twice(61, 53); (odds copy vs rule to 9) > 0"), "4770\ntrue\n");
}

#[test]
fn a_rule_in_format_1_does_too() {
    let folder = Folder::new();
    let saved =
        FORMAT_1.replace("turn >= limit - me // 10 + count(list) - 3", "turn >= limit % 10*4");
    assert_ne!(saved, FORMAT_1);
    folder.write("s.json", saved);
    for _ in 0..2 {
        folder.resume("x = 1; assert (odds careful vs pace to 30) == (odds hold 20 vs pace to 30)");
    }
}
