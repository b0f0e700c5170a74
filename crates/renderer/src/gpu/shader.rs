//! The shaders of `shaders/passes`, as the build script has linked them.

/// The WGSL source of one shader.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub(super) name: &'static str,
    pub(super) source: &'static str,
}

macro_rules! shaders {
    ($($name:ident: $file:literal,)+) => {
        impl Shader {
            $(pub(crate) const $name: Self = Self {
                name: $file,
                source: include_str!(concat!(env!("OUT_DIR"), "/", $file, ".wgsl")),
            };)+

            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

shaders! {
    ANTIALIAS: "antialias",
    BEHIND: "behind",
    BLOOM: "bloom",
    CLEAR_DEPTH: "clear_depth",
    CULL: "cull",
    DEBUG_DRAW: "debug_draw",
    DEFORM: "deform",
    DEPTH_PYRAMID: "depth_pyramid",
    FORWARD: "forward",
    GBUFFER: "gbuffer",
    GROUND: "ground",
    LIGHTING: "lighting",
    OCCLUSION: "occlusion",
    OUTLINE: "outline",
    OUTLINE_MASK: "outline_mask",
    OUTLINE_TILES: "outline_tiles",
    PEEL: "peel",
    REFLECTIONS: "reflections",
    SHADOWS: "shadows",
    TONE_MAP: "tone_map",
    TRACE_ACCUMULATE: "trace_accumulate",
    TRACE_CAMERA: "trace_camera",
    TRACE_COMPOSE: "trace_compose",
    TRACE_DEMODULATE: "trace_demodulate",
    TRACE_DENOISE: "trace_denoise",
    TRACE_DISPATCH: "trace_dispatch",
    TRACE_GROUND: "trace_ground",
    TRACE_INTERSECT: "trace_intersect",
    TRACE_SHADE: "trace_shade",
    TRACE_SHADOW: "trace_shadow",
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
