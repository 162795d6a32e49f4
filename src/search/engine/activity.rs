//! A heap of variables, ordered by how often and how recently they took part in conflicts (VSIDS; Moskewicz and others,
//! 2001). Branching on the top one keeps the search on the part of the problem that is failing.

const ABSENT: u32 = u32::MAX;
/// The entry in `places` of a variable that is never branched on by activity, and so never enters the heap.
const UNENROLLED: u32 = u32::MAX - 1;

/// A score halves in about two dozen conflicts.
const DECAY: f64 = 0.97;
/// Scores are scaled down long before a double would overflow.
const LARGEST_INCREMENT: f64 = 1e100;

pub struct Activity {
    scores: Vec<f64>,
    /// What a bump adds to a score. It grows after each conflict, which has the effect of decaying every score.
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Default for Activity {
    fn default() -> Self {
        Activity { scores: Vec::new(), increment: 1.0, heap: Vec::new(), places: Vec::new() }
    }
}

impl Activity {
    pub fn add_variable(&mut self) {
        self.scores.push(0.0);
        self.places.push(UNENROLLED);
    }

    pub fn enrol(&mut self, variable: usize) {
        if self.places[variable] == UNENROLLED {
            self.places[variable] = ABSENT;
            self.restore(variable);
        }
    }

    #[inline]
    pub fn restore(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.places[variable] < UNENROLLED {
            self.sift_up(self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > LARGEST_INCREMENT {
            for score in &mut self.scores {
                *score /= LARGEST_INCREMENT;
            }
            self.increment /= LARGEST_INCREMENT;
        }
    }

    pub fn top(&self) -> Option<usize> {
        self.heap.first().map(|variable| *variable as usize)
    }

    pub fn pop(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&variable) = self.heap.first() else { return };
        let mut place = 0;
        loop {
            let mut child = 2 * place + 1;
            if child + 1 < self.heap.len() && self.beats(self.heap[child + 1], self.heap[child]) {
                child += 1;
            }
            if child >= self.heap.len() || !self.beats(self.heap[child], variable) {
                return self.put(variable, place);
            }
            self.put(self.heap[child], place);
            place = child;
        }
    }

    fn sift_up(&mut self, mut place: usize) {
        let variable = self.heap[place];
        while place > 0 && self.beats(variable, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn beats(&self, a: u32, b: u32) -> bool {
        self.scores[a as usize] > self.scores[b as usize]
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
