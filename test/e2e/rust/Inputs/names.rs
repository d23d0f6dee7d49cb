use std::fmt;
use std::hint::black_box;

mod shape {
    pub trait Area {
        fn area(&self) -> u32;
        fn double(&self) -> u32 { 2 * self.area() }
    }
    pub struct Square(pub u32);
    pub struct Pair<T>(pub T, pub T);

    impl Square {
        pub fn new(side: u32) -> Self { Square(side) }
    }
    impl Area for Square {
        fn area(&self) -> u32 { self.0 * self.0 }
    }
    impl<T: Copy> Pair<T> {
        pub fn first(&self) -> T { self.0 }
    }
    impl<T> Area for Vec<T> {
        fn area(&self) -> u32 { self.len() as u32 }
    }
}
use shape::{Area, Pair, Square};

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result { write!(out, "{}", self.0) }
}
impl From<Square> for u64 {
    fn from(square: Square) -> u64 { square.0.into() }
}
impl Drop for Square {
    fn drop(&mut self) {}
}

fn größer<T: Ord>(a: T, b: T) -> T { a.max(b) }

#[track_caller]
fn located() {}

fn main() {
    let square = Square::new(3);
    let shapes: [&dyn Area; 2] = [&square, &vec![1u8, 2]];
    black_box(shapes.iter().map(|shape| shape.double()).sum::<u32>());
    black_box((Pair(1u8, 2).first(), Pair(1i64, 2).first(), größer(1u8, 2), größer('a', 'b')));
    black_box(square.to_string());
    black_box(u64::from(square));
    black_box(located as fn())();
    // The library does these with crates of other names.
    black_box(std::collections::HashMap::new()).insert(1, 2);
    #[cfg(target_arch = "x86_64")]
    black_box(is_x86_feature_detected!("avx2"));
}
