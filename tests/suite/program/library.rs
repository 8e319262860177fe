//! The interpreter inside another program.

use std::collections::HashMap;
use std::io;

use primeplay::{Control, Host, Interpreter};

use super::{FOREVER, FORMAT_1, piped};

#[derive(Default)]
struct Memory {
    output: String,
    files: HashMap<String, String>,
    is_full: bool,
    /// Cancelled at the first output.
    impatient: Option<Control>,
}

impl Host for Memory {
    fn write(&mut self, output: &[u8]) -> io::Result<()> {
        if self.is_full {
            return Err(io::Error::other("no room"));
        }
        self.impatient.take().inspect(Control::cancel);
        self.output += str::from_utf8(output).unwrap();
        Ok(())
    }

    fn save(&mut self, name: &str, session: &str) -> io::Result<()> {
        self.files.insert(name.into(), session.into());
        Ok(())
    }

    fn load(&mut self, name: &str) -> io::Result<String> {
        self.files.get(name).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn open_file(&mut self, name: &str) -> io::Result<Box<dyn io::Read>> {
        Ok(Box::new(io::Cursor::new(self.load(name)?)))
    }
}

fn output(interpreter: &mut Interpreter, text: &str) -> String {
    let mut host = Memory::default();
    interpreter.run(text, &mut host).unwrap();
    host.output
}

#[test]
fn the_host_gets_what_a_pipe_gets() {
    let text = "\u{feff}seed 3\r\nprimes < 1e5; play pig; fire; 45; 2; plot; print 1, 2; quit; 3";
    assert_eq!(output(&mut Interpreter::new(), text), piped(&[], text).success());
}

#[test]
fn quit_ends_only_the_text_that_it_is_in() {
    let mut interpreter = Interpreter::new();
    assert_eq!(output(&mut interpreter, "x = 1; quit; x = 2; x"), "");
    assert_eq!(output(&mut interpreter, "x"), "1\n");
}

#[test]
fn a_run_stops_at_the_first_error_and_what_came_before_stands() {
    let mut interpreter = Interpreter::new();
    let error = interpreter.run("x = 1\nx = 1/0\nx = 3", &mut Vec::new()).unwrap_err();
    assert!(error.to_string().starts_with("<text>:2:5: error: division by zero"), "{error}");
    assert_eq!(output(&mut interpreter, "x"), "1\n");
}

#[test]
fn files_go_through_the_host() {
    let mut host = Memory::default();
    host.files.insert("old".into(), FORMAT_1.into());
    Interpreter::new().run("load \"old\"; small = small - 1; save \"new\"", &mut host).unwrap();
    Interpreter::new().run("load \"new\"; small", &mut host).unwrap();
    host.files.insert("data".into(), "1 2 3".into());
    Interpreter::new().run("sum read(\"data\")", &mut host).unwrap();
    assert_eq!(host.output, "-8\n6\n");
    for (text, message) in [
        ("save \"a\"", "cannot be written"),
        ("load \"a\"", "cannot be read"),
        ("read(\"a\")", "cannot be read"),
    ] {
        let error = Interpreter::new().run(text, &mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_statement_whose_output_the_host_refuses_changes_nothing() {
    let mut interpreter = Interpreter::new();
    let before = output(&mut interpreter, "status");
    for text in ["6 * 7", "play pig", "fire 45 1"] {
        let error = interpreter.run(text, &mut Memory { is_full: true, ..Memory::default() });
        assert!(error.unwrap_err().to_string().contains("no room"));
        assert_eq!(output(&mut interpreter, "status"), before);
    }
}

#[test]
fn a_cancellation_stops_one_statement() {
    let mut interpreter = Interpreter::new();
    for text in ["primes".into(), format!("1; x = {FOREVER}")] {
        let mut host = Memory { impatient: Some(interpreter.control()), ..Memory::default() };
        assert!(interpreter.run(&text, &mut host).unwrap_err().to_string().contains("cancelled"));
        assert_eq!(output(&mut interpreter, "2"), "2\n");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack_of_a_thread() {
    for (open, close) in
        [("(", ")"), ("abs(", ")"), ("sum [", "]"), ("[1][", "]"), ("max(1, ", ")")]
    {
        let (text, mut output) = (format!("{}1{}", open.repeat(99), close.repeat(99)), Vec::new());
        Interpreter::new().run(&text, &mut output).unwrap();
        assert_eq!(output, b"1\n");
    }
}
