use std::os::unix::process::CommandExt;
use std::process::Command;

fn work(n: u32) {
    assert!(n != 3);
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    let threads: Vec<_> = (0..5).map(|n| std::thread::spawn(move || work(n))).collect();
    for thread in threads {
        let _ = thread.join();
    }
    match std::env::args().nth(1).as_deref() {
        Some("exec") => drop(Command::new("true").exec()),
        Some("exit") => std::process::exit(0),
        _ => {}
    }
}
