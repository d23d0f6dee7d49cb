# Whoever links this also links tally_common.
add_library(tally_rules STATIC
  bare.c
  builtins.c
  check.c
  choices.c
  cxx_names.c
  expr.c
  index.c
  lexer.c
  literal.c
  matcher.c
  memory.c
  nearest.c
  needs.c
  rule.c
  rules.c
  rust_names.c
  settings.c
  site_name.c
)
target_include_directories(tally_rules PUBLIC .. $<TARGET_PROPERTY:tally_common,INCLUDE_DIRECTORIES>)
