//! The assistant's tools, one file a family.

mod choosing;
mod current;
mod finding;
mod library;
mod listening;
mod parameters;
mod playing;
mod presets;
mod shaping;
pub mod songs;
mod status;

use crate::frame::Tool;

pub use current::current_settings;
pub use parameters::parameter_reference;
pub use presets::{preset_list, preset_settings};
pub use status::status_report;

pub fn all() -> Vec<Tool> {
    let families = [
        status::tools,
        current::tools,
        listening::tools,
        shaping::tools,
        choosing::tools,
        playing::tools,
        finding::tools,
        presets::tools,
        library::tools,
        parameters::tools,
        songs::tools,
        crate::panel::tools,
    ];
    families.into_iter().flat_map(|tools| tools()).collect()
}
