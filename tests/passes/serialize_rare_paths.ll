; RUN(TURNS): --run=serialize-rare-paths
; TURNS: br i1 %isSmall, label %join, label %turn, !prof
; TURNS: [[FIRST:%.*]] = call i1 @__hw_is_first_lane()
; TURNS: [[BITS:%.*]] = call i32 @__hw_of_first_lane.i32.i32(i32 %bits)
; TURNS: br i1 [[FIRST]], label %join, label %turn
; TURNS: mul i32 [[BITS]], [[BITS]]

; RUN(WIDE): --run=serialize-rare-paths --block=64 --width=64 --show=wide
; WIDE-NOT: mul <64 x i32>
; WIDE-COUNT-20: mul i32
; WIDE-NOT: mul <64 x i32>
define void @kernel() {
entry:
  %bits = call i32 @__hw_thread()
  %x = bitcast i32 %bits to float
  %size = call float @llvm.fabs.f32(float %x)
  %isSmall = fcmp ult float %size, 1.0e6
  br i1 %isSmall, label %join, label %huge
huge:
  %step1 = mul i32 %bits, %bits
  %step2 = xor i32 %step1, %bits
  %step3 = mul i32 %step2, %bits
  %step4 = xor i32 %step3, %bits
  %step5 = mul i32 %step4, %bits
  %step6 = xor i32 %step5, %bits
  %step7 = mul i32 %step6, %bits
  %step8 = xor i32 %step7, %bits
  %step9 = mul i32 %step8, %bits
  %step10 = xor i32 %step9, %bits
  %step11 = mul i32 %step10, %bits
  %step12 = xor i32 %step11, %bits
  %step13 = mul i32 %step12, %bits
  %step14 = xor i32 %step13, %bits
  %step15 = mul i32 %step14, %bits
  %step16 = xor i32 %step15, %bits
  %step17 = mul i32 %step16, %bits
  %step18 = xor i32 %step17, %bits
  %step19 = mul i32 %step18, %bits
  %step20 = xor i32 %step19, %bits
  %step21 = mul i32 %step20, %bits
  %step22 = xor i32 %step21, %bits
  %step23 = mul i32 %step22, %bits
  %step24 = xor i32 %step23, %bits
  %step25 = mul i32 %step24, %bits
  %step26 = xor i32 %step25, %bits
  %step27 = mul i32 %step26, %bits
  %step28 = xor i32 %step27, %bits
  %step29 = mul i32 %step28, %bits
  %step30 = xor i32 %step29, %bits
  %step31 = mul i32 %step30, %bits
  %step32 = xor i32 %step31, %bits
  %step33 = mul i32 %step32, %bits
  %step34 = xor i32 %step33, %bits
  %step35 = mul i32 %step34, %bits
  %step36 = xor i32 %step35, %bits
  %step37 = mul i32 %step36, %bits
  %step38 = xor i32 %step37, %bits
  %step39 = mul i32 %step38, %bits
  %step40 = xor i32 %step39, %bits
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %step40, %huge ]
  store i32 %result, ptr null
  ret void
}

; RUN(SHOWN): --run=serialize-rare-paths --kernel=storing
; Other threads could tell in which order the lanes store.
; SHOWN: define void @storing
; SHOWN-NOT: first_lane
define void @storing() {
entry:
  %bits = call i32 @__hw_thread()
  %x = bitcast i32 %bits to float
  %size = call float @llvm.fabs.f32(float %x)
  %isSmall = fcmp ult float %size, 1.0e6
  br i1 %isSmall, label %join, label %huge
huge:
  %step1 = mul i32 %bits, %bits
  %step2 = xor i32 %step1, %bits
  %step3 = mul i32 %step2, %bits
  %step4 = xor i32 %step3, %bits
  %step5 = mul i32 %step4, %bits
  %step6 = xor i32 %step5, %bits
  %step7 = mul i32 %step6, %bits
  %step8 = xor i32 %step7, %bits
  %step9 = mul i32 %step8, %bits
  %step10 = xor i32 %step9, %bits
  %step11 = mul i32 %step10, %bits
  %step12 = xor i32 %step11, %bits
  %step13 = mul i32 %step12, %bits
  %step14 = xor i32 %step13, %bits
  %step15 = mul i32 %step14, %bits
  %step16 = xor i32 %step15, %bits
  %step17 = mul i32 %step16, %bits
  %step18 = xor i32 %step17, %bits
  %step19 = mul i32 %step18, %bits
  %step20 = xor i32 %step19, %bits
  %step21 = mul i32 %step20, %bits
  %step22 = xor i32 %step21, %bits
  %step23 = mul i32 %step22, %bits
  %step24 = xor i32 %step23, %bits
  %step25 = mul i32 %step24, %bits
  %step26 = xor i32 %step25, %bits
  %step27 = mul i32 %step26, %bits
  %step28 = xor i32 %step27, %bits
  %step29 = mul i32 %step28, %bits
  %step30 = xor i32 %step29, %bits
  %step31 = mul i32 %step30, %bits
  %step32 = xor i32 %step31, %bits
  %step33 = mul i32 %step32, %bits
  %step34 = xor i32 %step33, %bits
  %step35 = mul i32 %step34, %bits
  %step36 = xor i32 %step35, %bits
  %step37 = mul i32 %step36, %bits
  %step38 = xor i32 %step37, %bits
  %step39 = mul i32 %step38, %bits
  %step40 = xor i32 %step39, %bits
  store i32 %step40, ptr null
  br label %join
join:
  ret void
}

declare i32 @__hw_thread()
