//! Columns: the values that one expression takes over a batch of a loop's items, one in each lane.
//!
//! An operator on columns is a tight loop over machine numbers. It never fails: a lane whose result
//! is an error, or does not fit, holds [`Scalar::Fallback`].

mod divisor;
mod fractions;
pub mod kernel;
mod mostly_reals;
mod operators;
mod rows;
mod scalar;

pub use fractions::Fractions;
use kernel::Side;
use mostly_reals::MostlyReals;
pub use rows::{Extent, MAX_CELLS, Rows, Store};
pub use scalar::{Scalar, whole_or_real};

use crate::lang::value::{List, Members, Value};

#[derive(Clone, Debug)]
pub enum Column {
    /// Every lane has this value. The second field is the number of lanes.
    Same(Scalar, usize),
    Ints(Vec<i64>),
    Fractions(Box<Fractions>),
    Reals(Vec<f64>),
    MostlyReals(Box<MostlyReals>),
    Truths(Vec<bool>),
    Mixed(Vec<Scalar>),
    /// Each lane holds a short sequence.
    Rows(Rows),
}

impl Column {
    pub fn fallbacks(lanes: usize) -> Self {
        Self::Same(Scalar::Fallback, lanes)
    }

    /// Makes a column with the value in every lane.
    pub fn repeat(value: &Value, lanes: usize) -> Self {
        let rows = |extent, store| Self::Rows(Rows { extents: vec![extent; lanes], store });
        match value {
            Value::List(list) => {
                rows(Extent::new(0, list.items().len()), Store::List(list.clone()))
            }
            Value::Range(range) if range.members == Members::Integers => {
                let bounds = range.machine_bounds();
                rows(
                    bounds.map_or(Extent::FALLBACK, |(a, b)| Extent::between(a, b)),
                    Store::Integers,
                )
            }
            _ => Self::Same(Scalar::of(value), lanes),
        }
    }

    /// Makes a column from items of a list. The first item decides whether it holds rows or single
    /// values, and an item of the other kind becomes a fallback.
    pub fn of_items<'v>(lanes: usize, item: impl Fn(usize) -> &'v Value) -> Self {
        if lanes == 0 || !item(0).is_sequence() {
            return Self::from_fn(lanes, |lane| Scalar::of(item(lane)));
        }
        Self::Rows(Rows::copied((0..lanes).map(|lane| match item(lane) {
            Value::List(row) => Some(row.items()),
            _ => None,
        })))
    }

    /// Builds a column from the value of each lane. It compiles to one tight loop for each type,
    /// and switches to a mixed column at the first value of another type.
    #[inline(always)]
    pub fn from_fn(lanes: usize, mut scalar: impl FnMut(usize) -> Scalar) -> Self {
        macro_rules! while_they_are {
            ($type:path, $first:ident, $column:path) => {{
                let mut all = vec![$first; lanes];
                let mut rest = all.iter_mut().enumerate().skip(1);
                let odd = rest.find_map(|(lane, place)| match scalar(lane) {
                    $type(result) => {
                        *place = result;
                        None
                    }
                    odd => Some((lane, odd)),
                });
                let Some((lane, odd)) = odd else { return $column(all) };
                all[..lane].iter().map(|&result| $type(result)).chain([odd]).collect()
            }};
        }
        let mut mixed: Vec<_> = match (lanes > 0).then(|| scalar(0)) {
            None => return Self::Ints(Vec::new()),
            Some(Scalar::Int(first)) => while_they_are!(Scalar::Int, first, Self::Ints),
            Some(Scalar::Real(first)) => while_they_are!(Scalar::Real, first, Self::Reals),
            Some(Scalar::Truth(first)) => while_they_are!(Scalar::Truth, first, Self::Truths),
            Some(first) => vec![first],
        };
        mixed.extend((mixed.len()..lanes).map(scalar));
        Self::Mixed(mixed)
    }

    /// Does what [`Self::from_fn`] does without inlining, to keep the code small where a lane is
    /// slow anyway.
    pub fn from_dyn(lanes: usize, scalar: &mut dyn FnMut(usize) -> Scalar) -> Self {
        Self::from_fn(lanes, scalar)
    }

    #[inline(always)]
    pub fn map(&self, function: impl Fn(Scalar) -> Scalar) -> Self {
        match self {
            Self::Same(scalar, lanes) => Self::Same(function(*scalar), *lanes),
            Self::Ints(all) => Self::from_fn(all.len(), |lane| function(Scalar::Int(all[lane]))),
            Self::Reals(all) => Self::from_fn(all.len(), |lane| function(Scalar::Real(all[lane]))),
            _ => Self::from_dyn(self.lanes(), &mut |lane| function(self.scalar(lane))),
        }
    }

    /// Runs [`kernel::map`], if this is a column of integers.
    #[inline(always)]
    pub fn map_ints<U>(&self, function: impl Fn(i64) -> (U, bool)) -> Option<Vec<U>> {
        if let Self::Ints(all) = self { kernel::map(all, function) } else { None }
    }

    /// Runs [`kernel::map`], if this is a column of reals.
    #[inline(always)]
    pub fn map_reals<U>(&self, function: impl Fn(f64) -> (U, bool)) -> Option<Vec<U>> {
        if let Self::Reals(all) = self { kernel::map(all, function) } else { None }
    }

    pub fn lanes(&self) -> usize {
        match self {
            Self::Same(_, lanes) => *lanes,
            Self::Ints(all) => all.len(),
            Self::Fractions(all) => all.lanes(),
            Self::Reals(all) => all.len(),
            Self::MostlyReals(all) => all.reals.len(),
            Self::Truths(all) => all.len(),
            Self::Mixed(all) => all.len(),
            Self::Rows(rows) => rows.extents.len(),
        }
    }

    /// Returns a lane's value. A lane that holds a sequence gives a fallback.
    #[inline(always)]
    pub fn scalar(&self, lane: usize) -> Scalar {
        match self {
            Self::Same(scalar, _) => *scalar,
            Self::Ints(all) => Scalar::Int(all[lane]),
            Self::Fractions(all) => all.scalar(lane),
            Self::Reals(all) => Scalar::Real(all[lane]),
            Self::MostlyReals(all) => all.scalar(lane),
            Self::Truths(all) => Scalar::Truth(all[lane]),
            Self::Mixed(all) => all[lane],
            Self::Rows(_) => Scalar::Fallback,
        }
    }

    /// Returns a lane's value. The lane must not be a fallback, and rows must be
    /// [packed](Rows::packed).
    #[inline]
    pub fn item(&self, lane: usize) -> Value {
        let value = |scalar: Scalar| scalar.value().expect("fallbacks go to the plain evaluator");
        match self {
            Self::Rows(rows) => Value::List(List::short(rows.cells(lane).map(value).collect())),
            _ => value(self.scalar(lane)),
        }
    }

    /// Lists the lanes that are fallbacks, in rising order.
    pub fn fallback_lanes(&self) -> Vec<u32> {
        let lanes = 0..self.lanes() as u32;
        match self {
            Self::Same(Scalar::Fallback, _) => lanes.collect(),
            Self::Mixed(all) => {
                lanes.filter(|&lane| all[lane as usize] == Scalar::Fallback).collect()
            }
            Self::MostlyReals(all) => {
                let fallbacks = all.exceptions.iter().filter(|it| it.1 == Scalar::Fallback);
                fallbacks.map(|it| it.0 as u32).collect()
            }
            Self::Rows(rows) => lanes.filter(|&lane| !rows.extents[lane as usize].fits()).collect(),
            _ => Vec::new(),
        }
    }

    /// Turns these lanes into fallbacks.
    pub fn with_fallbacks(self, lanes: &[u32]) -> Self {
        match self {
            _ if lanes.is_empty() => self,
            Self::Rows(mut rows) => {
                lanes.iter().for_each(|&lane| rows.extents[lane as usize] = Extent::FALLBACK);
                Self::Rows(rows)
            }
            _ => {
                let mut all: Vec<_> = (0..self.lanes()).map(|lane| self.scalar(lane)).collect();
                lanes.iter().for_each(|&lane| all[lane as usize] = Scalar::Fallback);
                Self::Mixed(all)
            }
        }
    }

    /// Copies the given lanes, in the given order.
    #[inline]
    pub fn gather(&self, lanes: impl ExactSizeIterator<Item = usize>) -> Self {
        match self {
            Self::Same(scalar, _) => Self::Same(*scalar, lanes.len()),
            Self::Ints(all) => Self::Ints(lanes.map(|lane| all[lane]).collect()),
            Self::Fractions(all) => all.gather(&lanes.collect::<Vec<_>>()),
            Self::Reals(all) => Self::Reals(lanes.map(|lane| all[lane]).collect()),
            Self::Truths(all) => Self::Truths(lanes.map(|lane| all[lane]).collect()),
            Self::MostlyReals(_) | Self::Mixed(_) => {
                let picked: Vec<_> = lanes.collect();
                Self::from_dyn(picked.len(), &mut |lane| self.scalar(picked[lane]))
            }
            Self::Rows(Rows { extents, store }) => Self::Rows(Rows {
                extents: lanes.map(|lane| extents[lane]).collect(),
                store: store.clone(),
            }),
        }
    }

    /// Puts each part's values in the lanes that are listed beside it. Any other lane is a
    /// fallback.
    pub fn scatter(lanes: usize, parts: &[(&[u32], &Self)]) -> Self {
        fn typed<T: Copy + Default>(
            lanes: usize,
            parts: &[(&[u32], &Column)],
            values: impl Fn(&Column) -> Option<Side<T>>,
        ) -> Option<Vec<T>> {
            let mut all = vec![T::default(); lanes];
            for &(places, part) in parts.iter().filter(|(places, _)| !places.is_empty()) {
                let mut put = |(&place, value)| all[place as usize] = value;
                match values(part)? {
                    Side::One(one) => places.iter().for_each(|place| put((place, one))),
                    Side::Many(many) => places.iter().zip(many.iter().copied()).for_each(put),
                }
            }
            Some(all)
        }
        if parts.iter().map(|(places, _)| places.len()).sum::<usize>() == lanes {
            let ints = || typed(lanes, parts, Self::ints).map(Self::Ints);
            let truths = || typed(lanes, parts, Self::truths).map(Self::Truths);
            let reals = || typed(lanes, parts, Self::reals).map(Self::Reals);
            if let Some(column) = ints().or_else(truths).or_else(reals) {
                return column;
            }
        }
        if let Some(rows) = Rows::scatter(lanes, parts) {
            return Self::Rows(rows);
        }
        let mut all = vec![Scalar::Fallback; lanes];
        for (places, part) in parts {
            for (lane, &place) in places.iter().enumerate() {
                all[place as usize] = part.scalar(lane);
            }
        }
        Self::Mixed(all)
    }

    /// Lists the lanes that hold `wanted`.
    pub fn lanes_where(&self, wanted: bool) -> Vec<u32> {
        let Self::Truths(truths) = self else {
            let lanes = 0..self.lanes() as u32;
            return lanes
                .filter(|&lane| self.scalar(lane as usize) == Scalar::Truth(wanted))
                .collect();
        };
        kernel::select(truths, wanted)
    }

    /// Turns whatever is not true or false into a fallback.
    pub fn only_truths(&self) -> Self {
        match self {
            Self::Truths(_) => self.clone(),
            _ => self.map(|it| if let Scalar::Truth(_) = it { it } else { Scalar::Fallback }),
        }
    }

    /// Estimates the memory that the column takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Same(..) => 0,
            Self::Ints(_) | Self::Reals(_) | Self::Truths(_) => 8 * self.lanes(),
            Self::Fractions(all) => all.bytes(),
            Self::MostlyReals(all) => 8 * self.lanes() + size_of_val(&all.exceptions[..]),
            Self::Mixed(all) => size_of_val(&all[..]),
            Self::Rows(Rows { extents, store }) => {
                let cells = if let Store::Column(cells) = store { cells.bytes() } else { 0 };
                size_of_val(&extents[..]) + cells
            }
        }
    }
}
