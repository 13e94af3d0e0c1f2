//! Which of a GraphML file's attributes are the weights and the names.

use crate::error::{excerpt, refuse};
use crate::graph::edges::{is_unweighted, suggests_weight};
use crate::table::same_name;
use crate::{Error, GraphBuilder, Note, ReadOptions, Result};

/// A declared attribute.
pub(super) struct Key {
    pub id: String,
    pub name: String,
    /// `node`, `edge`, `all` or another element.
    pub domain: String,
    pub is_numeric: bool,
    pub default: Option<String>,
}

/// The keys that stand for one attribute: NetworkX declares one for each type of value.
#[derive(Default)]
pub(super) struct Attribute {
    pub name: String,
    pub ids: Vec<String>,
    pub default: Option<String>,
}

impl Attribute {
    fn find(keys: &[Key], domain: &str, name: &str) -> Option<Self> {
        let having = |matches: &dyn Fn(&Key) -> bool| {
            let found: Vec<_> = of(keys, domain).filter(|key| matches(key)).collect();
            Some(Self {
                name: found.first()?.name.clone(),
                ids: found.iter().map(|key| key.id.clone()).collect(),
                default: found.iter().find_map(|key| key.default.clone()),
            })
        };
        having(&|key| key.name == name).or_else(|| having(&|key| same_name(&key.name, name)))
    }

    pub fn weight(keys: &[Key], options: &ReadOptions, builder: &mut GraphBuilder) -> Result<Self> {
        let find = |name| Self::find(keys, "edge", name);
        if is_unweighted(options) {
            match find("weight") {
                Some(found) if options.weight_is("optional") => return Ok(found),
                Some(_) => builder.note(Note::WeightIgnored),
                None => {}
            }
            return Ok(Self::default());
        }
        let mut numeric: Vec<_> =
            of(keys, "edge").filter(|key| key.is_numeric).map(|key| key.name.clone()).collect();
        numeric.sort();
        numeric.dedup();
        if let Some(name) = &options.weight {
            match find(name).or_else(|| find("weight").filter(|_| options.remembered.weight)) {
                Some(found) => return Ok(found),
                None if options.remembered.weight && numeric.is_empty() => {}
                None => return Err(missing(keys, "edge", "edge attribute (--weight)", name)),
            }
        }
        Ok(match (find("weight"), &numeric[..]) {
            (Some(found), _) => found,
            (None, [only]) if suggests_weight(only) => {
                builder.note(Note::WeightTaken(only.clone()));
                Self::find(keys, "edge", only).unwrap_or_default()
            }
            (None, others) => {
                if !others.is_empty() {
                    builder.note(Note::WeightUnused(others.to_vec()));
                }
                // Hand-written files use the key without declaring it.
                Self { ids: vec!["weight".into()], ..Self::default() }
            }
        })
    }
}

/// Where the nodes' names come from.
#[derive(Default)]
pub(super) struct Naming {
    pub attribute: Attribute,
    is_asked_for: bool,
    /// Cytoscape's IDs are serial numbers of one session.
    has_serial_ids: bool,
}

impl Naming {
    pub fn new(keys: &[Key], options: &ReadOptions) -> Result<Self> {
        let find = |name| Attribute::find(keys, "node", name);
        match options.node_name.as_deref().map(|name| (name, find(name))) {
            Some(("id", _)) => return Ok(Self::default()),
            Some((_, Some(attribute))) => {
                return Ok(Self { attribute, is_asked_for: true, has_serial_ids: false });
            }
            Some((name, None)) if !options.remembered.node_name => {
                return Err(missing(keys, "node", "node attribute (--node-name)", name));
            }
            _ => {}
        }
        let attribute = ["name", "id", "label"].into_iter().find_map(find).unwrap_or_default();
        Ok(Self { attribute, is_asked_for: false, has_serial_ids: find("SUID").is_some() })
    }

    /// The name of each node. IDs that only give a position, as igraph's and yEd's `n0`, `n1`, …
    /// do, would align graphs by order, so they yield to an attribute that tells the nodes apart.
    pub fn names(
        &self,
        ids: Vec<String>,
        mut values: Vec<Option<String>>,
        builder: &mut GraphBuilder,
    ) -> Result<std::sync::Arc<[String]>> {
        values.resize(ids.len(), None);
        let lacking = values.iter().position(|value| value.as_deref().is_none_or(str::is_empty));
        let by_attribute = || match lacking {
            Some(node) => refuse!(
                "node {} has no {} (--node-name)",
                excerpt(&ids[node]),
                excerpt(&self.attribute.name)
            ),
            None => crate::named_nodes(values.iter().flatten()),
        };
        if self.is_asked_for {
            return by_attribute();
        }
        let by_position = || ids.iter().enumerate().all(|(node, id)| *id == format!("n{node}"));
        if lacking.is_none()
            && (self.has_serial_ids || by_position())
            && let Ok(names) = by_attribute()
        {
            if *names != *ids {
                builder.note(Note::NamesTaken(self.attribute.name.clone()));
            }
            return Ok(names);
        }
        Ok(ids.into())
    }
}

fn of<'k>(keys: &'k [Key], domain: &str) -> impl Iterator<Item = &'k Key> {
    keys.iter().filter(move |key| key.domain == domain || key.domain == "all")
}

fn missing(keys: &[Key], domain: &str, kind: &'static str, name: &str) -> Error {
    Error::not_found(kind, name, of(keys, domain).map(|key| &key.name))
}
