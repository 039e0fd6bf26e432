//! The keys that are down, oldest first, in fixed memory.

const CAPACITY: usize = 128;

#[derive(Clone, Copy, Default)]
pub struct KeyPress {
    pub channel: u8,
    pub key: u8,
    pub velocity: f32,
    /// The host's name for the note, if it gave one.
    pub id: Option<i32>,
}

impl KeyPress {
    pub fn is(&self, channel: u8, key: u8) -> bool {
        (self.channel, self.key) == (channel, key)
    }

    /// Whether an event that names this key and id means this note. Ids tell notes apart only if both have one.
    pub fn is_meant_by(&self, other: &KeyPress) -> bool {
        self.is(other.channel, other.key) && self.id.zip(other.id).is_none_or(|(own, other)| own == other)
    }
}

#[derive(Clone)]
pub struct HeldKeys {
    presses: [KeyPress; CAPACITY],
    count: usize,
}

impl Default for HeldKeys {
    fn default() -> Self {
        HeldKeys { presses: [KeyPress::default(); CAPACITY], count: 0 }
    }
}

impl HeldKeys {
    pub fn all(&self) -> &[KeyPress] {
        &self.presses[..self.count]
    }

    /// A bit for each key that is down on any channel.
    pub fn bits(&self) -> u128 {
        self.all().iter().fold(0, |keys, press| keys | 1 << press.key)
    }

    /// When full it forgets the oldest, which only means that Mono will not return to that key.
    pub fn press(&mut self, press: KeyPress) {
        if self.count == CAPACITY {
            self.presses.copy_within(1.., 0);
            self.count -= 1;
        }
        self.presses[self.count] = press;
        self.count += 1;
    }

    /// Takes the place of any earlier press of its key.
    pub fn strike(&mut self, press: KeyPress) {
        self.lift(|held| held.is(press.channel, press.key));
        self.press(press);
    }

    pub fn lift(&mut self, is_lifted: impl Fn(&KeyPress) -> bool) {
        let mut kept = 0;
        for index in 0..self.count {
            self.presses[kept] = self.presses[index];
            kept += usize::from(!is_lifted(&self.presses[index]));
        }
        self.count = kept;
    }

    pub fn sort(&mut self) {
        self.presses[..self.count].sort_unstable_by_key(|press| (press.key, press.channel));
    }
}
