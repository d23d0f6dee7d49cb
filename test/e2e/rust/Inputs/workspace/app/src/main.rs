extern "C" {
    fn native_offset() -> u32;
}

struct Total(u32);

impl Total {
    fn add(&mut self, more: u32) {
        self.0 += more;
    }
}

fn main() {
    let mut total = Total(shared::same(shared::one()));
    twice::twice!(total.add(shared::triangle(5)));
    total.add(unsafe { native_offset() });
    println!("total {}{}", total.0, if cfg!(loud) { "!" } else { "" });
}

#[test]
fn adds() {
    Total(0).add(shared::triangle(7));
}
