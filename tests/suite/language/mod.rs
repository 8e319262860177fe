//! The language: values, refusals and limits.
