//! The measures of one patch on one key.

use super::metric::Metric;
use crate::Pitch;

#[derive(Clone, Debug, Default)]
pub(super) struct KeyReading {
    /// A metric is absent unless it was asked for or is always read, and if it cannot be told.
    pub values: Vec<(Metric, f32)>,
    pub is_silent: bool,
    pub peak_dbfs: f32,
    pub balance_db: f32,
    pub sharpness_acum: f32,
    pub flatness_db: f32,
    /// Where the lowest partial of some strength lies.
    pub lowest_hz: f32,
    pub pitch: Option<Pitch>,
    /// The [work](super::work) that it took.
    pub work_s: f32,
}

impl KeyReading {
    pub fn get(&self, metric: impl Into<Metric>) -> Option<f32> {
        let metric = metric.into();
        self.values.iter().find(|(known, _)| *known == metric).map(|&(_, value)| value)
    }

    /// 0 for a metric that is absent.
    pub fn value(&self, metric: impl Into<Metric>) -> f32 {
        self.get(metric).unwrap_or(0.0)
    }

    /// A guess at what lies `share` of the way from this reading to another, or beyond it.
    pub fn towards(&self, other: &KeyReading, share: f32) -> KeyReading {
        let mix = |from: f32, to: f32| from + share * (to - from);
        let mixed = |&(metric, to): &(Metric, f32)| Some((metric, mix(self.get(metric)?, to)));
        KeyReading {
            values: other.values.iter().filter_map(mixed).collect(),
            peak_dbfs: mix(self.peak_dbfs, other.peak_dbfs),
            balance_db: mix(self.balance_db, other.balance_db),
            sharpness_acum: mix(self.sharpness_acum, other.sharpness_acum).max(0.01),
            flatness_db: mix(self.flatness_db, other.flatness_db),
            ..*other
        }
    }
}
