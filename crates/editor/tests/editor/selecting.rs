//! Selecting by click, box and command.

use crate::support::{Driver, cube, under};

fn row() -> Driver {
    Driver::new(vec![
        cube("Left", [-2.0, 0.0, 0.0]),
        cube("Near", [0.0; 3]),
        under(1, cube("Far", [0.0, 0.0, -3.0])),
        cube("Right", [2.0, 0.0, 0.0]),
    ])
}

#[test]
fn clicking_again_cycles_and_empty_space_clears() {
    let mut driver = row();
    for name in ["Near", "Far", "Near"] {
        assert_eq!(driver.play("click 640 360").selected(), [name]);
    }
    assert!(driver.play("click 20 20").selected().is_empty());
    assert_eq!(driver.steps_taken(), 0);
}

#[test]
fn shift_adds_then_makes_active_then_removes() {
    let mut driver = row();
    assert_eq!(driver.play("click 420 390; hold shift; click 860 390").selected(), ["Left", "Right"]);
    assert_eq!(driver.play("click 420 390").selected(), ["Right", "Left"]);
    assert_eq!(driver.play("click 420 390").selected(), ["Right"]);
}

#[test]
fn a_box_replaces_adds_and_removes() {
    let mut driver = row();
    assert_eq!(driver.play("pointer 300 200; press; pointer 620 400; release").selected(), ["Left", "Near", "Far"]);
    assert_eq!(driver.play("hold shift; pointer 900 100; press; pointer 800 400; release").selected().len(), 4);
    assert_eq!(
        driver.play("hold none; keys b; hold ctrl; pointer 640 360; press; pointer 900 300; release").selected(),
        ["Left"]
    );
}

#[test]
fn commands_walk_the_hierarchy() {
    let mut driver = row();
    assert_eq!(driver.play("select Near; keys ]").selected(), ["Far"]);
    assert_eq!(driver.play("keys shift+g").selected(), ["Near"]);
    assert_eq!(driver.play("keys ] [ [").selected(), ["Near"]);
    assert_eq!(driver.play("keys ctrl+i").selected(), ["Far", "Right", "Left"]);
}

#[test]
fn hidden_and_locked_nodes_are_passed_over() {
    let mut driver = row();
    assert_eq!(driver.play("select Near; keys h; select Left; run lock; click 640 360; keys a").selected(), ["Right"]);
    driver.play("select Left").refuse("keys g", "locked");
    assert_eq!(driver.play("keys alt+a alt+h").selected(), ["Near"]);
}

#[test]
fn isolating_and_hiding_others_keep_whole_subtrees() {
    for keys in ["/", "shift+h"] {
        assert_eq!(row().play(&format!("select Near; keys {keys} a")).selected(), ["Far", "Near"]);
    }
    assert_eq!(row().play("select Near; keys / / a").selected().len(), 4);
}

#[test]
fn what_is_unparented_while_isolated_stays_in_view() {
    assert_eq!(row().play("select Near; keys / ] alt+p a").selected(), ["Near", "Far"]);
}

#[test]
fn a_light_is_picked_by_its_icon_even_inside_a_lamp() {
    assert_eq!(row().play("run add-point-light 2 0 0; keys alt+a; click 843 362").selected(), ["Point Light"]);
}

#[test]
fn an_invisible_node_is_not_picked_but_is_selected_with_everything() {
    let mut driver = Driver::new(vec![cube("Front", [0.0, 0.0, 2.0]), cube("Back", [0.0; 3])]);
    driver.play("select Front; run set-node visible off; select; click 660 380");
    assert_eq!(driver.selected(), ["Back"]);
    assert_eq!(driver.play("run select-all").selected().len(), 2);
}

#[test]
fn a_step_selects_by_pattern_or_id_and_an_exact_name_wins() {
    let names = ["Leg 1", "Leg 2", "Top", "T*", "What?"];
    let mut driver = Driver::new(names.iter().map(|name| cube(name, [0.0; 3])).collect());
    assert_eq!(driver.play("select Leg*").selected(), ["Leg 1", "Leg 2"]);
    assert_eq!(driver.play("select T*").selected(), ["T*"]);
    assert_eq!(driver.play("select *?").selected(), ["What?"]);
    driver.refuse("select Arm*", "matches");
    assert_eq!(driver.play("select id:0.2").selected(), ["Top"]);

    driver.play("run duplicate");
    let id = driver.0.scene().persistent_id(driver.id("Top.001"));
    driver.play(&format!("run rename Lid; run group; select id:{id}"));
    assert_eq!(driver.selected(), ["Lid"]);
    driver.refuse("select id:0.9", "no node");
}
