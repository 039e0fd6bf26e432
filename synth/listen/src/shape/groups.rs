//! The blocks of controls that a wish can name, read from `groups.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use moondust_engine::groups::ROUTES;
use moondust_engine::menus::Menu;
use moondust_engine::{Param, Patch, Section};
use serde::Deserialize;

use super::settings::{self, items};
use super::stages::routes_at_work;

/// A parameter, and which way it turns for more of what it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Control {
    pub param: Param,
    pub sign: f32,
}

#[derive(Debug, PartialEq)]
pub(super) struct ControlGroup {
    /// Without the number of a copy.
    family: String,
    name: String,
    pub switch: Option<Param>,
    when: String,
    unless: String,
    pub on: String,
    pub off: String,
    /// The label of the source, and the id of the target or nothing, of the routes that make up the group.
    route: Option<(String, String)>,
    aspects: BTreeMap<String, Vec<Control>>,
    pub is_fine: bool,
    pub comes_in_together: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupsFile {
    groups: BTreeMap<String, GroupEntry>,
    wakes: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GroupEntry {
    like: String,
    switch: String,
    when: String,
    unless: String,
    on: String,
    off: String,
    source: String,
    target: String,
    aspects: BTreeMap<String, String>,
    fine: bool,
    together: bool,
}

static FILE: LazyLock<GroupsFile> =
    LazyLock::new(|| toml::from_str(include_str!("groups.toml")).expect("the built-in groups"));

static GROUPS: LazyLock<Vec<ControlGroup>> = LazyLock::new(|| {
    let copies = |(name, entry): (&String, &GroupEntry)| {
        let base = FILE.groups.get(&entry.like).unwrap_or(entry);
        let has_copies = base.aspects.values().any(|controls| controls.contains('#'));
        let numbers: &[&str] = if has_copies { &["1", "2"] } else { &[""] };
        numbers.iter().map(|number| ControlGroup::new(name, number, entry, base)).collect::<Vec<_>>()
    };
    FILE.groups.iter().flat_map(copies).collect()
});

/// The settings that wake the controls which this one holds back, if switching it on is not enough.
pub(super) fn waking_settings(enabler: Param) -> Option<&'static str> {
    FILE.wakes.get(enabler.id()).map(String::as_str)
}

impl ControlGroup {
    fn new(family: &str, number: &str, entry: &GroupEntry, base: &GroupEntry) -> Self {
        let numbered = |text: &str| text.replace('#', number);
        let param =
            |id: &str| Param::from_id(&numbered(id)).unwrap_or_else(|| panic!("{family} names no parameter by {id}"));
        let control = |id: &str| Control {
            param: param(id.trim_start_matches('-')),
            sign: if id.starts_with('-') { -1.0 } else { 1.0 },
        };
        let aspects = base.aspects.iter().map(|(aspect, ids)| (aspect.clone(), items(ids, ',').map(control).collect()));
        Self {
            family: family.into(),
            name: format!("{family} {number}"),
            switch: items(&base.switch, ',').next().map(param),
            when: numbered(&entry.when),
            unless: numbered(&entry.unless),
            on: numbered(&entry.on),
            off: numbered(&entry.off),
            route: (!base.source.is_empty()).then(|| (numbered(&base.source), entry.target.clone())),
            aspects: aspects.collect(),
            is_fine: base.fine,
            comes_in_together: base.together,
        }
    }

    pub fn all() -> impl Iterator<Item = &'static ControlGroup> {
        GROUPS.iter()
    }

    /// "oscillator" gives both copies, and "oscillator 1" the first.
    pub fn named(name: &str) -> impl Iterator<Item = &'static ControlGroup> {
        Self::all().filter(move |group| group.family == name || group.name == name)
    }

    /// The group that is brought in when this parameter is needed.
    pub fn woken_by(enabler: Param) -> Option<&'static ControlGroup> {
        let is_its_gate =
            |group: &ControlGroup| group.switch == Some(enabler) || group.listed("amount") == Some(enabler);
        Self::all().find(|group| group.when.is_empty() && !group.on.is_empty() && is_its_gate(group))
    }

    fn listed(&self, aspect: &str) -> Option<Param> {
        Some(self.aspects.get(aspect)?.first()?.param)
    }

    /// A parameter that can be heard exactly when the group can.
    fn member(&self) -> Param {
        let first = ["depth", "amount", "tone"].into_iter().find_map(|aspect| self.listed(aspect));
        first.unwrap_or_else(|| self.aspects.values().flatten().next().expect("a group with a control").param)
    }

    fn section(&self) -> Section {
        self.member().section()
    }

    /// Every parameter that belongs to the group.
    pub fn params(&self) -> Vec<Param> {
        let listed = self.aspects.values().flatten().map(|control| control.param);
        let shares_section = matches!(self.section(), Section::Oscillators | Section::Voice);
        listed.chain(self.section().params().filter(|_| !shares_section)).collect()
    }

    /// Empty for an aspect that it lacks. Routes' amounts are not among them, as they depend on the patch.
    pub fn fixed_controls(&self, aspect: &str) -> Vec<Control> {
        let is_named_so = |param: &Param| param.name().to_lowercase().rsplit(' ').next() == Some(aspect);
        let by_name = || self.params().into_iter().find(is_named_so).map(|param| Control { param, sign: 1.0 });
        self.aspects.get(aspect).cloned().unwrap_or_else(|| by_name().into_iter().collect())
    }

    pub fn has(&self, aspect: &str) -> bool {
        self.is_routes(aspect) || !self.fixed_controls(aspect).is_empty()
    }

    fn is_routes(&self, aspect: &str) -> bool {
        self.route.is_some() && matches!(aspect, "amount" | "depth")
    }

    pub fn controls(&self, aspect: &str, patch: &Patch) -> Vec<Control> {
        let Some((source, target)) = self.route.as_ref().filter(|_| self.is_routes(aspect)) else {
            return self.fixed_controls(aspect);
        };
        let routes = routes_at_work(patch).filter(|(_, route)| route.source.label() == source);
        let routes = routes.filter(|(_, route)| target.is_empty() || route.target.id() == target);
        routes.map(|(slot, _)| Control { param: ROUTES[slot].amount, sign: 1.0 }).collect()
    }

    /// Whether its block is sounding, for this job or another.
    fn is_in_use(&self, patch: &Patch) -> bool {
        match &self.route {
            Some((source, _)) => patch.routes().any(|(_, route)| route.source.label() == source),
            None => {
                let is_turned_down = self.listed("amount").is_some_and(|it| patch[it] == 0.0 && it.range().1 > 0.0);
                patch.inert(self.member()).is_none() && self.switch.is_none_or(|it| patch.is_on(it)) && !is_turned_down
            }
        }
    }

    pub fn is_heard(&self, patch: &Patch) -> bool {
        let has_routes = self.route.is_none() || !self.controls("amount", patch).is_empty();
        self.is_in_use(patch) && has_routes && settings::hold_in(patch, &self.when)
    }

    pub fn can_come_in(&self, patch: &Patch) -> bool {
        !self.on.is_empty()
            && !self.is_in_use(patch)
            && (self.unless.is_empty() || !settings::hold_in(patch, &self.unless))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_can_be_applied() {
        let of_groups = ControlGroup::all().flat_map(|group| [&group.when, &group.unless, &group.on, &group.off]);
        for text in of_groups.chain(FILE.wakes.values()) {
            settings::applied(&Patch::default(), text).unwrap_or_else(|why| panic!("{text}: {why}"));
        }
    }
}
