use super::*;

/// Ends the program without a word, as a crash does, and starts it again.
fn restart(mut desk: Desk) -> Desk {
    desk.bench.tend(Instant::now());
    desk.bench.tend(Instant::now() + Duration::from_secs(2));
    desk.bench.scribe.flush();
    let folder = desk.folder.clone();
    drop(desk);
    Desk::in_folder(folder)
}

fn crashed() -> Desk {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    restart(desk)
}

#[test]
fn unsaved_changes_are_offered_until_they_are_saved() {
    let mut desk = crashed();
    desk.answer("Ask next time");
    for _ in 0..2 {
        desk = restart(desk);
        desk.answer("Recover");
        assert_eq!((desk.lamp_height(), desk.bench.title().as_str()), (1.0, "*room.ron - Maquette"));
    }
    desk.step("keys ctrl+s");
    assert_eq!(desk.bench.title(), "room.ron - Maquette");
    assert_eq!(restart(desk).bench.state.prompt, None);
}

#[test]
fn discarded_changes_are_not_offered_again() {
    let mut desk = crashed();
    desk.answer("Discard");
    assert_eq!(restart(desk).bench.state.prompt, None);
}

#[test]
fn a_running_editor_keeps_its_journal_to_itself() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.bench.journal_now();
    desk.bench.scribe.flush();
    assert_eq!(Desk::in_folder(desk.folder.clone()).bench.state.prompt, None);
}

#[test]
fn a_preview_is_never_journalled() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.bench.journal_now();
    desk.begin("keys g y 5");
    let mut desk = restart(desk);
    desk.answer("Recover");
    assert_eq!(desk.lamp_height(), 1.0);
}

#[test]
fn recovered_work_does_not_replace_a_later_save_unasked() {
    let mut desk = crashed();
    desk.answer("Ask next time");
    desk.step("run open DIR/room.ron");
    desk.step("run add-empty");
    desk.step("keys ctrl+s");
    let mut desk = restart(desk);
    desk.answer("Recover");
    desk.step("keys ctrl+s");
    assert_eq!(desk.bench.state.prompt.unwrap().title, "The file changed on disk");
}
