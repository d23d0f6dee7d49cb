; Entry points that do nothing. `tally cc` links these where no runtime can serve: into a program
; with no C library, or one for another kind of machine. Instrumented objects and callers of
; <tally.h> then link and run, uncounted.
;
; This is IR, not C, as it is compiled within the user's link command: for that target, and untouched
; by its -std, -include, warnings and sanitizers. LLVM 14 needs the typed pointers, and later ones
; read them as `ptr`. The functions are hidden so that they never replace another module's runtime.

; tally_abi.h
define weak hidden void @__tally_register(i8*) nounwind { ret void }
define weak hidden void @__tally_unregister(i8*) nounwind { ret void }
define weak hidden i8* @__tally_shard(i8** %module) nounwind {
  %member = getelementptr i8*, i8** %module, i32 2
  %fallback = load i8*, i8** %member
  ret i8* %fallback
}
define weak hidden i8* @__tally_library_shard(i8** %module) nounwind {
  %fallback = call i8* @__tally_shard(i8** %module)
  ret i8* %fallback
}
define weak hidden i32 @__tally_has_static_tls(i8*) nounwind { ret i32 0 }
define weak hidden void @__tally_apply_uncached(i8*, i32, i64, i64, i8*) nounwind { ret void }
define weak hidden void @__tally_attach(i8*, i8*) nounwind { ret void }
define weak hidden i64 @__tally_text_key(i64, i8*, i64) nounwind { ret i64 0 }
define weak hidden i64 @__tally_text_equal(i8*, i64, i8*, i64) nounwind { ret i64 0 }
define weak hidden void @__tally_text_copy(i8*, i8*, i64) nounwind { ret void }
define weak hidden void @__tally_sample(i8*, i32, i64) nounwind { ret void }
define weak hidden void @__tally_apply(i8*, i32, i64, i64) nounwind { ret void }
define weak hidden i64 @__tally_scope_begin(i8*, i32, i64) nounwind { ret i64 0 }
define weak hidden i64 @__tally_scope_resume(i8*, i32, i64) nounwind { ret i64 0 }
define weak hidden void @__tally_scope_end(i64) nounwind { ret void }
define weak hidden i64 @__tally_clock() nounwind { ret i64 0 }
define weak hidden i64 @__tally_elapsed(i64) nounwind { ret i64 0 }
define weak hidden i64 @__tally_scope_level() nounwind { ret i64 0 }
define weak hidden void @__tally_scope_unwind(i64) nounwind { ret void }
define weak hidden void @__tally_foreign_count(i8*, i64, i32) nounwind { ret void }
define weak hidden void @__tally_foreign_hist(i8*, i64, i32) nounwind { ret void }
define weak hidden void @__tally_foreign_sites(i8*, i64, i32, i64, i32) nounwind { ret void }

; tally_abi_callers.h
@__tally_call_distance = weak hidden global i64 0
@nowhere = internal global [3 x i64] zeroinitializer
define weak hidden [3 x i64]* @__tally_thread_call() nounwind { ret [3 x i64]* @nowhere }
define weak hidden void @__tally_callback_begin(i8*) nounwind { ret void }
define weak hidden void @__tally_callback_end(i8*) nounwind { ret void }
define weak hidden i8* @__tally_stack_extend(i8*, i8*) nounwind { ret i8* null }
define weak hidden i8* @__tally_stack_of_last(i8*) nounwind { ret i8* null }

; tally.h
define weak hidden void @tally_count(i8*, i64) nounwind { ret void }
define weak hidden void @tally_count_rated(i8*, i64, i32) nounwind { ret void }
define weak hidden void @tally_countf(i64, i8*, ...) nounwind { ret void }
define weak hidden void @tally_hist(i8*, i64) nounwind { ret void }
define weak hidden void @tally_gauge(i8*, i64) nounwind { ret void }
define weak hidden void @tally_capacity(i8*, i64) nounwind { ret void }
define weak hidden void @tally_pulse(i8*, i64) nounwind { ret void }
define weak hidden void @tally_tick(i8*) nounwind { ret void }
define weak hidden void @tally_begin(i8*) nounwind { ret void }
define weak hidden void @tally_end(i8*) nounwind { ret void }
define weak hidden i64 @tally_scope_open(i8*) nounwind { ret i64 0 }
define weak hidden void @tally_scope_close(i64) nounwind { ret void }
define weak hidden void @tally_push(i8*, i8*) nounwind { ret void }
define weak hidden void @tally_pushf(i8*, i8*, ...) nounwind { ret void }
define weak hidden void @tally_pop(i8*) nounwind { ret void }
define weak hidden void @tally_event(i8*, double) nounwind { ret void }
define weak hidden void @tally_event_int(i8*, i64) nounwind { ret void }
define weak hidden void @tally_event_uint(i8*, i64) nounwind { ret void }
define weak hidden zeroext i1 @tally_events_enabled() nounwind { ret i1 false }
define weak hidden i32 @tally_dump(i8*) nounwind { ret i32 0 }
define weak hidden void @tally_reset() nounwind { ret void }
