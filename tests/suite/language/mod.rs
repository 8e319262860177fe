//! The language: values, refusals and limits.

mod cannon;
mod check;
mod classroom;
mod fractions;
mod functions;
mod game_numbers;
mod limits;
mod mathematics;
mod nested_sums;
mod numbers;
mod oracles;
mod pig;
mod planner;
mod random;
mod readings;
mod rearranging;
mod refusals;
mod sequences;
mod structure;
mod words;
mod working;
