//! Compiles native.c as the cc crate would.
use std::{env, process::Command};

fn main() {
    let out = env::var("OUT_DIR").unwrap();
    let object = format!("{out}/native.o");
    let compiled = Command::new(env::var("CC").unwrap_or("cc".into()))
        .args(["-fPIC", "-c", "native.c", "-o", &object])
        .arg(format!("-DOFFSET={}", shared::triangle(4)))
        .status();
    let archived = Command::new("ar").args(["rcs", &format!("{out}/libnative.a"), &object]).status();
    assert!(compiled.unwrap().success() && archived.unwrap().success());
    println!("cargo:rustc-link-search={out}\ncargo:rustc-link-lib=static=native");
    println!("cargo:rerun-if-changed=build.rs\ncargo:rustc-check-cfg=cfg(loud)");
}
