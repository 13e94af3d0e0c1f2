//! Which of a GraphML file's attributes are the weights and the names.

use crate::error::{excerpt, refuse};
use crate::table::same_name;
use crate::{Error, GraphBuilder, Note, ReadOptions, Remedy, Result, message};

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
        let attributes: Vec<_> =
            of(keys, "edge").map(|key| (key.name.as_str(), key.is_numeric)).collect();
        Ok(match builder.weight_attribute(&attributes, options)? {
            Some(place) => Self::find(keys, "edge", attributes[place].0).unwrap_or_default(),
            None if options.is_unweighted() => Self::default(),
            // Hand-written files use the key without declaring it.
            None => Self { ids: vec!["weight".into()], ..Self::default() },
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
        match options
            .node_name
            .as_deref()
            .or(options.preferred("node-name"))
            .map(|name| (name, find(name)))
        {
            Some(("id", _)) => return Ok(Self::default()),
            Some((_, Some(attribute))) => {
                return Ok(Self { attribute, is_asked_for: true, has_serial_ids: false });
            }
            Some((name, None)) if options.node_name.is_some() => {
                let kind = message!["node attribute (", Remedy::Option("node-name"), ")"];
                return Err(Error::not_found(kind, name, of(keys, "node").map(|key| &key.name)));
            }
            _ => {}
        }
        let attribute = ["name", "id", "label"].into_iter().find_map(find).unwrap_or_default();
        Ok(Self { attribute, is_asked_for: false, has_serial_ids: find("SUID").is_some() })
    }

    /// The name of each node. IDs that only give a position, as igraph's and yEd's `n0`, `n1`, …
    /// do, would align graphs by order, so they yield to an attribute, which must tell the nodes apart.
    pub fn names(
        &self,
        ids: Vec<String>,
        mut values: Vec<Option<String>>,
        builder: &mut GraphBuilder,
    ) -> Result<std::sync::Arc<[String]>> {
        values.resize(ids.len(), None);
        let lacking = values.iter().position(|value| value.as_deref().is_none_or(str::is_empty));
        let by_attribute = || match lacking {
            Some(node) => {
                refuse!("node {} has no {}", excerpt(&ids[node]), excerpt(&self.attribute.name))
            }
            None => crate::named_nodes(values.iter().flatten()),
        };
        if self.is_asked_for {
            return by_attribute();
        }
        // yEd numbers the nodes within a group as `n1::n0`.
        let is_position = |part: &str| {
            part.strip_prefix('n').is_some_and(|number| {
                number.parse::<usize>().is_ok_and(|number| number < ids.len())
            })
        };
        let by_position = || ids.iter().all(|id| id.split("::").all(is_position));
        let named = values.iter().flatten().filter(|value| !value.is_empty()).count();
        // A few labels among many nodes are remarks, and one label for all is a default.
        let are_names = 2 * named > ids.len() && values.windows(2).any(|two| two[0] != two[1])
            || ids.len() == named && named == 1;
        if !are_names || !(self.has_serial_ids || by_position()) {
            return Ok(ids.into());
        }
        let advice = message![
            "; the IDs are only positions, so rename it, or use ",
            Remedy::set("node-name", "id"),
            " to align by them"
        ];
        let names = by_attribute().map_err(|error| error.advising(advice))?;
        if *names != *ids {
            builder.note(Note::NamesTaken(self.attribute.name.clone()));
        }
        Ok(names)
    }
}

fn of<'k>(keys: &'k [Key], domain: &str) -> impl Iterator<Item = &'k Key> {
    keys.iter().filter(move |key| key.domain == domain || key.domain == "all")
}
