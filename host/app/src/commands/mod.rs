//! One module for each command. They parse arguments, call `moondust_actions` and print.

pub mod completions;
pub mod demo;
pub mod doctor;
mod exchange;
pub mod interrupt;
pub mod matching;
pub mod mcp;
pub mod measure;
pub mod morph;
pub mod play;
pub mod presets;
mod private_file;
pub mod render;
pub mod setup;
pub mod shape;
pub mod song;
mod source;
pub mod terminal;
pub mod vary;
