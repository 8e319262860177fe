//! `plot`, as text, JSON and SVG.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use snapbox::data::DataFormat;
use snapbox::{Data, assert_data_eq};
use tempfile::tempdir;

use crate::support::{Run, primeplay, run};

fn in_folder(folder: impl AsRef<Path>, script: &str) -> Run {
    run(primeplay().current_dir(&folder), script)
}

/// The picture that a script's last statement draws.
fn svg(script: &str) -> String {
    let folder = tempdir().unwrap();
    let ran = in_folder(&folder, &format!("{script} into \"p.svg\""));
    assert_eq!((ran.status, &*ran.stderr), (Some(0), ""));
    fs::read_to_string(folder.path().join("p.svg")).unwrap()
}

/// The words of a picture, which has to be well-formed and hold nothing but paths and text.
fn words(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    for element in document.descendants().filter(|node| node.is_element()) {
        assert!(["svg", "title", "path", "text"].contains(&element.tag_name().name()));
        let data = element.attribute("d").unwrap_or_default();
        assert!(!data.contains("NaN") && !data.contains("inf"), "{data}");
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

/// The last object of a script's JSON.
fn data(script: &str) -> Value {
    let ran = run(primeplay().arg("--json"), script);
    ran.stdout.lines().last().unwrap().parse().unwrap()
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/optimal-pig.svg");
    assert_data_eq!(svg("plot optimal"), Data::read_from(&path, Some(DataFormat::Text)).raw());
}

#[test]
fn json_has_the_points_and_their_names() {
    let numbers = data("plot primes < 6");
    assert_eq!(numbers["series"][0]["points"], json!([[1.0, 2.0], [2.0, 3.0], [3.0, 5.0]]));
    assert_eq!((&numbers["x"], &numbers["thinned"]), (&json!("position"), &json!(false)));
    let headed = data(r#"plot [["t", "up (m)", "down (m)"], [5, 1, -1], [7, 2, -2]]"#);
    assert_eq!(
        headed["series"][1],
        json!({"name": "down (m)", "points": [[5.0, -1.0], [7.0, -2.0]]})
    );
    assert_eq!((&headed["x"], &headed["y"]), (&json!("t"), &json!("m")));
    assert_eq!(data("plot [[n, n^2] for n in 1..3]")["title"], "n^2 against n");
    let cannon = data("play cannon at 500; fire 45 1; plot");
    assert_eq!(
        (&cannon["target"], &cannon["series"][0]["name"]),
        (&json!(500.0), &json!("shot 1: 45°, 1 kg"))
    );
}

#[test]
fn a_map_has_the_least_total_that_holds() {
    let holds = |script| data(script)["holds"].clone();
    assert_eq!(
        holds("plot hold when turn > opp + 1 to 4"),
        json!([[2, 3, 4, 4], [2, 3, 3, 3], [2, 2, 2, 2], [1, 1, 1, 1]])
    );
    assert_eq!(holds("plot optimal")[0][0], 21);
    assert_eq!(holds("mine = hold 7; plot mine")[0][99], 7);
    assert_ne!(holds("plot best vs hold 2 to 30"), holds("plot optimal to 30"));
}

#[test]
fn thinning_keeps_the_extremes() {
    let plotted =
        data("plot [-1 if n == 123457 else 9 if n == 345679 else n % 7 for n in 1..400000]");
    let points = plotted["series"][0]["points"].as_array().unwrap();
    assert!(points.len() < 10_000 && plotted["thinned"] == true && plotted["count"] == 400_000);
    assert!(points.contains(&json!([123457.0, -1.0])) && points.contains(&json!([345679.0, 9.0])));
}

#[test]
fn into_and_the_strategies_give_way_to_variables() {
    for script in
        ["into = [4]; plot into", "optimal = [4]; plot optimal", "into = 1; plot first into [4, 5]"]
    {
        assert_eq!(data(script)["series"][0]["points"], json!([[1.0, 4.0]]), "{script}");
    }
    for script in [
        "into = [4]; plot into",
        "plot first 3 primes",
        "xs = [[1, 2]]; plot last xs",
        "plot hold when isprime turn",
    ] {
        assert!(!words(&svg(script)).is_empty());
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_the_cause() {
    for (script, cause) in [
        ("plot []", "nothing to plot"),
        (r#"plot [["x", "y"]]"#, "nothing to plot"),
        ("plot primes", "endless"),
        ("plot [p^2 for p in primes]", "endless"),
        ("plot [[1, 2], [3, 4], [5]]", "ragged: row 3 has 1 cell, but the first has 2"),
        (r#"plot [[1, 2], [3, "a"]]"#, "item 2: expected a number"),
        ("plot [1..10 for n in 1..2]", "up to 8 series"),
        ("plot [10^400]", "at most 1e300"),
        ("plot 1..1e18", "at most 100,000,000"),
        ("plot x^2", "plot [[x, x^2] for x in 1..100]"),
        ("plot best", "plot best vs hold 20"),
        ("plot pace to 251", "1 to 250"),
        (r#"plot [1] into "a.png""#, "must end in `.svg`"),
        (r#"plot [1] into "no/a.svg""#, "cannot be written"),
    ] {
        let ran = in_folder(tempdir().unwrap(), script);
        assert!(ran.status == Some(1) && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn each_kind_of_picture_has_its_axes_and_its_key() {
    for (script, expected) in [
        (r#"plot [["t (s)", "a", "b"], [0, 1, 2], [10, 3, 4]]"#, &["t (s)", "a", "b", "10"][..]),
        ("plot pace to 50", &["own score (points)", "only to win", "50"]),
        (
            "play cannon at 500; fire 45 3.2; plot",
            &["distance (m)", "target", "shot 1: 45°, 3.2 kg"],
        ),
        ("play cannon at 0; plot", &["height (m)"]),
        ("plot [0]", &["position"]),
        ("plot [-1e300, 1e300]", &["1e300"]),
        ("plot hold 1 to 1", &["only to win"]),
    ] {
        let words = words(&svg(script));
        assert!(expected.iter().all(|word| words.iter().any(|it| it == word)), "{words:?}");
    }
}

#[test]
fn the_users_text_stays_text() {
    let name = "</text><script>a & b]]>";
    assert!(
        words(&svg(&format!("plot [[\"{name}\", \"\u{7}\u{ffff}\"], [1, 2]]")))
            .contains(&name.into())
    );
    let text = run(&mut primeplay(), "plot [[\"\u{1b}[2J\", \"\u{1b}\", \"b\"], [1, 2, 3]]").stdout;
    assert!(text.contains("[2J") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn into_replaces_only_a_picture_of_ours_that_is_unedited() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("p.svg");
    let ours = svg("plot [2]");
    let circled = |svg: &str| svg.replace("</svg>", "<circle r=\"9\"/>\n</svg>");
    for (earlier, is_replaced) in [
        (&*ours, true),
        (&ours.replace('\n', "\r\n"), true),
        (&svg("plot [[\"data-primeplay=\", \"<a>\"], [1, 2]]"), true),
        ("", true),
        (&ours.replace("#fff", "#ffe"), false),
        (&circled(&ours), false),
        (&ours.replace("</text>", "<tspan>!</tspan></text>"), false),
        (&format!("<?xml version=\"1.0\"?>\n{ours}"), false),
        ("<svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"9\"/></svg>\n", false),
        ("<html><svg/></html>", false),
    ] {
        fs::write(&path, earlier).unwrap();
        let ran = in_folder(&folder, r#"plot [1] into "p.svg""#);
        assert_eq!((ran.status == Some(0), &*ran.stdout), (is_replaced, ""), "{earlier}");
        assert_eq!(fs::read_to_string(&path).unwrap() != earlier, is_replaced);
    }
    fs::write(&path, "<svg/>").unwrap();
    assert_eq!(in_folder(&folder, r#"plot [1, 1 / 0] into "p.svg""#).status, Some(1));
    assert_eq!(fs::read_to_string(&path).unwrap(), "<svg/>");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn saving_a_session_under_a_pictures_name_is_refused() {
    let ran = in_folder(tempdir().unwrap(), r#"save "plot.svg""#);
    assert!(ran.status == Some(1) && ran.stderr.contains("not a picture"), "{ran:?}");
    assert!(ran.stderr.contains(r#"`into "plot.svg"`"#));
}
