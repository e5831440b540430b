//! The kernels of x86-64. Each is made only for instructions that `Instructions::available` found.

use std::arch::x86_64::*;

use super::panels::{Lanes, Panels};
use super::rounding::RoundedRows;
use super::{Layer, Product};

macro_rules! kernel {
    ($name:ident, $features:literal, $lanes:ty, $words:literal words of $rows:literal rows by $vectors:literal vectors) => {
        pub struct $name(Panels<{ $vectors * size_of::<$lanes>() / size_of::<u32>() }>);

        impl $name {
            pub(super) fn new(layer: Layer) -> Self {
                Self(Panels::new(layer, $words))
            }

            #[target_feature(enable = $features)]
            fn multiply(&self, rows: &RoundedRows, out: &mut [f32]) {
                // SAFETY: these features are those of the lanes.
                unsafe { self.0.apply::<$lanes, $words, $rows, $vectors>(rows, out) }
            }
        }

        impl Product for $name {
            fn apply(&self, rows: &RoundedRows, out: &mut [f32]) {
                // SAFETY: see the top of the file.
                unsafe { self.multiply(rows, out) }
            }
        }
    };
}

kernel!(Avx512Vnni, "avx512f,avx512bw,avx512vl,avx512vnni", Vnni512, 1 words of 6 rows by 4 vectors);
kernel!(AvxVnni, "avx2,avxvnni", Vnni256, 1 words of 6 rows by 2 vectors);
kernel!(Avx512, "avx512f,avx512bw,avx512vl", Plain512, 2 words of 4 rows by 4 vectors);
kernel!(Avx2, "avx2", Plain256, 2 words of 3 rows by 2 vectors);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Vnni512(__m512i);

impl Lanes<1> for Vnni512 {
    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn add_products(self, [levels]: [Self; 1], [weights]: [Self; 1]) -> Self {
        Self(unsafe { _mm512_dpbusd_epi32(self.0, levels.0, weights.0) })
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Vnni256(__m256i);

impl Lanes<1> for Vnni256 {
    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn add_products(self, [levels]: [Self; 1], [weights]: [Self; 1]) -> Self {
        Self(unsafe { _mm256_dpbusd_avx_epi32(self.0, levels.0, weights.0) })
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Plain256(__m256i);

impl Lanes<2> for Plain256 {
    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn add_products(self, levels: [Self; 2], weights: [Self; 2]) -> Self {
        unsafe {
            let first = _mm256_maddubs_epi16(levels[0].0, weights[0].0);
            let fours = _mm256_add_epi16(first, _mm256_maddubs_epi16(levels[1].0, weights[1].0));
            Self(_mm256_add_epi32(self.0, _mm256_madd_epi16(fours, _mm256_set1_epi16(1))))
        }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Plain512(__m512i);

impl Lanes<2> for Plain512 {
    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn add_products(self, levels: [Self; 2], weights: [Self; 2]) -> Self {
        unsafe {
            let first = _mm512_maddubs_epi16(levels[0].0, weights[0].0);
            let fours = _mm512_add_epi16(first, _mm512_maddubs_epi16(levels[1].0, weights[1].0));
            Self(_mm512_add_epi32(self.0, _mm512_madd_epi16(fours, _mm512_set1_epi16(1))))
        }
    }
}
