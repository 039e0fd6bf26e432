//! The keys on which a search reads each variant: the audition's own closely, and four others roughly.

use std::cell::OnceCell;

use moondust_engine::Patch;

use super::cached_probe::CachedProbe;
use super::metric::Metric;
use super::probe::{KeyProbe, ProbeDetail};
use super::reader::cached;
use super::reading::KeyReading;
use super::spare_cores::OfferedWork;
use crate::{Audition, Error};

/// How many keys a variant is tried on.
pub(super) const KEYS: usize = 5;
/// Semitones from the audition.
pub(super) const NEAR_KEYS: [i8; 2] = [-3, 5];

/// Rough probes, which spare cores set up while the search begins.
struct RoughProbes {
    offered: Vec<OfferedWork<Result<KeyProbe, Error>>>,
    made: OnceCell<Vec<CachedProbe>>,
}

pub(super) struct KeyboardProbe {
    pub first: CachedProbe,
    /// The first key again, for sifting through many patches.
    rough_first: RoughProbes,
    others: RoughProbes,
    original: Patch,
    uses_spare_cores: bool,
}

impl KeyboardProbe {
    /// Only if `starts_roughly` does a spare core begin on the rough probe of the first key.
    pub fn new(
        original: &Patch,
        audition: &Audition,
        (wanted, detail): (&[Metric], ProbeDetail),
        starts_roughly: bool,
        uses_spare_cores: bool,
    ) -> Result<Self, Error> {
        let offered = |semitones: i8, is_needed_soon: bool| {
            let (original, audition, wanted) = (original.clone(), audition.transposed(semitones), wanted.to_vec());
            OfferedWork::new(uses_spare_cores && is_needed_soon, move || {
                KeyProbe::with_detail(&original, audition.clone(), &wanted, ProbeDetail::Rough)
            })
        };
        let rough_first = RoughProbes { offered: vec![offered(0, starts_roughly)], made: OnceCell::new() };
        let others = other_keys(audition.key()).map(|semitones| offered(semitones, true));
        let others = RoughProbes { offered: others.into(), made: OnceCell::new() };
        let first = KeyProbe::with_detail(original, audition.clone(), wanted, detail)?;
        let first = CachedProbe::new(first, original, uses_spare_cores);
        Ok(Self { first, rough_first, others, original: original.clone(), uses_spare_cores })
    }

    /// The first key, and the others once any variant has been read on them.
    pub fn keys(&self) -> impl Iterator<Item = &KeyProbe> + Clone {
        std::iter::once(&self.first).chain(self.others.so_far()).map(|probe| &**probe)
    }

    pub fn is_original(&self, patch: &Patch) -> bool {
        *patch == self.original
    }

    /// The [work](super::work) of the readings so far.
    pub fn work_s(&self) -> f32 {
        self.all_probes().map(CachedProbe::work_s).sum()
    }

    /// Lets a spare core begin on a reading of the first key that is likely to be asked for.
    pub fn expect(&self, patch: Patch, wanted: &[Metric], is_rough: bool) {
        if let Some(probe) = if is_rough { self.rough_first.so_far().first() } else { Some(&self.first) } {
            probe.expect(patch, wanted);
        }
    }

    pub fn withdraw_expected(&self) {
        self.all_probes().for_each(CachedProbe::withdraw_expected);
    }

    pub fn read_first(&self, patch: &Patch, wanted: &[Metric]) -> Result<KeyReading, Error> {
        Ok(CachedProbe::read_all([(&self.first, patch)], wanted)?.remove(0))
    }

    /// Reads patches roughly on the first key. The readings compare only with each other.
    pub fn read_roughly(&self, patches: &[Patch], wanted: &[Metric]) -> Result<Vec<KeyReading>, Error> {
        let probe = &self.finished(&self.rough_first)?[0];
        CachedProbe::read_all(patches.iter().map(|patch| (probe, patch)), wanted)
    }

    pub fn read_others(&self, patch: &Patch, wanted: &[Metric]) -> Result<Vec<KeyReading>, Error> {
        CachedProbe::read_all(self.finished(&self.others)?.iter().map(|probe| (probe, patch)), wanted)
    }

    fn all_probes(&self) -> impl Iterator<Item = &CachedProbe> {
        std::iter::once(&self.first).chain(self.rough_first.so_far()).chain(self.others.so_far())
    }

    fn finished<'a>(&self, probes: &'a RoughProbes) -> Result<&'a Vec<CachedProbe>, Error> {
        let with_cache = |probe: Result<_, Error>| Ok(CachedProbe::new(probe?, &self.original, self.uses_spare_cores));
        cached(&probes.made, || OfferedWork::finish_all(&probes.offered).into_iter().map(with_cache).collect())
    }
}

impl RoughProbes {
    fn so_far(&self) -> &[CachedProbe] {
        self.made.get().map_or(&[], Vec::as_slice)
    }
}

/// Semitones from the audition. Two keys span nearly two octaves of where such a sound is played. The rest are close
/// by, as echoes, reverbs and a fixed band treat even neighbouring notes differently.
fn other_keys(key: u8) -> [i8; KEYS - 1] {
    let [low, high] = match key {
        ..42 => [10, 21],
        42..54 => [-9, 12],
        _ => [-12, 9],
    };
    [low, high, NEAR_KEYS[0], NEAR_KEYS[1]]
}
