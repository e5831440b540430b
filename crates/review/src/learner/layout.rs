//! Where a unit stands in its document, and how long it is. The parties come first and the signatures last, so these
//! are learnt like terms.

/// How many values each kind of cue can take.
const STEPS: usize = 16;
const KINDS: usize = 5;
pub const CUE_COUNT: usize = KINDS * STEPS;
/// In a unit's vector, whose length is about 1.
pub const CUE_VALUE: f32 = 0.04;

/// One of each kind, all below [`CUE_COUNT`].
pub type Cues = [u8; KINDS];

/// For the unit at `place` among a document's `units`. Each place is told twice, finely and coarsely.
pub fn cues(place: usize, units: usize, words: usize) -> Cues {
    let from_start = (place + 1).ilog2() as usize;
    let tenth = 10 * place / units;
    let steps = [from_start, from_start.div_ceil(2), tenth, (tenth + 1) / 3, (words + 1).ilog2() as usize];
    std::array::from_fn(|kind| (kind * STEPS + steps[kind].min(STEPS - 1)) as u8)
}
