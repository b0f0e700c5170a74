//! Stanford PLY: meshes and point clouds, with colours, UVs and the textures that MeshLab names in comments.

mod elements;
mod values;

use glam::Vec3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Encoding, Header};

use crate::builder::GltfBuilder;
use crate::error::{Result, refused};
use crate::material::{self, MaterialDescription, TextureDescription};
use crate::mesh::PrimitiveWriter;
use elements::PlyModel;
use values::{BinaryValues, TextValues};

const END_OF_HEADER: &[u8] = b"end_header";
const KEYWORDS: [&str; 5] = ["ply", "format", "comment", "obj_info", "end_header"];

pub(crate) fn read(mut bytes: Vec<u8>, builder: &mut GltfBuilder<'_>) -> Result<()> {
    if header_length(&bytes).is_none() {
        // Text in UTF-16 has the word in other bytes.
        bytes = builder.host.decode_text(&bytes).into_owned().into_bytes();
    }
    let start = header_length(&bytes).ok_or_else(|| refused("it is truncated, or is not PLY: it has no end_header"))?;
    let header = parse_header(&builder.host.decode_text(&bytes[..start]))?;
    let model = if header.encoding == Encoding::Ascii {
        let text = builder.host.decode_text(&bytes);
        let start = header_length(text.as_bytes()).unwrap_or(text.len());
        elements::read(&header, TextValues::new(&text, start), builder)?
    } else {
        elements::read(&header, BinaryValues::new(&bytes, start, header.encoding), builder)?
    };
    drop(bytes);
    let PlyModel { mesh, origin, face_textures } = model;
    let textures: Vec<&str> = header.comments.iter().filter_map(|comment| texture_file(comment)).collect();
    let mut parts = vec![Vec::new(); textures.len().max(1)];
    for face in 0..mesh.face_count() {
        let texture = face_textures.get(face).map_or(0, |&texture| texture as usize).min(parts.len() - 1);
        parts[texture].push(face as u32);
    }
    let has_uvs = !mesh.uv_sets.is_empty();
    let mut writer = PrimitiveWriter::new(mesh);
    let mut primitives = Vec::new();
    for (index, faces) in parts.into_iter().enumerate().filter(|(_, faces)| !faces.is_empty()) {
        builder.host.progress(0.8)?;
        let description = textures.get(index).filter(|_| has_uvs).map(|path| textured(path));
        let material = description.map(|description| material::write(builder, &description)).transpose()?;
        let mut part = writer.write(builder, builder.name, faces.into_iter().map(|face| face as usize))?;
        material::assign(builder, &mut part, material)?;
        primitives.append(&mut part);
    }
    builder.object(builder.name, origin, primitives);
    Ok(())
}

/// The length up to and with the line ending after `end_header`.
fn header_length(bytes: &[u8]) -> Option<usize> {
    let starts_line = |&at: &usize| bytes[..at].iter().rfind(|&&byte| byte != b' ').is_some_and(u8::is_ascii_control);
    let end = memchr::memmem::find_iter(bytes, END_OF_HEADER).find(starts_line)? + END_OF_HEADER.len();
    let end = end + bytes[end..].iter().take_while(|&&byte| byte == b' ').count();
    // In a header whose lines end in CR alone, a line feed here is the first byte of the data.
    let is_crlf = bytes[end..].starts_with(b"\r\n") && bytes[..end].contains(&b'\n');
    Some(end + if is_crlf { 2 } else { usize::from(matches!(bytes.get(end), Some(b'\n' | b'\r'))) })
}

/// Leaves out empty lines, and the remarks that some exporters write without `comment` before the elements.
fn parse_header(text: &str) -> Result<Header> {
    let mut lines = Vec::new();
    let mut has_elements = false;
    for line in text.replace(['\u{A0}', '\0'], " ").split(['\n', '\r']).map(str::trim) {
        let Some(keyword) = line.split_whitespace().next() else { continue };
        has_elements |= keyword == "element";
        if has_elements || KEYWORDS.contains(&keyword) {
            lines.push(line.to_owned());
        }
    }
    let header = Parser::<DefaultElement>::new().read_ply_header(&mut lines.join("\n").as_bytes());
    header.map_err(|error| {
        let line = error.line().and_then(|number| lines.get(number.checked_sub(1)?));
        refused(match line {
            Some(line) => format!("the PLY header cannot be read at {}", crate::scanner::quoted(line)),
            None => format!("the PLY header cannot be read: {error}"),
        })
    })
}

fn texture_file(comment: &str) -> Option<&str> {
    let (keyword, path) = comment.split_once(char::is_whitespace)?;
    keyword.eq_ignore_ascii_case("TextureFile").then(|| path.trim())
}

fn textured(path: &str) -> MaterialDescription<'static> {
    let texture = TextureDescription::new(vec![path.to_owned()]);
    let mut material = MaterialDescription { base_color: Vec3::ONE, ..MaterialDescription::named(texture.file_name()) };
    material.maps.base_color = Some(texture);
    material
}
