//! The engine from outside: what comes out for what goes in.

mod arpeggiator;
mod blocks;
mod clicks;
mod effects;
mod knobs;
mod midi;
mod models;
mod notes;
mod oscillators;
mod random;
mod rates;
mod rig;
mod routes;
mod space;
mod stack;
mod store;
mod values;
