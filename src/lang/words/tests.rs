use std::path::Path;

use snapbox::data::DataFormat;
use snapbox::{Data, assert_data_eq};

use super::*;
use crate::lang::builtins::Group;

fn code(text: &str) -> String {
    format!("`{}`", text.replace('|', "\\|"))
}

#[test]
fn the_reference_page_is_the_table() {
    let mut page = String::from(
        "# The words\n\n`help WORD` shows these same entries, which come from the tables in `src/lang/builtins/`.\n",
    );
    for group in Group::ALL {
        page +=
            &format!("\n## {}\n\n| Usage | Meaning | Example |\n|---|---|---|\n", group.title());
        for entry in group.entries() {
            let forms: Vec<_> = entry.usage.split(" | ").map(code).collect();
            page += &format!(
                "| {} | {} | {} |\n",
                forms.join("<br>"),
                entry.summary,
                code(entry.example)
            );
        }
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/words.md");
    assert_data_eq!(page, Data::read_from(&path, Some(DataFormat::Text)).raw());
}

#[test]
fn the_reserved_names_are_those_that_the_manual_promises() {
    let (_, section) =
        include_str!("../../../docs/language.md").split_once("## Reserved names").unwrap();
    let promised: Vec<_> =
        section.split("```").nth(1).unwrap().split_whitespace().skip(1).collect();
    let reserved: Vec<_> = names().chain(KEYWORDS).filter(|name| is_reserved(name)).collect();
    assert_eq!(reserved, promised);
}

#[test]
fn a_suggestion_is_a_near_miss_or_nothing() {
    assert_eq!(suggest("Prmies", names()).as_deref(), Some("did you mean `primes`?"));
    assert_eq!(suggest("zebra", names()), None);
    assert_eq!(suggest("x", ["y"]), None);
}
