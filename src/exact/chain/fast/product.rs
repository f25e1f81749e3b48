//! The block product of floats, where a large elimination spends nearly all its time.
//!
//! The pivot rows are copied, a slab at a time, into narrow panels that stay in the cache. A strip of rows
//! then meets each panel in a tile that stays in registers (Goto and van de Geijn). The rows are not copied,
//! which is what a general matrix product loses on the thin blocks of a front.

use std::ops::Range;

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

/// A tile of 6 by 8 fills twelve of the sixteen vector registers of AVX2.
const STRIP: usize = 6;
const PANEL: usize = 8;
/// A slab of 256 pivots by 128 columns takes 256 kB.
const SLAB_PIVOTS: usize = 256;
const SLAB_COLUMNS: usize = 128;

/// As [`Weight::add_product`](super::weight::Weight::add_product).
pub(super) fn add_product(
    rows: &mut [f64],
    pivot_rows: &[f64],
    width: usize,
    via: Range<usize>,
    to: Range<usize>,
) {
    let mut panels =
        Vec::with_capacity(via.len().min(SLAB_PIVOTS) * to.len().min(SLAB_COLUMNS).div_ceil(PANEL));
    for (via, pivot_rows) in pieces(via, SLAB_PIVOTS).zip(pivot_rows.chunks(SLAB_PIVOTS * width)) {
        for to in pieces(to.clone(), SLAB_COLUMNS) {
            panels.resize(to.len().div_ceil(PANEL) * via.len(), Line([0.0; PANEL]));
            add_slab(rows, pivot_rows, width, &mut Slab { via: via.clone(), to, panels: &mut panels });
        }
    }
}

fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

struct Slab<'a> {
    via: Range<usize>,
    to: Range<usize>,
    /// One panel after another, each with a line for every pivot. The last may have spare columns.
    panels: &'a mut [Line],
}

/// A pivot's entries in one panel, which fill one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f64; PANEL]);

#[multiversion(targets("x86_64+avx2+fma"))]
fn add_slab(rows: &mut [f64], pivot_rows: &[f64], width: usize, slab: &mut Slab) {
    // Without the instruction, a fused multiplication and addition is a slow function call.
    const FUSED: bool = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    slab.fill(pivot_rows, width);
    let mut strips = rows.chunks_exact_mut(STRIP * width);
    for strip in &mut strips {
        slab.add_to::<STRIP, FUSED>(strip, width);
    }
    let mut pairs = strips.into_remainder().chunks_exact_mut(2 * width);
    for pair in &mut pairs {
        slab.add_to::<2, FUSED>(pair, width);
    }
    if let last @ [_, ..] = pairs.into_remainder() {
        slab.add_to::<1, FUSED>(last, width);
    }
}

impl Slab<'_> {
    #[inline(always)]
    fn fill(&mut self, pivot_rows: &[f64], width: usize) {
        let depth = self.via.len();
        for (pivot, row) in pivot_rows.chunks_exact(width).enumerate() {
            let (lines, rest) = row[self.to.clone()].as_chunks();
            for (panel, line) in lines.iter().enumerate() {
                self.panels[panel * depth + pivot] = Line(*line);
            }
            if !rest.is_empty() {
                self.panels[lines.len() * depth + pivot] =
                    Line(std::array::from_fn(|column| rest.get(column).copied().unwrap_or(0.0)));
            }
        }
    }

    #[inline(always)]
    fn add_to<const ROWS: usize, const FUSED: bool>(&self, strip: &mut [f64], width: usize) {
        for (to, panel) in pieces(self.to.clone(), PANEL).zip(self.panels.chunks_exact(self.via.len())) {
            let factors = std::array::from_fn(|row| &strip[row * width + self.via.start..][..panel.len()]);
            for (row, terms) in tile::<ROWS, FUSED>(factors, panel).into_iter().enumerate() {
                let sums = &mut strip[row * width + to.start..][..to.len()];
                match sums.first_chunk_mut::<PANEL>() {
                    Some(sums) => *sums = std::array::from_fn(|column| sums[column] + terms[column]),
                    None => sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term),
                }
            }
        }
    }
}

#[inline(always)]
fn tile<const ROWS: usize, const FUSED: bool>(
    factors: [&[f64]; ROWS],
    panel: &[Line],
) -> [[f64; PANEL]; ROWS] {
    let mut sums = [[0.0; PANEL]; ROWS];
    for (pivot, Line(line)) in panel.iter().enumerate() {
        for (sums, factors) in sums.iter_mut().zip(factors) {
            let factor = factors[pivot];
            for (sum, &term) in sums.iter_mut().zip(line) {
                *sum = if FUSED { factor.mul_add(term, *sum) } else { factor * term + *sum };
            }
        }
    }
    sums
}
