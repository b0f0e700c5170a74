//! Draws the editor's views into textures, which the panels show.

use std::collections::BTreeMap;

use anyhow::Result;
use egui::TextureId;
use maquette_editor::ViewId;
use maquette_renderer::{Frame, Gpu};
use maquette_scene::Pixels;
use wgpu::FilterMode::Nearest;

use super::software::BackgroundRenderer;
use super::view_set::{Reports, ViewSet};
use crate::workbench::Waker;

pub(super) enum ViewportRenderer {
    /// Draws on the window's device and thread.
    Direct(Box<DirectRenderer>),
    /// Draws on a device and a thread of its own.
    Background(Box<BackgroundRenderer>),
}

impl ViewportRenderer {
    pub(super) fn new(gpu: &Gpu, egui: &egui::Context, waker: Waker) -> Result<Self> {
        let has_own_device = match std::env::var("MAQUETTE_SCENE_DEVICE").as_deref() {
            Ok("own") => true,
            Ok("shared") => false,
            _ => gpu.is_software(),
        };
        Ok(if has_own_device {
            Self::Background(Box::new(BackgroundRenderer::new(egui, waker)?))
        } else {
            Self::Direct(Box::new(DirectRenderer::new(gpu)))
        })
    }

    /// The texture of each view that has a picture.
    pub(super) fn textures(&self) -> BTreeMap<ViewId, TextureId> {
        match self {
            Self::Direct(direct) => direct.textures.clone(),
            Self::Background(background) => background.textures(),
        }
    }

    pub(super) fn gpu(&self) -> &Gpu {
        match self {
            Self::Direct(direct) => &direct.gpu,
            Self::Background(background) => background.gpu(),
        }
    }

    /// Brings the pictures up to date. There are no reports while they are being drawn in the background.
    pub(super) fn draw(&mut self, frames: &[(ViewId, Frame)], panels: &mut egui_wgpu::Renderer) -> Reports {
        match self {
            Self::Direct(direct) => direct.draw(frames, panels),
            Self::Background(background) => background.start(frames),
        }
    }

    /// Whether pictures are on their way.
    pub(super) fn is_drawing(&self) -> bool {
        matches!(self, Self::Background(background) if background.is_drawing())
    }

    /// Takes in the pictures that have been finished meanwhile. Returns whether there were any.
    pub(super) fn collect(&mut self) -> Result<bool> {
        match self {
            Self::Direct(_) => Ok(false),
            Self::Background(background) => background.collect(),
        }
    }

    pub(super) fn read_pixels(&self, id: ViewId) -> Result<Pixels> {
        match self {
            Self::Direct(direct) => direct.views.read_pixels(id),
            Self::Background(background) => background.read_pixels(id),
        }
    }
}

/// Gives the views' textures to egui as they are, with no copy.
pub(super) struct DirectRenderer {
    gpu: Gpu,
    views: ViewSet,
    textures: BTreeMap<ViewId, TextureId>,
    /// The textures of views that have closed. The panels' shapes may name them for one more frame.
    retired: Vec<TextureId>,
}

impl DirectRenderer {
    fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), views: ViewSet::new(gpu), textures: BTreeMap::new(), retired: Vec::new() }
    }

    fn draw(&mut self, frames: &[(ViewId, Frame)], panels: &mut egui_wgpu::Renderer) -> Reports {
        self.retired.drain(..).for_each(|texture| panels.free_texture(&texture));
        self.views.follow(frames);
        let reports = self.views.draw();
        let closed = self.textures.extract_if(.., |&id, _| self.views.get(id).is_none());
        self.retired.extend(closed.map(|(_, texture)| texture));
        let device = &self.gpu.device;
        for (id, report) in &reports {
            let Some(view) = self.views.get(*id) else { continue };
            match self.textures.get(id) {
                None => {
                    self.textures.insert(*id, panels.register_native_texture(device, view.texture(), Nearest));
                }
                Some(&texture) if report.resized => {
                    panels.update_egui_texture_from_wgpu_texture(device, view.texture(), Nearest, texture);
                }
                Some(_) => {}
            }
        }
        reports
    }
}
