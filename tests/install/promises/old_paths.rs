//! Every public item that has moved or been renamed is still at its old path, and is the same item there.

use std::any::TypeId;

macro_rules! assert_same_types {
    ($($old:ty => $new:ty),* $(,)?) => {
        $(assert_eq!(TypeId::of::<$old>(), TypeId::of::<$new>(), stringify!($old));)*
    };
}

#[test]
fn songs_are_still_in_the_server_and_their_renderer_in_listen() {
    use {moondust_listen::song as rendering, moondust_server::songs as old, moondust_songs as new};
    assert_same_types![
        old::Destination => new::RenderFiles,
        old::ExportFormat => new::ExportFormat,
        old::LoadedSong => new::LoadedSong,
        old::PlayState => new::PlayState,
        old::PlayStatus => new::PlayStatus,
        old::SongFile => new::SongFile,
        old::SongPlayer => new::SongPlayer,
        old::TrackStatus => new::TrackStatus,
        rendering::Figures => new::Figures,
        rendering::LoudnessTarget => new::LoudnessTarget,
        rendering::SongOptions => new::SongOptions,
        rendering::SongReport => new::SongReport,
        rendering::TrackReport => new::TrackReport,
    ];
    assert!(old::import_file("missing.mid".as_ref()).is_err());
}

#[test]
fn the_presets_crate_keeps_its_old_names() {
    use moondust_presets::*;
    assert_same_types![
        Hit<'static> => SearchHit<'static>,
        Item => CatalogItem,
        LockedShelf<'static> => LockedFolder<'static>,
        Note => EditNote,
        Shelf => VersionedFolder,
        ShelfFile => StoredFile,
    ];
    assert!(Catalog::needs_ears("dark"));
}

#[test]
fn the_instance_crate_keeps_its_old_names() {
    use moondust_instance::*;
    assert_same_types![
        Audition => LiveAudition,
        dyn Keeper => dyn SongWriter,
        Running => InstanceThreads,
        Sound => LiveSound,
        dyn Source => dyn AudioSource,
    ];
}
