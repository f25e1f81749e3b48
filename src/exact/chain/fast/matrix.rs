//! A dense matrix by rows, each a whole number of lines, so that no loop over it has a remainder.

/// The floats that fill a line of the cache, or a register of AVX-512.
pub(super) const LINE: usize = 8;
const CACHE_LINE_BYTES: usize = 64;
/// Rows longer than this get an odd number of lines, or a column would crowd into few places in the cache.
const SHORT: usize = 16;

pub(super) struct Matrix<W> {
    room: Vec<W>,
    /// Where the first row starts, which is on a cache line's boundary.
    start: usize,
    /// The length of a row. Past the columns that were asked for, it is zero.
    pub(super) width: usize,
}

impl<W: Copy> Matrix<W> {
    pub(super) fn new(rows: usize, columns: usize, zero: W) -> Self {
        let lines = columns.div_ceil(LINE);
        let width = LINE * if lines > SHORT { lines | 1 } else { lines };
        let mut room = vec![zero; rows * width + LINE];
        let start = room.as_ptr().align_offset(CACHE_LINE_BYTES).min(LINE);
        room.truncate(start + rows * width);
        Self { room, start, width }
    }

    pub(super) fn entries(&self) -> &[W] {
        &self.room[self.start..]
    }

    pub(super) fn entries_mut(&mut self) -> &mut [W] {
        &mut self.room[self.start..]
    }

    pub(super) fn row(&self, row: usize) -> &[W] {
        &self.room[self.start + row * self.width..][..self.width]
    }

    pub(super) fn row_mut(&mut self, row: usize) -> &mut [W] {
        &mut self.room[self.start + row * self.width..][..self.width]
    }
}
