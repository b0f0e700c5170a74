//! Typed G/R/S gives the recorded world matrices.

use std::path::Path;

use glam::{DMat4, DQuat, DVec3};
use maquette_scene::AssetNode;
use serde_json::Value;

use crate::support::{Driver, cube};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/keys").join(name)).unwrap()
}

fn nodes_of(file: &str) -> Vec<AssetNode> {
    let file: Value = serde_json::from_str(&read(file)).unwrap();
    let listed = file["nodes"].as_array().unwrap();
    let is_parent =
        |node: &Value, child: usize| node["children"].as_array().is_some_and(|list| list.contains(&child.into()));
    let node = |(index, json): (usize, &Value)| {
        let mut node = cube(json["name"].as_str().unwrap(), numbers(&json["translation"]).try_into().unwrap());
        node.transform.rotation = DQuat::from_slice(&numbers(&json["rotation"])).normalize();
        node.transform.scale = DVec3::from_slice(&numbers(&json["scale"]));
        node.parent = listed.iter().position(|other| is_parent(other, index)).map(|parent| parent as u32);
        node
    };
    listed.iter().enumerate().map(node).collect()
}

#[test]
fn every_recorded_case_matches() {
    let (cases, mut wrong) = (read("cases.jsonl"), Vec::new());
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let text = |key: &str| case[key].as_str().unwrap();
        let names: Vec<&str> = case["select"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        let mut driver = Driver::new(nodes_of(text("scene")));
        driver.play(&format!(
            "select {}; pivot {}; space {}; keys {}",
            names.join(" "),
            text("pivot"),
            text("space"),
            text("keys")
        ));
        for (name, world) in case["world"].as_object().unwrap() {
            let got = DMat4::from(driver.world(name)).to_cols_array();
            if got.iter().zip(numbers(world)).any(|(got, want)| (got - want).abs() > 1e-4 * want.abs().max(1.0)) {
                wrong.push(format!("{}: {name} is {got:.3?}, not {:.3?}", text("name"), numbers(world)));
            }
        }
    }
    assert!(cases.lines().count() > 100);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
