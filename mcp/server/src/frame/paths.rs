//! Arguments that name files. Every path that a tool reads or writes for its caller passes through here.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use moondust_actions::Permission;

use super::{ArgumentType, Call, Tool};

impl Call<'_> {
    /// A path as a person would give it: perhaps in quotes, or starting with `~`.
    pub fn path(&self, text: &str) -> Result<PathBuf> {
        let path = unquoted(text);
        let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        // A caller from elsewhere knows nothing of our working folder.
        let start = if self.state.is_confined { self.state.preset_folder()? } else { PathBuf::new() };
        let path = std::path::absolute(start.join(in_home.as_deref().unwrap_or(path)))
            .with_context(|| format!("{text:?} is not a path"))?;
        self.state.check_reach(&path)?;
        Ok(path)
    }

    /// The path of a file to write, if the argument is given.
    pub fn output_path(&self, name: &str, extension: &str) -> Result<Option<PathBuf>> {
        let Some(text) = self.get::<String>(name) else { return Ok(None) };
        let path = self.path(&text)?;
        ensure!(
            path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)),
            "`{name}` must end in .{extension}."
        );
        Ok(Some(path))
    }

    /// Whether the call's `overwrite` lets it replace a file.
    pub fn replacing(&self) -> Permission {
        Permission::given_if(self.is_on("overwrite"), "Choose another name, or set overwrite.")
    }
}

pub(super) fn unquoted(text: &str) -> &Path {
    Path::new(text.trim().trim_matches('"'))
}

impl Tool {
    pub fn overwrites_files(self) -> Self {
        self.replaces().optional("overwrite", ArgumentType::Switch, "true lets it replace a file of the same kind.")
    }
}
