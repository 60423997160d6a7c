//! Places figures: steps run downwards, and branches lie side by side.

use super::{Diagram, Figure, FigureKind, Link, Placed};

const CARD: Size = Size { width: 260, height: 60 };
const PADDING: u32 = 20;
/// Room for a container's title.
const HEADER: u32 = 44;

#[derive(Clone, Copy)]
struct Size {
    width: u32,
    height: u32,
}

/// The vertical spacing of a column of steps.
#[derive(Debug, Clone, Copy)]
pub struct Spacing {
    pub between: u32,
    /// Inside a container, from its top to its first step.
    pub above: u32,
    pub below: u32,
}

impl Spacing {
    pub const CLOSE: Self = Self { between: 28, above: HEADER, below: PADDING };
    /// Leaves room for a button wherever a step can be put.
    pub const ROOMY: Self = Self { between: 36, above: HEADER + 32, below: 36 };

    fn size(self, figure: &Figure) -> Size {
        match figure.kind {
            FigureKind::Start | FigureKind::End | FigureKind::Step | FigureKind::Slot => CARD,
            FigureKind::ForEach | FigureKind::While | FigureKind::Branch => {
                let Size { width, height } = self.column_size(&figure.children);
                Size { width: width + 2 * PADDING, height: height + self.above + self.below }
            }
            FigureKind::If | FigureKind::Parallel | FigureKind::Try => {
                let sizes: Vec<Size> = figure.children.iter().map(|it| self.size(it)).collect();
                let width = end_to_end(sizes.iter().map(|size| size.width), PADDING);
                let height = sizes.iter().map(|size| size.height).max().unwrap_or(0);
                Size { width: width + 2 * PADDING, height: height + HEADER + PADDING }
            }
        }
    }

    fn column_size(self, figures: &[Figure]) -> Size {
        let sizes: Vec<Size> = figures.iter().map(|figure| self.size(figure)).collect();
        Size {
            width: sizes.iter().map(|size| size.width).max().unwrap_or(CARD.width),
            height: end_to_end(sizes.iter().map(|size| size.height), self.between),
        }
    }
}

impl Diagram {
    pub fn lay_out(figures: &[Figure]) -> Self {
        Self::spaced(figures, Spacing::CLOSE)
    }

    pub fn spaced(figures: &[Figure], spacing: Spacing) -> Self {
        let mut layout = Layout { diagram: Self::default(), spacing };
        layout.column(figures, None, (0, 0), spacing.column_size(figures).width);
        layout.diagram
    }
}

struct Layout {
    diagram: Diagram,
    spacing: Spacing,
}

impl Layout {
    fn column(&mut self, figures: &[Figure], parent: Option<&str>, corner: (u32, u32), width: u32) {
        let (left, mut y) = corner;
        for figure in figures {
            let size = self.spacing.size(figure);
            self.place(figure, parent, (left + (width - size.width) / 2, y), size);
            y += size.height + self.spacing.between;
        }
        let link = |pair: &[Figure]| Link { from: pair[0].id.clone(), to: pair[1].id.clone() };
        self.diagram.links.extend(figures.windows(2).map(link));
    }

    fn place(&mut self, figure: &Figure, parent: Option<&str>, (x, y): (u32, u32), outer: Size) {
        self.diagram.boxes.push(Placed {
            figure: Figure { children: Vec::new(), ..figure.clone() },
            parent: parent.map(str::to_owned),
            x,
            y,
            width: outer.width,
            height: outer.height,
        });
        let parent = Some(figure.id.as_str());
        if figure.kind.forks() {
            let mut x = PADDING;
            for branch in &figure.children {
                let height = outer.height - HEADER - PADDING;
                let size = Size { height, ..self.spacing.size(branch) };
                self.place(branch, parent, (x, HEADER), size);
                x += size.width + PADDING;
            }
        } else {
            let corner = (PADDING, self.spacing.above);
            self.column(&figure.children, parent, corner, outer.width - 2 * PADDING);
        }
    }
}

fn end_to_end(lengths: impl Iterator<Item = u32>, gap: u32) -> u32 {
    lengths.map(|length| length + gap).sum::<u32>().saturating_sub(gap)
}
