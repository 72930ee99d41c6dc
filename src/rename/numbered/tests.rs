//! Names as people have them.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use proptest::collection::btree_set;
use proptest::prelude::*;

use super::{Change, Plan};
use crate::rename::count::Style;
use crate::rename::path;
use crate::rename::walk::nodes_named;

const PAD: Change = Change::Pad { width: None };
const RENUMBER: Change = renumber(None, None, None);

const fn renumber(start: Option<u64>, width: Option<usize>, position: Option<usize>) -> Change {
    Change::Renumber { style: Style { start, width }, position }
}

/// The `names`, which have `|` between them, after the change. Or else the refusal.
fn after(change: Change, names: &str) -> String {
    let nodes = nodes_named(names.split('|').map(str::as_bytes));
    let plan = match Plan::new(&nodes, |_| true, change) {
        Ok(plan) => plan,
        Err(error) => return error.to_string(),
    };
    assert!(plan.renames.is_sorted_by_key(|rename| path::depth(&rename.from)));
    // A later rename is a deeper one, and has the new names of the folders above it.
    let new_name = |name: &str| {
        let renamed = plan.renames.iter().rev().find_map(|rename| {
            let rest = name.strip_prefix(rename.from.to_str().unwrap())?;
            (rest.is_empty() || rest.starts_with('/'))
                .then(|| format!("{}{rest}", rename.to.as_bstr()))
        });
        renamed.unwrap_or_else(|| name.to_owned())
    };
    names.split('|').map(new_name).collect::<Vec<_>>().join("|")
}

/// `<` and `>` stand around the zeros that padding adds. A second run must add none.
#[track_caller]
fn assert_padded(names: &str) {
    let before: String = names.split(['<', '>']).step_by(2).collect();
    let expected = names.replace(['<', '>'], "");
    assert_eq!(after(PAD, &before), expected);
    assert_eq!(after(PAD, &expected), expected);
}

#[test]
fn each_number_that_varies_is_padded_to_the_widest() {
    assert_padded("<000>7.bmp|<00>85.bmp|4021.bmp");
    assert_padded("S1E<0>2.mkv|S1E10.mkv");
    assert_padded("S1E<0>2 Pilot.mkv|S1 poster.jpg|S2E10 End.mkv");
    assert_padded("S<0>1E<0>2.mkv|S<0>1E10.mkv|S10E<0>1.mkv");
    assert_padded("Show.2019.S1E<0>2.mkv|Show.2019.S1E10.mkv|Show.2019.nfo");
    assert_padded("S1E<0>1.mkv|S1E<0>3-E<0>4.mkv|S1E11-E12.mkv");
    assert_padded("2024-<0>1-<0>5.md|2024-11-20.md");
    assert_padded("a<0>1|a10|b1|b2|c<00>1|c002");
    assert_padded("f<000000>1.png|f0000020.png");
    assert_padded("第<0>1話.mkv|第10話.mkv");
    assert_padded("n<00000000000000000000000000>1|n100000000000000000000000000");
}

#[test]
fn files_with_one_stem_move_together() {
    assert_padded("ep<0>2.mkv|ep<0>2.en.srt|ep<0>2.pt-BR.forced.srt|ep<0>2-thumb.jpg|ep10.mkv");
    assert_padded("IMG_<0>7.JPG|IMG_<0>7.xmp|IMG_<0>7.CR2|IMG_<0>7.CR2.xmp|IMG_10.MOV");
    assert_padded("Ch <0>1/<0>1.png|Ch <0>1/12.png|Ch <0>1.cbz|Ch 10/1.png|Ch 10/2.png");
}

#[test]
fn the_numbers_in_a_title_stay() {
    assert_padded("<0>1 - 7 Rings.mp3|<0>2 - 99 Luftballons.mp3|10 - Outro.mp3");
    assert_padded("<0>1 Symphony 5.flac|<0>2 Symphony 40.flac|10 Encore.flac");
    assert_padded("<0>1_Symphony_5.flac|<0>2_Symphony_40.flac|10_Encore.flac");
    assert_padded("S1E<0>2.720p.x264.mkv|S1E10.1080p.x265.mkv");
    assert_padded("Vol 1 Dawn - Ch <0>9.cbz|Vol 1 Dawn - Ch 10.cbz|Vol 2 Dusk - Ch 1.cbz");
}

#[test]
fn a_fraction_keeps_its_value_and_a_section_is_padded() {
    assert_padded("Ch <0>2.cbz|Ch <0>2.5.cbz|Ch 10.cbz|Ch 10.25.cbz|Ch 10.5.cbz");
    assert_padded("scale 0.25.png|scale 0.5.png|lr0.001.log|lr0.01.log|lr0.1.log");
    assert_padded("1.<0>2 Lists.mp4|1.11 Maps.mp4|2.<0>1 Files.mp4");
    assert_padded("Unit 1.pdf|Unit 1.<0>9.pdf|Unit 1.10.pdf");
    assert_padded("v1.<0>5.<0>1.zip|v1.25.12.zip");
}

#[test]
fn extensions_and_hashes_stay() {
    for names in [
        "a.mp3|a.m4a|a.h264|a.h26|b.7z|b.001x|a.r00|a.r100",
        "3fa9c2e.js|41b07d1.js|902c7aa.js|1234567.js|a123456.js|a12b4c5.js",
        "d41d8cd98f00b204e9800998ecf8427e.bin|d4735e3a265e16eee03f59718b9b5d03.bin",
        "1b4e28ba-2fa1-11d2-883f-0016d3cca427.jpg|12345678-9abc-41d2-a83f-b16d3cca4270.jpg",
        "1b4e28ba-2fa1-11d2-883f-0016d3cca427|1b4e28ba-24a1-41d2-a83f-b16d3cca4270",
        "3xK9a2B.jpg|42aZq7w.jpg|7Tt01Lm.jpg|850hQwe.jpg",
        "0c7vq1x5k2m8n3p9r4s6t0w2y7z1a5b8-a|12zq9x5k2m8n3p9r4s6t0w2y7z1a5b8c-b",
    ] {
        assert_padded(names);
    }
    assert_padded("<0>1_3fa9c2e1.png|10_41b07d1c.png");
    assert_padded("3fa9c2e1-<0>1.png|3fa9c2e1-10.png");
    assert_padded("show.e<0>1/x|show.e10/x");
    assert_padded("backup.part<0>1|backup.part10|app.log.<0>1|app.log.10");
    assert_padded("S1E<0>1Pilot|S1E<0>2Storm|S1E<0>3Night|S1E10Dawn");
}

#[test]
fn a_date_or_a_word_is_no_part_of_a_count() {
    assert_padded("<0>1.jpg|12.jpg|1704456000123.jpg|1704456000.jpg");
    assert_padded("<0>1 Intro.mp3|12 End.mp3|1999 Live.mp3|2Pac.mp3");
    assert_padded("<000>1 a.mp3|<0>500 b.mp3|1999 c.mp3");
    assert_padded("<000>1.jpg|1999.jpg");
    assert_padded("<0>1Intro.mp3|<0>2Song.mp3|12End.mp3");
    assert_padded("IMG_<0>7.JPG|IMG_10.JPG|IMG_20240105_120000.jpg");
    assert_padded("<0000>7_5.png|<0>2001_5.png|10000_5.png");
}

#[test]
fn a_width_never_spoils_the_order() {
    let pad = |width| Change::Pad { width: Some(width) };
    assert_eq!(after(pad(3), "1|20"), "001|020");
    assert_eq!(after(pad(1), "0001|0020"), "01|20");
}

#[test]
fn renumbering_closes_the_gaps() {
    let frames = "f3.png|f9.png|f12.png";
    assert_eq!(after(renumber(Some(0), Some(3), None), frames), "f000.png|f001.png|f002.png");
    for (before, expected) in [
        (frames, "f1.png|f2.png|f3.png"),
        ("a0|a5|b07|b09|report 2024", "a1|a2|b01|b02|report 2024"),
        ("ep2.mkv|ep2.en.srt|ep5.mkv|ep9.en.srt", "ep1.mkv|ep1.en.srt|ep2.mkv|ep3.en.srt"),
        ("2 Act 5.mp3|4 Act 9.mp4|7 End.mp3", "1 Act 5.mp3|2 Act 9.mp4|3 End.mp3"),
        ("Ch 3.cbz|Ch 10.cbz|Ch 10.5.cbz", "Ch 1.cbz|Ch 2.cbz|Ch 2.5.cbz"),
        ("a.mp3.txt|a.mp4.txt", "a.mp3.txt|a.mp4.txt"),
        ("S4E2|S4E7|v1.03|v1.07", "S4E1|S4E2|v1.01|v1.02"),
    ] {
        assert_eq!(after(RENUMBER, before), expected);
    }
    assert_eq!(after(renumber(Some(99), None, None), "01|02"), "099|100");
}

#[test]
fn one_of_several_counts_has_to_be_chosen() {
    let names = "S2E2|S2E5|S4E3";
    assert_eq!(after(RENUMBER, names), "more than one number varies in names such as 'S4E3'");
    assert_eq!(after(renumber(None, None, Some(0)), names), "S1E2|S1E5|S2E3");
    assert_eq!(after(renumber(None, None, Some(1)), names), "S2E1|S2E2|S4E1");
}

#[test]
fn no_name_is_given_twice() {
    for (change, names) in [(PAD, "1.jpg|01.jpg"), (RENUMBER, "2|02|3"), (PAD, "a1.JPG|a01.jpg")] {
        assert!(after(change, names).contains("would both be named"), "{names}");
    }
    // Where names already differ only in case, the file system tells them apart.
    assert_padded("a<0>1|a10|A<0>1|A10");
    assert!(after(PAD, &format!("1{}|100", "x".repeat(254))).contains("longer than 255"));
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn padding_turns_byte_order_into_the_order_of_the_numbers(
        numbers in btree_set([0..12_u32, 0..120_u32, 0..3_u32], 2..20),
        shape in prop::sample::select(vec!["S#E#-#.mkv", "#_#_#", "disc # side # take #.wav"]),
    ) {
        let spell = |widths: [usize; 3]| {
            let name = |numbers: &[u32; 3]| (0..3).fold(shape.to_owned(), |name, at| {
                name.replacen('#', &format!("{:01$}", numbers[at], widths[at]), 1)
            });
            numbers.iter().map(name).collect::<Vec<_>>().join("|")
        };
        let widest = [0, 1, 2].map(|at| numbers.iter().map(|all| all[at].to_string().len()).max().unwrap());
        let padded = after(PAD, &spell([0; 3]));
        prop_assert_eq!(&padded, &spell(widest));
        prop_assert!(padded.split('|').is_sorted());
    }

    #[test]
    fn renumbering_gives_each_value_its_rank(
        files in btree_set((0..2_usize, 0..40_u64, 0..3_usize), 1..30),
        start in 0..3_u64,
    ) {
        let name = |&(family, value, kind): &(usize, u64, usize)| {
            format!("{}{value}{}", ["IMG_", ""][family], [".jpg", ".en.srt", " x.mp3"][kind])
        };
        let mut values = BTreeMap::<_, BTreeSet<_>>::new();
        files.iter().for_each(|file| _ = values.entry(file.0).or_default().insert(file.1));
        let ranked = files.iter().map(|&(family, value, kind)| match &values[&family] {
            all if all.len() == 1 => name(&(family, value, kind)),
            all => name(&(family, start + all.range(..value).count() as u64, kind)),
        });
        let before = files.iter().map(name).collect::<Vec<_>>().join("|");
        prop_assert_eq!(after(renumber(Some(start), None, None), &before), ranked.collect::<Vec<_>>().join("|"));
    }

    #[test]
    fn a_second_padding_changes_nothing(names in btree_set("[aEf]?([0-9]{1,4}[aEp._ -]{1,2}){1,3}", 1..12)) {
        let padded = after(PAD, &Vec::from_iter(names).join("|"));
        prop_assume!(!padded.contains("would both"));
        prop_assert_eq!(after(PAD, &padded), padded);
    }
}
