//! Seeded randomness, so that a render repeats to the bit.

/// A 64-bit linear congruential generator (Knuth's MMIX constants), of which only the high bits are used.
#[derive(Clone, Copy, Default)]
pub struct Random(u64);

impl Random {
    pub const fn new(seed: u64) -> Random {
        Random(seed)
    }

    /// With seed 0 it is `Random::new(user)`.
    pub fn of_user(user: u64, seed: u32) -> Random {
        Random(user.wrapping_add(u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    /// Uniform between -1 and 1.
    #[inline(always)]
    pub fn bipolar(&mut self) -> f32 {
        self.bits().cast_signed() as f32 * BIPOLAR_PER_UNIT
    }

    /// Two coarser values for the price of one.
    #[inline(always)]
    pub fn bipolar_pair(&mut self) -> [f32; 2] {
        let bits = self.bits();
        [bits >> 16, bits].map(|half| f32::from(half as i16) / 32_768.0)
    }
}

/// Between -1 and 1, and unrelated to the value at any other place or seed (the finaliser of SplitMix64).
pub fn scrambled(seed: u32, place: u32) -> f32 {
    let mut bits = (u64::from(seed) << 32 | u64::from(place)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 32) as i32 as f32 * BIPOLAR_PER_UNIT
}

/// Scales a signed 32-bit word to between -1 and 1.
pub const BIPOLAR_PER_UNIT: f32 = 1.0 / 2_147_483_648.0;
