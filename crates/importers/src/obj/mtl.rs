//! MTL files: Phong values, the common physically based extension, and texture options.

use foldhash::HashMap;
use glam::{DVec3, Vec2, Vec3};

use crate::builder::GltfBuilder;
use crate::material::{MaterialDescription, TextureDescription};
use crate::scanner::{Scanner, SyntaxError, line_at};

/// The specular exponent of a mirror.
const MAX_EXPONENT: f32 = 1000.0;

#[derive(Default)]
pub(super) struct MaterialLibrary {
    materials: Vec<MtlMaterial>,
    /// The materials' indices by name, and by name in lower case unless another has that.
    indices: HashMap<String, usize>,
}

struct MtlMaterial {
    description: MaterialDescription<'static>,
    /// The values that depend on others, by keyword.
    values: HashMap<String, Vec3>,
    unused_maps: Vec<String>,
}

impl MaterialLibrary {
    /// Adds an MTL file's materials. Lines that cannot be read are left out, and the first is reported.
    pub(super) fn read(&mut self, text: &str, file_name: &str, builder: &mut GltfBuilder<'_>) {
        let mut scanner = Scanner::new(text, 0);
        let mut first_error = None;
        while scanner.find_statement() {
            let keyword = scanner.word().to_ascii_lowercase();
            if keyword == "newmtl" {
                let name = scanner.rest_of_line();
                self.indices.insert(name.to_owned(), self.materials.len());
                self.indices.entry(name.to_lowercase()).or_insert(self.materials.len());
                let description = MaterialDescription::named(name);
                self.materials.push(MtlMaterial { description, values: HashMap::default(), unused_maps: Vec::new() });
            } else if let Some(last) = self.materials.last_mut()
                && let Err(error) = last.read(keyword, &mut scanner)
            {
                first_error.get_or_insert(error);
            }
            scanner.skip_line();
        }
        if let Some(SyntaxError { offset, cause }) = first_error {
            builder
                .warn(format!("{file_name}, {}", line_at(text, offset)), format!("{cause}, so the line was left out"));
        }
    }

    /// Describes the material with this name, and reports the maps that glTF has no place for.
    pub(super) fn describe(&self, name: &str, builder: &mut GltfBuilder<'_>) -> Option<MaterialDescription<'static>> {
        let material = &self.materials[*self.indices.get(name).or_else(|| self.indices.get(&name.to_lowercase()))?];
        for keyword in &material.unused_maps {
            builder.warn(
                format!("material {name}"),
                format!("its {keyword} texture has no place in glTF, and was left out"),
            );
        }
        Some(material.describe())
    }
}

impl MtlMaterial {
    fn read(&mut self, keyword: String, scanner: &mut Scanner<'_>) -> Result<(), SyntaxError> {
        let maps = &mut self.description.maps;
        let slot = match keyword.as_str() {
            "map_kd" => &mut maps.base_color,
            "map_d" => &mut maps.opacity,
            "map_ke" => &mut maps.emissive,
            "norm" | "map_kn" | "map_norm" => &mut maps.normal,
            "bump" | "map_bump" => &mut maps.bump,
            // Blender writes roughness and metalness under the Phong keywords.
            "map_pr" | "map_ns" => &mut maps.roughness,
            "map_pm" | "map_refl" => &mut maps.metallic,
            "map_ao" => &mut maps.occlusion,
            "kd" | "ks" | "ke" | "tf" | "ns" | "ni" | "d" | "tr" | "illum" | "pr" | "pm" | "ps" | "pc" | "pcr" => {
                let first = scanner.number()?;
                let [second, third] = if scanner.is_at_line_end() { [first; 2] } else { scanner.numbers()? };
                self.values.insert(keyword, DVec3::new(first, second, third).as_vec3());
                return Ok(());
            }
            // The ambient map is nearly always the diffuse one again.
            "map_ka" => return Ok(()),
            other => {
                if other.starts_with("map_") || matches!(other, "disp" | "decal" | "refl") {
                    self.unused_maps.push(keyword);
                }
                return Ok(());
            }
        };
        let (texture, bump_scale) = read_texture(scanner);
        *slot = texture;
        self.description.normal_scale = bump_scale.unwrap_or(self.description.normal_scale);
        Ok(())
    }

    fn describe(&self) -> MaterialDescription<'static> {
        let color = |keyword: &str| self.values.get(keyword).copied();
        let value = |keyword: &str| color(keyword).map(|color| color.x);
        let plain = self.description.clone();
        let has_highlights = color("ks").is_none_or(|specular| specular != Vec3::ZERO);
        let from_exponent = value("ns").map(|exponent| 1.0 - (exponent / MAX_EXPONENT).clamp(0.0, 1.0).sqrt());
        let phong_roughness = if has_highlights { from_exponent.unwrap_or(plain.roughness) } else { 1.0 };
        // Some exporters write `Tr 1` for what is opaque.
        let from_transparency = value("tr").filter(|&transparency| transparency < 1.0).map(|share| 1.0 - share);
        let is_physical = value("pr").is_some();
        let is_glass = is_physical && matches!(value("illum"), Some(6.0 | 7.0 | 9.0));
        let emissive = color("ke").filter(|&emissive| emissive != Vec3::ZERO);
        MaterialDescription {
            base_color: color("kd").unwrap_or(plain.base_color),
            opacity: value("d").or(from_transparency).unwrap_or(1.0),
            metallic: value("pm").unwrap_or(0.0),
            roughness: value("pr").unwrap_or(phong_roughness),
            emissive: emissive.unwrap_or(if plain.maps.emissive.is_some() { Vec3::ONE } else { Vec3::ZERO }),
            transmission: value("tf").filter(|_| is_glass).unwrap_or(0.0),
            ior: value("ni").unwrap_or(plain.ior),
            clearcoat: value("pc").unwrap_or(0.0),
            clearcoat_roughness: value("pcr").unwrap_or(0.0),
            sheen: color("ps").unwrap_or_default(),
            ..plain
        }
    }
}

/// The options and file of a map, and its `-bm` option. The file's name may have spaces.
fn read_texture(scanner: &mut Scanner<'_>) -> (Option<TextureDescription<'static>>, Option<f32>) {
    let mut texture = TextureDescription::new(Vec::new());
    let mut bump_scale = None;
    let mut path = scanner.rest_of_line();
    loop {
        let mut options = Scanner::new(path, 0);
        match options.word() {
            "-o" => texture.offset = read_option(&mut options, 3, Vec2::ZERO),
            "-s" => texture.scale = read_option(&mut options, 3, Vec2::ONE),
            "-bm" => bump_scale = Some(read_option(&mut options, 1, Vec2::ONE).x),
            "-clamp" => texture.clamps = [options.word() == "on"; 2],
            "-t" | "-mm" => _ = read_option(&mut options, 3, Vec2::ZERO),
            "-blendu" | "-blendv" | "-boost" | "-cc" | "-imfchan" | "-texres" | "-type" => _ = options.word(),
            _ => break,
        }
        path = options.rest_of_line();
    }
    // Some exporters write the bump scale after the name.
    if let Some((name, scale)) = path.rsplit_once(" -bm ") {
        bump_scale = scale.trim().parse().ok();
        path = name.trim_end();
    }
    texture.paths.push(path.trim_matches('"').to_owned());
    ((!texture.file_name().is_empty() && path != ".").then_some(texture), bump_scale)
}

/// Reads up to `count` numbers, and returns the first two.
fn read_option(scanner: &mut Scanner<'_>, count: usize, default: Vec2) -> Vec2 {
    let mut values = default.extend(0.0);
    for index in 0..count {
        let mut ahead = scanner.clone();
        let Ok(value) = ahead.number() else { break };
        values[index] = value as f32;
        *scanner = ahead;
    }
    values.truncate()
}
