//! Parses OBJ text in parallel chunks. A first pass counts each chunk's vertices, so that relative indices resolve.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::chunk::{NORMAL, ObjChunk, POSITION, Statement, UV, VertexCounts};
use crate::builder::GltfBuilder;
use crate::error::{Result, refused};
use crate::mesh::{CornerAttribute, NO_INDEX, PolygonMesh, linear_colors, local_origin};
use crate::scanner::{Scanner, line_at};

const CHUNK_BYTES: usize = 1 << 20;

pub(super) struct ParsedObj<'a> {
    pub(super) mesh: PolygonMesh,
    pub(super) origin: DVec3,
    /// The statements, each with the number of faces before it.
    pub(super) statements: Vec<(usize, Statement<'a>)>,
}

pub(super) fn parse<'a>(text: &'a str, builder: &mut GltfBuilder<'_>) -> Result<ParsedObj<'a>> {
    let ranges = chunk_ranges(text.as_bytes());
    let scanner = |range: &Range<usize>| Scanner::new(&text[..range.end], range.start);
    let counts: Vec<VertexCounts> = ranges.par_iter().map(|range| count_vertices(scanner(range))).collect();
    let mut totals = [0; 3];
    let mut starts = Vec::new();
    for own in counts {
        starts.push(totals);
        totals = [POSITION, UV, NORMAL].map(|kind| totals[kind] + own[kind]);
    }
    if totals[POSITION] == 0 {
        return Err(refused("it holds no model: it is not Wavefront OBJ text, or has no vertices"));
    }
    let origin = first_position(Scanner::new(text, 0)).map_or(DVec3::ZERO, local_origin);
    let host = builder.host;
    let parse_chunk = |(range, counts)| {
        host.progress(0.2).ok()?;
        let mut chunk = ObjChunk { origin, counts, totals, ..ObjChunk::default() };
        Some(chunk.read(scanner(range)).map(|()| chunk))
    };
    let chunks: Vec<_> = ranges.par_iter().zip(starts).filter_map(parse_chunk).collect();
    host.progress(0.6)?;
    let chunks = chunks.into_iter().collect::<Result<Vec<_>, _>>().map_err(|error| error.in_text(text))?;
    let mut warnings: Vec<_> = chunks.iter().flat_map(|chunk| &chunk.warnings).collect();
    warnings.sort_by_key(|(message, _)| *message);
    warnings.dedup_by_key(|(message, _)| *message);
    warnings.into_iter().for_each(|(message, offset)| builder.warn(line_at(text, *offset), *message));
    let parsed = join(&chunks, origin);
    // The first pass does not follow a backslash into the next line, so it may have counted too many.
    if parsed.mesh.points.len() != totals[POSITION] {
        return Err(refused("a line that ends in a backslash runs into a vertex"));
    }
    Ok(parsed)
}

/// Ranges that end after a line which no backslash continues.
fn chunk_ranges(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let from = (start + CHUNK_BYTES).min(bytes.len());
        let mut ends = memchr::memchr_iter(b'\n', &bytes[from..]).map(|at| from + at + 1);
        let end = ends.find(|&end| !bytes[end - 3..end].contains(&b'\\')).unwrap_or(bytes.len());
        ranges.push(start..end);
        start = end;
    }
    ranges
}

fn count_vertices(mut scanner: Scanner<'_>) -> VertexCounts {
    let mut counts = [0; 3];
    while scanner.find_statement() {
        match scanner.word() {
            "v" | "V" => counts[POSITION] += 1,
            "vt" | "VT" => counts[UV] += 1,
            "vn" | "VN" => counts[NORMAL] += 1,
            _ => {}
        }
        scanner.skip_line();
    }
    counts
}

fn first_position(mut scanner: Scanner<'_>) -> Option<DVec3> {
    while scanner.find_statement() && !matches!(scanner.word(), "v" | "V") {
        scanner.skip_line();
    }
    scanner.numbers().ok().map(DVec3::from)
}

fn join<'a>(chunks: &[ObjChunk<'a>], origin: DVec3) -> ParsedObj<'a> {
    fn all<'a, T: Copy>(chunks: &[ObjChunk<'a>], part: impl for<'b> Fn(&'b ObjChunk<'a>) -> &'b [T]) -> Vec<T> {
        chunks.iter().map(part).collect::<Vec<_>>().concat()
    }
    let indices = |kind: usize| all(chunks, |chunk| &chunk.indices[kind]);
    let ((points, corners), (uvs, normals)) = rayon::join(
        || (all(chunks, |chunk| &chunk.points), indices(POSITION)),
        || {
            let uvs = CornerAttribute::indexed(all(chunks, |chunk| &chunk.uvs), indices(UV));
            (uvs, CornerAttribute::indexed(all(chunks, |chunk| &chunk.normals), indices(NORMAL)))
        },
    );
    let mut mesh = PolygonMesh { points, corners, ..PolygonMesh::default() };
    mesh.uv_sets.extend(Some(uvs).filter(|uvs| uvs.indices.iter().flatten().any(|&index| index != NO_INDEX)));
    // The normals of a point cloud, and of some scans, follow the order of the points.
    let is_indexed = normals.indices.iter().flatten().any(|&index| index != NO_INDEX);
    mesh.normals = match is_indexed {
        true => Some(normals),
        false => (normals.values.len() == mesh.points.len()).then(|| CornerAttribute::per_point(normals.values)),
    };
    if chunks.iter().any(|chunk| !chunk.colors.is_empty()) {
        // A colour that is not a number becomes white, whatever the others count to.
        let color = |chunk: &ObjChunk<'_>, point| chunk.colors.get(point).copied().flatten().unwrap_or(Vec3::NAN);
        let colors = chunks.iter().flat_map(|chunk| (0..chunk.points.len()).map(move |point| color(chunk, point)));
        let colors: Vec<Vec4> = colors.map(|color: Vec3| color.extend(1.0)).collect();
        mesh.color_sets.push(CornerAttribute::per_point(linear_colors(colors)));
    }
    let mut statements = Vec::new();
    for chunk in chunks {
        let first_corner = mesh.face_ends.last().copied().unwrap_or(0);
        statements.extend(chunk.statements.iter().map(|&(face, statement)| (mesh.face_count() + face, statement)));
        mesh.face_ends.extend(chunk.face_ends.iter().map(|end| first_corner + end));
    }
    ParsedObj { mesh, origin, statements }
}
