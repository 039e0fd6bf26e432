//! MIDI input: every keyboard is listened to as it is plugged in, unless the musician has said not to.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use midir::{MidiInput, MidiInputPort};
use moondust_engine::Event;
use moondust_instance::Instance;
use moondust_instance::threads::lock;

use super::watch::{Watch, Watched};

/// Set to `none`, it keeps MIDI closed.
const OVERRIDE: &str = "MOONDUST_MIDI";
const CLIENT_NAME: &str = "Moondust";

/// Each input's name, and whether it is being listened to.
pub type InputStates = Vec<(String, bool)>;

pub struct Keyboards(Watch<PortConnections<SystemPorts>>, Arc<Mutex<InputStates>>);

impl Keyboards {
    /// Main thread: macOS updates its list of ports from the run loop of the thread that first asks for it.
    pub fn open(instance: Instance, ignored: BTreeSet<String>) -> Self {
        let inputs = Arc::<Mutex<InputStates>>::default();
        let shared = inputs.clone();
        let mut ports = SystemPorts(None);
        ports.list();
        let connections = move || PortConnections::new(ports, instance, ignored, shared);
        Self(Watch::start("moondust-midi", connections), inputs)
    }

    pub fn ignore(&self, names: BTreeSet<String>) {
        self.0.send(names);
    }

    pub fn inputs(&self) -> InputStates {
        lock(&self.1).clone()
    }
}

pub fn names() -> Vec<String> {
    SystemPorts(None).list().into_iter().map(|port| port.name).collect()
}

/// It takes both fields to tell ports apart: on Windows the id is the device's, which may have several.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Port {
    id: String,
    name: String,
}

impl Port {
    fn of(client: &MidiInput, port: &MidiInputPort) -> Option<Self> {
        let (id, name) = (port.id(), client.port_name(port).ok()?);
        // ALSA adds the port's address, which changes from one plugging-in to the next.
        Some(Self { name: name.strip_suffix(&format!(" {id}")).unwrap_or(&name).to_owned(), id })
    }
}

type OnMessage = Box<dyn FnMut(&[u8]) + Send>;

trait Ports: 'static {
    fn list(&mut self) -> Vec<Port>;
    /// Messages arrive until the result is dropped.
    fn connect(&mut self, port: &Port, on_message: OnMessage) -> Option<Box<dyn Any>>;
}

/// Holds the client that is used for looking, once the system has given one.
struct SystemPorts(Option<MidiInput>);

impl Ports for SystemPorts {
    fn list(&mut self) -> Vec<Port> {
        if super::override_from(OVERRIDE).is_some_and(|value| value.eq_ignore_ascii_case("none")) {
            return Vec::new();
        }
        super::hush_alsa();
        self.0 = self.0.take().or_else(|| MidiInput::new(CLIENT_NAME).ok());
        let Some(client) = &self.0 else { return Vec::new() };
        client.ports().iter().filter_map(|port| Port::of(client, port)).collect()
    }

    fn connect(&mut self, port: &Port, mut on_message: OnMessage) -> Option<Box<dyn Any>> {
        let mut client = MidiInput::new(CLIENT_NAME).ok()?;
        client.ignore(midir::Ignore::All);
        let port = client.ports().into_iter().find(|found| Port::of(&client, found).as_ref() == Some(port))?;
        Some(Box::new(client.connect(&port, "Input", move |_, message, ()| on_message(message), ()).ok()?))
    }
}

struct PortConnections<P> {
    ports: P,
    instance: Instance,
    ignored: BTreeSet<String>,
    connections: BTreeMap<Port, Box<dyn Any>>,
    inputs: Arc<Mutex<InputStates>>,
}

impl<P> PortConnections<P> {
    fn new(ports: P, instance: Instance, ignored: BTreeSet<String>, inputs: Arc<Mutex<InputStates>>) -> Self {
        Self { ports, instance, ignored, connections: BTreeMap::new(), inputs }
    }
}

impl<P: Ports> Watched for PortConnections<P> {
    type Choice = BTreeSet<String>;

    fn choose(&mut self, ignored: BTreeSet<String>) {
        self.ignored = ignored;
    }

    fn check(&mut self) {
        let ports = self.ports.list();
        let wanted: Vec<_> = ports.iter().filter(|port| !self.ignored.contains(&port.name)).collect();
        let open_before = self.connections.len();
        self.connections.retain(|port, _| wanted.contains(&port));
        if self.connections.len() < open_before {
            // A keyboard that has gone cannot end its notes.
            self.instance.send(Event::ReleaseAll);
        }
        for port in wanted {
            let instance = self.instance.clone();
            let play =
                move |message: &[u8]| Event::from_midi(message).into_iter().for_each(|event| instance.send(event));
            if !self.connections.contains_key(port)
                && let Some(connection) = self.ports.connect(port, Box::new(play))
            {
                self.connections.insert(port.clone(), connection);
            }
        }
        *lock(&self.inputs) =
            ports.iter().map(|port| (port.name.clone(), self.connections.contains_key(port))).collect();
    }
}

#[cfg(test)]
mod tests {
    use moondust_instance::{AudioSide, AudioSource, Role, Setup};
    use moondust_presets::Folders;

    use super::*;

    /// Ports of one device, which hold middle C from the moment that they are listened to.
    struct Plugged(Vec<&'static str>);

    impl Ports for Plugged {
        fn list(&mut self) -> Vec<Port> {
            self.0.iter().map(|name| Port { id: "device".into(), name: name.to_string() }).collect()
        }

        fn connect(&mut self, _port: &Port, mut on_message: OnMessage) -> Option<Box<dyn Any>> {
            on_message(&[0x90, 60, 100]);
            Some(Box::new(()))
        }
    }

    fn keys_after_check(connections: &mut PortConnections<Plugged>, audio: &mut AudioSide) -> u128 {
        connections.check();
        audio.render(&mut [0.0; 64], &mut [0.0; 64]);
        connections.instance.held_keys()
    }

    #[test]
    fn a_keyboard_is_picked_up_when_plugged_in_and_leaves_no_note_behind() {
        let home = tempfile::tempdir().unwrap();
        let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::App));
        let mut audio = instance.audio_side(48_000.0);
        let ignored = BTreeSet::from(["Drums".to_owned()]);
        let mut connections = PortConnections::new(Plugged(vec!["Drums"]), instance, ignored, Arc::default());
        assert_eq!(keys_after_check(&mut connections, &mut audio), 0);

        connections.ports.0.push("Keys");
        assert_eq!(keys_after_check(&mut connections, &mut audio), 1 << 60);
        assert_eq!(*lock(&connections.inputs), [("Drums".to_owned(), false), ("Keys".to_owned(), true)]);

        connections.ports.0.pop();
        assert_eq!(keys_after_check(&mut connections, &mut audio), 0);
    }
}
