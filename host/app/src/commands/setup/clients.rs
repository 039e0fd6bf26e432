//! The assistants that can be set up: where each keeps its list of MCP servers, and in what form.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::config::Format;
use super::places::{Places, folder_in};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum AssistantApp {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
    Cursor,
}

impl AssistantApp {
    pub fn all() -> impl Iterator<Item = AssistantApp> {
        Self::value_variants().iter().copied()
    }

    pub fn name(self) -> &'static str {
        match self {
            AssistantApp::ClaudeCode => "Claude Code",
            AssistantApp::ClaudeDesktop => "Claude Desktop",
            AssistantApp::Codex => "Codex",
            AssistantApp::VsCode => "VS Code",
            AssistantApp::Cursor => "Cursor",
        }
    }

    /// What `moondust setup` calls it.
    pub fn word(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// The config that holds for all of the user's projects.
    pub fn config_path(self, places: &Places) -> PathBuf {
        let home = &places.home;
        match self {
            AssistantApp::ClaudeCode => {
                folder_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.clone()).join(".claude.json")
            }
            AssistantApp::ClaudeDesktop => claude_desktop_folder(places).join("claude_desktop_config.json"),
            AssistantApp::Codex => folder_in("CODEX_HOME").unwrap_or_else(|| home.join(".codex")).join("config.toml"),
            AssistantApp::VsCode => places.app_settings.join("Code").join("User").join("mcp.json"),
            AssistantApp::Cursor => home.join(".cursor").join("mcp.json"),
        }
    }

    pub fn format(self) -> Format {
        match self {
            AssistantApp::ClaudeCode | AssistantApp::Cursor => {
                Format::Json { list: "mcpServers", names_transport: true }
            }
            AssistantApp::ClaudeDesktop => Format::Json { list: "mcpServers", names_transport: false },
            AssistantApp::VsCode => Format::Json { list: "servers", names_transport: true },
            AssistantApp::Codex => Format::Toml { list: "mcp_servers" },
        }
    }

    /// Whether it has been run on this computer.
    pub fn is_found(self, places: &Places) -> bool {
        let config = self.config_path(places);
        config.exists() || (self != AssistantApp::ClaudeCode && config.parent().is_some_and(Path::is_dir))
    }
}

/// Installed as a Windows package, Claude Desktop reads a private copy of the usual folder.
fn claude_desktop_folder(places: &Places) -> PathBuf {
    let packages = std::fs::read_dir(places.local_app_data.join("Packages")).into_iter().flatten().flatten();
    packages
        .filter(|package| cfg!(windows) && package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| package.path().join(r"LocalCache\Roaming\Claude"))
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| places.app_settings.join("Claude"))
}
