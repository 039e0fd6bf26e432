//! Nothing is lost when a server is killed, shares a preset or meets a disk that fails it, or when a name is mistyped.

#[cfg(target_os = "linux")]
mod disks;
#[cfg(unix)]
mod interrupts;
mod kills;
mod outputs;
mod sharing;
mod terminal;

/// Its tempo is its last line, so a file that was cut short cannot pass for whole.
fn song_text(tempo: u32) -> String {
    format!("[tracks.lead]\npreset = 'Init'\n\n[sections.a]\nlead = 'C4 E4 G4 C5'\ntempo = {tempo} # end\n")
}
