//! A part of a page to be drawn.

use serde::{Deserialize, Serialize};

/// Its place and its size are in pixels, from the top left corner of the page as a viewer crops and turns it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// From 1.
    pub page: u32,
    /// Pixels to a point.
    pub scale: f32,
    pub left: u32,
    pub top: u32,
    pub width: u16,
    pub height: u16,
}
