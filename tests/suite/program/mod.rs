//! The program around the language: flags, scripts, sessions, JSON and the prompt.
