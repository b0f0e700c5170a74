//! FBX, read by ufbx, which also converts axes and units and bakes clips.

mod animation;
mod attachments;
mod convert;
mod geometry;
mod materials;
mod meshes;
mod nodes;
mod skins;

use ufbx::{ErrorType, ProgressResult, SpaceConversion, WarningType};

use crate::ImportError;
use crate::builder::GltfBuilder;
use crate::error::{Result, over_budget, refused};

pub(crate) const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";
/// How much of a file is searched for its exporter's name.
const HEAD_BYTES: usize = 4 << 10;
const PROGRESS_INTERVAL_BYTES: u64 = 1 << 20;

pub(crate) fn read(bytes: Vec<u8>, builder: &mut GltfBuilder<'_>) -> Result<()> {
    let scene = match bytes.starts_with(BINARY_MAGIC) {
        true => load(&bytes, builder)?,
        // ufbx ends a comment only at a line feed.
        false => load(builder.host.decode_text(&bytes).replace('\r', "\n").as_bytes(), builder)?,
    };
    drop(bytes);
    builder.check_node_count(scene.nodes.len())?;
    let mut nodes = nodes::write(&scene, builder);
    let morphed = meshes::write(&scene, &mut nodes, builder)?;
    animation::write(&scene, &nodes, &morphed, builder)?;
    report_losses(&scene, builder);
    Ok(())
}

fn load(bytes: &[u8], builder: &GltfBuilder<'_>) -> Result<ufbx::SceneRoot> {
    let progress = |progress: &ufbx::Progress| match builder
        .host
        .progress(0.6 * progress.bytes_read as f32 / progress.bytes_total.max(1) as f32)
    {
        Ok(()) => ProgressResult::Continue,
        Err(_) => ProgressResult::Cancel,
    };
    // Blender keeps its meshes in metres and scales their nodes by 100. Either way the nodes end up at a scale of 1.
    let is_from_blender = memchr::memmem::find(&bytes[..bytes.len().min(HEAD_BYTES)], b"Blender (").is_some();
    let space_conversion =
        if is_from_blender { SpaceConversion::AdjustTransforms } else { SpaceConversion::ModifyGeometry };
    let gltf_axes = ufbx::CoordinateAxes::right_handed_y_up();
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(builder),
        result_allocator: allocator(builder),
        file_format: ufbx::FileFormat::Fbx,
        progress_cb: ufbx::ProgressCb::Ref(&progress),
        progress_interval_hint: PROGRESS_INTERVAL_BYTES,
        target_axes: gltf_axes,
        target_camera_axes: gltf_axes,
        target_light_axes: gltf_axes,
        target_unit_meters: 1.0,
        space_conversion,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "Scale".into(),
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        skip_mesh_parts: true,
        ..ufbx::LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| explain(&error, builder))
}

fn allocator(builder: &GltfBuilder<'_>) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: builder.limits.max_decoded_bytes as usize, ..ufbx::AllocatorOpts::default() }
}

fn explain(error: &ufbx::Error, builder: &GltfBuilder<'_>) -> ImportError {
    match error.type_ {
        ErrorType::Cancelled => ImportError::Cancelled,
        ErrorType::MemoryLimit => over_budget(builder.limits.max_decoded_bytes),
        ErrorType::OutOfMemory => refused("there is not enough memory to read it"),
        ErrorType::TruncatedFile | ErrorType::EmptyFile => refused("the FBX file is truncated"),
        ErrorType::UnrecognizedFileFormat => refused("it is not an FBX file"),
        ErrorType::UnsupportedVersion => refused("its version of FBX cannot be read"),
        ErrorType::Unknown if error.description == "Failed to load" => refused("the FBX file is damaged or truncated"),
        _ => refused(format!("the FBX file is damaged ({})", error.description)),
    }
}

fn report_losses(scene: &ufbx::Scene, builder: &mut GltfBuilder<'_>) {
    let left_out = [
        ("curves", scene.nurbs_curves.len() + scene.line_curves.len()),
        ("NURBS surfaces", scene.nurbs_surfaces.len()),
        ("procedural shapes", scene.procedural_geometries.len()),
        ("geometry caches", scene.cache_deformers.len()),
        ("constraints", scene.constraints.len()),
        ("sounds", scene.audio_clips.len()),
    ];
    for (what, count) in left_out.into_iter().filter(|(_, count)| *count > 0) {
        builder.warn("", format!("its {what} were left out ({count})"));
    }
    for group in scene.lod_groups.iter().flat_map(|group| &group.element.instances) {
        builder.warn(&group.element.name, "all the levels of detail of this group are shown at once");
    }
    for warning in &scene.metadata.warnings {
        let message = match warning.type_ {
            WarningType::TruncatedArray => "an array is too short, so some of its values are missing",
            WarningType::MissingGeometryData | WarningType::MissingPolygonMapping => "some data of a mesh is missing",
            WarningType::IndexClamped => "indices that are out of range were replaced, so a mesh may look wrong",
            WarningType::BadUnicode => "names that are not UTF-8 have lost some letters",
            WarningType::BadBase64Content => "an embedded file is damaged",
            WarningType::UnsupportedVersion => "its version of FBX is unknown, so it may look wrong",
            _ => continue,
        };
        let element = scene.elements.get(warning.element_id as usize);
        builder.warn(element.map_or("", |element| &element.name), message);
    }
}
