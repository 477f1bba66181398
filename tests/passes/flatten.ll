; RUN(CHECK): --run=flatten
define void @kernel() {
  %to = load ptr, ptr null

; CHECK-NOT: llvm.memcpy
; CHECK-COUNT-3: store i16
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %to, ptr align 4 null, i64 6, i1 false)

; CHECK: load i32
; CHECK: load double
  %pair = load { i32, double }, ptr %to, align 8
  store { i32, double } %pair, ptr null, align 8

; Arithmetic is taken apart, but the access stays whole.
; CHECK: load <2 x float>
; CHECK-COUNT-2: fmul float
; CHECK: store <2 x float>
  %vector = load <2 x float>, ptr %to
  %squares = fmul <2 x float> %vector, %vector
  store <2 x float> %squares, ptr %to
  ret void
}

; RUN(ADDRESSES): --run=flatten,lower-pointers --kernel=vector_of_addresses
; ADDRESSES: call i64 @__hw_shared_base()
; ADDRESSES-NOT: addrspacecast
; ADDRESSES: store <2 x i64>
define void @vector_of_addresses() null_pointer_is_valid {
  store <2 x i64> <i64 7, i64 ptrtoint (ptr addrspacecast (ptr addrspace(3) inttoptr (i32 1024 to ptr addrspace(3)) to ptr) to i64)>, ptr null
  ret void
}

; Two neighbouring bools, as the optimiser may load them.
; RUN(BITS): --run=flatten --kernel=vector_of_bits
; BITS: [[BOTH:%.*]] = load i16
; BITS: lshr i16 [[BOTH]], 8
define i1 @vector_of_bits(ptr %flags) {
  %bits = load <16 x i1>, ptr %flags, align 2
  %second = extractelement <16 x i1> %bits, i32 8
  ret i1 %second
}
