//! Small pictures of scenes built here, checked at chosen pixels. They need an adapter; Mesa's software one will do.

mod aids;
mod deforming;
mod effects;
mod geometry;
mod lighting;
mod materials;
mod scale;
mod shadows;
mod shapes;
mod stage;
mod traced;
mod updates;
mod views;
