//! What single tags say.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use super::keys::{Attribute, Key};
use crate::{Error, Result};

pub(super) fn key(tag: &BytesStart) -> Result<Key> {
    let [id, name, domain, kind, yed] =
        attributes(tag, ["id", "attr.name", "for", "attr.type", "yfiles.type"])?;
    let id = id.unwrap_or_default().into_owned();
    // yEd keeps a node's label among its graphics.
    let label = yed.filter(|kind| kind == "nodegraphics").map(|_| "label".into());
    Ok(Key {
        name: name.or(label).map_or_else(|| id.clone(), Cow::into_owned),
        id,
        domain: domain.unwrap_or("all".into()).into_owned(),
        is_numeric: matches!(
            kind.as_deref(),
            Some("int" | "integer" | "long" | "float" | "double")
        ),
        default: None,
    })
}

/// Whether `tag` holds a value of `attribute`.
pub(super) fn holds(tag: &BytesStart, attribute: &Attribute) -> Result<bool> {
    let [key] = attributes(tag, ["key"])?;
    Ok(key.is_some_and(|key| attribute.ids.iter().any(|id| *id == key)))
}

pub(super) fn attributes<'t, const N: usize>(
    tag: &'t BytesStart,
    names: [&str; N],
) -> Result<[Option<Cow<'t, str>>; N]> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        if let Some(position) = names.iter().position(|name| *name == attribute.key.0) {
            values[position] =
                Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?);
        }
    }
    Ok(values)
}

pub(super) fn malformed(error: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the XML is truncated or malformed: {error}"))
}

pub(super) fn truncated() -> Error {
    Error::malformed("truncated: the file ends before </graphml>")
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
