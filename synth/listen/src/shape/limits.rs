//! Which controls a request may change.

use moondust_engine::menus::RouteSource;
use moondust_engine::{Param, Patch};

use super::controller;

#[derive(Clone, Debug, Default)]
pub(crate) struct ControlLimits {
    pub locked: Vec<Param>,
    pub space_dust_only: bool,
    /// The change will be put on a controller, so routes must be able to make it.
    pub needs_routes: bool,
}

impl ControlLimits {
    pub fn allows(&self, param: Param) -> bool {
        !(self.locked.contains(&param) || self.space_dust_only && param.is_added())
    }

    /// Why the change from one patch to the other may not be made.
    pub fn objection(&self, before: &Patch, after: &Patch) -> Option<String> {
        match before.differences(after).find(|&param| !self.allows(param)) {
            Some(param) if self.locked.contains(&param) => Some(format!("{} is to be left as it is", param.id())),
            Some(param) => Some(format!("Space Dust has no {}", param.id())),
            None if self.needs_routes => controller::rest_and_routes(before, after, RouteSource::Wheel).err(),
            None => None,
        }
    }

    pub fn allows_change(&self, before: &Patch, after: &Patch) -> bool {
        self.objection(before, after).is_none()
    }
}
