//! Wavefront OBJ. Each object becomes a node, or each group in a file without objects.

mod chunk;
mod mtl;
mod parse;

use std::ops::Range;

use foldhash::HashMap;

use crate::builder::GltfBuilder;
use crate::error::Result;
use crate::material::{self, MaterialDescription};
use crate::mesh::PrimitiveWriter;
use chunk::Statement;
use parse::ParsedObj;

/// An object's faces, by material in order of first use.
struct ObjObject<'a> {
    name: &'a str,
    parts: Vec<(Option<&'a str>, Vec<Range<usize>>)>,
}

pub(crate) fn read(bytes: Vec<u8>, builder: &mut GltfBuilder<'_>) -> Result<()> {
    let text = builder.host.decode_text(&bytes);
    let ParsedObj { mut mesh, origin, statements } = parse::parse(&text, builder)?;
    if mesh.face_ends.is_empty() {
        mesh.make_point_cloud();
    }
    mesh.smoothing_groups = smoothing_groups(&statements, mesh.face_count());
    let objects = objects(&statements, mesh.face_count(), builder.name);
    builder.check_node_count(objects.len())?;
    let library = read_libraries(&statements, builder)?;
    let has_colors = !mesh.color_sets.is_empty();
    let mut writer = PrimitiveWriter::new(mesh);
    let mut materials = HashMap::default();
    for object in objects {
        let mut primitives = Vec::new();
        for (name, faces) in object.parts {
            builder.host.progress(0.8)?;
            if let Some(name) = name.filter(|name| !materials.contains_key(name)) {
                let description = describe(name, library.as_ref(), has_colors, builder);
                materials.insert(name, material::write(builder, &description)?);
            }
            let mut part = writer.write(builder, object.name, faces.into_iter().flatten())?;
            material::assign(builder, &mut part, name.map(|name| materials[name]))?;
            primitives.append(&mut part);
        }
        builder.object(object.name, origin, primitives);
    }
    Ok(())
}

/// The smoothing group of each face; empty for a file that has no `s` statement.
fn smoothing_groups(statements: &[(usize, Statement<'_>)], face_count: usize) -> Vec<u32> {
    let mut groups = Vec::new();
    let mut current = None;
    for &(face, statement) in statements {
        if let Statement::Smoothing(group) = statement {
            groups.resize(face, current.unwrap_or(0));
            current = Some(group);
        }
    }
    if let Some(group) = current {
        groups.resize(face_count, group);
    }
    groups
}

fn objects<'a>(statements: &[(usize, Statement<'a>)], face_count: usize, file_name: &'a str) -> Vec<ObjObject<'a>> {
    let has_objects = statements.iter().any(|(_, statement)| matches!(statement, Statement::Object(_)));
    let mut objects: Vec<ObjObject<'a>> = Vec::new();
    let mut object_indices = HashMap::default();
    let mut part_indices = HashMap::default();
    let mut name = file_name;
    let mut material = None;
    let mut start = 0;
    let changes = statements.iter().map(|&(face, statement)| (face, Some(statement)));
    for (end, statement) in changes.chain([(face_count, None)]) {
        if end > start {
            let object = *object_indices.entry(name).or_insert_with(|| {
                objects.push(ObjObject { name, parts: Vec::new() });
                objects.len() - 1
            });
            let parts = &mut objects[object].parts;
            let part = *part_indices.entry((object, material)).or_insert_with(|| {
                parts.push((material, Vec::new()));
                parts.len() - 1
            });
            parts[part].1.push(start..end);
            start = end;
        }
        let or_file_name = |given: &'a str| if given.is_empty() { file_name } else { given };
        match statement {
            Some(Statement::Object(given)) => name = or_file_name(given),
            Some(Statement::Group(given)) if !has_objects => name = or_file_name(given),
            Some(Statement::Material(given)) => material = Some(given).filter(|given| !matches!(*given, "" | "(null)")),
            _ => {}
        }
    }
    objects
}

/// Reads the material libraries that the file names. Returns `None` if none was found.
fn read_libraries(
    statements: &[(usize, Statement<'_>)],
    builder: &mut GltfBuilder<'_>,
) -> Result<Option<mtl::MaterialLibrary>> {
    let mut names: Vec<&str> = Vec::new();
    for (_, statement) in statements {
        if let Statement::Library(line) = statement {
            names.extend(library_names(line));
        }
    }
    let mut seen = foldhash::HashSet::default();
    names.retain(|name| seen.insert(*name));
    let mut found = Vec::new();
    let mut missing = Vec::new();
    for name in names {
        match builder.host.material_library(name)? {
            Some(bytes) => found.push((name.to_owned(), bytes)),
            None => missing.push(name),
        }
    }
    let uses_materials = statements.iter().any(|(_, statement)| matches!(statement, Statement::Material(_)));
    if found.is_empty() && uses_materials {
        // People rename both files, and the name inside stays.
        let name = format!("{}.mtl", builder.name);
        if let Some(bytes) = builder.host.material_library(&name)? {
            found.push((name, bytes));
            missing.clear();
        } else if missing.is_empty() {
            builder.warn("", "it names no material library, so its materials are plain grey");
        }
    }
    for name in missing {
        builder.warn("mtllib", format!("{name} not found, so its materials are plain grey"));
    }
    let mut library = mtl::MaterialLibrary::default();
    for (name, bytes) in &found {
        library.read(&builder.host.decode_text(bytes), name, builder);
    }
    Ok((!found.is_empty()).then_some(library))
}

/// The files of an `mtllib` line. Spaces part them only after `.mtl`, since names have spaces too.
fn library_names(line: &str) -> impl Iterator<Item = &str> {
    let lower_case = line.to_ascii_lowercase().replace('\t', " ");
    let mut ends: Vec<usize> = lower_case.match_indices(".mtl ").map(|(start, word)| start + word.len()).collect();
    ends.push(line.len());
    let names = (0..ends.len()).map(move |at| &line[at.checked_sub(1).map_or(0, |before| ends[before])..ends[at]]);
    names.map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty())
}

fn describe(
    name: &str,
    library: Option<&mtl::MaterialLibrary>,
    has_colors: bool,
    builder: &mut GltfBuilder<'_>,
) -> MaterialDescription<'static> {
    if let Some(library) = library {
        match library.describe(name, builder) {
            Some(description) => return description,
            None => builder.warn(format!("material {name}"), "it is not in the material library, so it is plain grey"),
        }
    }
    let plain = MaterialDescription::named(name);
    if has_colors { MaterialDescription { base_color: glam::Vec3::ONE, ..plain } } else { plain }
}
