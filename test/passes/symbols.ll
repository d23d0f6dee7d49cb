; Names are spelled alike under every LLVM.
; RUN: %instrument -tally-rules='count *' -pass-remarks=tally %s 2>&1 >/dev/null | FileCheck %s

; CHECK: entry/f(std::vector<int, std::allocator<int>>) in
define void @_Z1fSt6vectorIiSaIiEE() {
  ret void
}

; CHECK-NEXT: entry/pick<int>(int) in
define void @_Z4pickIiEPFvcET_() {
  ret void
}

; CHECK-NEXT: entry/A::name() const & in
define void @_ZNKR1A4nameB5cxx11Ev() {
  ret void
}

; A thunk is no site.
define void @_ZThn8_N1A4pokeEv() {
  ret void
}

; CHECK-NEXT: entry/<app::Queue<T> as core::ops::Drop>::drop in
define void @"_ZN55_$LT$app..Queue$LT$T$GT$$u20$as$u20$core..ops..Drop$GT$4drop17h0123456789abcdefE"() {
  ret void
}

; CHECK-NEXT: entry/app::parse in
define void @_RNvCs1234_3app5parse() {
  ret void
}

; CHECK-NEXT: entry/(a/b) in
define void @"a/b"() {
  ret void
}
