//! An X server of the test's own, with the window that a host would give a plugin.

use moondust_test_rig::{has_programs, wait_for};
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, EventMask, ImageFormat, Window, WindowClass};
use x11rb::rust_connection::RustConnection;

const SIZE: [u16; 2] = [2560, 1600];

pub struct Screen {
    server: Child,
    connection: RustConnection,
    /// The host's window, which fills the screen.
    pub frame: Window,
}

impl Screen {
    /// Call it before loading a plugin, as it sets `DISPLAY`.
    pub fn start() -> Option<Self> {
        if !has_programs(&["Xvfb", "xdotool"]) {
            return None;
        }
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{}x{}x24", SIZE[0], SIZE[1])]);
        let mut server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        super::set_environment("DISPLAY", format!(":{}", number.trim()));

        let (connection, _) = x11rb::connect(None).unwrap();
        let (frame, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        let settings = CreateWindowAux::new().event_mask(EventMask::KEY_PRESS).background_pixel(0);
        let [width, height] = SIZE;
        connection
            .create_window(0, frame, root, 0, 0, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &settings)
            .unwrap();
        connection.map_window(frame).unwrap().check().unwrap();
        Some(Self { server, connection, frame })
    }

    pub fn editor(&self) -> Option<Window> {
        self.connection.query_tree(self.frame).unwrap().reply().unwrap().children.pop()
    }

    pub fn editor_size(&self) -> [u32; 2] {
        let geometry = self.connection.get_geometry(self.editor().unwrap()).unwrap().reply().unwrap();
        [geometry.width.into(), geometry.height.into()]
    }

    /// Text and curves make hundreds of colours, and a blank window one.
    pub fn is_drawn(&self) -> bool {
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, self.frame, 0, 0, 400, 200, u32::MAX).unwrap();
        image.reply().unwrap().data.chunks(4).step_by(7).collect::<HashSet<_>>().len() > 50
    }

    /// Runs xdotool's commands.
    pub fn act(&self, commands: &str) {
        assert!(Command::new("xdotool").args(commands.split(' ')).status().unwrap().success());
    }

    /// The symbol of the next key that arrives at the host's window.
    pub fn next_key_for_the_host(&self) -> u32 {
        let code = wait_for("a key", || match self.connection.poll_for_event().unwrap()? {
            Event::KeyPress(event) => Some(event.detail),
            _ => None,
        });
        self.connection.get_keyboard_mapping(code, 1).unwrap().reply().unwrap().keysyms[0]
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Asked, not killed, so that it removes its socket.
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        let _ = self.server.wait();
    }
}
