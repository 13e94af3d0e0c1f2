//! Python's arrays, networks and tables, as inputs of the `gdam` crate.

use std::path::PathBuf;
use std::sync::Arc;

use gdam::{Entry, Input, Inputs, NamedGraph};
use gdam_io::{Column, Loader, Real, Table, message, named_nodes};
use numpy::{Element, PyArrayMethods, PyReadonlyArray1, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::graph::Graph;
use crate::runtime::exception;

type Nodes = Option<Arc<[String]>>;
type Ends<'py> = [PyReadonlyArray1<'py, usize>; 2];

/// One thing that the user gave, from a tuple of its kind, its place in a list, its nodes and its
/// data. Arrays are borrowed, and C-contiguous.
pub struct Part<'py> {
    place: Option<usize>,
    nodes: Nodes,
    data: Data<'py>,
}

enum Data<'py> {
    Paths(Vec<PathBuf>),
    Graph(String, String, Bound<'py, Graph>),
    Single(PyReadonlyArrayDyn<'py, f32>),
    Double(PyReadonlyArrayDyn<'py, f64>),
    /// A call that gives these slices of a stack as float64, so that all are never copied at once.
    Later(usize, Py<PyAny>),
    Sparse(usize, Ends<'py>, PyReadonlyArray1<'py, f64>),
    /// Whether it is directed, its edges, and their attributes: `None` unless they are numbers.
    Network(bool, Ends<'py>, Vec<(String, Option<Vec<f64>>)>),
    Table(Table),
}

impl<'py> FromPyObject<'_, 'py> for Part<'py> {
    type Error = PyErr;

    fn extract(tuple: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (kind, place, nodes, data): (String, _, Option<Vec<String>>, Bound<PyAny>) =
            tuple.extract()?;
        let data = match kind.as_str() {
            "paths" => Data::Paths(data.extract()?),
            "graph" => data.extract().map(|(id, label, graph)| Data::Graph(id, label, graph))?,
            "float32" => Data::Single(data.extract()?),
            "float64" => Data::Double(data.extract()?),
            "later" => data.extract().map(|(first, call)| Data::Later(first, call))?,
            "sparse" => data.extract().map(|(n, ends, values)| Data::Sparse(n, ends, values))?,
            "network" => data.extract().map(|(is, ends, all)| Data::Network(is, ends, all))?,
            "table" => Data::Table(table(data.extract()?)?),
            _ => return Err(PyTypeError::new_err(format!("no input is a {kind:?}"))),
        };
        Ok(Self { place, nodes: nodes.map(named_nodes).transpose().map_err(exception)?, data })
    }
}

/// Each column is its name, and numbers, times, or codes with their texts.
fn table(columns: Vec<(String, Bound<PyAny>, Option<Vec<String>>)>) -> PyResult<Table> {
    let column = |(name, cells, texts): (_, Bound<PyAny>, _)| {
        let column = match texts {
            None => match cells.extract::<PyReadonlyArray1<i64>>() {
                Ok(times) => Column::Times(times.to_vec()?),
                Err(_) => Column::Numbers(cells.extract::<PyReadonlyArray1<f64>>()?.to_vec()?),
            },
            Some(values) => {
                Column::Coded { codes: cells.extract::<PyReadonlyArray1<u32>>()?.to_vec()?, values }
            }
        };
        Ok((name, column))
    };
    Ok(Table { columns: columns.into_iter().map(column).collect::<PyResult<_>>()? })
}

impl Part<'_> {
    pub fn paths(&self) -> &[PathBuf] {
        if let Data::Paths(paths) = &self.data { paths } else { &[] }
    }

    pub fn inputs(&self) -> PyResult<Vec<Input<'_>>> {
        let nodes = self.nodes.as_ref();
        Ok(match &self.data {
            Data::Paths(paths) => vec![Input::Paths(paths.clone())],
            Data::Graph(id, label, graph) => {
                let graph = graph.get().named()?;
                let entry = |graph| Entry { id: id.clone(), label: label.clone(), graph };
                let make = move |loader: &mut Loader| Ok(vec![entry(loader.graph(graph.clone())?)]);
                vec![Input::Entries(self.placed(make))]
            }
            Data::Single(array) => self.array(array)?,
            Data::Double(array) => self.array(array)?,
            Data::Later(first, call) => self.graphs(move |loader| {
                let read = |py: Python| -> PyResult<_> {
                    let stack: PyReadonlyArrayDyn<f64> = call.bind(py).call0()?.extract()?;
                    let (n, values) = (stack.shape()[1], stack.as_slice()?);
                    Ok(py.detach(|| loader.stack(nodes, n, values, Some(*first))))
                };
                Python::attach(read).map_err(|cause| message![cause.to_string()])?
            }),
            Data::Sparse(n, ends, values) => {
                let entries = pairs(ends)?.zip(values.as_slice()?).map(|((u, v), &w)| (u, v, w));
                self.graphs(move |loader| Ok(vec![loader.sparse(nodes, *n, entries)?]))
            }
            Data::Network(is_directed, ends, attributes) => {
                let (nodes, pairs) = (self.nodes.clone().unwrap_or_default(), pairs(ends)?);
                self.graphs(move |loader| {
                    let weights =
                        weights(loader, attributes)?.iter().chain(std::iter::repeat(&1.0));
                    let edges = pairs.zip(weights).map(|((u, v), &w)| (u, v, w));
                    Ok(vec![loader.network(&nodes, edges, *is_directed)?])
                })
            }
            Data::Table(table) => {
                vec![Input::Entries(self.placed(|loader| loader.table("", table)))]
            }
        })
    }

    fn array<'a, T: Real + Element>(
        &'a self,
        array: &'a PyReadonlyArrayDyn<T>,
    ) -> PyResult<Vec<Input<'a>>> {
        let (nodes, values) = (self.nodes.as_ref(), array.as_slice()?);
        Ok(match array.shape() {
            &[_, n, columns] if n == columns && n > 0 => {
                Inputs::stack(values, n, nodes.cloned()).map_err(exception)?.parts
            }
            &[n, columns] if n == columns && n > 0 => {
                self.graphs(move |loader| loader.stack(nodes, n, values, None))
            }
            shape => self.graphs(move |loader| loader.array(nodes, shape, values)),
        })
    }

    fn graphs<'a>(
        &self,
        make: impl FnOnce(&mut Loader) -> gdam_io::Result<Vec<NamedGraph>> + Send + 'a,
    ) -> Vec<Input<'a>> {
        vec![Input::Graphs(self.placed(make))]
    }

    /// `make`, whose errors say which of a list it was.
    fn placed<'a, T>(
        &self,
        make: impl FnOnce(&mut Loader) -> gdam_io::Result<Vec<T>> + Send + 'a,
    ) -> gdam::Maker<'a, T> {
        let place = self.place;
        Box::new(move |loader| {
            make(loader).map_err(|error| match place {
                Some(place) => error.in_file(format!("graph {place}")),
                None => error,
            })
        })
    }
}

fn pairs<'a>(ends: &'a Ends) -> PyResult<impl Iterator<Item = (usize, usize)> + Send + use<'a>> {
    Ok(ends[0].as_slice()?.iter().copied().zip(ends[1].as_slice()?.iter().copied()))
}

/// The values of the attribute that the loader takes for the weight; none, if there is no such.
fn weights<'a>(
    loader: &mut Loader,
    attributes: &'a [(String, Option<Vec<f64>>)],
) -> gdam_io::Result<&'a [f64]> {
    let kinds: Vec<_> =
        attributes.iter().map(|(name, all)| (name.as_str(), all.is_some())).collect();
    match loader.weight_attribute(&kinds)?.map(|place| &attributes[place]) {
        None => Ok(&[]),
        Some((_, Some(values))) => Ok(values),
        Some((name, None)) => {
            Err(message![format!("each edge's {name:?} must be a real number")].into())
        }
    }
}
