//! Which of the processor's instructions are used.

use std::sync::LazyLock;

use rten_simd::SimdOp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(target_arch = "x86_64")]
    AvxVnni,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// WebAssembly's in a page. Natively, whatever `rten` finds, such as NEON.
    Other,
}

/// `HARE_INSTRUCTIONS=avx2` holds a newer processor back, to time the kernels of an older one.
static CHOSEN: LazyLock<Instructions> = LazyLock::new(|| {
    let available = Instructions::available();
    let asked = std::env::var("HARE_INSTRUCTIONS").unwrap_or_default();
    let named = available.iter().find(|instructions| format!("{instructions:?}").eq_ignore_ascii_case(&asked));
    *named.unwrap_or(&available[0])
});

impl Instructions {
    pub fn chosen() -> Self {
        *CHOSEN
    }

    /// The fastest first. The kernels' safety rests on no other being used.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        if rten_simd::isa::Avx2Isa::new().is_some() {
            let has_avx512_vnni = rten_simd::isa::Avx512Isa::new().is_some() && is_x86_feature_detected!("avx512vnni");
            let newer = [(Self::Avx512Vnni, has_avx512_vnni), (Self::AvxVnni, is_x86_feature_detected!("avxvnni"))];
            let newer = newer.into_iter().filter_map(|(instructions, is_there)| is_there.then_some(instructions));
            return newer.chain([Self::Avx2, Self::Other]).collect();
        }
        vec![Self::Other]
    }

    pub fn run<Op: SimdOp>(self, op: Op) -> Op::Output {
        #[cfg(target_arch = "x86_64")]
        if matches!(self, Self::AvxVnni | Self::Avx2)
            && let Some(isa) = rten_simd::isa::Avx2Isa::new()
        {
            #[target_feature(enable = "avx2,fma,f16c")]
            fn with_avx2<Op: SimdOp>(op: Op, isa: rten_simd::isa::Avx2Isa) -> Op::Output {
                op.eval(isa)
            }
            // SAFETY: `isa` exists only where the processor has these features.
            return unsafe { with_avx2(op, isa) };
        }
        op.dispatch()
    }
}
