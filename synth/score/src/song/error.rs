//! What is wrong in a song's text, and where.

use std::fmt;

use moondust_engine::near_matches;

/// One or more faults, a line of text each. Each gives the line, the token and what was expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SongError {
    faults: Vec<String>,
}

impl SongError {
    /// A few at once save round trips; more would bury the first.
    const MOST_FAULTS: usize = 8;

    pub(super) fn at(line: usize, problem: impl fmt::Display) -> Self {
        Self::of_whole(format!("line {line}: {problem}"))
    }

    pub(crate) fn of_whole(problem: String) -> Self {
        Self { faults: vec![problem] }
    }

    /// For a song that the user has not seen.
    pub(crate) fn without_lines(&self) -> String {
        let problems = self.faults.iter().map(|fault| fault.split_once(": ").map_or(&**fault, |(_, problem)| problem));
        problems.collect::<Vec<_>>().join("; ")
    }

    /// All the values, or all the faults. It stops taking outcomes once it has enough faults.
    pub(super) fn gather<T>(outcomes: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let (mut values, mut faults) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(value) => values.push(value),
                Err(error) => faults.extend(error.faults),
            }
            if faults.len() >= Self::MOST_FAULTS {
                faults.truncate(Self::MOST_FAULTS);
                break;
            }
        }
        if faults.is_empty() { Ok(values) } else { Err(Self { faults }) }
    }
}

impl fmt::Display for SongError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.faults.join("\n"))
    }
}

impl std::error::Error for SongError {}

/// The names nearest to `word`, or else the first few of them all.
pub(super) fn choices<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let names: Vec<_> = names.into_iter().collect();
    match near_matches(word, names.iter().copied()).as_slice() {
        [] if names.len() > MOST_LISTED => format!("{}, …", names[..MOST_LISTED].join(", ")),
        [] => names.join(", "),
        near => format!("did you mean {}?", near.join(" or ")),
    }
}
