//! Gives each voice its own settings while the patch has routes.

use super::Voices;
use super::lanes::MOST_VOICES;
use super::settings::{self, VoiceSettings};
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::params::section::SectionSet;
use crate::routing::{Router, Travels, VoiceControls, VoiceSources};

#[derive(Clone, Default)]
pub struct RoutedVoice {
    sources: VoiceSources,
    travels: Travels,
    /// The sections that its routes moved in the last cell.
    moved_before: SectionSet,
    settings: VoiceSettings,
}

/// The settings that voices share, and those of the voices that have their own.
#[derive(Default)]
pub struct SettingsByVoice {
    pub shared: VoiceSettings,
    /// It has room for every voice, and is filled as they first need it.
    pub routed: Vec<RoutedVoice>,
    /// A bit for each voice that has its own.
    pub own: u32,
}

impl SettingsByVoice {
    #[inline(always)]
    pub fn of(&self, voice: usize) -> &VoiceSettings {
        if self.own >> voice & 1 == 1 { &self.routed[voice].settings } else { &self.shared }
    }

    #[inline(always)]
    pub fn of_mut(&mut self, voice: usize) -> &mut VoiceSettings {
        if self.own >> voice & 1 == 1 { &mut self.routed[voice].settings } else { &mut self.shared }
    }
}

impl Voices {
    /// Works out every voice's routes for the cell that begins.
    pub(super) fn route_all(&mut self, controls: &Controls, router: &mut Router) {
        if router.is_idle() {
            self.last_routed_pace = None;
            for index in set_bits(std::mem::take(&mut self.settings.own)) {
                self.voices[index].route(&Travels::default(), true);
                self.refresh(index);
            }
            return;
        }
        set_bits(self.sounding).for_each(|index| self.route(index, controls, router, 0, true));
        self.hand_over_newest(router);
    }

    /// Works out the routes of the notes that began on this frame.
    pub fn route_started(&mut self, controls: &Controls, router: &mut Router, position: usize) {
        if !router.is_idle() {
            let restarted = self.restarted & self.sounding;
            set_bits(restarted).for_each(|index| self.route(index, controls, router, position, false));
            self.hand_over_newest(router);
        }
        (self.restarted, self.fresh) = (0, 0);
    }

    fn hand_over_newest(&mut self, router: &mut Router) {
        if let Some(newest) = set_bits(self.settings.own).max_by_key(|&index| self.voices[index].note.order) {
            self.last_routed_pace = Some(self.settings.routed[newest].settings.pace);
            router.sources = self.settings.routed[newest].sources.values;
        }
    }

    fn route(&mut self, index: usize, controls: &Controls, router: &Router, position: usize, begins_cell: bool) {
        let (bit, all) = (1 << index, &mut self.settings);
        let (is_new, jump) = (all.own & bit == 0, self.fresh & bit != 0);
        if is_new {
            all.routed.resize_with(all.routed.len().max(index + 1).min(MOST_VOICES), RoutedVoice::default);
            all.routed[index] = RoutedVoice { settings: all.shared.clone(), ..RoutedVoice::default() };
            all.own |= bit;
        }
        let (own, voice) = (&mut all.routed[index], &mut self.voices[index]);
        if is_new || self.restarted & bit != 0 {
            own.sources.restart(router, controls, &mut self.route_random);
            self.restarted &= !bit;
        }
        self.fresh &= !bit;
        if !(is_new || begins_cell) {
            // A voice that was taken over has its ramps for this cell already.
            return;
        }
        let lags = &self.constants.lags;
        let envelopes =
            [voice.amp.at_cell_end(&own.settings.amp, lags), voice.filter.at_cell_end(&own.settings.filter, lags)];
        own.sources.read_playing(router, (&voice.note, self.channels.bend_of(&voice.note)), envelopes, is_new);
        // What is played may set the times and rates of the other sources.
        let early = if is_new { own.travels.update(router, &own.sources.values) } else { SectionSet::default() };
        own.sources.advance(
            router,
            VoiceControls::routed(controls, &own.travels),
            (&voice.note, lags),
            position,
            is_new,
        );
        let moved = own.travels.update(router, &own.sources.values).with(early);
        let changes = moved.with(std::mem::replace(&mut own.moved_before, moved)).with(controls.changes());
        voice.route(&own.travels, jump);
        if changes.has_any(settings::SECTIONS) {
            let before = (own.settings.amp, own.settings.filter);
            own.settings.configure(VoiceControls::routed(controls, &own.travels), changes, jump);
            voice.retime(before, &own.settings, !moved.has_any(&[Section::AmpEnvelope, Section::FilterEnvelope]));
            self.refresh(index);
        }
        if self.settings.of(index).is_panned() || self.voices[index].is_panned_by_routes() {
            self.bank.widen();
        }
    }
}
