//! Where each page lies in the column of all of them. Pages are counted from 1, and distances are in CSS pixels.

use std::ops::RangeInclusive;

use hare_documents::tile::Tile;

/// Around each page.
const GAP: f64 = 12.0;
/// Pixels to a point, at which a page is about as wide as a comfortable column of text.
const LARGEST_FIT: f64 = 1.6;
/// Firefox scrolls through no more.
const TALLEST_COLUMN: f64 = 16e6;
/// In the screen's own pixels. What is drawn of a page is cut at multiples of this, so that scrolling seldom changes it.
const TILE_STEP: f64 = 2048.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(PartialEq)]
pub struct Layout {
    /// Pixels to a point.
    pub scale: f64,
    pages: Vec<Area>,
    pub width: f64,
    pub height: f64,
}

impl Layout {
    /// At a `zoom` of 1, a page of the median width fills the `room`. Pages start on whole pixels, to be sharp.
    pub fn new(sizes: &[[f32; 2]], room: f64, zoom: f64) -> Self {
        let mut widths: Vec<u32> = sizes.iter().map(|size| size[0] as u32).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() / 2).map_or(1.0, |&width| f64::from(width + 1));
        let points: f64 = sizes.iter().map(|size| f64::from(size[1])).sum();
        let fit = ((room - 2.0 * GAP).max(100.0) / usual).min(LARGEST_FIT);
        let scale = (fit * zoom).min(TALLEST_COLUMN / points.max(1.0));
        let mut layout = Self { scale, pages: Vec::new(), width: 0.0, height: GAP };
        for size in sizes {
            let [width, height] = size.map(|points| (f64::from(points) * scale).ceil());
            let left = ((room - width) / 2.0).max(GAP).floor();
            layout.pages.push(Area { left, top: layout.height, width, height });
            layout.width = layout.width.max(left + width + GAP - 1.0);
            layout.height += height + GAP;
        }
        layout
    }

    pub fn page_count(&self) -> u32 {
        self.pages.len() as u32
    }

    pub fn page(&self, page: u32) -> Area {
        self.pages.get(page as usize - 1).copied().unwrap_or_default()
    }

    pub fn page_at(&self, y: f64) -> u32 {
        self.pages.partition_point(|page| page.top - GAP / 2.0 <= y).max(1) as u32
    }

    /// Those in sight, and the next if it soon will be.
    pub fn pages_near(&self, sight: Area) -> RangeInclusive<u32> {
        self.page_at(sight.top)..=self.page_at(sight.top + 1.5 * sight.height)
    }

    /// The part of a page that is in `sight`, or else nearest to it. `density` is the screen's pixels to one of CSS.
    pub fn tile(&self, page: u32, sight: Area, density: f64) -> Tile {
        let own = self.page(page);
        let cut = |start: f64, length: f64, whole: f64| {
            let whole = (whole * density).ceil().max(1.0);
            let first = ((start * density).clamp(0.0, whole - 1.0) / TILE_STEP).floor() * TILE_STEP;
            let end = (((start + length) * density).max(first + 1.0) / TILE_STEP).ceil() * TILE_STEP;
            (first as u32, (end.min(whole) - first) as u16)
        };
        let (left, width) = cut(sight.left - own.left, sight.width, own.width);
        let (top, height) = cut(sight.top - own.top, sight.height, own.height);
        Tile { page, scale: (self.scale * density) as f32, left, top, width, height }
    }
}
