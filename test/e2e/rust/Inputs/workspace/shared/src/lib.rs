//! Used by the program, by its build script and by the macro.

/// ```
/// assert_eq!(shared::triangle(3), 6);
/// ```
pub fn triangle(n: u32) -> u32 {
    let (mut i, mut total) = (0, 0);
    while i < n {
        i += 1;
        total += i;
    }
    total
}

pub fn same<T>(value: T) -> T {
    value
}

pub fn one() -> u32 {
    same(1)
}
