//! An instance as bytes, for a DAW's project: the whole sound, so that it reopens as saved whatever became of its file.
//!
//! The format is JSON with a `version`, which grows only when an older Moondust could not play it. Keys, parameters and
//! menu choices that this version does not know are saved again as they came.
//!
//! Version 1 has no routes, macro names or scale, all of which do nothing when absent.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use moondust_engine::{Param, Patch};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::control_state::Subsystem;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::learning::Bindings;
use crate::newer_state::NewerState;
use crate::scale_text::ScaleText;
use crate::status::{LoadedPreset, MacroNames, Options};
use crate::step::{Action, Author};

const VERSION: u64 = 2;
/// Real states are about 10 KB.
const MAX_STATE_BYTES: usize = 4 * 1024 * 1024;

#[derive(Deserialize)]
struct StateVersion {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedState {
    version: u64,
    values: BTreeMap<String, f32>,
    #[serde(default)]
    preset: LoadedPreset,
    #[serde(default)]
    options: Options,
    #[serde(default)]
    controllers: Bindings,
    #[serde(default)]
    editor: String,
    #[serde(default, rename = "macroNames")]
    macro_names: MacroNames,
    #[serde(default)]
    scale: Option<ScaleText>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

impl Instance {
    /// Equal instances give equal bytes.
    pub fn state(&self) -> Vec<u8> {
        // In this order, or a preset loaded in between would lend its name to the old values.
        let control = self.control();
        let patch = self.patch();
        let newer = &control.newer_state;
        if let Some((bytes, _)) = newer.unread.as_ref().filter(|(_, stand_in)| *stand_in == patch) {
            return bytes.clone();
        }
        let mut values = newer.values.clone();
        // A later version's choice plays as the default, and is kept until another is made.
        let is_ours = |param: &Param| patch[*param] != param.default_value() || !newer.values.contains_key(param.id());
        values.extend(Param::ALL.into_iter().filter(is_ours).map(|param| (param.id().to_owned(), patch[param])));
        let state = SavedState {
            version: VERSION,
            values,
            preset: control.preset.clone(),
            options: control.options.clone(),
            controllers: self.bindings(),
            editor: control.editor_settings.clone(),
            macro_names: control.macro_names.clone(),
            scale: control.scale.as_ref().map(ScaleText::of),
            unknown: newer.keys.clone(),
        };
        serde_json::to_vec(&state).unwrap_or_default()
    }

    /// Takes on a saved state, and empties the undo stack. Bytes that cannot be read change nothing.
    /// The host is told nothing, as it asked for this.
    pub fn restore(&self, bytes: &[u8]) -> Result<()> {
        let SavedState { mut values, preset, options, controllers, editor, macro_names, scale, unknown, .. } =
            self.read_state(bytes)?;
        let scale = scale.map(ScaleText::parse).transpose();
        let scale = scale.map_err(|error| refused(format!("the saved state's scale is damaged: {error}")))?;
        let is_later_choice = |param: &Param| {
            !param.is_automatable() && values.get(param.id()).is_some_and(|value| *value > param.range().1)
        };
        let (later_choices, playable): (Vec<_>, Vec<_>) = Param::ALL.into_iter().partition(is_later_choice);
        let patch = playable.into_iter().fold(Patch::default(), |patch, param| {
            patch.with(param, values.remove(param.id()).unwrap_or(param.default_value()))
        });
        // JSON has no way to write a number that overflowed, and the next save would be unreadable.
        values.retain(|_, value| value.is_finite());
        let _disk = self.lock_disk();
        self.0.link.always_mpe.store(options.always_mpe, Ordering::Relaxed);
        self.bind(&controllers);
        self.change(|control| {
            let changes = control.set_all(&patch);
            control.set_scale(scale);
            (control.macro_names, control.stored_macro_names) = (macro_names.clone(), macro_names);
            control.has_unreported_state = false;
            control.unreported.clear();
            control.unreported_by_controller.clear();
            control.journal.forget_undo();
            control.trial = None;
            if !changes.is_empty() {
                control.journal.list(Author::Host, Action::Load, &preset.name, changes);
            }
            (control.preset, control.stored_patch) = (preset, patch);
            (control.options, control.editor_settings) = (options, editor);
            control.newer_state = NewerState { values, keys: unknown, unread: None };
        });
        let ids: Vec<_> = later_choices.iter().map(|param| param.id()).collect();
        let problem = format!("a newer Moondust made choices that this one keeps but cannot play: {}", ids.join(", "));
        self.report(Subsystem::State, (!ids.is_empty()).then_some(problem));
        self.relink_preset();
        Ok(())
    }

    fn read_state(&self, bytes: &[u8]) -> Result<SavedState> {
        if bytes.len() > MAX_STATE_BYTES {
            return Err(refused(format!("a saved state can be {MAX_STATE_BYTES} bytes, and this is {}", bytes.len())));
        }
        let damaged = |error| refused(format!("the saved state is damaged, or is not Moondust's: {error}"));
        let StateVersion { version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if version > VERSION {
            let problem = "this sound was saved by a newer Moondust; update Moondust to open it";
            self.control().newer_state.unread = Some((bytes.to_vec(), self.patch()));
            self.report(Subsystem::State, Some(problem.into()));
            return Err(refused(problem));
        }
        serde_json::from_slice(bytes).map_err(damaged)
    }
}
