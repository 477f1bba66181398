; RUN(CHECK): --run=insert-yields
; The first loop has an atomic but ends regardless. The second waits for one.
; CHECK-LABEL: count:
; CHECK-NOT: @__hw_yield
; CHECK-LABEL: wait:
; CHECK: call void @__hw_yield.void.i1(i1 %
define void @kernel() {
entry:
  br label %count
count:
  %i = phi i32 [ 0, %entry ], [ %next, %count ]
  %ticket = atomicrmw add ptr null, i32 1 monotonic
  store i32 %ticket, ptr inttoptr (i64 8 to ptr)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %count, label %between
between:
  br label %wait
wait:
  %held = atomicrmw xchg ptr null, i32 1 monotonic
  %busy = icmp ne i32 %held, 0
  br i1 %busy, label %wait, label %done
done:
  ret void
}

; RUN(CACHE): --run=insert-yields --kernel=names_a_cache
; CACHE: call void @__hw_yield
define void @names_a_cache() {
entry:
  br label %wait
wait:
  %flag = load i1, ptr null, !nontemporal !{i32 1}
  br i1 %flag, label %done, label %wait
done:
  ret void
}

; RUN(WORKS): --run=insert-yields --kernel=takes_tickets
; A loop that changes memory is never said to do nothing but poll.
; WORKS: call void @__hw_yield.void.i1(i1 false)
define void @takes_tickets() {
entry:
  br label %take
take:
  %ticket = atomicrmw add ptr null, i32 1 monotonic
  %more = icmp ult i32 %ticket, 1000
  br i1 %more, label %take, label %done
done:
  ret void
}

; RUN(SLEEPS): --run=insert-yields --kernel=awaits_a_phase
; It sleeps at the first failure, until the one bit that it tests has changed.
; SLEEPS: sleep:
; SLEEPS: call void @__hw_yield.void.i32.i32.i32(i32 1024, i32 1, i32 %
; SLEEPS-NEXT: br label %wait
define void @awaits_a_phase() {
entry:
  br label %wait
wait:
  %state = load atomic i64, ptr addrspace(3) inttoptr (i32 1024 to ptr addrspace(3)) acquire, align 8
  %phase = trunc i64 %state to i1
  br i1 %phase, label %done, label %wait
done:
  ret void
}

; RUN(COUNTS): --run=insert-yields --kernel=gives_up
; This one also ends by itself.
; COUNTS-NOT: sleep:
; COUNTS: call void @__hw_yield.void.i1(
define void @gives_up() {
entry:
  br label %wait
wait:
  %i = phi i32 [ 0, %entry ], [ %next, %wait ]
  %flag = load volatile i32, ptr addrspace(3) inttoptr (i32 1024 to ptr addrspace(3))
  %next = add i32 %i, 1
  %ends = icmp ugt i32 %next, %flag
  br i1 %ends, label %done, label %wait
done:
  ret void
}

; RUN(SWEEP): --run=insert-yields --kernel=sweeps
; Each try is a whole loop, so few of them make a turn.
; SWEEP: sweep:
; SWEEP: and i32 %{{.*}}, 1
; SWEEP: call void @__hw_yield
define void @sweeps() {
entry:
  br label %sweep
sweep:
  br label %visit
visit:
  %node = phi i64 [ 0, %sweep ], [ %next, %visit ]
  %waits = phi i1 [ false, %sweep ], [ %any, %visit ]
  %place = inttoptr i64 %node to ptr
  %own = load volatile i1, ptr %place
  %any = or i1 %waits, %own
  %next = add i64 %node, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %visit, label %swept
swept:
  br i1 %any, label %sweep, label %done
done:
  ret void
}
