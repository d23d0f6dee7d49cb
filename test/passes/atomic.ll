; RUN: %instrument -tally-rules='count counted' %s | FileCheck %s --implicit-check-not=__tally.marker

; CHECK: @__tally.table = internal constant {{.*}}entry/counted
; CHECK: @__tally.fallback = internal global [{{[0-9]+}} x i64] zeroinitializer
; CHECK: @llvm.global_ctors = {{.*}} i32 0, {{.*}} @__tally.load
; CHECK: @llvm.global_dtors = {{.*}} i32 0, {{.*}} @__tally.unload

; CHECK-LABEL: define i32 @counted(
; CHECK: load {{.*}} @__tally.module
; CHECK: atomicrmw add {{.*}}, i64 1 monotonic, align 8
; CHECK-NEXT: ret i32 %x
define i32 @counted(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @other(
; CHECK-NEXT: ret i32 %x
define i32 @other(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define internal void @__tally.load(
; CHECK-NEXT: call void @__tally_register(
