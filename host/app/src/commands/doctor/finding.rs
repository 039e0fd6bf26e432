//! The result of one check. Nothing can be reported as wrong without its fix.

use std::fmt::{self, Display};

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Ok,
    /// Something is missing that not everybody needs.
    Warn,
    Fail,
}

#[derive(Serialize)]
pub struct Finding {
    subject: &'static str,
    pub verdict: Severity,
    text: String,
    fix: Option<String>,
}

impl Finding {
    pub fn ok(subject: &'static str, text: impl Display) -> Self {
        Finding { subject, verdict: Severity::Ok, text: format!("{text:#}"), fix: None }
    }

    pub fn warn(subject: &'static str, text: impl Display, fix: impl Into<String>) -> Self {
        Finding { verdict: Severity::Warn, fix: Some(fix.into()), ..Self::ok(subject, text) }
    }

    pub fn fail(subject: &'static str, text: impl Display, fix: impl Into<String>) -> Self {
        Finding { verdict: Severity::Fail, ..Self::warn(subject, text, fix) }
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verdict = match self.verdict {
            Severity::Ok => "ok",
            Severity::Warn => "warn",
            Severity::Fail => "FAIL",
        };
        write!(out, "{verdict:<6}{:<16}{}", self.subject, self.text)?;
        self.fix.iter().try_for_each(|fix| write!(out, "\n{:22}Fix: {fix}.", ""))
    }
}
