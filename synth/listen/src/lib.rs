//! Offline rendering, measurements, pictures, words, variations, morphs and matching. It takes patches, never preset names.

mod audio;
mod audio_file;
mod audition;
mod budget;
mod decibels;
mod error;
mod guard;
mod heard;
pub mod matching;
mod measure;
mod morph;
mod output;
mod picture;
mod render;
mod report;
mod shape;
pub mod similarity;
pub mod song;
mod spectrogram;
mod trim;
mod vary;
mod wav;

pub use audio::{Audio, peak};
pub(crate) use audio_file::AudioFile;
pub use audio_file::is_audio_name;
pub use audition::Audition;
pub use budget::Budget;
pub use error::Error;
pub use guard::{Amplified, LevelGuard, LevelJump, level_jump};
pub use heard::{Heard, Listener, listen, listen_to_file};
pub(crate) use measure::Analyser;
pub use measure::envelope::Envelope;
pub use measure::level::{Level, Stereo};
pub use measure::movement::Modulation;
pub use measure::overtones::{OvertonePattern, Overtones};
pub use measure::pitch::Pitch;
/// Shared with Moondust's other crates, and no part of the public interface.
#[doc(hidden)]
pub use measure::stft::forward_fft;
pub use measure::tone::{BANDS, Band, Tone};
pub use measure::{Measures, measure};
pub use morph::{Morph, MorphPath};
pub use output::{discard_unfinished_files, retry_while_in_use, write_file};
pub use picture::{before_and_after, picture};
pub use render::{DEFAULT_RATE_HZ, Length, RenderOptions, Renderer, render};
pub use report::compare::differences;
pub use report::edit::edit_effect;
pub use shape::{
    Controller, Goal, LastStep, Outcome, ShapeRequest, Shaped, Shift, Wish, WishResult, Word, recipes, shape,
    shape_by_request, wish_completions,
};
pub use vary::{Variation, Variations, VaryRequest, vary};
pub use wav::WavWriter;
