//! Copies a finished picture back from the GPU.

use half::f16;
use maquette_scene::Pixels;

use crate::{Gpu, GpuError, HdrPixels};

/// Reads an `Rgba8Unorm` texture.
pub(crate) fn read_pixels(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Pixels, GpuError> {
    Ok(Pixels { width: texture.width(), height: texture.height(), rgba: read_bytes(gpu, texture, 4)? })
}

/// Reads an `Rgba16Float` texture.
pub(crate) fn read_hdr_pixels(gpu: &Gpu, texture: &wgpu::Texture) -> Result<HdrPixels, GpuError> {
    let bytes = read_bytes(gpu, texture, 8)?;
    let rgba = bytes.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f32()).collect();
    Ok(HdrPixels { width: texture.width(), height: texture.height(), rgba })
}

/// Reads a texture in bands, each within the device's buffer limit.
fn read_bytes(gpu: &Gpu, texture: &wgpu::Texture, pixel_bytes: u32) -> Result<Vec<u8>, GpuError> {
    let (width, height) = (texture.width(), texture.height());
    let row_bytes = width * pixel_bytes;
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band_rows = (gpu.device.limits().max_buffer_size.min(1 << 26) as u32 / stride).max(1);
    let mut rgba = Vec::with_capacity(row_bytes as usize * height as usize);
    for top in (0..height).step_by(band_rows as usize) {
        let band = wgpu::Extent3d { width, height: band_rows.min(height - top), depth_or_array_layers: 1 };
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture readback"),
            size: u64::from(stride * band.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let source =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, band);
        gpu.queue.submit([encoder.finish()]);

        // Another thread's poll may be the one that finishes the mapping, so wait for the callback too.
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        gpu.wait()?;
        mapped.recv().ok();
        let bytes = buffer.get_mapped_range(..).map_err(|error| GpuError::Lost(error.to_string()))?;
        bytes.chunks(stride as usize).for_each(|row| rgba.extend_from_slice(&row[..row_bytes as usize]));
    }
    Ok(rgba)
}
