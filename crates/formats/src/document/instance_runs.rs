//! A chunk of instances as one line of text, `COUNT:BASE64`, which reads back exactly.
//!
//! The bytes are ten columns of little-endian `f32`: translation, rotation and scale. Most columns of a scatter are
//! constant or repeat the one before, so each starts with a byte that says how it is stored.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use glam::{Quat, Vec3};
use maquette_scene::{Instance, InstanceChunk};

const COLUMNS: usize = 10;

const EVERY_VALUE: u8 = 0;
const ONE_VALUE: u8 = 1;
const AS_BEFORE: u8 = 2;

fn to_row(instance: Instance) -> [u32; COLUMNS] {
    let Instance { translation, rotation, scale } = instance;
    let [x, y, z] = translation.to_array();
    [x, y, z, rotation.x, rotation.y, rotation.z, rotation.w, scale.x, scale.y, scale.z].map(f32::to_bits)
}

/// The instance of a row, or `None` unless the numbers are finite and the rotation has unit length.
fn from_row(row: [f32; COLUMNS]) -> Option<Instance> {
    let rotation = Quat::from_slice(&row[3..7]);
    let is_valid = row.iter().all(|value| value.is_finite()) && rotation.is_normalized();
    is_valid.then(|| Instance {
        translation: Vec3::from_slice(&row[..3]),
        rotation,
        scale: Vec3::from_slice(&row[7..]),
    })
}

pub(super) fn encode(chunk: &InstanceChunk) -> String {
    let rows: Vec<[u32; COLUMNS]> = chunk.instances().map(to_row).collect();
    let mut bytes = Vec::new();
    for column in 0..COLUMNS {
        let (mode, stored) = if column > 0 && rows.iter().all(|row| row[column] == row[column - 1]) {
            (AS_BEFORE, 0)
        } else if rows.iter().all(|row| row[column] == rows[0][column]) {
            (ONE_VALUE, 1)
        } else {
            (EVERY_VALUE, rows.len())
        };
        bytes.push(mode);
        bytes.extend(rows.iter().take(stored).flat_map(|row| row[column].to_le_bytes()));
    }
    format!("{}:{}", rows.len(), STANDARD_NO_PAD.encode(bytes))
}

/// How many instances a line says it has. Zero for a damaged one.
pub(super) fn stated_len(line: &str) -> usize {
    let count = line.split_once(':').and_then(|(count, _)| count.parse().ok());
    count.filter(|&count| count <= InstanceChunk::MAX_LEN).unwrap_or(0)
}

/// The instances of a line, or `None` if it is damaged.
pub(super) fn decode(line: &str) -> Option<Vec<Instance>> {
    let count = Some(stated_len(line)).filter(|&count| count > 0)?;
    let bytes = STANDARD_NO_PAD.decode(line.split_once(':')?.1).ok()?;
    let mut rest = bytes.as_slice();
    let mut rows = vec![[0.0; COLUMNS]; count];
    for column in 0..COLUMNS {
        let stored = match *rest.split_off_first()? {
            AS_BEFORE if column > 0 => {
                rows.iter_mut().for_each(|row| row[column] = row[column - 1]);
                continue;
            }
            ONE_VALUE => 1,
            EVERY_VALUE => count,
            _ => return None,
        };
        let (values, _) = rest.split_off(..stored * size_of::<f32>())?.as_chunks();
        rows.iter_mut().zip(values.iter().cycle()).for_each(|(row, value)| row[column] = f32::from_le_bytes(*value));
    }
    rest.is_empty().then(|| rows.into_iter().map(from_row).collect())?
}
