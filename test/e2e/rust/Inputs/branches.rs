use std::hint::black_box;

fn checks(values: &[u32], i: usize) -> u32 {
    let sum = values[i] + 7 / values[0];
    if sum > 9 { sum << i } else { sum - 1 }
}

fn drops(text: String, other: Option<String>, keep: bool) {
    if keep {
        black_box(text);
    }
    if let Some(inner) = other {
        black_box(inner);
    }
}

fn negated(i: usize) -> u32 {
    let mut seen = false;
    if !(i == 0 || i == 1) {
        let unused = 4;
        seen = black_box(unused) > 0;
    }
    if !seen { 1 } else if i != 2 { 2 } else { 3 }
}

fn kind(byte: u8) -> u32 {
    match byte {
        0 => 1,
        200 => 2,
        _ => 3,
    }
}

fn values(name: &str, count: u32, point: &Point) -> u32 {
    let total = count + point.y;
    black_box(name);
    total
}

struct Point { x: u8, y: u32 }

fn main() {
    for i in 0..5 {
        black_box(checks(&[1, 2, 3, 4, 5], i));
        drops(String::from("a"), (i < 2).then(String::new), i == 0);
        black_box(negated(i));
        black_box(kind(100 * (i as u8 % 3)));
        let point = Point { x: 200, y: 3_000_000_000 };
        black_box((values(&"abcdef"[..3], 10, &point), point.x));
    }
}
