//! What a long factoring shows while it runs, and once it is stopped.

use super::Folder;

/// These have 96 and 187 digits. Each is a product of two primes that no shortcut finds.
const WITHIN_REACH: &str = "(next prime 3^99) * (next prime 7^57)";
const OUT_OF_REACH: &str = "(next prime 3^190) * (next prime 7^114)";

/// The help once the factoring has come down to a rest of this many digits.
fn help_after_timeout(statement: &str, digits: u32) -> String {
    let ran = Folder::new().run_out_of_time(&["-e", statement], &format!(" of {digits} digits"));
    let help = ran.stderr.split_once("= help: ").map(|(_, help)| help.trim().to_owned());
    assert_eq!(ran.failure(1, "time limit"), "");
    help.unwrap()
}

#[test]
fn a_timeout_shows_the_factors_so_far_and_asks_for_time_that_would_help() {
    assert_eq!(
        help_after_timeout(&format!("factor 360 * {WITHIN_REACH}"), 96),
        "found so far: 2^3 * 3^2 * 5. The rest is a composite of 96 digits. \
         That is within reach: allow more time with `--timeout`"
    );
}

#[test]
fn a_timeout_says_when_the_rest_is_out_of_reach() {
    assert_eq!(
        help_after_timeout(&format!("count divisors {OUT_OF_REACH}"), 187),
        "no prime factor is found so far. The rest is a composite of 187 digits. \
         Over 100 digits, that is out of reach unless it has a small factor"
    );
}

#[test]
fn a_timeout_shortens_a_long_list_of_factors() {
    let help = help_after_timeout(&format!("totient(factorial(1000) * ({OUT_OF_REACH})^2)"), 187);
    assert!(help.starts_with("found so far: 2^994 * 3^498 * ") && help.len() < 600, "{help}");
    assert!(help.contains(" * 71^14 * ... * 859 * "), "{help}");
    assert!(help.contains("* 997. The rest is a power of a number of 187 digits. Over"), "{help}");
}

#[cfg(unix)]
#[test]
fn the_prompt_names_the_stage_and_a_cancelled_factoring_shows_what_it_found() {
    use super::prompt::{CTRL_C, Window};

    let folder = Folder::new();
    let mut window = Window::open(folder.command(&[]));
    window.press(&format!("factor 12 * {OUT_OF_REACH}\r")).see("elliptic curves, 187 digits");
    window.press(CTRL_C).see("Cancelled.");
    window.see("found so far: 2^2 * 3. The rest is a composite of 187 digits.");
}
