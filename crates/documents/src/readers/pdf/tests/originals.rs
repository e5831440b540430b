use super::*;
use crate::original::Original;
use crate::tile::Tile;

#[test]
fn a_tile_shows_its_part_of_the_page_as_a_viewer_crops_and_turns_it() {
    let extras = Extras { page: "/CropBox [10 20 500 750] /Rotate 90", ..Extras::default() };
    let original = Original::open(extras.pdf(&["1 0 0 rg 50 700 1 1 re f".to_owned()])).unwrap();
    assert_eq!(original.sizes(), [[730.0, 490.0]]);
    let tile = Tile { page: 1, scale: 2.0, left: 1359, top: 80, width: 4, height: 1 };
    let (white, red) = ([255; 4], [255, 0, 0, 255]);
    assert_eq!(original.draw(tile).unwrap(), [white, red, red, white].concat());
    assert_eq!(original.draw(Tile { page: 2, ..tile }), Err(Refusal::NoSuchPage));
}

#[test]
fn a_pages_words_are_found_though_its_document_lacks_its_head_and_has_other_hyphens() {
    let page = at(50, 780, "The walk") + &lines(50, 700, &["The walk was well-", "known to all of us."]).concat();
    let text = "The walk was wellknown, unlike it.";
    let boxes = Original::open(pdf(&[page])).unwrap().word_boxes(1, text).unwrap();
    let placed = boxes.iter().map(|word| (&text[word.range.start as usize..word.range.end as usize], word.bounds[1]));
    let expected = [("The", 92.0), ("walk", 92.0), ("was", 92.0), ("well", 92.0), ("known,", 104.0)];
    assert_eq!(placed.collect::<Vec<_>>(), expected);
}

#[test]
fn pages_have_the_labels_that_a_viewer_gives_them() {
    let labels = |styles: &str| {
        let catalog = &format!("/PageLabels << /Kids [<< /Nums [{styles}] >>] >>");
        prose(Extras { catalog, ..Extras::default() }.pdf(&vec![at(50, 400, "Text."); 4])).unwrap().page_labels
    };
    assert_eq!(labels("0 << /P (Cover) >> 1 << /S /r /St 4 >> 3 << /S /A /P (App-) >>"), ["Cover", "iv", "v", "App-A"]);
    assert_eq!(labels("0 << /S /D >> 3 << /S /D >>"), ["1 (1 of 4)", "2", "3", "1 (4 of 4)"]);
    assert!(labels("0 << /S /D >>").is_empty());
}
