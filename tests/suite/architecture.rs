//! The imports of the source point one way: down the floors, and never round a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The folders of `src`, each of which may import only those before it.
const FLOORS: [&str; 8] = ["base", "math", "games", "lang", "engine", "app", "output", "frontends"];

type Module = Vec<String>;

/// Each module's source, without its comments and its tests.
fn sources(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[name.to_owned()]].concat();
        if name.ends_with("tests") || ["testing", "lib", "main"].contains(&name) {
            continue;
        } else if path.is_dir() {
            sources(&path, &inner, found);
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.insert(if name == "mod" { module.clone() } else { inner }, code.join("\n"));
        }
    }
}

/// The paths that begin at the start of `text`, with any braces multiplied out.
fn paths(text: &mut &str, prefix: &Module, found: &mut Vec<Module>) {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        while !text.starts_with('}') {
            paths(text, prefix, found);
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        *text = &text[1..];
        return;
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let path = match name {
        "crate" => Vec::new(),
        "super" => prefix[..prefix.len() - 1].to_vec(),
        _ => [&prefix[..], &[name.to_owned()]].concat(),
    };
    *text = rest.trim_start_matches("::");
    if rest.starts_with("::") { paths(text, &path, found) } else { found.push(path) }
}

/// For each module, the sibling modules that it or anything within it imports.
fn imports_among_siblings() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut modules);
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in &modules {
        let mut found = Vec::new();
        for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
            if !code[..at].ends_with("::") {
                paths(&mut &code[at..], module, &mut found);
            }
        }
        for path in found {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), path.get(..=shared))
                && modules.contains_key(to)
            {
                imports.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    imports
}

#[test]
fn a_floor_imports_only_from_the_floors_below_it() {
    let floor =
        |module: &Module| FLOORS.iter().position(|name| *name == module[0]).expect("a floor");
    let imports = imports_among_siblings();
    let floors: Vec<_> = imports.iter().filter(|(module, _)| module.len() == 1).collect();
    assert_eq!(floors.len(), FLOORS.len() - 1, "every floor but the lowest imports some other");
    for (module, imported) in floors {
        assert!(
            imported.iter().all(|it| floor(it) < floor(module)),
            "{module:?} imports {imported:?}"
        );
    }
}

#[test]
fn sibling_modules_form_no_cycle() {
    let mut imports = imports_among_siblings();
    loop {
        let left = imports.clone();
        // A module is on no cycle if it imports none of those that are left, or none imports it.
        imports.retain(|module, imported| {
            imported.iter().any(|it| left.contains_key(it))
                && left.values().any(|it| it.contains(module))
        });
        if imports.len() == left.len() {
            break;
        }
    }
    let cyclic: Vec<_> = imports.keys().map(|module| module.join("::")).collect();
    assert!(cyclic.is_empty(), "these import each other: {cyclic:#?}");
}
