//! The parameter table as hosts see it: ids, groups, steps and text.
//!
//! These objects only describe. Their own values are never read, as the instance's store is the one truth.

use moondust_engine::{Kind, Param, Patch};
use moondust_instance::Instance;
use nice_plug::prelude::{FloatParam, FloatRange, IntParam, IntRange, Param as _, ParamPtr, RemoteControlsPage};
use std::sync::Arc;

/// Whole numbers over a wider range than this feel continuous, so hosts are not told of their steps.
const MAX_STEPS: f32 = 128.0;

/// The number by which hosts know each parameter. It is nice-plug's hash of the id, and projects store it.
static HOST_IDS: std::sync::LazyLock<[u32; Param::COUNT]> = std::sync::LazyLock::new(|| {
    let hash = |id: &str| id.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    Param::ALL.map(|param| hash(param.id()) & (u32::MAX >> 1))
});

pub(crate) fn host_id(param: Param) -> u32 {
    HOST_IDS[param.index()]
}

pub(crate) fn from_host_id(id: u32) -> Option<Param> {
    HOST_IDS.iter().position(|&known| known == id).map(|index| Param::ALL[index])
}

/// How many steps a host's control has, or `None` if it is continuous.
pub(crate) fn steps(param: Param) -> Option<i32> {
    match param.kind() {
        Kind::Switch => Some(1),
        Kind::Choice(labels) => Some(labels.len() as i32 - 1),
        Kind::Number { min, max, step, skew } => {
            let steps = ((max - min) / step).round();
            (step >= 1.0 && skew == 1.0 && steps <= MAX_STEPS).then_some(steps as i32)
        }
    }
}

enum Descriptor {
    Continuous(FloatParam),
    Stepped(IntParam),
}

pub(crate) struct Descriptors(Vec<Descriptor>);

impl Descriptors {
    pub fn new(instance: &Instance) -> Self {
        // Here, so that the audio thread never waits for it.
        std::sync::LazyLock::force(&HOST_IDS);
        Self(Param::ALL.into_iter().map(|param| describe(param, instance)).collect())
    }

    /// Id, pointer and group of every parameter. Some hosts know a parameter by its place in this list, so it is in
    /// the table's order, which only ever grows at its end.
    pub fn listing(&self) -> Vec<(String, ParamPtr, String)> {
        let pointer = |param: Param| match &self.0[param.index()] {
            Descriptor::Continuous(descriptor) => descriptor.as_ptr(),
            Descriptor::Stepped(descriptor) => descriptor.as_ptr(),
        };
        // A slash would start a subgroup.
        let group = |param: Param| param.section().name().replace('/', "&");
        Param::ALL.into_iter().map(|param| (param.id().to_owned(), pointer(param), group(param))).collect()
    }

    pub fn add_to_page(&self, param: Param, page: &mut impl RemoteControlsPage) {
        match &self.0[param.index()] {
            Descriptor::Continuous(descriptor) => page.add_param(descriptor),
            Descriptor::Stepped(descriptor) => page.add_param(descriptor),
        }
    }
}

fn describe(param: Param, instance: &Instance) -> Descriptor {
    // Text depends on the rest of the sound: a rate reads "1/8" while its sync is on.
    let (showing, parsing) = (instance.clone(), instance.clone());
    let show = move |knob: f32| showing.patch().show_brief(param, param.from_knob(knob));
    let parse = move |text: &str| knob_from_text(&parsing.patch(), param, text);
    let default_knob = param.to_knob(param.default_value());

    let Some(steps) = steps(param) else {
        return Descriptor::Continuous(
            FloatParam::new(param.name(), default_knob, FloatRange::Linear { min: 0.0, max: 1.0 })
                .with_value_to_string(Arc::new(show))
                .with_string_to_value(Arc::new(parse)),
        );
    };
    let nearest_step = move |knob: f32| (knob * steps as f32).round() as i32;
    let stepped = IntParam::new(param.name(), nearest_step(default_knob), IntRange::Linear { min: 0, max: steps })
        .with_value_to_string(Arc::new(move |step| show(step as f32 / steps as f32)))
        .with_string_to_value(Arc::new(move |text| parse(text).map(nearest_step)));
    // A host records a choice as its share of the menu's length, so it would play another once the menu had grown.
    Descriptor::Stepped(if param.is_automatable() { stepped } else { stepped.non_automatable() })
}

fn knob_from_text(patch: &Patch, param: Param, text: &str) -> Option<f32> {
    patch.parse(param, text).ok().map(|parsed| param.to_knob(parsed.value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_parameters_share_a_host_id() {
        for param in Param::ALL {
            assert_eq!(from_host_id(host_id(param)), Some(param));
        }
    }

    #[test]
    fn each_step_of_a_stepped_control_is_its_own_value() {
        for param in Param::ALL {
            let Some(steps) = steps(param) else { continue };
            for step in 0..=steps {
                let knob = step as f32 / steps as f32;
                assert!((param.to_knob(param.from_knob(knob)) - knob).abs() < 1e-6, "{} step {step}", param.id());
            }
        }
    }
}
