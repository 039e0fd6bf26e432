//! The CLAP plugin that hosts see: nice-plug's, with some of its functions replaced.

mod entry;
mod extensions;
mod host;
mod lifecycle;
mod process;
mod shim;
mod values;
