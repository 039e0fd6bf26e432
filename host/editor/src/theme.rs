//! Colours and type: a night sky, with one tint for each stage of the signal.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak};
use egui::{Margin, Shadow, Stroke, TextStyle, Theme, vec2};

pub const SKY: Color32 = Color32::from_rgb(11, 13, 21);
pub const PANEL: Color32 = Color32::from_rgb(25, 28, 41);
/// The floor of pictures, lists and text fields.
pub const WELL: Color32 = Color32::from_rgb(14, 16, 26);
pub const RAISED: Color32 = Color32::from_rgb(38, 42, 60);
pub const HOVERED: Color32 = Color32::from_rgb(52, 57, 80);
pub const CHOSEN: Color32 = Color32::from_rgb(62, 71, 112);
pub const EDGE: Color32 = Color32::from_rgb(37, 41, 58);
pub const GRID: Color32 = Color32::from_rgb(29, 33, 49);

pub const INK: Color32 = Color32::from_rgb(234, 235, 243);
pub const SOFT_INK: Color32 = Color32::from_rgb(172, 178, 201);
/// For what is inert. It still has a contrast of 4.5 to 1 on a panel.
pub const FAINT_INK: Color32 = Color32::from_rgb(127, 133, 160);

pub const SOURCES: Color32 = Color32::from_rgb(243, 201, 133);
pub const FILTERS: Color32 = Color32::from_rgb(112, 208, 232);
pub const MOTION: Color32 = Color32::from_rgb(184, 160, 255);
pub const SPACE: Color32 = Color32::from_rgb(132, 172, 255);
pub const COLOUR: Color32 = Color32::from_rgb(255, 152, 136);
/// Only modulation is pink.
pub const ROUTES: Color32 = Color32::from_rgb(255, 138, 214);
pub const SILVER: Color32 = Color32::from_rgb(208, 215, 236);
/// Only the assistant's doings are green.
pub const ASSISTANT: Color32 = Color32::from_rgb(122, 240, 172);
pub const ALARM: Color32 = Color32::from_rgb(255, 110, 116);

pub const GAP: f32 = 8.0;
pub const PANEL_RADIUS: f32 = 9.0;
pub const CONTROL_RADIUS: f32 = 5.0;

const STRONG: &str = "strong";

pub fn tiny() -> FontId {
    FontId::proportional(10.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// The colour of a stage's controls, greyed while they do nothing.
pub fn tint_if(active: bool, tint: Color32) -> Color32 {
    if active { tint } else { tint.lerp_to_gamma(Color32::from_rgb(78, 83, 106), 0.84) }
}

pub fn ink_if(active: bool, ink: Color32) -> Color32 {
    if active { ink } else { FAINT_INK }
}

/// Whether this pass can draw. Fonts arrive one pass after they are set, so the first cannot.
pub fn install(ctx: &Context) -> bool {
    if ctx.fonts(|fonts| fonts.definitions().families.contains_key(&FontFamily::Name(STRONG.into()))) {
        return true;
    }
    ctx.set_fonts(fonts());
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, restyle);
    ctx.options_mut(|options| {
        // The zoom follows the window's size.
        options.zoom_with_keyboard = false;
        // On a busy computer a frame can come between a press and its release, and must not lose the click.
        options.input_options.max_click_duration = 10.0;
    });
    ctx.request_repaint();
    false
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, weight, family) in
        [("Inter", 470.0, FontFamily::Proportional), ("Inter Bold", 640.0, FontFamily::Name(STRONG.into()))]
    {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..Default::default() };
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(ttf_inter::REGULAR).tweak(tweak)));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts
}

/// Makes egui's own menus, tooltips and text fields match the rest.
fn restyle(style: &mut egui::Style) {
    for (role, font) in [(TextStyle::Small, small()), (TextStyle::Body, body()), (TextStyle::Button, body())] {
        style.text_styles.insert(role, font);
    }
    style.interaction.selectable_labels = false;
    style.interaction.interact_radius = 2.0;
    style.spacing.item_spacing = vec2(GAP, 5.0);
    style.spacing.button_padding = vec2(10.0, 4.0);
    style.spacing.menu_margin = Margin::same(8);
    style.spacing.tooltip_width = 300.0;
    style.spacing.scroll = egui::style::ScrollStyle {
        bar_width: 7.0,
        floating_width: 3.0,
        foreground_color: true,
        dormant_handle_opacity: 0.25,
        dormant_background_opacity: 0.0,
        active_handle_opacity: 0.35,
        interact_handle_opacity: 0.6,
        ..egui::style::ScrollStyle::thin()
    };

    let visuals = &mut style.visuals;
    visuals.panel_fill = SKY;
    visuals.window_fill = Color32::from_rgb(31, 35, 51);
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(FAINT_INK);
    visuals.menu_corner_radius = CornerRadius::from(7.0);
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(150) };
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, INK);
    // A blinking cursor would keep an idle window repainting.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::new(1.0, HOVERED);
        state.fg_stroke = Stroke::new(1.0, INK);
        state.corner_radius = CornerRadius::from(CONTROL_RADIUS);
        state.expansion = 0.0;
    }
}
