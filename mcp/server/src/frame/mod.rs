//! How a tool is declared, called and answered.

mod argument;
mod call;
mod changes;
mod confinement;
mod paths;
mod reply;
mod resource;
mod sounds;
mod tool;

pub use argument::ArgumentType;
pub use call::{Call, Caller};
pub use changes::with_parameter_advice;
pub use reply::{Reply, ToolResult, did_you_mean};
pub use resource::Resource;
pub use tool::Tool;
