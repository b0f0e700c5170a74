//! Finds the pieces that a recipe names in a mesh that may have been exported again. Matches are one to one, and a
//! key with no sure match gets none.

use foldhash::{HashMap, HashSet};
use glam::Vec3;
use maquette_scene::PieceKey;

/// How far the corners of a box may have moved in all, as a share of its diagonal, for it to be the same piece.
const MAX_BOX_CHANGE: f32 = 0.75;
/// How much the size of a piece that was only moved may differ, as a share of its diagonal.
const MAX_SIZE_CHANGE: f32 = 1e-3;
/// How many pieces on each side of a key are compared with it, which keeps the cost linear.
const MAX_NEIGHBOURS: usize = 512;

/// The position in `pieces` of each key that has a match, by [`PieceKey::content`]. Each rule is tried on all keys
/// before the next: the same positions, then about the same box, then the same shape somewhere else.
pub(crate) fn match_pieces(keys: &[PieceKey], pieces: &[PieceKey]) -> HashMap<u64, usize> {
    let by_content: HashMap<u64, usize> = pieces.iter().map(|piece| piece.content).zip(0..).collect();
    let mut matches: HashMap<u64, usize> =
        keys.iter().filter_map(|key| Some((key.content, *by_content.get(&key.content)?))).collect();
    for rule in [similar_boxes, equal_shapes] {
        let mut open: Vec<PieceKey> = keys.iter().filter(|key| !matches.contains_key(&key.content)).copied().collect();
        if open.is_empty() {
            break;
        }
        open.sort_by_key(|key| key.content);
        open.dedup_by_key(|key| key.content);
        let mut taken: HashSet<usize> = matches.values().copied().collect();
        let free = pieces.iter().copied().enumerate().filter(|piece| !taken.contains(&piece.0)).collect();
        for (content, piece) in rule(&open, free) {
            if !matches.contains_key(&content) && taken.insert(piece) {
                matches.insert(content, piece);
            }
        }
    }
    matches
}

fn size(key: &PieceKey) -> Vec3 {
    key.max - key.min
}

/// The pairs whose boxes are alike, best first.
fn similar_boxes(keys: &[PieceKey], mut pieces: Vec<(usize, PieceKey)>) -> Vec<(u64, usize)> {
    // No axis has this direction, so pieces that stand in rows still differ along it.
    let along = |key: &PieceKey| (key.min + key.max).dot(Vec3::new(0.83, 0.29, 0.47));
    pieces.sort_by(|a, b| along(&a.1).total_cmp(&along(&b.1)));
    let mut pairs = Vec::new();
    for key in keys {
        let middle = pieces.partition_point(|piece| along(&piece.1) < along(key));
        for (index, piece) in pieces[middle.saturating_sub(MAX_NEIGHBOURS)..].iter().take(2 * MAX_NEIGHBOURS) {
            let change = (piece.min.distance(key.min) + piece.max.distance(key.max)) / size(key).length();
            pairs.extend((change <= MAX_BOX_CHANGE).then_some((change, key.content, *index)));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, content, index)| (content, index)).collect()
}

/// The pairs of equal size that are alone in having their number of elements.
fn equal_shapes(keys: &[PieceKey], pieces: Vec<(usize, PieceKey)>) -> Vec<(u64, usize)> {
    let mut counts: HashMap<u32, (usize, Vec<(usize, PieceKey)>)> = HashMap::default();
    keys.iter().for_each(|key| counts.entry(key.elements).or_default().0 += 1);
    pieces.into_iter().for_each(|piece| counts.entry(piece.1.elements).or_default().1.push(piece));
    let only_match = |key: &PieceKey| {
        let (key_count, pieces) = &counts[&key.elements];
        let (1, [(index, piece)]) = (*key_count, &pieces[..]) else { return None };
        (size(piece).distance(size(key)) <= MAX_SIZE_CHANGE * size(key).length()).then_some((key.content, *index))
    };
    keys.iter().filter_map(only_match).collect()
}
