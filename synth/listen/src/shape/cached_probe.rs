//! A probe that reads no patch twice, and lets spare cores read ahead.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::sync::Arc;

use moondust_engine::Patch;

use super::metric::Metric;
use super::probe::KeyProbe;
use super::reading::KeyReading;
use super::spare_cores::OfferedWork;
use crate::Error;

/// A patch, and the metrics that it is read for.
type Question = (Patch, Vec<Metric>);
type OfferedReading = OfferedWork<Result<KeyReading, Error>>;

pub(super) struct CachedProbe {
    probe: Arc<KeyProbe>,
    original_patch: Patch,
    uses_spare_cores: bool,
    expected: RefCell<Vec<(Question, OfferedReading)>>,
    /// Two levers often lead to the same patch.
    known: RefCell<Vec<(Question, KeyReading)>>,
    work_s: Cell<f32>,
}

impl Deref for CachedProbe {
    type Target = KeyProbe;

    fn deref(&self) -> &KeyProbe {
        &self.probe
    }
}

impl CachedProbe {
    pub fn new(probe: KeyProbe, original: &Patch, uses_spare_cores: bool) -> Self {
        let (expected, known, work_s) = Default::default();
        Self { probe: Arc::new(probe), original_patch: original.clone(), uses_spare_cores, expected, known, work_s }
    }

    /// The [work](super::work) of the readings that were asked for. What was only expected does not count.
    pub fn work_s(&self) -> f32 {
        self.work_s.get()
    }

    pub fn expect(&self, patch: Patch, wanted: &[Metric]) {
        let question = (patch, wanted.to_vec());
        let mut expected = self.expected.borrow_mut();
        if self.uses_spare_cores && self.recall(&question).is_none() && expected.iter().all(|it| it.0 != question) {
            let offered = self.offer(&question, true);
            expected.push((question, offered));
        }
    }

    pub fn withdraw_expected(&self) {
        self.expected.take();
    }

    /// Reads each patch on its probe, side by side.
    pub fn read_all<'a>(
        asked: impl IntoIterator<Item = (&'a Self, &'a Patch)>,
        wanted: &[Metric],
    ) -> Result<Vec<KeyReading>, Error> {
        let asked: Vec<_> = asked.into_iter().map(|(probe, patch)| (probe, (patch.clone(), wanted.to_vec()))).collect();
        let unread: Vec<_> = asked.iter().filter(|(probe, question)| probe.recall(question).is_none()).collect();
        let offered: Vec<_> = unread.iter().map(|(probe, question)| probe.begin(question, unread.len() > 1)).collect();
        for ((probe, question), reading) in unread.into_iter().zip(OfferedWork::finish_all(&offered)) {
            let reading = reading?;
            probe.work_s.update(|work_s| work_s + reading.work_s);
            probe.known.borrow_mut().push((question.clone(), reading));
        }
        Ok(asked.iter().filter_map(|(probe, question)| probe.recall(question)).collect())
    }

    fn recall(&self, question: &Question) -> Option<KeyReading> {
        if question.0 == self.original_patch {
            return Some(self.probe.original.clone());
        }
        self.known.borrow().iter().find(|it| it.0 == *question).map(|it| it.1.clone())
    }

    fn begin(&self, question: &Question, is_shared: bool) -> OfferedReading {
        let expected = self.expected.borrow_mut().extract_if(.., |it| it.0 == *question).next();
        expected.map_or_else(|| self.offer(question, is_shared), |it| it.1)
    }

    fn offer(&self, question: &Question, is_shared: bool) -> OfferedReading {
        let (probe, (patch, wanted)) = (Arc::clone(&self.probe), question.clone());
        OfferedWork::new(self.uses_spare_cores && is_shared, move || probe.read(&patch, &wanted))
    }
}
