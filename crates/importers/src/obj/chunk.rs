//! Parses the lines of one chunk of an OBJ file.

use glam::{DVec3, Vec2, Vec3};

use crate::mesh::NO_INDEX;
use crate::scanner::{Scanner, SyntaxError, quoted};

pub(super) const POSITION: usize = 0;
pub(super) const UV: usize = 1;
pub(super) const NORMAL: usize = 2;

/// The numbers of positions, UVs and normals.
pub(super) type VertexCounts = [usize; 3];

/// A statement that holds for the faces after it.
#[derive(Clone, Copy)]
pub(super) enum Statement<'a> {
    Object(&'a str),
    Group(&'a str),
    Material(&'a str),
    Library(&'a str),
    Smoothing(u32),
}

#[derive(Default)]
pub(super) struct ObjChunk<'a> {
    pub(super) origin: DVec3,
    /// What the file has up to the current line.
    pub(super) counts: VertexCounts,
    pub(super) totals: VertexCounts,
    pub(super) points: Vec<Vec3>,
    /// The colour of each point, up to the last one that has any.
    pub(super) colors: Vec<Option<Vec3>>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    /// Each corner's position, UV and normal. A list stays empty if the file has no such values.
    pub(super) indices: [Vec<u32>; 3],
    pub(super) face_ends: Vec<u32>,
    pub(super) statements: Vec<(usize, Statement<'a>)>,
    /// Each message with the offset that it first applied to.
    pub(super) warnings: Vec<(&'static str, usize)>,
}

impl<'a> ObjChunk<'a> {
    pub(super) fn read(&mut self, mut scanner: Scanner<'a>) -> Result<(), SyntaxError> {
        let scanner = &mut scanner;
        while scanner.find_statement() {
            match scanner.word() {
                "v" | "V" => self.position(scanner)?,
                "vt" | "VT" => {
                    let u = scanner.number()?;
                    let v = if scanner.is_at_line_end() { 0.0 } else { scanner.number()? };
                    self.uvs.push(Vec2::new(u as f32, v as f32));
                    self.counts[UV] += 1;
                }
                "vn" | "VN" => {
                    self.normals.push(DVec3::from(scanner.numbers()?).as_vec3());
                    self.counts[NORMAL] += 1;
                }
                "f" | "F" => self.polygon(scanner)?,
                "l" | "L" => self.line(scanner)?,
                "p" | "P" => {
                    while let Some(corner) = self.corner(scanner)? {
                        self.add_face(&[corner]);
                    }
                }
                keyword => self.statement(&keyword.to_ascii_lowercase(), scanner),
            }
            scanner.skip_line();
        }
        Ok(())
    }

    fn position(&mut self, scanner: &mut Scanner<'_>) -> Result<(), SyntaxError> {
        self.points.push((DVec3::from(scanner.numbers()?) - self.origin).as_vec3());
        self.counts[POSITION] += 1;
        // One more number is a weight, and three are a colour.
        if !scanner.is_at_line_end()
            && let Ok(color) = scanner.numbers()
        {
            self.colors.resize(self.points.len() - 1, None);
            self.colors.push(Some(DVec3::from(color).as_vec3()));
        }
        Ok(())
    }

    fn polygon(&mut self, scanner: &mut Scanner<'_>) -> Result<(), SyntaxError> {
        let start = self.indices[POSITION].len();
        while let Some(corner) = self.corner(scanner)? {
            self.add_corner(corner);
        }
        if self.indices[POSITION].len() - start < 3 {
            self.indices.iter_mut().for_each(|indices| indices.truncate(start));
            self.warn("faces with fewer than three corners were left out; the file may be truncated", scanner);
        } else {
            self.add_face(&[]);
        }
        Ok(())
    }

    fn line(&mut self, scanner: &mut Scanner<'_>) -> Result<(), SyntaxError> {
        let mut last = None;
        while let Some(corner) = self.corner(scanner)? {
            if let Some(before) = last.replace(corner) {
                self.add_face(&[before, corner]);
            }
        }
        Ok(())
    }

    /// The next corner's position, UV and normal; `None` at the end of the line.
    #[inline]
    fn corner(&mut self, scanner: &mut Scanner<'_>) -> Result<Option<[u32; 3]>, SyntaxError> {
        if scanner.is_at_line_end() {
            return Ok(None);
        }
        let Some(given) = scanner.integer() else {
            let word = scanner.word();
            return Err(scanner.error(format!("{} is not a vertex index", quoted(word))));
        };
        let Some(position) = self.resolve(POSITION, given) else {
            let count = self.totals[POSITION];
            return Err(scanner.error(format!("the vertex index {given} is out of range: there are {count} vertices")));
        };
        let mut corner = [position, NO_INDEX, NO_INDEX];
        for kind in [UV, NORMAL] {
            if scanner.take(b'/')
                && let Some(given) = scanner.integer()
            {
                match self.resolve(kind, given) {
                    Some(index) => corner[kind] = index,
                    None => self.warn("UV or normal indices that are out of range were ignored", scanner),
                }
            }
        }
        Ok(Some(corner))
    }

    /// Indices count from one, and negative ones back from the latest vertex.
    #[inline]
    fn resolve(&self, kind: usize, given: i64) -> Option<u32> {
        let index = if given < 0 { self.counts[kind] as i64 + given } else { given - 1 };
        (0..self.totals[kind] as i64).contains(&index).then_some(index as u32)
    }

    #[inline]
    fn add_corner(&mut self, corner: [u32; 3]) {
        for kind in [POSITION, UV, NORMAL] {
            if self.totals[kind] > 0 {
                self.indices[kind].push(corner[kind]);
            }
        }
    }

    /// Ends the face after these last corners.
    fn add_face(&mut self, corners: &[[u32; 3]]) {
        corners.iter().for_each(|&corner| self.add_corner(corner));
        self.face_ends.push(self.indices[POSITION].len() as u32);
    }

    fn statement(&mut self, keyword: &str, scanner: &mut Scanner<'a>) {
        let rest = scanner.rest_of_line();
        let statement = match keyword {
            "o" => Statement::Object(rest),
            "g" => Statement::Group(rest),
            "usemtl" => Statement::Material(rest),
            "mtllib" => Statement::Library(rest),
            "s" => Statement::Smoothing(rest.parse().unwrap_or(u32::from(rest.eq_ignore_ascii_case("on")))),
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm" | "trim" | "hole"
            | "end" => {
                return self.warn("free-form curves and surfaces were left out", scanner);
            }
            _ => return self.warn("lines that are not understood were left out", scanner),
        };
        self.statements.push((self.face_ends.len(), statement));
    }

    #[cold]
    fn warn(&mut self, message: &'static str, scanner: &Scanner<'_>) {
        if self.warnings.iter().all(|(known, _)| *known != message) {
            self.warnings.push((message, scanner.offset()));
        }
    }
}
