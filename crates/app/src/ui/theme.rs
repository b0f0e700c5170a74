//! The two themes. Surfaces are neutral greys, so that they never tint the artist's judgement of the scene's colours;
//! the one accent is kept for what is selected, switched on or focused.

use egui::style::{ScrollStyle, Selection, WidgetVisuals, Widgets};
use egui::{Color32, Context, CornerRadius, Frame, Margin, Shadow, Stroke, Style, TextStyle, Theme, Ui, Visuals, vec2};
use maquette_geom::Color;

use super::fonts;

/// The height of fields, buttons and list rows.
pub(super) const ROW: f32 = 24.0;
/// The space between a panel's edge and its content.
pub(super) const PADDING: i8 = 10;
pub(super) const RADIUS: u8 = 5;

pub(super) struct Colors {
    /// The background of the menu bar and the status bar.
    pub(super) chrome: Color32,
    pub(super) panel: Color32,
    /// The background of menus, dialogs and cards over the viewport.
    pub(super) raised: Color32,
    /// The fill of fields and buttons. Like `hover` and `line` it is translucent, and so suits any surface.
    pub(super) control: Color32,
    pub(super) hover: Color32,
    pub(super) line: Color32,
    /// The outline of menus, dialogs and cards.
    edge: Color32,
    pub(super) text: Color32,
    pub(super) weak: Color32,
    pub(super) accent: Color32,
    pub(super) on_accent: Color32,
    /// The fill behind what is selected.
    pub(super) tint: Color32,
    pub(super) warning: Color32,
    pub(super) error: Color32,
    pub(super) axes: [Color32; 3],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

const fn white(alpha: u8) -> Color32 {
    Color32::from_rgba_premultiplied(alpha, alpha, alpha, alpha)
}

const DARK: Colors = Colors {
    chrome: rgb(0x19_1a_1d),
    panel: rgb(0x20_21_25),
    raised: rgb(0x29_2a_2f),
    control: white(15),
    hover: white(27),
    line: white(20),
    edge: rgb(0x44_46_4d),
    text: rgb(0xe3_e4_e8),
    weak: rgb(0x9c_9f_a8),
    accent: rgb(0xf0_a8_60),
    on_accent: rgb(0x24_17_08),
    tint: Color32::from_rgba_premultiplied(40, 28, 16, 42),
    warning: rgb(0xe8_c8_5a),
    error: rgb(0xf7_7c_7c),
    axes: [rgb(0xf7_6b_7c), rgb(0x92_d0_50), rgb(0x6a_a5_ff)],
};

const LIGHT: Colors = Colors {
    chrome: rgb(0xe9_e9_ec),
    panel: rgb(0xf5_f5_f7),
    raised: rgb(0xff_ff_ff),
    control: Color32::from_black_alpha(14),
    hover: Color32::from_black_alpha(26),
    line: Color32::from_black_alpha(28),
    edge: rgb(0xd0_d1_d6),
    text: rgb(0x1f_20_24),
    weak: rgb(0x5f_62_6b),
    accent: rgb(0xa8_50_08),
    on_accent: rgb(0xff_ff_ff),
    tint: Color32::from_rgba_premultiplied(46, 28, 8, 50),
    warning: rgb(0x8a_66_00),
    error: rgb(0xc2_2f_2f),
    axes: [rgb(0xcc_29_40), rgb(0x3f_7d_0a), rgb(0x1c_63_d5)],
};

pub(super) fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// Converts a colour of the viewport's draw list.
pub(super) fn drawn(color: Color) -> Color32 {
    let [r, g, b, a] = color.0.map(|part| (part * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// The frame of whatever floats over the viewport.
pub(super) fn card(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(PADDING)
}

pub(super) fn install(ctx: &Context) {
    fonts::install(ctx);
    ctx.set_style_of(Theme::Dark, style(&DARK, Visuals::dark()));
    ctx.set_style_of(Theme::Light, style(&LIGHT, Visuals::light()));
    ctx.options_mut(|options| {
        // Scale is a preference, and quitting asks about unsaved work first.
        options.zoom_with_keyboard = false;
        options.quit_shortcuts.clear();
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
}

fn style(colors: &Colors, base: Visuals) -> Style {
    let mut style = Style { visuals: visuals(colors, base), animation_time: 0.0, ..Style::default() };
    style.text_styles.extend([
        (TextStyle::Small, fonts::small()),
        (TextStyle::Body, fonts::body()),
        (TextStyle::Button, fonts::body()),
        (TextStyle::Heading, fonts::heading()),
        (TextStyle::Monospace, egui::FontId::monospace(11.5)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
    style.scroll_animation = egui::style::ScrollAnimation::none();
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 300.0;
    spacing.scroll = ScrollStyle { bar_width: 7.0, floating_width: 3.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.25;
    spacing.scroll.active_handle_opacity = 0.35;
    spacing.scroll.interact_handle_opacity = 0.6;
    spacing.scroll.active_background_opacity = 0.0;
    spacing.scroll.kinetic.rubber_band = false;
    spacing.scroll.fade.strength = 0.0;
    style
}

fn visuals(colors: &Colors, base: Visuals) -> Visuals {
    let widget = |fill: Color32, outline: Stroke| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        corner_radius: CornerRadius::same(RADIUS),
        fg_stroke: Stroke::new(1.0, colors.text),
        expansion: 0.0,
    };
    let darkness = if base.dark_mode { 90 } else { 34 };
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(darkness) };
    let mut visuals = Visuals {
        widgets: Widgets {
            noninteractive: widget(colors.panel, Stroke::new(1.0, colors.line)),
            inactive: widget(colors.control, Stroke::NONE),
            hovered: widget(colors.hover, Stroke::NONE),
            active: widget(colors.hover, Stroke::new(1.0, colors.accent)),
            open: widget(colors.hover, Stroke::NONE),
        },
        selection: Selection { bg_fill: colors.accent.gamma_multiply(0.35), stroke: Stroke::new(1.0, colors.text) },
        weak_text_color: Some(colors.weak),
        text_edit_bg_color: Some(colors.control),
        extreme_bg_color: colors.chrome,
        warn_fg_color: colors.warning,
        error_fg_color: colors.error,
        panel_fill: colors.panel,
        window_fill: colors.raised,
        window_stroke: Stroke::new(1.0, colors.edge),
        window_shadow: shadow,
        popup_shadow: shadow,
        menu_corner_radius: CornerRadius::same(8),
        disabled_alpha: 0.42,
        ..base
    };
    // A blinking caret would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, colors.accent);
    visuals
}

#[cfg(test)]
mod tests {
    use super::*;

    /// WCAG 2's contrast ratio.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let luminance = |color: Color32| {
            let linear = egui::Rgba::from(color);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
    }

    #[test]
    fn text_is_legible_on_every_surface() {
        for colors in [&DARK, &LIGHT] {
            for surface in [colors.chrome, colors.panel, colors.raised] {
                for ink in [colors.text, colors.weak, colors.accent, colors.error] {
                    assert!(contrast(ink, surface) >= 4.5, "{ink:?} on {surface:?}");
                }
            }
            assert!(contrast(colors.on_accent, colors.accent) >= 4.5);
        }
    }
}
