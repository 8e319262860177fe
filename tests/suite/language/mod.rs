//! The language: values, refusals and limits.

mod cannon;
mod check;
mod classroom;
mod functions;
mod limits;
mod mathematics;
mod numbers;
mod oracles;
mod pig;
mod planner;
mod readings;
mod refusals;
mod sequences;
mod words;
