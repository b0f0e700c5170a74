// Only cut-out materials have a fragment stage.
@fragment
fn fragment(in: Varyings) {
    if is_cut_out(base_color(in).a, 0.5) {
        discard;
    }
}
