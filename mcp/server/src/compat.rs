//! The paths that items had in earlier releases.

/// These are now in `moondust_songs`.
pub mod songs {
    pub use moondust_songs::{
        ExportFormat, LoadedSong, PlayState, PlayStatus, RenderFiles as Destination, SongFile, SongPlayer, TrackStatus,
        import_file,
    };
}
