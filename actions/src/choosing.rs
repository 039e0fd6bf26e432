//! Variations and morphs of a live sound, for a caller that holds its instance, as the editor does.

use moondust_engine::Patch;
use moondust_instance::{Candidate, Candidates, LiveSound};
use moondust_listen::similarity::Cores;
use moondust_listen::{Audition, Budget, Error, Morph, MorphPath, ShapeRequest, Variations, VaryRequest, vary};

/// Candidates for a live sound, found on the calling thread alone. With an empty `wish` they are neighbours, and
/// another `seed` gives others.
pub fn vary_live_sound(
    sound: &LiveSound,
    wish: &str,
    amount: f32,
    seed: u64,
    budget: &Budget,
) -> Result<Candidates, Error> {
    let LiveSound { patch, status } = sound;
    let mut request = VaryRequest::new(ShapeRequest::new(wish));
    (request.wish.amount, request.seed) = (amount, seed);
    let audition = Audition::suiting(patch, &status.preset.name, status.tempo_bpm);
    Ok(as_candidates(patch, &vary(patch, &request, &audition, budget, &Cores::one())?))
}

pub fn as_candidates(original: &Patch, variations: &Variations) -> Candidates {
    let list = variations.list.iter().map(|it| Candidate::new(it.patch.clone(), &it.label, &it.account));
    Candidates::new(&variations.title, original.clone(), list.collect())
}

/// One note on which to judge both ends of a morph: the start's own, held long enough for either.
pub fn morph_audition(name: &str, tempo_bpm: f64, from: &Patch, to: &Patch) -> Audition {
    Audition::suiting(from, name, tempo_bpm).held_as_long_as(&Audition::suiting(to, name, tempo_bpm))
}

/// The way between two patches of a live sound, for a slider. It is measured on the calling thread alone.
pub fn morph_path(sound: &LiveSound, from: &Patch, to: &Patch, budget: &Budget) -> Result<MorphPath, Error> {
    let audition = morph_audition(&sound.status.preset.name, sound.status.tempo_bpm, from, to);
    Morph::new(from, to, &audition, budget, &Cores::one())?.into_path(budget)
}
