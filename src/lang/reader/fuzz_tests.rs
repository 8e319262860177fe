//! Damages files of numbers at random. Each must be read or refused, and the same however its
//! bytes arrive.

use std::io::{self, Cursor, Read};

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::testing::mutation::{fuzz, mutated};
use crate::{Host, Interpreter};

const FILES: [&str; 10] = [
    "2\n3\n5\n7\n",
    "The first 8 primes\n\n  2   3   5   7\n 11  13  17  19\nend.\n",
    "# A000040\n# n a(n)\n1 2\n2 3\n3 5\n",
    "[2, 3, 5,\n 7, -11, 1e3, 0x1f, .5]",
    "name,n,note\r\nAda,12,\"a, b\"\r\nBen,\"1,200\",\"two\r\nlines\"\r\nTotal,1212,\r\n",
    "\u{feff}größe;n\n1,5;2\n2,5;30\n",
    "id\tn\n1\t1\u{a0}000\n2\t−4.25 # late\n",
    "1,000\n2,500\n1,234,567\n",
    "{{1, 2}, {3, 4}}\r(5, 6)\r",
    "n\n18446744073709551616\n1.5e-300\n",
];
const TOKENS: &str = ",|;|\t| |\n|\r|\r\n|\"|\"\"|#|[|]|.|-|−|+|_|0|000|,000|9|e|E9|1e400|1e9999999999|0x|n|N|total\
    |é|İ|\u{a0}|\u{202f}|\u{85}|\u{2028}|\u{feff}|\u{1a}|\0|%|$";
const COLUMNS: [&str; 7] = ["", "", ", 1", ", 2", ", 3", ", \"n\"", ", \"\""];

/// Gives at most `piece` bytes at a time.
#[derive(Clone)]
struct Trickle {
    bytes: Cursor<Vec<u8>>,
    piece: usize,
}

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.by_ref().take(self.piece as u64).read(buffer)
    }
}

struct OneFile(Trickle, Vec<u8>);

impl Host for OneFile {
    fn write(&mut self, output: &[u8]) -> io::Result<()> {
        self.1.write(output)
    }

    fn open_file(&mut self, _: &str) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(self.0.clone()))
    }
}

fn numbers(file: &[u8], column: &str, piece: usize) -> Option<String> {
    let mut host = OneFile(Trickle { bytes: Cursor::new(file.into()), piece }, Vec::new());
    Interpreter::new().run(&format!("read(\"it\"{column})"), &mut host).ok()?;
    Some(String::from_utf8(host.1).unwrap())
}

#[test]
fn a_damaged_file_of_numbers_is_read_or_refused() {
    let tokens: Vec<_> = TOKENS.split('|').collect();
    fuzz(
        1500,
        |random| {
            let bytes = mutated(random, &FILES, &tokens);
            if random.random_bool(0.9) {
                return bytes;
            }
            let text = format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
        |file, random| {
            let column = COLUMNS.choose(random).unwrap();
            let whole = numbers(file, column, usize::MAX);
            assert_eq!(numbers(file, column, random.random_range(1..20)), whole, "{column}");
            whole.inspect(|numbers| assert!(!numbers.is_empty(), "{column}")).is_some()
        },
    );
}
