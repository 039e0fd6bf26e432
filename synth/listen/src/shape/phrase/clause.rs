//! Reads one clause: which way it asks to go, how far, and whether it is a wish or forbids one.

use super::binding::{self, Heads};
use super::figures;
use super::terms::{TermKind, WishTerm, has_adjective_as_verb};
use super::vocabulary::Marker::{self, *};
use super::vocabulary::SpellingList;
use crate::shape::aim::Hold;
use crate::shape::amount::{Amount, AmountUnit};
use crate::shape::measure::Measure;
use crate::shape::moves::ControlMove;
use crate::shape::plan::{Extent, PlanTask};
use crate::shape::{Wish, Word};

pub(super) const DIRECTIONS: [Marker; 9] = [More, Less, Up, Down, Add, On, Off, Too, Lacks];

/// A figure, with how it is meant.
#[derive(Clone, Copy)]
pub(super) struct SaidAmount {
    pub amount: Amount,
    /// "to", "by", "above" or "below", if one came just before it.
    pub preposition: Option<Marker>,
    pub comes_after_head: bool,
}

pub(super) struct Clause<'a> {
    terms: &'a [WishTerm],
    /// An earlier clause of the wish asks for a change, which this one may qualify.
    follows_wish: bool,
}

/// What a clause's small words and figures come to.
pub(super) struct Manner {
    pub direction: Option<Marker>,
    /// -1 if the clause asks for the opposite of its head.
    pub sign: f32,
    pub size: f32,
    pub has_size: bool,
    pub amounts: Vec<SaidAmount>,
    pub range_hz: Option<[f32; 2]>,
    pub is_complaint: bool,
}

impl<'a> Clause<'a> {
    pub fn new(terms: &'a [WishTerm], follows_wish: bool) -> Self {
        Self { terms, follows_wish }
    }

    pub fn has(&self, marker: Marker) -> bool {
        self.terms.iter().any(|term| term.marker() == Some(marker))
    }

    fn says(&self, list: SpellingList) -> bool {
        self.terms.iter().any(|term| list.has(&term.spelling))
    }

    fn spells(&self, spellings: &[&str]) -> bool {
        self.terms.iter().any(|term| spellings.contains(&&*term.spelling))
    }

    fn heads(&self) -> Heads<'a> {
        Heads {
            adjectives: self.terms.iter().filter(|term| term.is_adjective()).collect(),
            nouns: self.terms.iter().filter(|term| term.is_noun()).collect(),
        }
    }

    /// What the clause asks for, and the nearest of the 24 words if it is just a spelling of one.
    pub fn read(&self) -> Result<(Vec<PlanTask>, Option<Wish>), String> {
        let heads = self.heads();
        self.check_order()?;
        let is_comparative = heads.adjectives.iter().any(|term| term.is_comparative());
        // "no brighter" and "not louder" set a limit, while "not so bright" asks for less.
        let is_limit = self.has(Dont)
            || self.has(Without) && (self.follows_wish || is_comparative)
            || self.has(Not)
                && !self.has(Enough)
                && !self.has(Describes)
                && (is_comparative || self.has(More) || self.has(Less))
            || self.has(Off)
                && is_comparative
                && heads.nouns.is_empty()
                && self.terms.iter().any(|term| term.spelling == "no");
        let mut manner = self.manner(&heads, is_limit)?;
        if self.has(Keep) || self.has(Enough) && !self.has(Not) || is_limit && self.has(Change) {
            let is_plain =
                manner.direction.is_none() && manner.amounts.is_empty() && manner.range_hz.is_none() && !is_comparative;
            let tasks = binding::kept(&heads, self.has(Change)).filter(|_| is_plain);
            return Ok((
                tasks.ok_or("it does not say what to keep; try \"keep the attack\" or \"leave the reverb\"")?,
                None,
            ));
        }
        let is_bare_block = heads.adjectives.is_empty() && manner.direction.is_none() && binding::names_block(&heads);
        if is_limit
            && is_bare_block
            && !self.terms.iter().any(|term| term.spelling.ends_with("ing") && term.marker().is_some())
        {
            (manner.direction, manner.sign) = (Some(Off), -1.0);
            let off = binding::tasks(&heads, &manner)?;
            let locks = off.iter().filter_map(|task| {
                if let PlanTask::Move(it) = task { Some(PlanTask::Lock(it.params())) } else { None }
            });
            return Ok((off.iter().cloned().chain(locks).collect(), None));
        }
        if !is_limit {
            self.check_direction(&heads, &manner)?;
        }
        let tasks = match (&heads.adjectives[..], &heads.nouns[..]) {
            ([], []) => self.headless(&manner)?,
            // "sustain" and "release" alone are also spellings of "longer".
            ([], [noun])
                if self.terms.len() == 1
                    && let Some(word) = Word::spelled(&noun.spelling) =>
            {
                binding::tasks(&heads, &manner).unwrap_or_else(|_| vec![Wish::from(word).into()])
            }
            _ => binding::tasks(&heads, &manner)?,
        };
        if is_limit {
            return Ok((tasks.iter().map(forbidding).collect::<Result<_, _>>()?, None));
        }
        let as_word = match [&heads.adjectives[..], &heads.nouns].concat()[..] {
            [head] if manner.amounts.is_empty() => Word::spelled(&head.spelling),
            _ => None,
        };
        let as_word = as_word
            .map(|word| Wish { word: if manner.sign < 0.0 { word.opposite() } else { word }, amount: manner.size });
        Ok((tasks.clone(), tasks[0].wish().filter(|_| tasks.len() == 1).or(as_word)))
    }

    /// "more" and "less" belong to the next word, so "darker more reverb" is two wishes and not a darker reverb.
    fn check_order(&self) -> Result<(), String> {
        let Some(at) =
            self.terms.iter().position(|term| matches!(term.marker(), Some(More | Less | Off | Too | Lacks)))
        else {
            return Ok(());
        };
        let (before, after) = self.terms.split_at(at);
        let is_torn = match after.iter().find(|term| term.is_head()) {
            Some(next) if next.is_noun() => {
                before.iter().any(WishTerm::is_adjective) || after.iter().any(WishTerm::is_comparative)
            }
            Some(_) => before.iter().any(WishTerm::is_adjective),
            None => false,
        };
        if is_torn { Err("its words do not go together; put a comma between wishes".into()) } else { Ok(()) }
    }

    /// A noun alone asks for more of itself, but "the reverb" and "change the reverb" only point at it. "right" alone is
    /// seldom a side.
    fn check_direction(&self, heads: &Heads, manner: &Manner) -> Result<(), String> {
        if manner.direction.is_some() && !self.has(Not) || !manner.amounts.is_empty() {
            return Ok(());
        }
        let is_chosen = self.spells(&["use", "using", "need", "needs", "change to", "switch to"]) || self.has(To);
        let only_points = (self.has(Change) || self.spells(&["the"])) && !is_chosen && !manner.has_size;
        match (&heads.adjectives[..], &heads.nouns[..]) {
            ([], [noun]) if noun.spelling == "lower mids" && manner.direction.is_none() => {
                Err("say \"lower the mids\" or \"more low mids\"".into())
            }
            ([], [noun]) if only_points && manner.direction.is_none() && !binding::names_setting(heads) => {
                Err(format!("say which way, as in \"more {0}\" or \"less {0}\"", noun.spelling))
            }
            ([_], []) if self.spells(&["left", "right"]) && !(self.has(To) || self.has(Change) || self.has(Again)) => {
                Err("to move the sound to one side, say \"pan left\" or \"pan right\"".into())
            }
            _ => Ok(()),
        }
    }

    fn manner(&self, heads: &Heads, is_limit: bool) -> Result<Manner, String> {
        let has_head = self.terms.iter().any(WishTerm::is_head);
        let markers = self.terms.iter().filter_map(WishTerm::marker);
        let mut directions: Vec<Marker> = markers.filter(|marker| DIRECTIONS.contains(marker)).collect();
        // "add more", "make it up more" and "no more" each have one direction.
        for weak in [Add, More] {
            if directions.len() > 1
                && !(weak == Add && directions.contains(&Off))
                && !(weak == More && directions.contains(&Less))
            {
                directions.retain(|&direction| direction != weak);
            }
        }
        directions.dedup();
        let direction = match directions[..] {
            [] if self.has(Add) => Some(Add),
            [] => None,
            [direction] => Some(direction),
            _ => return Err("it names more than one direction; put a comma between wishes".into()),
        };
        if direction == Some(Down)
            && heads.nouns.is_empty()
            && heads.adjectives.iter().any(|term| term.is_comparative())
        {
            return Err("it can be read both ways; leave out \"down\"".into());
        }
        if (self.has(Back) || self.has(Again))
            && has_head
            && (self.has(Back) || direction.is_none() && heads.adjectives.is_empty())
        {
            return Err(
                "only the whole last step can be taken back, as in \"halfway back\"; or ask for less of it".into()
            );
        }

        let sizes: Vec<f32> = self
            .terms
            .iter()
            .filter_map(|term| if let TermKind::Size(size) = term.kind { Some(size) } else { None })
            .collect();
        // "take out some of the reverb" leaves the rest.
        let is_partial = self.spells(&["some"]) || sizes.last().is_some_and(|&size| size < 1.0);
        let direction = if direction == Some(Off) && is_partial { Some(Less) } else { direction };
        let mut manner = Manner {
            direction,
            sign: if matches!(direction, Some(Less | Down | Off | Too)) { -1.0 } else { 1.0 },
            size: sizes.last().copied().unwrap_or(1.0),
            has_size: !sizes.is_empty(),
            amounts: Vec::new(),
            range_hz: None,
            is_complaint: direction == Some(Too),
        };
        self.read_figures(&mut manner)?;
        if is_limit {
            // "don't make it too bright" and "no brighter" both forbid brighter.
            let is_no = self.spells(&["no"]) && heads.adjectives.iter().any(|term| term.is_comparative());
            manner.sign = if direction == Some(Too) || is_no { 1.0 } else { manner.sign };
        } else {
            self.read_negation(heads, &mut manner)?;
        }
        if manner.sign > 0.0
            && !manner.has_size
            && heads.adjectives.iter().any(|term| SpellingList::Extremes.has(&term.spelling))
        {
            manner.size = 3.0;
        }
        Ok(manner)
    }

    fn read_figures(&self, manner: &mut Manner) -> Result<(), String> {
        let (mut preposition, mut comes_after_head) = (None, false);
        for term in self.terms {
            match term.kind {
                TermKind::Marker(marker @ (To | By | Above | Below)) => preposition = Some(marker),
                TermKind::Amount(amount) => {
                    manner.amounts.push(SaidAmount { amount, preposition: preposition.take(), comes_after_head })
                }
                TermKind::Range(range) if manner.range_hz.replace(range).is_some() => {
                    return Err("it has two ranges".into());
                }
                _ if term.is_head() && !matches!(preposition, Some(Above | Below)) => {
                    (preposition, comes_after_head) = (None, true)
                }
                _ => {}
            }
        }
        if matches!(preposition, Some(Above | Below)) {
            return Err("\"above\" and \"below\" need a frequency, as in \"cut below 100 Hz\"".into());
        }
        Ok(())
    }

    /// Tells "not so bright" from "it's not bright", and the wish "muddy" from the complaint "it's muddy".
    fn read_negation(&self, heads: &Heads, manner: &mut Manner) -> Result<(), String> {
        let is_wish = self.has(Wishful) || self.has(Add) || has_adjective_as_verb(self.terms) && !self.has(Describes);
        let all_heads = || heads.adjectives.iter().chain(&heads.nouns);
        let names_flaw = self.says(SpellingList::Flaws);
        let names_fault = names_flaw || self.says(SpellingList::Faults);
        let remarks = names_flaw && self.says(SpellingList::Remarks) || names_fault && self.spells(&["so", "rather"]);
        let is_remark = !self.has(Not) && (remarks && !self.has(Article) || names_flaw && self.has(Place));
        let describes = (self.has(Describes) || is_remark && manner.direction.is_none()) && !is_wish;
        let is_plain =
            manner.direction.is_none() && manner.amounts.is_empty() && !all_heads().any(|term| term.is_comparative());
        // "it's darker now" may be praise, a complaint or a wish.
        let names_change = matches!(manner.direction, Some(More | Less | Up | Down | Add))
            || manner.direction.is_none() && all_heads().any(|term| term.is_comparative())
            || manner.direction.is_none() && !manner.amounts.is_empty();
        let reports_change = self.has(Describes) && names_change && !self.has(Wishful) && !self.spells(&["still"]);
        let names_noun_first = self.terms.iter().find(|term| term.is_head()).is_some_and(WishTerm::is_noun);
        let is_of_one_thing =
            all_heads().count() == 1 || self.has(Place) || self.has(To) || names_flaw || names_noun_first;
        let ambiguous = || Err("it can be read both ways; say \"too\" or \"more\"".into());
        match manner.direction {
            _ if self.has(Enough) => manner.direction = manner.direction.or(self.has(Not).then_some(Lacks)),
            _ if reports_change => return ambiguous(),
            Some(Too) if self.has(Not) && describes => return ambiguous(),
            Some(Too) if self.has(Not) => {}
            Some(Off) if describes => (manner.direction, manner.sign) = (Some(Lacks), 1.0),
            None if self.has(Not) && describes && names_fault => return ambiguous(),
            None if self.has(Not) && describes => manner.direction = Some(Lacks),
            None if self.has(Not) => (manner.direction, manner.sign) = (Some(Less), -1.0),
            None if self.has(Without) => (manner.direction, manner.sign) = (Some(Off), -1.0),
            Some(_) if self.has(Not) || self.has(Without) => return ambiguous(),
            _ if is_plain
                && names_fault
                && !(names_flaw || describes || is_wish)
                && self.spells(&["slightly", "subtly", "gently"]) =>
            {
                return ambiguous();
            }
            _ if is_plain && names_fault && (describes || manner.size < 1.0 && !is_wish && is_of_one_thing) => {
                (manner.direction, manner.sign, manner.is_complaint) = (Some(Too), -1.0, true);
            }
            _ if is_plain && names_flaw && !is_wish && all_heads().count() > 1 && !heads.nouns.is_empty() => {
                return ambiguous();
            }
            _ if is_plain && names_fault && !is_wish && self.has(Place) && all_heads().any(|it| it.is_band()) => {
                return ambiguous();
            }
            _ if is_plain && describes && all_heads().next().is_some() => return ambiguous(),
            _ => {}
        }
        Ok(())
    }

    /// With no noun or adjective, a figure's unit says what is meant, and a direction alone refers to the last step.
    fn headless(&self, manner: &Manner) -> Result<Vec<PlanTask>, String> {
        if manner.range_hz.is_some() || manner.amounts.iter().any(|said| said.amount.unit == AmountUnit::Hertz) {
            return Ok(vec![PlanTask::Move(figures::equalizing(manner, None)?)]);
        }
        let word =
            |name| Word::spelled(name).map(|word| Wish { word, amount: manner.size }.into()).ok_or(String::new());
        let is_vague = self.says(SpellingList::Vague);
        let repeats = self.says(SpellingList::Repeating) && !is_vague && !self.says(SpellingList::Sounds);
        let turns_volume = self.says(SpellingList::Turning) && !is_vague;
        let task = match (&manner.amounts[..], manner.direction) {
            ([said], _) if said.amount.unit == AmountUnit::Semitones && self.says(SpellingList::Layering) => {
                return Err(
                    "for a second pitch say \"add a sub\" or \"osc 2 up a fifth\", and to transpose, \"up a fifth\""
                        .into(),
                );
            }
            ([said], _) if said.amount.unit == AmountUnit::Decibels => {
                figures::exactly(Measure::Loudness.into(), *said, manner)?
            }
            ([said], _) if said.amount.unit == AmountUnit::Semitones => {
                figures::exactly(Measure::Pitch.into(), *said, manner)?
            }
            ([said], _) if self.has(Back) && said.amount.unit == AmountUnit::Times => {
                PlanTask::Repeat(-said.amount.value.clamp(0.1, 1.0))
            }
            ([said, ..], _) => {
                return Err(format!("{} must follow its word or control, as in \"darker 1.5\"", said.amount));
            }
            (_, None | Some(Down | Less)) if self.has(Back) => PlanTask::Repeat(-manner.size.min(1.0)),
            (_, Some(Up)) if turns_volume => word("louder")?,
            (_, Some(Down)) if turns_volume => word("quieter")?,
            (_, Some(Up | Down)) => {
                return Err("say what, as in \"quieter\", \"an octave lower\" or \"lower the cutoff\"".into());
            }
            (_, Some(More | Lacks)) if repeats => PlanTask::Repeat(manner.size),
            (_, Some(Less | Too)) if repeats => PlanTask::Repeat(-(0.5 * manner.size.sqrt()).min(0.8)),
            (_, None) if self.has(Again) => PlanTask::Repeat(manner.size),
            _ => return Err(format!("it does not say what to change. {}", super::advice::ways_forward())),
        };
        Ok(vec![task])
    }
}

/// The task that keeps another from happening.
fn forbidding(task: &PlanTask) -> Result<PlanTask, String> {
    match task {
        &PlanTask::Reach(metric, Extent::Steps(steps)) => {
            Ok(PlanTask::Hold(Hold { metric, may_rise: steps < 0.0, may_fall: steps > 0.0 }))
        }
        PlanTask::Move(forbidden @ (ControlMove::Turn { .. } | ControlMove::Switch { .. })) => {
            Ok(PlanTask::Lock(forbidden.params()))
        }
        _ => {
            Err("only a word or a control can be held, as in \"but not brighter\" or \"don't touch the filter\"".into())
        }
    }
}
