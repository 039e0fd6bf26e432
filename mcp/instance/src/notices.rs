//! Tells the plugin and the editor what happened.

use std::sync::{Arc, Mutex, Weak};

use moondust_engine::Param;

use crate::threads::{contain, lock};

/// Something that a host or a window should act on. Never sent from the audio thread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// An edit moved these values. Only those that really changed are listed.
    Values(&'a [Param]),
    /// The same for a learned MIDI controller, whose messages the host may be recording already.
    ControllerValues(&'a [Param]),
    /// The musician took hold of a control. Its values follow, and then always the matching end.
    GestureBegan(Param),
    GestureEnded(Param),
    /// Saved state changed in something other than a value: the preset's name, an option, a learned controller.
    State,
    /// Notes are waiting, so a sleeping plugin should ask its host to run it.
    Wake,
    /// Something else that a window shows has changed: host automation, the feed, a problem, or sound has begun.
    Redraw,
}

type NoticeListener = dyn Fn(Notice<'_>) + Send + Sync;

/// Notices arrive for as long as this is kept.
#[must_use = "dropping it ends the notices"]
pub struct Subscription {
    _listener: Arc<NoticeListener>,
}

#[derive(Default)]
pub(crate) struct Listeners(Mutex<Vec<Weak<NoticeListener>>>);

impl Listeners {
    pub fn add(&self, listener: Arc<NoticeListener>) -> Subscription {
        let mut listeners = lock(&self.0);
        listeners.retain(|earlier| earlier.strong_count() > 0);
        listeners.push(Arc::downgrade(&listener));
        Subscription { _listener: listener }
    }

    /// Holds no lock during the calls, so a listener may read the instance.
    pub fn tell(&self, notice: Notice<'_>) {
        let listeners: Vec<_> = lock(&self.0).iter().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            contain(|| listener(notice));
        }
    }
}
