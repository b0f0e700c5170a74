//! Damaged files are refused or open; whatever opens can be edited, saved and exported. Nothing panics.

use maquette_formats::{ExportOptions, export};
use maquette_scene::Edit;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::edits::*;
use crate::importing::*;
use crate::models::*;
use crate::support::*;

const WORDS: [&str; 14] =
    ["0", "1", "2", "7", "-1", "0.5", "4294967295", "1e308", "null", "NaN", "[]", "{}", "\"\"", "\"root\""];

/// In a GLB the JSON chunk is mutated and the lengths follow, or the container would refuse nearly every mutant.
fn mutate(file: &[u8], changes: &[(usize, usize)]) -> Vec<u8> {
    if !file.starts_with(b"glTF") {
        return mutate_text(file.to_vec(), changes);
    }
    let json_length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let (json, binary) = file[20..].split_at(json_length);
    let mut json = mutate_text(json.to_vec(), changes);
    json.resize(json.len().next_multiple_of(4), b' ');
    let mut binary = binary.to_vec();
    let (place, choice) = changes[0];
    if choice % 3 == 0 {
        let at = place % binary.len();
        binary[at] = (place >> 16) as u8;
    }
    let word = |value: usize| (value as u32).to_le_bytes();
    [&file[..8], &word(20 + json.len() + binary.len()), &word(json.len()), b"JSON", &json, &binary].concat()
}

/// Replaces numbers and strings, which mostly leaves the syntax whole, and sometimes damages a byte.
fn mutate_text(mut bytes: Vec<u8>, changes: &[(usize, usize)]) -> Vec<u8> {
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

/// Returns whether the file opened.
fn exercise(folder: &Folder, name: &str) -> bool {
    let Ok(mut scene) = folder.try_open(name) else { return false };
    folder.save(&scene, "out.ron");
    assert_eq!(folder.open("out.ron").node_count(), scene.node_count());
    scene.assets().flat_map(|(_, asset)| &asset.images).for_each(|image| drop(image.decode()));
    let first = scene.walk().next();
    if let Some(last) = scene.walk().last() {
        duplicate(&mut scene, last);
    }
    if let Some(first) = first {
        apply(&mut scene, Edit::Remove(first));
    }
    if export(&scene, &folder.path("out.glb"), &ExportOptions::default()).is_ok() {
        folder.open("out.glb");
        // The validator stops at some errors of a source, so only a valid source tells what its export must be.
        if scene.assets().all(|(_, asset)| maquette_validator::errors(&asset.path).is_empty()) {
            maquette_validator::assert_valid(&folder.path("out.glb"));
        }
    }
    true
}

#[test]
fn damaged_files_open_or_are_refused() {
    const MUTANTS: usize = 150;
    let files = [
        ("a GLB", room_glb(b"   ", 0)),
        ("a document", include_bytes!("../fixtures/version-1.ron").to_vec()),
        ("a Draco file", include_bytes!("../fixtures/draco-cube.glb").to_vec()),
        ("a glTF", workshop().to_string().into_bytes()),
    ];
    let changes = prop::collection::vec((0..1_usize << 24, 0..=WORDS.len()), 1..4);
    let mut runner = TestRunner::deterministic();
    for (kind, whole) in files {
        let mut opened = 0;
        for _ in 0..MUTANTS {
            let folder = Folder::new();
            folder.write("workshop.gltf", include_bytes!("../fixtures/workshop.gltf"));
            folder.write("damaged", mutate(&whole, &changes.new_tree(&mut runner).unwrap().current()));
            opened += usize::from(exercise(&folder, "damaged"));
        }
        // Mutants that are all refused would test nothing past the parser.
        assert!((MUTANTS / 8..MUTANTS).contains(&opened), "{opened} of {MUTANTS} mutants of {kind} opened");
    }
}

/// Replaces a number of a text format, or a byte of a binary one.
fn mutate_import(whole: &[u8], changes: &[(usize, usize)]) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for &(place, choice) in changes {
        let start = place % bytes.len();
        let number = (start..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).filter(|_| !whole.contains(&0));
        match number.zip(WORDS.get(choice)) {
            Some((at, word)) => drop(bytes.splice(at..=at, word.bytes())),
            None => bytes[start] = (place >> 16) as u8,
        }
    }
    bytes
}

#[test]
fn damaged_imports_open_or_are_refused() {
    const MUTANTS: usize = 80;
    const MTL: &str = "newmtl Paint\nKd 1 1 1\nKe 1 0 0\nNs 9\nd 1\nmap_Kd -s 1 2 -o 3 4 oak.png\nbump -bm 1 oak.png\n";
    let files = [
        ("arm.fbx", ARM_FBX.to_vec()),
        ("crates.fbx", CRATES_FBX.into()),
        ("sign.obj", SIGN_OBJ.into()),
        ("binary.stl", binary_stl()),
        ("text.stl", text_stl().into()),
        ("quad.ply", QUAD_PLY.into()),
        ("roof.zip", zipped(&[("roof.stl", &binary_stl())])),
    ];
    let changes = prop::collection::vec((0..1_usize << 24, 0..=WORDS.len()), 1..3);
    let mut runner = TestRunner::deterministic();
    for (name, whole) in files {
        let mut opened = 0;
        for _ in 0..MUTANTS {
            let folder = Folder::new();
            let changes = changes.new_tree(&mut runner).unwrap().current();
            folder.write("oak.png", include_bytes!("../fixtures/red.png"));
            folder.write("sign.mtl", mutate_import(MTL.as_bytes(), &changes));
            folder.write(name, mutate_import(&whole, &changes));
            let Ok(scene) = folder.try_open(name) else { continue };
            opened += 1;
            folder.save(&scene, "out.ron");
            assert_eq!(folder.open("out.ron").node_count(), scene.node_count());
            export(&scene, &folder.path("out.glb"), &ExportOptions::default()).unwrap();
            // A missing or damaged image is passed on, as a glTF file's is.
            if scene.assets().flat_map(|(_, asset)| &asset.images).all(|image| image.decode().is_ok()) {
                maquette_validator::assert_valid(&folder.path("out.glb"));
            }
        }
        assert!(opened >= MUTANTS / 16, "only {opened} of {MUTANTS} mutants of {name} opened");
    }
}
