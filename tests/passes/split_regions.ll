; RUN(CHECK): --show=regions --block=64
; What was loaded is saved once, though it outlives two barriers. An index is computed again.
; CHECK-LABEL: @region0
; CHECK: call void @__hw_save{{.*}}(i32 0, i32 %loaded)
; CHECK: call void @__hw_suspend{{.*}}(i32 1,
; CHECK-LABEL: @region1
; CHECK-NOT: @__hw_restore
; CHECK: call void @__hw_suspend{{.*}}(i32 2,
; CHECK-LABEL: @region2
; CHECK-DAG: @__hw_restore.i32.i32(i32 0)
; CHECK-DAG: @__hw_thread()

; RUN(PLAN): --show=plan --block=64
; PLAN: lockstep
define void @kernel() {
  %thread = call i32 @__hw_thread()
  %offset = shl i32 %thread, 2
  %pointer = inttoptr i32 %offset to ptr addrspace(3)
  %loaded = load i32, ptr addrspace(3) %pointer
  call void @__hw_barrier(i32 0, i32 0)
  call void @__hw_barrier(i32 0, i32 0)
  store i32 %loaded, ptr addrspace(3) %pointer
  ret void
}

declare i32 @__hw_thread()
declare void @__hw_barrier(i32, i32)

; RUN(LOOP): --kernel=sums --show=regions --block=64
; What a loop computes is saved after it, not in each iteration.
; LOOP: br i1 %again
; LOOP: call void @__hw_save
define void @sums() {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %loaded = load i32, ptr addrspace(3) null
  %next = add i32 %sum, %loaded
  %again = icmp slt i32 %next, 100
  br i1 %again, label %loop, label %end
end:
  call void @__hw_barrier(i32 0, i32 0)
  store i32 %next, ptr addrspace(3) null
  ret void
}
