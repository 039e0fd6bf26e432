//! An instance through its public API, as the editor, the plugin and the server use it.

mod audio;
mod candidates;
mod editing;
mod files;
mod macros;
#[cfg(unix)]
mod socket;
mod state;
mod tuning;

use std::sync::{Arc, Mutex};

use moondust_engine::Param;
use moondust_instance::{Author, Edit, Instance, Notice, Role, Setup, Subscription};
use moondust_presets::Folders;
use moondust_test_rig::Home;

#[global_allocator]
static ALLOCATOR: nice_assert_no_alloc::AllocDisabler = nice_assert_no_alloc::AllocDisabler;

const CUTOFF: Param = Param::FilterCutoff;
const RESONANCE: Param = Param::FilterResonance;

fn folders(home: &Home) -> Folders {
    Folders::under(home.path())
}

fn plugin(home: &Home) -> Instance {
    Instance::new(Setup::new(folders(home), Role::Plugin))
}

fn assistant() -> Author {
    Author::Assistant("Ada".into())
}

fn edit(values: &[(Param, f32)]) -> Edit {
    Edit::new(assistant(), values.iter().copied())
}

/// A plugin with the preset "Lead" loaded, whose cutoff is 2 kHz.
fn plugin_with_lead(home: &Home) -> Instance {
    if !home.preset_path("Lead").exists() {
        home.write_preset("Lead", &[("filterCutoff", 2_000.0)]);
    }
    let instance = plugin(home);
    instance.load("lead", Author::Editor).unwrap();
    instance
}

/// What a host would be told, as text.
struct HostLog {
    lines: Arc<Mutex<Vec<String>>>,
    _subscription: Subscription,
}

impl HostLog {
    fn of(instance: &Instance) -> Self {
        let lines = Arc::<Mutex<Vec<String>>>::default();
        let log = lines.clone();
        let listen = move |notice: Notice<'_>| {
            if notice != Notice::Redraw {
                log.lock().unwrap().push(format!("{notice:?}"));
            }
        };
        Self { lines, _subscription: instance.subscribe(listen) }
    }

    fn lines(&self) -> Vec<String> {
        self.lines.lock().unwrap().clone()
    }
}
