//! A scene, a camera and a renderer. By default the view is from +Z, 64 pixels and 4 metres square, over magenta.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, DVec4};
use maquette_geom::{Camera, Color, DrawList, Projection, Shading};
use maquette_renderer::{Background, Environment, Frame, Gpu, Highlights, Quality, Renderer, Report, Settings};
use maquette_scene::*;

pub(crate) type Rgb = [u8; 3];

pub(crate) const BEHIND: Rgb = [255, 0, 255];
pub(crate) const RED: Rgb = [255, 0, 0];
pub(crate) const GREEN: Rgb = [0, 255, 0];
pub(crate) const BLUE: Rgb = [0, 0, 255];
pub(crate) const WHITE: Rgb = [255; 3];

pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

pub(crate) struct Stage {
    pub(crate) scene: Scene,
    pub(crate) camera: Camera,
    pub(crate) pixels_per_point: f32,
    pub(crate) settings: Settings,
    pub(crate) shapes: DrawList,
    pub(crate) selected: Vec<NodeId>,
    pub(crate) hovered: Option<NodeId>,
    pub(crate) renderer: Renderer,
}

impl Stage {
    pub(crate) fn new(shading: Shading) -> Self {
        Self::on(&GPU, shading)
    }

    pub(crate) fn on(gpu: &Gpu, shading: Shading) -> Self {
        let background = Background::Solid(Color::hex(0xff00ff));
        let mut settings = Settings::default();
        (settings.shading, settings.background, settings.quality) = (shading, background, Quality::Low);
        Self {
            scene: Scene::new(),
            camera: Camera::look_at(
                DVec3::Z * 10.0,
                DVec3::ZERO,
                Projection::Orthographic { height: 4.0 },
                DVec2::splat(64.0),
            ),
            pixels_per_point: 1.0,
            settings,
            shapes: DrawList::default(),
            selected: Vec::new(),
            hovered: None,
            renderer: Renderer::new(gpu),
        }
    }

    /// Lit by nothing but the scene's own lights.
    pub(crate) fn dark() -> Self {
        let mut stage = Self::new(Shading::Lit);
        stage.settings.environment_intensity = 0.0;
        stage
    }

    /// Lit by the same luminance from all round.
    pub(crate) fn furnace(luminance: f32) -> Self {
        let mut stage = Self::new(Shading::Lit);
        stage.settings.environment = Environment::from_equirectangular(1, 1, &[luminance; 3]);
        stage
    }

    pub(crate) fn look(&mut self, eye: DVec3, target: DVec3) {
        self.camera = Camera::look_at(eye, target, Projection::Perspective { fov_y: 0.8 }, self.camera.viewport);
    }

    /// Places an asset, and returns its nodes.
    pub(crate) fn import(&mut self, mut asset: Asset) -> Vec<NodeId> {
        let roots = (0..).zip(&asset.nodes).filter(|(_, node)| node.parent.is_none()).map(|(index, _)| index).collect();
        asset.scenes = vec![FileScene { name: None, roots }];
        let asset = self.scene.add_asset(Arc::new(asset));
        let placement = self.scene.add_placement(Key::random(), asset, Scope::Wrapped);
        self.edit(Edit::Insert(self.scene.pristine_nodes(placement).collect()));
        self.scene.placement(placement).node_ids().iter().map(|&(_, id)| id).collect()
    }

    pub(crate) fn add(&mut self, geometry: Geometry, material: Material, transform: Transform) -> NodeId {
        self.import(asset(geometry, material, [transform]))[0]
    }

    pub(crate) fn add_light(
        &mut self,
        kind: LightKind,
        intensity: f64,
        range: Option<f64>,
        transform: Transform,
    ) -> NodeId {
        let light = Some(Arc::new(Light { kind, color: DVec3::ONE, intensity, range }));
        self.import(Asset { nodes: vec![AssetNode { light, transform, ..Default::default() }], ..Default::default() })
            [0]
    }

    pub(crate) fn edit(&mut self, edit: Edit) -> Vec<Edit> {
        self.scene.apply(vec![edit]).unwrap()
    }

    pub(crate) fn with_frame<T>(&mut self, draw: impl FnOnce(&mut Renderer, &Frame) -> T) -> T {
        let highlights = Highlights {
            selected: &self.selected,
            selection_revision: self.selected.iter().map(|id| id.index() as u64).sum(),
            active: self.selected.last().copied(),
            hovered: self.hovered,
        };
        let (scene, draw_list, settings) = (&self.scene, &self.shapes, &self.settings);
        let frame = Frame {
            scene,
            camera: self.camera,
            pixels_per_point: self.pixels_per_point,
            highlights,
            draw_list,
            settings,
        };
        draw(&mut self.renderer, &frame)
    }

    pub(crate) fn picture(&mut self) -> Picture {
        let (pixels, report) = self.with_frame(Renderer::snapshot).unwrap();
        Picture { pixels, report, camera: self.camera }
    }

    /// The picture of a renderer that has seen nothing before.
    pub(crate) fn fresh_picture(&mut self) -> Picture {
        self.renderer = Renderer::new(&GPU);
        self.picture()
    }

    pub(crate) fn centre(&mut self) -> Rgb {
        self.picture().at(0.0, 0.0)
    }
}

pub(crate) struct Picture {
    pub(crate) pixels: Pixels,
    pub(crate) report: Report,
    camera: Camera,
}

impl Picture {
    pub(crate) fn all(&self) -> impl Iterator<Item = Rgb> + '_ {
        self.pixels.rgba.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]])
    }

    pub(crate) fn pixel(&self, x: u32, y: u32) -> Rgb {
        self.all().nth((y * self.pixels.width + x) as usize).unwrap()
    }

    pub(crate) fn alpha_of(&self, point: DVec3) -> u8 {
        let pixel = self.camera.project(point).unwrap().as_uvec2();
        self.pixels.rgba[(pixel.y * self.pixels.width + pixel.x) as usize * 4 + 3]
    }

    pub(crate) fn of(&self, point: DVec3) -> Rgb {
        let pixel = self.camera.project(point).unwrap() * f64::from(self.pixels.width) / self.camera.viewport.x;
        self.pixel(pixel.x as u32, pixel.y as u32)
    }

    /// What is seen at a point of the plane z = 0.
    pub(crate) fn at(&self, x: f64, y: f64) -> Rgb {
        self.of(DVec3::new(x, y, 0.0))
    }

    pub(crate) fn count(&self, color: Rgb) -> usize {
        self.all().filter(|&pixel| gap(pixel, color) <= 12).count()
    }

    /// How many pixels differ by more than `tolerance`.
    pub(crate) fn differences(&self, other: &Self, tolerance: u8) -> usize {
        self.all().zip(other.all()).filter(|&(a, b)| gap(a, b) > tolerance).count()
    }
}

pub(crate) fn gap(a: Rgb, b: Rgb) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[track_caller]
pub(crate) fn assert_near(got: Rgb, expected: Rgb) {
    assert!(gap(got, expected) <= 3, "{got:?}, expected {expected:?}");
}

/// The sRGB code of a linear value.
pub(crate) fn encoded(linear: f64) -> u8 {
    (255.0 * (1.055 * linear.powf(1.0 / 2.4) - 0.055)).round() as u8
}

/// How a grey luminance between 0.08 and 0.8 reaches the screen.
pub(crate) fn tone_mapped(luminance: f64) -> Rgb {
    [encoded(luminance - 0.04); 3]
}

/// One node for each transform, all showing one mesh.
pub(crate) fn asset(geometry: Geometry, material: Material, transforms: impl IntoIterator<Item = Transform>) -> Asset {
    let mesh = Mesh { primitives: vec![Primitive::new(Arc::new(geometry), Some(0))], ..Mesh::default() };
    let nodes = transforms.into_iter().map(|transform| AssetNode { mesh: Some(0), transform, ..Default::default() });
    Asset {
        nodes: nodes.collect(),
        meshes: vec![Arc::new(mesh)],
        materials: vec![Arc::new(material)],
        ..Asset::default()
    }
}

pub(crate) fn shape(shape: Shape) -> Geometry {
    (*shape.mesh().primitives[0].geometry).clone()
}

/// A one-metre square that faces +Z, with the top left of its texture at the top left.
pub(crate) fn card() -> Geometry {
    let mut card = shape(Shape::Plane);
    card.positions.iter_mut().chain(&mut card.normals).for_each(|v| *v = glam::Vec3::new(v.x, -v.z, v.y));
    card
}

pub(crate) fn placed(x: f64, y: f64, z: f64, scale: f64) -> Transform {
    Transform { scale: DVec3::splat(scale), ..Transform::from_translation(DVec3::new(x, y, z)) }
}

pub(crate) fn color(rgb: Rgb, alpha: f64) -> DVec4 {
    (DVec3::from(rgb.map(f64::from)) / 255.0).extend(alpha)
}

/// Purely diffuse.
pub(crate) fn matte(rgb: Rgb) -> Material {
    Material { base_color: color(rgb, 1.0), metallic: 0.0, specular: 0.0, ..Material::default() }
}

/// An unfiltered texture, `width` texels wide.
pub(crate) fn texture(width: u32, texels: &[[u8; 4]]) -> TextureUse {
    let pixels = Pixels { width, height: texels.len() as u32 / width, rgba: texels.concat() };
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    TextureUse { sampler, ..TextureUse::new(Arc::new(Image::from_pixels("test.png", pixels))) }
}

pub(crate) fn with_texture(mut material: Material, slot: TextureSlot, texture: TextureUse) -> Material {
    material.textures.insert(slot, texture);
    material
}
