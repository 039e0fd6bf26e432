//! Rendering, measuring and shaping, end to end.

mod choosing;
mod measure;
mod pinned;
mod recordings;
mod render;
mod wishes;
mod words;
