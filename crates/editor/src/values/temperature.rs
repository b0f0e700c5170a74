//! The colour of a black body at a temperature, by the cubic fit to the Planckian locus of Kang et al. (2002).

use glam::{DMat3, DVec3};

/// The temperatures in kelvin that the fit covers.
pub(crate) const KELVIN_RANGE: [f64; 2] = [1667.0, 25_000.0];

/// The matrix from CIE XYZ to linear sRGB (IEC 61966-2-1).
const RGB_FROM_XYZ: DMat3 =
    DMat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);

/// The linear colour at a temperature, with its largest part 1.
pub(crate) fn color_of_temperature(kelvin: f64) -> DVec3 {
    let kelvin = kelvin.clamp(KELVIN_RANGE[0], KELVIN_RANGE[1]);
    let cubic = |[a, b, c, d]: [f64; 4], t: f64| ((a * t + b) * t + c) * t + d;
    let x_fit = match kelvin {
        ..4000.0 => [-0.266_123_9, -0.234_358_9, 0.877_695_6, 0.179_910],
        _ => [-3.025_846_9, 2.107_037_9, 0.222_634_7, 0.240_390],
    };
    let y_fit = match kelvin {
        ..2222.0 => [-1.106_381_4, -1.348_110_20, 2.185_558_32, -0.202_196_83],
        ..4000.0 => [-0.954_947_6, -1.374_185_93, 2.091_370_15, -0.167_488_67],
        _ => [3.081_758_0, -5.873_386_70, 3.751_129_97, -0.370_014_83],
    };
    let x = cubic(x_fit, 1000.0 / kelvin);
    let y = cubic(y_fit, x);
    let rgb = (RGB_FROM_XYZ * DVec3::new(x, y, 1.0 - x - y)).max(DVec3::ZERO);
    (rgb / rgb.max_element() * 1e6).round() / 1e6
}

/// The whole number of kelvin that gives `color`; `None` for a colour that no black body has, pure white among them.
pub(crate) fn temperature_of_color(color: DVec3) -> Option<f64> {
    let coolness = |color: DVec3| (color.y + color.z) / color.x;
    let [mut low, mut high] = KELVIN_RANGE;
    while high - low > 1.0 {
        let middle = low.midpoint(high).floor();
        *if coolness(color_of_temperature(middle)) < coolness(color) { &mut low } else { &mut high } = middle;
    }
    let error = |kelvin: &f64| color_of_temperature(*kelvin).distance(color);
    [low, high].into_iter().min_by(|a, b| error(a).total_cmp(&error(b))).filter(|kelvin| error(kelvin) < 1e-3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temperature_reads_back_and_a_tungsten_bulb_is_orange() {
        for kelvin in [1667.0, 1900.0, 2700.0, 4000.0, 6500.0, 12_000.0, 25_000.0] {
            assert_eq!(temperature_of_color(color_of_temperature(kelvin)), Some(kelvin));
        }
        // CIE illuminant A, at x 0.4476 and y 0.4074.
        assert!(color_of_temperature(2856.0).abs_diff_eq(DVec3::new(1.0, 0.448, 0.126), 0.005));
        assert_eq!([DVec3::ONE, DVec3::Y].map(temperature_of_color), [None, None]);
    }
}
