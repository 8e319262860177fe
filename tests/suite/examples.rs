//! Each script in `examples/` against its golden transcript.
//!
//! `SNAPSHOTS=overwrite cargo test --test suite examples` writes the transcripts afresh.

use std::fs;

use snapbox::data::DataFormat;
use snapbox::{Data, assert_data_eq};

use crate::support::{primeplay, run};

#[test]
fn every_example_gives_its_transcript() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let scripts: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "play")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let ran = run(primeplay().arg("--echo"), fs::read(&script).unwrap());
        let status = i32::from(script.ends_with("mistakes.play"));
        assert_eq!((ran.status, &*ran.stderr), (Some(status), ""), "{script:?}\n{}", ran.stdout);
        let golden = Data::read_from(&script.with_extension("out"), Some(DataFormat::Text));
        assert_data_eq!(ran.stdout, golden.raw());
    }
}
