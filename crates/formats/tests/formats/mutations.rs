//! Damaged files are refused or open; whatever opens can be edited, saved and exported. Nothing panics.

use maquette_formats::{ExportOptions, export};
use maquette_scene::Edit;
use proptest::prelude::*;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

const WORDS: [&str; 14] =
    ["0", "1", "2", "7", "-1", "0.5", "4294967295", "1e308", "null", "NaN", "[]", "{}", "\"\"", "\"root\""];

/// Replaces numbers and strings, which mostly leaves the syntax whole, and sometimes damages a byte.
fn mutate(mut bytes: Vec<u8>, changes: &[(usize, usize)]) -> Vec<u8> {
    for &(place, choice) in changes {
        let start = place % bytes.len();
        let Some(word) = WORDS.get(choice) else {
            bytes[start] = (place >> 16) as u8;
            continue;
        };
        let Some(value) = (start..bytes.len())
            .find(|&at| at > 0 && b":[ ".contains(&bytes[at - 1]) && b"\"0123456789".contains(&bytes[at]))
        else {
            continue;
        };
        let length = bytes[value..].iter().position(|byte| b",:]})\n".contains(byte)).unwrap_or(0);
        if bytes.get(value + length) != Some(&b':') {
            bytes.splice(value..value + length, word.bytes());
        }
    }
    bytes
}

fn exercise(folder: &Folder, name: &str) {
    let Ok(mut scene) = folder.try_open(name) else { return };
    folder.save(&scene, "out.ron");
    scene.assets().flat_map(|(_, asset)| &asset.images).for_each(|image| drop(image.decode()));
    let (first, last) = (scene.walk().next(), scene.walk().last());
    last.map(|id| duplicate(&mut scene, id));
    first.map(|id| apply(&mut scene, Edit::Remove(id)));
    if export(&scene, &folder.path("out.glb"), &ExportOptions::default()).is_ok() {
        folder.json("out.glb");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_damage_panics(kind in 0..5, changes in prop::collection::vec((0..1_usize << 24, 0..=WORDS.len()), 1..4)) {
        let folder = Folder::new();
        folder.write("workshop.gltf", include_bytes!("../fixtures/workshop.gltf"));
        let whole = match kind {
            0 => room_glb(b"   ", 0),
            1 => include_bytes!("../fixtures/version-1.ron").to_vec(),
            2 => include_bytes!("../fixtures/draco-cube.glb").to_vec(),
            _ => workshop().to_string().into_bytes(),
        };
        folder.write("damaged", mutate(whole, &changes));
        exercise(&folder, "damaged");
    }
}
