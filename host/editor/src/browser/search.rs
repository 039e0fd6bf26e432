//! Reading and searching the library, on the worker.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use moondust_actions::{Likeness, PresetQuery};
use moondust_engine::Patch;
use moondust_instance::threads::lock;
use moondust_listen::Budget;
use moondust_listen::similarity::Cores;
use moondust_presets::{Catalog, CatalogItem, Deleted, Entry, Folders, Library, Origin};

use super::library::library;
use crate::controls::SoundControls;
use crate::favourites;
use crate::worker::{Job, Worker};

/// Presets are measured in slices this long, so that results fill in and a word need not wait for them all.
const MEASURING_SLICE: Duration = Duration::from_millis(700);

/// Notices, while the browser is open, when presets come or go, or the favourites or the preset folder change.
#[derive(Clone, Default)]
pub struct FolderWatch {
    is_wanted: Arc<AtomicBool>,
    hash: Arc<AtomicU64>,
}

impl FolderWatch {
    pub fn set_wanted(&self, is_wanted: bool) {
        self.is_wanted.store(is_wanted, Ordering::Relaxed);
    }

    /// A figure that differs after any such change.
    pub fn look(&self, folders: &Folders) -> u64 {
        if self.is_wanted.load(Ordering::Relaxed) {
            let (library, mut hasher) = (Library::open(folders), DefaultHasher::new());
            let modified = library.folder().metadata().and_then(|folder| folder.modified()).ok();
            (library.folder(), modified, favourites::read(folders)).hash(&mut hasher);
            library.list().entries.iter().for_each(|entry| entry.name.hash(&mut hasher));
            self.hash.store(hasher.finish(), Ordering::Relaxed);
        }
        self.hash.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Default, PartialEq)]
pub enum Category {
    #[default]
    All,
    Favourites,
    Own,
    Factory,
    /// A subfolder of the preset folder, with all below it.
    Folder(String),
    Tag(String),
    Trash,
}

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub text: String,
    pub like: Option<Patch>,
    pub category: Category,
}

#[derive(Default)]
pub struct Results {
    /// What they answer, which may be older than what has been typed.
    pub query: Query,
    pub folder: String,
    pub all: Vec<CatalogItem>,
    pub hits: Vec<CatalogItem>,
    pub trash: Vec<Deleted>,
    pub favourites: BTreeSet<String>,
    /// Every subfolder that holds presets, and how many.
    pub folders: Vec<(String, usize)>,
    /// Every tag and how many presets have it, the commonest first.
    pub tags: Vec<(String, usize)>,
    pub remark: Option<String>,
    /// How many presets the search still has to measure.
    pub unmeasured: usize,
}

#[derive(Default)]
pub struct LibrarySearch {
    pub query: Query,
    pub results: Option<Results>,
    pub folder_watch: FolderWatch,
    /// What the results, or the job, are for. `None` once the library may have changed.
    asked: Option<(Query, u64)>,
    job: Option<Job<Results>>,
    /// Only the worker locks it. It is kept between searches, so typing does not read the folder again.
    catalog: Arc<Mutex<Option<Catalog>>>,
}

impl LibrarySearch {
    pub fn mark_stale(&mut self) {
        (self.asked, self.job) = (None, None);
    }

    /// Returns whether the library is being read afresh.
    pub fn catch_up(&mut self, controls: &mut SoundControls, worker: &Worker) -> bool {
        let mut measures = false;
        if let Some(results) = Job::finished(&mut self.job).and_then(|outcome| controls.notices.check(outcome)) {
            measures = results.unmeasured > 0;
            self.results = Some(results);
        }
        let wanted = (self.query.clone(), self.folder_watch.hash.load(Ordering::Relaxed) ^ controls.stars.revision);
        let is_stale = self.asked.as_ref().is_none_or(|(_, stamp)| *stamp != wanted.1);
        if is_stale {
            self.catalog = Arc::default();
        }
        if measures || self.asked.as_ref() != Some(&wanted) {
            let (library, catalog, query) = (library(controls), self.catalog.clone(), self.query.clone());
            let folders = controls.instance.folders().clone();
            self.job = Some(worker.run(move |budget| {
                let mut catalog = lock(&catalog);
                let mut open = catalog.take().unwrap_or_else(|| Catalog::open(&library, budget));
                if measures {
                    open.measure(&budget.clone().within(MEASURING_SLICE), &Cores::one(), |_, _| ());
                }
                let results = query.answer(&library, &open, favourites::read(&folders), budget);
                // One that was cancelled while it opened knows only names.
                *catalog = (!budget.is_cancelled()).then_some(open);
                results
            }));
            self.asked = Some(wanted);
        }
        is_stale
    }

    /// The presets on show, if a search or a category has narrowed them.
    pub fn narrowed_entries(&self) -> Option<Vec<Entry>> {
        let results =
            self.results.as_ref().filter(|results| self.query != Query::default() && !results.hits.is_empty())?;
        Some(results.hits.iter().map(|item| item.entry.clone()).collect())
    }
}

impl Query {
    fn answer(&self, library: &Library, catalog: &Catalog, favourites: BTreeSet<String>, budget: &Budget) -> Results {
        let like =
            self.like.as_ref().filter(|_| !budget.is_cancelled()).map(|patch| Likeness::of_patch(patch, "this sound"));
        let silence = like.as_ref().and_then(|like| like.as_ref().err()).map(ToString::to_string);
        let query = PresetQuery::new(&self.text, like.and_then(Result::ok));
        let findings = query.answer(catalog);
        let mut remark = silence.or(findings.remarks.into_iter().next());
        let trash = match self.category {
            Category::Trash => {
                library.deleted().inspect_err(|error| remark = Some(error.to_string())).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        Results {
            query: self.clone(),
            folder: library.folder().display().to_string(),
            all: catalog.items().to_vec(),
            hits: findings
                .hits
                .iter()
                .map(|hit| hit.item)
                .filter(|item| self.category.holds(item, &favourites))
                .cloned()
                .collect(),
            trash,
            favourites,
            folders: count(catalog.items().iter().flat_map(folders_of)),
            tags: count_tags(catalog.items()),
            remark,
            unmeasured: if query.needs_measuring() { catalog.unmeasured() } else { 0 },
        }
    }
}

impl Category {
    pub fn holds(&self, item: &CatalogItem, favourites: &BTreeSet<String>) -> bool {
        match self {
            Self::All => true,
            Self::Favourites => favourites.contains(&item.entry.name),
            Self::Folder(folder) => folders_of(item).any(|its| its == folder),
            Self::Own => item.entry.path().is_some(),
            Self::Factory => item.entry.origin == Origin::Factory,
            Self::Tag(tag) => item.tags.contains(tag),
            Self::Trash => false,
        }
    }
}

fn count_tags(items: &[CatalogItem]) -> Vec<(String, usize)> {
    let mut tags = count(items.iter().flat_map(|item| &item.tags).map(String::as_str));
    tags.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    tags
}

/// The folders that a preset lies below: "Pack" and "Pack/Pads" for "Pack/Pads/Warm".
fn folders_of(item: &CatalogItem) -> impl Iterator<Item = &str> {
    item.entry.name.match_indices('/').map(|(end, _)| &item.entry.name[..end])
}

/// Each name and how often it comes, in the names' order.
fn count<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}
