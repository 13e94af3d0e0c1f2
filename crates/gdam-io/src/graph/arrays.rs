//! The graphs in a dense array: a matrix, a stack of them, or flattened triangles.

use std::sync::Arc;

use gdam_core::MAX_DENSE_NODES;

use super::edges::push_edge;
use super::matrix::{Mirror, ROUNDING};
use super::{Part, Piece, Reading};
use crate::content::Array;
use crate::error::refuse;
use crate::limits::{self, MAX_GRAPHS, MAX_MATRIX_NODES};
use crate::{Real, Remedy, Result, Triangle, message, numbered_nodes};

/// A stack is read in pieces of about this many entries, which stay in the cache, or graphs.
const PIECE_ENTRIES: usize = 1 << 20;
const PIECE_GRAPHS: usize = 1 << 13;

/// Where an array has its graphs.
struct Stack {
    /// `None` for one graph that is no slice.
    count: Option<usize>,
    n: usize,
    triangle: Option<Triangle>,
    /// Whether the graphs' axis is the last.
    is_last: bool,
}

pub(super) fn read(mut array: Array, reading: &mut Reading) -> Result<()> {
    array.len()?;
    let stack = Stack::of(&array, reading)?;
    limits::check("rows", stack.n as u128, MAX_MATRIX_NODES)?;
    limits::check("graphs", stack.count.unwrap_or(1) as u128, MAX_GRAPHS)?;
    let nodes = numbered_nodes(stack.n)?;
    match stack {
        Stack { count: None, triangle: None, n, .. }
            if n > MAX_DENSE_NODES && array.starts_sparse()? =>
        {
            read_as_sparse(array, &nodes, reading)
        }
        _ if array.holds::<f32>() => stack.read::<f32>(array, &nodes, reading),
        _ => stack.read::<f64>(array, &nodes, reading),
    }
}

impl Stack {
    fn of(array: &Array, reading: &Reading) -> Result<Self> {
        let (options, shape) = (reading.options, &array.shape[..]);
        let is_square = matches!(shape, [rows, columns] if rows == columns);
        let remembered = options.preferred("triangle").filter(|_| shape.len() < 3 && !is_square);
        let triangle = options.triangle.or(remembered.map(str::parse).transpose()?);
        let vector = |count, length: usize, triangle| {
            let side = ((8 * length as u128 + 1).isqrt() / 2) as usize;
            if side * (side + 1) / 2 != length {
                refuse!("the array has shape {shape:?}, but no triangle has {length} entries");
            }
            let n = side + usize::from(matches!(triangle, Triangle::Lower | Triangle::Upper));
            Ok(Self { count, n, triangle: Some(triangle), is_last: false })
        };
        let square = |count, n, is_last| Ok(Self { count, n, triangle: None, is_last });
        match (shape, triangle) {
            ([0, ..] | [.., 0], _) => refuse!("the array has shape {shape:?}, so it has no rows"),
            (&[length] | &[length, 1], Some(triangle)) => vector(None, length, triangle),
            (&[1, length], Some(triangle)) if array.is_matlab => vector(None, length, triangle),
            (&[count, length], Some(triangle)) => vector(Some(count), length, triangle),
            (_, Some(_)) => refuse!("the array has shape {shape:?}, but triangles are its rows"),
            (&[n, _], _) if is_square => square(None, n, false),
            (&[a, b, c], _) if a == b && b == c => square(Some(a), a, array.is_matlab),
            (&[count, n, m], _) if n == m => square(Some(count), n, false),
            (&[n, m, count], _) if n == m => square(Some(count), n, true),
            _ => {
                let triangles =
                    message!["for flattened triangles use ", Remedy::Option("triangle")];
                let hint = match shape {
                    [_] => message!["; ", triangles],
                    [_, _] => message![
                        "; for samples × channels use ",
                        Remedy::On("signals"),
                        ", and ",
                        triangles
                    ],
                    _ => message![],
                };
                refuse!("the array has shape {shape:?}, but must be (n, n), (N, n, n) or (n, n, N)"; hint)
            }
        }
    }

    fn read<T: Real>(
        mut self,
        mut array: Array,
        nodes: &Arc<[String]>,
        reading: &mut Reading,
    ) -> Result<()> {
        let (n, count) = (self.n, self.count.unwrap_or(1));
        let size = array.len()? / count;
        let (mut whole, mut piece, mut matrices) = (Vec::<T>::new(), Vec::new(), Vec::new());
        // Each graph may be spread over the whole file, and a cube has to be seen to be understood.
        let is_cube = array.shape == [n; 3];
        if count > 1 && (is_cube || self.is_last != array.fortran_order) {
            array.read(count * size, &mut whole)?;
        }
        if is_cube && count > 1 {
            let symmetric = [false, true]
                .map(|is_last| is_symmetric(&whole, n, is_last != array.fortran_order));
            if symmetric[0] != symmetric[1] {
                self.is_last = symmetric[1];
            }
        }
        let at_once =
            (PIECE_ENTRIES / (n * n)).clamp(rayon::current_num_threads().min(4), PIECE_GRAPHS);
        for first in (0..count).step_by(at_once) {
            let taken = at_once.min(count - first);
            if whole.is_empty() {
                array.read(taken * size, &mut piece)?;
            } else if self.is_last == array.fortran_order {
                piece = whole[first * size..][..taken * size].to_vec();
            } else {
                piece = limits::filled(T::default(), taken * size)?;
                for (entry, across) in whole.chunks_exact(count).enumerate() {
                    let places = piece[entry..].iter_mut().step_by(size);
                    places.zip(&across[first..]).for_each(|(place, &value)| *place = value);
                }
            }
            if let Some(triangle) = self.triangle {
                matrices.clear();
                (0..taken).try_for_each(|at| {
                    expand(&piece[at * size..][..size], n, triangle, &mut matrices)
                })?;
            } else if array.fortran_order {
                piece.chunks_exact_mut(size).for_each(|matrix| transpose(matrix, n));
            }
            if first + taken == count {
                array.finish()?;
            }
            let values = if self.triangle.is_some() { &matrices } else { &piece };
            let start = self.count.map(|_| first);
            let graphs = reading.builder.stack(nodes, values, start, reading.progress)?;
            let parts = (0..).map(|at| start.map(|start| Part::Slice(start + at)));
            let (graphs, left) = (parts.zip(graphs).collect(), count - first - taken);
            reading.emit_piece(Piece { graphs, is_matrix: true, left })?;
        }
        Ok(())
    }
}

/// Whether the slices of a cube are symmetric, if they lie along its fastest axis or its slowest.
fn is_symmetric<T: Real>(cube: &[T], n: usize, along_fastest: bool) -> bool {
    let [across, row, column] = if along_fastest { [1, n * n, n] } else { [n * n, n, 1] };
    let at = |slice: usize, u: usize, v: usize| -> f64 {
        cube[slice * across + u * row + v * column].into()
    };
    let finite =
        cube.iter().map(|&value| Into::<f64>::into(value).abs()).filter(|value| value.is_finite());
    let rounding = ROUNDING * finite.fold(0.0, f64::max);
    let differs = |slice: usize, u: usize| {
        (0..u).any(|v| (at(slice, u, v) - at(slice, v, u)).abs() > rounding)
    };
    !(0..n).any(|slice| (0..n).any(|u| differs(slice, u)))
}

fn transpose<T>(matrix: &mut [T], n: usize) {
    (0..n).for_each(|u| (0..u).for_each(|v| matrix.swap(u * n + v, v * n + u)));
}

/// Appends the symmetric matrix that has this triangle.
fn expand<T: Real>(vector: &[T], n: usize, triangle: Triangle, out: &mut Vec<T>) -> Result<()> {
    let start = out.len();
    limits::reserve(out, n * n)?;
    out.resize(start + n * n, T::default());
    let columns = |u: usize| match triangle {
        Triangle::Lower => 0..u,
        Triangle::LowerDiagonal => 0..u + 1,
        Triangle::Upper => u + 1..n,
        Triangle::UpperDiagonal => u..n,
    };
    for ((u, v), &value) in (0..n).flat_map(|u| columns(u).map(move |v| (u, v))).zip(vector) {
        (out[start + u * n + v], out[start + v * n + u]) = (value, value);
    }
    Ok(())
}

/// The zeros of a very large matrix are not kept.
fn read_as_sparse(mut array: Array, nodes: &Arc<[String]>, reading: &mut Reading) -> Result<()> {
    let (mut entries, mut line) = (Vec::new(), Vec::<f64>::new());
    for major in 0..nodes.len() as u32 {
        reading.progress.check()?;
        array.read(nodes.len(), &mut line)?;
        for (minor, &value) in (0..).zip(&line).filter(|(_, value)| **value != 0.0) {
            let (row, column) = if array.fortran_order { (minor, major) } else { (major, minor) };
            push_edge(&mut entries, (row, column, value))?;
        }
    }
    array.finish()?;
    let graph = reading.builder.entries(nodes, entries, Mirror::IfTriangle)?;
    reading.emit(vec![(None, graph)], true)
}
