; RUN(CHECK): --run=bind-symbols
@flag = external addrspace(3) global i8
@words = external addrspace(3) global [3 x i32], align 4
@dynamic = external addrspace(3) global [0 x i8]
@variable = external global i32, align 4

; CHECK: [[VARIABLE:%.*]] = call align 4 ptr @__hw_symbol(i32 0)
; CHECK: store i8 1, ptr addrspace(3) inttoptr (i32 1024
; CHECK: store i32 2, ptr addrspace(3) inttoptr (i32 1028
; CHECK: store i8 3, ptr addrspace(3) inttoptr (i32 1040
; CHECK: store i32 4, ptr [[VARIABLE]]
define void @kernel() {
  store i8 1, ptr addrspace(3) @flag
  store i32 2, ptr addrspace(3) @words
  store i8 3, ptr addrspace(3) @dynamic
  store i32 4, ptr @variable
  ret void
}
