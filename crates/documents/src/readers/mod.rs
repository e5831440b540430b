//! A reader for each format. None knows the table of readers, or what holds its file.

#[cfg(feature = "heavy")]
pub(crate) mod archive;
#[cfg(feature = "heavy")]
mod bare;
#[cfg(feature = "heavy")]
mod blocks;
#[cfg(feature = "heavy")]
mod field_codes;
#[cfg(feature = "heavy")]
mod formulas;
#[cfg(feature = "heavy")]
pub(crate) mod html;
pub mod joining;
#[cfg(feature = "heavy")]
pub(crate) mod mail;
#[cfg(feature = "heavy")]
mod numerals;
#[cfg(feature = "heavy")]
pub(crate) mod odt;
#[cfg(feature = "heavy")]
mod package;
#[cfg(all(feature = "heavy", not(target_arch = "wasm32")))]
pub(crate) mod parquet;
#[cfg(feature = "heavy")]
pub(crate) mod pdf;
#[cfg(feature = "heavy")]
pub(crate) mod picture;
pub mod references;
#[cfg(feature = "heavy")]
pub(crate) mod rtf;
pub mod scripts;
#[cfg(feature = "heavy")]
mod shadowed;
pub(crate) mod signatures;
pub mod symbols;
pub mod tables;
pub(crate) mod undoings;
#[cfg(feature = "heavy")]
pub(crate) mod word;
#[cfg(feature = "heavy")]
pub(crate) mod workbook;
