// Draws the depth of shadow casters.

import package::common::material::{base_color, is_cut_out};
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};

// The fragment stage is used only for cut-out materials, and with a section box.
@fragment
fn fragment(in: Varyings) {
    if is_cut_out(in.position, base_color(in).a, 0.5) {
        discard;
    }
}
