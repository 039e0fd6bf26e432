//! The same calls for an instance in this process and for one in another.

use std::sync::Arc;

use moondust_score::Scale;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::remote::RemoteInstance;
use crate::audio::{LiveAudition, Meters};
use crate::candidates::Candidates;
use crate::error::{Error, Result};
use crate::instance::Instance;
use crate::scale_text::ScaleText;
use crate::socket::SocketRequest;
use crate::status::{LiveSound, MacroNames};
use crate::step::{Applied, Author, Changes, Edit, Step};

/// A way to call one instance. A call is sent at most once, and never waits for ever.
/// The methods are those of [`Instance`].
#[derive(Clone)]
pub struct Connection(Callee);

#[derive(Clone)]
enum Callee {
    Local(Instance),
    Remote(Arc<RemoteInstance>),
}

impl Connection {
    pub fn local(instance: Instance) -> Self {
        Self(Callee::Local(instance))
    }

    pub(super) fn remote(remote: Arc<RemoteInstance>) -> Self {
        Self(Callee::Remote(remote))
    }

    pub fn id(&self) -> &str {
        match &self.0 {
            Callee::Local(instance) => instance.id(),
            Callee::Remote(remote) => &remote.id,
        }
    }

    /// The live values and the status.
    pub fn read(&self) -> Result<LiveSound> {
        self.call(SocketRequest::Read {})
    }

    pub fn apply(&self, edit: Edit) -> Result<Applied> {
        self.call(SocketRequest::Apply(edit))
    }

    pub fn apply_with_macro_names(&self, edit: Edit, names: &[(usize, String)]) -> Result<Applied> {
        // An instance of an earlier release knows only the plain call.
        if names.is_empty() {
            return self.apply(edit);
        }
        self.call(SocketRequest::ApplyWithMacroNames { edit, names: names.into() })
    }

    pub fn macro_names(&self) -> Result<MacroNames> {
        self.call(SocketRequest::MacroNames {})
    }

    pub fn scale(&self) -> Result<Option<Scale>> {
        self.call::<Option<ScaleText>>(SocketRequest::Scale {})?.map(ScaleText::parse).transpose()
    }

    pub fn set_scale(&self, scale: Option<Scale>, author: Author) -> Result<Applied> {
        self.call(SocketRequest::SetScale { scale: scale.as_ref().map(ScaleText::of), author })
    }

    pub fn candidates(&self) -> Result<Option<Candidates>> {
        self.call(SocketRequest::Candidates {})
    }

    pub fn offer_candidates(&self, candidates: Option<Candidates>, author: Author) -> Result<()> {
        self.call(SocketRequest::OfferCandidates { candidates: candidates.map(Box::new), author }).map(|IgnoredAny| ())
    }

    pub fn try_candidate(&self, number: usize, author: Author) -> Result<Applied> {
        self.call(SocketRequest::TryCandidate { number, author })
    }

    pub fn keep_candidate(&self, number: usize, save: bool, author: Author) -> Result<Applied> {
        self.call(SocketRequest::KeepCandidate { number, save, author })
    }

    pub fn load(&self, preset: &str, author: Author) -> Result<Applied> {
        self.call(SocketRequest::Load { preset: preset.into(), author })
    }

    pub fn save(&self, name: Option<&str>, overwrite: bool, author: Author, note: &str) -> Result<Applied> {
        self.call(SocketRequest::Save { name: name.map(Into::into), overwrite, author, note: note.into() })
    }

    pub fn undo(&self, author: Author) -> Result<Applied> {
        self.call(SocketRequest::Undo { author })
    }

    pub fn redo(&self, author: Author) -> Result<Applied> {
        self.call(SocketRequest::Redo { author })
    }

    /// The step that an assistant's [`undo`](Self::undo) would take back.
    pub fn next_undo(&self) -> Result<Option<Step>> {
        self.call(SocketRequest::NextUndo {})
    }

    pub fn next_redo(&self) -> Result<Option<Step>> {
        self.call(SocketRequest::NextRedo {})
    }

    pub fn play(&self, audition: &LiveAudition) -> Result<()> {
        audition.check()?;
        self.call(SocketRequest::Play(audition.clone())).map(|IgnoredAny| ())
    }

    pub fn meters(&self) -> Result<Meters> {
        self.call(SocketRequest::Meters {})
    }

    pub fn changes_since(&self, point: u64) -> Result<Changes> {
        self.call(SocketRequest::ChangesSince { point })
    }

    pub fn preset_renamed(&self, from: &str, to: &str) -> Result<()> {
        self.call(SocketRequest::PresetRenamed { from: from.into(), to: to.into() }).map(|IgnoredAny| ())
    }

    fn call<Reply: DeserializeOwned>(&self, request: SocketRequest) -> Result<Reply> {
        let has_effect = request.has_effect();
        let answer = match &self.0 {
            Callee::Local(instance) => request.answer(instance),
            Callee::Remote(remote) => remote.send(&request)?.wait(),
        };
        decode(answer, has_effect)
    }
}

pub(super) fn decode<Reply: DeserializeOwned>(answer: Result<serde_json::Value>, has_effect: bool) -> Result<Reply> {
    let unreadable = |error| Error::Unknown(format!("the instance may be another version of Moondust ({error})"));
    answer.and_then(|value| serde_json::from_value(value).map_err(unreadable)).map_err(|error| match error {
        Error::Unknown(cause) if !has_effect => Error::NotDelivered(cause),
        error => error,
    })
}
