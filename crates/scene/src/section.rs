//! The section box, which cuts the view of a scene open. Like isolation, it is never saved or undone.

use maquette_geom::Aabb;

use crate::Scene;

impl Scene {
    /// The world box outside which nothing is drawn, picked or casts a shadow. Sides that do not cut are infinite.
    #[inline]
    pub fn section(&self) -> Option<Aabb> {
        self.section
    }

    /// Sets or ends the section. It changes [`Scene::revision`], though no node is listed as changed.
    pub fn set_section(&mut self, section: Option<Aabb>) {
        if std::mem::replace(&mut self.section, section) != section {
            self.log.sections += 1;
        }
    }
}
