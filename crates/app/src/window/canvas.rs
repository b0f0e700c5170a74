//! Where the scene is drawn. Either way it ends in a texture, which the panels show.

use anyhow::Result;
use maquette_renderer::{Frame, Gpu, Renderer, Report};
use maquette_scene::Pixels;
use wgpu::FilterMode::Nearest;

use super::easel::Easel;
use crate::workbench::Waker;

pub(super) enum Canvas {
    /// On the window's device.
    Shared {
        gpu: Gpu,
        renderer: Box<Renderer>,
        texture: egui::TextureId,
    },
    Apart(Box<Easel>),
}

impl Canvas {
    pub(super) fn new(gpu: &Gpu, panels: &mut egui_wgpu::Renderer, egui: &egui::Context, waker: Waker) -> Result<Self> {
        let is_apart = match std::env::var("MAQUETTE_SCENE_DEVICE").as_deref() {
            Ok("own") => true,
            Ok("shared") => false,
            _ => gpu.is_software(),
        };
        if is_apart {
            return Ok(Self::Apart(Box::new(Easel::new(egui, waker)?)));
        }
        let renderer = Box::new(Renderer::new(gpu));
        let texture = panels.register_native_texture(&gpu.device, renderer.view(), Nearest);
        Ok(Self::Shared { gpu: gpu.clone(), renderer, texture })
    }

    pub(super) fn texture(&self) -> egui::TextureId {
        match self {
            Self::Shared { texture, .. } => *texture,
            Self::Apart(easel) => easel.texture(),
        }
    }

    pub(super) fn gpu(&self) -> &Gpu {
        match self {
            Self::Shared { gpu, .. } => gpu,
            Self::Apart(easel) => easel.gpu(),
        }
    }

    /// `None` while there is no news of the picture.
    pub(super) fn draw(&mut self, frame: &Frame, panels: &mut egui_wgpu::Renderer) -> Option<Report> {
        match self {
            Self::Apart(easel) => easel.start(frame),
            Self::Shared { gpu, renderer, texture } => {
                let report = renderer.render(frame);
                if report.resized {
                    panels.update_egui_texture_from_wgpu_texture(&gpu.device, renderer.view(), Nearest, *texture);
                }
                Some(report)
            }
        }
    }

    /// Whether a picture is on its way.
    pub(super) fn is_drawing(&self) -> bool {
        matches!(self, Self::Apart(easel) if easel.is_drawing())
    }

    /// Takes in a picture that has been finished meanwhile. Returns whether there was one.
    pub(super) fn collect(&mut self) -> Result<bool> {
        match self {
            Self::Shared { .. } => Ok(false),
            Self::Apart(easel) => easel.collect(),
        }
    }

    pub(super) fn read_pixels(&self) -> Result<Pixels> {
        Ok(match self {
            Self::Shared { renderer, .. } => renderer.read_pixels()?,
            Self::Apart(easel) => easel.read_pixels()?,
        })
    }
}
