//! GraphML, in one pass over its tags.

mod keys;
mod tags;

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use self::keys::{Attribute, Key, Naming};
use self::tags::{attributes, boolean, holds, key, malformed, truncated};
use super::edges::Edge;
use super::numbering::Names;
use super::{GraphBuilder, NamedGraph};
use crate::error::{excerpt, refuse};
use crate::table::is_missing;
use crate::{Error, Note, ReadOptions, Result};

pub(super) fn is_xml(text: &str) -> bool {
    let Some(tag) = text.trim_start().strip_prefix('<') else { return false };
    let name = tag.split([' ', '\t', '\r', '\n', '>']).next().unwrap_or_default();
    tag.starts_with(['?', '!'])
        || ["graphml", "gexf", "html"].iter().any(|root| name.ends_with(root))
}

pub(super) fn read(
    text: &str,
    options: &ReadOptions,
    builder: &mut GraphBuilder,
) -> Result<NamedGraph> {
    let mut document = Document {
        xml: Reader::from_str(text),
        options,
        builder,
        keys: Vec::new(),
        chosen: None,
        open: Vec::new(),
        ids: Names::default(),
        names: Vec::new(),
        edges: Vec::new(),
        undirected: Vec::new(),
        declares_direction: false,
        unweighted: 0,
    };
    let mut start = 0;
    loop {
        match document.step() {
            Ok(true) => start = document.xml.buffer_position() as usize,
            Ok(false) => return document.finish(),
            Err(error) => return Err(error.at_offset(text.as_bytes(), start)),
        }
    }
}

/// An element that has started and not ended.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Root,
    Key,
    /// With whether its edges are directed, if it says.
    Graph(Option<bool>),
    Node(u32),
}

struct Document<'a> {
    xml: Reader<&'a [u8]>,
    options: &'a ReadOptions,
    builder: &'a mut GraphBuilder,
    keys: Vec<Key>,
    /// The weights and the names, once the graph has started.
    chosen: Option<(Attribute, Naming)>,
    open: Vec<Open>,
    ids: Names,
    names: Vec<Option<String>>,
    edges: Vec<Edge>,
    /// The edges that say that they have no direction, or whose graph does.
    undirected: Vec<Edge>,
    declares_direction: bool,
    unweighted: usize,
}

impl<'a> Document<'a> {
    /// Handles one piece of the file; false at its end.
    fn step(&mut self) -> Result<bool> {
        match self.xml.read_event().map_err(malformed)? {
            Event::Start(tag) => self.element(&tag, true)?,
            Event::Empty(tag) => self.element(&tag, false)?,
            Event::End(_) => drop(self.open.pop()),
            Event::Eof if self.open.is_empty() => return Ok(false),
            Event::Eof => return Err(truncated()),
            _ => {}
        }
        Ok(true)
    }

    fn element(&mut self, tag: &BytesStart, has_content: bool) -> Result<()> {
        let open = match (self.open.last().copied(), tag.local_name().into_inner()) {
            (None, "graphml") => Open::Root,
            (None, other) => {
                refuse!("the root element is {}, but GraphML's is graphml", excerpt(other))
            }
            (_, "edge") => return self.edge(tag, has_content),
            (_, "node") => {
                let [id] = attributes(tag, ["id"])?;
                Open::Node(self.ids.id(&id.ok_or_else(|| Error::malformed("a node has no id"))?)?)
            }
            (Some(Open::Node(node)), "data") if has_content => {
                return self.node_data(tag, node as usize);
            }
            (Some(Open::Root), "key") if self.chosen.is_some() => {
                refuse!("a key must come before the graph")
            }
            (Some(Open::Root), "key") => {
                self.keys.push(key(tag)?);
                Open::Key
            }
            (Some(Open::Key), "default") if has_content => {
                let default = self.content(None)?.into_owned();
                self.keys
                    .last_mut()
                    .into_iter()
                    .for_each(|key| key.default = Some(default.clone()));
                return Ok(());
            }
            (Some(Open::Root), "graph") if self.chosen.is_some() => {
                refuse!("this is a second graph; save each in a file of its own")
            }
            (Some(Open::Root), "graph") => {
                let weight = Attribute::weight(&self.keys, self.options, self.builder)?;
                self.chosen = Some((weight, Naming::new(&self.keys, self.options)?));
                self.graph(tag)?
            }
            (_, "graph") => self.graph(tag)?,
            (_, "hyperedge") => refuse!("a hyperedge has no place in a graph of pairs"),
            _ => return if has_content { self.skip(tag) } else { Ok(()) },
        };
        self.open.extend(has_content.then_some(open));
        Ok(())
    }

    fn graph(&mut self, tag: &BytesStart) -> Result<Open> {
        let [default] = attributes(tag, ["edgedefault"])?;
        let directed = default.map(|default| default == "directed");
        // With no edges, a graph is what it says.
        self.declares_direction |= directed == Some(true) && self.open.len() == 1;
        Ok(Open::Graph(directed))
    }

    fn edge(&mut self, tag: &BytesStart, has_content: bool) -> Result<()> {
        let [Some(source), Some(target), inline, directed] =
            attributes(tag, ["source", "target", "weight", "directed"])?
        else {
            refuse!("an edge needs a source and a target");
        };
        let data = if has_content { self.weight_data()? } else { None };
        let written = data.or(inline.filter(|_| self.options.weight.is_none()));
        let default = self.chosen.as_ref().and_then(|(weight, _)| weight.default.as_deref());
        let weight = match written.as_deref().or(default).map(str::trim) {
            None => {
                self.unweighted += 1;
                1.0
            }
            Some(text) => match text.parse() {
                Ok(weight) => weight,
                Err(_) if let Some(truth) = boolean(text) => f64::from(truth),
                Err(_) if is_missing(text) => refuse!("missing weight"),
                Err(_) => refuse!("the weight is {}, which is not a number", excerpt(text)),
            },
        };
        let by_default =
            if let Some(&Open::Graph(directed)) = self.open.last() { directed } else { None };
        let directed = directed.and_then(|text| boolean(&text)).or(by_default);
        self.declares_direction |= directed == Some(true);
        let edges = if directed == Some(false) { &mut self.undirected } else { &mut self.edges };
        self.builder.add_edge(&mut self.ids, edges, [&source, &target], weight)
    }

    /// The weight among the children of the edge that has just started.
    fn weight_data(&mut self) -> Result<Option<Cow<'a, str>>> {
        let mut written = None;
        loop {
            match self.xml.read_event().map_err(malformed)? {
                Event::Start(child) if self.is_weight(&child)? => {
                    written = Some(self.content(None)?)
                }
                Event::Empty(child) if self.is_weight(&child)? => written = Some("".into()),
                Event::Start(child) => self.skip(&child)?,
                Event::End(_) => return Ok(written),
                Event::Eof => return Err(truncated()),
                _ => {}
            }
        }
    }

    fn is_weight(&self, tag: &BytesStart) -> Result<bool> {
        self.chosen.as_ref().map_or(Ok(false), |(weight, _)| holds(tag, weight))
    }

    fn node_data(&mut self, tag: &BytesStart, node: usize) -> Result<()> {
        match &self.chosen {
            Some((_, naming)) if holds(tag, &naming.attribute)? => {
                self.names.resize(self.names.len().max(node + 1), None);
                self.names[node] = Some(self.content(Some("NodeLabel"))?.trim().to_owned());
                Ok(())
            }
            _ => self.skip(tag),
        }
    }

    /// The text of the element that has just started, and of its descendants called `inner`.
    fn content(&mut self, inner: Option<&str>) -> Result<Cow<'a, str>> {
        let mut content = Cow::Borrowed("");
        let (mut depth, mut wanted) = (0_usize, 0);
        loop {
            let piece = match self.xml.read_event().map_err(malformed)? {
                Event::Text(text) if depth == wanted => text.into_inner(),
                Event::CData(text) if depth == wanted => text.into_inner(),
                Event::GeneralRef(name) if depth == wanted => {
                    quick_xml::escape::unescape(&format!("&{};", &*name))
                        .map_err(malformed)?
                        .into_owned()
                        .into()
                }
                Event::Start(tag) => {
                    depth += 1;
                    if wanted == 0 && Some(tag.local_name().into_inner()) == inner {
                        wanted = depth;
                    }
                    continue;
                }
                Event::End(_) if depth == 0 => return Ok(content),
                Event::End(_) => {
                    wanted = if depth == wanted { usize::MAX } else { wanted };
                    depth -= 1;
                    continue;
                }
                Event::Eof => return Err(truncated()),
                _ => continue,
            };
            content += piece;
        }
    }

    fn skip(&mut self, tag: &BytesStart) -> Result<()> {
        self.xml.read_to_end(tag.name()).map(drop).map_err(malformed)
    }

    fn finish(mut self) -> Result<NamedGraph> {
        let ids = self.ids.into_vec();
        let Some((_, naming)) = self.chosen.filter(|_| !ids.is_empty()) else {
            refuse!("there is no graph with a node in it");
        };
        if self.unweighted < self.edges.len() + self.undirected.len() {
            self.builder.note(Note::DefaultWeights(self.unweighted));
        }
        let nodes = naming.names(ids, self.names, self.builder)?;
        if self.edges.is_empty() && !self.undirected.is_empty() {
            return self.builder.graph(nodes, self.undirected, Some(false));
        }
        let declared = self.declares_direction.then_some(true);
        if self.builder.is_directed(declared) {
            self.edges.extend(self.undirected.iter().map(|&(u, v, weight)| (v, u, weight)));
        }
        self.edges.append(&mut self.undirected);
        self.builder.graph(nodes, self.edges, declared)
    }
}
