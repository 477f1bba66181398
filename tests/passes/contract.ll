; RUN(CHECK): --run=contract
define void @kernel() {
  %a = load volatile float, ptr null
  %b = load volatile float, ptr null

; CHECK: [[NEGATED:%.*]] = fneg float %a
; CHECK: call float @llvm.fma.f32(float [[NEGATED]], float %b, float 1.0
  %fused = fmul contract float %a, %b
  %difference = fsub contract float 1.0, %fused
  store volatile float %difference, ptr null

; A product that is also needed rounded is not fused at all.
; CHECK: fadd float %stored, 2.0
  %stored = fmul contract float %a, %a
  %sum = fadd contract float %stored, 2.0
  store volatile float %stored, ptr null
  store volatile float %sum, ptr null

; CHECK: fadd float %rounded, 3.0
  %rounded = fmul float %b, %b
  %plain = fadd contract float %rounded, 3.0
  store volatile float %plain, ptr null
  ret void
}

; RUN(SHARED): --run=contract --kernel=shared_product
; The product that is used once goes first. The other is then needed rounded, so it is not fused.
; SHARED: fsub float 1.0{{.*}}, %twice
; SHARED: call float @llvm.fma.f32(float {{%.*}}, float %b, float %twice)
define void @shared_product() {
  %a = load volatile float, ptr null
  %b = load volatile float, ptr null
  %twice = fmul contract float %a, %a
  %once = fmul contract float %b, %b
  %first = fsub contract float 1.0, %twice
  %second = fsub contract float %twice, %once
  store volatile float %first, ptr null
  store volatile float %second, ptr null
  ret void
}
