//! Several typed changes, applied all or not at all.

use super::ValueError;
use crate::{Kind, Param, Patch, Unit};

const MOST_FAULTS_TOLD: usize = 10;

/// A patch after an edit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edited {
    pub patch: Patch,
    /// What the edit set, changed or not, with the switches that its units implied.
    pub named: Vec<Param>,
    /// Those that were asked to go past their range.
    pub clamped: Vec<Param>,
}

impl Patch {
    /// Applies (id, value) pairs to a copy, each as [`parse`](Patch::parse) reads it. Their order does not matter.
    /// The error lists the faults, a line each.
    pub fn edited(
        &self,
        changes: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Edited, ValueError> {
        let mut faults = Vec::new();
        let mut wanted = Vec::new();
        for (id, text) in changes {
            match Param::find(id.as_ref()) {
                Ok(param) if wanted.iter().any(|(other, _)| *other == param) => {
                    faults.push(format!("{} is given twice.", param.id()));
                }
                Ok(param) => wanted.push((param, text)),
                Err(error) => faults.push(error.0),
            }
            if faults.len() >= MOST_FAULTS_TOLD {
                break;
            }
        }
        // Switches and menus go first, as they decide what "1/8" or "3 s" means for the rest.
        wanted.sort_by_key(|(param, _)| (param.unit() != Unit::None, *param));

        let mut edited = Edited { patch: self.clone(), named: Vec::new(), clamped: Vec::new() };
        for (param, text) in wanted {
            faults.extend(edited.apply(param, text.as_ref()).err().map(|error| error.0));
        }
        edited.named.sort();
        faults.truncate(MOST_FAULTS_TOLD);
        if faults.is_empty() { Ok(edited) } else { Err(ValueError(faults.join("\n"))) }
    }
}

impl Edited {
    /// Adds, changes and removes routes, each as [`parse_route`](Patch::parse_route) reads it. Their order does not
    /// matter. The error lists the faults, a line each.
    pub fn with_routes(mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Edited, ValueError> {
        let (mut faults, mut routes) = (Vec::new(), Vec::<crate::Route>::new());
        for line in lines {
            match self.patch.parse_route(line.as_ref()) {
                Ok(route) if routes.iter().any(|other| other.connects_like(route)) => {
                    faults.push(format!("The route {} is given twice.", self.patch.show_route(route)));
                }
                Ok(route)
                    if route.amount_percent == 0.0 && !self.patch.routes().any(|it| it.1.connects_like(route)) =>
                {
                    let (line, list) = (super::quoted(line.as_ref()), self.patch.route_list());
                    let others = if list.is_empty() { "It has none.".into() } else { format!("It has:{list}") };
                    faults.push(format!("{line} would remove a route that the sound does not have. {others}"));
                }
                Ok(route) => routes.push(route),
                Err(error) => faults.push(error.0),
            }
            if faults.len() >= MOST_FAULTS_TOLD {
                break;
            }
        }
        if !faults.is_empty() {
            return Err(ValueError(faults.join("\n")));
        }
        // Removals go first, to make room.
        routes.sort_by_key(|route| route.amount_percent != 0.0);
        let before = self.patch.clone();
        routes.into_iter().try_for_each(|route| self.patch.set_route(route))?;
        self.named.extend(before.differences(&self.patch));
        self.named.sort();
        self.named.dedup();
        Ok(self)
    }

    fn apply(&mut self, param: Param, text: &str) -> Result<(), ValueError> {
        let parsed = self.patch.parse(param, text)?;
        for (switch, value) in parsed.implied {
            if self.patch[switch] == value {
                continue;
            }
            if self.named.contains(&switch) {
                // A voice LFO keeps its free rate while it is synced, so an edit may give both.
                if switch.kind() != Kind::Switch && value == 0.0 {
                    continue;
                }
                let needed = self.patch.show_value(switch, value);
                return Err(ValueError(format!("{} {text:?} needs {} {needed}.", param.id(), switch.id())));
            }
            self.patch.set(switch, value);
            self.named.push(switch);
        }
        self.patch.set(param, parsed.value);
        self.named.push(param);
        self.clamped.extend(parsed.clamped.then_some(param));
        Ok(())
    }
}
