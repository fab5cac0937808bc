//! The readable text of HTML, with the way back to the markup.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer, naive_next_state};

/// Elements that no phrase crosses. Unknown elements are inline, as in a browser.
const BLOCKS: &str = "address article aside blockquote body button caption center dd details \
    dialog dir div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header \
    hgroup hr html iframe legend li main menu nav ol optgroup option p pre section select summary \
    svg table tbody td textarea tfoot th thead title tr ul";
/// Elements whose content is not part of the running text.
const HIDDEN: &str =
    "script style title template noscript iframe textarea svg rt rp desc metadata binary";
/// The types, roles and classes of inline elements that hold a note's mark or a page's number.
const ASIDES: &str = "noteref doc-noteref fnanchor footnote-ref pagebreak doc-pagebreak pagenum";

/// A note's mark that nothing declares has no more bytes.
const LONGEST_MARK: usize = 24;

/// Where each stretch of the extracted text came from.
#[derive(Default)]
pub struct SourceMap(Vec<Piece>);

struct Piece {
    text: Range<u32>,
    source: Range<u32>,
    verbatim: bool,
}

impl SourceMap {
    /// The markup that holds a non-empty range of the text. An entity is taken whole.
    pub fn source_of(&self, text: Range<usize>) -> Range<usize> {
        let (start, end) = (text.start as u32, text.end as u32);
        let holder = |at: u32| &self.0[self.0.partition_point(|piece| piece.text.end <= at)];
        let (first, last) = (holder(start), holder(end - 1));
        let start = first.source.start + if first.verbatim { start - first.text.start } else { 0 };
        let end = last.source.end - if last.verbatim { last.text.end - end } else { 0 };
        start as usize..end as usize
    }
}

enum Event {
    Open {
        name: Box<[u8]>,
        start: usize,
    },
    /// The open tag has an attribute that marks it as a note's reference or a page's number.
    Aside,
    /// It links to a place within a page.
    Anchor,
    Opened {
        self_closing: bool,
        end: usize,
    },
    Close {
        name: Box<[u8]>,
        span: Range<usize>,
    },
    Other(Range<usize>),
}

/// Extracts the text, with a blank line wherever a block starts or ends. It builds no tree, so
/// nesting costs nothing.
pub fn extract(html: &str) -> (String, SourceMap) {
    let page = read(Page { html, map: Some(SourceMap::default()), ..Page::default() });
    (page.document.text, page.map.unwrap_or_default())
}

/// A whole page. It has no map, which may take many times the text's memory.
#[derive(Default)]
pub struct Document {
    pub text: String,
    pub title: Option<String>,
    pub headings: Vec<String>,
}

pub fn document(html: &str) -> Document {
    read(Page { html, ..Page::default() }).document
}

/// The text of an SVG image, which within a page is no running text.
pub fn drawing(svg: &str) -> Document {
    read(Page { html: svg, is_drawing: true, ..Page::default() }).document
}

fn read(mut page: Page) -> Page {
    let (html, mut is_telling, mut is_link) = (page.html, false, false);
    let emitter =
        CallbackEmitter::new(move |event: CallbackEvent, span: Span<usize>| match event {
            CallbackEvent::OpenStartTag { name } => {
                Some(Event::Open { name: name.into(), start: span.start })
            }
            CallbackEvent::AttributeName { name } => {
                (is_telling, is_link) =
                    (matches!(name, b"epub:type" | b"role" | b"class"), name == b"href");
                None
            }
            CallbackEvent::AttributeValue { value } if is_telling => {
                let is_aside =
                    |word: &[u8]| ASIDES.split(' ').any(|aside| aside.as_bytes() == word);
                value.split(u8::is_ascii_whitespace).any(is_aside).then_some(Event::Aside)
            }
            CallbackEvent::AttributeValue { value } if is_link => {
                value.contains(&b'#').then_some(Event::Anchor)
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                Some(Event::Opened { self_closing, end: span.end })
            }
            CallbackEvent::EndTag { name } => {
                Some(Event::Close { name: name.into(), span: span.start..span.end })
            }
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => {
                Some(Event::Other(span.start..span.end))
            }
            _ => None,
        });
    let mut tokenizer = Tokenizer::new_with_emitter(html, emitter);
    let (mut opening, mut is_aside, mut is_anchor) = (None, false, false);
    while let Some(Ok(event)) = tokenizer.next() {
        match event {
            Event::Open { name, start } => {
                (opening, is_aside, is_anchor) = (Some((name, start)), false, false)
            }
            Event::Aside => is_aside = true,
            Event::Anchor => is_anchor = true,
            Event::Opened { self_closing, end } => {
                let Some((name, start)) = opening.take() else { continue };
                page.tag(&name, start..end, true);
                if is_aside && matches!(&*name, b"a" | b"span" | b"sup") {
                    page.hidden_by.get_or_insert_with(|| (name.clone(), 1));
                } else if page.hidden_by.is_none() && (&*name == b"sup" || is_anchor) {
                    page.suspects[usize::from(is_anchor)] = Some(page.document.text.len());
                }
                // EPUB's XHTML may hold <script/> or <title/>, which open nothing.
                if self_closing {
                    page.close(&name);
                } else if let Some(state) = naive_next_state(&name) {
                    tokenizer.set_state(state);
                }
            }
            Event::Close { name, span } => page.tag(&name, span, false),
            Event::Other(span) => page.skip(span),
        }
    }
    let end = opening.map_or(html.len(), |(_, unfinished)| unfinished);
    page.skip(end..end);
    page
}

#[derive(Default)]
struct Page<'a> {
    html: &'a str,
    read: usize,
    document: Document,
    map: Option<SourceMap>,
    is_drawing: bool,
    /// An element, and how many of its name are open.
    hidden_by: Option<(Box<[u8]>, usize)>,
    /// Where the text of an open `sup` starts, and that of an open link. Either may be a note's mark.
    suspects: [Option<usize>; 2],
    heading: Option<usize>,
    preformatted: bool,
}

impl Page<'_> {
    fn tag(&mut self, name: &[u8], span: Range<usize>, opens: bool) {
        static SETS: std::sync::LazyLock<[foldhash::HashSet<&[u8]>; 2]> =
            std::sync::LazyLock::new(|| {
                [BLOCKS, HIDDEN].map(|names| names.split(' ').map(str::as_bytes).collect())
            });
        let ([blocks, hidden], unread) = (&*SETS, self.read);
        self.skip(span.clone());
        if name == b"title"
            && !opens
            && self.document.title.is_none()
            && self.hidden_by.as_ref().is_some_and(|(hider, _)| **hider == *name)
        {
            self.document.title =
                self.html.get(unread..span.start).map(|title| htmlize::unescape(title).into());
        }
        let is_block = blocks.contains(name);
        // A mark that was never closed ends with its paragraph.
        self.hidden_by.take_if(|(hider, _)| is_block && !hidden.contains(&**hider));
        match &mut self.hidden_by {
            Some((hider, open)) if opens && **hider == *name && name[0] != b'r' => *open += 1,
            _ if !opens => self.close(name),
            _ => {}
        }
        if self.hidden_by.is_some() {
            return;
        }
        let text = &self.document.text;
        if let [b'h', b'1'..=b'6'] = name {
            let heading = self.heading.and_then(|start| text.get(start..)).map(str::trim);
            self.document
                .headings
                .extend(heading.filter(|heading| !heading.is_empty()).map(String::from));
            self.heading = opens.then_some(text.len());
        }
        if is_block && !text.ends_with("\n\n") {
            self.suspects = [None; 2];
            self.append("\n\n", span, false);
        } else if name == b"br" || self.is_drawing && matches!(name, b"text" | b"tspan") {
            self.append(if name == b"br" { " \n" } else { " " }, span, false);
        }
        if name == b"pre" {
            self.preformatted = opens;
        }
        if opens && hidden.contains(name) && !(self.is_drawing && name == b"svg") {
            self.hidden_by = Some((name.into(), 1));
        }
    }

    fn close(&mut self, name: &[u8]) {
        match &mut self.hidden_by {
            Some((hider, open)) if **hider == *name => *open -= 1,
            // The end tags of ruby's readings are optional.
            Some((hider, open)) if name == b"ruby" && hider[0] == b'r' => *open = 0,
            Some(_) => {}
            None if matches!(name, b"sup" | b"a") => self.drop_mark(name == b"a"),
            None => {}
        }
        self.hidden_by.take_if(|(_, open)| *open == 0);
    }

    /// Takes back "2" in `heart<sup>2</sup>` and "[note 1]", but not "st" in `1<sup>st</sup>`, nor a link to chapter "3".
    fn drop_mark(&mut self, is_link: bool) {
        let text = &mut self.document.text;
        let Some((before, mark)) = self.suspects[usize::from(is_link)]
            .take()
            .and_then(|start| text.split_at_checked(start))
        else {
            return;
        };
        let stands_free = before.is_empty() || before.ends_with(char::is_whitespace);
        let is_mark = mark.len() <= LONGEST_MARK
            && (mark.trim().starts_with('[') && mark.trim().ends_with(']')
                || !(mark.contains(char::is_alphabetic) || is_link && stands_free));
        // Space at its end still parts two words.
        if is_mark && !mark.trim().is_empty() {
            let (start, has_space) = (before.len(), mark.ends_with(char::is_whitespace));
            text.truncate(start);
            if let Some(SourceMap(pieces)) = &mut self.map {
                pieces
                    .truncate(pieces.partition_point(|piece| (piece.text.start as usize) < start));
            }
            if has_space {
                self.append(" ", self.read..self.read, false);
            }
        }
    }

    /// Takes the text up to `markup`, and passes over that.
    fn skip(&mut self, markup: Range<usize>) {
        let boundary =
            |at: usize| (at.min(self.html.len())..).find(|&at| self.html.is_char_boundary(at));
        let [start, end] = [markup.start, markup.end].map(|at| boundary(at).unwrap_or(at));
        let mut at = self.read;
        while at < start && self.hidden_by.is_none() {
            let rest = &self.html[at..start];
            let length = match rest.find('&') {
                Some(0) => self.entity(at, rest),
                found => self.verbatim(at, found.unwrap_or(rest.len())),
            };
            at += length;
        }
        self.read = self.read.max(end);
    }

    fn verbatim(&mut self, at: usize, length: usize) -> usize {
        let source = &self.html[at..at + length];
        // Blank lines in markup mean nothing. One line end is kept, since it parts no Chinese word.
        if self.preformatted || !source.contains(['\n', '\r']) {
            self.append(source, at..at + length, true);
        } else {
            let mut last = b' ';
            let keep_first = |byte: u8| {
                let wraps =
                    matches!(byte, b'\n' | b'\r') && last >= 0x80 || byte == b'\n' && last == b'\r';
                last = if matches!(byte, b'\n' | b'\r') && !wraps { b' ' } else { byte };
                last
            };
            let text: Vec<u8> = source.bytes().map(keep_first).collect();
            self.append(&String::from_utf8_lossy(&text), at..at + length, true);
        }
        length
    }

    fn entity(&mut self, at: usize, rest: &str) -> usize {
        let name =
            rest[1..].bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'#').count();
        let length = 1 + name + usize::from(rest[1 + name..].starts_with(';'));
        let decoded = htmlize::unescape(&rest[..length]);
        // "&nbspcourse" is an entity without its semicolon, and then letters.
        let same = |(a, b): &(u8, u8)| a == b && a.is_ascii_alphanumeric();
        let tail = decoded.bytes().skip(1).rev().zip(rest[..length].bytes().rev());
        let tail = tail.take_while(same).count();
        let (decoded, length) = (&decoded[..decoded.len() - tail], length - tail);
        let verbatim = decoded == &rest[..length];
        self.append(decoded, at..at + length, verbatim);
        length
    }

    fn append(&mut self, text: &str, source: Range<usize>, verbatim: bool) {
        let start = self.document.text.len() as u32;
        self.document.text.push_str(text);
        let source = source.start as u32..source.end as u32;
        if let Some(map) = &mut self.map {
            map.0.push(Piece { text: start..self.document.text.len() as u32, source, verbatim });
        }
    }
}
