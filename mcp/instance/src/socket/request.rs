//! The few tools that an instance offers.

use rmcp::model::{CallToolRequestParams, Tool};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::audio::LiveAudition;
use crate::candidates::Candidates;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::scale_text::ScaleText;
use crate::step::{Author, Edit};

/// A tool's name with its arguments. The variants' comments are the tools' descriptions.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
pub(crate) enum SocketRequest {
    /// Gives the live values and the instance's status.
    Read {},
    /// Sets values all at once, as one undo step.
    Apply(Edit),
    /// Sets values and names macros, counted from 0, as one undo step.
    ApplyWithMacroNames { edit: Edit, names: Vec<(usize, String)> },
    /// Gives the names of the four macros.
    MacroNames {},
    /// Gives the Scala scale, or null for equal temperament.
    Scale {},
    /// Retunes the instance, as one undo step.
    SetScale { scale: Option<ScaleText>, author: Author },
    /// Gives the candidates on offer, if there are any.
    Candidates {},
    /// Replaces the candidates on offer, and leaves the sound as it is.
    OfferCandidates { candidates: Option<Box<Candidates>>, author: Author },
    /// Plays a candidate, or with 0 the original, in place of the last one tried.
    TryCandidate { number: usize, author: Author },
    /// Plays a candidate and makes its undo step final.
    KeepCandidate { number: usize, save: bool, author: Author },
    /// Loads a preset, as one undo step.
    Load { preset: String, author: Author },
    /// Saves the live sound to the loaded preset, or under a new name.
    Save { name: Option<String>, overwrite: bool, author: Author, note: String },
    /// Takes back the last step.
    Undo { author: Author },
    /// Makes the last undone step again.
    Redo { author: Author },
    /// Gives the step that an assistant's undo would take back, if there is one.
    NextUndo {},
    /// Gives the step that a redo would make again, if there is one.
    NextRedo {},
    /// Starts a short phrase.
    Play(LiveAudition),
    /// Gives the peak and loudness of the live output.
    Meters {},
    /// Lists what changed after a point, and by whom.
    ChangesSince { point: u64 },
    /// Says that a preset has a new name, for an instance that has it loaded.
    PresetRenamed { from: String, to: String },
}

impl SocketRequest {
    pub fn tools() -> Vec<Tool> {
        let settings = schemars::generate::SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<Self>().to_value();
        let tool = |variant: &Value| {
            let name = variant["properties"]["name"]["const"].as_str()?.to_owned();
            let arguments = variant["properties"]["arguments"].as_object()?.clone();
            Some(Tool::new(name, variant["description"].as_str()?.to_owned(), arguments))
        };
        schema["oneOf"].as_array().into_iter().flatten().filter_map(tool).collect()
    }

    pub fn from_call(call: CallToolRequestParams) -> Result<Self> {
        let arguments = call.arguments.unwrap_or_default();
        serde_json::from_value(json!({ "name": call.name, "arguments": arguments })).map_err(refused)
    }

    pub fn to_call(&self) -> Result<CallToolRequestParams> {
        serde_json::to_value(self).and_then(serde_json::from_value).map_err(refused)
    }

    /// Whether sending it twice, or not knowing that it arrived, could matter.
    pub fn has_effect(&self) -> bool {
        !matches!(
            self,
            Self::Read {}
                | Self::MacroNames {}
                | Self::Scale {}
                | Self::Candidates {}
                | Self::NextUndo {}
                | Self::NextRedo {}
                | Self::Meters {}
                | Self::ChangesSince { .. }
        )
    }

    /// Carries it out. Connections within a process come this way too, so both kinds behave alike.
    pub fn answer(self, instance: &Instance) -> Result<Value> {
        fn reply(result: impl Serialize) -> Result<Value> {
            serde_json::to_value(result).map_err(refused)
        }
        // A client that has just edited the preset's file expects to find that here, however slow the watcher is.
        instance.follow_file_if_changed();
        match self {
            Self::Read {} => {
                instance.recheck_settings();
                instance.caught_up(|control| control.journal.seal());
                reply(instance.sound())
            }
            Self::Apply(edit) => reply(instance.apply(edit)?),
            Self::ApplyWithMacroNames { edit, names } => reply(instance.apply_with_macro_names(edit, &names)?),
            Self::MacroNames {} => reply(instance.macro_names()),
            Self::Scale {} => reply(instance.scale().as_ref().map(ScaleText::of)),
            Self::SetScale { scale, author } => {
                reply(instance.set_scale(scale.map(ScaleText::parse).transpose()?, author)?)
            }
            Self::Candidates {} => reply(instance.candidates().as_deref()),
            Self::OfferCandidates { candidates, author } => {
                instance.offer_candidates(candidates.map(|it| *it), author).map(|()| json!({}))
            }
            Self::TryCandidate { number, author } => reply(instance.try_candidate(number, author)?),
            Self::KeepCandidate { number, save, author } => reply(instance.keep_candidate(number, save, author)?),
            Self::Load { preset, author } => reply(instance.load(&preset, author)?),
            Self::Save { name, overwrite, author, note } => {
                reply(instance.save(name.as_deref(), overwrite, author, &note)?)
            }
            Self::Undo { author } => reply(instance.undo(author)?),
            Self::Redo { author } => reply(instance.redo(author)?),
            Self::NextUndo {} => reply(instance.assistants_next_undo()),
            Self::NextRedo {} => reply(instance.next_redo()),
            Self::Play(audition) => instance.play(&audition).map(|()| json!({})),
            Self::Meters {} => reply(instance.meters()),
            Self::ChangesSince { point } => reply(instance.changes_since(point)),
            Self::PresetRenamed { from, to } => {
                instance.preset_renamed(&from, &to);
                Ok(json!({}))
            }
        }
    }
}
