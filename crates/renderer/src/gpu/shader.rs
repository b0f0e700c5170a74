//! Each shader is a list of files from `shaders/`, joined when the crate is compiled.

#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub(super) name: &'static str,
    pub(super) source: &'static str,
}

macro_rules! shaders {
    ($($name:ident: $($file:ident)+;)+) => {
        impl Shader {
            $(pub(crate) const $name: Self = Self {
                name: stringify!($name),
                source: concat!($(include_str!(concat!("../shaders/", stringify!($file), ".wgsl"))),+),
            };)+

            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

shaders! {
    CULL: view row cull;
    DEPTH_PYRAMID: depth_pyramid;
    SHADOWS: view row mesh surface material shadows;
    ERASE_DEPTH: screen;
    GBUFFER: view row mesh surface material gbuffer;
    OCCLUSION: view occlusion;
    LIGHTING: view surface lights sun_shadow brdf tone_curve shade lighting;
    BEHIND: view screen lights tone_curve background behind;
    FORWARD: view row mesh surface material lights sun_shadow brdf tone_curve shade forward;
    TONE_MAP: view screen lights tone_curve background grid tone_map;
    ANTIALIAS: view screen antialias;
    OUTLINE_MASK: view row mesh surface material outline_mask;
    OUTLINE_TILES: view outline_area outline_tiles;
    OUTLINE: view outline_area outline;
    DEBUG_DRAW: view debug_draw debug_solids;
}

#[cfg(test)]
mod tests {
    use wgpu::naga::front::wgsl;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::Shader;

    #[test]
    fn every_shader_validates_without_a_gpu() {
        let fault = |&Shader { name, source }: &Shader| match wgsl::parse_str(source) {
            Ok(module) => (Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).err())
                .map(|error| error.emit_to_string_with_path(source, name)),
            Err(error) => Some(error.emit_to_string_with_path(source, name)),
        };
        let faults: Vec<String> = Shader::ALL.iter().filter_map(fault).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
