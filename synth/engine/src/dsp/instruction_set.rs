//! Chooses the vector instructions at run time, so that one binary suits every processor.

use fearless_simd::{Fallback, Level};

/// A set of vector instructions that this processor has. The engine picks the best by itself; the choice is open for
/// tests and benchmarks.
#[derive(Clone, Copy)]
pub struct InstructionSet(pub(crate) Token);

#[derive(Clone, Copy)]
pub(crate) enum Token {
    Plain(Fallback),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
}

impl InstructionSet {
    /// Those that this processor can run, from the plain path to the fastest.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        let level = Level::new();
        let tokens = [
            Some(Token::Plain(Fallback::new())),
            #[cfg(target_arch = "x86_64")]
            level.as_sse2().map(Token::Sse2),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Token::Neon),
        ];
        tokens.into_iter().flatten().map(InstructionSet)
    }

    pub(crate) fn best() -> InstructionSet {
        InstructionSet::available().last().unwrap_or(InstructionSet(Token::Plain(Fallback::new())))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Token::Plain(_) => "plain",
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(_) => "SSE2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "NEON",
        }
    }
}

/// Compiles `$body` once for each instruction set and runs the chosen one. Whatever it calls with `$simd` must be
/// `#[inline(always)]`, closures too, or it would be compiled without those instructions.
///
/// Given the name of a span too, it compiles the body again for a whole cell, whose loops then have a known length.
/// That is left out for the sets of old processors, to shorten the build.
macro_rules! vectorized {
    ($set:expr, $span:ident, $simd:ident => $body:expr) => {{
        use $crate::dsp::instruction_set::Token;
        match ($set.0, $span.is_whole()) {
            #[cfg(target_arch = "x86_64")]
            (Token::Avx2($simd), true) => vectorized!(@whole $span, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            (Token::Avx512($simd), true) => vectorized!(@whole $span, $simd => $body),
            #[cfg(target_arch = "aarch64")]
            (Token::Neon($simd), true) => vectorized!(@whole $span, $simd => $body),
            _ => vectorized!($set, $simd => $body),
        }
    }};
    ($set:expr, $simd:ident => $body:expr) => {{
        use $crate::dsp::instruction_set::Token;
        match $set.0 {
            Token::Plain($simd) => vectorized!(@enter $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Token::Sse2($simd) => vectorized!(@enter $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2($simd) => vectorized!(@enter $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512($simd) => vectorized!(@enter $simd => $body),
            #[cfg(target_arch = "aarch64")]
            Token::Neon($simd) => vectorized!(@enter $simd => $body),
        }
    }};
    (@whole $span:ident, $simd:ident => $body:expr) => {
        vectorized!(@enter $simd => {
            let $span = $crate::dsp::grid::Span::WHOLE;
            $body
        })
    };
    (@enter $simd:ident => $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use vectorized;
