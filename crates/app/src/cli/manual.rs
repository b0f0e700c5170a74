//! One manual page that covers every subcommand, made from the same text as `--help`.

use std::io::{self, Write};

use clap_mangen::Man;

pub(super) fn write(mut root: clap::Command, out: &mut dyn Write) -> io::Result<()> {
    root = root.disable_help_subcommand(true);
    root.build();
    let page = Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for command in root.get_subcommands() {
        writeln!(out, ".SH \"MAQUETTE {}\"", command.get_name().to_uppercase())?;
        let page = Man::new(command.clone());
        let mut roff = Vec::new();
        page.render_synopsis_section(&mut roff)?;
        page.render_description_section(&mut roff)?;
        page.render_options_section(&mut roff)?;
        // A subcommand's sections become paragraphs under its own heading.
        for line in String::from_utf8_lossy(&roff).lines() {
            writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    page.render_version_section(out)
}
