//! Rendering, measuring and shaping, end to end.

mod measure;
mod pinned;
mod render;
mod words;
