//! Size limits and audits.

use maquette_optimise::{Budget, OptimiseError};
use maquette_scene::OptimiseSettings;
use serde_json::json;

use crate::models::*;

fn within(limit: u64) -> OptimiseSettings {
    OptimiseSettings { max_bytes: Some(limit), ..OptimiseSettings::default() }
}

#[test]
fn a_limit_is_nearly_filled_and_triangles_go_last() {
    let model = Model::textured();
    let limit = model.optimise(&OptimiseSettings::default()).audit.bytes * 3 / 4;
    let fitted = model.optimise(&within(limit));
    assert!((limit * 3 / 4..=limit).contains(&fitted.audit.bytes), "{} of {limit}", fitted.audit.bytes);
    assert_eq!((fitted.audit.triangles, fitted.simplified_to_fit), (1152, false));

    let Err(OptimiseError::TooLarge { limit: 50, smallest }) = model.try_optimise(&within(50)) else {
        panic!("50 bytes cannot be reached")
    };
    let least = model.optimise(&within(smallest));
    assert!(least.audit.bytes <= smallest && least.simplified_to_fit && least.audit.triangles < 1152);
}

#[test]
fn an_audit_counts_every_node_and_instance() {
    let mut model = Model::textured();
    let copies = model.floats([[0.0; 3], [2.0; 3], [4.0; 3]]);
    for _ in 0..5 {
        model.add_root(
            json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": copies}}}}),
        );
    }
    let optimiser = model.optimiser();
    let audit = optimiser.audit();
    let mesh_bytes = 25 * 25 * 32 + 1152 * 6;
    assert_eq!((audit.triangles, audit.draws, audit.bytes_by_kind.meshes), (16 * 1152, 6, mesh_bytes));
    assert_eq!(audit.gpu_bytes, mesh_bytes + 128 * 128 * 4 * 4 / 3);
    assert_eq!(audit.bytes_by_kind.named().iter().map(|kind| kind.1).sum::<u64>(), model.glb().len() as u64);
    let over = Budget::named("banner").check(audit).into_iter().filter(|check| check.is_over());
    assert!(over.map(|check| check.name).eq(["draws"]));
}
