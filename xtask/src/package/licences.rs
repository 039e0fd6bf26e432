//! The licence texts of the crates, and of the fonts in them, that go into a release.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};

const NOTICE_NAMES: [&str; 7] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE", "AUTHORS"];
const RULE: &str = "================================================================================";

/// Lists every crate with its terms, then gives each different text once.
pub fn collect(roots: &[&str], triples: &[&str]) -> Result<String> {
    let filters: Vec<String> = triples.iter().map(|triple| format!("--filter-platform={triple}")).collect();
    let graph = MetadataCommand::new().other_options(filters).exec()?;
    let mut list = String::new();
    let mut users_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in dependencies(&graph, roots)? {
        let name = format!("{} {}", package.name, package.version);
        let own_terms = package.license_file.as_ref().map(|_| "its own text, below");
        let terms = package.license.as_deref().or(own_terms).with_context(|| format!("{name} states no licence"))?;
        let source = package.repository.as_deref().unwrap_or_default();
        list += &format!("{name}: {terms}\n    {}\n", [source, &package.authors.join(", ")].join("  ").trim());

        let mut texts = notices(package.manifest_path.parent().context("a crate has no folder")?.as_std_path())?;
        if texts.is_empty() || terms.contains(" AND ") {
            texts.extend(standard_texts(terms).with_context(|| format!("the licence of {name}"))?);
        }
        texts.into_iter().for_each(|text| users_by_text.entry(text).or_default().push(name.clone()));
    }
    let section =
        |(text, users): (&String, &Vec<String>)| format!("\n{RULE}\n{}\n{RULE}\n\n{text}\n", users.join(", "));
    let texts: String = users_by_text.iter().map(section).collect();
    let intro = "Moondust is built from Rust's standard library (MIT OR Apache-2.0) and these crates.";
    Ok(format!("{intro}\n\n{list}{texts}"))
}

/// All that the roots may link, directly or not, but for our own crates.
fn dependencies<'a>(graph: &'a Metadata, roots: &[&str]) -> Result<Vec<&'a Package>> {
    let resolve = graph.resolve.as_ref().context("cargo gave no dependency graph")?;
    let is_root = |package: &&Package| roots.contains(&package.name.as_str());
    let mut pending: Vec<_> = graph.packages.iter().filter(is_root).map(|package| &package.id).collect();
    let mut reached = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            let needs = resolve[id].deps.iter();
            let linked = needs.filter(|need| need.dep_kinds.iter().any(|way| way.kind == DependencyKind::Normal));
            pending.extend(linked.map(|need| &need.pkg));
        }
    }
    Ok(reached.into_iter().filter(|id| !graph.workspace_members.contains(id)).map(|id| &graph[id]).collect())
}

fn notices(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in walkdir::WalkDir::new(folder).max_depth(3) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_about_fonts = name.ends_with(".TXT") && entry.path().parent().is_some_and(|it| it.ends_with("fonts"));
        let is_notice = NOTICE_NAMES.iter().any(|start| name.starts_with(start)) && !name.ends_with(".RS");
        if entry.file_type().is_file() && (is_notice || is_about_fonts) {
            texts.insert(String::from_utf8_lossy(&std::fs::read(entry.path())?).replace('\r', "").trim().to_owned());
        }
    }
    Ok(texts)
}

/// For crates that name their licence but do not carry it.
fn standard_texts(terms: &str) -> Result<Vec<String>> {
    let terms = spdx::Expression::parse_mode(terms, spdx::ParseMode::LAX)?;
    Ok(terms.requirements().filter_map(|term| term.req.license.id()).map(|id| id.text().trim().to_owned()).collect())
}
