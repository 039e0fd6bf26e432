//! Which names are safe as file names on every platform, and which names mean the same.

use moondust_engine::near_matches;
use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// Leaves room, within the 255 bytes of most file systems, for an extension and a temporary suffix.
const MAX_NAME_BYTES: usize = 200;

/// Returns a new file's name, trimmed and with its accents composed, or says why Windows, macOS or Linux could
/// not keep it directly inside a folder.
pub(crate) fn check_name(name: &str) -> Result<String, Error> {
    let tidy: String = name.trim().nfc().collect();
    match name_problem(&tidy) {
        None => Ok(tidy),
        Some(problem) => Err(bad_name(name, problem)),
    }
}

pub(crate) fn bad_name(name: &str, problem: String) -> Error {
    Error::BadName { name: shortened(name), problem }
}

/// Users' text, cut to a length that suits a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn name_problem(name: &str) -> Option<String> {
    Some(if name.is_empty() {
        "it is empty".into()
    } else if name.len() > MAX_NAME_BYTES {
        format!("it is longer than {MAX_NAME_BYTES} bytes")
    } else if is_path(name) {
        "it would lead outside the folder, or into one that does not exist; give a plain name, without / or \\".into()
    } else if name.chars().any(char::is_control) {
        "it contains a control character".into()
    } else if let Some(character) = name.chars().find(|&character| "<>:\"|?*".contains(character)) {
        format!("file names on Windows or macOS cannot contain {character}")
    } else if name.starts_with('.') {
        "a leading dot would hide the file".into()
    } else if name.ends_with('.') {
        "Windows does not allow a dot at the end".into()
    } else if is_windows_device(name) {
        "Windows reserves it for a device".into()
    } else {
        return None;
    })
}

fn is_path(name: &str) -> bool {
    name.contains(['/', '\\']) || name == ".."
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}

/// `name` without `.extension` in any case, if it ends so.
pub(crate) fn strip_extension<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, ending) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
    stem.strip_suffix('.').filter(|_| ending.eq_ignore_ascii_case(extension))
}

/// `Pack/Leads/Saw` as `Pack/Leads` and `Saw`. The subfolder of a plain name is empty.
pub(crate) fn split_subfolder(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

pub(crate) fn in_subfolder(subfolder: &str, name: &str) -> String {
    if subfolder.is_empty() { name.to_owned() } else { format!("{subfolder}/{name}") }
}

/// The form in which names are compared: case, the encoding of accents and the style of apostrophes don't count.
pub(crate) fn folded(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.to_uppercase().to_lowercase().replace(['‘', '’'], "'").nfc().collect()
}

/// The error for a name that matched none of `known`.
pub(crate) fn not_found<'a>(noun: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let name = name.trim();
    let known: Vec<&str> = known.into_iter().collect();
    let (subfolder, short_name) = split_subfolder(name);
    let start = format!("{}/", folded(subfolder));
    let is_in_known_subfolder = known.iter().any(|known| folded(known).starts_with(&start));
    let is_unusable = name.is_empty() || name.len() > MAX_NAME_BYTES || is_path(name);
    if let Some(problem) = name_problem(name).filter(|_| is_unusable && !is_in_known_subfolder) {
        return bad_name(name, problem);
    }
    let near = near_matches(short_name, known.iter().map(|known| split_subfolder(known).1));
    let with_short_name = |short_name| known.iter().filter(move |known| split_subfolder(known).1 == short_name);
    let mut near: Vec<String> = near.into_iter().flat_map(with_short_name).take(4).map(|&it| it.to_owned()).collect();
    near.dedup();
    Error::NotFound { noun, name: name.to_owned(), near }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsafe_names_are_refused_with_their_cause() {
        let long = "é".repeat(101);
        let cases = [
            ("  ", "empty"),
            ("../up", "outside"),
            ("..", "outside"),
            ("C:\\bass", "outside"),
            ("a:b", "contain :"),
            ("why?", "contain ?"),
            ("two\nlines", "control"),
            (".hidden", "hide"),
            ("end.", "dot at the end"),
            ("con", "device"),
            ("LPT1.old", "device"),
            (&long, "200 bytes"),
        ];
        for (name, cause) in cases {
            let message = check_name(name).unwrap_err().to_string();
            assert!(message.contains(cause), "{name:?}: {message}");
        }
    }

    #[test]
    fn ordinary_names_pass() {
        for name in
            ["Rock 'n' Roll & Co", "Console", "COM10", "v1.2", "月の砂"].into_iter().chain(crate::factory_names())
        {
            assert_eq!(check_name(name).unwrap(), name);
        }
        assert_eq!(check_name(" Cafe\u{301} ").unwrap(), "Café");
    }

    #[test]
    fn case_accent_encoding_and_apostrophes_do_not_count() {
        assert_eq!(folded("CAFE\u{301} Straße’s"), folded("café STRASSE's"));
        assert_ne!(folded("café"), folded("cafe"));
    }
}
