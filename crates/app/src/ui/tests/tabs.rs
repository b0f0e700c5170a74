use super::*;
use crate::state::{TabId, TabLabel};

fn label(path: &str) -> TabLabel {
    let path = std::path::PathBuf::from(path);
    TabLabel { id: TabId::unique(), name: crate::paths::file_name(&path), path: Some(path), is_modified: false }
}

#[test]
fn the_bar_appears_with_a_second_tab_and_tells_equal_names_apart() {
    let mut driver = Driver::new();
    let tabs = [label("/art/day/level.ron"), label("/art/night/level.ron")];
    driver.change(|state| state.tabs = tabs[..1].to_vec());
    assert!(!driver.shows("level.ron"));
    driver.change(|state| state.tabs = tabs.to_vec());
    driver.click("night/level.ron");
    driver.click("Close day/level.ron");
    assert_eq!(driver.actions(), [UiAction::SwitchTab(tabs[1].id), UiAction::CloseTab(tabs[0].id)]);
}

#[test]
fn each_tab_keeps_its_own_folding() {
    let mut driver = Driver::new();
    let tabs = [label("/a.ron"), label("/b.ron")];
    driver.change(|state| state.tabs = tabs.to_vec());
    for (tab, rows) in [(0, 6), (1, 6), (0, 2)] {
        driver.change(|state| state.active_tab = tabs[tab].id);
        assert_eq!(driver.rows().len(), rows);
        if tab == 0 && rows == 6 {
            driver.click("Collapse all");
        }
    }
}
