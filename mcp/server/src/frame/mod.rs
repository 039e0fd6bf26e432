//! How a tool is declared, called and answered.

mod argument;
mod call;
mod confinement;
mod paths;
mod reply;
mod resource;
mod tool;

pub use argument::Shape;
pub use call::{Call, Caller};
pub use moondust_songs::text::counted;
pub use reply::{Outcome, Reply, did_you_mean};
pub use resource::Resource;
pub use tool::Tool;
