//! Figures put into words.

pub(crate) mod causes;
pub(crate) mod compare;
pub(crate) mod edit;
mod figures;
mod sentences;
pub(crate) mod units;
