//! The VST3 and CLAP plugin. Its only public items are the entry points that hosts look up.
//!
//! A panic that reached the host would abort it, so whatever may panic runs in `contain`.

mod audio;
mod geometry;
mod glue;
mod host_values;
mod hosted;
mod key_sharing;
mod notes;
mod odd_rate;
mod params;
mod plugin;
mod window;
