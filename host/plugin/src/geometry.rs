//! The window's size and scale, which outlast the window.

use moondust_instance::threads::lock;
use nice_plug::editor::dpi::{LogicalSize, NativeSize, PhysicalSize};
use nice_plug::prelude::ResizeHint;
use std::sync::Mutex;

pub(crate) const MIN_SIZE: LogicalSize<f32> =
    LogicalSize::new(moondust_editor::MIN_SIZE[0], moondust_editor::MIN_SIZE[1]);
pub(crate) const RESIZE_HINT: ResizeHint = ResizeHint::RESIZABLE.with_min_logical_size(MIN_SIZE);
/// Display scales outside this range are a host's mistake.
pub(crate) const SCALES: std::ops::RangeInclusive<f64> = 0.25..=8.0;

/// How the editor's size, which it remembers itself, comes out in the host's pixels.
#[derive(Default)]
pub(crate) struct Geometry(pub Mutex<DisplayScales>);

#[derive(Default, Clone, Copy)]
pub(crate) struct DisplayScales {
    /// The host's, which counts only where the system has none.
    pub suggested: Option<f64>,
    /// What the window really used when it was last open.
    pub used: Option<f64>,
    pub open_size: Option<PhysicalSize<u32>>,
}

impl Geometry {
    pub fn scale(&self) -> f64 {
        let scales = *lock(&self.0);
        scales.used.or(scales.suggested).unwrap_or(1.0)
    }

    /// False on macOS, where sizes are in points and the system does the scaling.
    pub fn suggest_scale(&self, scale: f64) -> bool {
        let is_accepted = !cfg!(target_os = "macos") && SCALES.contains(&scale);
        let mut scales = lock(&self.0);
        if is_accepted && scales.suggested.replace(scale) != Some(scale) && scales.open_size.is_none() {
            scales.used = None;
        }
        is_accepted
    }

    /// The nearest size that the window can have.
    pub fn constrain(&self, size: NativeSize<u32>) -> NativeSize<u32> {
        RESIZE_HINT.adjust_size(size, size, self.scale())
    }
}
