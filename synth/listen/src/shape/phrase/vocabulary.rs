//! Every term that a wish may use, gathered from `vocabulary.toml`, the recipes, the 24 words and the parameter table.
//! Where two of these spell a term alike, the earlier one wins.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use moondust_engine::{Param, Section};
use serde::Deserialize;

use super::tokens::tokens;
use crate::shape::groups::ControlGroup;
use crate::shape::measure::Measure;
use crate::shape::metric::{Metric, SoundPart};
use crate::shape::recipe::CharacterRecipe;
use crate::shape::settings::items;
use crate::shape::{Controller, Word};

/// The small words that say what to do with the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Marker {
    Filler,
    Article,
    /// "it": the sound as a whole.
    Whole,
    /// "make", "want": what follows is a wish and not a complaint.
    Wishful,
    Describes,
    Place,
    And,
    Or,
    But,
    With,
    Comma,
    Stop,
    More,
    Less,
    Up,
    Down,
    Add,
    On,
    Off,
    Too,
    Lacks,
    Enough,
    Not,
    Dont,
    Without,
    Keep,
    Change,
    To,
    By,
    Above,
    Below,
    Back,
    Again,
}

/// Spellings that the grammar treats in a way of their own. `vocabulary.toml` says how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum SpellingList {
    Faults,
    Flaws,
    Remarks,
    Qualities,
    Extremes,
    Sounds,
    Vague,
    Repeating,
    Turning,
    Layering,
    Acknowledgements,
}

#[derive(Debug, Default)]
pub(super) struct Adjective {
    pub word: Option<Word>,
    /// What it means alone, if that is more than its word.
    pub recipe: Option<&'static CharacterRecipe>,
    /// The aspects of a control that it can stand for, best first, each with its direction.
    pub aspects: Vec<(String, f32)>,
}

#[derive(Debug, Default)]
pub(super) struct Noun {
    pub word: Option<Word>,
    pub metric: Option<Metric>,
    pub band_hz: Option<[f32; 2]>,
    pub groups: Vec<&'static ControlGroup>,
    pub otherwise: Vec<&'static ControlGroup>,
    pub aspect: Option<String>,
    pub part: Option<SoundPart>,
    pub agrees: Vec<Measure>,
    /// "bass" can be the low end, or the sound itself.
    pub may_be_whole: bool,
    pub label: Option<&'static str>,
    pub param: Option<Param>,
}

#[derive(Debug)]
pub(super) enum VocabularyEntry {
    Marker(Marker),
    Size(f32),
    Idiom(Vec<String>),
    Adjective(Adjective),
    Noun(Noun),
    Controller(Controller),
    Advice(&'static str),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VocabularyFile {
    lists: BTreeMap<SpellingList, String>,
    marks: BTreeMap<Marker, String>,
    sizes: BTreeMap<String, String>,
    idioms: BTreeMap<String, String>,
    adjectives: BTreeMap<String, String>,
    nouns: BTreeMap<String, NounEntry>,
    controllers: BTreeMap<String, String>,
    advice: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NounEntry {
    word: Option<String>,
    measure: Option<String>,
    band: Option<[f32; 2]>,
    groups: String,
    otherwise: String,
    aspect: Option<String>,
    part: Option<String>,
    agrees: String,
    may_be_whole: bool,
    label: Option<String>,
}

static FILE: LazyLock<VocabularyFile> =
    LazyLock::new(|| toml::from_str(include_str!("vocabulary.toml")).expect("the built-in vocabulary"));

/// By spelling, with single spaces between its tokens.
pub(super) static VOCABULARY: LazyLock<BTreeMap<String, VocabularyEntry>> = LazyLock::new(|| {
    let mut all = BTreeMap::new();
    for (spelling, entry) in written().into_iter().chain(adjectives()).chain(from_the_table()) {
        all.entry(tokens(&spelling).join(" ")).or_insert(entry);
    }
    all
});

impl SpellingList {
    pub fn has(self, spelling: &str) -> bool {
        items(&FILE.lists[&self], ',').any(|listed| listed == spelling)
    }
}

fn written() -> Vec<(String, VocabularyEntry)> {
    let mut found = vec![(",".to_owned(), VocabularyEntry::Marker(Marker::Comma))];
    let mut add = |list: &str, entry: &dyn Fn() -> VocabularyEntry| {
        found.extend(items(list, ',').map(|spelling| (spelling.to_owned(), entry())));
    };
    FILE.marks.iter().for_each(|(&marker, list)| add(list, &|| VocabularyEntry::Marker(marker)));
    FILE.sizes.iter().for_each(|(size, list)| add(list, &|| VocabularyEntry::Size(size.parse().expect("a size"))));
    FILE.idioms.iter().for_each(|(list, meaning)| add(list, &|| VocabularyEntry::Idiom(tokens(meaning))));
    FILE.nouns.iter().for_each(|(list, entry)| add(list, &|| VocabularyEntry::Noun(noun(entry))));
    for (name, list) in &FILE.controllers {
        add(list, &|| VocabularyEntry::Controller(name.parse().expect("a controller")));
    }
    FILE.advice.iter().for_each(|(list, advice)| add(list, &|| VocabularyEntry::Advice(advice)));
    found
}

fn noun(entry: &'static NounEntry) -> Noun {
    let measure = |name: &str| Measure::named(name).unwrap_or_else(|| panic!("there is no measure {name}"));
    let groups = |list: &str| {
        let named = |name| Some(ControlGroup::named(name).collect::<Vec<_>>()).filter(|found| !found.is_empty());
        items(list, ',').flat_map(|name| named(name).unwrap_or_else(|| panic!("there is no group {name}"))).collect()
    };
    Noun {
        word: entry.word.as_deref().map(|name| Word::spelled(name).expect("one of the words")),
        metric: entry.measure.as_deref().map(|name| measure(name).into()),
        band_hz: entry.band,
        groups: groups(&entry.groups),
        otherwise: groups(&entry.otherwise),
        aspect: entry.aspect.clone(),
        part: entry.part.as_deref().map(|name| SoundPart::named(name).expect("a part")),
        agrees: items(&entry.agrees, ',').map(measure).collect(),
        may_be_whole: entry.may_be_whole,
        label: entry.label.as_deref(),
        param: None,
    }
}

fn adjectives() -> Vec<(String, VocabularyEntry)> {
    // By their tokens, as "lo-fi" and "lo fi" are one adjective.
    let mut all: BTreeMap<Vec<String>, Adjective> = BTreeMap::new();
    for (list, aspects) in &FILE.adjectives {
        let signed =
            |aspect: &str| (aspect[..aspect.len() - 1].to_owned(), if aspect.ends_with('-') { -1.0 } else { 1.0 });
        items(list, ',').for_each(|spelling| {
            all.entry(tokens(spelling)).or_default().aspects.extend(items(aspects, ',').map(signed))
        });
    }
    for word in Word::ALL {
        // The grammar reads "more" and "less" for itself.
        for spelling in word.spellings().filter(|it| !it.starts_with("more ") && !it.starts_with("less ")) {
            let adjective = all.entry(tokens(spelling)).or_default();
            adjective.word = Some(word);
            adjective.aspects.extend(aspect_of(word));
        }
    }
    for recipe in CharacterRecipe::all() {
        recipe.spellings().for_each(|spelling| all.entry(tokens(spelling)).or_default().recipe = Some(recipe));
    }
    all.into_iter().map(|(spelling, adjective)| (spelling.join(" "), VocabularyEntry::Adjective(adjective))).collect()
}

/// The aspect of a block that a word turns: "darker reverb" lowers its tone.
fn aspect_of(word: Word) -> Option<(String, f32)> {
    let (aspect, sign) = match word.measure() {
        Measure::Brightness | Measure::Bite => ("tone", 1.0),
        Measure::Warmth => ("tone", -1.0),
        Measure::Mud | Measure::Fullness | Measure::Bass => ("lows", 1.0),
        Measure::Width => ("width", 1.0),
        Measure::Space | Measure::Loudness => ("amount", 1.0),
        Measure::Length => ("time", 1.0),
        Measure::Dirt => ("drive", 1.0),
        Measure::Wobble => ("depth", 1.0),
        _ => return None,
    };
    Some((aspect.into(), if word.rises { sign } else { -sign }))
}

/// Each measure and parameter by its name, and the last word of a parameter's name as an aspect of its block.
fn from_the_table() -> Vec<(String, VocabularyEntry)> {
    // "reverb time" is the knob.
    let measures = Measure::NAMED.into_iter().filter(|it| !matches!(it, Measure::BandShare | Measure::ReverbTime));
    let mut nouns: Vec<(String, Noun)> =
        measures.map(|it| (it.scale().name.into(), Noun { metric: Some(it.into()), ..Noun::default() })).collect();
    let params = Param::ALL.into_iter().filter(|param| param.section() != Section::Routes);
    for param in params.clone() {
        let is_only_its =
            |name: &&str| params.clone().all(|other| other == param || other.other_names().all(|it| it != *name));
        // "Reverb On" would take the "on" of "reverb on the wheel".
        let names = [param.id(), param.name()]
            .into_iter()
            .filter(|name| !name.ends_with(" On"))
            .chain(param.other_names().filter(is_only_its).filter(|it| is_control_name(it)));
        nouns.extend(names.map(|name| (name.into(), Noun { param: Some(param), ..Noun::default() })));
    }
    for param in params.filter(|param| matches!(param.kind(), moondust_engine::Kind::Number { .. })) {
        let aspect = param.name().rsplit(' ').next().unwrap_or_default().to_lowercase();
        if aspect.chars().all(char::is_alphabetic) {
            let groups = ControlGroup::all().filter(|group| group.has(&aspect)).collect::<Vec<_>>();
            let groups =
                if groups.iter().all(|group| group.params() == groups[0].params()) { groups } else { Vec::new() };
            nouns.push((aspect.clone(), Noun { aspect: Some(aspect), groups, ..Noun::default() }));
        }
    }
    nouns.into_iter().map(|(spelling, noun)| (spelling, VocabularyEntry::Noun(noun))).collect()
}

/// The table's other names also hold words to search by, such as "303" or "groove", which name no one control. One that
/// begins with a noun, such as "reverb time", is left to the grammar, which knows which reverb is sounding.
fn is_control_name(name: &str) -> bool {
    let is_noun = |word: &str| FILE.nouns.keys().any(|list| items(list, ',').any(|noun| noun == word));
    name.split_once(' ').is_some_and(|(first, _)| !is_noun(first)) && !name.contains(|it: char| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_is_written_is_hidden_by_another_entry() {
        let recipes = CharacterRecipe::all().flat_map(|recipe| recipe.spellings()).map(str::to_owned);
        let spellings = written().into_iter().map(|(spelling, _)| spelling).chain(recipes);
        let mut spellings: Vec<String> = spellings.map(|spelling| tokens(&spelling).join(" ")).collect();
        spellings.sort();
        let twice: Vec<&String> = spellings.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| &pair[0]).collect();
        assert!(twice.is_empty(), "{twice:?}");
    }
}
