//! A tally of what is not kept or not played.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct LeftOut(BTreeMap<String, usize>);

impl LeftOut {
    /// `kind` is in the singular, and takes an s.
    pub fn add(&mut self, kind: &str, count: usize) {
        if count > 0 {
            *self.0.entry(kind.into()).or_default() += count;
        }
    }

    /// Such as "12 CC 91 messages".
    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(|(kind, &count)| format!("{count} {kind}{}", if count == 1 { "" } else { "s" })).collect()
    }
}
