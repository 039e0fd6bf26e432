use std::fs;

use super::EditorRig;
use crate::pages::Page;

#[test]
fn a_scale_and_its_key_map_are_loaded_undone_and_cleared_and_a_bad_one_is_explained() {
    let mut rig = EditorRig::new();
    fs::create_dir(rig.home.file("Scales")).unwrap();
    for (name, text) in [
        ("five.SCL", "\u{feff}! five.scl\r\nFive equal steps\r\n5\r\n240.0\r\n480.0\r\n720.0\r\n960.0\r\n2/1\r\n"),
        ("bad.scl", "Bad\n2\n3/2\noctave\n"),
        ("a432.kbm", "0\n0\n127\n60\n69\n432.0\n5\n"),
    ] {
        fs::write(rig.home.path().join("Scales").join(name), text).unwrap();
    }
    let a4_hz = |rig: &EditorRig| rig.instance.scale().and_then(|scale| scale.tuning().hz(69)).map(|hz| hz.round());
    rig.go_to(Page::Keys);
    rig.click("Open Scales");
    rig.click("Open a432.kbm");
    assert!(rig.shows("choose a .scl file first"));
    rig.click("Open five.SCL");
    let unmapped_hz = a4_hz(&rig);
    rig.click("Open bad.scl");
    assert!(rig.shows("line 4") && rig.shows("Five equal steps"));

    rig.reopen();
    rig.click("Open a432.kbm");
    assert_eq!(a4_hz(&rig), Some(432.0));
    rig.click("Undo");
    assert_eq!(a4_hz(&rig), unmapped_hz);
    rig.click("Equal temperament");
    assert_eq!(rig.instance.scale(), None);
}
