//! A scene's problems and their fixes. A fix edits the scene's document, which is then opened again.

use std::path::Path;

use maquette_scene::{AssetId, MaterialId, NodeId, Scene};

use crate::document::{self, AssetProvider, AssetRecord, Binding, Document, ImageRef, Subject, UnresolvedEdits};
use crate::error::{Fallible, InFile, refused};
use crate::gltf::{self, AppliedFixes, Source};
use crate::problem::FixAction;
use crate::{Error, Fix, OpenOptions, Problem, ProblemKind, images, paths};

/// The artist's answer to [`Fix::needs`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Choice<'a> {
    /// For [`crate::Needs::Nothing`].
    None,
    /// The image or model to use instead.
    File(&'a Path),
    /// The node that an orphan's edits go to.
    Node(NodeId),
    /// The material that an orphan's edits go to.
    Material(MaterialId),
}

/// What is odd about the scene's document and the files it uses, gravest first.
pub fn problems(scene: &Scene) -> Vec<Problem> {
    let mut all = UnresolvedEdits::of(scene).problems.clone();
    all.extend(document::sources_in_use(scene).flat_map(|source| source.problems.iter().cloned()));
    for image in document::loose_images(scene) {
        let Some(path) = image.path.as_ref().filter(|_| image.size.is_none()) else { continue };
        let message = format!("{}: {}", image.label, image.decode().err().unwrap_or_default());
        let problem = Problem::new(ProblemKind::MissingImage, path, "materials", message);
        all.push(problem.with(FixAction::RelinkTexture { image: path.clone() }));
    }
    all.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
    all
}

/// The scene with one of its problems' fixes applied.
pub fn apply_fix(scene: &Scene, fix: &Fix, choice: Choice<'_>, options: &OpenOptions<'_>) -> Result<Scene, Error> {
    let is_converted = |path: &Path| {
        let source = document::asset_at(scene, path, |_| true).and_then(|asset| Source::of(asset));
        source.is_some_and(|source| source.converted_from().is_some())
    };
    // A chosen file is read first, so that a wrong choice is refused instead of becoming the next problem.
    match (&fix.0, choice) {
        (FixAction::RelinkAsset { .. }, Choice::File(file)) => {
            gltf::load(file, &AppliedFixes::default(), options).in_file(file)?;
        }
        (FixAction::RelinkImage { asset, .. }, Choice::File(file)) if is_converted(asset) => {
            gltf::check_imported_texture(file).in_file(file)?;
        }
        (_, Choice::File(file)) => {
            images::load_whole(file).in_file(file)?;
        }
        _ => {}
    }
    let provider = AssetProvider::new(options, Some(scene));
    document::rebuild(scene, &provider, |document, folder| Fixer { scene, document, folder }.apply(&fix.0, choice))
}

struct Fixer<'a> {
    scene: &'a Scene,
    document: &'a mut Document,
    folder: &'a Path,
}

impl Fixer<'_> {
    fn apply(&mut self, action: &FixAction, choice: Choice<'_>) -> Fallible<()> {
        let folder = self.folder;
        let stored = |file: &Path| paths::relative(&paths::absolute(file), folder);
        match (action, choice) {
            (FixAction::Correct { asset, category }, _) => {
                self.asset_at(asset)?.fixes.insert(*category);
            }
            (FixAction::RelinkAsset { asset }, Choice::File(file)) => self.asset_at(asset)?.path = stored(file)?,
            (FixAction::RelinkImage { asset, uri }, Choice::File(file)) => {
                self.asset_at(asset)?.relinked.insert(uri.clone(), stored(file)?);
            }
            (FixAction::RelinkTexture { image }, Choice::File(file)) => self.relink_texture(image, &stored(file)?),
            (FixAction::RelinkOrphan { asset, subject, binding }, _) => {
                let (chosen, index) = self.chosen(*subject, choice)?;
                if UnresolvedEdits::of(self.scene).assets.get(&chosen).is_none_or(|saved| saved.id != *asset) {
                    return Err(refused(format!("choose a {} of the model \"{asset}\"", subject.name())));
                }
                let target = Binding::new(self.scene.asset(chosen), *subject, index);
                self.asset_named(asset)?.bindings_mut(*subject).insert(binding.clone(), target);
            }
            (FixAction::DiscardOrphan { asset, subject, binding }, _) => {
                self.asset_named(asset)?.bindings_mut(*subject).remove(binding);
                self.document.forget(asset, binding);
            }
            _ => return Err(refused("this fix needs a file")),
        }
        Ok(())
    }

    fn chosen(&self, subject: Subject, choice: Choice<'_>) -> Fallible<(AssetId, u32)> {
        let chosen = match (subject, choice) {
            (Subject::Node, Choice::Node(id)) => self.scene.source(id),
            (Subject::Material, Choice::Material(MaterialId::Source { asset, index })) => Some((asset, index)),
            _ => None,
        };
        chosen.ok_or_else(|| refused(format!("choose a {} that comes from a model", subject.name())))
    }

    fn relink_texture(&mut self, old: &Path, new: &str) {
        let is_old = |path: &str| paths::is_same(&paths::from_stored(self.folder, path), old);
        for image in self.document.images_mut() {
            if matches!(image, ImageRef::File(path) if is_old(path)) {
                *image = ImageRef::File(new.to_owned());
            }
        }
    }

    fn asset_at(&mut self, path: &Path) -> Fallible<&mut AssetRecord> {
        let found = self
            .document
            .assets
            .values_mut()
            .find(|record| paths::is_same(&paths::from_stored(self.folder, &record.path), path));
        found.ok_or_else(|| refused(format!("{} is no longer in the scene", path.display())))
    }

    fn asset_named(&mut self, id: &str) -> Fallible<&mut AssetRecord> {
        self.document.assets.get_mut(id).ok_or_else(|| refused(format!("\"{id}\" is no longer in the scene")))
    }
}
