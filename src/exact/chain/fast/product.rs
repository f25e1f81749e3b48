//! The block product of floats, where a large elimination spends nearly all its time.
//!
//! The pivot rows are copied, a slab at a time, into narrow panels that stay in the cache. A strip of rows
//! then meets each panel in a tile that stays in registers (Goto and van de Geijn). The rows are not copied,
//! which is what a general matrix product loses on the thin blocks of a front.
//!
//! Every sum takes its terms in one order, whatever the shape of the tile.

use std::ops::Range;

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use super::matrix::{LINE, Matrix};

/// The rows of a tile. One line of each fills 12 of AVX2's 16 registers, and four fill 24 of AVX-512's 32.
const STRIP: usize = 6;
/// A slab of 256 pivots by 192 columns takes 384 kB.
const SLAB_PIVOTS: usize = 256;
const SLAB_COLUMNS: usize = 192;
/// So few pivot rows are read where they lie.
const FEW_PIVOTS: usize = 32;

type Line = [f64; LINE];

/// As [`Weight::add_product`](super::weight::Weight::add_product).
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub(super) fn add_product(
    rows: &mut [f64],
    pivot_rows: &[f64],
    width: usize,
    via: Range<usize>,
    to: Range<usize>,
) {
    // Without the instruction, a fused multiplication and addition is a slow function call.
    const FUSED: bool = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    const PANEL: usize = if target_cfg_f!(target_feature = "avx512f") { 4 } else { 1 };

    let slab_size = via.len().min(SLAB_PIVOTS) * to.len().min(SLAB_COLUMNS).next_multiple_of(PANEL * LINE);
    let mut copy = (via.len() > FEW_PIVOTS).then(|| Matrix::new(1, slab_size, 0.0));
    for (via, pivot_rows) in pieces(via, SLAB_PIVOTS).zip(pivot_rows.chunks(SLAB_PIVOTS * width)) {
        for to in pieces(to.clone(), SLAB_COLUMNS) {
            let lines = pivot_rows[to.start..].as_chunks().0;
            let mut slab = Slab { via: via.clone(), to, lines, pivot_step: width / LINE, panel_step: PANEL };
            if let Some(copy) = &mut copy {
                slab = slab.copied::<PANEL>(copy.entries_mut().as_chunks_mut().0);
            }
            slab.add_to::<PANEL, FUSED>(rows, width);
        }
    }
}

pub(super) fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

/// The entries of the pivots `via` in the columns `to`, in panels of a few lines.
struct Slab<'a> {
    via: Range<usize>,
    to: Range<usize>,
    lines: &'a [Line],
    /// How many lines it is to the next pivot, and to the next panel.
    pivot_step: usize,
    panel_step: usize,
}

impl<'a> Slab<'a> {
    /// The same slab, with one panel after another.
    #[inline(always)]
    fn copied<const PANEL: usize>(self, room: &'a mut [Line]) -> Self {
        let panel_step = self.via.len() * PANEL;
        for (pivot, row) in self.lines.chunks(self.pivot_step).enumerate() {
            for (place, line) in row[..self.to.len() / LINE].iter().enumerate() {
                room[place / PANEL * panel_step + pivot * PANEL + place % PANEL] = *line;
            }
        }
        Self { lines: room, pivot_step: PANEL, panel_step, ..self }
    }

    #[inline(always)]
    fn add_to<const PANEL: usize, const FUSED: bool>(&self, rows: &mut [f64], width: usize) {
        let mut strips = rows.chunks_exact_mut(STRIP * width);
        for strip in &mut strips {
            self.add_to_strip::<STRIP, PANEL, FUSED>(strip, width);
        }
        let mut pairs = strips.into_remainder().chunks_exact_mut(2 * width);
        for pair in &mut pairs {
            self.add_to_strip::<2, PANEL, FUSED>(pair, width);
        }
        if let last @ [_, ..] = pairs.into_remainder() {
            self.add_to_strip::<1, PANEL, FUSED>(last, width);
        }
    }

    #[inline(always)]
    fn add_to_strip<const ROWS: usize, const PANEL: usize, const FUSED: bool>(
        &self,
        strip: &mut [f64],
        width: usize,
    ) {
        for (index, to) in pieces(self.to.clone(), PANEL * LINE).enumerate() {
            let panel = &self.lines[index * self.panel_step..];
            match (to.len() / LINE).min(PANEL) {
                4 => self.add_tile::<ROWS, 4, FUSED>(strip, width, panel, to.start),
                3 => self.add_tile::<ROWS, 3, FUSED>(strip, width, panel, to.start),
                2 => self.add_tile::<ROWS, 2, FUSED>(strip, width, panel, to.start),
                _ => self.add_tile::<ROWS, 1, FUSED>(strip, width, panel, to.start),
            }
        }
    }

    #[inline(always)]
    fn add_tile<const ROWS: usize, const LINES: usize, const FUSED: bool>(
        &self,
        strip: &mut [f64],
        width: usize,
        panel: &[Line],
        column: usize,
    ) {
        let depth = self.via.len();
        let factors: [&[f64]; ROWS] =
            std::array::from_fn(|row| &strip[row * width + self.via.start..][..depth]);
        let mut tile = [[[0.0; LINE]; LINES]; ROWS];
        for pivot in 0..depth {
            let lines = &panel[pivot * self.pivot_step..][..LINES];
            for row in 0..ROWS {
                for line in 0..LINES {
                    tile[row][line] =
                        plus_multiple::<FUSED>(tile[row][line], factors[row][pivot], lines[line]);
                }
            }
        }
        for (row, terms) in tile.into_iter().enumerate() {
            let (sums, _) = strip[row * width + column..][..LINES * LINE].as_chunks_mut::<LINE>();
            for (sums, terms) in sums.iter_mut().zip(terms) {
                *sums = std::array::from_fn(|lane| sums[lane] + terms[lane]);
            }
        }
    }
}

#[inline(always)]
fn plus_multiple<const FUSED: bool>(mut sums: Line, factor: f64, terms: Line) -> Line {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = if FUSED { factor.mul_add(term, *sum) } else { factor * term + *sum };
    }
    sums
}
