//! Pictures of sounds: a waveform and a spectrogram for each, side by side on the same scales, over their spectra.

mod panels;
pub(crate) mod sketch;

use std::sync::Once;

use moondust_engine::Patch;
use plotters::prelude::*;

use self::panels::{Area, BACKGROUND, Drawn, FONT, PlotRanges};
use crate::{Audition, Error, Heard, listen};

const SIZE: (u32, u32) = (1100, 800);
const WAVE_HEIGHT: u32 = 180;
const SPECTROGRAM_HEIGHT: u32 = 300;
const LEGEND_WIDTH: u32 = 76;

/// A PNG of one sound, or of two together such as before and after. Each comes with its title.
pub fn picture(sounds: &[(&str, &Heard)]) -> Result<Vec<u8>, Error> {
    static FONT_REGISTERED: Once = Once::new();
    // Built in, as a server or a container may have no fonts. If it failed, drawing the first text says so.
    FONT_REGISTERED.call_once(|| {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT).ok();
    });
    if !(1..=2).contains(&sounds.len()) {
        return Err(Error::Picture("it shows one sound or two".into()));
    }
    let mut pixels = vec![0; (SIZE.0 * SIZE.1 * 3) as usize];
    let drawn = draw(&BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area(), sounds);
    drawn.map_err(|error| Error::Picture(error.to_string()))?;
    encode(&pixels).map_err(|error| Error::Picture(error.to_string()))
}

/// A PNG of a patch before and after a change.
pub fn before_and_after(before: &Patch, after: &Patch, audition: &Audition) -> Result<Vec<u8>, Error> {
    picture(&[("Before", &listen(before, audition)?.0), ("After", &listen(after, audition)?.0)])
}

fn draw(page: &Area, sounds: &[(&str, &Heard)]) -> Drawn {
    page.fill(&BACKGROUND)?;
    let ranges = PlotRanges::fitting(sounds.iter().map(|&(_, heard)| heard));
    let (over_time, below) = page.split_vertically(WAVE_HEIGHT + SPECTROGRAM_HEIGHT);
    let (columns, legend) = over_time.split_horizontally(SIZE.0 - LEGEND_WIDTH);
    for (place, (column, &(title, heard))) in columns.split_evenly((1, sounds.len())).iter().zip(sounds).enumerate() {
        let (top, bottom) = column.split_vertically(WAVE_HEIGHT);
        panels::waveform(&top, title, heard, place, &ranges)?;
        panels::spectrogram(&bottom, heard, &ranges)?;
    }
    panels::colour_legend(&legend.split_vertically(WAVE_HEIGHT).1, &ranges)?;
    panels::spectra(&below.split_horizontally(SIZE.0 - LEGEND_WIDTH).0, sounds)?;
    page.present()
}

fn encode(pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE.0, SIZE.1);
    encoder.set_color(png::ColorType::Rgb);
    // Few colours in long runs pack best unfiltered.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
