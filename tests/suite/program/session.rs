//! What a session file keeps.

use super::{FORMAT_1, FORMAT_2, FORMAT_3, Folder, piped};

#[test]
fn format_1_opens_whole() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_1);
    let status = "\
Pig to 60 against the computer (careful): You 19, computer 30. Turn total 2.
Cannon: the target is 400.00 m away, 2 shots fired. Gravity is 3.71 m/s², with a headwind of 5 m/s.
Pig: 1 win, 1 loss.
Cannon: 1 win, 1 loss, best 1 shot.
Dice: 2 rolls queued.
ans = 42
big = 160693804425...792835301377 (61 digits)
careful = hold when turn >= limit - me // 10 + count(list) - 3
empty = []
endless = primes >= 101
größe = 3
limit = 1
list = [2, 0.5, false]
paced = pace
perfect = optimal
real = 0.30000000000000004
reply = best
rows = [[1, 1], [2, 4], [3, 9]]
small = -7
some = primes 10..30
span = -3..4
timid = hold 10
tiny = 1.5e-300
twins = twin primes 2..20
whole = 3.0
yes = true
";
    assert_eq!(folder.resume("status; assert big == 2^200 + 1; save \"copy.json\""), status);
    let migrated = FORMAT_1
        .replace(r#""version":1"#, r#""version":3"#)
        .replace(r#","strategies""#, r#","definitions":[],"strategies""#)
        .replace(
            r#","played_last""#,
            r#","primes":{"game":null,"wins":0,"losses":0},"played_last""#,
        )
        .replace(r#""over":false"#, r#""over":false,"wall":null,"helped":false"#)
        .replace("false]}}}", r#"false]},"definitions":[]}}"#);
    assert_eq!(String::from_utf8(folder.read("copy.json")).unwrap(), migrated);
}

#[test]
fn format_2_opens_whole() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_2);
    let expected = piped(&[], "odds hold when turn >= 14 - me // 10 vs pace").success();
    let (_, odds) = expected.split_once(" wins").unwrap();
    assert_eq!(
        folder.resume("save \"copy.json\"; name; table; fib(20); brave(0); odds bold vs pace"),
        format!("Größe #1\nn\tsquare\n2\t4\n6765\n1\nbold wins{odds}")
    );
    let migrated = FORMAT_2
        .replace(r#""version":2"#, r#""version":3"#)
        .replace(r#""over":false"#, r#""over":false,"wall":null,"helped":false"#)
        .replace(r#""resigned":false},"wins""#, r#""resigned":false,"second":false},"wins""#);
    assert_eq!(folder.read("copy.json"), migrated.as_bytes());
    assert_eq!(folder.resume("take 19"), "Maria takes 19.\nBen takes 11.\n");
    assert!(folder.resume("take 13; status").contains("Prime game: 2 wins, 2 losses."));
}

#[test]
fn format_2_opens_with_its_journal_and_keeps_its_reals() {
    let folder = Folder::new();
    let entry =
        r#"{"change":{"variables":{"half":0.5},"definitions":[],"strategies":{},"games":null}}"#;
    folder.write("s.json", format!("{FORMAT_2}{entry}\n"));
    assert_eq!(folder.resume("third = 1/3; print half * 4, half == 0.5"), "2.0 true\n");
    assert!(folder.read("s.json").starts_with(br#"{"format":"primeplay session","version":3"#));
    assert_eq!(folder.resume("print half * 4, third * 3"), "2.0 1\n");
}

#[test]
fn format_3_opens_whole() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_3);
    assert_eq!(
        folder.resume(
            "save \"copy.json\"; print [fraction(x) for x in join(third, parts)], onwards[3]"
        ),
        format!("1/3 -3/4 1180591620717411303424/3 1/1{} 7\n", "0".repeat(30))
    );
    assert_eq!(folder.read("copy.json"), FORMAT_3.as_bytes());
    assert_eq!(folder.resume("(odds share vs pace) == (odds hold 34 vs pace)"), "true\n");
    assert_eq!(folder.resume("take 19"), "Ben takes 19.\nMaria takes 13.\n");
    assert!(folder.resume("fire 10 2").starts_with("The ball hits the wall"));
}

#[test]
fn a_hint_is_remembered_from_one_run_to_the_next() {
    let folder = Folder::new();
    folder.resume("play cannon at 500");
    folder.resume("hint");
    assert!(folder.resume("fire 45 2.3345; status").contains("Cannon: 1 win, 0 losses.\n"));
}

#[test]
fn random_goes_on_where_the_session_left_off() {
    let (folder, draw) = (Folder::new(), "print random(1..1e18)");
    let in_two_runs = [folder.resume(&format!("seed 1; {draw}")), folder.resume(draw)].concat();
    assert_eq!(in_two_runs, piped(&[], format!("seed 1; {draw}; {draw}")).success());
}

#[test]
fn format_1_plays_on_with_the_same_dice() {
    let folder = Folder::new();
    folder.write("s.json", FORMAT_1);
    // The computer rolls on after 2 and 6 because its rule keeps the `limit` of 25.
    let expected = "\
At 10 to 5 with turn total 9, you held. Rolling wins 72.57%, not 69.27%: 3.30 points lost.
1 of 2 decisions lost winning chance, 3.30 points in all.
You roll 4. Turn total 6.
You roll 5. Turn total 11.
You roll 6. Turn total 17.
You hold 17. You 36, computer 30.
Computer rolls 2, 6, 1 and loses the turn. You 36, computer 30.
You roll 5. Turn total 5.
You roll 5. Turn total 10.
You hold 10. You 46, computer 30.
Computer rolls 1 and loses the turn. You 46, computer 30.
You roll 5. Turn total 5.
The ball lands at 381.52 m: 18.48 m short.
The target is 85.71 m away.
";
    assert_eq!(folder.resume("review; r; r; r; h; r; h; fire 45 1.4; play cannon"), expected);
}

#[test]
fn one_line_for_each_process_prints_what_one_process_prints() {
    let script = "\
seed 7
n = 12; xs = [[p, p / 4] for p in primes < n]; ranges = [1..2, primes < 6]; none = 5..1
shy = hold when (turn ≥ n − 2 × me // 1e1 or opp > max(1_000, 2)) and turn < 1,000
n = 99; dice [6, 5]
play pig vs shy to 40
r
play cannon wind 3
fire 40 2.5
h
hint
2^70
ans + 1; xs; ranges; none
auto pace
review
plot
simulate 100 shy vs pace to 20
play pig vs human from 5 7
h
stop
play cannon
status";
    let folder = Folder::new();
    let stepwise: String = script.lines().map(|line| folder.resume(line)).collect();
    assert_eq!(stepwise, piped(&[], script).success());
    assert_eq!(folder.names(), ["s.json"]);
}

#[test]
fn reals_survive_exactly() {
    let reals = "[sqrt(n + 0.5) * 0.1^(n % 300) for n in 1..2000]";
    let edges = "edges = [-0.5 * 0, 0.5 * 2e16, 0.5 * 3e300, 5e-324]";
    let folder = Folder::new();
    folder.resume(&format!("xs = {reals}; {edges}"));
    let fresh = piped(&[], format!("{reals}; {edges}; edges")).success();
    assert_eq!(folder.resume("xs; edges"), fresh);
}

#[test]
fn load_brings_back_what_save_kept_and_reset_forgets_it() {
    let folder = Folder::new();
    let games = "play pig vs human; play cannon; x";
    let first = folder.run(&["-e", "x = 1; save \"my game.json\"", "-e", games]).success();
    assert_eq!(folder.resume(&format!("y = 2; load \"my game.json\"; {games}")), first);
    assert!(!folder.resume("status").contains("y = 2"));
    folder.resume("save \"s.json\"; reset");
    assert_eq!(folder.resume("status"), piped(&[], "status").success());
}

#[test]
fn a_script_neither_reads_nor_writes_the_prompts_session() {
    let folder = Folder::new();
    folder.write("session.json", FORMAT_1);
    folder.run(&["-e", "x = 1; big"]).failure(1, "unknown name `big`");
    assert_eq!(folder.read("session.json"), FORMAT_1.as_bytes());
    assert_eq!(folder.names(), ["session.json"]);
}

#[test]
fn an_empty_file_is_a_new_session_and_an_editor_may_add_a_byte_order_mark() {
    let folder = Folder::new();
    folder.write("s.json", "");
    folder.resume("x = 5");
    folder.write("s.json", [&b"\xef\xbb\xbf"[..], &folder.read("s.json")].concat());
    assert_eq!(folder.resume("x"), "5\n");
}
