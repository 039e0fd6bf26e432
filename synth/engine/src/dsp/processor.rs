//! The two things that we ask of the processor directly.

#![allow(unsafe_code, reason = "the floating-point mode and the cache have no safe interface")]

/// Starts fetching the cell at `at` into the cache. A reverb reads more lines at once than the processor can follow.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch(data: &[f32], at: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in [0, 16] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(data.as_ptr().wrapping_add(at + offset).cast()) };
    }
}

/// Decaying signals reach denormal numbers, which many processors handle a hundred times more slowly.
///
/// Treats denormals as zero on this thread until it is dropped, then gives the host its mode back.
pub struct FlushDenormals(mode::ControlWord);

impl FlushDenormals {
    pub fn start() -> FlushDenormals {
        let before = mode::get();
        if before & mode::FLUSH != mode::FLUSH {
            mode::set(before | mode::FLUSH);
        }
        FlushDenormals(before)
    }
}

impl Drop for FlushDenormals {
    fn drop(&mut self) {
        if self.0 & mode::FLUSH != mode::FLUSH {
            mode::set(self.0);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod mode {
    pub type ControlWord = u32;
    /// MXCSR's flush-to-zero and denormals-are-zero bits.
    pub const FLUSH: ControlWord = 0x8040;

    pub fn get() -> ControlWord {
        let mut word = 0;
        // SAFETY: it stores four bytes into a live local.
        unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn set(word: ControlWord) {
        // SAFETY: the word came from `get`, so no reserved bit is set and no exception is unmasked.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    pub type ControlWord = u64;
    /// FPCR's flush-to-zero bit.
    pub const FLUSH: ControlWord = 1 << 24;

    pub fn get() -> ControlWord {
        let word;
        // SAFETY: it reads a register that user code may read.
        unsafe { std::arch::asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn set(word: ControlWord) {
        // SAFETY: the word came from `get`, so no trap is enabled.
        unsafe { std::arch::asm!("msr fpcr, {}", in(reg) word, options(nostack, preserves_flags)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod mode {
    pub type ControlWord = u32;
    pub const FLUSH: ControlWord = 0;

    pub fn get() -> ControlWord {
        0
    }

    pub fn set(_: ControlWord) {}
}
