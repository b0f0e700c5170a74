mod scenes;
mod settling;
mod sliding;
