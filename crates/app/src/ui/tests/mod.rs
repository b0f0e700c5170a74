//! The whole shell under `egui_kittest`: widgets are found by their labels, and the editor's state is what is checked.

mod dialogs;
mod drawer;
mod every_control;
mod export;
mod inspector;
mod keyboard;
mod materials;
mod materials_panel;
mod menus;
mod outliner;
mod scenes;
mod small_window;
mod tabs;
mod timeline;
mod viewport;
mod viewports;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use maquette_editor::{Editor, Effect, Request, SelectMode};
use maquette_scene::{NodeId, Scene};

use super::Shell;
use crate::state::{AppState, UiAction};

struct Window {
    shell: Option<Shell>,
    state: AppState,
    /// What the editor asked of its host.
    requests: Vec<Request>,
}

impl Window {
    fn pass(&mut self, ui: &mut egui::Ui) {
        // Fonts only arrive with the pass after the one that installs them.
        let Some(shell) = &mut self.shell else {
            self.shell = Some(Shell::new(ui));
            return ui.request_repaint();
        };
        shell.show(ui, &mut self.state);
        let size = self.state.viewport.rect.size();
        self.state.editor.handle(maquette_editor::Event::Resized(glam::dvec2(size.x.into(), size.y.into())));
        for effect in self.state.editor.take_effects() {
            if let Effect::Request(request) = effect {
                self.requests.push(request.clone());
                shell.request(request, &mut self.state);
            }
        }
    }
}

struct Driver {
    harness: Harness<'static, Window>,
}

impl Driver {
    fn new() -> Self {
        Self::with(scenes::room())
    }

    fn with(scene: Scene) -> Self {
        let window = Window { shell: None, state: AppState::new(scene), requests: Vec::new() };
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(0.05).with_max_steps(20);
        let mut driver = Self { harness: builder.build_ui_state(|ui, window: &mut Window| window.pass(ui), window) };
        driver.settle();
        driver
    }

    /// Fails if the shell keeps asking for frames.
    fn settle(&mut self) {
        self.harness.run();
    }

    fn state(&mut self) -> &mut AppState {
        &mut self.harness.state_mut().state
    }

    fn change(&mut self, change: impl FnOnce(&mut AppState)) {
        change(self.state());
        self.settle();
    }

    fn editor(&self) -> &Editor {
        &self.harness.state().state.editor
    }

    fn actions(&mut self) -> Vec<UiAction> {
        std::mem::take(&mut self.state().actions)
    }

    fn id(&self, name: &str) -> NodeId {
        let scene = self.editor().scene();
        scene.walk_all().find(|&id| scene.label(id) == name).unwrap_or_else(|| panic!("no node is called {name}"))
    }

    fn node(&self, name: &str) -> &maquette_scene::Node {
        &self.editor().scene()[self.id(name)]
    }

    fn select(&mut self, names: &[&str]) {
        let ids: Vec<NodeId> = names.iter().map(|name| self.id(name)).collect();
        self.change(|state| state.editor.select(&ids, SelectMode::Replace));
    }

    fn selected(&self) -> Vec<String> {
        self.editor().selection().nodes().iter().map(|&id| self.editor().scene().label(id)).collect()
    }

    fn history(&self) -> Vec<&str> {
        self.editor().history().labels().collect()
    }

    fn run(&mut self, line: &str) {
        let words: Vec<&str> = line.split(' ').collect();
        self.change(|state| state.editor.run(words[0], &words[1..]).unwrap());
    }

    /// The control of that name. Of several, the last drawn, which is the one on top.
    fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let mut controls = self
            .harness
            .query_all_by_label(label)
            .filter(|node| egui::accessibility::is_input(node.accesskit_node().role()));
        controls.next_back().unwrap_or_else(|| panic!("no control is called {label}"))
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn rows(&self) -> Vec<String> {
        self.harness.query_all_by_role(Role::TreeItem).filter_map(|row| row.accesskit_node().label()).collect()
    }

    fn value(&self, label: &str) -> String {
        self.control(label).value().unwrap_or_default()
    }

    fn click(&mut self, label: &str) {
        self.click_with(label, Modifiers::NONE);
    }

    fn click_with(&mut self, label: &str, modifiers: Modifiers) {
        self.control(label).scroll_to_me();
        // Long enough for this not to be a second click.
        self.harness.run_steps(8);
        self.control(label).click_modifiers(modifiers);
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.write(text);
        self.press(Key::Enter);
    }

    fn centre(&self, label: &str) -> Pos2 {
        self.control(label).rect().center()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.run_steps(2);
    }

    /// Drags without letting go.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.step();
        self.button(from, true);
        for share in [0.5, 1.0] {
            self.harness.hover_at(from.lerp(to, share));
            self.harness.run_steps(2);
        }
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, false);
        self.settle();
    }

    fn takes(&self, chord: &str) -> bool {
        let chord: maquette_editor::Chord = chord.parse().unwrap();
        self.harness.state().shell.as_ref().unwrap().takes_key(&self.harness.ctx, chord.key, chord.modifiers)
    }
}
