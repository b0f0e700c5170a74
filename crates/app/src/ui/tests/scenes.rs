//! Scenes for the panels to show.

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::*;

fn node(name: &str, parent: Option<u32>, x: f64) -> AssetNode {
    AssetNode {
        name: Some(name.into()),
        parent,
        transform: Transform::from_translation(DVec3::X * x),
        ..Default::default()
    }
}

fn cube(material: u32, variants: Vec<(u32, u32)>) -> Arc<Mesh> {
    let primitive = Primitive { material: Some(material), variants, ..Shape::Cube.mesh().primitives[0].clone() };
    Arc::new(Mesh { name: None, primitives: vec![primitive], weights: Vec::new() })
}

fn light(intensity: f64) -> Arc<Light> {
    Arc::new(Light { kind: LightKind::Point, color: DVec3::ONE, intensity, range: None })
}

fn scene(mut asset: Asset) -> Scene {
    for index in 0..asset.nodes.len() {
        if let Some(parent) = asset.nodes[index].parent {
            asset.nodes[parent as usize].children.push(index as u32);
        }
    }
    Scene::from_asset(Arc::new(asset)).unwrap()
}

/// Room (Table (Lamp), Chair, Stool) and Camera; in a second scene, Tree.
pub(super) fn room() -> Scene {
    let lens = Lens::Perspective { fov_y: 0.7, aspect: None, near: 0.1, far: None };
    let grain = Arc::new(Image::from_pixels("grain.png", Pixels { width: 1, height: 1, rgba: vec![255; 4] }));
    let wood =
        Material { textures: [(TextureSlot::BaseColor, TextureUse::new(grain))].into(), ..Material::clay("Wood") };
    let sway = Channel {
        node: 6,
        property: Property::Translation,
        interpolation: Interpolation::Linear,
        times: [0.0, 2.0].into(),
        values: [0.0, 0.0, 0.0, 4.0, 0.0, 0.0].into(),
    };
    scene(Asset {
        path: "room.glb".into(),
        nodes: vec![
            node("Room", None, 10.0),
            AssetNode {
                mesh: Some(0),
                extras: Some(r#"{"mass":12.50,"note":"oak"}"#.into()),
                ..node("Table", Some(0), 1.0)
            },
            AssetNode { light: Some(light(20.0)), ..node("Lamp", Some(1), 0.0) },
            AssetNode { mesh: Some(1), ..node("Chair", Some(0), 3.0) },
            AssetNode { mesh: Some(1), ..node("Stool", Some(0), 5.0) },
            AssetNode { lens: Some(Arc::new(lens)), ..node("Camera", None, 0.0) },
            node("Tree", None, 0.0),
        ],
        scenes: vec![
            FileScene { name: None, roots: vec![0, 5] },
            FileScene { name: Some("Garden".into()), roots: vec![6] },
        ],
        meshes: vec![cube(0, Vec::new()), cube(1, vec![(0, 0)])],
        materials: vec![Arc::new(wood), Arc::new(Material::clay("Cloth"))],
        variants: vec!["Rustic".into()],
        animations: vec![Animation { name: Some("Sway".into()), channels: vec![sway] }],
        ..Default::default()
    })
}

/// Lamp and Bulb, of differing intensity.
pub(super) fn lamps() -> Scene {
    let lamp = |name: &str, intensity: f64| AssetNode { light: Some(light(intensity)), ..node(name, None, 0.0) };
    let scenes = vec![FileScene { name: None, roots: vec![0, 1] }];
    scene(Asset { nodes: vec![lamp("Lamp", 20.0), lamp("Bulb", 5.0)], scenes, ..Default::default() })
}

/// City, with blocks of a hundred houses.
pub(super) fn city(blocks: u32) -> Scene {
    let mut nodes = vec![node("City", None, 0.0)];
    for block in 0..blocks {
        let parent = nodes.len() as u32;
        nodes.push(node(&format!("Block {block}"), Some(0), block.into()));
        nodes.extend((0..100).map(|house| AssetNode {
            mesh: Some(0),
            ..node(&format!("House {block}-{house}"), Some(parent), house.into())
        }));
    }
    let (meshes, materials) = (vec![cube(0, Vec::new())], vec![Arc::new(Material::clay("Brick"))]);
    scene(Asset {
        path: "city.glb".into(),
        nodes,
        scenes: vec![FileScene { name: None, roots: vec![0] }],
        meshes,
        materials,
        ..Default::default()
    })
}
