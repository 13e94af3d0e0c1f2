//! From bytes to text.

use std::io::BufRead;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

use super::{Stream, foreign, read_all};
use crate::limits::MAX_TEXT_BYTES;
use crate::{Error, Result};

impl Stream<'_> {
    /// Text that is not checked to be UTF-8, for formats whose data is ASCII.
    pub fn lenient_text(self) -> Result<Vec<u8>> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.utf8_passthru(true).strip_bom(true).build(self.reader);
        read_all(decoded, self.size, MAX_TEXT_BYTES)
    }

    pub fn text(mut self) -> Result<String> {
        foreign::check(self.reader.fill_buf()?)?;
        let bytes = self.lenient_text()?;
        if let Some(encoding) = declared_encoding(&bytes) {
            return Ok(encoding.decode_without_bom_handling(&bytes).0.into_owned());
        }
        String::from_utf8(bytes).map_err(|error| {
            Error::malformed("this is not UTF-8 text; if it is text, save it in the UTF-8 encoding")
                .at_offset(error.as_bytes(), error.utf8_error().valid_up_to())
        })
    }
}

/// The encoding that an XML declaration names, unless that is Unicode.
fn declared_encoding(text: &[u8]) -> Option<&'static Encoding> {
    let declaration =
        text.starts_with(b"<?xml").then(|| text.split_inclusive(|&byte| byte == b'>').next())??;
    let Ok(Event::Decl(declaration)) =
        quick_xml::Reader::from_str(str::from_utf8(declaration).ok()?).read_event()
    else {
        return None;
    };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding();
    (encoding != encoding_rs::UTF_8).then_some(encoding)
}
