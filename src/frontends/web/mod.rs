//! The exports of the WebAssembly module that the web page runs.
//!
//! The page writes a request at the address that `reserve` returns, then calls `serve`, which sends
//! messages back while it runs. A request or a message is a JSON header and a body of bytes.
//! `web/src/protocol.ts` has their types.

mod files;
mod handout;
mod journal;
mod runner;
mod transcript;
mod view;

use std::cell::RefCell;

use runner::Runner;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::base::browser::send;
use crate::frontends::assist::{self, Vocabulary};
use crate::lang::syntax::Splitter;

/// With one large stack from the start, the evaluator need not allocate one for each call.
const STACK_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Request {
    /// The body is a session file, or empty for a new session.
    Restore,
    /// The body is statements. With a `width` they run as at a terminal, and without as in a pipe.
    Run {
        width: Option<usize>,
        /// A script's seed, in decimal, since a JavaScript number cannot hold 64 bits.
        seed: Option<String>,
        files: Vec<String>,
    },
    /// The body is a script, which runs in a session of its own.
    Handout {
        name: String,
        seed: String,
        files: Vec<String>,
    },
    Highlight,
    /// The body is the text before the cursor, here and in `Inspect`.
    Complete {
        vocabulary: Vocabulary,
        files: Vec<String>,
    },
    Inspect,
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static RUNNER: RefCell<Runner> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn reserve(bytes: usize) -> *mut u8 {
    INBOX.set(vec![0; bytes]);
    INBOX.with_borrow_mut(|inbox| inbox.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn serve(header_len: usize) {
    // A panic reaches JavaScript as a trap with no message, so the message is sent first.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        send(json!({ "kind": "panic", "place": place }), panic.payload_as_str().unwrap_or_default())
    }));
    let inbox = INBOX.take();
    let (header, body) = inbox.split_at(header_len);
    let text = &*String::from_utf8_lossy(body);
    match serde_json::from_slice(header).expect("the page sends well-formed requests") {
        Request::Restore => with_runner(|runner| runner.restore(text)),
        Request::Run { width, seed, files } => {
            with_runner(|runner| runner.run(text, width, seed.map(parse_seed), files))
        }
        Request::Handout { name, seed, files } => with_runner(|runner| {
            handout::send_handout(text, &name, parse_seed(seed), files);
            runner.finish()
        }),
        Request::Highlight => answer(highlight(text)),
        Request::Complete { vocabulary, files } => answer(complete(text, &vocabulary, files)),
        Request::Inspect => answer(
            json!({ "usage": assist::usage(text), "isUnfinished": Splitter::is_unfinished(text) }),
        ),
    }
}

fn parse_seed(seed: String) -> u64 {
    seed.parse().expect("the page checks a seed")
}

fn with_runner(work: impl FnOnce(&mut Runner)) {
    stacker::grow(STACK_BYTES, || RUNNER.with_borrow_mut(work));
}

fn highlight(text: &str) -> Json {
    assist::highlight(text).map(|(tone, piece)| json!([format!("{tone:?}"), piece])).collect()
}

fn complete(text: &str, vocabulary: &Vocabulary, mut files: Vec<String>) -> Json {
    let (start, candidates) = match assist::open_quote(text) {
        Some(typed) => {
            files.retain(|name| name.starts_with(typed) && assist::can_be_quoted(name));
            (text.len() - typed.len(), files)
        }
        None => vocabulary.complete(text),
    };
    json!({ "typed": text[start..], "candidates": candidates })
}

fn answer(value: Json) {
    send(json!({ "kind": "answer", "value": value }), []);
}
