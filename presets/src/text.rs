//! Text as editors really save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a text file, going by its byte order mark, then the zero bytes of UTF-16, then an XML declaration.
/// What is left is UTF-8 if it can be, and otherwise Windows-1252. Line ends become `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    decoded(bytes).into_owned()
}

/// Like [`decode_text`], without a copy where none is needed.
pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark_bytes) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark_bytes..]);
    let text = if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text };
    match text {
        Cow::Borrowed(text) => without_marks(text).into(),
        Cow::Owned(text) => without_marks(&text).to_owned().into(),
    }
}

/// Some programs add a second byte order mark, and some end a file with a zero or Ctrl-Z.
fn without_marks(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a'])
}

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => {
            declared_legacy_encoding(bytes).unwrap_or(if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 })
        }
    }
}

fn declared_legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let (declaration, _) = start.trim_start().strip_prefix("<?xml")?.split_once("?>")?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label.as_bytes()).filter(|found| found.output_encoding() != UTF_8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "<a name='Café'/>\n";
        let utf_16 = |marked: &str, bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let cases: [Vec<u8>; 8] = [
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            utf_16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf_16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            utf_16(text, u16::to_le_bytes),
            utf_16(text, u16::to_be_bytes),
            b"<a name='Caf\xe9'/>\n".to_vec(),
        ];
        for bytes in cases {
            assert_eq!(decode_text(&bytes), text, "{bytes:?}");
        }
    }

    #[test]
    fn a_declared_legacy_encoding_is_followed_and_a_false_utf_16_is_not() {
        assert!(decode_text(b"<?xml version='1.0' encoding='windows-1251'?>\xcb\xf3\xed\xe0").ends_with("Луна"));
        assert!(decode_text("<?xml version='1.0' encoding='UTF-16'?>Луна".as_bytes()).ends_with("Луна"));
    }
}
