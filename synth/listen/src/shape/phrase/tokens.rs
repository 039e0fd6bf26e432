//! Cuts text into lower-case words, numbers and separators.

const NUMBER_WORDS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// A number keeps its sign, its decimals and the rest of a note value such as "1/8.", and is cut from letters beside
/// it. A hyphen between numbers is a token of its own, "," stands for a short pause and ";" for a full stop.
pub(in crate::shape) fn tokens(text: &str) -> Vec<String> {
    let letters: Vec<char> =
        text.to_lowercase().replace(['’', '‘', '`'], "'").replace(['−', '–', '—'], "-").chars().collect();
    let is_digit = |place: usize| letters.get(place).is_some_and(char::is_ascii_digit);
    let starts_number = |place: usize| is_digit(place) || letters.get(place) == Some(&'.') && is_digit(place + 1);
    let (mut tokens, mut place) = (Vec::new(), 0);
    while let Some(&letter) = letters.get(place) {
        let follows_word = place > 0 && letters[place - 1].is_alphanumeric();
        let is_sign = matches!(letter, '+' | '-') && starts_number(place + 1) && !follows_word;
        let length = match letter {
            _ if is_sign || is_digit(place) || starts_number(place) && !follows_word => {
                number_length(&letters[place..])
            }
            _ if letter.is_alphabetic() => {
                letters[place..].iter().take_while(|it| it.is_alphabetic() || **it == '\'').count()
            }
            _ => 1,
        };
        let text: String = letters[place..place + length].iter().collect();
        tokens.extend(match letter {
            _ if length > 1 || letter.is_alphanumeric() => Some(spelled(&text)),
            '-' if place > 0 && is_digit(place - 1) && is_digit(place + 1) => Some(text),
            '×' | '*' => Some("x".into()),
            ',' | '/' | '\n' => Some(",".into()),
            '&' | '+' => Some("and".into()),
            ';' | '.' | '!' | '?' => Some(";".into()),
            // Anything else that is not plain punctuation may mean something, so it has to be understood too.
            '%' | '<' | '>' | '#' | '@' => Some(text),
            _ if letter.is_ascii() || letter.is_whitespace() || "“”«»…\u{feff}\u{200b}".contains(letter) => {
                None
            }
            _ => Some(text),
        });
        place += length;
    }
    // "one" is also a pronoun, so it is a number only beside a unit or the name of a block.
    for place in 0..tokens.len() {
        let is_counted =
            tokens.get(place + 1).is_some_and(|next| crate::shape::amount::AmountUnit::named(next).is_some());
        if tokens[place] == "one"
            && (is_counted || place > 0 && ["osc", "oscillator", "lfo", "macro"].contains(&&*tokens[place - 1]))
        {
            tokens[place] = "1".into();
        }
    }
    tokens
}

fn spelled(text: &str) -> String {
    match NUMBER_WORDS.iter().position(|word| *word == text) {
        Some(place) => (place + 2).to_string(),
        None if text.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0") => {
            text.replace(',', "")
        }
        None => text.trim_end_matches('\'').replace(',', "."),
    }
}

fn number_length(letters: &[char]) -> usize {
    let is_digit = |place: usize| letters.get(place).is_some_and(char::is_ascii_digit);
    let mut length = 1;
    while is_digit(length) || matches!(letters.get(length), Some('.' | ',' | '/')) && is_digit(length + 1) {
        length += 1;
    }
    let ends_there = !letters.get(length + 1).is_some_and(|next| next.is_alphanumeric());
    let has_mark =
        letters[..length].contains(&'/') && matches!(letters.get(length), Some('.' | 'd' | 't')) && ends_there;
    length + usize::from(has_mark)
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_their_signs_and_lose_their_units() {
        for (text, expected) in [
            ("+3dB at 1,5kHz!", "+3 db at 1.5 khz ;"),
            ("cut 200-400Hz, 1,000 hz", "cut 200 - 400 hz , 1000 hz"),
            ("Osc2 down two; lo-fi 1/8T", "osc 2 down 2 ; lo fi 1/8t"),
            ("it’s .5 darker:-1", "it's .5 darker -1"),
        ] {
            assert_eq!(super::tokens(text).join(" "), expected);
        }
    }
}
