//! The keys on which a search reads each variant: the audition's own closely, and four others roughly.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use moondust_engine::Patch;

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

type OfferedReading = OfferedWork<Result<KeyReading, Error>>;
/// What belongs to a patch that is read for these metrics.
type ForPatch<T> = (Patch, Vec<Metric>, T);

pub(super) struct KeyboardProbe {
    pub first: Arc<KeyProbe>,
    original: Patch,
    /// The first key again, for sifting through many patches.
    rough_first: OnceCell<Arc<KeyProbe>>,
    wanted: Vec<Metric>,
    offered_others: Vec<OfferedWork<Result<Arc<KeyProbe>, Error>>>,
    others: OnceCell<Vec<Arc<KeyProbe>>>,
    /// Readings of the first key that are likely to be asked for next.
    offered_readings: RefCell<Vec<ForPatch<OfferedReading>>>,
    known_readings: RefCell<Vec<ForPatch<KeyReading>>>,
    /// Two levers often lead to the same patch.
    known_others: RefCell<Vec<ForPatch<Vec<KeyReading>>>>,
    uses_spare_cores: bool,
    work_s: Cell<f32>,
}

impl KeyboardProbe {
    pub fn new(
        original: &Patch,
        audition: &Audition,
        (wanted, detail): (&[Metric], ProbeDetail),
        uses_spare_cores: bool,
    ) -> Result<Self, Error> {
        let offered = |semitones: i8| {
            let (original, audition, wanted) = (original.clone(), audition.transposed(semitones), wanted.to_vec());
            OfferedWork::new(uses_spare_cores, move || {
                KeyProbe::with_detail(&original, audition.clone(), &wanted, ProbeDetail::Rough).map(Arc::new)
            })
        };
        let offered_others = other_keys(audition.key()).map(offered).into();
        Ok(Self {
            first: Arc::new(KeyProbe::with_detail(original, audition.clone(), wanted, detail)?),
            original: original.clone(),
            rough_first: OnceCell::new(),
            wanted: wanted.to_vec(),
            offered_others,
            others: OnceCell::new(),
            offered_readings: RefCell::default(),
            known_readings: RefCell::default(),
            known_others: RefCell::default(),
            uses_spare_cores,
            work_s: Cell::new(0.0),
        })
    }

    /// The first key, and the others once any variant has been read on them.
    pub fn keys(&self) -> impl Iterator<Item = &KeyProbe> + Clone {
        std::iter::once(&self.first).chain(self.others.get().into_iter().flatten()).map(|probe| &**probe)
    }

    pub fn is_original(&self, patch: &Patch) -> bool {
        *patch == self.original
    }

    /// The [work](super::work) of the readings so far.
    pub fn work_s(&self) -> f32 {
        self.work_s.get()
    }

    fn offer(&self, probe: &Arc<KeyProbe>, patch: &Patch, wanted: &[Metric]) -> OfferedReading {
        let (probe, patch, wanted) = (Arc::clone(probe), patch.clone(), wanted.to_vec());
        OfferedWork::new(self.uses_spare_cores, move || probe.read(&patch, &wanted))
    }

    /// Lets a spare core begin on a reading of the first key that is likely to be asked for.
    pub fn expect(&self, patch: Patch, wanted: &[Metric]) {
        let mut offered = self.offered_readings.borrow_mut();
        let is_new = self.known(&patch, wanted).is_none() && !offered.iter().any(|it| it.0 == patch && it.1 == wanted);
        if self.uses_spare_cores && is_new {
            let reading = self.offer(&self.first, &patch, wanted);
            offered.push((patch, wanted.to_vec(), reading));
        }
    }

    pub fn withdraw_expected(&self) {
        self.offered_readings.take();
    }

    /// Reads several patches roughly on the first key, side by side. The readings compare only with each other.
    pub fn read_roughly(&self, patches: &[Patch], wanted: &[Metric]) -> Result<Vec<KeyReading>, Error> {
        let probe = cached(&self.rough_first, || {
            let audition = self.first.audition.clone();
            KeyProbe::with_detail(&self.original, audition, &self.wanted, ProbeDetail::Rough).map(Arc::new)
        })?;
        self.finish(&patches.iter().map(|patch| self.offer(probe, patch, wanted)).collect::<Vec<_>>())
    }

    fn finish(&self, offered: &[OfferedReading]) -> Result<Vec<KeyReading>, Error> {
        let readings = OfferedWork::finish_all(offered).into_iter().collect::<Result<Vec<_>, _>>()?;
        readings.iter().for_each(|reading| self.count(reading));
        Ok(readings)
    }

    fn count(&self, reading: &KeyReading) {
        self.work_s.update(|work_s| work_s + reading.work_s);
    }

    fn known(&self, patch: &Patch, wanted: &[Metric]) -> Option<KeyReading> {
        self.known_readings.borrow().iter().find(|it| it.0 == *patch && it.1 == wanted).map(|it| it.2.clone())
    }

    pub fn read_first(&self, patch: &Patch, wanted: &[Metric]) -> Result<KeyReading, Error> {
        if self.is_original(patch) {
            return Ok(self.first.original.clone());
        }
        if let Some(reading) = self.known(patch, wanted) {
            return Ok(reading);
        }
        let place = self.offered_readings.borrow().iter().position(|it| it.0 == *patch && it.1 == wanted);
        let offered = place.map(|place| self.offered_readings.borrow_mut().swap_remove(place).2);
        let reading = OfferedWork::finish_all(offered.as_slice()).pop();
        let reading = reading.unwrap_or_else(|| self.first.read(patch, wanted))?;
        self.count(&reading);
        self.known_readings.borrow_mut().push((patch.clone(), wanted.to_vec(), reading.clone()));
        Ok(reading)
    }

    pub fn read_others(&self, patch: &Patch, wanted: &[Metric]) -> Result<Vec<KeyReading>, Error> {
        let others = cached(&self.others, || OfferedWork::finish_all(&self.offered_others).into_iter().collect())?;
        if self.is_original(patch) {
            return Ok(others.iter().map(|probe| probe.original.clone()).collect());
        }
        if let Some(known) = self.known_others.borrow().iter().find(|it| it.0 == *patch && it.1 == wanted) {
            return Ok(known.2.clone());
        }
        let readings = self.finish(&others.iter().map(|probe| self.offer(probe, patch, wanted)).collect::<Vec<_>>())?;
        self.known_others.borrow_mut().push((patch.clone(), wanted.to_vec(), readings.clone()));
        Ok(readings)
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
