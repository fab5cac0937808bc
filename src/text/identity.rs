//! A fingerprint of the tokenizer's behaviour. Each model stores it, and is refused by a program
//! that would split or fold its language differently.

use xxhash_rust::xxh3::Xxh3;

use super::Tokenizer;

/// Goes up with any change to the rules that the probe would miss. A test pins the treatment
/// of every character, and fails when this must change.
const RULES: u32 = 1;

const PROBE: &str = "Mr. O’Neil didn't _see_ the well-known ﬁsh--e.g. at www.a.org, 3.5 ＡＢ. \
    L’eau dell'arte z. B. Maßen IŞIK İyi ΟΔΟΣ потому́ йод ѝ شُكْرًا שָׁלוֹם می‌روم किताब 한국어 \
    では気をつけてください。他说我不知道这个问题。ฉันทำงานที่บ้าน";

impl Tokenizer {
    pub fn identity(&self) -> String {
        let mut hash = Xxh3::new();
        for word in self.words(PROBE) {
            hash.update((word + "\n").as_bytes());
        }
        format!("{RULES}-{:016x}", hash.digest())
    }
}
