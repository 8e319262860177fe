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

/// The labels of the y axis, from the bottom up.
fn labels_up(script: &str) -> String {
    let picture = svg(script);
    let document = roxmltree::Document::parse(&picture).unwrap();
    let labels = document.descendants().filter(|node| node.attribute("text-anchor") == Some("end"));
    labels.map(|node| node.text().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The numbers of each subpath of the first series.
fn marks(script: &str) -> Vec<Vec<f64>> {
    let picture = svg(script);
    let line = picture.lines().find(|line| line.contains("#0072b2")).unwrap();
    let path = line.split(" d=\"M").nth(1).unwrap().trim_end_matches("\"/>");
    let numbers = |part: &str| {
        part.split(|c: char| c.is_alphabetic() || c == ' ')
            .filter_map(|it| it.parse().ok())
            .collect()
    };
    path.split('M').map(numbers).collect()
}

#[test]
fn options_come_in_any_order_and_reserve_no_name() {
    let plotted = data(r#"plot first 3 primes LOG y title "T" log x as line square"#);
    let fields = ["title", "as", "log_x", "log_y", "square"].map(|name| &plotted[name]);
    assert_eq!(json!(fields), json!(["T", ["line"], true, true, true]));
    assert_eq!(data(r#"plot hold when turn > 3 to 9 title "T""#)["title"], "T");
    assert_eq!(data(r#"play cannon at 9; plot title "T""#)["title"], "T");
    for name in ["as", "title", "log", "square"] {
        let plotted = data(&format!("{name} = [4, 5]; plot first 1 {name} as bars"));
        assert_eq!(plotted["series"][0]["points"], json!([[1.0, 4.0]]), "{name}");
    }
}

#[test]
fn separate_values_are_not_joined() {
    for (sequence, style) in [
        ("[n^2 for n in 1..36]", "dots"),
        ("[totient(n) for n in 1..90]", "dots"),
        ("[n^2 for n in 1..90]", "line"),
        ("[[n / 10, n^2] for n in 1..20]", "line"),
        ("[[0.5, 1]]", "dots"),
    ] {
        assert_eq!(data(&format!("plot {sequence}"))["as"], json!([style]), "{sequence}");
    }
}

#[test]
fn counts_and_bars_start_at_zero() {
    assert_eq!(labels_up("plot [96, 98, 97]"), "0 20 40 60 80 100");
    assert_eq!(labels_up("plot [96, 98, 97] as dots"), "96 97 98");
    assert!(labels_up("plot [1000 + n % 7 for n in 1..200]").starts_with("0 "));
    assert!(labels_up("plot primes 1000..1050").starts_with("1000 "));
    assert!(labels_up("plot [0.33, 0.34, 0.33]").starts_with("0 "));
    assert!(labels_up("plot [1.15, 1.1, 1.05]").starts_with("1.04 "));
    assert!(labels_up("plot [-96, -98] as bars").ends_with(" 0"));
    let heights: Vec<_> = marks("plot [100, 200, -50] as bars").iter().map(|bar| bar[3]).collect();
    assert!(
        (heights[1] / heights[0] - 2.0).abs() < 0.01
            && (heights[2] / heights[0] - 0.5).abs() < 0.01
    );
}

#[test]
fn a_log_axis_gives_each_power_the_same_room() {
    let script = "plot [[10^k, 10^k] for k in 0..3] log x log y";
    assert_eq!(labels_up(script), "1 10 100 1000");
    for [a, b, c] in marks(script).array_windows() {
        assert!([0, 1].iter().all(|&axis| (a[axis] + c[axis] - 2.0 * b[axis]).abs() < 0.3));
    }
}

#[test]
fn a_figure_has_equal_scales_and_all_its_points() {
    for (script, points, aspect) in [
        ("plot [[x, y] for x in 0..199 for y in 0..249]", 50_000, 199.0 / 249.0),
        ("plot [[0, 0], [30, 10]] square", 2, 3.0),
    ] {
        let dots = marks(script);
        let (first, last) = (&dots[0], &dots[dots.len() - 1]);
        assert_eq!(dots.len(), points);
        assert!(((last[0] - first[0]) / (first[1] - last[1]) - aspect).abs() < 0.005, "{script}");
    }
    assert!(svg("plot [n % 3 for n in 1..100001]").contains("thinned from 100001 points"));
}

#[test]
fn extreme_values_are_drawn_with_every_option() {
    for points in [
        "[5]",
        "[0, 0]",
        "[[1e300, 1], [1e300, 2]]",
        "[[-1e300, 1e-300], [1e300, 1e300]]",
        "[[1e-320, 1e-320], [2e-320, 1]]",
        "[[1e18, 1], [1e18 + 128, 1]]",
    ] {
        for options in
            ["as bars", "square", "as bars square", "as line log y", "log x log y square"]
        {
            let (folder, script) = (tempdir().unwrap(), format!("plot {points} {options}"));
            let ran = in_folder(&folder, &format!("{script}; {script} into \"p.svg\""));
            match fs::read_to_string(folder.path().join("p.svg")) {
                Ok(picture) => assert!(words(&picture).len() > 3, "{script}"),
                Err(_) => assert!(
                    ran.stderr.contains("no place") || ran.stderr.contains("two bars"),
                    "{ran:?}"
                ),
            }
        }
    }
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
        ("plot [0, 1] log y", "item 1: a log axis has no place for 0"),
        ("plot [[-1, 1]] log x", "no place for -1"),
        ("plot [1] as pie", "`bars`, `dots` or `line`"),
        ("plot [1] log z", "`x` or `y`"),
        ("plot [1] as bars log y", "bars start at zero"),
        ("plot [1] log y square", "both `log x` and `log y`"),
        ("plot [1] as dots as line", "given already"),
        ("plot [[1, 2], [1, 3]] as bars", "two bars would stand at 1"),
        ("plot optimal as bars", "only for a plot of a sequence"),
        ("plot first 9 primes square", "`plot (first 9 primes) square`"),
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
    assert!(words(&svg(&format!("plot [1] title \"{name}\""))).contains(&name.into()));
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
