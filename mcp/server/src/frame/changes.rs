//! The arguments that set parameters.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use moondust_actions::PresetEdit;

use super::{ArgumentType, Call, Tool};

const CHANGES_HELP: &str = "Ids from list_parameters with new values, as in {\"filterCutoff\": \"1.2 kHz\", \"osc1Waveform\": \"Saw\", \"reverbEnabled\": \"on\"}. Values take units (\"40%\", \"-6 dB\", \"1/8\") or are relative (\"*2\", \"+=3\", \"-=3\"). A bare number, signed or not, is the stored value. {} sets none.";
const ROUTES_HELP: &str = "Modulation, as in [\"Wheel -> filterCutoff 2 oct\", \"Voice LFO 1 -> pitch 0.3 st via Pressure\"]. 0 removes one. See list_parameters with \"routes\".";

impl Tool {
    pub fn takes_changes(self) -> Self {
        self.expected("changes", ArgumentType::TextMap, CHANGES_HELP)
            .optional("routes", ArgumentType::Texts, ROUTES_HELP)
            .optional(
                "macro_names",
                ArgumentType::TextMap,
                "Names for the macros, such as {\"macro1\": \"Growl\"}. \"\" takes one away.",
            )
    }
}

impl Call<'_> {
    /// What the call's arguments ask for, which may be nothing.
    pub fn edit(&self) -> PresetEdit {
        let pairs = |name| self.get::<BTreeMap<String, String>>(name).unwrap_or_default().into_iter().collect();
        let mut edit = PresetEdit::default();
        edit.values = pairs("changes");
        edit.routes = self.get("routes").unwrap_or_default();
        edit.macro_names = pairs("macro_names");
        edit.tags = self.get::<Vec<String>>("tags").map(|tags| tags.join(","));
        edit.description = self.get("description");
        edit
    }

    /// The same, for a tool that has nothing else to do.
    pub fn needed_edit(&self) -> Result<PresetEdit> {
        Some(self.edit())
            .filter(|edit| !edit.is_empty())
            .ok_or_else(|| anyhow!("`changes` is empty or missing, and nothing else is asked for. {CHANGES_HELP}"))
    }
}

/// Adds the way forward to the faults in an edit.
pub fn with_parameter_advice(faults: anyhow::Error) -> anyhow::Error {
    anyhow!("{faults}\nNothing changed. list_parameters gives ids and ranges.")
}
