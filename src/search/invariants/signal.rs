//! A value that is read off one node. A term that depends on a single node, such as `shift == 'off'` or `price[item]`,
//! is such a signal and needs no node of its own, so a move never has to visit it.

/// `factor * shape(value of node) + offset`. With a factor of 0 it is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    pub node: u32,
    pub shape: Shape,
    pub factor: i64,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Same,
    /// 1 at this value, and 0 at any other.
    Is(i32),
    /// Any function, by its place in `Maps`.
    Mapped(u32),
}

/// Tables of functions over a node's values, side by side in one buffer.
#[derive(Default)]
pub struct Maps {
    pub entries: Vec<i64>,
    pub all: Vec<Map>,
}

#[derive(Clone, Copy)]
pub struct Map {
    /// The entry for a value is at `origin + value`, in wrapping arithmetic.
    pub origin: u32,
    pub least: i64,
    pub most: i64,
}

impl Maps {
    #[inline]
    pub fn entry(&self, origin: u32, value: i64) -> i64 {
        self.entries[origin.wrapping_add(value as u32) as usize]
    }
}

impl Signal {
    pub const fn constant(offset: i64) -> Signal {
        Signal { node: 0, shape: Shape::Same, factor: 0, offset }
    }

    pub fn of(node: u32) -> Signal {
        Signal::shaped(node, Shape::Same)
    }

    pub fn shaped(node: u32, shape: Shape) -> Signal {
        Signal { node, shape, factor: 1, offset: 0 }
    }

    pub fn is_constant(self) -> bool {
        self.factor == 0
    }

    /// The negation of a truth.
    pub fn opposite(self) -> Signal {
        Signal { factor: -self.factor, offset: 1 - self.offset, ..self }
    }

    /// The signal's value when its node has this one.
    #[inline]
    pub fn at(self, value: i64, maps: &Maps) -> i64 {
        let shaped = match self.shape {
            Shape::Same => value,
            Shape::Is(own) => (value == i64::from(own)).into(),
            Shape::Mapped(map) => maps.entry(maps.all[map as usize].origin, value),
        };
        // Wrapping is exact here: the wiring has checked that the true result fits.
        self.factor.wrapping_mul(shaped).wrapping_add(self.offset)
    }

    /// The least and the greatest value, given those of the node.
    #[inline]
    pub fn reach(self, (low, high): (i64, i64), maps: &Maps) -> (i64, i64) {
        let (least, most) = match self.shape {
            Shape::Same => (low, high),
            Shape::Is(_) => (0, 1),
            Shape::Mapped(map) => (maps.all[map as usize].least, maps.all[map as usize].most),
        };
        let [a, b] = [least, most].map(|end| self.factor.wrapping_mul(end).wrapping_add(self.offset));
        (a.min(b), a.max(b))
    }
}
