//! Doubling and halving the rate with two branches of all-passes (Valenzuela and Constantinides).
//!
//! The clipper's dry path is not delayed to match, so these exact coefficients shape any mix below 1.
//! Signals are interleaved stereo. A vector holds left and right of one branch, then of the other.

use fearless_simd::f32x8;

use crate::dsp::prelude::*;

/// The coefficient that makes a section a wire, to pad the shorter branch.
const WIRE: f32 = 1.0;

/// Pairs of coefficients: branch A, then branch B.
pub const UP_1: [[f32; 2]; 4] =
    [[0.045_728_1, 0.168_087_5], [0.332_501_1, 0.504_485_8], [0.663_202, 0.803_780_9], [0.933_855_8, WIRE]];
pub const DOWN_1: [[f32; 2]; 3] = [[0.054_217_5, 0.196_798], [0.383_087_3, 0.573_136_4], [0.748_720_9, 0.914_293_7]];
pub const UP_2: TwoSteps<3> = TwoSteps::of([[0.054_230_8, 0.199_699_6], [0.398_797, 0.621_096_8], [0.862_917_8, WIRE]]);
pub const DOWN_2: TwoSteps<2> = TwoSteps::of([[0.070_765_9, 0.257_853_1], [0.513_167_6, 0.817_317_4]]);
pub const UP_LATER: TwoSteps<2> = TwoSteps::of([[0.079_866_4, 0.283_829_3], [0.545_323_7, 0.834_411_9]]);
pub const DOWN_LATER: TwoSteps<2> = TwoSteps::of([[0.114_474_9, 0.397_836_7], [0.769_943_2, WIRE]]);

#[derive(Clone, Copy, Default)]
pub struct HalfBand {
    memory: [[f32; 4]; 4],
    /// Branch B's last output, for halving.
    late: [f32; 2],
}

/// First-order all-passes in series. With its coefficient taken out as a gain, a section is two operations, and waits
/// on only one of them for its own past.
struct Branches<S: Simd, const N: usize> {
    poles: [f32x4<S>; N],
    memory_gains: [f32x4<S>; N],
    gain: f32x4<S>,
    memory: [f32x4<S>; N],
}

impl<S: Simd, const N: usize> Branches<S, N> {
    #[inline(always)]
    fn load(simd: S, coeffs: [[f32; 2]; N], kept: &HalfBand) -> Self {
        let ones = f32x4::splat(simd, 1.0);
        let mut branches = Branches { poles: [ones; N], memory_gains: [ones; N], gain: ones, memory: [ones; N] };
        for (section, [a, b]) in coeffs.into_iter().enumerate() {
            let coeffs: f32x4<S> = [a, a, b, b].simd_into(simd);
            branches.poles[section] = coeffs.simd_eq(WIRE).select(ones * 0.0, -coeffs);
            branches.memory_gains[section] = coeffs.recip() - coeffs;
            branches.gain *= coeffs;
            branches.memory[section] = kept.memory[section].simd_into(simd);
        }
        branches
    }

    #[inline(always)]
    fn step(&mut self, mut signal: f32x4<S>) -> f32x4<S> {
        for section in 0..N {
            let memory = self.memory[section];
            self.memory[section] = memory.mul_add(self.poles[section], signal);
            signal = memory.mul_add(self.memory_gains[section], signal);
        }
        signal * self.gain
    }

    #[inline(always)]
    fn keep(self, kept: &mut HalfBand) {
        for (memory, kept) in self.memory.into_iter().zip(&mut kept.memory) {
            *kept = *memory;
        }
    }
}

impl HalfBand {
    #[inline(always)]
    pub fn up<S: Simd, const N: usize>(&mut self, simd: S, coeffs: [[f32; 2]; N], input: &[f32], output: &mut [f32]) {
        let mut branches = Branches::load(simd, coeffs, self);
        for (&[left, right], pair) in input.as_chunks::<2>().0.iter().zip(output.as_chunks_mut::<4>().0) {
            *pair = *branches.step([left, right, left, right].simd_into(simd));
        }
        branches.keep(self);
    }

    #[inline(always)]
    pub fn down<S: Simd, const N: usize>(&mut self, simd: S, coeffs: [[f32; 2]; N], input: &[f32], output: &mut [f32]) {
        let mut branches = Branches::load(simd, coeffs, self);
        let mut before: f32x4<S> = [0.0, 0.0, self.late[0], self.late[1]].simd_into(simd);
        for (pair, frame) in input.as_chunks::<4>().0.iter().zip(output.as_chunks_mut::<2>().0) {
            let now = branches.step((*pair).simd_into(simd));
            let sum = now + before.slide::<2>(before);
            (*frame, before) = ([sum[0], sum[1]], now);
        }
        self.late = [before[2], before[3]];
        branches.keep(self);
    }
}

/// The same branches for the stages that always have an even number of steps. They take two at once, which halves
/// their wait on the past. The sections run side by side, as partial fractions. Each half of a vector is one step.
pub struct TwoSteps<const N: usize> {
    poles: [[f32; 8]; N],
    squared_poles: [[f32; 8]; N],
    /// How much of each section's memory, and of each step's input, is in the two outputs.
    memory_gains: [[f32; 8]; N],
    input_gains: [[f32; 8]; 2],
}

impl<const N: usize> TwoSteps<N> {
    const fn of(coeffs: [[f32; 2]; N]) -> Self {
        let (mut poles, mut squared_poles, mut memory_gains) = ([[0.0; 8]; N], [[0.0; 8]; N], [[0.0; 8]; N]);
        let mut input_gains = [[0.0; 8]; 2];
        let mut lane = 0;
        while lane < 8 {
            let (branch, is_second) = (lane / 2 % 2, lane >= 4);
            let (mut direct, mut residues, mut section) = (1.0, 0.0, 0);
            while section < N {
                let coeff = coeffs[section][branch] as f64;
                let (mut residue, mut other) = (1.0 - coeff * coeff, 0);
                while other < N {
                    let other_coeff = coeffs[other][branch] as f64;
                    if other != section {
                        residue *= (coeff * other_coeff - 1.0) / (coeff - other_coeff);
                    }
                    other += 1;
                }
                let pole = if coeff == WIRE as f64 { 0.0 } else { -coeff };
                (poles[section][lane], squared_poles[section][lane]) = (pole as f32, (pole * pole) as f32);
                memory_gains[section][lane] = (if is_second { residue * pole } else { residue }) as f32;
                (direct, residues, section) = (direct * coeff, residues + residue, section + 1);
            }
            input_gains[0][lane] = (if is_second { residues } else { direct }) as f32;
            input_gains[1][lane] = if is_second { direct as f32 } else { 0.0 };
            lane += 1;
        }
        TwoSteps { poles, squared_poles, memory_gains, input_gains }
    }

    /// The memory and each input are the same in both halves.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, memory: &mut [f32x8<S>; N], [first, second]: [f32x8<S>; 2]) -> f32x8<S> {
        let mut output = first * f32x8::simd_from(simd, self.input_gains[0]);
        output = second.mul_add(f32x8::simd_from(simd, self.input_gains[1]), output);
        for (section, memory) in memory.iter_mut().enumerate() {
            output = memory.mul_add(f32x8::simd_from(simd, self.memory_gains[section]), output);
            let fed = first.mul_add(f32x8::simd_from(simd, self.poles[section]), second);
            *memory = memory.mul_add(f32x8::simd_from(simd, self.squared_poles[section]), fed);
        }
        output
    }
}

impl HalfBand {
    #[inline(always)]
    pub fn up_in_twos<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        steps: &TwoSteps<N>,
        input: &[f32],
        output: &mut [f32],
    ) {
        let mut memory = self.doubled_memory(simd);
        for (frames, pairs) in input.as_chunks::<4>().0.iter().zip(output.as_chunks_mut::<8>().0) {
            let inputs = [repeated(simd, [frames[0], frames[1]]), repeated(simd, [frames[2], frames[3]])];
            *pairs = *steps.step(simd, &mut memory, inputs);
        }
        self.keep_half(memory);
    }

    #[inline(always)]
    pub fn down_in_twos<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        steps: &TwoSteps<N>,
        input: &[f32],
        output: &mut [f32],
    ) {
        let mut memory = self.doubled_memory(simd);
        let mut before: f32x4<S> = [0.0, 0.0, self.late[0], self.late[1]].simd_into(simd);
        for (pairs, frames) in input.as_chunks::<8>().0.iter().zip(output.as_chunks_mut::<4>().0) {
            let (first, second) = (f32x4::read(simd, pairs, 0), f32x4::read(simd, pairs, 4));
            let (first, second) = steps.step(simd, &mut memory, [first.combine(first), second.combine(second)]).split();
            let branch_a: f32x4<S> = [first[0], first[1], second[0], second[1]].simd_into(simd);
            let branch_b: f32x4<S> = [before[2], before[3], first[2], first[3]].simd_into(simd);
            (*frames, before) = (*(branch_a + branch_b), second);
        }
        self.late = [before[2], before[3]];
        self.keep_half(memory);
    }

    #[inline(always)]
    fn doubled_memory<S: Simd, const N: usize>(&self, simd: S) -> [f32x8<S>; N] {
        let mut memory = [f32x8::splat(simd, 0.0); N];
        for (vector, kept) in memory.iter_mut().zip(self.memory) {
            *vector = f32x8::block_splat(kept.simd_into(simd));
        }
        memory
    }

    #[inline(always)]
    fn keep_half<S: Simd, const N: usize>(&mut self, memory: [f32x8<S>; N]) {
        for (vector, kept) in memory.into_iter().zip(&mut self.memory) {
            *kept = *vector.split().0;
        }
    }
}

#[inline(always)]
fn repeated<S: Simd>(simd: S, [left, right]: [f32; 2]) -> f32x8<S> {
    [left, right, left, right, left, right, left, right].simd_into(simd)
}

#[test]
fn two_steps_at_once_give_what_one_at_a_time_does() {
    const COEFFS: [[f32; 2]; 3] = [[0.05, 0.2], [0.4, 0.62], [0.86, WIRE]];
    let (simd, steps) = (fearless_simd::Fallback::new(), TwoSteps::of(COEFFS));
    let mut random = crate::dsp::random::Random::new(1);
    let [mut single, mut paired] = [[HalfBand::default(); 2]; 2];
    for _ in 0..8 {
        let input: [f32; 16] = std::array::from_fn(|_| random.bipolar());
        let [mut wanted, mut found] = [[0.0; 40]; 2];
        single[0].up(simd, COEFFS, &input, &mut wanted[..32]);
        paired[0].up_in_twos(simd, &steps, &input, &mut found[..32]);
        single[1].down(simd, COEFFS, &input, &mut wanted[32..]);
        paired[1].down_in_twos(simd, &steps, &input, &mut found[32..]);
        assert!(wanted.iter().zip(found).all(|(wanted, found)| (wanted - found).abs() < 1e-5), "{wanted:?} {found:?}");
    }
}
