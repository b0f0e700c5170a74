//! What passes between a colour field that wants a colour from the viewport, and the viewport.

use egui::{Context, Id};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) struct Eyedropper {
    /// The colour field that asked.
    field: Id,
    /// The sRGB colour that was clicked.
    sampled: Option<[u8; 3]>,
}

impl Eyedropper {
    fn id() -> Id {
        Id::unique("eyedropper state")
    }

    fn load(ctx: &Context) -> Option<Self> {
        ctx.data(|data| data.get_temp(Self::id()))
    }

    pub(super) fn start(ctx: &Context, field: Id) {
        ctx.data_mut(|data| data.insert_temp(Self::id(), Self { field, sampled: None }));
    }

    /// Whether it waits for a click.
    pub(in crate::ui) fn is_active(ctx: &Context) -> bool {
        Self::load(ctx).is_some_and(|state| state.sampled.is_none())
    }

    /// Hands the field a colour, or with `None` gives up.
    pub(in crate::ui) fn finish(ctx: &Context, sampled: Option<[u8; 3]>) {
        match Self::load(ctx).filter(|_| sampled.is_some()) {
            Some(state) => drop(ctx.data_mut(|data| data.insert_temp(Self::id(), Self { sampled, ..state }))),
            None => ctx.data_mut(|data| data.remove::<Self>(Self::id())),
        }
    }

    /// The colour that was sampled for a field, once.
    pub(super) fn take(ctx: &Context, field: Id) -> Option<[u8; 3]> {
        let sampled = Self::load(ctx).filter(|state| state.field == field)?.sampled?;
        Self::finish(ctx, None);
        Some(sampled)
    }
}
