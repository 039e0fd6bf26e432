//! The tools and resources for songs.

mod exchange;
mod playing;
mod writing;

use std::sync::Mutex;

use anyhow::Result;

use crate::frame::{Call, Resource, Shape, Tool};
pub use exchange::hear;
use moondust_songs::{SongFile, SongPlayer};
pub use playing::headline;

/// What these tools keep between calls.
#[derive(Default)]
pub struct State {
    player: Mutex<Option<SongPlayer>>,
    /// Held from choosing a render's files until they are there, so that renders sent side by side see each other's.
    rendering: Mutex<()>,
}

pub fn tools() -> Vec<Tool> {
    [writing::tools(), playing::tools(), exchange::tools()].into_iter().flatten().collect()
}

pub fn resources() -> Vec<Resource> {
    vec![
        Resource {
            uri: "moondust://songs",
            name: "Songs",
            description: "The musician's songs and the examples.",
            read: |session, _| writing::song_list(session),
        },
        Resource {
            uri: "moondust://songs/{name}",
            name: "A song",
            description: "A song's file, exactly as it is written.",
            read: |session, name| SongFile::find(&session.folders, name)?.text(),
        },
        Resource {
            uri: "moondust://play-status",
            name: "Play status",
            description: "The playing song's playhead, each track's level, and the mix's loudness, peak and spectrum.",
            read: |session, _| Ok(playing::status(session)),
        },
    ]
}

impl Tool {
    fn on_song(self) -> Self {
        self.required("song", Shape::Text, "The song's name.")
    }
}

fn song_of(call: &Call) -> Result<SongFile> {
    SongFile::find(&call.session.folders, &call.need::<String>("song")?)
}
