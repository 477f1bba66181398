; RUN(CHECK): --run=all --block=32 --width=32 --show=wide
; An acquire is followed by a fence among cores, and a release is preceded by one.
; CHECK: load volatile
; CHECK: fence acquire
; CHECK: fence release
; CHECK: store volatile
define void @kernel() {
  %flag = call ptr @__hw_parameter.ptr(i32 0)
  %seen = load atomic i32, ptr %flag acquire, align 4
  %next = add i32 %seen, 1
  store atomic i32 %next, ptr %flag release, align 4
  ret void
}

; RUN(BLOCK): --run=all --block=32 --width=32 --show=wide --kernel=within_a_block
; A block runs on one core, so its own ordering needs none.
; BLOCK-NOT: fence {{acquire|release}}
; BLOCK: load volatile
; BLOCK-NOT: fence {{acquire|release}}
; BLOCK: store volatile
define void @within_a_block() {
  %flag = call ptr @__hw_parameter.ptr(i32 0)
  %seen = load atomic i32, ptr %flag syncscope("block") acquire, align 4
  %next = add i32 %seen, 1
  store atomic i32 %next, ptr %flag syncscope("block") release, align 4
  ret void
}

declare ptr @__hw_parameter.ptr(i32)
