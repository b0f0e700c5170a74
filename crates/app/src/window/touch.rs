//! A pen or a first finger acts as the mouse with its left button. Some systems report a tablet only in this way.

use winit::event::{ElementState, MouseButton, Touch, TouchPhase, WindowEvent};

/// The touch that is followed, while it is down.
#[derive(Default)]
pub(super) struct Finger(Option<u64>);

impl Finger {
    pub(super) fn is_down(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn mouse_events(&mut self, touch: &Touch) -> Vec<WindowEvent> {
        let Touch { device_id, location: position, phase, id, .. } = *touch;
        if phase == TouchPhase::Started {
            self.0.get_or_insert(id);
        }
        if self.0 != Some(id) {
            return Vec::new();
        }
        let moved = WindowEvent::CursorMoved { device_id, position };
        let button = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Left };
        match phase {
            TouchPhase::Started => vec![moved, button(ElementState::Pressed)],
            TouchPhase::Moved => vec![moved],
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.0 = None;
                vec![moved, button(ElementState::Released)]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    #[test]
    fn only_the_first_finger_presses_and_the_next_follows_once_it_is_lifted() {
        use ElementState::{Pressed, Released};
        use TouchPhase::{Ended, Moved, Started};
        let mut finger = Finger::default();
        let mut button_after = |(id, phase)| {
            let touch = Touch { device_id: DeviceId::dummy(), phase, location: (1.0, 2.0).into(), force: None, id };
            finger.mouse_events(&touch).into_iter().find_map(|event| match event {
                WindowEvent::MouseInput { state, .. } => Some(state),
                _ => None,
            })
        };
        let touches = [(7, Started), (8, Started), (7, Moved), (8, Ended), (7, Ended), (9, Started)];
        assert_eq!(touches.map(&mut button_after), [Some(Pressed), None, None, None, Some(Released), Some(Pressed)]);
    }
}
