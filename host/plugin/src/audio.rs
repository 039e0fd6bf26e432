//! One block on the audio thread: notes and automation, each at its own frame.

use crate::hosted::{AutomationPoint, EVENTS_PER_BLOCK, HostedInstance};
use crate::notes::{NoteInput, NoteTranslator};
use crate::odd_rate::OddRate;
use moondust_engine::{Event, Transport};
use moondust_instance::AudioSide;
use nice_plug::prelude::{Plugin, ProcessContext};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Audio thread, but made and dropped on another. Its lists never grow past the room that they are made with.
pub(crate) struct BlockProcessor {
    hosted: Arc<HostedInstance>,
    side: AudioSide,
    odd_rate: Option<OddRate>,
    notes: NoteTranslator,
    /// The block's automation, the next point last. The number keeps points of one frame in order.
    moves: Vec<(usize, AutomationPoint)>,
    /// Events of the stretch that is next to be rendered, at frames from its start, with their notes' ids.
    events: Vec<(usize, Event, Option<i32>)>,
}

/// The part of the host's block that one call fills.
struct OutputPart<'a> {
    left: &'a mut [f32],
    right: &'a mut [f32],
    done: usize,
}

impl BlockProcessor {
    /// `None` for a rate that cannot be played.
    pub fn new(hosted: Arc<HostedInstance>, rate_hz: f32) -> Option<Self> {
        let (engine_hz, odd_rate) = OddRate::plan(rate_hz)?;
        hosted.block.rate_hz.store(rate_hz, Relaxed);
        hosted.block.is_idle.store(true, Relaxed);
        Some(Self {
            side: hosted.instance.audio_side(engine_hz),
            odd_rate,
            hosted,
            notes: NoteTranslator::default(),
            moves: Vec::with_capacity(EVENTS_PER_BLOCK),
            events: Vec::with_capacity(EVENTS_PER_BLOCK),
        })
    }

    pub fn reset(&mut self) {
        self.side.reset();
        self.notes.clear();
        self.moves.clear();
        self.events.clear();
    }

    pub fn process<P: Plugin<SysExMessage = ()>>(
        &mut self,
        left: &mut [f32],
        right: &mut [f32],
        context: &mut impl ProcessContext<P>,
    ) {
        let block = &self.hosted.block;
        let start = block.frames_done.load(Relaxed) as usize;
        let frames_left = (block.frames.load(Relaxed) as usize).saturating_sub(start);
        let frames = left.len().min(frames_left);
        block.frames_done.store((start + frames) as u32, Relaxed);
        if block.was_interrupted.swap(false, Relaxed) {
            self.notes.clear();
            self.events.push((0, Event::ReleaseAll, None));
        }
        self.collect_moves();
        if frames > 0 {
            self.follow_transport(context.transport());
        }

        let mut output = OutputPart { left: &mut left[..frames], right: &mut right[..frames], done: 0 };
        let api = context.plugin_api();
        let note_events = std::iter::from_fn(|| context.next_event());
        let mut note_events = note_events.filter(|event| !NoteInput::is_read_by_the_glue(event, api)).peekable();
        let mut expression = self.hosted.block.expressions.pop();
        // Within a frame the notes come first, so that an expression finds the note that it starts with.
        while let Some((frame, input)) = note_events
            .next_if(|event| expression.is_none_or(|(frame, _)| event.timing() <= frame))
            .map(|event| (event.timing(), NoteInput::Event(event)))
            .or_else(|| std::mem::replace(&mut expression, self.hosted.block.expressions.pop()))
        {
            let frame = (frame as usize).clamp(output.done, frames);
            self.automate_through(start + frame, start, &mut output);
            if self.events.capacity() - self.events.len() < NoteTranslator::MOST_AT_ONCE {
                self.render_until(frame, &mut output);
            }
            self.notes.translate(input, api, |event, id| self.events.push((frame - output.done, event, id)));
        }
        let is_last_part = frames == frames_left;
        self.automate_through(
            if is_last_part { usize::MAX } else { (start + frames).saturating_sub(1) },
            start,
            &mut output,
        );
        self.render_until(frames, &mut output);
        self.hosted.block.is_idle.store(self.side.is_idle(), Relaxed);
    }

    fn collect_moves(&mut self) {
        let room = self.moves.capacity() - self.moves.len();
        self.moves.extend(std::iter::from_fn(|| self.hosted.block.moves.pop()).take(room).enumerate());
        // VST3 lists points parameter by parameter. The stable sort would allocate.
        self.moves.sort_unstable_by_key(|&(order, point)| std::cmp::Reverse((point.frame, order)));
    }

    /// Applies the points up to `block_frame`, rendering up to each. `start` is where `output` lies in the block.
    fn automate_through(&mut self, block_frame: usize, start: usize, output: &mut OutputPart) {
        while let Some((_, point)) = self.moves.pop_if(|(_, point)| point.frame as usize <= block_frame) {
            let frame = (point.frame as usize).saturating_sub(start).min(output.left.len());
            if frame > output.done {
                self.render_until(frame, output);
            }
            self.side.automate(point.param, point.value);
        }
    }

    fn render_until(&mut self, frame: usize, output: &mut OutputPart) {
        let stretch = std::mem::replace(&mut output.done, frame)..frame;
        let (left, right) = (&mut output.left[stretch.clone()], &mut output.right[stretch]);
        match &mut self.odd_rate {
            None => self.side.process_with_ids(left, right, self.events.drain(..)),
            Some(odd_rate) => odd_rate.process(&mut self.side, left, right, self.events.drain(..)),
        }
    }

    fn follow_transport(&mut self, host: &nice_plug::prelude::Transport) {
        let known = &self.hosted.block.tempo_bpm;
        let tempo_bpm = host.tempo.filter(|bpm| bpm.is_finite() && *bpm > 0.0).unwrap_or(known.load(Relaxed).into());
        known.store(tempo_bpm as f32, Relaxed);
        // Without a position there is no beat to lock to, and the engine's clocks run free.
        let position = host.pos_beats().filter(|beats| beats.is_finite());
        let playing = host.playing && position.is_some();
        self.side.set_transport(Transport { tempo_bpm, position_beats: position.unwrap_or(0.0), playing });
    }
}
