; Where a build keeps objects from one set of rules to the next, each object lists only the rules
; that matched in it. `tally cc` then compiles this file within the link of each program, and the
; pass gives it a table that lists all the rules. From that list a report knows which rules matched
; nothing, and whether an object is left from other rules. no-runtime.ll says why this is IR.

@__tally_rule_list = internal constant i8 0
@llvm.compiler.used = appending global [1 x i8*] [i8* @__tally_rule_list], section "llvm.metadata"
