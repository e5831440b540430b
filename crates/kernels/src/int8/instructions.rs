//! Which of the processor's instructions multiply whole numbers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512Vnni,
    #[cfg(target_arch = "x86_64")]
    AvxVnni,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// WebAssembly's in a page. Natively, whatever `rten` finds, such as NEON.
    Other,
}

impl Instructions {
    /// The fastest first. The kernels' safety rests on no other being used.
    #[cfg(target_arch = "x86_64")]
    pub fn available() -> Vec<Self> {
        let has_avx2 = is_x86_feature_detected!("avx2");
        let has_avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
        let all = [
            (Self::Avx512Vnni, has_avx512 && is_x86_feature_detected!("avx512vnni")),
            (Self::AvxVnni, has_avx2 && is_x86_feature_detected!("avxvnni")),
            (Self::Avx512, has_avx512),
            (Self::Avx2, has_avx2),
            (Self::Other, true),
        ];
        all.into_iter().filter_map(|(instructions, is_there)| is_there.then_some(instructions)).collect()
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn available() -> Vec<Self> {
        vec![Self::Other]
    }
}
