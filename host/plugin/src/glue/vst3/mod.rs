//! The VST3 object that hosts see: nice-plug's, with some of its methods replaced.

/// Methods that go to nice-plug's wrapper unchanged.
macro_rules! inherit {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        unsafe fn $method(&self, $($argument: $type),*) -> $result {
            // SAFETY: this is the same method of the same interface, so the host's arguments meet its contract.
            unsafe { self.inner.$method($($argument),*) }
        }
    )*};
}

mod component;
mod controller;
mod entry;
mod expressions;
mod inherited;
mod keys;
mod midi_changes;
mod midi_positions;
mod posted_task;
mod processor;
mod reporting;
mod timer;
mod view;
