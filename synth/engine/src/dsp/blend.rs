//! A menu whose choices are crossfaded.

use std::marker::PhantomData;
use std::ops::Index;

use super::prelude::*;

/// How much of each choice is heard. `CHOICES` must be the menu's length, or it does not compile.
#[derive(Clone, Copy)]
pub struct Blend<M, const CHOICES: usize>([Ramp; CHOICES], PhantomData<M>);

impl<M: Menu, const CHOICES: usize> Default for Blend<M, CHOICES> {
    fn default() -> Self {
        const { assert!(M::ALL.len() == CHOICES, "a blend needs a weight for each choice") };
        Blend([Ramp::default(); CHOICES], PhantomData)
    }
}

impl<M: Menu, const CHOICES: usize> Blend<M, CHOICES> {
    pub fn set(&mut self, controls: &Controls, menu: Param, jump: bool) {
        for (weight, &choice) in self.0.iter_mut().zip(M::ALL) {
            weight.set(controls.weight(menu, choice), jump);
        }
    }

    #[inline(always)]
    pub fn at(&self, frame: usize) -> [f32; CHOICES] {
        std::array::from_fn(|choice| self.0[choice][frame])
    }

    #[inline(always)]
    pub fn heard(&self) -> impl Iterator<Item = (M, &Ramp)> {
        M::ALL.iter().copied().zip(&self.0).filter(|(_, weight)| !weight.is_zero())
    }
}

impl<M: Menu, const CHOICES: usize> Index<M> for Blend<M, CHOICES> {
    type Output = Ramp;

    #[inline(always)]
    fn index(&self, choice: M) -> &Ramp {
        &self.0[choice.index()]
    }
}
