//! A graph in few digits: its degrees in `f32`, and its weights in a byte or a bit each.
//!
//! They are counted in the graph's *strength*, the largest sum of magnitudes at one of its columns.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use rayon::prelude::*;

use super::layout::{Cells, HEAD_BYTES, Layout};
use super::lines::byte_of;
use crate::norm::hollow_norm;
use crate::simd::prefetch_line;
use crate::{Geometry, HIDDEN, Laplacian, Result, View};

/// A lighter graph counts as this strong, so that the inverse is finite.
const LEAST_STRENGTH: f64 = 1e-300;

/// Below this, the error of the cells is not worth measuring closely.
const NEGLIGIBLE: f64 = 1e-5;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    pub total_weight: f64,
    pub strength: f64,
    /// A cell stands for (its value − `zero`) × `step`.
    pub step: f32,
    pub zero: f32,
    /// At least the operator norm of what the cells miss of the weights.
    pub error: f32,
    /// 1 if the row gives bounds. That of a graph with unseen nodes does not.
    pub is_whole: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub degrees: &'a [u8],
    pub cells: &'a [u8],
    head: &'a [u8],
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn new(width: usize, bytes: &'a [u8]) -> Self {
        let (degrees, cells) = bytes[HEAD_BYTES..].split_at(4 * width);
        Self { degrees, cells, head: &bytes[..size_of::<Head>()] }
    }

    #[inline(always)]
    pub fn head(&self) -> Head {
        pod_read_unaligned(self.head)
    }

    /// The head and the degrees.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_line(&self.head[0]);
        self.degrees.as_chunks::<64>().0.iter().for_each(prefetch_line);
    }

    #[inline(always)]
    pub fn prefetch_head(&self) {
        prefetch_line(&self.head[0]);
    }

    #[inline(always)]
    pub fn prefetch_line(&self, column: usize, line_bytes: usize) {
        for line in 0..line_bytes.div_ceil(64) {
            self.cells.get(column * line_bytes + 64 * line).map(prefetch_line);
        }
    }
}

/// Fills the zeroed rows of the visible graphs in `range`.
pub(super) fn write_all(
    layout: &Layout,
    geometry: Geometry,
    view: View,
    range: Range<usize>,
    rows: &mut [u8],
) -> Result<()> {
    let rows = rows.par_chunks_mut(layout.row_bytes()).zip(range);
    rows.filter(|&(_, index)| view.labels[index] != HIDDEN).try_for_each(|(row, index)| {
        let graph = view.graph(index)?;
        geometry.scale_of(&graph).map(|_| write(layout, &graph, row))
    })
}

pub(super) fn write(layout: &Layout, graph: &Laplacian, row: &mut [u8]) {
    let (degrees, strength) = layout.degrees(graph);
    let mut head = Head {
        total_weight: graph.total_weight(),
        strength: strength.max(LEAST_STRENGTH),
        is_whole: graph.unseen().is_empty().into(),
        ..Head::default()
    };
    let (numbers, cells) = row[HEAD_BYTES..].split_at_mut(4 * layout.width());
    for (bytes, degree) in numbers.as_chunks_mut().0.iter_mut().zip(degrees) {
        *bytes = ((degree / head.strength) as f32).to_ne_bytes();
    }
    if layout.cells != Cells::None && graph.edge_count() > 0 {
        write_cells(layout, graph, &mut head, cells);
    }
    row[..size_of::<Head>()].copy_from_slice(bytes_of(&head));
}

fn write_cells(layout: &Layout, graph: &Laplacian, head: &mut Head, cells: &mut [u8]) {
    let (width, line, shrink) = (layout.width(), layout.line_bytes(), head.strength.recip());
    let edges = layout.edges(graph).filter(|&(u, v, _)| u.max(v) < width);
    let edges = edges.map(|(u, v, weight)| (u, v, weight * shrink));
    let mut missed = Vec::with_capacity(graph.edge_count());
    let mut miss = |u: usize, v: usize, error: f64| missed.push((u.min(v), u.max(v), error));
    if layout.cells == Cells::Bits {
        head.step = (graph.weights()[0] * shrink).clamp(-1.0, 1.0) as f32;
        for (u, v, weight) in edges {
            cells[u * line + v / 8] |= 1 << (v % 8);
            cells[v * line + u / 8] |= 1 << (u % 8);
            miss(u, v, weight - f64::from(head.step));
        }
    } else {
        let widen = |[low, high]: [f64; 2], &w: &f64| {
            [if w < low { w } else { low }, if w > high { w } else { high }]
        };
        let range = graph.weights().iter().fold([0.0; 2], widen);
        let [low, high] = range.map(|weight| (weight * shrink).clamp(-1.0, 1.0));
        head.step = (((high - low) / 255.0) as f32).max(f32::MIN_POSITIVE);
        let step = f64::from(head.step);
        let (zero, per_step) = ((-low / step).round(), step.recip());
        head.zero = zero as f32;
        cells.fill(zero as u8);
        for (u, v, weight) in edges {
            let cell = (weight * per_step + zero + 0.5) as u8;
            (cells[u * line + byte_of(v)], cells[v * line + byte_of(u)]) = (cell, cell);
            miss(u, v, weight - (f64::from(cell) - zero) * step);
        }
    }
    let frobenius = (2.0 * missed.iter().map(|entry| entry.2 * entry.2).sum::<f64>()).sqrt();
    let error =
        if frobenius < NEGLIGIBLE { frobenius } else { hollow_norm(layout.columns(), &missed) };
    head.error = (error as f32).next_up();
}
