//! Dense matrices, one or many.

use std::sync::Arc;

use gdam_core::{Laplacian, Progress};
use rayon::prelude::*;

use super::builder::laplacian;
use super::matrix::{Mirror, ROUNDING};
use crate::error::refuse;
use crate::{GraphBuilder, NamedGraph, Negative, Result, limits};

/// The entries that are worth a task of their own.
const TASK_ENTRIES: usize = 1 << 17;

/// The type of a dense matrix's entries: `f32` or `f64`.
pub trait Real: bytemuck::Pod + Default + PartialEq + Into<f64> + Send + Sync {
    /// The nearest value of this type.
    fn from_f64(value: f64) -> Self;
}

impl Real for f32 {
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}

impl Real for f64 {
    fn from_f64(value: f64) -> Self {
        value
    }
}

impl GraphBuilder {
    /// A graph from its n × n weight matrix in row-major order, in O(n²) time.
    ///
    /// `nodes` comes from [`numbered_nodes`](crate::numbered_nodes) or
    /// [`named_nodes`](crate::named_nodes), and is shared with the graph.
    pub fn dense<T: Real>(&mut self, nodes: &Arc<[String]>, matrix: &[T]) -> Result<NamedGraph> {
        let n = nodes.len();
        if Some(matrix.len()) != n.checked_mul(n) {
            refuse!("the matrix has {} values, but {n} nodes need {n} × {n}", matrix.len());
        }
        let at = |u: usize, v: usize| matrix[u * n + v].into();
        let laplacian = match self.plain(n, matrix) {
            Some(laplacian) => laplacian,
            None => {
                let pair = move |u: usize, v: usize| ([u as u32, v as u32], [at(u, v), at(v, u)]);
                let pairs = (0..n).flat_map(move |u| (u + 1..n).map(move |v| pair(u, v)));
                self.matrix(nodes, pairs, Mirror::IfTriangle)?
            }
        };
        self.with_diagonal(nodes, laplacian, (0..n).map(|node| at(node, node)))
    }

    /// A graph for each of the matrices that follow one another in `values`, on all cores.
    /// Errors count them from `first`, if that is given.
    pub(crate) fn stack<T: Real>(
        &mut self,
        nodes: &Arc<[String]>,
        values: &[T],
        first: Option<usize>,
        progress: &Progress,
    ) -> Result<Vec<NamedGraph>> {
        let size = nodes.len().pow(2);
        if size == 0 {
            refuse!("the matrix has no rows");
        }
        let at_once = TASK_ENTRIES.div_ceil(size);
        let task = |(task, values): (usize, &[T])| -> Result<_> {
            progress.check()?;
            let mut builder = self.fresh();
            let build = |(matrix, place): (&[T], usize)| {
                let slice = first.map(|first| first + place);
                builder.dense(nodes, matrix).map_err(|error| error.at("slice", slice))
            };
            let graphs = values.chunks(size).zip(task * at_once..).map(build);
            Ok((graphs.collect::<Result<Vec<_>>>()?, builder))
        };
        let tasks: Vec<_> = values.par_chunks(at_once * size).enumerate().map(task).collect();
        let mut all = Vec::new();
        limits::reserve(&mut all, values.len() / size)?;
        for task in tasks {
            let (graphs, builder) = task?;
            all.extend(graphs);
            self.absorb(builder);
        }
        Ok(all)
    }

    /// The graph that the general rules give, if none of them has anything to do.
    fn plain<T: Real>(&self, n: usize, matrix: &[T]) -> Option<Laplacian> {
        let directed = self.is_directed(None);
        if self.rules.symmetrize.is_some() {
            return None;
        }
        let (pairs, weights) = pulp::Arch::new().dispatch(
            #[inline(always)]
            || if directed { gather::<T, true>(n, matrix) } else { gather::<T, false>(n, matrix) },
        )?;
        // This fails on a weight that is not finite.
        let graph = laplacian(directed, n, pairs, weights).ok()?;
        let keeps_signs = matches!(self.rules.negative, None | Some(Negative::Keep));
        (keeps_signs || !graph.is_signed()).then_some(graph)
    }
}

/// The entries that are not zero, in order: all, or the means of the upper ones and their images.
/// `None` unless those agree.
#[inline(always)]
fn gather<T: Real, const DIRECTED: bool>(
    n: usize,
    matrix: &[T],
) -> Option<(Vec<[u32; 2]>, Vec<f64>)> {
    let entries =
        count_filled(matrix) - (0..n).filter(|u| matrix[u * n + u] != T::default()).count();
    let count = if DIRECTED { entries } else { entries / 2 };
    let mut pairs = limits::filled([0; 2], count).ok()?;
    let mut weights = limits::filled(0.0, count).ok()?;
    let mut images = limits::filled(T::default(), count).ok()?;
    let mut done = 0;
    for (u, row) in matrix.chunks_exact(n.max(1)).enumerate() {
        for start in (if DIRECTED { 0 } else { u + 1 }..n).step_by(64) {
            let mut bits = filled_bits(&matrix[u * n + start..]);
            bits &= u64::MAX >> 64_usize.saturating_sub(n - start);
            if DIRECTED && (start..start + 64).contains(&u) {
                bits &= !(1 << (u - start));
            }
            let found = done..done + bits.count_ones() as usize;
            done = found.end;
            let pairs = pairs.get_mut(found.clone())?;
            let (weights, images) = (&mut weights[found.clone()], &mut images[found]);
            if bits & bits.wrapping_add(1) == 0 {
                // Without gaps, as in a complete graph, these loops vectorise.
                pairs.iter_mut().zip(start as u32..).for_each(|(pair, v)| *pair = [u as u32, v]);
                weights.iter_mut().zip(&row[start..]).for_each(|(weight, &x)| *weight = x.into());
                images.iter_mut().zip(start..).for_each(|(image, v)| *image = matrix[v * n + u]);
                continue;
            }
            for ((pair, weight), image) in pairs.iter_mut().zip(weights).zip(images) {
                let v = start + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                (*pair, *weight, *image) = ([u as u32, v as u32], row[v].into(), matrix[v * n + u]);
            }
        }
    }
    // With as many entries below the diagonal as above, those are all among the images.
    let is_paired = || 2 * done == entries && count_filled(&images) == done;
    (DIRECTED || is_paired() && average(&mut weights, &images)).then_some((pairs, weights))
}

#[inline(always)]
fn count_filled<T: Real>(values: &[T]) -> usize {
    let mut count = 0;
    // Narrow sums take fewer vectors.
    for block in values.chunks(1 << 30) {
        count += block.iter().fold(0_u32, |sum, &x| sum.wrapping_add(u32::from(x != T::default())))
            as usize;
    }
    count
}

/// Moves each weight halfway to its image, and says whether they differed by rounding alone.
#[inline(always)]
fn average<T: Real>(weights: &mut [f64], images: &[T]) -> bool {
    // Magnitudes compare as their bits do, which vectorises.
    let (mut largest, mut worst) = (0, 0);
    for (weight, &image) in weights.iter_mut().zip(images) {
        let gap = image.into() - *weight;
        largest = weight.abs().to_bits().max(largest);
        worst = gap.abs().to_bits().max(worst);
        *weight += gap / 2.0;
    }
    f64::from_bits(worst) <= ROUNDING * f64::from_bits(largest)
}

/// A bit for each of the first 64 `values` that is not zero.
#[inline(always)]
fn filled_bits<T: Real>(values: &[T]) -> u64 {
    // As bytes the tests vectorise, and one product gathers eight bytes into bits.
    let mut flags = [0_u8; 64];
    let mark = |(flag, value): (&mut u8, &T)| *flag = u8::from(*value != T::default());
    match values.first_chunk::<64>() {
        Some(values) => flags.iter_mut().zip(values).for_each(mark),
        None => flags.iter_mut().zip(values).for_each(mark),
    }
    let pack =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | pack(bytes))
}
