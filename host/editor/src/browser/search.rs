//! Reading and searching the library, on the worker.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use moondust_engine::Patch;
use moondust_instance::threads::lock;
use moondust_listen::Budget;
use moondust_listen::similarity::{Character, Cores, Quality};
use moondust_presets::{Catalog, Deleted, Entry, Folders, Item, Library, Origin};

use super::library::library;
use crate::controls::SoundControls;
use crate::worker::{Job, Worker};

/// Presets are measured in slices this long, so that results fill in and a word need not wait for them all.
const MEASURING_SLICE: Duration = Duration::from_millis(700);

/// A figure that changes when a file comes to the preset folder or leaves it, or another folder is chosen.
#[derive(Clone, Default)]
pub struct FolderWatch(Arc<AtomicU64>);

impl FolderWatch {
    pub fn look(&self, folders: &Folders) -> u64 {
        let (library, mut hasher) = (Library::open(folders), DefaultHasher::new());
        (library.folder(), library.folder().metadata().and_then(|folder| folder.modified()).ok()).hash(&mut hasher);
        self.0.store(hasher.finish(), Ordering::Relaxed);
        hasher.finish()
    }
}

#[derive(Clone, Default, PartialEq)]
pub enum Category {
    #[default]
    All,
    Own,
    Factory,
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
    pub all: Vec<Item>,
    pub hits: Vec<Item>,
    pub trash: Vec<Deleted>,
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
        let wanted = (self.query.clone(), self.folder_watch.0.load(Ordering::Relaxed));
        let is_stale = self.asked.as_ref().is_none_or(|(_, stamp)| *stamp != wanted.1);
        if is_stale {
            self.catalog = Arc::default();
        }
        if measures || self.asked.as_ref() != Some(&wanted) {
            let (library, catalog, query) = (library(controls), self.catalog.clone(), self.query.clone());
            self.job = Some(worker.run(move |budget| {
                let mut catalog = lock(&catalog);
                let mut open = catalog.take().unwrap_or_else(|| Catalog::open(&library, budget));
                if measures {
                    open.measure(&budget.clone().within(MEASURING_SLICE), &Cores::one(), |_, _| ());
                }
                let results = query.answer(&library, &open, budget);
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
    fn answer(&self, library: &Library, catalog: &Catalog, budget: &Budget) -> Results {
        let like = self.like.as_ref().filter(|_| !budget.is_cancelled()).map(Character::of_patch);
        let findings = catalog.find(&self.text, like.as_ref().and_then(Option::as_ref));
        let mut remark = findings.remarks.into_iter().next();
        if matches!(like, Some(None)) {
            remark = Some("The sound is silent, so nothing can be like it.".into());
        }
        let trash = match self.category {
            Category::Trash => {
                library.deleted().inspect_err(|error| remark = Some(error.to_string())).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let text = self.text.to_lowercase();
        let needs_measures = self.like.is_some() || text.split([' ', ',']).any(|word| Quality::named(word).is_some());
        Results {
            query: self.clone(),
            folder: library.folder().display().to_string(),
            all: catalog.items().to_vec(),
            hits: findings.hits.iter().map(|hit| hit.item).filter(|item| self.category.holds(item)).cloned().collect(),
            trash,
            tags: count_tags(catalog.items()),
            remark,
            unmeasured: if needs_measures { catalog.unmeasured() } else { 0 },
        }
    }
}

impl Category {
    pub fn holds(&self, item: &Item) -> bool {
        match self {
            Self::All => true,
            Self::Own => item.entry.path().is_some(),
            Self::Factory => item.entry.origin == Origin::Factory,
            Self::Tag(tag) => item.tags.contains(tag),
            Self::Trash => false,
        }
    }
}

fn count_tags(items: &[Item]) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<String, usize>::new();
    for tag in items.iter().flat_map(|item| &item.tags) {
        *counts.entry(tag.clone()).or_default() += 1;
    }
    let mut tags: Vec<_> = counts.into_iter().collect();
    tags.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    tags
}
