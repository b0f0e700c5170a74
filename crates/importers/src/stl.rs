//! STL: loose triangles, which are welded by position and get normals by angle. The file's own normals are flat, and
//! often zero or wrong.

use std::io::Cursor;

use foldhash::HashMap;
use glam::{DVec3, Vec3};

use crate::builder::GltfBuilder;
use crate::error::{Result, invalid, refused};
use crate::material;
use crate::mesh::{PolygonMesh, PrimitiveWriter};
use crate::scanner::{Scanner, SyntaxError, quoted};

const TITLE_BYTES: usize = 80;
const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: u64 = 50;
/// How much of a file is searched for the words of the text form.
const HEAD_BYTES: usize = 1 << 10;

/// The length of a binary file that starts with `head`.
pub(crate) fn binary_length(head: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*head.get(TITLE_BYTES..)?.first_chunk()?);
    Some(HEADER_BYTES + TRIANGLE_BYTES * u64::from(count))
}

pub(crate) fn read(bytes: Vec<u8>, builder: &mut GltfBuilder<'_>) -> Result<()> {
    // Many binary files start with "solid" too.
    let head = builder.host.decode_text(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let starts_facet = |line: &str| matches!(line.split_whitespace().next(), Some("facet" | "endsolid"));
    let is_text = binary_length(&bytes) != Some(bytes.len() as u64) && head.split(['\n', '\r']).any(starts_facet);
    let solids = if is_text {
        let text = builder.host.decode_text(&bytes);
        read_text(&text).map_err(|error| error.in_text(&text))?
    } else {
        if head.contains("color=") {
            builder.warn("", "the colours of its facets were left out");
        }
        vec![read_binary(bytes)?]
    };
    builder.check_node_count(solids.len())?;
    let has_several = solids.len() > 1;
    for StlSolid { name, mesh, .. } in solids {
        builder.host.progress(0.6)?;
        // A single solid's name is mostly its exporter's.
        let name = if has_several && !name.is_empty() { name.as_str() } else { builder.name };
        let faces = 0..mesh.face_count();
        let mut primitives = PrimitiveWriter::new(mesh).write(builder, name, faces)?;
        material::assign(builder, &mut primitives, None)?;
        builder.object(name, DVec3::ZERO, primitives);
    }
    Ok(())
}

#[derive(Default)]
struct StlSolid {
    name: String,
    mesh: PolygonMesh,
    /// The point at each position, by its bits.
    points: HashMap<(u32, u32, u32), u32>,
}

impl StlSolid {
    /// Returns the index of the point at `position`, which is added if it is new.
    #[inline]
    fn add_point(&mut self, position: Vec3) -> u32 {
        // Adding zero makes -0 and 0 the same.
        let bits = (position + 0.0).to_array().map(f32::to_bits);
        *self.points.entry(bits.into()).or_insert_with(|| {
            self.mesh.points.push(position);
            self.mesh.points.len() as u32 - 1
        })
    }

    /// Adds a triangle, unless two of its corners are at one position.
    #[inline]
    fn add_triangle(&mut self, triangle: [Vec3; 3]) {
        let a = self.add_point(triangle[0]);
        let b = self.add_point(triangle[1]);
        let c = self.add_point(triangle[2]);
        if a != b && b != c && c != a {
            self.mesh.corners.extend([a, b, c]);
            self.mesh.end_face();
        }
    }
}

fn read_binary(mut bytes: Vec<u8>) -> Result<StlSolid> {
    let length = bytes.len() as u64;
    let stated =
        binary_length(&bytes).ok_or_else(|| refused("the file is truncated: it ends within the STL header"))?;
    if stated > length {
        let count = (stated - HEADER_BYTES) / TRIANGLE_BYTES;
        let cause = format!("the file is truncated, or is not STL: its {count} triangles would need {stated} bytes");
        return Err(invalid(format!("byte {length}"), cause));
    }
    // Some exporters never go back to fill in the count.
    let count = (if stated == HEADER_BYTES { length } else { stated } - HEADER_BYTES) / TRIANGLE_BYTES;
    bytes[TITLE_BYTES..][..4].copy_from_slice(&(count as u32).to_le_bytes());
    // The reader takes the first line for text if it starts with "solid".
    bytes[0] = b'\n';
    let mut solid = StlSolid::default();
    solid.points.reserve(count as usize / 2);
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(&bytes)).map_err(refused)? {
        solid.add_triangle(triangle.map_err(refused)?.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    solid.points = HashMap::default();
    Ok(solid)
}

/// Reads the text form. `stl_io` stops after the first solid, and refuses capitals and normals that are not numbers.
fn read_text(text: &str) -> Result<Vec<StlSolid>, SyntaxError> {
    let mut scanner = Scanner::new(text, 0);
    let mut solids = Vec::new();
    let mut solid = StlSolid::default();
    let mut facet = Vec::new();
    let mut is_closed = false;
    while scanner.find_statement() {
        let word = scanner.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        is_closed = is("endsolid") || is("end");
        if is("vertex") {
            facet.push(DVec3::from(scanner.numbers()?).as_vec3());
        } else if is("endfacet") {
            if facet.len() < 3 {
                return Err(scanner.error("the facet has fewer than three vertices"));
            }
            (2..facet.len()).for_each(|last| solid.add_triangle([facet[0], facet[last - 1], facet[last]]));
            facet.clear();
        } else if is("solid") {
            let next = StlSolid { name: scanner.rest_of_line().to_owned(), ..StlSolid::default() };
            solids.extend(Some(std::mem::replace(&mut solid, next)).filter(|solid| solid.mesh.face_count() > 0));
        } else if is("facet") && !facet.is_empty() {
            return Err(scanner.error("the facet before this one has no endfacet"));
        } else if !is_closed && !["facet", "outer", "endloop", "color"].into_iter().any(is) {
            return Err(scanner.error(format!("{} is not a word of STL", quoted(word))));
        }
        scanner.skip_line();
    }
    if !is_closed {
        return Err(scanner.error("the file is truncated: it ends before endsolid"));
    }
    solids.push(solid);
    Ok(solids)
}
