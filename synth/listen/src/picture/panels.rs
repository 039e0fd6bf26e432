//! The charts of a picture.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::combinators::WithKeyPoints;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::sketch::{ROWS, hz_at, power_between};
use crate::Heard;
use crate::decibels::power_db;
use crate::measure::spectrum::HEARD_HZ;
use crate::measure::stats::max;
use crate::report::units::{frequency, loudness};

pub(super) type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<<BitMapBackend<'static> as DrawingBackend>::ErrorType>>;

pub(super) const FONT: &str = "moondust";
pub(super) const BACKGROUND: RGBColor = RGBColor(18, 19, 26);
const INK: RGBColor = RGBColor(222, 224, 232);
const GRID: RGBColor = RGBColor(52, 54, 68);
const ALARM: RGBColor = RGBColor(255, 84, 84);
/// Blue and orange, which colour-blind eyes also tell apart.
const SOUND_COLOURS: [RGBColor; 2] = [RGBColor(96, 176, 255), RGBColor(255, 170, 64)];
/// From quiet to loud, growing lighter all the way.
const HEAT: [[f32; 3]; 5] = [[8., 8., 16.], [70., 24., 110.], [182., 54., 112.], [250., 140., 80.], [252., 250., 190.]];

const DEPTH_DB: f32 = 80.0;
/// Coarse steps keep the file small.
const COLOUR_STEP_DB: f32 = 2.0;
const FREQUENCY_TICKS_HZ: [f32; 10] = [20.0, 50.0, 100.0, 200.0, 500.0, 1e3, 2e3, 5e3, 1e4, 2e4];
const LABEL_WIDTH: u32 = 66;
const LABEL_HEIGHT: u32 = 42;
const MARGIN: u32 = 10;

/// Shared by the sounds in a picture, so that they can be compared by eye.
pub(super) struct PlotRanges {
    seconds: f32,
    amplitude: f32,
    top_db: f32,
}

impl PlotRanges {
    pub fn fitting<'a>(sounds: impl Iterator<Item = &'a Heard> + Clone) -> Self {
        let largest = |read: fn(&Heard) -> f32| max(sounds.clone().map(read));
        Self {
            seconds: largest(shown_s),
            amplitude: 1.1 * largest(|heard| heard.sketch.wave.overall()).max(0.01),
            top_db: round_up_db(power_db(largest(|heard| heard.sketch.spectrogram.overall()))),
        }
    }

    fn pixel_span_s(&self, x: u32, width: u32) -> Range<f64> {
        let at_s = |x: u32| f64::from(self.seconds) * f64::from(x) / f64::from(width);
        at_s(x)..at_s(x + 1)
    }
}

/// Up to where the sound has fallen by 60 dB, as what follows would only squeeze the rest.
fn shown_s(heard: &Heard) -> f32 {
    let (wave, seconds) = (&heard.sketch.wave, heard.measures.seconds);
    let is_over = |&at_s: &f64| wave.during(at_s..seconds).is_none_or(|extremes| max(extremes) < 1e-3 * wave.overall());
    (1..50).map(|step| seconds * f64::from(step) / 50.0).find(is_over).unwrap_or(seconds) as f32
}

fn round_up_db(db: f32) -> f32 {
    (db.max(-60.0) / 10.0).ceil() * 10.0
}

fn text(size: u32, colour: RGBColor) -> TextStyle<'static> {
    (FONT, size).into_font().color(&colour)
}

fn heat(share: f32) -> RGBColor {
    let steps = DEPTH_DB / COLOUR_STEP_DB;
    let place = (share.clamp(0.0, 1.0) * steps).round() / steps * (HEAT.len() - 1) as f32;
    let below = (place as usize).min(HEAT.len() - 2);
    let mix = |channel: usize| {
        HEAT[below][channel] + (place - below as f32) * (HEAT[below + 1][channel] - HEAT[below][channel])
    };
    RGBColor(mix(0) as u8, mix(1) as u8, mix(2) as u8)
}

fn frequency_axis() -> WithKeyPoints<LogCoord<f32>> {
    HEARD_HZ.log_scale().with_key_points(FREQUENCY_TICKS_HZ.into())
}

fn short_hz(hz: &f32) -> String {
    if *hz < 1e3 { format!("{hz}") } else { format!("{}k", hz / 1e3) }
}

fn short_number(value: &f32) -> String {
    format!("{}", (value * 1e3).round() / 1e3 + 0.0)
}

type Chart<'a, 'b, X, Y> = ChartContext<'a, BitMapBackend<'b>, Cartesian2d<X, Y>>;
/// An axis's title, and the function that labels its ticks.
type AxisStyle = (&'static str, fn(&f32) -> String);

fn chart<'a, 'b, X, Y>(
    area: &'a Area<'b>,
    (x_range, x_axis): (X, AxisStyle),
    (y_range, y_axis): (Y, AxisStyle),
) -> Drawn<Chart<'a, 'b, X::CoordDescType, Y::CoordDescType>>
where
    X: AsRangedCoord<Value = f32, CoordDescType: ValueFormatter<f32>>,
    Y: AsRangedCoord<Value = f32, CoordDescType: ValueFormatter<f32>>,
{
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN)
        .margin_right(2 * MARGIN)
        .x_label_area_size(if x_axis.0.is_empty() { 0 } else { LABEL_HEIGHT })
        .y_label_area_size(LABEL_WIDTH)
        .build_cartesian_2d(x_range, y_range)?;
    chart
        .configure_mesh()
        .x_desc(x_axis.0)
        .y_desc(y_axis.0)
        .x_label_formatter(&x_axis.1)
        .y_label_formatter(&y_axis.1)
        .x_labels(8)
        .y_labels(if x_axis.0.is_empty() { 5 } else { 9 })
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(INK)
        .label_style(text(17, INK))
        .draw()?;
    Ok(chart)
}

pub(super) fn waveform(area: &Area, title: &str, heard: &Heard, place: usize, ranges: &PlotRanges) -> Drawn {
    let (heading, area) = area.split_vertically(30);
    let room = (heading.dim_in_pixel().0 - LABEL_WIDTH) as usize / 10;
    heading.draw_text(&shortened(title, room), &text(22, SOUND_COLOURS[place]), ((LABEL_WIDTH + MARGIN) as i32, 12))?;
    let level = (-ranges.amplitude..ranges.amplitude, ("Waveform", short_number as fn(&f32) -> String));
    let mut chart = chart(&area, (0.0..ranges.seconds, ("", short_number)), level)?;
    let width = chart.plotting_area().dim_in_pixel().0;
    chart.draw_series((0..width).filter_map(|x| {
        let span_s = ranges.pixel_span_s(x, width);
        let (at_s, [low, high]) = (0.5 * (span_s.start + span_s.end) as f32, heard.sketch.wave.during(span_s)?);
        let colour = if low.max(high) > 1.0 { ALARM } else { SOUND_COLOURS[place] };
        Some(PathElement::new([(at_s, -low), (at_s, high)], colour))
    }))?;
    Ok(())
}

fn shortened(title: &str, room: usize) -> String {
    let letters = title.chars().filter(|letter| !letter.is_control());
    if letters.clone().count() <= room { letters.collect() } else { letters.take(room - 1).chain(['…']).collect() }
}

pub(super) fn spectrogram(area: &Area, heard: &Heard, ranges: &PlotRanges) -> Drawn {
    let time = (0.0..ranges.seconds, ("Time (s)", short_number as fn(&f32) -> String));
    let plot = chart(area, time, (frequency_axis(), ("Frequency (Hz)", short_hz)))?.plotting_area().strip_coord_spec();
    let (width, height) = plot.dim_in_pixel();
    for x in 0..width {
        let rows = heard.sketch.spectrogram.during(ranges.pixel_span_s(x, width)).unwrap_or([0.0; ROWS]);
        for y in 0..height {
            let power = rows[(height - 1 - y) as usize * ROWS / height as usize];
            plot.draw_pixel((x as i32, y as i32), &heat(1.0 + (power_db(power) - ranges.top_db) / DEPTH_DB))?;
        }
    }
    Ok(())
}

pub(super) fn colour_legend(area: &Area, ranges: &PlotRanges) -> Drawn {
    let (top, height) = (MARGIN as i32, (area.dim_in_pixel().1 - LABEL_HEIGHT - 2 * MARGIN) as i32);
    for y in 0..height {
        area.draw(&Rectangle::new([(0, top + y), (12, top + y + 1)], heat(1.0 - y as f32 / height as f32).filled()))?;
    }
    for step in 0..=4 {
        let label = format!("{}", ranges.top_db - DEPTH_DB * step as f32 / 4.0 + 0.0);
        area.draw_text(&label, &text(17, INK), (18, top + height * step / 4 - 7))?;
    }
    area.draw_text("dBFS", &text(17, INK), (0, top + height + 24))
}

/// Each sound's mean spectrum while it sounds, with a line at its centroid.
pub(super) fn spectra(area: &Area, sounds: &[(&str, &Heard)]) -> Drawn {
    let curves: Vec<_> = sounds.iter().map(|&(_, heard)| spectrum_curve(heard)).collect();
    let top_db = round_up_db(max(curves.iter().flatten().map(|&(_, db)| db)));
    let bottom_db = top_db - DEPTH_DB;
    let level = (bottom_db..top_db, ("Spectrum (dBFS)", short_number as fn(&f32) -> String));
    let mut chart = chart(area, (frequency_axis(), ("Frequency (Hz); dashes mark the centroid", short_hz)), level)?;
    for ((curve, &(title, heard)), colour) in curves.iter().zip(sounds).zip(SOUND_COLOURS) {
        let (measures, centroid_hz) = (&heard.measures, heard.measures.tone.centroid_hz);
        let mut figures = "silent".into();
        if !measures.is_silent() {
            figures = format!("centroid {}, {}", frequency(centroid_hz), loudness(measures.level.integrated_lufs));
            let dashes = (0..20).map(|dash| bottom_db + DEPTH_DB * dash as f32 / 20.0);
            let dash = |db| PathElement::new([(centroid_hz, db), (centroid_hz, db + 2.0)], colour.stroke_width(2));
            chart.draw_series(dashes.map(dash))?;
        }
        chart
            .draw_series(LineSeries::new(curve.iter().map(|&(hz, db)| (hz, db.max(bottom_db))), colour))?
            .label(format!("{}: {figures}", shortened(title, 24)))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(3)));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .background_style(BACKGROUND.mix(0.8))
        .label_font(text(17, INK))
        .draw()
}

fn spectrum_curve(heard: &Heard) -> Vec<(f32, f32)> {
    const POINTS: usize = 460;
    let spectrum = &heard.spectrum;
    // The mean over a long, quiet tail would make the same sound look weaker, so the whole is set to its RMS level.
    let level = &heard.measures.level;
    let lift_db = level.peak_dbfs - level.crest_db - power_db(spectrum.power.iter().sum());
    let point = |step: usize| {
        let [from, to] = [step, step + 1].map(|step| hz_at(step as f32 / POINTS as f32));
        let power = power_between(&spectrum.power, from / spectrum.bin_hz..to / spectrum.bin_hz);
        ((from * to).sqrt(), power_db(power) + lift_db)
    };
    (0..POINTS).map(point).collect()
}
