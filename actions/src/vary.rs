//! Variations of a sound: finding them, and trying and keeping them on a synth.

use anyhow::{Context, Result, ensure};
use moondust_instance::threads::lock;
use moondust_instance::{Candidates, Connection, Error};
use moondust_listen::similarity::Cores;
use moondust_listen::{Audition, Budget, Variations, VaryRequest, vary};

use crate::live::explained;
use crate::{Requester, Snapshot, SoundChange, SoundEdit, SoundTarget, Workspace};

/// The offer to a synth that cannot hold one itself: the original Space Dust, or an instance of an earlier release.
pub(crate) struct OutsideOffer {
    synth_id: String,
    preset_name: String,
    candidates: Candidates,
}

impl Workspace {
    /// Finds variations on all cores, and changes nothing.
    pub fn vary_target(
        &self,
        target: &SoundTarget,
        mut request: VaryRequest,
        audition: &Audition,
        budget: &Budget,
    ) -> Result<Variations> {
        request.wish = self.request_on(target, request.wish)?;
        Ok(vary(&target.patch, &request, audition, budget, &Cores::all())?)
    }

    /// Puts candidates on offer for the sound that `earlier` was playing. It stays as it is.
    pub fn offer_candidates(&self, requester: &Requester, earlier: &Snapshot, candidates: Candidates) -> Result<()> {
        let _turn = self.synths.take_turn();
        let synth = earlier.still_on_its_preset()?;
        requester.stop_if_cancelled()?;
        if let Some((holder, _)) = holder_of(&synth)? {
            let offered = holder.offer_candidates(Some(candidates), requester.author());
            return offered.map_err(|error| explained(&synth.name(), error));
        }
        let (synth_id, preset_name) = (synth.synth.id().into(), synth.status().preset.name.clone());
        *lock(&self.outside_offer) = Some(OutsideOffer { synth_id, preset_name, candidates });
        Ok(())
    }

    /// What is on offer for a synth, whether an assistant or the editor asked for it.
    pub fn candidates(&self, synth: &Snapshot) -> Result<Candidates> {
        let is_for_it =
            |it: &&OutsideOffer| it.synth_id == synth.synth.id() && it.preset_name == synth.status().preset.name;
        let outside = || lock(&self.outside_offer).as_ref().filter(is_for_it).map(|it| it.candidates.clone());
        let found = holder_of(synth)?.map_or_else(outside, |(_, candidates)| candidates);
        found.with_context(|| format!("There are no candidates for {}; vary it first. Nothing changed.", synth.label()))
    }

    /// Plays a candidate, or with 0 the original, in place of the last that was tried. Nothing is written.
    /// Hold [`Synths::take_turn`](crate::Synths::take_turn) from taking the snapshot, as for the next one.
    pub fn try_candidate(&self, requester: &Requester, synth: &Snapshot, number: usize) -> Result<SoundChange> {
        self.choose_candidate(requester, synth, number, None)
    }

    /// Makes it the sound, as one undo step with the tries before it. `save` also writes it to the preset or the song.
    pub fn keep_candidate(
        &self,
        requester: &Requester,
        synth: &Snapshot,
        number: usize,
        save: bool,
    ) -> Result<SoundChange> {
        self.choose_candidate(requester, synth, number, Some(save))
    }

    fn choose_candidate(
        &self,
        requester: &Requester,
        synth: &Snapshot,
        number: usize,
        save_if_kept: Option<bool>,
    ) -> Result<SoundChange> {
        let candidates = self.candidates(synth)?;
        let values = candidates.values(number).map_err(|error| explained(&synth.name(), error))?;
        let Some((holder, _)) = holder_of(synth)? else {
            ensure!(
                save_if_kept.is_some(),
                "A candidate cannot be tried on {} without keeping it. Nothing changed. Keep it, and undo if it is not \
                 the one.",
                synth.name()
            );
            let edit = SoundEdit::new(values, candidates.note(number), save_if_kept == Some(true));
            return self.edit_sound(requester, synth, edit);
        };
        self.guard_values(requester, synth, values)?;
        requester.stop_if_cancelled()?;
        let applied = match save_if_kept {
            Some(save) => holder.keep_candidate(number, save, requester.author()),
            None => holder.try_candidate(number, requester.author()),
        };
        let applied = applied.map_err(|error| explained(&synth.name(), error))?;
        let change = SoundChange { applied, confirmed: None };
        self.synths.note_change_on(&change, synth);
        Ok(change)
    }
}

/// The way to a synth that can hold candidates, and those that it holds.
fn holder_of(synth: &Snapshot) -> Result<Option<(&Connection, Option<Candidates>)>> {
    let Some(connection) = synth.synth.connection() else { return Ok(None) };
    match connection.candidates() {
        Ok(candidates) => Ok(Some((connection, candidates))),
        // An instance of the first release does not know the question.
        Err(Error::Refused(_)) => Ok(None),
        Err(error) => Err(explained(&synth.name(), error)),
    }
}
