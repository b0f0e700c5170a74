//! `merge` as git's merge driver, and `diff`.

use serde_json::json;

use crate::sandbox::{Sandbox, origin};

fn git(sandbox: &Sandbox, arguments: &[&str]) -> bool {
    let mut command = std::process::Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    // The configuration of whoever runs the test may set hooks or merge options.
    command.env("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(arguments).current_dir(sandbox.path("")).output().unwrap().status.success()
}

/// Commits `ours` and `theirs` as edits of `room.ron` on two branches, and returns whether git merged them cleanly.
fn merge_in_git(sandbox: &Sandbox, ours: &str, theirs: &str) -> bool {
    let commit = |steps: &str, input: &str| {
        sandbox.succeed(&format!("edit {input} {steps} -o room.ron"));
        assert!(git(sandbox, &["add", "room.ron"]) && git(sandbox, &["commit", "-m", "Edit"]));
    };
    let driver = format!("'{}' merge %O %A %B", env!("CARGO_BIN_EXE_maquette"));
    sandbox.write(".gitattributes", "*.ron merge=maquette\n");
    assert!(git(sandbox, &["init", "-b", "ours"]) && git(sandbox, &["config", "merge.maquette.driver", &driver]));
    commit("", "room.gltf");
    assert!(git(sandbox, &["switch", "-c", "theirs"]));
    commit(theirs, "room.ron");
    assert!(git(sandbox, &["switch", "ours"]));
    commit(ours, "room.ron");
    git(sandbox, &["merge", "--no-edit", "theirs"])
}

#[test]
fn git_merges_first_edits_through_the_driver() {
    let sandbox = Sandbox::new();
    assert!(merge_in_git(&sandbox, "-e 'select Cup' -e 'keys g x 1 Enter'", "-e 'select Cup' -e 'run rename Mug'"));
    assert_eq!(origin(&sandbox.json("info room.ron"), "Mug"), [1.0, 1.0, 0.0]);
}

#[test]
fn a_conflict_stops_git_and_leaves_a_document_that_opens() {
    let sandbox = Sandbox::new();
    let theirs = "-e 'select Cup Lamp' -e 'keys g x 2 Enter'";
    assert!(!merge_in_git(&sandbox, "-e 'select Cup' -e 'keys g x 1 Enter'", theirs));
    let scene = sandbox.json("info room.ron");
    assert_eq!([origin(&scene, "Cup"), origin(&scene, "Lamp")], [[1.0, 1.0, 0.0], [7.0, 0.0, 0.0]]);
}

#[test]
fn diff_prints_changes_as_text_and_as_json() {
    let sandbox = Sandbox::new();
    sandbox.succeed("edit room.gltf -e 'select Cup' -e 'keys g x 1 Enter' -o moved.ron");
    assert_eq!(sandbox.succeed("diff room.gltf moved.ron"), "Cup: translation (0, 1, 0) → (1, 1, 0)\n");
    let change = json!({"name": "Cup", "field": "translation", "from": [0.0, 1.0, 0.0], "to": [1.0, 1.0, 0.0]});
    assert_eq!(sandbox.json("diff room.gltf moved.ron"), json!({"changes": [change]}));
    sandbox.refuse("diff room.gltf missing.ron", &["missing.ron"]);
}
