//! Ranks the catalog against words, a sound to resemble, or both.

use std::fmt;

use moondust_listen::similarity::Character;

use super::advice::{how_to_make, quoted};
use super::evidence::{ANSWERS, Labels, score};
use super::terms::{Term, plain, terms};
use super::{Catalog, CatalogItem};
use crate::Origin;

/// A preset that lacks a word is listed down to this share of the best score: if the best has every word, and if not.
const NEAR_BEST: [f32; 2] = [0.85, 0.6];

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SearchHit<'a> {
    pub item: &'a CatalogItem,
    /// From 0 to 1.
    pub score: f32,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Findings<'a> {
    /// Best first.
    pub hits: Vec<SearchHit<'a>>,
    /// What the reader should know about this answer, a sentence each.
    pub remarks: Vec<String>,
}

impl fmt::Display for SearchHit<'_> {
    /// One line: the name, the score, and the preset's own words or else what was measured.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let CatalogItem { entry, tags, description, problem, character, .. } = self.item;
        let factory = if entry.origin == Origin::Factory { " (factory)" } else { "" };
        write!(formatter, "{}{factory}, {:.0} %", entry.name, 100.0 * self.score)?;
        let heard = character.as_ref().map(|sound| sound.in_words().join(", ")).filter(|words| !words.is_empty());
        match (problem, heard) {
            (Some(problem), _) => write!(formatter, ": unreadable ({problem})")?,
            _ if !tags.is_empty() => write!(formatter, " [{}]", tags.join(", "))?,
            (None, Some(words)) => write!(formatter, " [measures as {words}]")?,
            (None, None) => {}
        }
        if description.is_empty() { Ok(()) } else { write!(formatter, ": {}", description.replace('\n', " ")) }
    }
}

impl Catalog {
    /// Whether any of these words is judged by ear, so that the presets should be measured first.
    pub fn needs_measuring(text: &str) -> bool {
        terms(text, |_| false).iter().any(|term| term.quality.is_some())
    }

    /// Each word is looked for in names, tags and descriptions, and judged by ear if it is a
    /// [`Quality`](moondust_listen::similarity::Quality). `not` before a word leaves out what answers to it.
    /// With `like`, what the words leave is ranked by likeness.
    pub fn find(&self, text: &str, like: Option<&Character>) -> Findings<'_> {
        let labels: Vec<Labels> = self.items.iter().map(Labels::of).collect();
        let is_a_label = |stem: &str| labels.iter().any(|labels| labels.has_stem(stem));
        let (whole, terms) = (plain(text), terms(text, is_a_label));
        let columns = terms.iter().enumerate().map(|(place, term)| {
            // The last word may still be being typed.
            let may_be_partial = place + 1 == terms.len() || !is_a_label(&term.stem);
            let scores = self.items.iter().zip(&labels).map(|(item, labels)| score(term, may_be_partial, item, labels));
            TermScores::new(term, scores.collect())
        });
        let (unwanted, wanted): (Vec<_>, Vec<_>) = columns.partition(|column| column.term.is_negated);
        let (known, unknown): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|column| column.weight > 0.0);

        let is_open_search = known.is_empty() && (unknown.is_empty() || like.is_some());
        // An unknown word lowers every score alike.
        let known_share = known.len() as f32 / (known.len() + unknown.len()) as f32;
        let total_weight = known.iter().map(|column| column.weight).sum::<f32>() / known_share;
        let is_named = |at: usize| labels[at].name.plain == whole;
        let by_words = |at: usize| match is_open_search || is_named(at) {
            true => 1.0,
            false => known.iter().map(|column| column.weight / total_weight * column.scores[at]).sum(),
        };
        let is_found = |&at: &usize| {
            let is_wanted = is_open_search || known.iter().any(|column| column.answers(at));
            is_named(at) || (is_wanted && !unwanted.iter().any(|column| column.answers(at)))
        };
        let mut ranked: Vec<(usize, f32)> = (0..labels.len()).filter(is_found).map(|at| (at, by_words(at))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(is_named(b.0).cmp(&is_named(a.0))));
        let lacks =
            |at: usize| known.iter().filter(move |column| !is_named(at) && !column.answers(at)).map(|it| it.term);
        let (best_lacks, best_score): (Vec<&Term>, f32) =
            ranked.first().map(|&(at, score)| (lacks(at).collect(), score)).unwrap_or_default();
        let least_score = NEAR_BEST[usize::from(!best_lacks.is_empty())] * best_score;
        ranked.retain(|&(at, score)| lacks(at).count() == 0 || score >= least_score);

        let mut remarks: Vec<String> = self.folder_problem.iter().map(|problem| format!("Note: {problem}.")).collect();
        if self.unmeasured() > 0 && (like.is_some() || Catalog::needs_measuring(text)) {
            let (left, all) = (self.unmeasured(), self.items.len());
            remarks.push(format!(
                "{left} of {all} presets have not been measured yet, and were not judged by ear. Search again to go on."
            ));
        }
        let unknown: Vec<&Term> = unknown.iter().map(|column| column.term).collect();
        if !unknown.is_empty() {
            remarks.push(format!("No preset answers to {}.", quoted(&unknown)));
        }
        if !best_lacks.is_empty() {
            remarks.push(format!("The best fit does not answer to {}.", quoted(&best_lacks)));
        }
        remarks.extend(how_to_make(&unknown, &best_lacks, ranked.is_empty()));

        let hit = |(at, by_words): (usize, f32)| {
            let item = &self.items[at];
            let score = match like {
                Some(sound) => item.character.as_ref()?.likeness(sound) * by_words.sqrt(),
                None => by_words,
            };
            Some(SearchHit { item, score })
        };
        let mut hits: Vec<SearchHit> = ranked.into_iter().filter_map(hit).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Findings { hits, remarks }
    }
}

/// How well each preset of the catalog answers to one word.
struct TermScores<'a> {
    term: &'a Term,
    scores: Vec<f32>,
    /// A word that few presets answer to says more, and one that is only guessed at says less. Zero if none answers.
    weight: f32,
}

impl<'a> TermScores<'a> {
    fn new(term: &'a Term, scores: Vec<f32>) -> Self {
        let answering = || scores.iter().copied().filter(|&score| score >= ANSWERS);
        let rarity = (scores.len() as f32 / answering().sum::<f32>().max(1.0)).ln_1p();
        TermScores { term, weight: rarity * answering().fold(0.0, f32::max), scores }
    }

    fn answers(&self, at: usize) -> bool {
        self.scores[at] >= ANSWERS
    }
}
