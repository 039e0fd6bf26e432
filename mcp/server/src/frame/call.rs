//! One call of a tool: its arguments, its client, and the way to report progress or notice a cancellation.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use moondust_actions::{Permission, Requester, Workspace};
use moondust_listen::Budget;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::sync::watch;

use super::Tool;
use crate::state::ServerState;

/// The client's side of a call.
pub struct Caller {
    pub name: String,
    pub shows_panels: bool,
    pub cancelled: Arc<AtomicBool>,
    /// The share that is done, and what is being done.
    pub progress: watch::Sender<(f64, String)>,
}

pub struct Call<'a> {
    pub state: &'a ServerState,
    tool: &'a Tool,
    caller: &'a Caller,
    arguments: Map<String, Value>,
}

impl<'a> Call<'a> {
    pub(super) fn new(
        tool: &'a Tool,
        state: &'a ServerState,
        caller: &'a Caller,
        arguments: Map<String, Value>,
    ) -> Self {
        Call { state, tool, caller, arguments }
    }

    /// An optional argument, already checked against its shape: a `String`, `bool`, number, `Vec` or `BTreeMap`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let value = self.arguments.get(name)?;
        let read = T::deserialize(value);
        debug_assert!(read.is_ok(), "{} reads `{name}` in another shape than it declares", self.tool.name);
        read.ok()
    }

    /// An argument that the call cannot do without.
    pub fn need<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.get(name).with_context(|| format!("`{name}` is missing."))
    }

    /// A switch that is off unless it is given.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).unwrap_or(false)
    }

    pub fn workspace(&self) -> &Workspace {
        &self.state.workspace
    }

    /// The client, with what the call's `confirm` allows.
    pub fn requester(&self) -> Requester {
        let how = "Ask them to turn down, then repeat the call with confirm=true; or go for a lower masterVolume.";
        Requester::new(&self.caller.name, self.budget(), Permission::given_if(self.is_on("confirm"), how))
    }

    /// Runs out when the client gives up or goes away.
    pub fn budget(&self) -> Budget {
        Budget::until(Arc::clone(&self.caller.cancelled))
    }

    /// To be called just before changing anything: a cancelled call changes nothing.
    pub fn stop_if_cancelled(&self) -> Result<()> {
        self.requester().stop_if_cancelled()
    }

    /// Reports the share (0 to 1) that is done. Cheap, from any thread, at any rate.
    pub fn progress(&self, done: f64, doing: impl Into<String>) {
        self.caller.progress.send_replace((done, doing.into()));
    }
}
