//! Choosing an adapter and opening a device that the renderer and the user interface share.

use std::sync::{Arc, OnceLock};

const INSTALL_HINT: &str = if cfg!(target_os = "linux") {
    "Install your graphics card's Vulkan driver, or Mesa's, which also draws in software \
     (Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)"
} else {
    "Install the current driver for your graphics card"
};

/// The allocator's block size on a software adapter. There a block is the process's own memory, and whatever part of it
/// was once used stays resident.
const SMALL_BLOCKS: wgpu::MemoryHints =
    wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 };

/// Why nothing can be drawn. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    #[error("no graphics adapter was found{}. {INSTALL_HINT}", backend_note())]
    NoAdapter,
    #[error("the window cannot be drawn to: {0}{note}. {INSTALL_HINT}", note = backend_note())]
    Surface(#[from] wgpu::CreateSurfaceError),
    #[error("the graphics adapter {adapter} cannot be used: {cause}. {INSTALL_HINT}")]
    Unusable { adapter: String, cause: String },
    #[error("the graphics device stopped working: {0}")]
    Lost(String),
    #[error("a picture of {width}x{height} is too large: this graphics adapter draws at most {limit} pixels a side")]
    TooLarge { width: u32, height: u32, limit: u32 },
}

fn backend_note() -> String {
    std::env::var("WGPU_BACKEND").map(|names| format!(" (WGPU_BACKEND is \"{names}\")")).unwrap_or_default()
}

/// An open graphics device. Clones share it, on any thread.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(crate) device_type: wgpu::DeviceType,
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the best adapter, with no window. `WGPU_BACKEND` and `WGPU_POWER_PREF` are honoured.
    pub fn headless() -> Result<Self, GpuError> {
        Self::headless_within(|limits| limits)
    }

    /// Like [`Gpu::headless`], with the adapter's limits lowered by `restrict`.
    pub fn headless_within(restrict: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self, GpuError> {
        Self::open(&instance(), None, restrict)
    }

    /// Opens the best adapter that can draw to `window`. The surface is not yet configured.
    pub fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
    ) -> Result<(Self, wgpu::Surface<'static>), GpuError> {
        let instance = instance();
        let surface = instance.create_surface(window)?;
        Ok((Self::open(&instance, Some(&surface), |limits| limits)?, surface))
    }

    fn open(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface>,
        restrict: impl FnOnce(wgpu::Limits) -> wgpu::Limits,
    ) -> Result<Self, GpuError> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)?;
        let optional_features = wgpu::Features::INDIRECT_FIRST_INSTANCE | wgpu::Features::POLYGON_MODE_LINE;
        let device_type = adapter.get_info().device_type;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("maquette"),
            required_features: adapter.features() & optional_features,
            required_limits: restrict(adapter.limits()),
            memory_hints: if device_type == wgpu::DeviceType::Cpu { SMALL_BLOCKS } else { Default::default() },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Unusable { adapter: adapter.get_info().name, cause: error.to_string() })?;
        let gpu = Self { device_type, adapter, device, queue, failure: Arc::default() };
        gpu.record_failures();
        Ok(gpu)
    }

    /// Keeps the first error for [`Gpu::lost`]. wgpu's own answer to an error is a panic, which would take unsaved work
    /// with it.
    fn record_failures(&self) {
        let failure = self.failure.clone();
        self.device.set_device_lost_callback(move |reason, message| {
            failure.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
        let failure = self.failure.clone();
        self.device.on_uncaptured_error(Arc::new(move |error| {
            failure.get_or_init(|| error.to_string());
        }));
    }

    /// The adapter's name and backend, for people.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    /// Whether the processor does the drawing.
    pub fn is_software(&self) -> bool {
        self.device_type == wgpu::DeviceType::Cpu
    }

    /// Why the device stopped working, if it has: it was lost, ran out of memory or refused a command.
    /// To recover, make a new `Gpu` and a new renderer.
    pub fn lost(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// Blocks until everything submitted has been drawn.
    pub fn wait(&self) -> Result<(), GpuError> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        match self.lost() {
            Some(cause) => Err(GpuError::Lost(cause.to_owned())),
            None => waited.map(drop).map_err(|error| GpuError::Lost(error.to_string())),
        }
    }
}

fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Only our culling shader writes indirect draws, and checking them costs time for each one in every frame.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor.with_env())
}
