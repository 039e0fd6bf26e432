//! The library with what each preset says about itself and what it sounds like, for searching.

mod advice;
mod cache;
mod evidence;
mod query;
mod terms;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use moondust_engine::Patch;
use moondust_listen::Budget;
use moondust_listen::matching::Recording;
use moondust_listen::similarity::{Character, Cores};

use crate::disk::FileStamp;
use crate::{Entry, Library, Origin};
use cache::{Cache, SoundKey, Summary, sound_key};
pub use query::{Findings, SearchHit};

/// Presets measured between two reports of progress.
const BATCH: usize = 16;
const SAVE_EVERY: Duration = Duration::from_secs(5);
/// Matching renders each of its starting points, so it takes only this many from the user's library.
const NEAREST_OWN: usize = 48;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CatalogItem {
    pub entry: Entry,
    pub tags: Vec<String>,
    pub description: String,
    /// Why the file cannot be read.
    pub problem: Option<String>,
    /// Absent until it has been measured, and for a silent preset.
    pub character: Option<Character>,
    sound: Option<SoundKey>,
}

/// A snapshot of a library. Open it again to see changes: only files that have changed are read.
pub struct Catalog {
    items: Vec<CatalogItem>,
    folder_problem: Option<String>,
    cache: Cache,
    cache_path: PathBuf,
}

impl Catalog {
    /// Files that there is no time left to read are known by their names alone.
    pub fn open(library: &Library, budget: &Budget) -> Catalog {
        let cache_path = Cache::path(library);
        let mut cache = Cache::load(&cache_path);
        let mut stored = std::mem::take(&mut cache.files);
        let listing = library.list();
        let (mut items, mut has_changed) = (Vec::new(), false);
        for entry in listing.entries {
            let stamp = entry.path().and_then(FileStamp::of);
            let summary = match stored.remove(&entry.name).filter(|(known, _)| Some(*known) == stamp) {
                Some((_, summary)) => Ok(Some(summary)),
                None if entry.path().is_some() && budget.is_spent() => Ok(None),
                None => entry
                    .read_without_samples()
                    .map(|preset| Some(Summary::of(&preset)))
                    .inspect(|_| has_changed |= stamp.is_some()),
            };
            let (problem, summary) = (summary.as_ref().err().map(ToString::to_string), summary.ok().flatten());
            if let (Some(stamp), Some(summary)) = (stamp.filter(FileStamp::is_settled), &summary) {
                cache.files.insert(entry.name.clone(), (stamp, summary.clone()));
            }
            let sound = summary.as_ref().map(|summary| summary.sound);
            let character = sound.and_then(|sound| cache.characters.get(&sound)?.clone());
            let (tags, description) = summary.map(|summary| (summary.tags, summary.description)).unwrap_or_default();
            items.push(CatalogItem { entry, tags, description, problem, character, sound });
        }
        // A drive that is unplugged for now must not cost its measurements.
        if has_changed && listing.problem.is_none() {
            if items.iter().all(|item| item.sound.is_some() || item.problem.is_some()) {
                let in_use: HashSet<SoundKey> = items.iter().filter_map(|item| item.sound).collect();
                cache.characters.retain(|sound, _| in_use.contains(sound));
            }
            cache.save(&cache_path);
        }
        Catalog { items, folder_problem: listing.problem.map(|problem| problem.to_string()), cache, cache_path }
    }

    /// In the order of [`Library::list`].
    pub fn items(&self) -> &[CatalogItem] {
        &self.items
    }

    /// How many presets have yet to be measured.
    pub fn unmeasured(&self) -> usize {
        self.items.iter().filter(|item| self.is_unmeasured(item)).count()
    }

    /// Renders and measures the presets that the cache lacks, until the budget is spent. A later call goes on
    /// from there. `progress` is given how many presets are done, and how many there are.
    pub fn measure(&mut self, budget: &Budget, cores: &Cores, mut progress: impl FnMut(usize, usize)) {
        let mut waiting: Vec<usize> = (0..self.items.len()).filter(|&at| self.is_unmeasured(&self.items[at])).collect();
        // Factory sounds go first: they are few and varied, so they give the best answer if time runs out.
        waiting.sort_by_key(|&at| self.items[at].entry.origin != Origin::Factory);
        let (mut done, mut saved_at, mut has_changed) = (self.items.len() - waiting.len(), Instant::now(), false);
        for batch in waiting.chunks(BATCH).take_while(|_| !budget.is_spent()) {
            let measured = cores.map(batch, |&at| {
                (!budget.is_spent()).then(|| {
                    let patch = self.items[at].entry.read_without_samples().map_err(|error| error.to_string())?.patch;
                    let known = self.cache.characters.get(&sound_key(&patch)).cloned();
                    Ok((sound_key(&patch), known.unwrap_or_else(|| Character::of_patch(&patch))))
                })
            });
            for (&at, outcome) in batch.iter().zip(measured) {
                let item = &mut self.items[at];
                match outcome {
                    Some(Ok((sound, character))) => {
                        (item.sound, item.character, has_changed) = (Some(sound), character.clone(), true);
                        self.cache.characters.insert(sound, character);
                    }
                    Some(Err(problem)) => item.problem = Some(problem),
                    None => continue,
                }
                done += 1;
            }
            progress(done, self.items.len());
            if saved_at.elapsed() > SAVE_EVERY {
                self.cache.save(&self.cache_path);
                saved_at = Instant::now();
            }
        }
        // Copies of a sound that was measured count as measured, even if their turn never came.
        for item in self.items.iter_mut().filter(|item| item.character.is_none()) {
            item.character = item.sound.and_then(|sound| self.cache.characters.get(&sound)?.clone());
        }
        if has_changed && self.folder_problem.is_none() {
            self.cache.save(&self.cache_path);
        }
    }

    /// Named patches for matching to start from, likeliest first: the factory bank, and the user's presets most like
    /// the recording. A large library is measured as far as the budget allows.
    pub fn starting_points(library: &Library, recording: &Recording, budget: &Budget) -> Vec<(String, Patch)> {
        let mut catalog = Catalog::open(library, budget);
        if catalog.items.iter().filter(|item| item.entry.path().is_some()).count() > NEAREST_OWN {
            catalog.measure(budget, &Cores::all(), |_, _| {});
        }
        let sound = Character::of_recording(recording.audio()).ok();
        let likeness =
            |item: &CatalogItem| item.character.as_ref().zip(sound.as_ref()).map_or(0.0, |(a, b)| a.likeness(b));
        let mut items: Vec<(f32, &CatalogItem)> = catalog.items.iter().map(|item| (likeness(item), item)).collect();
        items.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut own = 0;
        items.retain(|(_, item)| {
            own += usize::from(item.entry.path().is_some());
            item.entry.path().is_none() || own <= NEAREST_OWN
        });
        items
            .into_iter()
            .filter_map(|(_, item)| Some((item.entry.name.clone(), item.entry.read_without_samples().ok()?.patch)))
            .collect()
    }

    fn is_unmeasured(&self, item: &CatalogItem) -> bool {
        item.problem.is_none() && !item.sound.is_some_and(|sound| self.cache.characters.contains_key(&sound))
    }
}
