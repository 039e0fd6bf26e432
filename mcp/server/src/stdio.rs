//! Serving one client on stdin and stdout.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::AsyncWrite;

use crate::malformed::CheckedTransport;
use crate::protocol::Server;
use crate::state::ServerState;

/// How long cancelled work may take to wind down once the client has left.
const PARTING_TIME: Duration = Duration::from_secs(5);

pub fn serve(state: ServerState) -> io::Result<()> {
    let state = Arc::new(state);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        match Server::new(Arc::clone(&state)).serve(CheckedTransport::new(tokio::io::stdin(), take_stdout()?)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    runtime.shutdown_timeout(PARTING_TIME);
    outcome
}

/// One stray line on stdout breaks the connection, and audio libraries print there. So the protocol keeps the real
/// stdout to itself, and everything else that is written to it goes to stderr.
#[cfg(unix)]
fn take_stdout() -> io::Result<impl AsyncWrite + Send + Unpin> {
    use std::os::fd::AsFd;

    let private = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(tokio::fs::File::from_std(private.into()))
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<impl AsyncWrite + Send + Unpin> {
    Ok(tokio::io::stdout())
}
