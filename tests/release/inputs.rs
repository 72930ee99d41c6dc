//! The files and folders that `commands.txt` names. No dependency has a say in their bytes.

use std::fs;
use std::path::Path;

const ASCII: &str = "a|A|b|B|z|Z|img|IMG|file|rc|tar|gz|0|00|1|01|2|7|007|9|10|99|100|255|256|65536|\
    18446744073709551616|340282366920938463463374607431768211456|.|.|.|-|-|+|_| | |/|/|\\|~|(|)|,|\t";
const SCRIPTS: &str = "é|e\u{301}|É|e|ß|ss|ẞ|İ|ı|ǅ|ﬁ|ø|å|ä|ö|ā|č|ķ|ő|ệ|α|Ά|ς|Σ|и|й|и\u{306}|Я|ё|ї|ա|Ա|ა|א|שָׁ|ب|\
    क|कि|ก|น้|中|文|第|三|十|𠀀|か|が|カ|ｶ|한|\u{1112}\u{1161}\u{11ab}|Ａ|٣|۱۲|४२|๕|７|𝟗|²|½|Ⅷ|①|€|−|—|…|、|\u{a0}|\
    \u{3000}|\u{200d}|\u{301}|\u{323}\u{307}|😀|\u{fffd}|\u{1}|\u{7f}|\u{85}";
const WORDS: &str = "a|A|ä|å|Å|o|ö|z|c|ch|cs|h|n|ñ|ll|é|v|w|ı|i|и|й|中|文|一|2|10| |-|.";
const VERSIONS: &str =
    "1.0.0|1.0.0|1.2.10|1.10.2|01.2.3|2.0|v|v|pkg-|-rc|-alpha|-|.1|.10|.x|+b7|~|.tar.gz|.|a|0";
const NUMBERS: &str = "0|0|1|2|5|9|10|999|1024|123456789012345678901234567890|.|.|-|-|+| |,|e3|x";
const AMOUNTS: &str = "0|1|2|1.5|1,5|0.25|999|1000|1024|1,234|1500|-3|-0|x";
const UNITS: &str = "|B| bytes|K|k| Ki| KiB|kB| KB|M|m|mb| MiB|Mbps|G| GB|T|P|E|Z|Y|R|Q| apples";

/// Makes the input called `name` in `folder`, if there is one of that name.
pub fn create(folder: &Path, name: &str) {
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    if let Some(bytes) = file(name) {
        write(name, &bytes);
    }
    for path in tests_in(name).split_whitespace() {
        write(&format!("{name}/{path}"), path.as_bytes());
    }
}

fn file(name: &str) -> Option<Vec<u8>> {
    let mixed = || [pieces(ASCII), pieces(SCRIPTS), vec![b"\xff", b"\xc3", b"\xe2\x82"]].concat();
    Some(match name {
        "ascii" => lines(1500, &pieces(ASCII), 9, b'\n'),
        "long" => lines(200, &pieces(ASCII), 150, b'\n'),
        "many" => lines(40_000, &pieces(ASCII), 12, b'\n'),
        "scripts" => lines(1500, &mixed(), 5, b'\n'),
        "nul-ended" => lines(300, &[mixed(), vec![b"\n", b"\r\n"]].concat(), 5, 0),
        "words" => lines(400, &pieces(WORDS), 5, b'\n'),
        "versions" => lines(800, &pieces(VERSIONS), 5, b'\n'),
        "numbers" => lines(800, &pieces(NUMBERS), 5, b'\n'),
        "sizes" => table(&[AMOUNTS, UNITS], ""),
        "blanks" => table(&["a|A| b|chr2|chr10|é", AMOUNTS, "1K|2M|3|", VERSIONS], " "),
        "commas" => table(&["a|A| b|chr2|chr10|\"q\"|", "1|2|10|-3|0.5|", VERSIONS], ","),
        "tabs" => table(&["a|A|a b|#c|", AMOUNTS, VERSIONS], "\t"),
        "few" => {
            "z 3\nb10 -2\n B2 1K\nb2 2.5\nB2 2.125\nö 07\na/b 1\na.c -10\nb2 2.5\n1M\n3\n".into()
        }
        "crlf" => b"b10\r\nb9\r\n\r\na\r\nlast".into(),
        "marked" => "\u{feff}b10\nb9\né\n".into(),
        "utf16" => "\u{feff}b10\r\nb9\r\né\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "empty" => Vec::new(),
        "list" => b"few\0crlf\0".into(),
        "chains.in" => b"10\n21 13 7 5 118 129 19 90 74 118\n".into(),
        "digits.in" => b"1 0 2 1 0 0 0 0 0 3\n".into(),
        "files.in" => b"4\nt10.in\nt9.in\nt100000000000000000000000.in\nt0.in\n".into(),
        "wrong" => b"5 7 13 19 74 129 90 118 21 118\n".into(),
        // Words that are not commands, and so are files.
        "help" | "sort" | "pad" | "renumber" | "undo" | "run" | "gnu" => b"b10\nb9\n".into(),
        _ => return None,
    })
}

fn tests_in(folder: &str) -> &'static str {
    match folder {
        "tidy" => "1.in 1.out 2.in 2.out 3.in 3.out",
        "gaps" => "gen.py sum1.in sum1.out sum2.in sum2.desc sum2.out sum10.in sum10.out",
        "unpaired" => "1.in 1.ans 2.in 3.ans",
        "split" => "input/input0.txt input/input4.txt output/output0.txt output/output4.txt",
        "nested" => "test1/1.in test1/1.out test3/3.in test3/3.out",
        "groups" => "1a.in 1a.out 1b.in 1b.out 2a.in 2a.out 2b.in 2b.out",
        "unusual" => "q1.txt q5.txt r1.txt r5.txt",
        _ => "",
    }
}

fn pieces(list: &str) -> Vec<&[u8]> {
    list.split('|').map(str::as_bytes).collect()
}

/// Lines of up to `most` pieces each.
fn lines(count: usize, pieces: &[&[u8]], most: usize, end: u8) -> Vec<u8> {
    let (mut random, mut text) = (Random(1), Vec::new());
    for _ in 0..count {
        for _ in 0..random.below(most + 1) {
            text.extend_from_slice(pieces[random.below(pieces.len())]);
        }
        text.push(end);
    }
    text
}

/// Rows with a piece from each column.
fn table(columns: &[&str], separator: &str) -> Vec<u8> {
    let columns: Vec<Vec<_>> = columns.iter().map(|column| column.split('|').collect()).collect();
    let mut random = Random(1);
    let row = |_| {
        let cells: Vec<_> = columns.iter().map(|cells| cells[random.below(cells.len())]).collect();
        cells.join(separator) + "\n"
    };
    (0..400).map(row).collect::<String>().into()
}

/// A linear congruential generator, with Knuth's constants.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}
