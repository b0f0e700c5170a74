//! Links each shader in `src/shaders/passes` with the modules that it imports, into one WGSL file in `OUT_DIR`.

use std::error::Error;

use wesl::{ManglerKind, Wesl};

const SHADERS: &str = "src/shaders";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADERS}");
    let mut linker = Wesl::new(SHADERS);
    // Pipelines find overrides and imported entry points by name, so nothing is renamed or stripped.
    linker.set_mangler(ManglerKind::None).use_stripping(false);
    for entry in std::fs::read_dir(format!("{SHADERS}/passes"))? {
        let path = entry?.path();
        let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".wesl")) else { continue };
        linker.build_artifact(&format!("package::passes::{name}").parse()?, name);
    }
    Ok(())
}
