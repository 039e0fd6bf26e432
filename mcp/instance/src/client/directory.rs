//! Finds the instances that are running on this computer.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use moondust_presets::Folders;

use super::connection::{Connection, decode};
use super::remote::{ClientRuntime, PendingCall, RemoteInstance};
use crate::error::Error;
use crate::socket::{self, SocketRequest};
use crate::status::LiveSound;
use crate::threads::lock;

/// A running instance, and what it said or why it did not.
#[derive(Clone)]
pub struct Found {
    pub connection: Connection,
    pub sound: Result<LiveSound, Error>,
}

/// Keeps connections open between calls, so keep one for as long as the program runs.
pub struct Directory {
    folders: Folders,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    runtime: Option<Arc<ClientRuntime>>,
    remotes: Vec<Arc<RemoteInstance>>,
}

impl Directory {
    /// Starts nothing until an instance is found.
    pub fn new(folders: &Folders) -> Self {
        Self { folders: folders.clone(), known: Mutex::default() }
    }

    /// The instances running now, oldest first, without calling them. Clears up after dead ones.
    pub fn connections(&self) -> Vec<Connection> {
        self.remotes().into_iter().map(Connection::remote).collect()
    }

    /// The same, each with its sound and status. They are asked all at once, so stalled ones cost only one wait.
    pub fn list(&self) -> Vec<Found> {
        let ask = |remote: Arc<RemoteInstance>| (remote.send(&SocketRequest::Read {}), Connection::remote(remote));
        let asked: Vec<_> = self.remotes().into_iter().map(ask).collect();
        let hear = |(pending, connection): (Result<PendingCall, Error>, _)| Found {
            sound: decode(pending.and_then(PendingCall::wait), false),
            connection,
        };
        let mut found: Vec<_> = asked.into_iter().map(hear).collect();
        if found.iter().any(|found| found.sound.is_err()) {
            let still_running = self.live_ids();
            found
                .retain(|found| found.sound.is_ok() || still_running.iter().any(|(id, _)| id == found.connection.id()));
        }
        found
    }

    /// Each with the folder of its socket.
    fn live_ids(&self) -> Vec<(String, PathBuf)> {
        let ids_in = |folder: PathBuf| socket::live_ids(&folder).into_iter().map(move |id| (id, folder.clone()));
        self.folders.all_sockets().into_iter().flat_map(ids_in).collect()
    }

    fn remotes(&self) -> Vec<Arc<RemoteInstance>> {
        let mut known = lock(&self.known);
        let ids = self.live_ids();
        if known.runtime.is_none() && !ids.is_empty() {
            let started = ClientRuntime::start().inspect_err(|error| tracing::warn!("cannot reach instances: {error}"));
            known.runtime = started.ok().map(Arc::new);
        }
        let remote = |(id, folder): (String, PathBuf)| match known.remotes.iter().find(|remote| remote.id == id) {
            Some(remote) => Some(remote.clone()),
            None => Some(Arc::new(RemoteInstance::new(folder, id, known.runtime.clone()?))),
        };
        known.remotes = ids.into_iter().filter_map(remote).collect();
        known.remotes.clone()
    }
}
