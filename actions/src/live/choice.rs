//! Which of several running instances a call means.

use std::time::{Duration, SystemTime};

use moondust_instance::Status;

/// Tracks of one arrangement sound within moments of each other, so a smaller lead says nothing.
const CLEAR_LEAD: Duration = Duration::from_secs(2);
/// While several play together, a knob turned this lately still shows where the musician is working.
const STILL_WORKING: Duration = Duration::from_secs(120);

/// The index of the one most recently played or touched, if that is clear.
pub fn most_recent(statuses: &[&Status]) -> Option<usize> {
    let everyone: Vec<_> = (0..statuses.len()).collect();
    let used = leaders(&everyone, |index| statuses[index].last_used());
    let lately = |time: &SystemTime| time.elapsed().unwrap_or_default() < STILL_WORKING;
    match leaders(&used, |index| statuses[index].last_touched.filter(lately))[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Those that no other is clearly ahead of.
fn leaders(among: &[usize], time: impl Fn(usize) -> Option<SystemTime>) -> Vec<usize> {
    let latest = among.iter().filter_map(|&index| time(index)).max();
    let keeps_up = |&index: &usize| time(index).map(|time| time + CLEAR_LEAD) >= latest;
    among.iter().copied().filter(keeps_up).collect()
}

/// The indices of those that go by this name. What the musician calls one counts before its track, preset and host.
pub fn named(wanted: &str, statuses: &[&Status]) -> Vec<usize> {
    let names: [fn(&Status) -> &str; 4] = [
        |status| &status.options.name,
        |status| status.track.as_deref().unwrap_or_default(),
        |status| &status.preset.name,
        |status| &status.host,
    ];
    let wanted = wanted.to_lowercase();
    let matches = |name: fn(&Status) -> &str| -> Vec<usize> {
        (0..statuses.len()).filter(|&index| name(statuses[index]).trim().to_lowercase() == wanted).collect()
    };
    names.into_iter().map(matches).find(|found| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use moondust_instance::{Instance, Role, Setup};
    use moondust_presets::Folders;

    use super::*;

    /// Seconds since it was played, and since it was touched.
    fn status((played_s, touched_s): (Option<f32>, Option<f32>)) -> Status {
        let ago = |seconds| SystemTime::now() - Duration::from_secs_f32(seconds);
        let unused = Instance::new(Setup::new(Folders::under("unused"), Role::Plugin)).status();
        Status { last_played: played_s.map(ago), last_touched: touched_s.map(ago), ..unused }
    }

    #[test]
    fn the_default_is_only_chosen_when_it_is_clear() {
        for (uses, expected) in [
            (vec![(None, None)], Some(0)),
            (vec![(None, None), (None, None)], None),
            (vec![(None, None), (Some(900.0), None)], Some(1)),
            (vec![(Some(30.0), None), (Some(60.0), Some(10.0))], Some(1)),
            (vec![(Some(0.0), None), (Some(0.1), None), (Some(50.0), Some(20.0))], None),
            (vec![(Some(0.0), Some(900.0)), (Some(0.1), Some(20.0))], Some(1)),
            (vec![(Some(0.0), Some(900.0)), (Some(0.1), None)], None),
        ] {
            let statuses: Vec<_> = uses.iter().copied().map(status).collect();
            assert_eq!(most_recent(&statuses.iter().collect::<Vec<_>>()), expected, "{uses:?}");
        }
    }

    #[test]
    fn a_given_name_beats_a_track_of_that_name() {
        let [mut first, mut second, mut third] = [(None, None); 3].map(status);
        first.track = Some("Bass".into());
        second.options.name = "bass".into();
        third.track = Some("BASS".into());
        assert_eq!(named("Bass", &[&first, &second, &third]), [1]);
        assert_eq!(named("Bass", &[&first, &third]), [0, 1]);
        assert!(named("Lead", &[&first]).is_empty());
    }
}
