//! The language: its values, built-ins, syntax, advice, file reader and compiler.

pub mod advice;
pub mod builtins;
pub mod column;
pub mod compile;
pub mod names;
pub mod program;
pub mod reader;
pub mod readings;
pub mod special;
pub mod syntax;
pub mod value;
pub mod words;
pub mod workspace;
