; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: the repeated load of ppc-uitofp-repeats-volatile-load, for a signed conversion
; Kind: access-trace
; Rule: volatile-changed
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: ppc-uitofp-repeats-volatile-load

; INPUT @f: %p=m0+0 m0=00000000
define void @f(ptr %p) nounwind {
  %val = load volatile i8, ptr %p, align 1
  %sitofp = sitofp i8 %val to float
  %cast = bitcast float %sitofp to i32
  store i32 %cast, ptr %p, align 4
  ret void
}
