//! A tidy layout: subtrees stand as close as their outlines allow, and a parent is centred over its children.

/// How far a subtree reaches left and right of its root, at each depth from the root down.
type Outline = Vec<(f64, f64)>;

/// Extra room below the top level, so that families are told apart.
const BETWEEN_COUSINS: f64 = 14.0;

/// Packs subtrees from the left. Mirrored, it packs them from the right.
fn packed<'o>(outlines: impl Iterator<Item = &'o Outline>, is_mirrored: bool) -> Vec<f64> {
    let mut edge: Vec<f64> = Vec::new();
    let mut roots = Vec::new();
    for outline in outlines {
        let reaches = outline.iter().map(|&(left, right)| if is_mirrored { (right, left) } else { (left, right) });
        let mut x: f64 = 0.0;
        for (depth, (edge, (left, _))) in edge.iter().zip(reaches.clone()).enumerate() {
            let gap = if depth > 0 { BETWEEN_COUSINS } else { 0.0 };
            x = x.max(edge + left + gap);
        }
        edge.resize(edge.len().max(outline.len()), 0.0);
        for (edge, (_, right)) in edge.iter_mut().zip(reaches) {
            *edge = x + right;
        }
        roots.push(x);
    }
    roots
}

/// The x of each node's centre, with the tree's left edge at 0. Every parent must have a lower index than its children.
pub fn centres(children: &[Vec<usize>], widths: &[f64]) -> Vec<f64> {
    let mut outlines = vec![Outline::new(); widths.len()];
    let mut centres = vec![0.0; widths.len()];
    for node in (0..widths.len()).rev() {
        let below: Vec<Outline> = children[node].iter().map(|child| std::mem::take(&mut outlines[*child])).collect();
        let from_left = packed(below.iter(), false);
        let from_right = packed(below.iter().rev(), true);
        let mut outline = vec![(widths[node] / 2.0, widths[node] / 2.0)];
        // The mean of the two packings spreads small subtrees evenly between large ones.
        for (place, (child, reaches)) in children[node].iter().zip(&below).enumerate() {
            let last = below.len() - 1;
            let x =
                (from_left[place] - from_left[last] / 2.0 + from_right[last] / 2.0 - from_right[last - place]) / 2.0;
            centres[*child] = x;
            outline.resize(outline.len().max(reaches.len() + 1), (f64::MIN, f64::MIN));
            for (whole, (left, right)) in outline[1..].iter_mut().zip(reaches) {
                *whole = (whole.0.max(left - x), whole.1.max(right + x));
            }
        }
        outlines[node] = outline;
    }
    centres[0] = outlines[0].iter().map(|(left, _)| *left).fold(0.0, f64::max);
    for (node, children) in children.iter().enumerate() {
        for child in children {
            centres[*child] += centres[node];
        }
    }
    centres
}
