//! Where things live: Moondust's own folders, and Space Dust's.

use std::path::{Path, PathBuf};

use directories::{BaseDirs, UserDirs};

use crate::format::root_attribute;
use crate::sandbox::{self, PrivateData};
use crate::{Error, Settings, decode_text, read_limited};

const PRESET_FOLDER_KEY: &str = "presetFolder";
const SOCKETS: &str = "Sockets";
const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The paths that Moondust uses. Making one creates nothing on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    data: PathBuf,
    cache: PathBuf,
    /// Holds `Presets` and `Songs`.
    documents: PathBuf,
    space_dust_data: Vec<PathBuf>,
    space_dust_default_presets: PathBuf,
    sandboxed_apps: Option<PathBuf>,
}

impl Folders {
    /// Everything under `MOONDUST_HOME` if that is set, and otherwise the platform's folders.
    pub fn from_environment() -> Result<Folders, Error> {
        if let Some(home) = std::env::var_os("MOONDUST_HOME").filter(|home| !home.is_empty()) {
            return Ok(Folders::under(home));
        }
        let base = BaseDirs::new().ok_or(Error::NoHome)?;
        let documents = UserDirs::new().and_then(|user| user.document_dir().map(Path::to_owned));
        let documents = documents.unwrap_or_else(|| base.home_dir().join("Documents"));
        let data = sandbox::data_folder(&base);
        Ok(Folders {
            cache: if cfg!(windows) { data.clone() } else { base.cache_dir().join("Moondust") }.join("Cache"),
            data,
            sandboxed_apps: Some(sandbox::apps_folder(&base)),
            documents: documents.join("Moondust"),
            space_dust_data: space_dust_parents(&base).iter().map(|parent| parent.join("Space Dust")).collect(),
            space_dust_default_presets: documents.join("Space Dust").join("Presets"),
        })
    }

    /// Everything under one folder, as with `MOONDUST_HOME`.
    pub fn under(home: impl AsRef<Path>) -> Folders {
        // A host may change the working directory later.
        let home = std::path::absolute(&home).unwrap_or_else(|_| home.as_ref().to_owned());
        Folders {
            cache: home.join("Cache"),
            documents: home.clone(),
            space_dust_data: vec![home.join("Space Dust")],
            space_dust_default_presets: home.join("Presets"),
            data: home,
            sandboxed_apps: None,
        }
    }

    /// Moondust's own folder: settings, history, sockets and the current sound.
    pub fn data(&self) -> &Path {
        &self.data
    }

    /// For what can be rebuilt.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// Not under `XDG_RUNTIME_DIR`, which desktop assistants strip from their servers' environment.
    pub fn sockets(&self) -> PathBuf {
        self.data.join(SOCKETS)
    }

    /// Every folder in which a running instance may have its socket: ours first, then those of sandboxed apps.
    pub fn all_sockets(&self) -> Vec<PathBuf> {
        let private = self.private_data().into_iter().map(|private| private.folder.join(SOCKETS));
        [self.sockets()].into_iter().chain(private).collect()
    }

    /// The copies of Moondust's own folder that sandboxed apps keep to themselves. A Flatpak app's counts only while
    /// the app has an instance in it, as the folder stays there after the app has been allowed to share ours.
    pub fn private_data(&self) -> Vec<PrivateData> {
        let has_sockets = |folder: &Path| folder.join(SOCKETS).read_dir().is_ok_and(|mut files| files.next().is_some());
        let copies = self.sandboxed_apps.iter().flat_map(|apps| sandbox::private_data(apps));
        copies.filter(|copy| copy.folder != self.data && (cfg!(windows) || has_sockets(&copy.folder))).collect()
    }

    pub fn songs(&self) -> PathBuf {
        self.documents.join("Songs")
    }

    /// Where Moondust publishes its live sound.
    pub fn current_sound_file(&self) -> PathBuf {
        self.data.join("current.sdpreset")
    }

    /// The places where Space Dust may keep `config.xml` and `current.sdpreset`, in the order that it tries them.
    pub fn space_dust_data(&self) -> &[PathBuf] {
        &self.space_dust_data
    }

    /// The folder from which Space Dust loads presets, if it exists.
    pub fn space_dust_presets(&self) -> Option<PathBuf> {
        let configured = self.space_dust_data.iter().filter_map(|folder| {
            let config = read_limited(&folder.join("config.xml"), MAX_CONFIG_BYTES).ok()?;
            root_attribute(&decode_text(&config), "SpaceDustConfig", "presetFolder").map(PathBuf::from)
        });
        configured.chain([self.space_dust_default_presets.clone()]).find(|folder| folder.is_dir())
    }

    /// Makes an existing folder the preset folder from now on. `None` has it looked for afresh.
    pub fn choose_presets(&self, folder: Option<&Path>) -> Result<(), Error> {
        let existing = |folder: &Path| {
            std::fs::read_dir(folder).and_then(|_| std::path::absolute(folder)).map_err(Error::io("use", folder))
        };
        Settings::new(self).set(PRESET_FOLDER_KEY, &folder.map(existing).transpose()?)
    }

    pub(crate) fn chosen_presets(&self) -> Result<Option<PathBuf>, Error> {
        Settings::new(self).get(PRESET_FOLDER_KEY)
    }

    pub(crate) fn detected_presets(&self) -> PathBuf {
        self.space_dust_presets().unwrap_or_else(|| self.documents.join("Presets"))
    }

    /// Keeps to a detected folder, so that installing Space Dust later does not hide what was saved before.
    pub(crate) fn remember_presets(&self, folder: &Path) -> Result<(), Error> {
        // A folder inside MOONDUST_HOME needs no remembering, and must be free to move with it.
        if folder.starts_with(&self.data) || self.chosen_presets()?.is_some() {
            return Ok(());
        }
        self.choose_presets(Some(folder))
    }

    /// Whether a missing folder is ours to create. Any other may be on a drive that is unplugged.
    pub(crate) fn owns(&self, folder: &Path) -> bool {
        folder.starts_with(&self.documents) || folder.starts_with(&self.data)
    }
}

fn space_dust_parents(base: &BaseDirs) -> Vec<PathBuf> {
    let mut parents = vec![base.config_dir().to_owned()];
    if cfg!(target_os = "macos") {
        parents.extend([base.home_dir().join("Library"), "/Library".into()]);
    } else if cfg!(windows) {
        parents.extend(std::env::var_os("ProgramData").map(PathBuf::from));
    } else {
        parents.extend([base.home_dir().join(".config"), "/opt".into()]);
    }
    parents.dedup();
    parents
}
