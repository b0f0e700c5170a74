// Draws the depth of shadow casters.

import package::common::material::{base_color, is_cut_out};
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};

// Only cut-out materials have a fragment stage.
@fragment
fn fragment(in: Varyings) {
    if is_cut_out(base_color(in).a, 0.5) {
        discard;
    }
}
