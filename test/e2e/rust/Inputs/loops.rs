// Each function is called twice, with n = 5. Its comment gives the trips of one call.
#![allow(clippy::all, while_true, unused)]
use std::future::Future;
use std::hint::black_box;
use std::task::{Context, Poll, Waker};

fn plain_while(n: u32) { // 5
    let mut i = 0;
    while i < n {
        i += 1;
    }
}

fn two_tests(n: u32) { // 3, and the break ends the third
    let mut i = 0;
    while i < n && !(i == 8 || n == 0) {
        if i == 2 { break; }
        i += 1;
    }
}

fn either_test(n: u32) { // 7, and 7 of the inner loop in all
    let (mut i, mut j) = (0, 0);
    while i < n || i < 7 {
        while j <= i { j += 1; }
        i += 1;
    }
}

fn while_let(n: u32) { // 5
    let mut words = vec![String::from("while { } // for"); n as usize];
    while let Some(word) = words.pop() {
        black_box(word.len());
    }
}

fn endless(n: u32) { // 6: the last one breaks
    let mut i = 0;
    loop {
        if !(i < n) { break; }
        i += 1;
    }
}

fn loop_match(n: u32) { // 6
    let mut range = 0..n;
    loop {
        match range.next() {
            Some(_) => continue,
            None => break,
        }
    }
}

fn for_in(n: u32) { // 5, then 3
    struct Point { x: u32 }
    for Point { x } in (0..n).map(|x| Point { x }) {
        if x > 1 { continue; }
        black_box(['{', '\'']);
    }
    for _ in if n > 9 { 0..9 } else { 0..3 } {}
}

fn labelled(n: u32) { // 3, and 1 + 2 + 3 of the inner loop
    'rows: for row in 0.. {
        'columns: /* while /* { */ */ while true {
            for column in 0..n {
                if row == 2 && column == 2 { break 'rows; }
                if column == row { continue 'rows; }
            }
        }
    }
}

fn test_last(n: u32) { // 4
    let mut i = 0;
    while { i += 1; i < n } {}
}

fn never_repeats(n: u32) -> u32 { // 1, after a loop with none
    for x in n..n { return x; }
    for x in 0..n { return x; }
    0
}

fn nested_at_once(n: u32) { // 3 + 2 of the inner loop; the outer one has no site
    let mut i = 0;
    loop {
        while { i += 1; i != 4 } {
            if i > n { return; }
        }
    }
}

macro_rules! below { ($a:expr, $b:expr) => { if $a < $b { true } else { false } }; }
macro_rules! skip_odd { ($a:expr) => { $a += 1; if $a % 2 == 1 { continue; } }; }
macro_rules! spin { ($n:expr) => { let mut k = 0; while k < $n { k += 1; } }; }

fn with_macros(n: u32) { // 5, 5, 5 and 2
    let (mut i, mut j) = (0, 0);
    while n > 0 && below!(i, n) { i += 1; }
    while j < n { skip_odd!(j); black_box(j); }
    spin!(n);
    spin!(2);
}

async fn waits(n: u32) { // 5
    for _ in 0..n {
        let mut ready = false;
        std::future::poll_fn(|_| if std::mem::replace(&mut ready, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

fn main() {
    for n in black_box([5, 5]) {
        [plain_while, two_tests, either_test, while_let, endless, loop_match, for_in, labelled,
         test_last, nested_at_once, with_macros].map(|run| run(n));
        never_repeats(n);
        let mut future = Box::pin(waits(n));
        std::iter::repeat_with(|| future.as_mut().poll(&mut Context::from_waker(Waker::noop()))).find(Poll::is_ready);
    }
}
