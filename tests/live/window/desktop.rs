//! The app on a virtual screen and a dummy sound card, with a real pointer and keyboard.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use eframe::egui::{Pos2, Rect, pos2, vec2};
use moondust_instance::Connection;
use moondust_test_rig::{Client, Home, has_programs, json, wait_for, wait_until};

use super::layout;
use crate::jack;
use crate::process::Process;

const OPEN_TAB_RGB: [u8; 3] = [38, 42, 60];
const SCREEN_WIDTH: u32 = 1800;

/// In the order that they must stop.
pub struct Desktop {
    pub client: Client,
    pub app: Process,
    pub scale: f32,
    page: &'static str,
    display: String,
    servers: [Process; 2],
    _turn: File,
    pub home: Home,
}

impl Desktop {
    /// `None`, after saying so, on a machine that lacks the programs.
    pub fn start(home: Home, preset: &str) -> Option<Self> {
        if !has_programs(&["Xvfb", "xdotool", "jackd"]) {
            return None;
        }
        let turn = jack::take_turn();
        let mut screen = Command::new("Xvfb");
        screen.args(["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-noreset", "-fbdir"]).arg(home.path());
        screen.args(["-screen", "0", &format!("{SCREEN_WIDTH}x1110x24")]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut screen = Process(screen.spawn().unwrap());
        let display = format!(":{}", BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let servers = [screen, jack::start_server(48_000)];
        let (app, client) = (launch(&home, &display, preset), Client::start(&home));
        let mut desktop = Self { client, app, scale: 1.0, page: "Voice", display, servers, _turn: turn, home };
        desktop.focus();
        Some(desktop)
    }

    pub fn restart(&mut self) {
        assert!(self.app.quit());
        self.app = launch(&self.home, &self.display, "Init");
        self.focus();
    }

    pub fn instance(&self) -> Connection {
        layout::running_app(&self.home)
    }

    pub fn lose_display(&mut self) {
        self.servers[0].quit();
        wait_until("the app to end", || self.app.0.try_wait().unwrap().is_some());
    }

    pub fn xdotool(&self, args: &[&str]) -> String {
        let output = Command::new("xdotool").args(args).env("DISPLAY", &self.display).output().unwrap();
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// The control of this name on the open page.
    pub fn find(&self, name: &str) -> Rect {
        layout::find(&self.home, self.page, name)
    }

    pub fn point_at(&self, point: Pos2) {
        let [x, y] = [point.x, point.y].map(|points| (points * self.scale).round().to_string());
        // Always a move, as the window learns the pointer's place anew only from one, even after a change of scale.
        self.xdotool(&["mousemove", &x, &y, "mousemove_relative", "1", "0"]);
    }

    /// To the window's corner, where there is no control.
    pub fn point_away(&self) {
        self.point_at(pos2(1.0, 1.0));
    }

    pub fn click(&self, name: &str) {
        self.point_at(self.find(name).center());
        self.xdotool(&["click", "1"]);
    }

    /// Types into a field, and presses Enter.
    pub fn enter(&self, field: &str, text: &str) {
        self.click(field);
        // Keys that came in the same frame as the click would be played as notes.
        let rect = self.find(field);
        wait_until("the field to have the keyboard", || self.pixel(rect.center_top() + vec2(0.0, 0.5))[0] > 128);
        self.xdotool(&["type", text]);
        self.xdotool(&["key", "Return"]);
    }

    /// Presses on one control, and lets go over another once that has lit up.
    pub fn drag_onto(&self, source: &str, target: &str) {
        let (from, to) = (self.find(source).center(), self.find(target));
        let at_rest = self.colours_across(to);
        self.point_at(from);
        self.xdotool(&["mousedown", "1"]);
        // Small moves first: a press and a leap in one frame would count as a press somewhere else.
        let mut nudges = (7..10_u8).cycle();
        wait_until("the target to light up", || {
            self.point_at(from + vec2(nudges.next().unwrap().into(), 0.0));
            self.colours_across(to) != at_rest
        });
        self.point_at(to.center());
        self.xdotool(&["mouseup", "1"]);
    }

    pub fn open_page(&mut self, page: &'static str) {
        let tab = self.find(&format!("{page} page"));
        // A click can come before the window's first frame, so it is repeated.
        wait_until(&format!("the {page} page"), || {
            self.point_at(tab.center());
            self.xdotool(&["click", "1"]);
            self.pixel(tab.center_top() + vec2(0.0, 3.0)) == OPEN_TAB_RGB
        });
        self.page = page;
    }

    /// The colours along a line through the middle of a control.
    pub fn colours_across(&self, control: Rect) -> Vec<[u8; 3]> {
        (0..control.width() as u16).map(|x| self.pixel(control.left_center() + vec2(x.into(), 0.0))).collect()
    }

    pub fn wait_until_drawn(&self, name: &str) {
        let control = self.find(name);
        wait_until(name, || HashSet::<_>::from_iter(self.colours_across(control)).len() > 8);
    }

    /// Waits until the window's thread has not woken for this long.
    pub fn wait_until_asleep_for(&self, time: Duration) {
        let mut last_change = (self.wake_ups(), Instant::now());
        wait_until("the window's thread to sleep", || {
            if self.wake_ups() != last_change.0 {
                last_change = (self.wake_ups(), Instant::now());
            }
            last_change.1.elapsed() >= time
        });
    }

    pub fn wait_for_size(&mut self, scale: f32) {
        let geometry = format!("{}x{}", 1200.0 * scale, 740.0 * scale);
        wait_until(&geometry, || self.xdotool(&["getwindowgeometry", &self.window()]).ends_with(&geometry));
        self.scale = scale;
    }

    /// Waits for an assistant's view of the instance to be as wanted.
    pub fn wait_for_status(&mut self, what: &str, is_so: impl Fn(&str) -> bool) {
        wait_until(what, || is_so(&self.client.ok("get_status", json!({}))));
    }

    /// How often the window's thread has gone to sleep.
    fn wake_ups(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{0}/task/{0}/status", self.app.0.id())).unwrap();
        status.lines().find(|line| line.starts_with("voluntary_ctxt_switches")).unwrap().into()
    }

    /// The window's pixels, row by row, and its size.
    pub fn picture(&self) -> (Vec<u8>, [u32; 2]) {
        let [width, height] = [1200.0, 740.0].map(|points| (points * self.scale) as u32);
        let screen = self.pixels(0, 0, SCREEN_WIDTH * height);
        let rows = screen.chunks(SCREEN_WIDTH as usize).flat_map(|row| row[..width as usize].as_flattened());
        (rows.copied().collect(), [width, height])
    }

    fn pixel(&self, point: Pos2) -> [u8; 3] {
        self.pixels((point.x * self.scale) as u32, (point.y * self.scale) as u32, 1)[0]
    }

    /// Red, green and blue, from the XWD image of the screen that Xvfb keeps up to date.
    fn pixels(&self, x: u32, y: u32, count: u32) -> Vec<[u8; 3]> {
        let screen = File::open(self.home.file("Xvfb_screen0")).unwrap();
        let words = |offset: u32, count: u32| {
            let mut words = vec![[0; 4]; count as usize];
            screen.read_exact_at(words.as_flattened_mut(), offset.into()).unwrap();
            words
        };
        // The pixels follow the header and a palette of 12 bytes a colour.
        let header = words(0, 20);
        let start = u32::from_be_bytes(header[0]) + 12 * u32::from_be_bytes(header[19]);
        words(start + 4 * (y * SCREEN_WIDTH + x), count)
            .into_iter()
            .map(|[blue, green, red, _]| [red, green, blue])
            .collect()
    }

    fn window(&self) -> String {
        wait_for("the window", || {
            Some(self.xdotool(&["search", "--onlyvisible", "--name", "^Moondust$"])).filter(|id| !id.is_empty())
        })
    }

    /// There is no window manager to do it.
    fn focus(&mut self) {
        self.xdotool(&["windowfocus", &self.window()]);
    }
}

fn launch(home: &Home, display: &str, preset: &str) -> Process {
    let mut command = home.command();
    command.args(["play", preset]).env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1");
    command
        .env("MOONDUST_AUDIO", "jack")
        .env("JACK_DEFAULT_SERVER", jack::SERVER)
        .env("MOONDUST_LOG", "error,jack=off");
    Process(command.spawn().unwrap())
}
