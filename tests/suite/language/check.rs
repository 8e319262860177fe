//! Runs text in this process, and checks tables of cases.

use primeplay::Interpreter;

use crate::support::{primeplay, run};

#[derive(Default)]
pub struct Session(Interpreter);

impl Session {
    #[track_caller]
    pub fn after(text: &str) -> Self {
        let mut session = Self::default();
        session.output(text);
        session
    }

    pub fn attempt(&mut self, text: &str) -> Result<String, String> {
        let mut output = Vec::new();
        self.0.run(text, &mut output).map_err(|error| error.to_string())?;
        Ok(String::from_utf8(output).unwrap().trim_end().to_owned())
    }

    #[track_caller]
    pub fn output(&mut self, text: &str) -> String {
        self.attempt(text).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub fn error(&mut self, text: &str) -> String {
        self.attempt(text).expect_err(text)
    }
}

#[track_caller]
pub fn output(text: &str) -> String {
    Session::default().output(text)
}

/// The rows of a table whose lines read `TEXT => RESULT`.
pub fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = table.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| line.rsplit_once(" =>").map(|(text, result)| (text, result.trim())).unwrap())
}

/// Each text prints its result, in which a space stands for a line end and `|` for a tab.
#[track_caller]
pub fn prints(table: &str) {
    for (text, expected) in rows(table) {
        assert_eq!(output(text).replace('\n', " ").replace('\t', "|"), expected, "{text}");
    }
}

/// After `setup`, each text fails with an error that holds its result, and changes nothing.
#[track_caller]
pub fn refuses(setup: &str, table: &str) {
    let mut session = Session::after(setup);
    let status = session.output("status");
    for (text, expected) in rows(table) {
        let error = session.error(text);
        assert!(error.contains(expected), "{error}");
        assert_eq!(session.output("status"), status, "{text}");
    }
}

/// What the program writes for a script, given these flags.
pub fn transcript(flags: &[&str], script: &str) -> String {
    run(primeplay().args(flags), script).stdout
}
