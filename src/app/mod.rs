//! Statements run against a session, and the events that they report.

pub mod chart;
pub mod event;
pub mod interpreter;
pub mod session;
pub mod working;
