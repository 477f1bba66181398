; RUN(CHECK): --run=resolve-indirect-calls
; Only functions of the right type are tried, and a pointer to none of them is a fault.
; CHECK: icmp eq ptr %target, @negate
; CHECK: call i32 @negate(i32 7)
; CHECK-NOT: @other_type
; CHECK: call void @__hw_fault(i32 5)
define void @kernel() {
  %target = load ptr, ptr null
  %result = call i32 %target(i32 7)
  store i32 %result, ptr null
  ret void
}

define i32 @negate(i32 %x) "hw-indirect" {
  %negated = sub i32 0, %x
  ret i32 %negated
}

define void @other_type() "hw-indirect" {
  ret void
}
