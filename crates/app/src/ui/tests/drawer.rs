use std::path::PathBuf;

use super::*;
use crate::state::{Level, ProblemRow, Progress};

fn with_assets() -> Driver {
    let mut driver = Driver::new();
    driver.click("Assets");
    driver.click("Choose a folder…");
    assert_eq!(driver.actions(), [UiAction::ChooseAssetFolder]);
    driver.change(|state| {
        state.preferences.asset_folder = Some("kit".into());
        state.assets = Some(["kit/bed.glb", "kit/shelf.gltf"].map(PathBuf::from).into());
    });
    driver
}

#[test]
fn an_asset_is_dropped_on_the_surface_under_the_pointer() {
    let mut driver = with_assets();
    let top = glam::dvec3(13.0, driver.editor().scene().loose_bounds(driver.id("Chair")).max.y, 0.0);
    let point = driver.editor().camera().project(top).unwrap();
    let target = driver.state().viewport.rect.min + vec2(point.x as f32, point.y as f32);
    driver.drag(driver.centre("shelf"), target);
    let [UiAction::Place(_), UiAction::Drop(path, at)] = &driver.actions()[..] else { panic!("nothing was dropped") };
    assert!(path.ends_with("shelf.gltf") && at.abs_diff_eq(point, 0.01), "{at}");
}

#[test]
fn a_click_on_a_tile_places_it_or_gives_it_to_the_brush() {
    let mut driver = with_assets();
    driver.click("bed");
    assert_eq!(driver.actions(), [UiAction::Place("kit/bed.glb".into())]);
    driver.click("More tools");
    driver.click("Scatter brush");
    driver.click("shelf");
    assert_eq!(driver.actions(), [UiAction::Request(Request::ChoosePiece(Some("kit/shelf.gltf".into())))]);
    driver.click("Align");
    assert!(driver.editor().settings().brush.align_to_normal);
}

#[test]
fn folders_and_favourites_narrow_the_tiles() {
    let mut driver = with_assets();
    driver.change(|state| state.assets = Some(["kit/bed.glb", "kit/town/trees/oak.glb"].map(PathBuf::from).into()));
    assert!(!driver.shows("trees"));
    driver.click("town");
    assert!(driver.shows("oak") && driver.shows("trees") && !driver.shows("bed"));
    driver.click("All assets");
    driver.control("bed").click_secondary();
    driver.settle();
    driver.click("Add to favourites");
    driver.click("Favourites");
    assert!(driver.shows("bed") && !driver.shows("oak"));
}

#[test]
fn a_new_asset_folder_opens_the_drawer() {
    let mut driver = Driver::new();
    driver.change(|state| state.preferences.asset_folder = Some("kit".into()));
    assert!(driver.shows("Looking for models"));
}

#[test]
fn an_asset_dropped_elsewhere_is_not_placed() {
    let mut driver = with_assets();
    driver.drag(driver.centre("shelf"), driver.centre("Chair"));
    assert_eq!(driver.actions(), [UiAction::Place("kit/shelf.gltf".into()), UiAction::StopPlacing]);
    assert!(driver.history().is_empty());
}

#[test]
fn assets_are_searched_and_replace_the_selection() {
    let mut driver = with_assets();
    driver.select(&["Chair"]);
    driver.enter("Search assets", "BE");
    assert!(!driver.shows("shelf"));
    driver.control("bed").click_secondary();
    driver.settle();
    driver.click("Replace the selection");
    assert_eq!(driver.actions(), [UiAction::Request(Request::ReplaceWithAsset(Some("kit/bed.glb".into())))]);
}

#[test]
fn the_status_bar_counts_problems_and_leads_to_their_fixes() {
    let mut driver = Driver::new();
    let missing = ProblemRow {
        level: Level::Warning,
        place: String::new(),
        message: "wood.png not found".into(),
        fixes: vec![(3, "Relink…")],
    };
    driver.change(|state| state.problems.push(missing));
    driver.click("1 problem");
    assert!(driver.shows("wood.png not found"));
    driver.click("Relink…");
    assert_eq!(driver.actions(), [UiAction::Request(Request::Fix { problem: 3, path: None })]);
}

#[test]
fn the_history_goes_back_and_forth() {
    let mut driver = Driver::new();
    for command in ["add-cube", "delete", "history"] {
        driver.run(command);
    }
    driver.click("Start");
    assert_eq!(driver.editor().history().position(), 0);
    driver.click("Add cube");
    assert_eq!(driver.selected(), ["Cube"]);
}

#[test]
fn work_in_progress_can_be_cancelled() {
    let mut driver = Driver::new();
    driver.change(|state| {
        state.progress = Some(Progress { label: "Opening city.glb".into(), fraction: Some(0.4), cancellable: true })
    });
    assert!(driver.shows("Opening city.glb"));
    driver.click("Cancel");
    assert_eq!(driver.actions(), [UiAction::CancelProgress]);
}
