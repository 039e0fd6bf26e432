//! Where instances can be found.
//!
//! Each keeps a locked, empty file `<id>.lock` in a folder of the user's own. The system drops a lock when its process
//! dies, so a file that can be locked is a dead instance's. The socket is `<id>.sock` beside it, or on Windows a pipe.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use platform::Listener;
pub(crate) use platform::{ServerStream, connect};

const LOCK_EXTENSION: &str = "lock";
const SOCKET_EXTENSION: &str = "sock";

/// A socket that can be found until this is dropped.
pub(super) struct Endpoint {
    listener: Listener,
    _files: SocketFiles,
    _lock: File,
}

impl Endpoint {
    /// Needs a tokio runtime.
    pub fn open(folder: &Path, id: &str) -> io::Result<Self> {
        let open = || {
            platform::create_private_folder(folder)?;
            // Locked before it gets its name, so that nobody takes it for a dead one's, and named only once the socket
            // answers.
            let lock = tempfile::NamedTempFile::new_in(folder)?;
            lock.as_file().lock()?;
            let listener = platform::listen(folder, id)?;
            let files = SocketFiles(folder.join(id));
            let lock = lock.persist(files.0.with_extension(LOCK_EXTENSION))?;
            Ok(Self { listener, _files: files, _lock: lock })
        };
        open().map_err(|error: io::Error| {
            io::Error::new(error.kind(), format!("could not open a socket in {}: {error}", folder.display()))
        })
    }

    pub async fn accept(&self) -> io::Result<ServerStream> {
        platform::accept(&self.listener).await
    }
}

/// Removes an instance's files when dropped. The path is theirs without an extension.
struct SocketFiles(PathBuf);

impl Drop for SocketFiles {
    fn drop(&mut self) {
        for extension in [SOCKET_EXTENSION, LOCK_EXTENSION] {
            let _ = fs::remove_file(self.0.with_extension(extension));
        }
    }
}

/// The ids of the running instances, oldest first. Clears up after dead ones on the way.
pub(crate) fn live_ids(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let alive = |path: PathBuf| {
        let file = File::open(&path).ok()?;
        // Shared, so that two servers looking at once do not take each other for the instance.
        if file.try_lock_shared().is_ok() {
            drop(SocketFiles(path));
            return None;
        }
        Some((file.metadata().and_then(|about| about.modified()).ok(), path.file_stem()?.to_str()?.to_owned()))
    };
    let locks = paths.filter(|path| path.extension().is_some_and(|extension| extension == LOCK_EXTENSION));
    let mut found: Vec<_> = locks.filter_map(alive).collect();
    found.sort();
    found.into_iter().map(|(_, id)| id).collect()
}

#[cfg(unix)]
mod platform {
    use std::fs::{self, Permissions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
    use std::path::{Path, PathBuf};

    use tempfile::TempDir;
    pub use tokio::net::{UnixListener as Listener, UnixStream as ServerStream};

    /// A socket's path must fit in 104 bytes on macOS, and 108 on Linux.
    const MAX_PATH_BYTES: usize = 100;
    const OWNER_ONLY: u32 = 0o700;

    pub fn create_private_folder(folder: &Path) -> io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(folder)?;
        fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY))
    }

    pub fn listen(folder: &Path, id: &str) -> io::Result<Listener> {
        let (path, _detour) = short_path(folder, id)?;
        Listener::bind(path)
    }

    pub async fn accept(listener: &Listener) -> io::Result<ServerStream> {
        Ok(listener.accept().await?.0)
    }

    pub async fn connect(folder: &Path, id: &str) -> io::Result<ServerStream> {
        let (path, _detour) = short_path(folder, id)?;
        ServerStream::connect(path).await
    }

    /// A path to the socket that is short enough. A deep folder is reached through a temporary link, so the socket
    /// itself is always in the private folder and the two ends need agree on nothing else.
    fn short_path(folder: &Path, id: &str) -> io::Result<(PathBuf, Option<TempDir>)> {
        let socket_in = |folder: &Path| folder.join(id).with_extension(super::SOCKET_EXTENSION);
        if socket_in(folder).as_os_str().len() <= MAX_PATH_BYTES {
            return Ok((socket_in(folder), None));
        }
        // Not the usual temporary folder, whose own path may be long.
        let detour = tempfile::Builder::new().permissions(Permissions::from_mode(OWNER_ONLY)).tempdir_in("/tmp")?;
        let link = detour.path().join("to");
        symlink(std::path::absolute(folder)?, &link)?;
        Ok((socket_in(&link), Some(detour)))
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::path::Path;

    use interprocess::local_socket::tokio::prelude::*;
    pub use interprocess::local_socket::tokio::{Listener, Stream as ServerStream};
    use interprocess::local_socket::{GenericNamespaced, ListenerOptions, Name};
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;

    /// The user's profile is private already.
    pub fn create_private_folder(folder: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)
    }

    pub fn listen(_folder: &Path, id: &str) -> io::Result<Listener> {
        // Not the pipe's owner, which for a DAW that is run as administrator is the whole group and not the user.
        let rule = format!("D:P(A;;GA;;;{})", crate::socket::windows_user::security_id()?);
        let user_only = SecurityDescriptor::deserialize(&widestring::U16CString::from_str_truncate(rule))?;
        ListenerOptions::new().name(pipe_name(id)?).security_descriptor(user_only).create_tokio()
    }

    pub async fn accept(listener: &Listener) -> io::Result<ServerStream> {
        listener.accept().await
    }

    pub async fn connect(_folder: &Path, id: &str) -> io::Result<ServerStream> {
        ServerStream::connect(pipe_name(id)?).await
    }

    fn pipe_name(id: &str) -> io::Result<Name<'static>> {
        format!("moondust-{id}").to_ns_name::<GenericNamespaced>()
    }
}
