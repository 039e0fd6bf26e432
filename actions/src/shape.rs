//! Changing a sound by words.

use moondust_instance::{Author, Edit, LiveSound};
use moondust_listen::{Audition, Budget, Error, Wish, shape};

/// The edit that meets the wishes, with what was measured as its note. It holds only the values that the words move,
/// so a knob that is turned meanwhile stays turned.
pub fn shape_live_sound(sound: &LiveSound, wishes: &[Wish], author: Author, budget: &Budget) -> Result<Edit, Error> {
    let LiveSound { patch, status } = sound;
    let shaped = shape(patch, wishes, &Audition::suiting(patch, &status.preset.name, status.tempo_bpm), budget)?;
    let sentences: Vec<&str> = shaped.outcomes.iter().map(|outcome| outcome.text.as_str()).collect();
    Ok(Edit::between(author, patch, &shaped.patch).with_note(sentences.join(" ")))
}
