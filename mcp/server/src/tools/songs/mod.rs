//! The tools and resources for songs.

mod exchange;
mod playing;
mod writing;

use anyhow::Result;

use crate::frame::{ArgumentType, Call, Resource, Tool};
pub use exchange::hear;
use moondust_songs::SongFile;
pub use playing::headline;

pub fn tools() -> Vec<Tool> {
    [writing::tools(), playing::tools(), exchange::tools()].into_iter().flatten().collect()
}

pub fn resources() -> Vec<Resource> {
    vec![
        Resource {
            uri: "moondust://songs",
            name: "Songs",
            description: "The musician's songs and the examples.",
            read: |state, _| writing::song_list(state),
        },
        Resource {
            uri: "moondust://songs/{name}",
            name: "A song",
            description: "A song's file, exactly as it is written.",
            read: |state, name| SongFile::find(&state.workspace.folders, name)?.text(),
        },
        Resource {
            uri: "moondust://play-status",
            name: "Play status",
            description: "The playing song's playhead, each track's level, and the mix's loudness, peak and spectrum.",
            read: |state, _| Ok(playing::status(state)),
        },
    ]
}

impl Tool {
    fn on_song(self) -> Self {
        self.required("song", ArgumentType::Text, "The song's name.")
    }
}

fn song_of(call: &Call) -> Result<SongFile> {
    SongFile::find(&call.workspace().folders, &call.need::<String>("song")?)
}
