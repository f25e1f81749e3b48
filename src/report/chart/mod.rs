//! Charts as plain data, and their drawing in SVG.
//!
//! Series differ in shape, dash or lightness, never in hue alone, so every chart reads in greyscale.
//! Values that are not finite are left out.

mod axis;
mod board;
mod canvas;
mod estimates;
mod lines;
mod states;

use maud::Markup;

use canvas::Canvas;

/// The width in pixels of a chart that stands alone.
pub(super) const FULL_WIDTH: f64 = 780.0;
/// The same for one that shares its row. It is drawn narrower, not shrunk, so that its text stays legible.
pub(super) const HALF_WIDTH: f64 = 420.0;

/// A picture of some numbers, with a title and named axes.
#[derive(Clone, Debug)]
pub(crate) struct Chart {
    title: String,
    x_title: String,
    y_title: String,
    plot: Plot,
}

#[derive(Clone, Debug)]
enum Plot {
    Columns(Vec<(String, Estimates)>),
    Bars(Box<Estimates>),
    Board { names: Vec<String>, shares: Vec<f64> },
    Lines { lines: Vec<Line>, logarithmic: bool },
    States { names: Vec<String>, arrows: Vec<(usize, usize, String)>, start: usize },
}

impl Chart {
    fn new(title: impl Into<String>, plot: Plot) -> Self {
        Self { title: title.into(), x_title: String::new(), y_title: String::new(), plot }
    }

    /// Estimates and their intervals over columns of exact values, for up to a few hundred outcomes.
    pub(crate) fn columns(title: impl Into<String>, estimates: Estimates) -> Self {
        Self::panels(title, [(String::new(), estimates)])
    }

    /// Several named [`columns`](Self::columns) charts side by side, on one scale.
    pub(crate) fn panels(
        title: impl Into<String>,
        panels: impl IntoIterator<Item = (String, Estimates)>,
    ) -> Self {
        Self::new(title, Plot::Columns(panels.into_iter().collect()))
    }

    /// One horizontal bar an estimate, with its interval and a mark at the exact value.
    pub(crate) fn bars(title: impl Into<String>, estimates: Estimates) -> Self {
        Self::new(title, Plot::Bars(Box::new(estimates)))
    }

    /// A ring of squares, shaded by their shares. The x axis's title names the scale.
    pub(crate) fn board(
        title: impl Into<String>,
        names: impl IntoIterator<Item = impl ToString>,
        shares: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self::new(title, Plot::Board { names: strings(names), shares: shares.into_iter().collect() })
    }

    /// Lines on linear axes.
    pub(crate) fn lines(title: impl Into<String>, lines: impl IntoIterator<Item = Line>) -> Self {
        Self::new(title, Plot::Lines { lines: lines.into_iter().collect(), logarithmic: false })
    }

    /// Lines on two logarithmic axes.
    pub(crate) fn log_lines(title: impl Into<String>, lines: impl IntoIterator<Item = Line>) -> Self {
        Self::new(title, Plot::Lines { lines: lines.into_iter().collect(), logarithmic: true })
    }

    /// A diagram of up to about 15 states. An arrow is its two states, by index, and its label.
    pub(crate) fn states(
        title: impl Into<String>,
        names: impl IntoIterator<Item = impl ToString>,
        arrows: impl IntoIterator<Item = (usize, usize, String)>,
        start: usize,
    ) -> Self {
        Self::new(title, Plot::States { names: strings(names), arrows: arrows.into_iter().collect(), start })
    }

    /// Names the horizontal and the vertical axis.
    pub(crate) fn axes(self, x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { x_title: x.into(), y_title: y.into(), ..self }
    }

    /// The chart as an `svg` element, which is valid both in a page and as a file.
    pub(super) fn svg(&self, width: f64) -> Markup {
        let mut canvas = Canvas::titled(&self.title, width);
        match &self.plot {
            Plot::Columns(panels) => estimates::draw_panels(self, panels, &mut canvas),
            Plot::Bars(bars) => estimates::draw_bars(self, bars, &mut canvas),
            Plot::Board { names, shares } => board::draw(self, names, shares, &mut canvas),
            Plot::Lines { lines, logarithmic } => lines::draw(self, lines, *logarithmic, &mut canvas),
            Plot::States { names, arrows, start } => states::draw(names, arrows, *start, &mut canvas),
        }
        canvas.finish()
    }
}

fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Labelled outcomes with exact values, estimates and intervals, each optional and named for the legend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Estimates {
    labels: Vec<String>,
    exact: Option<(String, Vec<f64>)>,
    estimate: Option<(String, Vec<f64>)>,
    intervals: Option<(String, Vec<(f64, f64)>)>,
}

impl Estimates {
    pub(crate) fn of(labels: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { labels: strings(labels), ..Self::default() }
    }

    pub(crate) fn exact(self, legend: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { exact: Some((legend.into(), values.into_iter().collect())), ..self }
    }

    pub(crate) fn estimate(self, legend: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self { estimate: Some((legend.into(), values.into_iter().collect())), ..self }
    }

    /// The low and the high end of each interval.
    pub(crate) fn intervals(
        self,
        legend: impl Into<String>,
        ends: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self { intervals: Some((legend.into(), ends.into_iter().collect())), ..self }
    }
}

/// One series of a line chart.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    name: String,
    points: Vec<(f64, f64)>,
    dashed: bool,
}

impl Line {
    /// A solid line through `(x, y)` points, which are marked if they are few.
    pub(crate) fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), dashed: false }
    }

    /// Draws the line dashed and without marks, as befits a prediction.
    pub(crate) fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}
