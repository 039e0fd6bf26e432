//! MIDI learn, as the editor uses it.
//!
//! Bindings are saved with an instance's state. The latest are also kept in the settings, and new instances start with
//! those, as a controller belongs to the studio more than to one project.

use std::collections::BTreeMap;

use moondust_engine::Param;
use moondust_presets::{Library, Settings};

use crate::chores::Chore;
use crate::control_state::Subsystem;
use crate::instance::Instance;
use crate::notices::Notice;

const SETTINGS_KEY: &str = "midiLearn";

/// Controller numbers by parameter id.
pub(crate) type Bindings = BTreeMap<String, u8>;

impl Instance {
    /// Binds the next MIDI controller that moves, on any channel, to this parameter. `None` stops waiting for one.
    pub fn learn(&self, param: Option<Param>) {
        self.0.link.controllers.learn(param);
        self.tell(Notice::Redraw);
    }

    /// The parameter that is waiting for a controller.
    pub fn learning(&self) -> Option<Param> {
        self.0.link.controllers.learning()
    }

    pub fn controller_of(&self, param: Param) -> Option<u8> {
        self.0.link.controllers.bindings().find(|&(_, bound)| bound == param).map(|(number, _)| number)
    }

    pub fn forget_controller(&self, param: Param) {
        self.0.link.controllers.forget(param);
        self.0.link.chores.request(Chore::RememberControllers);
        self.tell(Notice::State);
    }

    pub(crate) fn bindings(&self) -> Bindings {
        self.0.link.controllers.bindings().map(|(number, param)| (param.id().to_owned(), number)).collect()
    }

    pub(crate) fn bind(&self, bindings: &Bindings) {
        let known = bindings.iter().filter_map(|(id, &number)| Some((number, Param::from_id(id)?)));
        self.0.link.controllers.replace_bindings(&known.collect::<Vec<_>>());
        self.control().has_own_bindings = true;
    }

    /// Lists a damaged `settings.json` among the status's problems, or takes it off once it is mended. Until then the
    /// preset folder, the devices, the window's size and the learned controllers are not remembered.
    pub fn check_settings(&self) {
        let failure = Settings::new(self.folders()).get::<Bindings>(SETTINGS_KEY).err();
        let failure = failure.or_else(|| Library::open(self.folders()).check().err());
        self.report(Subsystem::Settings, failure.map(|error| format!("the settings are not being used: {error}")));
    }

    /// The same, but only if they were damaged at the last look.
    pub(crate) fn recheck_settings(&self) {
        if self.control().problems.contains_key(&Subsystem::Settings) {
            self.check_settings();
        }
    }

    pub(crate) fn recall_controllers(&self) {
        self.check_settings();
        if !self.control().has_own_bindings {
            self.bind(&Settings::new(self.folders()).get(SETTINGS_KEY).ok().flatten().unwrap_or_default());
        }
    }

    pub(crate) fn remember_controllers(&self) {
        self.tell(Notice::State);
        let failure = Settings::new(self.folders()).set(SETTINGS_KEY, &self.bindings()).err();
        self.report(
            Subsystem::Controllers,
            failure.map(|error| format!("new instances will not know this controller: {error}")),
        );
    }
}
