//! The set of viewports, their layout, and which one is active.
//!
//! There are always four, and the layout decides which are shown. A hidden one keeps its view, so that switching to
//! one viewport and back loses nothing.

use glam::{DVec2, DVec3};
use maquette_scene::Scene;

use super::controller::CameraController;
use super::framing_bounds::FramingBounds;
use super::layout::{ViewportArrangement, ViewportLayout, clamp_dividers};
use super::{Orbit, Viewport};
use crate::Navigation;

const DEFAULT_SIZE: DVec2 = DVec2::new(1280.0, 720.0);
/// The side that each viewport first looks from, in the order of four views. The main viewport has none.
const SIDES: [Option<DVec3>; 4] = [Some(DVec3::Y), None, Some(DVec3::Z), Some(DVec3::X)];
const TOP: usize = 0;
const MAIN: usize = 1;

/// The viewports. Each has an index that stays the same through changes of layout.
#[derive(Clone, Debug)]
pub struct Viewports {
    all: [Viewport; 4],
    /// Which viewports must be given a view before they are shown.
    is_unset: [bool; 4],
    /// The indices of the shown viewports, in reading order.
    shown: Vec<usize>,
    active: usize,
    layout: ViewportLayout,
    dividers: DVec2,
    size: DVec2,
}

impl Viewports {
    pub(crate) fn new(navigation: &Navigation) -> Self {
        Self {
            all: SIDES.map(|_| Viewport::new(DEFAULT_SIZE, navigation.fov_y())),
            is_unset: SIDES.map(|side| side.is_some()),
            shown: vec![MAIN],
            active: MAIN,
            layout: ViewportLayout::Single,
            dividers: ViewportArrangement::default().dividers.into(),
            size: DEFAULT_SIZE,
        }
    }

    /// How many viewports are shown.
    pub fn layout(&self) -> ViewportLayout {
        self.layout
    }

    /// The size in points of the area that they share.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// The shown viewports with their indices, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Viewport)> {
        self.shown.iter().map(|&index| (index, &self.all[index]))
    }

    /// The viewport that input and view commands go to.
    pub fn active(&self) -> &Viewport {
        &self.all[self.active]
    }

    /// The index of the active viewport.
    pub fn active_index(&self) -> usize {
        self.active
    }

    /// The index of the viewport at `point`, which is measured from the area's top left.
    pub fn index_at(&self, point: DVec2) -> Option<usize> {
        self.iter().find(|(_, viewport)| viewport.contains(point)).map(|(index, _)| index)
    }

    /// The layout, dividers and shadings.
    pub fn arrangement(&self) -> ViewportArrangement {
        let several = self.iter().filter(|_| self.layout != ViewportLayout::Single);
        let shadings = several.map(|(_, viewport)| viewport.display.shading).collect();
        ViewportArrangement { layout: self.layout, dividers: self.dividers.into(), shadings }
    }

    pub(crate) fn active_mut(&mut self) -> &mut Viewport {
        &mut self.all[self.active]
    }

    /// Every viewport, shown or not.
    pub(crate) fn all_mut(&mut self) -> &mut [Viewport] {
        &mut self.all
    }

    /// Whether the active viewport is one of several and looks along an axis, which a drag should not undo.
    pub(crate) fn is_rotation_locked(&self) -> bool {
        self.layout != ViewportLayout::Single && self.active != MAIN && self.active().is_axis_view()
    }

    /// Makes a viewport the active one, if it is shown.
    pub(crate) fn activate(&mut self, index: usize) {
        if self.shown.contains(&index) {
            self.active = index;
        }
    }

    pub(crate) fn set_interactive(&mut self, is_interactive: bool) {
        self.all.iter_mut().for_each(|viewport| viewport.is_interactive = is_interactive);
    }

    pub(crate) fn resize(&mut self, size: DVec2) {
        self.size = size.max(DVec2::ONE);
        self.place();
    }

    /// Advances every transition. Returns whether any view is still moving.
    pub(crate) fn advance(&mut self, seconds: f64, navigation: &Navigation) -> bool {
        let fov_y = navigation.fov_y();
        self.all.iter_mut().fold(false, |is_moving, viewport| is_moving | viewport.advance(seconds, fov_y))
    }

    pub(crate) fn arrange(&mut self, arrangement: &ViewportArrangement, scene: &Scene) {
        self.dividers = clamp_dividers(arrangement.dividers.into());
        self.set_layout(arrangement.layout, scene);
        self.place();
        for (&index, &shading) in self.shown.iter().zip(&arrangement.shadings) {
            self.all[index].display.shading = shading;
        }
    }

    /// Changes the layout. The active viewport stays shown, and those that appear look at what it does.
    pub(super) fn set_layout(&mut self, layout: ViewportLayout, scene: &Scene) {
        if layout == self.layout {
            return;
        }
        if self.layout == ViewportLayout::Single && !self.active().is_axis_view() {
            self.make_active_the_main();
        }
        let shown = match layout {
            ViewportLayout::Single => vec![self.active],
            ViewportLayout::Split => vec![if self.active == MAIN { TOP } else { self.active }, MAIN],
            ViewportLayout::Quad => (0..self.all.len()).collect(),
        };
        let before = std::mem::replace(&mut self.shown, shown.clone());
        self.layout = layout;
        self.place();
        for index in shown.into_iter().filter(|index| !before.contains(index)) {
            self.prepare_to_show(index, scene);
        }
    }

    /// Gives every viewport its first view of a newly opened scene.
    pub(crate) fn reset(&mut self, scene: &Scene, navigation: &Navigation) {
        if self.layout == ViewportLayout::Single {
            self.make_active_the_main();
        }
        let subject = FramingBounds::of_scene(scene);
        let main = &mut self.all[MAIN];
        main.reset(navigation.fov_y());
        if let Some(subject) = &subject {
            CameraController { viewport: main, scene, navigation }.frame(subject);
            main.transition = None;
        }
        self.is_unset = SIDES.map(|side| side.is_some());
        for index in self.shown.clone().into_iter().filter(|&index| index != MAIN) {
            self.copy_view(MAIN, index, scene);
        }
    }

    /// The controllers of the shown viewports, for a change that makes their views out of date, such as a new size of
    /// the scene. The hidden ones are set afresh when they next appear.
    pub(super) fn control_all<'a>(
        &'a mut self,
        scene: &'a Scene,
        navigation: &'a Navigation,
    ) -> impl Iterator<Item = CameraController<'a>> {
        self.is_unset = std::array::from_fn(|index| !self.shown.contains(&index));
        let shown = self.all.iter_mut().zip(self.is_unset).filter(|(_, is_unset)| !is_unset);
        shown.map(move |(viewport, _)| CameraController { viewport, scene, navigation })
    }

    fn place(&mut self) {
        for (&index, (origin, size)) in self.shown.iter().zip(self.layout.rectangles(self.size, self.dividers)) {
            self.all[index].set_rectangle(origin, size);
        }
    }

    /// Moves the only shown viewport into the main place, and frees its own place for an axis view.
    fn make_active_the_main(&mut self) {
        if self.active != MAIN {
            self.all.swap(self.active, MAIN);
            self.is_unset[self.active] = true;
            self.is_unset[MAIN] = false;
            self.active = MAIN;
            self.shown = vec![MAIN];
        }
    }

    /// Gives a viewport its first view, or centres its old one on the active viewport's target if that is out of sight.
    fn prepare_to_show(&mut self, index: usize, scene: &Scene) {
        if self.is_unset[index] {
            self.all[index].display = self.active().display;
            return self.copy_view(self.active, index, scene);
        }
        let target = self.active().goal_orbit(scene).target;
        let viewport = &mut self.all[index];
        let on_screen = viewport.camera(scene).project(target);
        let sees_target = on_screen.is_some_and(|point| viewport.contains(viewport.origin() + point));
        if !sees_target && viewport.looking_through(scene).is_none() {
            viewport.set_orbit(Orbit { target, ..viewport.orbit });
        }
    }

    /// Makes viewport `to` look from its own side at what viewport `from` shows.
    fn copy_view(&mut self, from: usize, to: usize, scene: &Scene) {
        let source = &self.all[from];
        let fov_y = source.fov_y;
        let framed = source.framed.clone();
        let mut orbit = source.goal_orbit(scene);
        let viewport = &mut self.all[to];
        viewport.reset(fov_y);
        orbit.orientation = SIDES[to].map_or(viewport.orbit, |side| orbit.seen_from(side)).orientation;
        if orbit.is_orthographic() != SIDES[to].is_some() {
            orbit = orbit.with_other_projection(fov_y);
        }
        viewport.set_orbit(framed.as_ref().map_or(orbit, |subject| orbit.framing(subject, viewport.size())));
        viewport.framed = framed;
        viewport.is_auto_orthographic = SIDES[to].is_some();
        self.is_unset[to] = false;
    }
}
