//! Follows the Collatz sequence from 27, which takes 111 steps: 70 halve and 41 triple.
//! docs/builds.md has the command that counts them.

mod step {
    pub fn halve(n: u64) -> u64 {
        n / 2
    }

    pub fn triple(n: u64) -> u64 {
        3 * n + 1
    }
}

fn main() {
    let (mut n, mut peak) = (27, 27);
    while n != 1 {
        n = if n % 2 == 0 { step::halve(n) } else { step::triple(n) };
        peak = peak.max(n);
    }
    println!("peak {peak}");
}
