//! A function of one integer that the algebra knows only by its text in the language.

use dashu_int::IBig;

use super::interval::Interval;
use crate::lang::syntax::is_name_character;

/// In the text, this stands for the argument.
pub const ARGUMENT_MARK: &str = "\u{1}";
/// This follows each name that the text binds, so that the name can be made longer.
pub const NAME_MARK: &str = "\u{2}";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Written {
    /// Any operator may stand beside the text.
    pub text: String,
    /// The argument is clamped to this interval.
    pub domain: Interval,
    pub values: Values,
    /// Whether the function is proved to give an integer throughout its domain. If not, it has to be
    /// tried on its arguments before the sum is run.
    pub is_proved: bool,
    /// The nanoseconds for one value, apart from any loop over a range.
    pub cost: usize,
    pub has_range: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Values {
    ZeroOrOne,
    /// The magnitude at n is at most `scale`·n^`degree`.
    AtMost {
        scale: IBig,
        degree: u32,
    },
    /// The values may be too large to hold. The reader lets them only be added and multiplied, so
    /// no proof rests on their size, and under a modulus their remainders will do.
    Unbounded,
}

impl Written {
    pub fn interval(&self, arguments: &Interval) -> Interval {
        let most = match &self.values {
            Values::ZeroOrOne => return Interval::new(0, 1),
            Values::AtMost { scale, degree } => {
                scale
                    * (&arguments.high)
                        .clamp(&self.domain.low, &self.domain.high)
                        .pow(*degree as usize)
            }
            Values::Unbounded => u32::MAX.into(),
        };
        Interval::new(-&most, most)
    }

    /// Writes the function's value at an argument, which may be any expression.
    pub fn at(&self, argument: &str) -> String {
        let is_captured = |suffix: &String| {
            argument.split(|it| !is_name_character(it)).any(|word| {
                let stem = word.strip_suffix(suffix).filter(|it| !it.is_empty());
                stem.is_some_and(|stem| self.text.contains(&format!(" {stem}{NAME_MARK}")))
            })
        };
        let suffix = (0..).map(|length| "_".repeat(length)).find(|it| !is_captured(it));
        let enclosed = format!("({argument})");
        self.text
            .replace(NAME_MARK, &suffix.expect("a name is finite"))
            .replace(&format!("({ARGUMENT_MARK})"), &enclosed)
            .replace(
                ARGUMENT_MARK,
                if argument.chars().all(is_name_character) { argument } else { &enclosed },
            )
    }
}
