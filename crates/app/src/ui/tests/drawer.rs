use std::path::PathBuf;

use super::*;
use crate::state::{Level, ProblemRow, Progress};

fn with_assets() -> Desk {
    let mut desk = Desk::new();
    desk.click("Assets");
    desk.click("Choose a folder…");
    assert_eq!(desk.actions(), [UiAction::ChooseAssetFolder]);
    desk.change(|state| {
        state.preferences.asset_folder = Some("kit".into());
        state.assets = Some(["kit/bed.glb", "kit/shelf.gltf"].map(PathBuf::from).into());
    });
    desk
}

#[test]
fn an_asset_is_dropped_on_the_surface_under_the_pointer() {
    let mut desk = with_assets();
    let top = glam::dvec3(13.0, desk.editor().scene().loose_bounds(desk.id("Chair")).max.y, 0.0);
    let point = desk.editor().camera().project(top).unwrap();
    let target = desk.state().viewport.rect.min + vec2(point.x as f32, point.y as f32);
    desk.drag(desk.centre("shelf"), target);
    let [UiAction::Place(_), UiAction::Drop(path, at)] = &desk.actions()[..] else { panic!("nothing was dropped") };
    assert!(path.ends_with("shelf.gltf") && at.abs_diff_eq(point, 0.01), "{at}");
}

#[test]
fn a_click_on_a_tile_places_it_or_gives_it_to_the_brush() {
    let mut desk = with_assets();
    desk.click("bed");
    assert_eq!(desk.actions(), [UiAction::Place("kit/bed.glb".into())]);
    desk.click("More tools");
    desk.click("Scatter brush");
    desk.click("shelf");
    assert_eq!(desk.actions(), [UiAction::Request(Request::ChoosePiece(Some("kit/shelf.gltf".into())))]);
    desk.click("Align");
    assert!(desk.editor().settings().brush.align_to_normal);
}

#[test]
fn folders_and_favourites_narrow_the_tiles() {
    let mut desk = with_assets();
    desk.change(|state| state.assets = Some(["kit/bed.glb", "kit/town/trees/oak.glb"].map(PathBuf::from).into()));
    assert!(!desk.shows("trees"));
    desk.click("town");
    assert!(desk.shows("oak") && desk.shows("trees") && !desk.shows("bed"));
    desk.click("All assets");
    desk.control("bed").click_secondary();
    desk.settle();
    desk.click("Add to favourites");
    desk.click("Favourites");
    assert!(desk.shows("bed") && !desk.shows("oak"));
}

#[test]
fn a_new_asset_folder_opens_the_drawer() {
    let mut desk = Desk::new();
    desk.change(|state| state.preferences.asset_folder = Some("kit".into()));
    assert!(desk.shows("Looking for models"));
}

#[test]
fn an_asset_dropped_elsewhere_is_not_placed() {
    let mut desk = with_assets();
    desk.drag(desk.centre("shelf"), desk.centre("Chair"));
    assert_eq!(desk.actions(), [UiAction::Place("kit/shelf.gltf".into()), UiAction::StopPlacing]);
    assert!(desk.history().is_empty());
}

#[test]
fn assets_are_searched_and_replace_the_selection() {
    let mut desk = with_assets();
    desk.select(&["Chair"]);
    desk.enter("Search assets", "BE");
    assert!(!desk.shows("shelf"));
    desk.control("bed").click_secondary();
    desk.settle();
    desk.click("Replace the selection");
    assert_eq!(desk.actions(), [UiAction::Request(Request::ReplaceWithAsset(Some("kit/bed.glb".into())))]);
}

#[test]
fn the_status_bar_counts_problems_and_leads_to_their_fixes() {
    let mut desk = Desk::new();
    let missing = ProblemRow {
        level: Level::Warning,
        place: String::new(),
        message: "wood.png not found".into(),
        fixes: vec![(3, "Relink…")],
    };
    desk.change(|state| state.problems.push(missing));
    desk.click("1 problem");
    assert!(desk.shows("wood.png not found"));
    desk.click("Relink…");
    assert_eq!(desk.actions(), [UiAction::Request(Request::Fix { problem: 3, path: None })]);
}

#[test]
fn the_history_goes_back_and_forth() {
    let mut desk = Desk::new();
    for command in ["add-cube", "delete", "history"] {
        desk.run(command);
    }
    desk.click("Start");
    assert_eq!(desk.editor().history().position(), 0);
    desk.click("Add cube");
    assert_eq!(desk.selected(), ["Cube"]);
}

#[test]
fn work_in_progress_can_be_cancelled() {
    let mut desk = Desk::new();
    desk.change(|state| {
        state.progress = Some(Progress { label: "Opening city.glb".into(), fraction: Some(0.4), cancellable: true })
    });
    assert!(desk.shows("Opening city.glb"));
    desk.click("Cancel");
    assert_eq!(desk.actions(), [UiAction::CancelProgress]);
}
