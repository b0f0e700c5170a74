//! What the materials panel shows of each material: its name, file, number of users and ball.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use egui::Ui;
use maquette_editor::{Editor, tiling};
use maquette_scene::{Changes, Material, MaterialId, Revision, Scene};

use crate::document::file_name;
use crate::state::{AppState, Thumbnail, ThumbnailSubject};
use crate::ui::inspector::ContentsCache;
use crate::ui::search::SearchQuery;

#[derive(Clone)]
pub(super) struct ListedMaterial {
    pub(super) id: MaterialId,
    pub(super) name: String,
    pub(super) file: String,
}

#[derive(Default)]
pub(super) struct MaterialList {
    /// The materials that match the query.
    shown: Vec<ListedMaterial>,
    contents: ContentsCache,
    seen: Revision,
    /// The query and the files in use that `shown` was made for.
    listed_for: Option<(String, BTreeSet<maquette_scene::AssetId>)>,
}

impl MaterialList {
    pub(super) fn shown(&self) -> &[ListedMaterial] {
        &self.shown
    }

    /// How many nodes use a material, or `None` while a large scene is still being counted.
    pub(super) fn users(&self, id: MaterialId) -> Option<usize> {
        let counted = self.contents.get().users.get(&Some(id)).copied();
        counted.or(self.contents.is_up_to_date().then_some(0))
    }

    pub(super) fn update(&mut self, ui: &Ui, editor: &Editor, query: &str) {
        let scene = editor.scene();
        self.contents.update(ui, editor, None, scene.roots());
        let contents = self.contents.get();
        let is_changed = !matches!(scene.changes_since(self.seen), Changes::Some { altered: [], materials: false, .. });
        self.seen = scene.revision();
        if !is_changed && self.listed_for.as_ref().is_some_and(|old| old.0 == query && old.1 == contents.assets) {
            return;
        }
        self.listed_for = Some((query.to_owned(), contents.assets.clone()));
        // A file stays registered after its last node is deleted, and one that only gave clips never had any.
        let is_in_use = |id: &MaterialId| {
            id.asset().is_none_or(|asset| contents.assets.contains(&asset)) || contents.users.contains_key(&Some(*id))
        };
        let mut search = SearchQuery::new(query);
        let listed = scene.material_ids().filter(is_in_use).map(|id| ListedMaterial {
            id,
            name: scene.material_label(id),
            file: id.asset().map_or("This scene".to_owned(), |asset| file_name(&scene.asset(asset).path)),
        });
        self.shown = listed.filter(|listed| search.matches(&format!("{} {}", listed.name, listed.file))).collect();
        // The ids of made materials are random.
        self.shown.sort_by_cached_key(|listed| listed.id.asset().is_none().then(|| listed.name.to_lowercase()));
    }
}

struct MaterialBall {
    /// The material as the scene has it.
    source: Arc<Material>,
    /// The material fitted to the ball's texture coordinates.
    fitted: Arc<Material>,
    /// The last finished picture. It is shown while the next is made, so that a ball does not blink during an edit.
    last_picture: Thumbnail,
}

/// The balls of the tiles in sight.
#[derive(Default)]
pub(super) struct Balls {
    balls: HashMap<MaterialId, MaterialBall>,
    in_sight: Vec<MaterialId>,
}

impl Balls {
    pub(super) fn of(&mut self, state: &mut AppState, id: MaterialId) -> Thumbnail {
        let scene = state.editor.scene();
        let Some(source) = scene.material(id) else { return Thumbnail::Pending };
        self.in_sight.push(id);
        let new = |last_picture| MaterialBall {
            source: source.clone(),
            fitted: fitted_to_ball(scene, id, source),
            last_picture,
        };
        let ball = self.balls.entry(id).or_insert_with(|| new(Thumbnail::Pending));
        if !Arc::ptr_eq(&ball.source, source) {
            *ball = new(ball.last_picture.clone());
        }
        match state.thumbnails.of(ThumbnailSubject::Material(ball.fitted.clone())) {
            Thumbnail::Pending => {}
            picture => ball.last_picture = picture,
        }
        ball.last_picture.clone()
    }

    pub(super) fn end_pass(&mut self) {
        let in_sight = std::mem::take(&mut self.in_sight);
        self.balls.retain(|id, _| in_sight.contains(id));
    }
}

/// Adapts a material to the ball's single set of texture coordinates. Most need no change, and keep their picture.
fn fitted_to_ball(scene: &Scene, id: MaterialId, source: &Arc<Material>) -> Arc<Material> {
    let mut material = Material::clone(source);
    for (&slot, texture) in &mut material.textures {
        texture.uv_set = 0;
        texture.transform = tiling(scene, id, slot).unwrap_or_default();
    }
    if material == **source { source.clone() } else { Arc::new(material) }
}
