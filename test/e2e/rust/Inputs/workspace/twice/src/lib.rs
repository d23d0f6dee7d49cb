use proc_macro::TokenStream;

#[proc_macro]
pub fn twice(code: TokenStream) -> TokenStream {
    format!("{code};").repeat(shared::triangle(2) as usize - 1).parse().unwrap()
}
