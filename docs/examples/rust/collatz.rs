//! Follows the Collatz sequence from 27, which takes 111 steps: 70 halve and 41 triple.
//! docs/rust.md has the commands that count them.

struct Walk {
    n: u64,
    peak: u64,
}

impl Walk {
    fn step(&mut self) {
        self.n = if self.n % 2 == 0 { halve(self.n) } else { triple(self.n) };
        self.peak = self.peak.max(self.n);
    }
}

fn halve(n: u64) -> u64 {
    n / 2
}

fn triple(n: u64) -> u64 {
    3 * n + 1
}

fn main() {
    let mut walk = Walk { n: 27, peak: 27 };
    while walk.n != 1 {
        walk.step();
    }
    println!("peak {}", walk.peak);
}
