//! The slow half of each task.

use std::path::Path;

use anyhow::Result;
use maquette_formats::{self as formats, Error, ErrorKind, ExportOptions, FileKind, OpenOptions};
use maquette_scene::Scene;

use super::outcome::Change;
use super::{Document, Outcome, Permissions, Task, Watch, absolute, file_name, write_creating_folder};

const SAMPLE: &[u8] = include_bytes!("../../../../assets/sample.glb");

pub(crate) struct Inputs<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) document: &'a Document,
    pub(crate) permissions: Permissions,
    pub(crate) watch: &'a Watch,
}

impl Task {
    pub(crate) fn perform(&self, inputs: &Inputs) -> Result<Outcome> {
        let Inputs { scene, watch, permissions, .. } = *inputs;
        let progress = |fraction| watch.reach(fraction);
        let options = &mut OpenOptions::default();
        options.allow_outside = permissions.allow_outside;
        options.progress = Some(&progress);
        options.cancel = Some(watch.cancelled());
        Ok(match self {
            Self::Open(path) => open(path, options, Change::Open)?,
            Self::OpenSample(folder) => open_sample(folder, options)?,
            Self::Recover { journal, document } => open(journal, options, Change::Recover)?.of(document.clone()),
            Self::Revert(path) => open(path, options, Change::Reload)?.saying(format!("Reloaded {}", file_name(path))),
            Self::Reload { asked_for } => match formats::reload(scene, options)? {
                Some(scene) => Outcome::new(Change::Reload(scene)).saying("Reloaded the files that changed"),
                None if *asked_for => Outcome::new(Change::None).saying("No file has changed"),
                None => Outcome::new(Change::None),
            },
            Self::Import { path, at } => Outcome::new(Change::Import(formats::load_asset(scene, path, options)?, *at)),
            Self::ReplaceSelection(path) => {
                Outcome::new(Change::ReplaceSelection(formats::load_asset(scene, path, options)?))
            }
            Self::ReplaceTexture { material, slot, path } => {
                Outcome::new(Change::Texture(*material, *slot, formats::load_image(scene, path)?))
            }
            Self::Fix(chosen, file) => {
                let label = chosen.fix.label().trim_end_matches('…');
                Outcome::new(Change::Edit(label, chosen.apply(scene, file.as_deref(), options)?))
            }
            Self::Save { path, with_assets } => save(path, *with_assets, inputs)?,
            Self::Export(path) => export(path, inputs)?,
        })
    }
}

fn open(path: &Path, options: &OpenOptions, change: fn(Scene) -> Change) -> Result<Outcome> {
    let opened = formats::open(path, options)?;
    Ok(Outcome::new(change(opened.scene)).of(match opened.kind {
        FileKind::Document => Document::Saved(absolute(path), Some(opened.stamp)),
        _ => Document::Model(absolute(path)),
    }))
}

fn open_sample(folder: &Path, options: &OpenOptions) -> Result<Outcome> {
    let path = folder.join("sample.glb");
    if std::fs::read(&path).ok().as_deref() != Some(SAMPLE) {
        write_creating_folder(&path, SAMPLE)?;
    }
    Ok(open(&path, options, Change::Open)?.of(Document::Sample))
}

fn save(path: &Path, with_assets: bool, inputs: &Inputs) -> Result<Outcome> {
    let real = |path: &Path| path.canonicalize().ok();
    if inputs.document.saved_as().is_some_and(|own| real(own) == real(path)) {
        guard_document(inputs)?;
    }
    let (change, stamp) = match with_assets {
        true => formats::save_with_assets(inputs.scene, path).map(|(scene, stamp)| (Change::Repoint(scene), stamp))?,
        false => (Change::Save, formats::save(inputs.scene, path)?),
    };
    Ok(Outcome::new(change).of(Document::Saved(absolute(path), Some(stamp))))
}

fn export(path: &Path, inputs: &Inputs) -> Result<Outcome> {
    // Exporting over a source saves the document too.
    if formats::is_source(inputs.scene, path) {
        guard_document(inputs)?;
    }
    let mut options = ExportOptions::default();
    options.keep_indices = inputs.permissions.keep_indices;
    options.accept_loss = inputs.permissions.accept_loss;
    options.overwrite_changed = inputs.permissions.overwrite_changed;
    options.document = inputs.document.saved_as().map(Path::to_owned);
    let exported = formats::export(inputs.scene, path, &options)?;
    let rebased = exported.rebased.is_some();
    let outcome = Outcome::new(exported.rebased.map_or(Change::None, Change::Rebase));
    let outcome = outcome.saying(format!("Exported {}", file_name(path))).with_details(exported.report.lines());
    Ok(match (options.document, rebased) {
        (_, false) => outcome,
        (Some(document), true) => outcome.of(Document::Saved(document, exported.document_stamp)),
        (None, true) => outcome.of(Document::Model(absolute(path))),
    })
}

fn guard_document(inputs: &Inputs) -> Result<(), Error> {
    let in_danger = inputs.document.changed_on_disk() && !inputs.permissions.overwrite_changed;
    match inputs.document.saved_as().filter(|_| in_danger) {
        Some(path) => Err(Error { file: path.to_owned(), kind: ErrorKind::ChangedOnDisk }),
        None => Ok(()),
    }
}
