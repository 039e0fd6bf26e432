//! Installing, checking and serving over HTTP, with the real binary, and the guards on what was promised.

mod doctor;
mod http;
mod plugins;
mod promises;
mod setup;
mod user;
