//! Prints log records and timings to standard error, when the environment asks for them.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

/// Installs the subscriber. `MAQUETTE_LOG` is a filter such as `warn` or `wgpu_hal=debug`, and `MAQUETTE_TIMINGS` turns
/// on the spans of the target `timing`.
pub(crate) fn install() {
    let mut filter: Targets = std::env::var("MAQUETTE_LOG").ok().and_then(|text| text.parse().ok()).unwrap_or_default();
    if std::env::var_os("MAQUETTE_TIMINGS").is_some() {
        filter = filter.with_target("timing", Level::DEBUG);
    }
    let printer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry().with(printer).with(filter).init();
}
