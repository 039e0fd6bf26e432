//! Takes one edit back out of a preset that has been changed in other ways since.

use super::Preset;

impl Preset {
    /// Whether they differ in nothing but the name inside the file and the marks of live saves.
    pub(crate) fn has_content_of(&self, other: &Preset) -> bool {
        *self
            == Preset {
                recorded_name: self.recorded_name.clone(),
                live_saves: self.live_saves.clone(),
                ..other.clone()
            }
    }

    /// This preset without the step from `before` to `after`, or else the names of what both have changed.
    pub(crate) fn without_step(&self, before: &Preset, after: &Preset) -> Result<Preset, Vec<&'static str>> {
        let (mut reverted, mut conflicts) = (self.clone(), Vec::new());
        let mut is_to_revert = |name, is_in_step: bool, is_as_left: bool, is_as_before: bool| {
            if is_in_step && !is_as_left && !is_as_before {
                conflicts.push(name);
            }
            is_in_step && is_as_left
        };
        for param in moondust_engine::Param::ALL {
            let [now, was, left] = [self, before, after].map(|preset| (preset.patch[param], preset.unplayable(param)));
            if is_to_revert(param.id(), was != left, now == left, now == was) {
                reverted.copy_values(before, [param]);
            }
        }
        macro_rules! revert_field {
            ($field:ident, $name:literal) => {
                let [now, was, left] = [self, before, after].map(|preset| &preset.$field);
                if is_to_revert($name, was != left, now == left, now == was) {
                    reverted.$field = was.clone();
                }
            };
        }
        revert_field!(tags, "the tags");
        revert_field!(description, "the description");
        revert_field!(macro_names, "the macros' names");
        revert_field!(unknown, "the samples, comments or other parts that Moondust does not play");
        if conflicts.is_empty() { Ok(reverted) } else { Err(conflicts) }
    }
}
