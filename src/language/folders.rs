//! The list of the languages' folders.

use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

use super::inflection::Inflection;
use super::rules::Rules;
use super::tagger::Tagger;

/// Every folder has `rules.toml`. The words after the code name the other files that it has.
macro_rules! folder {
    ($code:tt $($more:ident)*) => {
        Folder { code: $code, rules: include_str!(concat!($code, "/rules.toml")), ..Folder::default() }
            $(.$more(folder!(@$more $code)))*
    };
    (@with_grammar $code:tt) => { include_bytes!(concat!($code, "/grammar.bin")) };
    (@with_phrasebook $code:tt) => {
        [include_str!(concat!($code, "/phrasebook.tsv")), include_str!(concat!($code, "/rejected.txt"))]
    };
    (@with_model $code:tt) => {
        const { if cfg!(feature = $code) { Some(include_bytes!(concat!($code, "/built-in.model")) as &[u8]) } else { None } }
    };
}

static FOLDERS: LazyLock<Vec<Folder>> = LazyLock::new(|| {
    vec![
        folder!("en" with_grammar with_phrasebook with_model),
        folder!("es" with_grammar with_phrasebook with_model),
        folder!("fr" with_grammar with_phrasebook with_model),
        folder!("de" with_grammar with_phrasebook with_model),
        folder!("it" with_grammar with_phrasebook with_model),
        folder!("pt" with_grammar with_phrasebook with_model),
        folder!("ja" with_phrasebook with_model),
        folder!("zh" with_phrasebook with_model),
        folder!("af"),
        folder!("ar"),
        folder!("az"),
        folder!("bg"),
        folder!("bs"),
        folder!("ca"),
        folder!("cs"),
        folder!("el"),
        folder!("fa"),
        folder!("fil"),
        folder!("hr"),
        folder!("ko"),
        folder!("ku"),
        folder!("lb"),
        folder!("lzh"),
        folder!("mk"),
        folder!("nb"),
        folder!("nl"),
        folder!("nn"),
        folder!("no"),
        folder!("oc"),
        folder!("pa"),
        folder!("pl"),
        folder!("ru"),
        folder!("ryu"),
        folder!("sl"),
        folder!("sr"),
        folder!("sv"),
        folder!("tr"),
        folder!("uk"),
        folder!("vi"),
    ]
});

/// What `phrasewise fit grammar` learns about a language.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grammar {
    pub inflection: Inflection,
    pub tagger: Tagger,
}

/// One language's files. Each is parsed on first use.
#[derive(Default)]
pub struct Folder {
    code: &'static str,
    pub(super) rules: &'static str,
    grammar: &'static [u8],
    pub phrasebook: &'static str,
    pub rejected: &'static str,
    model: Option<&'static [u8]>,
    parsed_rules: OnceLock<Rules>,
    parsed_grammar: OnceLock<Grammar>,
}

impl Folder {
    /// A language without a folder has the default rules.
    pub fn of(code: &str) -> &'static Self {
        static NONE: LazyLock<Folder> = LazyLock::new(Folder::default);
        FOLDERS.iter().find(|folder| folder.code == code).unwrap_or(&NONE)
    }

    fn with_grammar(self, grammar: &'static [u8]) -> Self {
        Self { grammar, ..self }
    }

    fn with_phrasebook(self, [phrasebook, rejected]: [&'static str; 2]) -> Self {
        Self { phrasebook, rejected, ..self }
    }

    fn with_model(self, model: Option<&'static [u8]>) -> Self {
        Self { model, ..self }
    }

    pub fn rules(&self) -> &Rules {
        self.parsed_rules
            .get_or_init(|| toml::from_str(self.rules).expect("a test parses the rules"))
    }

    pub fn grammar(&self) -> Option<&Grammar> {
        let parse = || postcard::from_bytes(self.grammar).expect("a test parses the grammar");
        (!self.grammar.is_empty()).then(|| self.parsed_grammar.get_or_init(parse))
    }
}

/// The name and the exported file of each model that this build has.
pub fn built_in_models() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FOLDERS.iter().filter_map(|folder| Some((folder.code, folder.model?)))
}

#[cfg(any(test, fuzzing))]
pub fn codes() -> impl Iterator<Item = &'static str> {
    FOLDERS.iter().map(|folder| folder.code)
}
